//! What is written reads back the same. The `csv` crate stands for other people's tools.

use std::ops::Range;

use proptest::collection::vec;
use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL};
use proptest::prelude::*;
use steelyard_formats::{CsvWriter, read_matrix, write_matrix};

use crate::common::*;

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![POSITIVE | NEGATIVE | NORMAL | SUBNORMAL, (-3..9).prop_map(f64::from), -1e3..1e3]
}

/// Text with every character that some format treats specially. It is no number and not missing.
fn word() -> impl Strategy<Value = String> {
    "[w=@#%'\"{][a-c ,;|\t\"'%{}\\\\é:]{0,6}z"
}

/// Rows of two numbers and a category, in two classes.
fn table() -> impl Strategy<Value = Vec<(f64, f64, String, String)>> {
    (vec((number(), number(), 0..2_usize), 2..30), [word(), word()], word()).prop_map(
        |(rows, levels, class)| {
            let row = |(place, (a, b, level)): (usize, (f64, f64, usize))| {
                let class = if place % 3 == 1 { &class } else { "other" };
                (a, b, levels[level].clone(), class.to_owned())
            };
            rows.into_iter().enumerate().map(row).collect()
        },
    )
}

/// The rows as the `csv` crate writes them.
fn as_csv(rows: &[(f64, f64, String, String)], delimiter: u8) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    writer.write_record(["a", "b", "c", "class"]).unwrap();
    for (a, b, level, class) in rows {
        writer.write_record([&format!("{a:?}"), &format!("{b:?}"), level, class]).unwrap();
    }
    writer.into_inner().unwrap()
}

/// The rows as `shown` gives them.
fn expected(rows: &[(f64, f64, String, String)]) -> String {
    let row = |(a, b, level, class): &_| format!(" | {a} {b} '{level}' {class}");
    "a b c".to_owned() + &rows.iter().map(row).collect::<String>()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn another_writers_csv_is_read(rows in table(), delimiter in prop::sample::select(&b",;\t|"[..])) {
        prop_assert_eq!(shown(&read(as_csv(&rows, delimiter), "")?), expected(&rows));
    }

    #[test]
    fn a_table_survives_every_format(rows in table()) {
        let names = [
            "t.tsv", "t.csv.gz", "t.arff", "t.dat",
            #[cfg(feature = "xlsx")] "t.xlsx",
            #[cfg(feature = "parquet")] "t.parquet",
        ];
        for name in names {
            let bytes = rewritten(&source(as_csv(&rows, b',')), "", &[], name)?;
            prop_assert_eq!(shown(&read(bytes, "")?), expected(&rows), "for {}", name);
        }
    }

    #[test]
    fn numbers_survive_libsvm(rows in table()) {
        let bytes = rewritten(&source(as_csv(&rows, b',')), "--drop c", &[], "t.libsvm")?;
        let numbers: Vec<f64> = rows.iter().flat_map(|row| [row.0, row.1]).collect();
        let loaded = read(bytes, "")?;
        prop_assert_eq!(loaded.dataset.table().cells().values(), numbers);
    }

    #[test]
    fn another_reader_finds_our_cells_and_no_formula(text in "[ -~\t\r\né]{0,8}", value in number()) {
        let mut bytes = Vec::new();
        CsvWriter::new(&mut bytes).text(&text).number(value).end_row()?;
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&bytes[..]);
        let record = reader.records().next().unwrap()?;
        prop_assert!(record[0] == text || record[0].strip_prefix('\'') == Some(&*text));
        prop_assert!(!record[0].trim_start().starts_with(['=', '@']));
        prop_assert_eq!(record[1].parse::<f64>()?, value);
    }

    #[test]
    fn a_matrix_survives_every_format(
        points in vec(prop_oneof![-1e3..1e3, (0..4).prop_map(f64::from)], 2..9),
        stem in prop::option::of(word()),
    ) {
        let objects = points.len();
        let rows: Vec<Vec<f64>> =
            points.iter().map(|a: &f64| points.iter().map(|b| (a - b).abs()).collect()).collect();
        let names: Option<Vec<_>> =
            stem.map(|stem| (0..objects).map(|object| format!("{stem}{object}")).collect());
        let labels = source(format!("1\n{}", "0\n".repeat(objects - 1)));
        for name in ["d.csv", "d.tsv", "d.npy"] {
            let fill = |range: Range<usize>, band: &mut [f64]| band.copy_from_slice(&rows[range].concat());
            let bytes = written(name, |out| write_matrix(objects, names.as_deref(), fill, out))?;
            let loaded = read_matrix(&source(bytes), &labels, &options(""))?;
            prop_assert_eq!(&entries(&loaded), &rows, "for {}", name);
            prop_assert_eq!(loaded.ids, names.clone().filter(|_| name != "d.npy"));
        }
    }
}
