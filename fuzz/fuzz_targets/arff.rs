//! ARFF, dense and sparse, and KEEL.
#![cfg_attr(fuzzing, no_main)]

use steelyard_formats::Format;

steelyard_fuzz::target!(check);

fn check(bytes: &[u8]) {
    steelyard_fuzz::table(bytes, &steelyard_fuzz::options(Some(Format::Arff)));
}
