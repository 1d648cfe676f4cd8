//! Small files that ask for a great deal.

use steelyard_formats::{parse_size, read_matrix};

use crate::common::*;

#[test]
fn sparse_rows_cannot_ask_for_any_amount_of_memory() {
    assert_refused(read("1 1:1\n0 4000000000:1\n", ""), &["line 2", "4000000000", "without gaps"]);
    let wide = "1 1:1\n0 1000000:1\n".repeat(500);
    assert_refused(read(wide, "--max-memory 1G"), &["8.0 GB", "--max-memory"]);
}

#[test]
fn a_very_wide_table_needs_no_header() {
    let text = format!("{}u\n{}v\n", "1.5,".repeat(100_000), "2.5,".repeat(100_000));
    assert_eq!(read(text, "").unwrap().dataset.table().columns().len(), 100_000);
}

#[test]
fn a_table_beyond_max_memory_is_refused() {
    let text = "1.5,2.5,u\n3.5,4.5,v\n".repeat(50_000);
    assert_refused(read(&text, "--max-memory 1M"), &["1.0 MB", "--max-memory"]);
    assert_eq!(read(&text, "--max-memory 8M").unwrap().file_rows.len(), 100_000);
}

#[test]
fn a_column_of_100_000_levels_is_refused() {
    let rows: String = (0..200_000).map(|row| format!("w{},1,{}\n", row / 2, row % 2)).collect();
    let text = format!("town,x,class\n{rows}");
    assert_refused(read(&text, ""), &["'town'", "100000", "--drop town"]);
    assert!(read(&text, "--drop town").is_ok());
}

#[test]
fn an_array_must_hold_what_its_header_announces() {
    for shape in ["(200000, 200000)", "(4294967296, 4294967296)", "(3, 3)", "(1, 1)"] {
        let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}\n");
        let start = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes()];
        let array = [&start.concat()[..], &[0; 32]].concat();
        let parts = ["32 bytes follow", "save it again"];
        assert_refused(read(&array, "--label 1"), &parts);
        assert_refused(read_matrix(&source(&array), &source("0\n1\n"), &options("")), &parts);
    }
    assert_refused(read(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", ""), &["header is damaged"]);
}

#[test]
fn gzip_that_expands_without_end_is_stopped() {
    let blank_lines = gzip(format!("{:4095}\n", "").repeat(256)).repeat(1000);
    // The second starts as a real table does, so only the full reading can stop it.
    for rows in [2, 150_000] {
        let table: String = (0..rows).map(|row| format!("{row}.5,{}\n", row % 2)).collect();
        let endless = [&gzip(table)[..], &blank_lines].concat();
        assert_refused(read(endless, ""), &["250 times", "gunzip"]);
    }
}

#[test]
fn a_row_without_end_is_refused() {
    assert_refused(read("1".repeat(65 << 20), ""), &["line 1", "longer than 64 MiB"]);
}

#[test]
fn sizes_are_powers_of_1024() {
    assert_eq!(parse_size("1.5G").unwrap(), 3 << 29);
    assert_refused(parse_size("lots"), &["500M"]);
}

#[test]
fn formats_that_are_not_read_are_named() {
    for (name, format) in
        [("arrays.npz", ".npz"), ("table.feather", "Feather"), ("table.ods", ".ods")]
    {
        let bytes = std::fs::read(fixture(&format!("typed/{name}")).name()).unwrap();
        assert_refused(read(bytes, ""), &[format, "save"]);
    }
}
