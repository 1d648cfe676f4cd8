//! Warnings of what would give a false estimate, and silence where there is no cause.

use steelyard::{Dataset, ReadOptions, Source};

fn source(text: impl Into<String>) -> Source {
    Source::bytes("input", text.into().into_bytes())
}

fn read(text: String, options: &ReadOptions) -> Dataset {
    Dataset::read_from(&source(text), options).unwrap()
}

#[track_caller]
fn assert_notice(notices: &[String], parts: &[&str]) {
    let fits = |notice: &String| parts.iter().all(|part| notice.contains(part));
    assert!(notices.iter().any(fits), "none of {notices:?} has {parts:?}");
}

fn groups(data: Dataset) -> Vec<usize> {
    data.with_copies_grouped().problem().unwrap().groups().unwrap().to_vec()
}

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

fn lines(rows: &[Vec<f64>]) -> String {
    let line = |row: &Vec<f64>| row.iter().map(f64::to_string).collect::<Vec<_>>().join(",") + "\n";
    rows.iter().map(line).collect()
}

fn csv(rows: &[Vec<f64>]) -> String {
    format!("a,b,c,d,class\n{}", lines(rows))
}

fn notices(rows: &[Vec<f64>], flags: &str) -> Vec<String> {
    let mut options = ReadOptions::default().label("class").positive(&["1"]);
    match flags.split_once(' ') {
        Some(("--group", column)) => options = options.group(column),
        Some(("--time", column)) => options = options.time(column),
        Some((_, gap)) => options.na = Some(vec![gap.into()]),
        None => {}
    }
    read(csv(rows), &options).notices().unwrap()
}

fn changed(mut rows: Vec<Vec<f64>>, change: impl Fn(usize, &mut [f64])) -> Vec<Vec<f64>> {
    rows.iter_mut().enumerate().for_each(|(place, row)| change(place, row));
    rows
}

#[test]
fn honest_tables_get_no_warning() {
    let on_grid = |steps: f64| {
        changed(rows(600), |_, row| {
            row[..4].iter_mut().for_each(|x| *x = (*x * steps).floor() / 10.0)
        })
    };
    let indicators = changed(rows(600), |place, row| {
        (0..4).for_each(|column| row[column] = f64::from(place % 4 == column));
    });
    let derived = changed(rows(200), |_, row| {
        (row[1], row[2], row[3]) = (1.8 * row[0] + 32.0, -row[0], 2.0 * row[0]);
    });
    let derived_with_few_positives = derived[38..].to_vec();
    assert_eq!(notices(&derived_with_few_positives, ""), [""; 0]);
    let heavy_tailed = changed(rows(200), |_, row| row[0] = (12.0 * row[0]).exp());
    let up_to_999 = changed(rows(200), |place, row| {
        row[0] = if place == 7 { 999.0 } else { (row[0] * 900.0).round() };
    });
    let tables =
        [on_grid(2.0), on_grid(5.0), on_grid(30.0), indicators, derived, heavy_tailed, up_to_999];
    for (place, table) in tables.iter().chain([&rows(200)]).enumerate() {
        assert_eq!(notices(table, ""), [""; 0], "for table {place}");
    }
}

#[test]
fn copies_are_told_unless_they_stay_together() {
    let twice = [rows(100), rows(100)].concat();
    let warning = ["100 of the 200 rows", "line 102 repeats line 2", "--group-copies"];
    assert_notice(&notices(&twice, ""), &warning);
    assert_eq!(notices(&twice, "--group a"), [""; 0]);
    assert_eq!(notices(&twice, "--time a"), [""; 0]);

    let over_sampled = [&rows(100)[..], &rows(100)[..20], &rows(100)[..20]].concat();
    assert_notice(&notices(&over_sampled, ""), &["40 of the 60 rows of class '1'", "over-sampled"]);
}

#[test]
fn copies_are_found_in_a_table_that_is_only_sampled() {
    let once = rows(10_000);
    let in_pairs: Vec<_> = once.iter().flat_map(|row| [row.clone(), row.clone()]).collect();
    assert_notice(&notices(&in_pairs, ""), &["10000 of the 20000 rows", "line 3 repeats line 2"]);
    let a_fifth = [&once[..], &once[8000..]].concat();
    assert_notice(&notices(&a_fifth, ""), &["2000 of the 10000 rows of class '0'"]);
}

#[test]
fn grouping_copies_joins_the_groups_that_they_are_in() {
    let text = "x,z,site,class\n1,0,a,p\n2,,b,n\n3,0,b,n\n2,,c,p\n4,0,d,n\n1,-0,e,n\n";
    let mut without_site = ReadOptions::default();
    without_site.drop.push("site".into());
    assert_eq!(groups(read(text.into(), &without_site)), [0, 1, 2, 1, 3, 0]);
    assert_eq!(
        groups(read(text.into(), &ReadOptions::default().group("site"))),
        [0, 1, 1, 1, 2, 0]
    );
}

#[test]
fn rows_that_differ_only_in_a_late_column_are_no_copies() {
    let row = |last: usize| [vec![0.0; 20], vec![last as f64, (last % 2) as f64]].concat();
    assert_eq!(groups(read(lines(&[1, 2, 3, 2].map(row)), &ReadOptions::default())), [0, 1, 2, 1]);
}

fn distances(points: &[Vec<f64>]) -> Vec<Vec<f64>> {
    points.iter().map(|a| points.iter().map(|b| (a[0] - b[0]).abs()).collect()).collect()
}

#[test]
fn copies_in_a_matrix_are_told_and_grouped() {
    let twice = [rows(30), rows(30)].concat();
    let labels = source(twice.iter().map(|row| format!("{}\n", row[4])).collect::<String>());
    let mut options = ReadOptions::default();
    options.labels = Some(labels);
    let data = Dataset::read_matrix(&source(lines(&distances(&twice))), &options).unwrap();
    assert_notice(&data.notices().unwrap(), &["30 of the 60", "row 31 repeats row 1"]);
    assert_eq!(groups(data), Vec::from_iter((0..30).chain(0..30)));
}

#[test]
fn rows_that_smote_made_are_told_though_they_are_rounded() {
    let mut table = rows(100);
    for new in 0..60 {
        let (a, step) = (table[new % 20].clone(), noise(new, 5));
        let mut fellows = table[..20].to_vec();
        let distance = |b: &Vec<f64>| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        fellows.sort_by(|b, c| distance(b).total_cmp(&distance(c)));
        let blend = |(a, b): (&f64, &f64)| f64::from((a + step * (b - a)) as f32);
        table.push(a.iter().zip(&fellows[1 + new / 20]).map(blend).collect());
    }
    assert_notice(&notices(&table, ""), &["class '1'", "between two others", "SMOTE"]);
}

#[test]
fn sentinels_are_told_with_their_place_until_they_are_named() {
    for value in [999_999_999.0, -99_999.0, 999.0, -9.0, 9999.9, 2_147_483_647.0, -1e30] {
        let table = changed(rows(500), |place, row| {
            row[2] = if place == 33 || place == 90 { value } else { row[2] };
        });
        assert_notice(&notices(&table, ""), &["column 'c'", "line 35 and 1 more", "--na"]);
        assert_eq!(notices(&table, &format!("--na {value}")), [""; 0]);
    }
    let incomes =
        changed(rows(50), |place, row| row[0] = if place == 3 { -999.0 } else { 1e5 * row[0] });
    assert_notice(&notices(&incomes, ""), &["column 'a' holds -999 on line 5"]);
    let two_codes =
        changed(rows(50), |place, row| row[0] = *[998.0, 999.0].get(place).unwrap_or(&row[0]));
    assert_notice(&notices(&two_codes, ""), &["column 'a' holds 999 on line 3"]);
}

#[test]
fn a_rising_unique_number_is_told_as_an_id() {
    let table = changed(rows(100), |place, row| row[1] = (3 * place + place % 2) as f64);
    assert_notice(&notices(&table, ""), &["column 'b' looks like an ID", "--drop b"]);
    let sorted = changed(rows(100), |place, row| row[1] = ((place + 50) % 100 / 2) as f64);
    assert!(!notices(&sorted, "").concat().contains("ID"));
}

#[test]
fn a_row_of_totals_is_told() {
    for count in [30, 2000] {
        let mut table = rows(count);
        table.push((0..5).map(|column| table.iter().map(|row| row[column]).sum()).collect());
        assert_notice(&notices(&table, ""), &[&format!("line {}", count + 2), "totals"]);
    }
}

#[test]
fn a_square_matrix_is_told_from_a_table() {
    let points = rows(20);
    let mut matrix = distances(&points);
    let refusal = Dataset::read_from(&source(lines(&matrix)), &ReadOptions::default()).unwrap_err();
    assert_notice(&[refusal.to_string()], &["square matrix", "--matrix"]);
    matrix.iter_mut().zip(&points).for_each(|(row, point)| row.push(point[4]));
    assert_notice(
        &read(lines(&matrix), &ReadOptions::default()).notices().unwrap(),
        &["square matrix", "--matrix"],
    );
}

#[test]
fn dates_that_are_left_out_suggest_time() {
    let row =
        |day: usize| format!("2024-03-{day:02},{},{}\n", noise(day, 0), day.is_multiple_of(3));
    let text = "seen,x,class\n".to_owned() + &(1..=20).map(row).collect::<String>();
    assert_notice(
        &read(text, &ReadOptions::default()).notices().unwrap(),
        &["left out column 'seen'", "--time seen"],
    );
}
