//! Dissimilarity matrices in text, and joining them to their labels.

use steelyard_formats::{Error, LoadedMatrix, read_matrix, write_matrix_labels};

use crate::common::*;

const NAMED: &str = ",a,b,c\na,0,1.5,3\nb,1.5,0,2\nc,3,2,0\n";
const LABELS: &str = "class\nu\nv\nu\n";

fn load(matrix: &str, labels: &str, flags: &str) -> Result<LoadedMatrix, Error> {
    read_matrix(&source(matrix), &source(labels), &options(flags))
}

#[test]
fn every_shape_gives_the_same_matrix() {
    let spellings = [
        NAMED,
        "0,1.5,3\n1.5,0,2\n3,2,0\n",
        "  0  1.5  3\r\n  1.5  0  2\r\n\r\n  3  2  0",
        "0;1,5;3\n1,5;0;2\n3;2;0\n",
        "a\tb\tc\n0\t1.5\t3\n1.5\t0\t2\n3\t2\t0\n",
        "\"a\" \"b\" \"c\"\n\"a\" 0 1.5 3\n\"b\" 1.5 0 2\n\"c\" 3 2 0\n",
        ",a,b,c\n,0,1.5,3\n,1.5,0,2\n,3,2,0\n",
        "a,0,1.5,3\nb,1.5,0,2\nc,3,2,0\n",
        ",0,1,2\n0,0,1.5,3\n1,1.5,0,2\n2,3,2,0\n",
        "0,1,2\n0,1.5,3\n1.5,0,2\n3,2,0\n",
        ",c,a,b\na,3,0,1.5\nb,2,1.5,0\nc,0,3,2\n",
        "Distances\n\n,a,b,c\na,0,1.5,3\nb,1.5,0,2\nc,3,2,0\n",
        "0\n1.5 0\n3 2 0\n",
        "1.5\n3 2\n",
        ",a,b,c\na,0,1.5,3\nb,,0,2\nc,,,0\n",
        "   3\na  0 1.5 3\nb  1.5 0 2\nc  3 2 0\n",
        "3\na\nb 1.5\nc 3 2\n",
        "3\nE. coli 0 1.5\n 3\nb 1.5 0\n 2\nc 3 2\n 0\n",
    ];
    for text in spellings {
        let loaded = load(text, LABELS, "").unwrap_or_else(|error| panic!("{text:?}: {error}"));
        let expected = [[0.0, 1.5, 3.0], [1.5, 0.0, 2.0], [3.0, 2.0, 0.0]];
        assert_eq!(entries(&loaded), expected, "for {text:?}");
        assert_eq!(loaded.labels.is_positive(), [false, true, false]);
    }
}

#[test]
fn labels_are_joined_by_id() {
    let labels = "sample,site,class\nz,s1,v\nc,s2,v\na,s1,u\nb,s1,u\n";
    let loaded = load(NAMED, labels, "--group site").unwrap();
    assert_eq!(loaded.labels.is_positive(), [false, false, true]);
    assert_eq!(loaded.groups, Some(vec![0, 0, 1]));
    assert_notice(&loaded.notices, &["1 row", "not in the matrix"]);
    let bytes = written("labels.csv", |out| write_matrix_labels(&loaded, &[0, 2], out)).unwrap();
    assert_eq!(bytes, b"id,site,class\na,s1,u\nc,s2,v\n");
}

#[test]
fn an_object_without_a_label_is_cut_both_ways() {
    let loaded = load(NAMED, "id,class\na,u\nb,\nc,v\n", "").unwrap();
    assert_eq!(entries(&loaded), [[0.0, 3.0], [3.0, 0.0]]);
    assert_eq!(loaded.file_rows, [0, 2]);
}

#[test]
fn departures_from_a_metric_are_told() {
    assert_notice(&load("0,1,2\n1.5,0,1\n2,1,0\n", LABELS, "").unwrap().notices, &["symmetric"]);
    assert_notice(&load("0,1,9\n1,0,1\n9,1,0\n", LABELS, "").unwrap().notices, &["not metric"]);
}

#[test]
fn refusals_name_the_cause() {
    let cases = [
        ("0,1.5\n1.5,0\n3,2\n", LABELS, "not square"),
        ("0,1.5,3\n1.5,0\n3,2,0\n", LABELS, "line 2"),
        ("0,1.5,3\n1.5,0,far\n3,2,0\n", LABELS, "line 2, column 3"),
        ("0,1.5,3,a\n1.5,0,2,b\n3,2,0,c\n", LABELS, "first row and column"),
        ("0,NaN,3\n1.5,0,2\n3,2,0\n", LABELS, "NaN"),
        ("0,-1.5,3\n1.5,0,2\n3,2,0\n", LABELS, "negative"),
        ("1,0.2,0.3\n0.2,1,0.4\n0.3,0.4,1\n", LABELS, "similarities"),
        ("4\na 0 1.5 3\nb 1.5 0 2\nc 3 2 0\n", LABELS, "announces 4"),
        (NAMED, "class\nu\nv\n", "2 labels for 3 objects"),
        (NAMED, "id,class\na,u\nb,v\nc,u\nb,u\n", "more than one row"),
        (NAMED, "id,class\nA1,u\nA2,v\nA3,u\n", "match none"),
    ];
    for (matrix, labels, part) in cases {
        assert_refused(load(matrix, labels, ""), &[part]);
    }
}
