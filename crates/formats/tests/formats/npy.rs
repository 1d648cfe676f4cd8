//! Arrays that NumPy saved.

use steelyard_formats::{Error, Loaded, Source, read_dataset, read_matrix, write_matrix};

use crate::common::*;

fn with_labels(features: &Source, labels: Source) -> Result<Loaded, Error> {
    let mut options = options("");
    options.labels = Some(labels);
    read_dataset(features, &options)
}

#[test]
fn features_read_alike_in_every_type_order_and_version() {
    for name in ["f8", "f4", "big-endian", "i2", "fortran", "v2", "v3"] {
        let features = fixture(&format!("features-{name}.npy"));
        let loaded = with_labels(&features, fixture("labels-text.npy")).unwrap();
        assert_eq!(shown(&loaded), "x1 x2 | 1 2 no | 3 -4 sí | 5 6 no", "for {name}");
    }
}

#[test]
fn labels_come_from_another_file() {
    let features = fixture("features-f8.npy");
    for labels in [fixture("labels-bool.npy"), source("0\n1\n0\n"), source("class\n0\n1\n0\n")] {
        let loaded = with_labels(&features, labels).unwrap();
        assert_eq!(shown(&loaded), "x1 x2 | 1 2 0 | 3 -4 1 | 5 6 0");
    }
    assert_refused(read_dataset(&features, &options("")), &["--labels"]);
    assert_refused(with_labels(&features, source("0\n1\n")), &["2 labels for 3 objects"]);
    assert_refused(with_labels(&features, fixture("labels-object.npy")), &[".astype(str)"]);
}

#[test]
fn matrices_keep_their_orientation() {
    let read = |name, labels| read_matrix(&fixture(name), &source(labels), &options(""));
    for name in ["matrix-f8.npy", "matrix-fortran-f4.npy", "matrix-big-endian.npy"] {
        let expected = [[0.0, 1.0, 3.0], [1.5, 0.0, 2.0], [3.0, 2.0, 0.0]];
        assert_eq!(entries(&read(name, "0\n1\n0\n").unwrap()), expected, "for {name}");
    }
    let points = [0.0_f64, 1.0, 3.0, 7.0];
    let condensed = read("matrix-condensed.npy", "0\n1\n0\n0\n").unwrap();
    assert_eq!(entries(&condensed), points.map(|a| points.map(|b| (a - b).abs())));
    assert_refused(read("features-f8.npy", "0\n1\n0\n"), &["not square"]);
}

#[test]
fn a_matrix_of_floats_takes_no_memory() {
    let fill = |rows: std::ops::Range<usize>, band: &mut [f64]| {
        let cells = rows.flat_map(|row| (0..100).map(move |column| row.abs_diff(column) as f64));
        band.iter_mut().zip(cells).for_each(|(entry, value)| *entry = value);
    };
    let array = source(written("d.npy", |out| write_matrix(100, None, fill, out)).unwrap());
    let labels = source("0\n1\n".repeat(50));
    let loaded = read_matrix(&array, &labels, &options("--max-memory 10K")).unwrap();
    assert_eq!(loaded.matrix.get(99, 1), 98.0);
}

#[test]
fn a_written_matrix_has_the_bytes_that_numpy_gives_it() {
    let values = [0.0, 1.0, 3.0, 1.5, 0.0, 2.0, 3.0, 2.0, 0.0];
    let fill = |_, band: &mut [f64]| band.copy_from_slice(&values);
    let bytes = written("d.npy", |out| write_matrix(3, None, fill, out)).unwrap();
    assert_eq!(bytes, include_bytes!("../fixtures/matrix-f8.npy"));
}
