//! An input that changes while it is in use gives an error, and not other rows.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use steelyard_data::Column;
use steelyard_formats::{Output, Source, read_dataset, read_matrix, stream_table, write_resampled};

use crate::common::*;

/// Overwrites the start of a file, and leaves its length.
fn overwrite(path: &Path, bytes: &[u8]) {
    let mut file = File::options().write(true).open(path).unwrap();
    file.write_all(bytes).unwrap();
    // The clock may not have ticked since the file was made.
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

#[test]
fn a_table_that_changes_before_it_is_copied_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, TRIAL_CSV).unwrap();
    let source = Source::path(&file);
    let loaded = read_dataset(&source, &options("")).unwrap();
    overwrite(file.path(), TRIAL_CSV.replace("1.5", "9.5").as_bytes());
    let copy = written("out.csv", |out| write_resampled(&source, &loaded, &[0, 1], &[], out));
    assert_refused(copy, &["changed while"]);
}

#[test]
fn a_stream_whose_file_is_cut_short_ends_in_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "x\n".to_owned() + &"1.000000000000000000000000000005\n".repeat(50_000))
        .unwrap();
    let columns = [Column::numeric("x")];
    let mut batches = stream_table(&Source::path(&file), &columns, None, &options("")).unwrap();
    batches.next().unwrap().unwrap();
    file.as_file().set_len(100).unwrap();
    assert_refused(batches.next().unwrap(), &["changed while"]);
}

#[test]
fn no_result_is_written_from_a_mapped_matrix_that_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let (input, result) = (folder.path().join("matrix.npy"), folder.path().join("result"));
    let bytes = include_bytes!("../fixtures/matrix-f8.npy");
    fs::write(&input, bytes).unwrap();
    let matrix = Source::path(&input);
    let out = Output::create(Some(&result), &[]).unwrap().computed_from(&matrix);
    read_matrix(&matrix, &source("u\nv\nu\n"), &options("")).unwrap();
    overwrite(&input, bytes);
    assert_refused(out.finish(), &["matrix.npy", "changed while"]);
    assert!(!result.exists());
}
