//! Times and weights.

use steelyard_formats::{NewRow, read_matrix};

use crate::common::*;

fn with_cells(cells: [&str; 3]) -> String {
    format!("t,x,class\n{},1,u\n{},2,v\n{},3,u\n", cells[0], cells[1], cells[2])
}

#[test]
fn times_are_numbers_or_days_since_1970() {
    // 2024-03-01 is 54 years with 13 leap days, and then 60 days, after 1970 began: 19783.
    let cases = [
        (["3", "-1.5", "20240301"], [3.0, -1.5, 20240301.0]),
        (["1970-01-02", "2024-03-01", "1969-12-31"], [1.0, 19783.0, -1.0]),
        (["2024-03", "2024/3/2", "2024-03-01 06:00"], [19783.0, 19784.0, 19783.25]),
        (
            ["2024-03-01T12:00:00Z", "2024-03-01 18:00:00+06:00", "2024-03-01 12:00:00.000 UTC"],
            [19783.5; 3],
        ),
    ];
    for (cells, expected) in cases {
        let loaded = read(with_cells(cells), "--time t").unwrap();
        assert_eq!(shown(&loaded), "x | 1 u | 2 v | 3 u");
        assert_eq!(loaded.dataset.times().unwrap(), expected);
    }
}

#[test]
fn a_doubtful_time_or_weight_is_refused_with_its_line() {
    let cases = [
        (["2024-01-01", "01/02/2024", "2024-01-03"], "--time t", "'%Y-%m-%d'"),
        (["2024-01-01", "2024-02-30", "2024-01-03"], "--time t", "'2024-02-30'"),
        (["2024-01-01", "", "2024-01-03"], "--time t", "no time"),
        (["2024-01-01", "45000", "2024-01-03"], "--time t", "'45000' is no date"),
        (["1", "-2", "1"], "--weight t", "negative"),
        (["1", "inf", "1"], "--weight t", "finite"),
        (["1", "NA", "1"], "--weight t", "no weight"),
    ];
    for (cells, flags, part) in cases {
        assert_refused(read(with_cells(cells), flags), &["line 3, column 't'", part]);
    }
}

#[test]
fn unused_dates_suggest_time() {
    let rows: String = (10..20).map(|day| format!("2024-03-{day},{day}.5,{}\n", day % 2)).collect();
    assert_notice(&read(format!("seen,x,y\n{rows}"), "").unwrap().notices, &["--time seen"]);
}

#[test]
fn a_matrix_has_them_in_its_labels() {
    let matrix = source(",a,b,c\na,0,1,2\nb,1,0,1\nc,2,1,0\n");
    let labels = source("id,class,t,w\nc,u,30,0\na,u,10,1.5\nb,v,20,2\n");
    let loaded = read_matrix(&matrix, &labels, &options("--time t --weight w")).unwrap();
    assert_eq!(loaded.times.unwrap(), [10.0, 20.0, 30.0]);
    assert_eq!(loaded.weights.unwrap(), [1.5, 2.0, 0.0]);
}

#[test]
fn a_synthetic_row_has_its_parents() {
    let text = "t,w,x,class\n2024-01-01,2,1.5,u\n2024-01-02,3,2.5,v\n";
    let added = [NewRow::Synthetic { parent: 1, cells: &[2.25] }];
    let bytes = rewritten(&source(text), "--time t --weight w", &added, "out").unwrap();
    assert_eq!(String::from_utf8(bytes).unwrap(), format!("{text}2024-01-02,3,2.25,v\n"));
}
