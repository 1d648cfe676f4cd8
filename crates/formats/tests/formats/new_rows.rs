//! Rows for a fitted model, and other tools' results.

use steelyard_data::Column;
use steelyard_formats::{
    Batches, Error, Prototype, read_grid, read_scores, stream_dissimilarities, stream_table,
};

use crate::common::*;

fn rows(batches: Result<Batches, Error>) -> Result<Vec<String>, Error> {
    let tables: Vec<_> = batches?.map(|batch| Ok(batch?.table)).collect::<Result<_, Error>>()?;
    Ok(tables.iter().flat_map(|t| (0..t.rows()).map(move |row| shown_row(t, row))).collect())
}

fn for_model(text: &str) -> Result<Batches, Error> {
    let columns =
        [Column::numeric("dose"), Column::categorical("sex", vec!["f".into(), "m".into()])];
    stream_table(&source(text), &columns, Some("id"), &options(""))
}

#[test]
fn columns_are_matched_by_name_or_else_by_position() {
    for text in ["Sex,class,dose\nm,u,1.5\nx,v,\n", "1.5,m\n?,x\n", "1.5,M,u\n?,x,v\n"] {
        assert_eq!(rows(for_model(text)).unwrap(), ["1.5 'm'", "NaN 'x'"], "for {text:?}");
    }
    assert_refused(rows(for_model("doze,sex\n1,m\n")), &["'dose'", "did you mean 'doze'"]);
    assert_refused(rows(for_model("dose,sex\n1,m\nhigh,f\n")), &["line 3, column 'dose'"]);
}

#[test]
fn a_long_file_comes_in_batches_and_in_order() {
    let body: String = (0..150_000).map(|row| format!("p{row},{row},f\n")).collect();
    let batches: Vec<_> = for_model(&format!("id,dose,sex\n{body}")).unwrap().flatten().collect();
    assert!(batches.len() > 1);
    let ids = batches.into_iter().flat_map(|batch| batch.ids.unwrap());
    assert!(ids.eq((0..150_000).map(|row| format!("p{row}"))));
}

#[test]
fn libsvm_rows_are_as_wide_as_the_model() {
    let columns = ["x1", "x2", "x3"].map(Column::numeric);
    let stream = |text| rows(stream_table(&source(text), &columns, None, &options("")));
    assert_eq!(stream("1 2:5\n").unwrap(), ["0 5 0"]);
    assert_refused(stream("1 0:5\n"), &["start at 0"]);
}

#[test]
fn dissimilarities_are_picked_for_the_prototypes() {
    let prototypes =
        [(0, "a"), (2, "c")].map(|(index, id)| Prototype { index, id: Some(id.into()) });
    let stream = |text| rows(stream_dissimilarities(&source(text), &prototypes, 3, &options("")));
    for text in [",c,b,a\nnew,3.5,2,1\n", "1,2,3.5\n", "1,3.5\n"] {
        assert_eq!(stream(text).unwrap(), ["1 3.5"], "for {text:?}");
    }
    assert_refused(stream("1,2,-3\n"), &["line 1", "negative"]);
    assert_refused(stream("1,2,3.5,4\n"), &["4 columns", "2 prototypes"]);
}

#[test]
fn scores_and_grids_are_read_without_imputing() {
    let text = source("set,p,class\nA,0.9,1\nB,,0\nC,0.2,0\nD,0.1,0\n");
    assert_refused(read_scores(&text, "p", &options("")), &["line 3", "--missing drop"]);
    let scores = read_scores(&text, "p", &options("--missing drop")).unwrap();
    assert_eq!(scores.scores, [0.9, 0.2, 0.1]);
    assert_eq!(scores.labels.is_positive(), [true, false, false]);

    assert_refused(read_grid(&text, &options("")), &["line 3"]);
    let grid = read_grid(&text, &options("--drop p")).unwrap();
    assert_eq!(grid.row_names, ["A", "B", "C", "D"]);
    assert_eq!(grid.column_names, ["class"]);
    assert_eq!(grid.values.values(), [1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_skipped_row_without_values_is_counted() {
    let mut batches = for_model("dose,sex\n1,m\n,\n\n2,f\n").unwrap();
    assert_eq!(batches.by_ref().map(|batch| batch.unwrap().table.rows()).sum::<usize>(), 2);
    assert_notice(batches.notices(), &["skipped 1 row without any value"]);
}

#[test]
fn columns_found_by_made_up_names_are_told() {
    let columns = [Column::numeric("x1"), Column::numeric("x2")];
    let batches = stream_table(&source("1,4.5,0.5\n0,2.5,0.7\n"), &columns, None, &options(""));
    assert_notice(batches.unwrap().notices(), &["no header", "--label"]);
}

#[test]
fn a_date_is_the_same_category_however_it_is_spelled() {
    let columns = [Column::categorical("day", vec!["2024-03-01 00:00:00".into()])];
    let batches = stream_table(&source("day\n2024-03-01\n"), &columns, None, &options(""));
    assert_eq!(rows(batches).unwrap(), ["'2024-03-01 00:00:00'"]);
}
