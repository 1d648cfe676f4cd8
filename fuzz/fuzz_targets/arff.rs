//! ARFF, dense and sparse, and KEEL.
#![no_main]

use steelyard_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    steelyard_fuzz::table(bytes, &steelyard_fuzz::options(Some(Format::Arff)));
});
