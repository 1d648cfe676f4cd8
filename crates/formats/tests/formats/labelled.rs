//! Labelled rows for a fitted model, and true classes beside predicted ones.

use steelyard_data::Column;
use steelyard_formats::{
    Error, Loaded, Prototype, read_labelled, read_labelled_dissimilarities, read_scores,
    stream_table,
};

use crate::common::*;

fn columns() -> [Column; 2] {
    [Column::numeric("dose"), Column::categorical("sex", vec!["m".into(), "f".into()])]
}

fn for_model(text: &str, classes: (&str, &str), flags: &str) -> Result<Loaded, Error> {
    read_labelled(&source(text), &columns(), classes, &options(flags))
}

#[test]
fn rows_are_coded_as_the_model_codes_them() {
    let text = "outcome,sex,w,dose\n1.0,x,2,1.5\n,f,1,9\n1,f,3,\n0,m,4,2\n";
    let loaded = for_model(text, ("1", "0"), "--weight w").unwrap();
    assert_eq!(shown(&loaded), "dose sex | 1.5 'x' 1 | NaN 'f' 1 | 2 'm' 0");
    assert_eq!(loaded.dataset.table().columns()[1].levels().unwrap(), ["m", "f", "x"]);
    assert_eq!(loaded.label_column, "outcome");
    assert_eq!(loaded.dataset.weights().unwrap(), [2.0, 3.0, 4.0]);
    assert_notice(&loaded.notices, &["1 row without a label"]);
    let bare = for_model("1.5,m,ILL\n2,f,well\n3,m,well\n", ("ill", "well"), "").unwrap();
    assert_eq!(shown(&bare), "dose sex | 1.5 'm' ill | 2 'f' well | 3 'm' well");
}

#[test]
fn true_and_false_are_numbers_where_a_model_has_numbers() {
    let text = "dose,sex,class\nTrue,m,a\nFALSE,f,b\n";
    let loaded = for_model(text, ("a", "b"), "").unwrap();
    assert_eq!(shown(&loaded), "dose sex | 1 'm' a | 0 'f' b");
    let mut batches = stream_table(&source(text), &columns(), None, &options("")).unwrap();
    assert_eq!(shown_row(&batches.next().unwrap().unwrap().table, 0), "1 'm'");
}

#[test]
fn a_strange_label_is_refused_unless_the_rest_is_pooled() {
    let text = "dose,sex,class\n1,m,a\n2,f,b\n3,f,c\n";
    let positives = |classes, flags| {
        for_model(text, classes, flags).map(|l| l.dataset.labels().is_positive().to_vec())
    };
    assert_refused(positives(("a", "b"), ""), &["'c'", "--positive"]);
    assert_eq!(positives(("b", "not b"), "").unwrap(), [false, true, false]);
    assert_eq!(positives(("yes", "no"), "--positive c").unwrap(), [false, false, true]);
    assert_refused(for_model("dose,sex\n1,m\n", ("a", "b"), ""), &["--label"]);
}

#[test]
fn dissimilarities_are_joined_to_their_labels() {
    let prototypes =
        [(0, "a"), (2, "c")].map(|(index, id)| Prototype { index, id: Some(id.into()) });
    let matrix = source(",c,b,a\np,3,2,1\nq,6,5,4\nr,9,8,7\n");
    let labels = source("sample,class\nr,ill\np,well\n");
    let classes = ("ill", "well");
    let loaded =
        read_labelled_dissimilarities(&matrix, &labels, &prototypes, 3, classes, &options(""));
    let loaded = loaded.unwrap();
    assert_eq!(shown(&loaded), "a c | 1 3 well | 7 9 ill");
    assert_eq!(loaded.ids.unwrap(), ["p", "r"]);
}

#[test]
fn kept_columns_come_as_they_are_spelled() {
    let text = source("dose,sex,class\n1.50,m,007\nNA,f,\n");
    let flags = options("--keep class --keep dose --keep 2");
    let mut batches = stream_table(&text, &columns(), None, &flags).unwrap();
    assert_eq!(batches.kept_columns(), ["class", "dose", "sex"]);
    let batch = batches.next().unwrap().unwrap();
    assert_eq!(batch.kept, [["007", ""], ["1.50", "NA"], ["m", "f"]]);
    assert_eq!(shown_row(&batch.table, 0), "1.5 'm'");
}

#[test]
fn predicted_classes_are_not_taken_for_the_truth() {
    let scores = |text: &str, flags| read_scores(&source(text), "score", &options(flags));
    let predicted = "score,probability,class\n2,0.9,a\n-1,0.2,b\n-2,0.1,b\n";
    assert_refused(scores(predicted, ""), &["predict", "--label"]);
    assert_notice(&scores(predicted, "--label class").unwrap().notices, &["not the truth"]);
    let both = "true_class,score,probability,class\nb,2,0.9,a\na,-1,0.2,b\nb,-2,0.1,b\n";
    let read = scores(both, "").unwrap();
    assert_eq!(read.labels.is_positive(), [false, true, false]);
    assert_notice(&read.notices, &["the label is column 'true_class'"]);
}
