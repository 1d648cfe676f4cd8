//! Parquet files that pandas saved.

use steelyard_formats::{Error, Loaded, read_dataset};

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
        "0.5 1 1.1 'true' '2024-03-01' a",
        "-1.25 2 -0.05 'false' '2024-03-02' b",
        "2 4000000000 30 'true' '2024-03-01' a",
    ];
    assert_eq!(shown(&loaded), expected.join(" | "));
    assert_notice(&loaded.notices, &["'tags'", "lists"]);
    assert_notice(&loaded.notices, &["dates", "--drop day"]);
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
