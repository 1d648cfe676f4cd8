//! Parquet files, as a table and as a matrix.
#![cfg_attr(fuzzing, no_main)]

use steelyard_formats::{Format, Source, read_matrix};

steelyard_fuzz::target!(check);

fn check(bytes: &[u8]) {
    let options = steelyard_fuzz::options(Some(Format::Parquet));
    steelyard_fuzz::table(bytes, &options);
    let labels = Source::bytes("labels", b"a\na\nb\n".to_vec());
    let _ = read_matrix(&Source::bytes("matrix", bytes.to_vec()), &labels, &options);
}
