//! Matrices in text. What follows a `~` is the file of labels.
#![cfg_attr(fuzzing, no_main)]

use steelyard_formats::{Prototype, Source, read_matrix, stream_dissimilarities};

steelyard_fuzz::target!(check);

fn check(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == b'~');
    let matrix = Source::bytes("matrix", parts.next().unwrap_or_default().to_vec());
    let labels = Source::bytes("labels", parts.next().unwrap_or(b"a\na\nb\n").to_vec());
    let options = steelyard_fuzz::options(None);
    if let Ok(loaded) = read_matrix(&matrix, &labels, &options) {
        assert_eq!(loaded.matrix.objects(), loaded.labels.rows());
    }
    let prototypes = [Prototype { index: 1, id: Some("b".to_owned()) }];
    let batches = stream_dissimilarities(&matrix, &prototypes, 3, &options);
    batches.into_iter().flatten().for_each(drop);
}
