//! Delimited text: dialects, columns that are no features, labels, and refusals.

use crate::common::*;

#[test]
fn every_dialect_reads_as_the_clean_file() {
    let clean = TRIAL_CSV;
    let spellings = [
        clean.to_owned(),
        clean.trim_end().to_owned(),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t"),
        clean.replace(',', "|"),
        clean.replace(',', " , "),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', ",\n"),
        clean.replace('\n', "\n\n,,,\n"),
        clean.replace("\n,", "\nNA,").replace(",,", ",?,").replace(',', "   "),
        clean.replace("\n,", "\n#N/A,").replace(",,", ",NULL,"),
        clean.replace("-0.5", "\u{2212}5e-1"),
        format!("\"{}\"", clean.trim_end().replace(',', "\",\"").replace('\n', "\"\n\"")),
        format!("\u{feff}{clean}"),
        format!("sep=;\n{}", clean.replace(',', ";")),
        format!("Trial on ward 3\n\n{clean}"),
        format!("Trial,,,\nExported,2024-03-01,,\n{clean}"),
        format!("# made by hand\n{clean}# the end\n"),
    ];
    for text in &spellings {
        assert_tables(&[(text, "", TRIAL)]);
    }
}

#[test]
fn encodings_and_gzip_are_undone() {
    let utf16 = format!("\u{feff}{TRIAL_CSV}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (top, bottom) = TRIAL_CSV.split_at(30);
    for bytes in [utf16, gzip(TRIAL_CSV), [gzip(top), gzip(bottom)].concat()] {
        assert_eq!(shown(&read(bytes, "").unwrap()), TRIAL);
    }
    let latin = b"x,class\n1,s\xed\n2,no\n3,no\n";
    assert_refused(read(latin, ""), &["line 2", "--encoding"]);
    assert_eq!(shown(&read(latin, "--encoding latin1").unwrap()), "x | 1 sí | 2 no | 3 no");
    assert_refused(read(&gzip(TRIAL_CSV)[..40], ""), &["cut short"]);
}

#[test]
fn options_choose_the_columns() {
    let text = "a,b,c\n1,0,5\n2,1,6\n3,0,6\n";
    assert_tables(&[
        (text, "", "a b | 1 0 5 | 2 1 6 | 3 0 6"),
        (text, "--label b", "a c | 1 5 0 | 2 6 1 | 3 6 0"),
        (text, "--label 2 --drop a", "c | 5 0 | 6 1 | 6 0"),
        (text, "--id a --categorical b", "b | '0' 5 | '1' 6 | '0' 6"),
        (text, "--label a --positive 2.0", "b c | 0 5 not 2 | 1 6 2 | 0 6 not 2"),
        ("Target,x\nu,1\nv,2\nu,3\n", "", "x | 1 u | 2 v | 3 u"),
        ("1.5,2,u\n3,4,v\n5,6,u\n", "", "x1 x2 | 1.5 2 u | 3 4 v | 5 6 u"),
        (",,u\n3,4,v\n5,6,u\n", "", "x1 x2 | NaN NaN u | 3 4 v | 5 6 u"),
        ("x;y\n1,234;u\n2,500;v\n", "--decimal point", "x | 1234 u | 2500 v"),
        ("x;y\n1,234;u\n2,500;v\n", "--decimal comma", "x | 1.234 u | 2.5 v"),
        (TRIAL_CSV, "--missing drop", "dose visits sex | 1.5 3 'f' well | 2.25 0 'm' ill"),
    ]);
    let grouped = read("site,x,y\nb,1,u\na,2,v\nb,3,u\n", "--group site").unwrap();
    assert_eq!(grouped.dataset.groups(), Some(&[1, 0, 1][..]));
}

#[test]
fn what_is_left_out_or_merged_is_told() {
    let cases: [(&str, &[&str]); 7] = [
        (",x,y\n0,5,u\n1,6,v\n2,7,u\n", &["column 1", "row numbers"]),
        ("Unnamed: 0,x,y\n0,5,u\n1,6,v\n2,7,u\n", &["'Unnamed: 0'", "row numbers"]),
        ("\"x\" \"y\"\n\"1\" 5 \"u\"\n\"2\" 6 \"v\"\n\"3\" 7 \"u\"\n", &["row numbers"]),
        ("patient_id,x,y\nA1,5,u\nB2,6,v\nC3,7,u\n", &["'patient_id'", "IDs"]),
        ("note,x,y\n,5,u\n,6,v\n,7,u\n", &["'note'", "empty"]),
        ("x,y\n5,u\n9,\n6,v\n9,NA\n7,u\n", &["2 rows without a label"]),
        ("x,y\n5,u\n6,v\n7,u.\n", &["'u', 'u.'", "one class"]),
    ];
    for (text, parts) in cases {
        let loaded = read(text, "").unwrap();
        assert_eq!(shown(&loaded), "x | 5 u | 6 v | 7 u", "for {text:?}");
        assert_notice(&loaded.notices, parts);
    }
    let numbers = read("x,y\n1,1\n2,1.0\n3,+1\n4,0\n5,1\n", "").unwrap();
    assert_eq!(numbers.classes, [("0".to_owned(), 1), ("1".to_owned(), 4)]);
}

#[test]
fn refusals_name_the_place_and_the_remedy() {
    let cases: [(&str, &str, &[&str]); 15] = [
        ("", "", &["empty"]),
        ("x,y\n", "", &["no rows"]),
        ("x,y\n1,u\n2,v\nlow,u\n4,u\n", "", &["input, line 4, column 'x'", "'low'", "--drop x"]),
        ("a,b\n1,u\n2,v\na,b\n3,u\n", "", &["line 4, column 'a'"]),
        ("x,z,y\n1,2,u\n3,v\n4,5,u\n", "", &["line 3", "2 of the table's 3"]),
        ("x,y\n1,u\n2,v,9\n4,u\n", "", &["line 3", "more cells"]),
        ("x,y\n1,u\n2,\"v\n4,u\n", "", &["line 3", "quote"]),
        ("x,y\n1,\"u\nu\"\n2,v\n?!,v\n3,v\n", "", &["line 5"]),
        ("x;y\n1,234;u\n2,500;v\n", "", &["line 2", "--decimal"]),
        ("x,y\n1,u\n2,u\n", "", &["only one class"]),
        ("x,y\n1,u\n2,v\n3,w\n4,u\n", "", &["'u' (2), 'v' (1), 'w' (1)", "--positive"]),
        (TRIAL_CSV, "--label clas", &["did you mean 'class'"]),
        (TRIAL_CSV, "--positive wel", &["did you mean 'well'"]),
        (TRIAL_CSV, "--missing error", &["line 4, column 'dose'", "--missing"]),
        (TRIAL_CSV, "--group sex", &["line 5", "no group"]),
    ];
    for (text, flags, parts) in cases {
        assert_refused(read(text, flags), parts);
    }
}

#[test]
fn a_stray_word_far_down_has_its_own_line() {
    let text = format!("x,y\r\n{}twelve,u\r\n", "1.5,u\r\n2.5,\"v\"\r\n".repeat(50_000));
    assert_refused(read(text, ""), &["line 100002, column 'x'"]);
}

#[test]
fn messages_hold_no_control_characters() {
    let error = read("x\x1b[2J,y\n1,u\n2,v\n\x07bell,u\n4,u\n", "").unwrap_err().to_string();
    assert!(error.contains("bell") && !error.contains(char::is_control), "{error:?}");
}

#[test]
fn a_point_that_may_mark_thousands_is_not_guessed_among_semicolons() {
    let text = "a;class\n4.020;u\n722;v\n1.166;u\n";
    assert_refused(read(text, ""), &["line 2", "--decimal"]);
    assert_eq!(shown(&read(text, "--decimal comma").unwrap()), "a | 4020 u | 722 v | 1166 u");
    let settled = read("a;class\n4.020;u\n722;v\n0.166;u\n", "").unwrap();
    assert_eq!(shown(&settled), "a | 4.02 u | 722 v | 0.166 u");
}
