//! Writing a rebalanced table in the format that was read, or in another.

use std::fs;

use steelyard_formats::{NewRow, Output, write_resampled};

use crate::common::*;

fn text(input: &str, flags: &str, added: &[NewRow], name: &str) -> String {
    String::from_utf8(rewritten(&source(input), flags, added, name).unwrap()).unwrap()
}

#[test]
fn rows_are_copied_as_written_and_new_ones_follow_their_style() {
    let added = [NewRow::Copy(0), NewRow::Synthetic { parent: 1, cells: &[0.25, 0.0] }];
    let arff = "% kept\n@relation r\n@attribute a real\n@attribute b {p,q}\n@attribute c {u,'v w'}\n@data\n";
    let cases = [
        ("a,b,y\n1.50, 2,u\n3,4e0,v\n", "1.50, 2,u\n0.25,0,v\n"),
        ("\u{feff}a;b;y\r\n1,50;2;u\r\n3;4;v\r\n", "1,50;2;u\r\n0,25;0;v\r\n"),
        ("1.5  2 u\n3.5  4 v\n", "1.5  2 u\n0.25 0 v\n"),
        (",a,b,y\n1,1,2,u\n2,3,4,v\n", "1,1,2,u\n3,0.25,0,v\n"),
        ("id,a,b,y\nA,1,2,u\nB,3,4,v\n", "A,1,2,u\nsynthetic-1,0.25,0,v\n"),
        // Only what is written anew is kept from being a formula.
        ("a,b,y\n1,2,=u\n3,4,=v\n", "1,2,=u\n0.25,0,'=v\n"),
        ("+1 1:1 2:2 \n-1 2:4\n", "+1 1:1 2:2 \n-1 1:0.25 2:0\n"),
        (&format!("{arff}1, q, u\n3,p,'v w'\n"), "1, q, u\n0.25,p,'v w'\n"),
        (&format!("{arff}{{1 q}}\n{{2 'v w'}}\n"), "{1 q}\n{0 0.25,1 p,2 'v w'}\n"),
    ];
    for (input, new_rows) in cases {
        assert_eq!(text(input, "", &added, "out"), format!("{input}{new_rows}"));
    }
}

#[test]
fn only_the_kept_rows_are_written() {
    let input = "Title\nx,y\n1,u\n2,\n\n3,v\n4,u";
    let loaded = read(input, "").unwrap();
    let write = |kept: &[usize]| {
        written("out.csv", |out| write_resampled(&source(input), &loaded, kept, &[], out))
    };
    assert_eq!(write(&[1, 2]).unwrap(), b"x,y\n3,v\n4,u\n");
    assert!(write(&[3]).is_err());
}

#[test]
fn keel_integers_become_real_when_they_gain_fractions() {
    let input =
        "@relation r\n@attribute a integer [1, 3]\n@attribute c {u, v}\n@data\n1, u\n3, v\n";
    let added = [NewRow::Synthetic { parent: 1, cells: &[2.5] }];
    assert_eq!(text(input, "", &added, "out"), input.replace("integer", "real") + "2.5,v\n");
}

#[test]
fn the_extension_names_the_format() {
    let input = "a;b c;y\n1,5;0;no\n0;2;yes\n3;4;no\n";
    let rows = "@data\n1.5,0,no\n0,2,yes\n3,4,no\n";
    let cases = [
        ("out.tsv", "a\tb c\ty\n1.5\t0\tno\n0\t2\tyes\n3\t4\tno\n".to_owned()),
        ("out.libsvm", "-1 1:1.5 2:0\n1 2:2\n-1 1:3 2:4\n".to_owned()),
        (
            "out.ARFF",
            format!(
                "@relation resampled\n@attribute a numeric\n@attribute 'b c' numeric\n@attribute y {{no, yes}}\n{rows}"
            ),
        ),
        (
            "out.dat",
            format!(
                "@relation resampled\n@attribute a real [0, 3]\n@attribute 'b c' integer [0, 4]\n@attribute y {{no, yes}}\n@inputs a, 'b c'\n@outputs y\n{rows}"
            ),
        ),
    ];
    for (name, expected) in cases {
        assert_eq!(text(input, "", &[], name), expected);
    }
    for name in ["out.libsvm", "out.npy"] {
        assert_refused(rewritten(&source(TRIAL_CSV), "", &[], name), &["'sex'", ".csv"]);
    }
}

#[test]
fn an_array_has_its_labels_beside_it() {
    let input = "a,b,y\n1,2,u\n3,-4,v\n5,6,u\n";
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let mut out = Output::create(Some(&path("out.npy")), &[]).unwrap();
    let loaded = read(input, "").unwrap();
    let notices = write_resampled(&source(input), &loaded, &[0, 1, 2], &[], &mut out).unwrap();
    out.finish().unwrap();
    assert_notice(&notices, &["out.labels.csv"]);
    assert_eq!(fs::read(path("out.npy")).unwrap(), include_bytes!("../fixtures/features-f8.npy"));
    assert_eq!(fs::read(path("out.labels.csv")).unwrap(), b"y\nu\nv\nu\n");
}
