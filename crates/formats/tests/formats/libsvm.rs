//! LIBSVM's format, and what SVMlight and scikit-learn add to it.

use crate::common::*;

#[test]
fn omitted_entries_are_zeros() {
    let expected = "x1 x2 x3 | 0.5 0 -2 +1 | 0 0 0 -1 | 0 0.001 0 -1";
    assert_tables(&[
        ("+1 1:0.5 3:-2 \n-1\n-1 2:1e-3\n", "", expected),
        ("+1\t1:.5\t3:-2\r\n-1\r\n-1 2:0.001", "", expected),
        ("# a title\n+1 qid:4 1:0.5 3:-2 # a note\n-1 qid:4\n-1 qid:5 2:1e-3\n", "", expected),
        ("1 0:5 1:6\n0 1:7\n", "", "x0 x1 | 5 6 1 | 0 7 0"),
        ("1\n0 2:7\n", "", "x1 x2 | 0 0 1 | 0 7 0"),
    ]);
}

#[test]
fn faults_are_refused_with_their_line() {
    let rows = [
        ("0 1:2 1:3", "twice"),
        ("0 1:2 3", "index:value"),
        ("0 -1:2", "index:value"),
        ("0 1:two", "'two'"),
        ("0,1 1:2", "several labels"),
    ];
    for (row, part) in rows {
        assert_refused(read(format!("1 1:1\n{row}\n"), ""), &["line 2", part]);
    }
}
