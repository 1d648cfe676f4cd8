//! Output is whole or absent, and the user's text stays text.

use steelyard_tests::{Desk, assert_says};

/// A table whose names and labels would be markup, terminal codes or formulas.
pub(crate) fn with_awkward_names() -> Desk {
    let row = |row: usize| {
        let class = if row.is_multiple_of(5) {
            "=1+1<script>alert(1)</script>\u{1b}[2J"
        } else {
            "</svg>&"
        };
        format!(
            "@r{row},{},{},{class}\n",
            row * 7 % 13 + 4 * usize::from(row.is_multiple_of(5)),
            row % 3
        )
    };
    let desk = Desk::default();
    let header = "=id,<img src=x>,\u{1b}]0;title\u{7},class";
    desk.write("rows.csv", format!("{header}\n{}", String::from_iter((0..100).map(row))));
    desk
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let desk = with_awkward_names();
    for command in
        ["compare", "inspect", "fit --model lda --out model.json", "compare --positive x"]
    {
        let printed = desk.run(&format!("steelyard {command} rows.csv 2>&1 || true"));
        assert_says(&printed, &["<script>"]);
        assert!(printed.chars().all(|c| c == '\n' || !c.is_control()), "{printed:?}");
    }
}

#[test]
fn no_cell_that_we_write_is_a_formula() {
    let desk = with_awkward_names();
    desk.run("steelyard fit rows.csv --id 1 --model lda --method weight --out model.json");
    let predictions = desk.run("steelyard predict model.json rows.csv");
    assert_says(&predictions, &["'=id", "'@r0", "'=1+1"]);
    assert!(predictions.split([',', '\n']).all(|cell| !cell.starts_with(['=', '@'])));
    let resampled = desk.run("steelyard resample rows.csv --method smote");
    let new = resampled.strip_prefix(&desk.read("rows.csv")).unwrap();
    assert!(new.lines().all(|line| line.contains(",'=1+1")), "{new}");
}

#[test]
fn the_input_is_never_replaced() {
    let desk = with_awkward_names();
    let before = desk.read("rows.csv");
    for command in ["resample --method over --out", "fit --model lda --out", "compare --report"] {
        desk.refuses(&format!("steelyard {command} ./rows.csv rows.csv"), &["input"]);
    }
    assert_eq!(desk.read("rows.csv"), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_or_interrupted_write_leaves_the_old_file() {
    let desk = Desk::default();
    desk.write("out.csv", "old");
    let simulate = "steelyard simulate normal-equ --out out.csv";
    // A limit on the size of files stands in for a full disk.
    assert_says(&desk.expect(1, &format!("trap '' XFSZ; ulimit -f 8; {simulate}")).1, &["out.csv"]);
    let endless = "steelyard compare --example letter --models knn --repeats 10000 --out out.csv";
    desk.expect(124, &format!("timeout --signal INT 1 {endless}"));
    assert_eq!((desk.files(), desk.read("out.csv")), (vec!["out.csv".into()], "old".into()));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let line = "(steelyard simulate normal-equ --negatives 100000; echo $? >&2) | head -n 1";
    assert_eq!(Desk::default().expect(0, line).1, "0\n");
}
