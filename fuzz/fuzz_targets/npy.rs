//! NumPy arrays, as features, as labels and as a matrix.
#![cfg_attr(fuzzing, no_main)]

use steelyard_formats::{Format, Source, read_features, read_matrix};

steelyard_fuzz::target!(check);

fn check(bytes: &[u8]) {
    let array = Source::bytes("array", bytes.to_vec());
    let mut options = steelyard_fuzz::options(Some(Format::Npy));
    let _ = read_features(&array, &options);
    let _ = read_matrix(&array, &Source::bytes("labels", b"a\na\nb\n".to_vec()), &options);
    let _ = read_matrix(&array, &array, &options);
    options.label = Some("1".to_owned());
    steelyard_fuzz::table(bytes, &options);
}
