//! Where both files have IDs, they are joined by them or the run stops.

use steelyard_formats::{Error, Loaded, read_dataset, read_matrix};

use crate::common::*;

fn table(features: &str, labels: &str, flags: &str) -> Result<Loaded, Error> {
    let mut options = options(flags);
    options.labels = Some(source(labels));
    read_dataset(&source(features), &options)
}

#[test]
fn a_table_is_joined_by_the_column_that_both_files_have() {
    for name in ["id", "patient", "Sample ID"] {
        for [a, b, c] in [["7", "8", "9"], ["p", "q", "r"], ["1.001", "1.002", "1.01"]] {
            let features = format!("{name},x\n{a},0.5\n{b},1.5\n{c},2.5\n");
            let labels = format!("{name},class\n{c},v\n{a},u\n{b},u\n");
            let loaded = table(&features, &labels, "").unwrap();
            assert_eq!(shown(&loaded), "x | 0.5 u | 1.5 u | 2.5 v", "for {features:?}");
        }
    }
}

#[test]
fn rows_without_a_label_are_left_out_and_counted() {
    let loaded = table("id,x\n1,0.5\n2,1.5\n3,2.5\n", "id,class\n3,v\n1,u\n4,u\n", "").unwrap();
    assert_eq!(shown(&loaded), "x | 0.5 u | 2.5 v");
    assert_notice(&loaded.notices, &["no label", "1 object: '2'"]);
}

#[test]
fn ids_that_match_nothing_stop_the_run_until_they_are_dropped() {
    let labels = "sample_id,class\ns3,v\ns1,u\ns2,u\n";
    let features = "id,x\na,0.5\nb,1.5\nc,2.5\n";
    assert_refused(table(features, labels, ""), &["match none", "--drop sample_id"]);
    let in_order = table(features, labels, "--drop sample_id").unwrap();
    assert_eq!(shown(&in_order), "x | 0.5 v | 1.5 u | 2.5 u");

    let matrix = |text, flags| read_matrix(&source(text), &source(labels), &options(flags));
    let numbered = ",1,2,3\n1,0,1.5,3\n2,1.5,0,2\n3,3,2,0\n";
    assert_refused(matrix(numbered, ""), &["match none", "--drop sample_id"]);
    assert!(matrix(numbered, "--drop sample_id").unwrap().labels.is_positive()[0]);
    let from_pandas = matrix(",0,1,2\n0,0,1.5,3\n1,1.5,0,2\n2,3,2,0\n", "").unwrap();
    assert_notice(&from_pandas.notices, &["no IDs", "in order"]);
}

#[test]
fn rows_that_were_numbered_afresh_are_not_joined() {
    let result = table(",x\n0,0.5\n1,1.5\n2,2.5\n", ",class\n1,u\n2,v\n3,u\n", "");
    assert_refused(result, &["numbered afresh"]);
}

#[test]
fn ids_under_another_name_or_in_another_place_are_never_taken_in_order() {
    let labels = "subject,class\n31,v\n17,u\n25,u\n";
    let features = "mrn,x\n17,0.5\n25,1.5\n31,2.5\n";
    assert_refused(table(features, labels, ""), &["another order", "--id mrn"]);
    assert_eq!(shown(&table(features, labels, "--id mrn").unwrap()), "x | 0.5 u | 1.5 u | 2.5 v");

    let matrix = ",S1,S2,S3\nS1,0,1.5,3\nS2,1.5,0,2\nS3,3,2,0\n";
    for labels in ["sample,class\n3,v\n1,u\n2,u\n", "class,strain\nv,c\nu,a\nu,b\n"] {
        let result = read_matrix(&source(matrix), &source(labels), &options(""));
        assert_refused(result, &["match none"]);
    }
}

#[test]
fn one_column_from_write_table_is_joined_by_its_row_names() {
    let labels = "\"class\"\n\"c\" \"v\"\n\"a\" \"u\"\n\"b\" \"u\"\n";
    let loaded = table("id,x\na,0.5\nb,1.5\nc,2.5\n", labels, "").unwrap();
    assert_eq!(shown(&loaded), "x | 0.5 u | 1.5 u | 2.5 v");
}
