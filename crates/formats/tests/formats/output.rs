//! Output is whole or absent, never replaces an input, and holds no formulas.

use std::fs;
use std::io::Write;
use std::path::Path;

use steelyard_formats::{CsvWriter, Output};

use crate::common::*;

#[test]
fn a_file_changes_only_when_it_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (folder.path().join("old.csv"), folder.path().join("new.csv"));
    fs::write(&old, "before").unwrap();
    let begun = |path: &Path| {
        let mut out = Output::create(Some(path), &[]).unwrap();
        out.write_all(b"after").and_then(|()| out.flush()).unwrap();
        out
    };
    drop((begun(&old), begun(&new)));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let out = begun(&old);
    assert_eq!(fs::read(&old).unwrap(), b"before");
    out.finish().unwrap();
    assert_eq!(fs::read(&old).unwrap(), b"after");
}

#[test]
fn an_input_is_not_replaced_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("in.csv"), TRIAL_CSV).unwrap();
    fs::create_dir(path("sub")).unwrap();
    fs::hard_link(path("in.csv"), path("hard.csv")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(path("in.csv"), path("soft.csv")).unwrap();
    for name in [
        "in.csv",
        "sub/../in.csv",
        "hard.csv",
        #[cfg(unix)]
        "soft.csv",
    ] {
        let out = Output::create(Some(&path(name)), &[&path("in.csv")]);
        assert_refused(out, &["is an input", "--out"]);
    }
    assert_eq!(fs::read_to_string(path("in.csv")).unwrap(), TRIAL_CSV);
    assert_refused(Output::create(Some(&path("absent/out.csv")), &[]), &["cannot create"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_and_a_closed_pipe_are_told_apart_from_bad_input() {
    use std::os::fd::AsRawFd;

    let failure = |mut out: Output| {
        out.write_all(b"x").unwrap();
        out.finish().unwrap_err()
    };
    let full = failure(Output::create(Some(Path::new("/dev/full")), &[]).unwrap());
    assert!(!full.is_bad_input() && !full.is_closed_pipe(), "{full}");

    let (reader, writer) = std::io::pipe().unwrap();
    let path = format!("/dev/fd/{}", writer.as_raw_fd());
    let out = Output::create(Some(Path::new(&path)), &[]).unwrap();
    drop(reader);
    assert!(failure(out).is_closed_pipe());
}

#[test]
fn text_cannot_become_a_formula() {
    let cases = [
        ("=1+1", "'=1+1"),
        ("+A1", "'+A1"),
        ("-2+3", "'-2+3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t=A1", "\"'\t=A1\""),
        ("a;=A1", "\"a;=A1\""),
        ("-1", "-1"),
        ("+1.5e3", "+1.5e3"),
    ];
    for (text, cell) in cases {
        let mut line = Vec::new();
        CsvWriter::new(&mut line).row([text]).unwrap();
        assert_eq!(String::from_utf8(line).unwrap(), format!("{cell}\n"));
    }
}
