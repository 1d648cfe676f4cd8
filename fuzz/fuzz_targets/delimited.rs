//! Delimited text, through every reader that takes it.
#![cfg_attr(fuzzing, no_main)]

use steelyard_formats::{Source, read_grid, read_scores};

steelyard_fuzz::target!(check);

fn check(bytes: &[u8]) {
    let (source, options) = (Source::bytes("input", bytes.to_vec()), steelyard_fuzz::options(None));
    steelyard_fuzz::table(bytes, &options);
    let _ = read_scores(&source, "1", &options);
    let _ = read_grid(&source, &options);
}
