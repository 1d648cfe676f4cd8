//! What is a gap, a number or a category, and the flags that settle it.

use crate::common::*;

#[test]
fn a_value_is_a_gap_only_as_the_file_or_the_user_says() {
    let regions = "region,class\nNA,a\nEU,b\n,a\n";
    assert_tables(&[
        (regions, "", "region | NaN a | 'EU' b | NaN a"),
        (regions, "--na ,", "region | 'NA' a | 'EU' b | NaN a"),
        (regions, "--na EU", "region | 'NA' a | NaN b | NaN a"),
        ("region,class\n\"NA\",a\n\"EU\",b\nNA,a\n", "", "region | 'NA' a | 'EU' b | NaN a"),
        ("x,class\n\"NA\",a\n\"1.5\",b\n\"2\",a\n", "", "x | NaN a | 1.5 b | 2 a"),
        ("pain,class\nnone,a\nmild,b\nNone,a\n", "", "pain | 'none' a | 'mild' b | 'None' a"),
        ("x,class\n-999.0,a\n1.5,b\nn.d.,a\n", "--na -999,n.d.", "x | NaN a | 1.5 b | NaN a"),
    ]);
    assert_notice(&read(regions, "").unwrap().notices, &["'NA' in column 'region'", "--na"]);
    assert_notice(&read("x,class\nnone,a\n1,b\n2,a\n", "").unwrap().notices, &["'none'", "--na"]);
    assert_refused(read("x,class\n1,NA\n2,EU\n3,EU\n", ""), &["one class", "'NA'", "--na"]);
    assert_refused(read("x,class\nNA,a\n1.5,b\n2.5,a\n", "--na -9"), &["line 2", "'NA'", "--na"]);
}

fn column_of(cells: impl Iterator<Item = String>) -> String {
    let rows = cells.enumerate().map(|(row, cell)| format!("{cell},{}\n", row % 3 == 0));
    "x,class\n".to_owned() + &rows.collect::<String>()
}

#[test]
fn a_few_recurring_values_that_are_not_all_numbers_are_categories() {
    for values in [["0", "1", "2", "3+"], ["1", "2", "3", "unknown"]] {
        // The first word comes after the rows on which the first guess rests.
        let cells = (0..400).map(|row| values[if row < 200 { 1 } else { row % 4 }].to_owned());
        let loaded = read(column_of(cells), "").unwrap();
        assert_eq!(loaded.dataset.table().columns()[0].levels().map(<[_]>::len), Some(4));
        assert_notice(&loaded.notices, &["'x' is read as categories"]);
    }
}

#[test]
fn a_rare_word_beside_a_recurring_one_is_a_category() {
    let chromosomes = ["1", "2", "X", "1", "2", "X", "1", "2", "Y"].map(str::to_owned);
    let loaded = read(column_of(chromosomes.into_iter()), "").unwrap();
    assert_eq!(loaded.dataset.table().columns()[0].levels().unwrap(), ["1", "2", "X", "Y"]);
}

#[test]
fn one_word_among_numbers_is_an_error_and_numbers_stay_numbers() {
    for distinct in [3, 50] {
        let numbers = || (0..50).map(|row| (row % distinct).to_string());
        let loaded = read(column_of(numbers()), "").unwrap();
        assert_eq!(loaded.dataset.table().columns()[0].levels(), None);
        let stray = column_of(numbers().chain(["oops".to_owned()]));
        assert_refused(read(stray, ""), &["line 52", "'oops'", "--categorical x"]);
    }
}

#[test]
fn skipped_lines_keep_their_numbers() {
    let text = "a,b,c\r\n1,2,3\r\nx,z,class\r\n1.5,2,p\r\n2.5,,n\r\n";
    assert_tables(&[(text, "--skip 2", "x z | 1.5 2 p | 2.5 NaN n")]);
    assert_refused(read(text, "--skip 2 --missing error"), &["line 5"]);
    assert_refused(read(text, "--skip 9"), &["--skip"]);
}
