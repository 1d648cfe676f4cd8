//! Money, bounds, codes, dates and text, from the file to the saved model.

use rand::RngExt;
use serde_json::Value;
use steelyard::data::Seed;
use steelyard::features::date_text;
use steelyard_tests::{Desk, assert_says, column, numbers};

/// The first column of a table that has these cells, twenty times over.
fn reading(name: &str, cells: &[&str]) -> Value {
    let row = |row: usize| {
        format!(
            "\"{}\",{},{}\n",
            cells[row % cells.len()],
            (row as f64).sin(),
            u8::from(row % 7 < 2)
        )
    };
    let desk = Desk::default();
    desk.write(
        "t.csv",
        format!("{name},x,class\n{}", String::from_iter((0..20 * cells.len()).map(row))),
    );
    desk.json("steelyard inspect t.csv")["columns"][0].take()
}

#[test]
fn amounts_are_their_numbers() {
    let cases: [(&[&str], [f64; 2]); 9] = [
        (&["Rs. 2,096.50", "Rs. 7"], [7.0, 2096.5]),
        (&["Rp6.733.888", "Rp12.500"], [12_500.0, 6_733_888.0]),
        (&["2,096円", "50円"], [50.0, 2096.0]),
        (&["$1,234.50", "-$3.00", "$7"], [-3.0, 1234.5]),
        (&["1.234,50 €", "2,50 €"], [2.5, 1234.5]),
        (&["(12.00)", "1,468.00"], [-12.0, 1468.0]),
        (&["13.5%", "2%"], [2.0, 13.5]),
        (&["<0.01", "3.5", ">90"], [0.01, 90.0]),
        (&["$1,234", "$999"], [999.0, 1234.0]),
    ];
    for (cells, [min, max]) in cases {
        let found = reading("a", cells);
        assert_eq!((&found["min"], &found["max"]), (&min.into(), &max.into()), "{cells:?}");
    }
    assert!(reading("a", &["1.5", "inf", "4"])["max"].as_f64().unwrap() > 4.0);
}

#[test]
fn codes_are_categories() {
    for cells in [
        &["860xx", "861xx", "990xx"][..],
        &["250.1", "V57", "414", "E909"],
        &["<=50K", ">50K"],
        &["RM101", "RM102"],
        &["R10.9", "R51.0"],
    ] {
        assert_eq!(reading("a", cells)["type"], "categorical", "{cells:?}");
    }
}

#[test]
fn every_spelling_of_a_date_gives_its_day() {
    let spellings = [
        ["2024-01-31", "2024-02-05"],
        ["31/01/2024", "5/2/2024"],
        ["1/31/24", "2/5/24"],
        ["31.01.2024", "05.02.2024 00:00"],
        ["Jan 31, 2024", "Feb 5, 2024"],
        ["31 January 2024", "5 February 2024"],
        ["31-JAN-24", "05-FEB-24"],
        ["20240131", "20240205"],
        ["31012024", "5022024"],
        ["1/31/2024 12:00 AM", "2/5/2024"],
    ];
    for cells in spellings {
        // `date -u -d 2024-01-31 +%s`, over 86,400.
        let found = reading("visit_date", &cells);
        assert_eq!(
            (&found["type"], &found["min"], &found["max"]),
            (&"date".into(), &19753.0.into(), &19758.0.into()),
            "{cells:?}"
        );
    }
    assert_eq!(reading("turnover", &["20240131", "20240205"])["type"], "numeric");
}

#[test]
fn what_has_two_readings_stops() {
    let desk = Desk::default();
    let with = |cells: [&str; 3]| {
        desk.write(
            "t.csv",
            format!("a,x,class\n{},0.5,0\n{},0.1,1\n{},0.3,0\n", cells[0], cells[1], cells[2]),
        )
    };
    with(["01/02/2024", "03/04/2024", "05/06/2024"])
        .refuses("steelyard inspect t.csv", &["line 2", "--date-format '%d/%m/%Y'"]);
    assert_eq!(
        desk.json("steelyard inspect t.csv --date-format %m/%d/%Y")["columns"][0]["example"],
        "2024-01-02"
    );
    with(["2024-01-31", "2024-02-01", "soon"])
        .refuses("steelyard inspect t.csv", &["line 4", "'soon'"]);
    with(["$5", "$6", "£7"]).refuses("steelyard inspect t.csv", &["line 4", "one unit"]);
    desk.write("t.sav", b"$FL2@(#) SPSS DATA FILE\0")
        .refuses("steelyard inspect t.sav", &["SPSS", "haven::read_sav"]);
}

/// A long wait, and the word "broken", each make the positive class likelier. Dates have the day first.
fn visits(first_day: u32, seed: u64) -> String {
    let mut random = Seed::new(seed).stream();
    let day_first = |days: u32| Vec::from_iter(date_text(days.into()).rsplit('-')).join("/");
    let row = |row: usize| {
        let (booked, wait) = (first_day + random.random_range(0..300), random.random_range(0..40));
        let is_positive = random.random_bool(f64::from(wait) / 80.0);
        let state =
            if random.random_bool(if is_positive { 0.7 } else { 0.1 }) { "broken" } else { "fine" };
        let note = format!("caller zq{seed}x{row} says the part is {state}");
        format!(
            "{},{},{note},\"${},100.50\",{}\n",
            day_first(booked),
            day_first(booked + wait),
            1 + row % 9,
            u8::from(is_positive)
        )
    };
    format!("booked,visit,Call Note,price,class\n{}", String::from_iter((0..600).map(row)))
}

#[test]
fn dates_and_text_predict_later_rows_and_are_explained_by_name() {
    let desk = Desk::default();
    desk.write("old.csv", visits(19_000, 1)).write("new.csv", visits(25_000, 2));
    desk.run("steelyard fit old.csv --model logistic --out model.json");
    assert!(!desk.read("model.json").contains("zq1x"));
    let judged = desk.json("steelyard evaluate model.json new.csv");
    assert!(
        judged["auc"].as_f64().unwrap() > 0.83
            && judged["calibration_intercept"].as_f64().unwrap().abs() < 1.0,
        "{judged}"
    );
    assert!(!judged["notices"].to_string().contains("range"));
    let explained = desk.json("steelyard explain model.json");
    assert_says(
        &explained["terms"].to_string(),
        &["days from booked to visit", "words of Call Note"],
    );
    assert_says(explained["words"][0]["raising"][0].as_str().unwrap(), &["broken"]);

    // One row cannot settle the order of day and month, so the model does.
    let score = |row: &str| {
        desk.write("one.csv", format!("booked,visit,Call Note,price\n{row}\n"));
        numbers(&desk.run("steelyard predict model.json one.csv"), "score")
    };
    assert_eq!(
        score("01/02/2022,03/02/2022,It is BROKEN,\"$1,100\""),
        score("2022-02-01,2022-02-03,it is broken,1100")
    );
    desk.write("swapped.csv", "booked,visit,Call Note,price\n02/21/2022,02/23/2022,fine,1\n");
    desk.refuses("steelyard predict model.json swapped.csv", &["another order", "--date-format"]);

    desk.run("steelyard fit old.csv --time booked --model logistic --out timed.json");
    assert_says(&desk.run("steelyard explain timed.json"), &["days from booked to visit"]);
}

#[test]
fn text_without_spaces_runs_alone_and_its_noise_fools_nothing() {
    let mut random = Seed::new(0).stream();
    let mut table = |signal: &str| {
        let row = |row: usize| {
            let noise = String::from_iter(
                (0..12).flat_map(|_| char::from_u32(0x4e00 + random.random_range(0..60))),
            );
            format!(
                "{noise}{},{}\n",
                if row.is_multiple_of(4) { signal } else { "" },
                u8::from(row.is_multiple_of(4))
            )
        };
        format!("note,class\n{}", String::from_iter((0..600).map(row)))
    };
    let desk = Desk::default();
    desk.write("noise.csv", table("")).write("signal.csv", table("退款"));
    let auc = |name: &str| {
        desk.json(&format!(
            "steelyard compare {name}.csv --models logistic --methods none --repeats 1"
        ))["results"][0]["metrics"]["auc"]["mean"]
            .as_f64()
            .unwrap()
    };
    assert!(auc("signal") > 0.99 && (auc("noise") - 0.5).abs() < 0.08);
}

#[test]
fn resample_writes_such_columns_as_they_came() {
    let desk = Desk::default();
    let old = visits(19_000, 1).replace(",100.50", "").replace('"', "");
    desk.write("old.csv", &old).run("steelyard resample old.csv --method smote --out new.tsv");
    let new = desk.read("new.tsv").replace('\t', ",");
    assert!(new.starts_with(&old) && new.lines().count() > 800);
    for name in ["booked", "visit", "Call Note"] {
        let known = column(&old, name);
        assert!(column(&new, name).iter().all(|cell| known.contains(cell)), "{name}");
    }
    assert!(column(&new, "price").iter().all(|cell| cell.starts_with('$')));
}

#[test]
fn further_spellings_are_read() {
    let range = |name: &str, cells: &[&str]| {
        ["min", "max"].map(|end| reading(name, cells)[end].as_f64().unwrap())
    };
    assert_eq!(range("a", &["12.50-", "3.25"]), [-12.5, 3.25]);
    // The days are those of `date -u -d`, over 86,400.
    assert_eq!(range("dob", &["13/02/40", "25/01/99"]), [-10_915.0, 10_616.0]);
    assert_eq!(range("seen", &["1900-01-01", "2024-01-31", "2024-02-05"]), [19_753.0, 19_758.0]);
    for cells in [
        ["Wed, 31 Jan 2024 00:00:00 GMT", "Mon, 05 Feb 2024 00:00:00 GMT"],
        ["Jan 31st, 2024", "Feb 5th, 2024"],
        ["2024-01-31 00:00:00 EST", "2024-02-05 00:00:00 EST"],
    ] {
        assert_eq!(range("seen", &cells), [19_753.0, 19_758.0], "{cells:?}");
    }
    let hours: Vec<String> = (0..19).map(|hour| format!("{hour}:00")).collect();
    assert_eq!(range("start", &Vec::from_iter(hours.iter().map(String::as_str))), [0.0, 0.75]);
}

/// A table with this first column.
fn with_cells(cell: impl Fn(usize) -> String) -> String {
    let row = |row: usize| {
        format!("\"{}\",{},{}\n", cell(row), (row as f64).sin(), u8::from(row % 7 < 2))
    };
    format!("a,x,class\n{}", String::from_iter((0..60).map(row)))
}

#[test]
fn an_unknown_currency_stops_the_run_and_is_no_identifier() {
    for sign in ["Bs ", "₵"] {
        Desk::default()
            .write("t.csv", with_cells(|row| format!("{sign}{}.50", 37 * row % 61)))
            .refuses("steelyard inspect t.csv", &["line 2", sign]);
    }
}

#[test]
fn a_year_of_two_digits_is_not_taken_for_the_day_or_for_another_century() {
    let desk = Desk::default();
    desk.write("t.csv", with_cells(|row| format!("24/{:02}/{:02}", row % 12 + 1, row % 28 + 1)))
        .refuses("steelyard inspect t.csv", &["day and year", "--date-format '%y/%m/%d'"]);

    let opened = |century: &str| with_cells(|row| format!("25/01/{century}{}", 35 + row));
    desk.write("t.csv", opened("19")).run("steelyard fit t.csv --model lda --out m.json");
    assert_eq!(
        desk.write("n.csv", opened("")).run("steelyard predict m.json n.csv"),
        desk.run("steelyard predict m.json t.csv")
    );
}

#[test]
fn new_rows_in_another_unit_are_refused() {
    let desk = Desk::default();
    let rows =
        (0..60).map(|row| format!("${}.50,{}.5%,{}\n", row % 17, row % 23, u8::from(row % 4 == 0)));
    desk.write("t.csv", format!("price,rate,class\n{}", String::from_iter(rows)))
        .run("steelyard fit t.csv --model lda --out m.json");
    let new = |row: &str| desk.write("n.csv", format!("price,rate\n{row}\n"));
    new("€3.50,13.5%").refuses("steelyard predict m.json n.csv", &["'€3.50'", "unit, $"]);
    new("$3.50,0.135").refuses("steelyard predict m.json n.csv", &["'0.135'", "fraction"]);
    assert_eq!(
        new("$3.50,13.5%").run("steelyard predict m.json n.csv"),
        new("3.5,13.5").run("steelyard predict m.json n.csv")
    );
}

#[test]
fn a_word_or_the_time_between_dates_can_give_the_label_away() {
    let desk = Desk::default();
    let table = |row: &dyn Fn(u32, bool) -> String| {
        let rows = (0..200)
            .map(|index| format!("{},{}\n", row(index, index % 5 == 0), u8::from(index % 5 == 0)));
        desk.write("t.csv", format!("a,b,class\n{}", String::from_iter(rows)))
    };
    let day = |index: u32| f64::from(19_000 + index * 37 % 2000);
    table(&|index, is_positive| {
        format!(
            "{},{}",
            date_text(day(index)),
            date_text(day(index) + if is_positive { f64::from(index % 19) } else { 365.0 })
        )
    })
    .refuses("steelyard compare t.csv", &["'a'", "'b'", "label away"]);
    table(&|index, is_positive| {
        format!(
            "{},call {index} was about a card {}",
            index % 7,
            if is_positive { "fraud confirmed" } else { "" }
        )
    })
    .refuses("steelyard compare t.csv", &["'b'", "label away"]);
}

#[test]
fn a_row_of_totals_may_say_so_among_the_dates() {
    let desk = Desk::default();
    let rows = (0..60).map(|row| {
        format!(
            "{},{},{}\n",
            date_text(f64::from(19_000 + row * 7 % 50)),
            row % 10,
            u8::from(row % 4 == 0)
        )
    });
    desk.write("t.csv", format!("day,x,class\n{}Total,270,15\n", String::from_iter(rows)))
        .run("steelyard fit t.csv --model lda --out m.json");
    assert_eq!(desk.json("steelyard evaluate m.json t.csv")["data"]["rows"], 60);
}
