//! What would fool the answer is mended or is a reason to stop, and ordinary data pass.

use steelyard::datasets::Example;
use steelyard::{Compare, Dataset, Fit, ReadOptions, Source, Trust};
use steelyard_tests::{Desk, assert_says};

/// Numbers from 0 to 1 without a pattern.
fn noise(row: usize, column: usize) -> f64 {
    (((row * 7 + column + 1) as f64).sin() * 43_758.545_3).rem_euclid(1.0)
}

/// Four features and a class: the first fifth of the rows are positive.
fn rows(count: usize) -> Vec<Vec<f64>> {
    let class = |row: usize| f64::from(5 * row < count);
    (0..count)
        .map(|row| (0..4).map(|column| noise(row, column)).chain([class(row)]).collect())
        .collect()
}

fn changed(mut rows: Vec<Vec<f64>>, change: impl Fn(usize, &mut [f64])) -> Vec<Vec<f64>> {
    rows.iter_mut().enumerate().for_each(|(index, row)| change(index, row));
    rows
}

fn lines(rows: &[Vec<f64>]) -> String {
    let line = |row: &Vec<f64>| row.iter().map(f64::to_string).collect::<Vec<_>>().join(",") + "\n";
    rows.iter().map(line).collect()
}

fn csv(rows: &[Vec<f64>]) -> String {
    format!("a,b,c,d,class\n{}", lines(rows))
}

fn source(text: impl Into<String>) -> Source {
    Source::bytes("input", text.into().into_bytes())
}

fn read_with(text: String, options: ReadOptions) -> Dataset {
    Dataset::read_from(&source(text), &options.label("class")).unwrap()
}

fn read(rows: &[Vec<f64>]) -> Dataset {
    read_with(csv(rows), ReadOptions::default().positive(&["1"]))
}

fn told(data: &Dataset) -> String {
    data.notices().unwrap().join("\n")
}

#[track_caller]
fn stop(data: &Dataset) -> String {
    data.problem().unwrap_err().to_string()
}

fn features(data: &Dataset) -> Vec<String> {
    data.mended()
        .unwrap()
        .0
        .unwrap()
        .columns()
        .iter()
        .map(|column| column.name().to_owned())
        .collect()
}

fn auc(data: &Dataset, model: &str) -> f64 {
    let job =
        Compare::new().models(vec![model.parse().unwrap()]).methods(vec!["none".parse().unwrap()]);
    job.repeats(2).run(data).unwrap().to_json()["results"][0]["metrics"]["auc"]["mean"]
        .as_f64()
        .unwrap()
}

#[test]
fn honest_tables_pass_untouched() {
    let on_grid = |steps: f64| {
        changed(rows(600), |_, row| {
            row[..4].iter_mut().for_each(|x| *x = (*x * steps).floor() / 10.0)
        })
    };
    let indicators = changed(rows(600), |index, row| {
        (0..4).for_each(|column| row[column] = f64::from(index % 4 == column))
    });
    let derived = changed(rows(200), |_, row| {
        (row[1], row[2], row[3]) = (1.8 * row[0] + 32.0, -row[0], 2.0 * row[0])
    });
    let heavy_tailed = changed(rows(200), |_, row| row[0] = (12.0 * row[0]).exp());
    let up_to_999 = changed(rows(200), |index, row| {
        row[0] = if index == 7 { 999.0 } else { (row[0] * 900.0).round() }
    });
    let easy = changed(rows(200), |_, row| {
        (row[0], row[1]) = (row[0] + 1.5 * row[4], row[1] + 0.6 * row[4])
    });
    let prices = changed(rows(200), |_, row| row[0] = (1e5 + 8e5 * row[0]).round());
    let plans = changed(rows(200), |index, row| row[1] = [9.0, 19.0, 49.0, 999.0][index % 4]);
    let tables = [
        plans,
        on_grid(2.0),
        on_grid(5.0),
        on_grid(30.0),
        indicators,
        derived,
        heavy_tailed,
        up_to_999,
        easy,
        prices,
        rows(200),
    ];
    for (index, table) in tables.iter().enumerate() {
        let data = read(table);
        assert_eq!(
            (told(&data).as_str(), data.obstacles().unwrap()),
            ("", &[][..]),
            "table {index}"
        );
    }
    for example in Example::all() {
        assert_eq!(
            Dataset::example(example.name).unwrap().obstacles().unwrap(),
            [""; 0],
            "{}",
            example.name
        );
    }
}

#[test]
fn copies_stay_on_one_side() {
    let over_sampled = [&rows(300)[..], &rows(300)[..60], &rows(300)[..60]].concat();
    let data = read(&over_sampled);
    assert_says(&told(&data), &["120 repeated rows"]);
    assert!(auc(&data, "knn") < 0.62);
    assert!(auc(&data.trusting(Trust::All), "knn") > 0.9);

    let once = rows(10_000);
    assert_says(&told(&read(&[&once[..], &once[9700..]].concat())), &["300 repeated rows"]);
}

#[test]
fn near_copies_stay_on_one_side() {
    let over_sampled = [&rows(300)[..], &rows(300)[..60], &rows(300)[..60]].concat();
    let changes: [fn(usize, &mut [f64]); 2] = [
        |index, row| row[3] = noise(index + 500, 3),
        |index, row| (0..4).for_each(|column| row[column] += 0.005 * noise(index + 500, column)),
    ];
    for change in changes {
        let data = read(&changed(over_sampled.clone(), change));
        assert_says(&told(&data), &["120 repeated rows", "nearly repeat"]);
        assert!(auc(&data, "forest") < 0.62);
        assert!(auc(&data.trusting(Trust::All), "forest") > 0.7);
    }
    let rounded =
        changed(rows(300), |_, row| row.iter_mut().for_each(|x| *x = (*x * 1e3).round() / 1e3));
    Desk::default().write("train.csv", csv(&rows(300))).write("test.csv", csv(&rounded)).refuses(
        "steelyard compare train.csv --test test.csv",
        &["300 of the 300 test rows nearly repeat"],
    );
}

#[test]
fn grouping_copies_joins_the_groups_that_they_are_in() {
    let text = "x,z,site,class\n1,0,a,p\n2,,b,n\n3,0,b,n\n2,,c,p\n4,0,d,n\n1,-0,e,n\n";
    let data = read_with(text.into(), ReadOptions::default().group("site")).with_copies_grouped();
    assert_eq!(data.problem().unwrap().groups().unwrap(), [0, 1, 1, 1, 2, 0]);
}

fn distances(points: &[Vec<f64>]) -> Vec<Vec<f64>> {
    points.iter().map(|a| points.iter().map(|b| (a[0] - b[0]).abs()).collect()).collect()
}

#[test]
fn copies_in_a_matrix_stay_on_one_side() {
    let twice = [rows(30), rows(30)].concat();
    let mut options = ReadOptions::default();
    options.labels =
        Some(source(twice.iter().map(|row| format!("{}\n", row[4])).collect::<String>()));
    let data = Dataset::read_matrix(&source(lines(&distances(&twice))), &options).unwrap();
    assert_eq!(data.problem().unwrap().groups().unwrap(), Vec::from_iter((0..30).chain(0..30)));
}

#[test]
fn a_serial_number_is_no_feature_unless_it_is_trusted() {
    let serials: [fn(usize) -> usize; 4] = [
        |row| if row < 20 { row } else { row - 20 },
        |row| 3 * row + row % 2,
        |row| 5000 - row,
        |row| row * 37 % 101,
    ];
    for serial in serials {
        let data = read(&changed(rows(100), |index, row| row[1] = serial(index) as f64));
        assert_eq!(features(&data), ["a", "c", "d"]);
        assert_eq!(features(&data.trusting(Trust::Columns(vec!["b".into()]))).len(), 4);
    }
}

#[test]
fn long_codes_with_a_few_repeats_are_no_feature_but_sorted_prices_are() {
    let first_column = |value: fn(usize) -> usize| {
        let entered_twice = |index: usize| index - usize::from(index % 20 == 19);
        let rows = changed(rows(100), |index, row| row[0] = value(entered_twice(index)) as f64);
        features(&read(&rows)).len()
    };
    assert_eq!(first_column(|row| 1_000_025 + 731 * row), 3);
    assert_eq!(first_column(|row| 1_000_000 + 5000 * row), 4);
}

#[test]
fn long_numbers_that_tell_of_the_class_are_never_dropped_unasked() {
    let table = changed(rows(200), |_, row| row[0] = (1e6 + 5e6 * row[0] + 3e6 * row[4]).round());
    assert_says(&stop(&read(&table)), &["IDs or amounts", "--trust a"]);
    let prices = read_with(csv(&table).replacen('a', "price", 1), ReadOptions::default());
    assert_eq!((features(&prices).len(), prices.obstacles().unwrap().len()), (4, 0));
}

#[test]
fn a_column_that_gives_the_label_away_stops_the_run() {
    let leaks: [fn(usize, &mut [f64]); 7] = [
        |_, row| row[2] = if row[4] == 1.0 { row[2] } else { 0.5 },
        |_, row| row[2] *= row[4],
        |index, row| row[2] *= if index % 50 == 49 { 0.0 } else { 1.0 - row[4] },
        |_, row| row[2] = if row[4] == 1.0 { f64::NAN } else { row[2] },
        |_, row| row[2] += 1.01 * row[4],
        |index, row| row[2] = if row[4] == 1.0 && index % 4 > 0 { 7.0 } else { (index % 3) as f64 },
        |index, row| row[2] = (index / 4 * 37 % 101) as f64,
    ];
    for leak in leaks {
        let data = read(&changed(rows(400), leak));
        assert_says(&stop(&data), &["column 'c' gives the label away", "--drop c", "--trust c"]);
        assert!(data.trusting(Trust::Columns(vec!["c".into()])).problem().is_ok());
    }
    let flags = changed(rows(400), |index, row| {
        (1..4).for_each(|column| row[column] = row[4] * f64::from(index % 3 + 1 == column))
    });
    assert_says(&stop(&read(&flags)), &["--drop b,c,d"]);
    let paid_in_full = changed(rows(400), |_, row| row[2] = row[1] * (1.0 - row[4] * row[2]));
    assert_says(&stop(&read(&paid_in_full)), &["--drop b,c"]);
}

#[test]
fn rows_that_smote_made_stop_the_run_though_they_are_rounded() {
    let mut table = rows(100);
    for new in 0..60 {
        let (a, step) = (table[new % 20].clone(), noise(new, 5));
        let mut fellows = table[..20].to_vec();
        let distance = |b: &Vec<f64>| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        fellows.sort_by(|b, c| distance(b).total_cmp(&distance(c)));
        let blend = |(a, b): (&f64, &f64)| f64::from((a + step * (b - a)) as f32);
        table.push(a.iter().zip(&fellows[1 + new / 20]).map(blend).collect());
    }
    assert_says(&stop(&read(&table)), &["class '1'", "between two others", "SMOTE", "--trust all"]);
}

#[test]
fn a_code_for_unknown_is_a_gap_in_training_and_in_new_rows() {
    let with = |code: f64| {
        changed(rows(200), |index, row| {
            row[2] = if index % 9 == 3 { code } else { row[2] + 0.3 * row[4] }
        })
    };
    let fit = |data: &Dataset| {
        Fit::new("logistic".parse().unwrap()).run(data).unwrap().predict(data).unwrap()
    };
    let right = fit(&read(&with(f64::NAN)));
    for code in [999_999_999.0, -99_999.0, 999.0, -9.0, 9999.9, 888.0, 2_147_483_647.0, -1e30] {
        let data = read(&with(code));
        assert_says(&told(&data), &["read as missing", "in 'c'"]);
        assert_eq!(fit(&data), right, "{code}");
    }
    let slip = changed(rows(50), |index, row| row[0] = if index == 3 { 123_456.0 } else { row[0] });
    assert_says(&stop(&read(&slip)), &["column 'a' holds 123456 on line 5", "--na"]);
}

#[test]
fn a_row_of_totals_is_left_out() {
    for count in [30, 2000] {
        let table = rows(count);
        let totals =
            lines(&[(0..5).map(|column| table.iter().map(|row| row[column]).sum()).collect()]);
        for last in [totals.clone(), format!("Total,{}", totals.split_once(',').unwrap().1)] {
            let data = read_with(csv(&table) + &last, ReadOptions::default());
            assert_says(&told(&data), &["totals"]);
            assert_eq!(data.labels().rows(), count);
        }
    }
}

#[test]
fn spellings_of_one_value_are_one_unless_nothing_else_is_left() {
    let row = |row: usize| {
        format!(
            "{},{},{}\n",
            ["yes", "No", "YES", "no", "yes"][row % 5],
            ["AA", "Aa", "aa"][row % 3],
            row.is_multiple_of(4)
        )
    };
    let text = "smoker,gene,class\n".to_owned() + &(0..60).map(row).collect::<String>();
    let data = read_with(text.clone(), ReadOptions::default());
    let levels = |column: usize| {
        data.mended().unwrap().0.unwrap().columns()[column].levels().unwrap().to_vec()
    };
    assert_eq!([levels(0), levels(1)], [vec!["No", "yes"], vec!["AA", "Aa", "aa"]]);
    let mut options = ReadOptions::default().label("gene");
    options.multiclass = true;
    assert_eq!(Dataset::read_from(&source(text), &options).unwrap().labels().class_count(), 3);
}

#[test]
fn a_table_of_counts_gives_the_answer_of_its_cases() {
    let cells = (0..12).flat_map(|x| [(x, 1, 2 + x), (x, 0, 30 - x)]);
    let counts: String =
        cells.clone().map(|(x, class, count)| format!("{x},{count},{class}\n")).collect();
    let cases: String =
        cells.map(|(x, class, count)| format!("{x},{class}\n").repeat(count)).collect();
    let of_counts = read_with(format!("x,n,class\n{counts}"), ReadOptions::default().weight("n"));
    let of_cases = read_with(format!("x,class\n{cases}"), ReadOptions::default());
    assert_eq!(auc(&of_counts, "logistic"), auc(&of_cases, "logistic"));
}

#[test]
fn test_rows_must_be_new_rows_of_new_groups_at_later_times_with_known_labels() {
    let table = changed(rows(240), |index, row| {
        (row[2], row[3], row[4]) =
            ((index / 12) as f64, index as f64 + 0.5, (index % 5).min(2) as f64)
    });
    let desk = Desk::default();
    desk.write("first.csv", csv(&table[..120])).write("later.csv", csv(&table[120..]));
    desk.write("mixed.csv", csv(&table[100..]));
    desk.write("same-groups.csv", csv(&changed(table[120..].to_vec(), |_, row| row[2] -= 1.0)));
    desk.write(
        "typo.csv",
        csv(&changed(table[120..].to_vec(), |index, row| row[4] += 7.0 * f64::from(index == 3))),
    );
    let compare =
        |rest: &str| format!("steelyard compare --positive 0 --models lda --methods none {rest}");
    desk.run(&compare("first.csv --test later.csv --group c --time d"));
    desk.refuses(
        &compare("first.csv --test mixed.csv"),
        &["20 of the 140 test rows are also training rows"],
    );
    desk.refuses(
        &compare("first.csv --test same-groups.csv --group c"),
        &["12 of the 120 test rows are of groups"],
    );
    desk.run(&compare("first.csv --test same-groups.csv --group c --trust c"));
    desk.refuses(&compare("later.csv --test first.csv --time d"), &["not later"]);
    desk.refuses(&compare("first.csv --test typo.csv"), &["the label '9'"]);
    desk.run("steelyard fit first.csv --positive 0 --model lda --out model.json");
    desk.refuses("steelyard evaluate model.json typo.csv", &["the label '9'"]);
}

#[test]
fn a_square_matrix_is_told_from_a_table() {
    let points = rows(20);
    let mut matrix = distances(&points);
    let read =
        |matrix: &[Vec<f64>]| Dataset::read_from(&source(lines(matrix)), &ReadOptions::default());
    assert_says(&read(&matrix).unwrap_err().to_string(), &["square matrix", "--matrix"]);
    matrix.iter_mut().zip(&points).for_each(|(row, point)| row.push(point[4]));
    assert_says(&stop(&read(&matrix).unwrap()), &["square matrix", "--matrix"]);
}

#[test]
fn the_top_grades_of_scales_on_which_the_classes_differ_are_no_leak() {
    let row = |row: usize| {
        let is_ill = row.is_multiple_of(3);
        let grade = |step: usize| if is_ill { 4 + row / step % 5 } else { 1 + row / step % 5 };
        format!("{},{},{},{}\n", grade(3), grade(15), grade(75), u8::from(is_ill))
    };
    let desk = Desk::default();
    desk.write("t.csv", format!("a,b,c,class\n{}", String::from_iter((0..375).map(row))));
    desk.run("steelyard fit t.csv --model lda --out model.json");
}

#[test]
fn measurements_in_two_columns_are_not_taken_for_synthetic_rows() {
    use rand::RngExt;

    for seed in 0..300 {
        let mut random = steelyard::data::Seed::new(seed).stream();
        // A long tail squeezes most rows towards one line.
        let tail = if seed % 2 == 0 { 1.0 } else { -0.7 };
        let cells = steelyard::Matrix::from_fn(300, 2, |_, column| {
            random.random::<f64>().powf(if column == 0 { tail } else { 1.0 })
        });
        let labels = steelyard::Labels::new((0..300).map(|row| row % 4 == 0).collect());
        let data =
            steelyard::Dataset::from_table(steelyard::Table::numeric(cells).unwrap(), labels);
        let stop = data.problem().err().map(|error| error.to_string());
        assert!(!stop.unwrap_or_default().contains("between two others"), "{seed}");
    }
}
