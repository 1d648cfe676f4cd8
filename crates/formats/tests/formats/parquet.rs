//! Parquet files that pandas saved.

use steelyard_formats::read_dataset;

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
