//! Workbooks that pandas and openpyxl saved.

use steelyard_formats::read_dataset;

use crate::common::*;

#[test]
fn the_table_is_found_beside_row_numbers_and_below_titles() {
    let cases = [
        ("trial.xlsx", "", "row numbers"),
        ("sheets.xlsx", "", "the sheet 'Data'"),
        ("sheets.xlsx", "--sheet 2", "'Trial, March'"),
        ("sheets.xlsx", "--sheet data", "'Trial, March'"),
    ];
    for (name, flags, notice) in cases {
        let loaded = read_dataset(&fixture(name), &options(flags)).unwrap();
        assert_eq!(shown(&loaded), TRIAL);
        assert_notice(&loaded.notices, &[notice]);
    }
}

#[test]
fn faults_are_refused() {
    let open = |name, flags| read_dataset(&fixture(name), &options(flags));
    assert_refused(open("sheets.xlsx", "--sheet Dta"), &["did you mean 'Data'"]);
    assert_refused(open("trial.xlsx", "--missing error"), &["line 4, column 'dose'"]);
    assert_refused(open("uncalculated.xlsx", ""), &["line 3", "formula", "save"]);
    assert_refused(read(&include_bytes!("../fixtures/trial.xlsx")[..900], ""), &["save it again"]);
}

#[test]
fn a_workbook_is_resampled_as_csv() {
    let bytes = rewritten(&fixture("sheets.xlsx"), "", &[], "out").unwrap();
    assert_eq!(String::from_utf8(bytes).unwrap(), TRIAL_CSV);
}

#[test]
fn stored_results_and_strings_keep_their_values() {
    let typed = |name, flags| read_dataset(&fixture(&format!("typed/{name}")), &options(flags));
    let twice = "twice | 1 1 | 2.5 0 | 4 0 | 7 1 | 8 0 | 13 0";
    assert_eq!(shown(&typed("formula.xlsx", "--drop dose").unwrap()), twice);
    assert_eq!(shown(&typed("formula-zero.xlsx", "--drop twice").unwrap()), DOSES);
    let regions = typed("string-na.xlsx", "").unwrap();
    assert_eq!(regions.dataset.table().columns()[1].levels().unwrap(), ["AS", "EU", "NA"]);
}
