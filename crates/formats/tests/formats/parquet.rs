//! Parquet files that pandas saved.

use steelyard_formats::{Error, Loaded, read_dataset, stream_table};

use crate::common::*;

#[test]
fn every_compression_and_page_version_reads_alike() {
    for name in ["snappy", "gzip", "zstd", "indexed"] {
        let loaded = read_dataset(&fixture(&format!("trial-{name}.parquet")), &options(""));
        assert_eq!(shown(&loaded.unwrap()), TRIAL, "for {name}");
    }
}

#[test]
fn column_types_keep_their_values() {
    let loaded = read_dataset(&fixture("types.parquet"), &options("")).unwrap();
    let expected = [
        "single unsigned price smokes day",
        "0.5 1 1.1 'true' 19783 a",
        "-1.25 2 -0.05 'false' 19784 b",
        "2 4000000000 30 'true' 19783 a",
    ];
    assert_eq!(shown(&loaded), expected.join(" | "));
    assert_notice(&loaded.notices, &["'tags'", "lists"]);
    assert_notice(&loaded.notices, &["dates", "'day'"]);
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let bytes = include_bytes!("../fixtures/trial-snappy.parquet");
    assert_refused(read(&bytes[..bytes.len() - 9], ""), &["Parquet", "save it again"]);
}

#[test]
fn parquet_is_resampled_as_parquet() {
    let bytes = rewritten(&fixture("trial-indexed.parquet"), "", &[], "out").unwrap();
    assert!(bytes.starts_with(b"PAR1"));
    assert_eq!(shown(&read(bytes, "").unwrap()), TRIAL);
}

fn typed(name: &str, flags: &str) -> Result<Loaded, Error> {
    read_dataset(&fixture(&format!("typed/{name}")), &options(flags))
}

#[test]
fn nulls_are_gaps_and_strings_are_text() {
    let rows = "'NA' 0.5 1 | NaN NaN 0 | 'EU' NaN 0 | 'NA' 0.5 1 | NaN NaN 0 | 'EU' NaN 0";
    assert_eq!(shown(&typed("polars.parquet", "").unwrap()), format!("region half | {rows}"));
    assert_eq!(typed("string-na.parquet", "--na NA").unwrap().dataset.table().missing(), 2);
}

#[test]
fn an_index_is_no_feature_before_or_after_writing() {
    for name in ["named-index.parquet", "two-indexes.parquet"] {
        assert_eq!(shown(&typed(name, "").unwrap()), DOSES);
        let bytes = rewritten(&fixture(&format!("typed/{name}")), "", &[], "out").unwrap();
        assert_eq!(shown(&read(bytes, "").unwrap()), DOSES);
    }
    let by_patient = typed("two-indexes.parquet", "--group patient").unwrap();
    assert_eq!(by_patient.dataset.groups().unwrap(), [1, 1, 0, 0, 2, 2]);
}

#[test]
fn numbers_that_pandas_calls_categories_are_categories() {
    let loaded = typed("coded.parquet", "").unwrap();
    assert_eq!(loaded.dataset.table().columns()[1].levels().unwrap(), ["3", "10", "20"]);
}

#[test]
fn an_interval_is_a_number_of_days() {
    let loaded = typed("interval.parquet", "--drop dose").unwrap();
    assert_eq!(shown(&loaded), DOSES.replace("dose", "stay"));
}

#[test]
fn a_dropped_column_is_never_decoded() {
    assert_refused(typed("one-brotli.parquet", ""), &["save it again"]);
    assert_eq!(shown(&typed("one-brotli.parquet", "--drop note").unwrap()), DOSES);
}

#[test]
fn row_groups_of_many_batches_give_each_row_whole_or_streamed() {
    let expected = |row: usize| {
        let a = if row.is_multiple_of(5) { f64::NAN } else { (row % 7) as f64 / 2.0 };
        let d = if row.is_multiple_of(1000) { f64::NAN } else { 0.0 - (row / 777) as f64 };
        [a, (row / 1000) as f64, f64::from(row / 50_000 == 1), (row / 10_000) as f64, d]
    };
    let check = |cells: &[f64]| {
        let is_same = |(a, b): (&f64, f64)| *a == b || (a.is_nan() && b.is_nan());
        assert_eq!(cells.len(), 5 * 150_000);
        assert!(cells.iter().zip((0..150_000).flat_map(expected)).all(is_same));
    };
    let threads = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let loaded = threads.install(|| typed("long.parquet", "")).unwrap();
    let table = loaded.dataset.table();
    check(table.cells().values());
    let batches = stream_table(&fixture("typed/long.parquet"), table.columns(), None, &options(""));
    let cells = batches.unwrap().flat_map(|batch| batch.unwrap().table.cells().values().to_vec());
    check(&cells.collect::<Vec<_>>());
}

#[test]
fn a_folder_of_parts_is_one_table_with_its_partitions() {
    assert_eq!(shown(&typed("parts", "--drop site").unwrap()), DOSES);
    let loaded = typed("parts", "").unwrap();
    assert_eq!(loaded.dataset.table().columns()[1].levels().unwrap(), ["north", "south east"]);
}

#[test]
fn a_dictionary_that_claims_too_many_values_is_refused() {
    let mut bytes = include_bytes!("../fixtures/typed/coded.parquet").to_vec();
    // In the first page's header, the dictionary's count of 6 is stored doubled.
    let header = bytes.windows(3).position(|part| part == [0x4c, 0x15, 12]).unwrap();
    bytes[header + 2] = 126;
    assert_refused(read(bytes, ""), &["more values than bytes"]);
}

#[test]
fn damage_anywhere_gives_a_table_or_an_error() {
    let whole = include_bytes!("../fixtures/typed/interval.parquet");
    let refusals = (0..whole.len()).filter(|&place| {
        let mut damaged = whole.to_vec();
        damaged[place] ^= 0x5f;
        read(damaged, "--max-memory 1M").is_err_and(|error| error.is_bad_input())
    });
    assert!(refusals.count() > whole.len() / 4);
}
