//! Public data files, against the counts that their sources give.
//!
//! Their licences keep them out of the repository. `STEELYARD_TEST_DATA` names a folder that has
//! them under `formats/`.

use std::path::PathBuf;

use steelyard_formats::{Source, read_dataset, read_matrix};

use crate::common::*;

fn file(name: &str) -> Source {
    let folder = std::env::var_os("STEELYARD_TEST_DATA").expect("STEELYARD_TEST_DATA is not set");
    Source::path(PathBuf::from(folder).join("formats").join(name))
}

fn counts(classes: &[(String, usize)]) -> String {
    classes.iter().map(|(name, count)| format!("{name} {count}")).collect::<Vec<_>>().join(", ")
}

/// The file, its flags, its rows, features and missing cells, and its classes.
#[rustfmt::skip]
const TABLES: [(&str, &str, [usize; 3], &str); 13] = [
    ("abalone9-18.dat", "", [731, 8, 0], "negative 689, positive 42"),
    ("hepatitis.dat", "", [155, 19, 167], "1 32, 2 123"),
    ("hepatitis.dat", "--missing drop", [80, 19, 0], "1 13, 2 67"),
    ("cleveland-0_vs_4.dat", "", [177, 13, 4], "negative 164, positive 13"),
    ("glass.arff", "--positive tableware", [214, 9, 0],
        "build wind float 70, build wind non-float 76, containers 13, headlamps 29, tableware 9, vehic wind float 17"),
    ("breast-cancer.arff", "", [286, 9, 9], "no-recurrence-events 201, recurrence-events 85"),
    ("breast-cancer.arff", "--missing drop", [277, 9, 0], "no-recurrence-events 196, recurrence-events 81"),
    ("australian-sparse.arff", "", [85, 14, 0], "-1 47, 1 38"),
    ("heart_scale", "", [270, 13, 0], "-1 150, +1 120"),
    ("breast-cancer-wisconsin.data", "--drop 1", [699, 9, 16], "2 458, 4 241"),
    ("breast-cancer-wisconsin.data", "--id 1 --missing drop", [683, 9, 0], "2 444, 4 239"),
    ("ecoli.data", "--positive pp", [336, 7, 0], "cp 143, im 77, imL 2, imS 2, imU 35, om 20, omL 5, pp 52"),
    ("winequality-red.csv", "--positive 8", [1599, 11, 0], "3 10, 4 53, 5 681, 6 638, 7 199, 8 18"),
];

#[test]
#[ignore = "needs STEELYARD_TEST_DATA"]
fn tables_give_their_counts_before_and_after_writing() {
    for (name, flags, size, classes) in TABLES {
        let loaded = read_dataset(&file(name), &options(flags)).unwrap();
        let table = loaded.dataset.table();
        assert_eq!([table.rows(), table.columns().len(), table.missing()], size, "for {name}");
        assert_eq!(counts(&loaded.classes), classes);
        let again = read(rewritten(&file(name), flags, &[], name).unwrap(), flags).unwrap();
        assert_eq!(shown(&again), shown(&loaded), "for {name}");
    }
}

#[test]
#[ignore = "needs STEELYARD_TEST_DATA"]
fn matrices_give_their_counts_and_sums() {
    let (pictures, samples) = ("moving_pictures_dm.tsv", "moving_pictures_mf.tsv");
    let sites = "gut 8, left palm 8, right palm 8, tongue 9";
    let globins = "G 30, HA 72, HB 72, M 39";
    let cases = [
        ("protein_dm.txt", "protein_labels.txt", "--positive G", globins, 469511.66),
        (pictures, samples, "--label BodySite --positive gut", sites, 720.565841),
        (pictures, samples, "--label ReportedAntibioticUsage", "No 27, Yes 6", 720.565841),
        ("morse_dm.csv", "morse_labels.csv", "", "digit 10, letter 26", 1041.52),
    ];
    for (matrix, labels, flags, classes, sum) in cases {
        let loaded = read_matrix(&file(matrix), &file(labels), &options(flags)).unwrap();
        assert_eq!(counts(&loaded.classes), classes);
        assert!((entries(&loaded).concat().iter().sum::<f64>() - sum).abs() < 1e-6, "for {matrix}");
        assert_eq!(loaded.survey.asymmetry > 1e-6, matrix == "morse_dm.csv");
    }
}
