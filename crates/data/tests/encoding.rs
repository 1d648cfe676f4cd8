//! Encoding, random streams and interruption.

use rand::RngExt;
use steelyard_data::{Column, Encoder, Error, Interrupt, Matrix, Scale, Seed, Table};

fn mixed(levels: [&str; 3], rows: &[[f64; 2]]) -> Table<'static> {
    let columns = vec![
        Column::numeric("age"),
        Column::categorical("site", levels.map(String::from).to_vec()),
    ];
    Table::new(columns, Matrix::from_rows(rows)).unwrap()
}

fn encoded(table: &Table<'_>, rows: &[usize], scale: Scale) -> Matrix {
    Encoder::fit(table, rows, scale).unwrap().encode(table).unwrap().into_owned()
}

#[test]
fn only_the_fitted_rows_set_fills_levels_and_units() {
    let nan = f64::NAN;
    let table = mixed(
        ["a", "b", "c"],
        &[[1.0, 0.0], [1.0, 2.0], [5.0, 2.0], [5.0, 2.0], [nan, nan], [1003.0, 1.0]],
    );
    let encoded = encoded(&table, &[0, 1, 2, 3], Scale::ZScore);
    assert_eq!(encoded.row(0), [-1.0, 1.0, 0.0]);
    assert_eq!(encoded.row(4), [0.0, 0.0, 1.0]);
    assert_eq!(encoded.row(5), [500.0, 0.0, 0.0]);
}

#[test]
fn levels_are_matched_by_name() {
    let fitted =
        Encoder::fit(&mixed(["a", "b", "c"], &[[0.0, 0.0], [0.0, 1.0]]), &[0, 1], Scale::None)
            .unwrap();
    let new = mixed(["z", "b", "a"], &[[7.0, 2.0]]);
    assert_eq!(fitted.encode(&new).unwrap().view().values(), [7.0, 1.0, 0.0]);
    assert_eq!(fitted.names(), ["age", "site=a", "site=b"]);
}

#[test]
fn gower_coding_turns_manhattan_into_gower() {
    let table = mixed(["a", "b", "c"], &[[0.0, 0.0], [8.0, 1.0], [2.0, 2.0]]);
    let encoded = encoded(&table, &[0, 1], Scale::Gower);
    let manhattan =
        |i, k| encoded.row(i).iter().zip(encoded.row(k)).map(|(a, b)| (a - b).abs()).sum::<f64>();
    assert_eq!([manhattan(0, 1), manhattan(0, 2)], [1.0, (0.25 + 1.0) / 2.0]);
}

#[test]
fn a_constant_column_becomes_zero_and_a_huge_one_is_named() {
    let constant = Table::numeric(Matrix::from_rows(&[[0.1], [0.1], [0.1]])).unwrap();
    assert_eq!(encoded(&constant, &[0, 1, 2], Scale::ZScore).values(), [0.0; 3]);
    let huge = Table::numeric(Matrix::from_rows(&[[1e300], [-1e300]])).unwrap();
    assert_eq!(Encoder::fit(&huge, &[0, 1], Scale::None), Err(Error::Magnitude("x1".into())));
}

#[test]
fn streams_depend_on_their_whole_path() {
    let draw = |seed: Seed| seed.stream().random::<u64>();
    let root = Seed::new(1);
    assert_eq!(draw(root.named("a").numbered(2)), draw(Seed::new(1).named("a").numbered(2)));
    let paths = [
        root,
        Seed::new(2),
        root.named("a"),
        root.numbered(1).numbered(2),
        root.numbered(2).numbered(1),
    ];
    assert_eq!(paths.map(draw).iter().collect::<std::collections::HashSet<_>>().len(), paths.len());
}

#[test]
fn raised_work_stops_at_its_next_checkpoint() {
    let interrupt = Interrupt::default();
    assert_eq!(interrupt.run(1, Interrupt::checkpoint), Ok(()));
    interrupt.raise();
    assert_eq!(interrupt.run(1, Interrupt::checkpoint), Err(Error::Interrupted));
}

fn with_gaps() -> Table<'static> {
    let levels = ["a", "b", "c"].map(String::from).to_vec();
    let cells = Matrix::from_rows(&[[1.0, 2.0], [f64::NAN, 1.0], [4.0, 1.0], [9.0, 0.0]]);
    Table::new(vec![Column::numeric("x"), Column::categorical("kind", levels)], cells).unwrap()
}

#[test]
fn a_weight_counts_as_copies() {
    let (table, weights) = (with_gaps(), [3.0, 1.0, 1.0, 5.0]);
    let weighted = Encoder::fit_weighted(&table, &[0, 1, 2], Some(&weights), Scale::ZScore);
    assert_eq!(weighted, Encoder::fit(&table, &[0, 0, 0, 1, 2], Scale::ZScore));
}

#[test]
fn a_gap_can_be_marked_or_kept() {
    let (table, rows) = (with_gaps(), [0, 1, 2]);
    let plain = Encoder::fit(&table, &rows, Scale::None).unwrap();
    let marking = plain.marking_gaps(&table, &rows).unwrap();
    assert_eq!(marking.names(), ["x", "x=(missing)", "kind=b", "kind=c"]);
    assert_eq!(marking.encode(&table).unwrap().view().row(1), [2.5, 1.0, 1.0, 0.0]);

    let codes = Encoder::fit_codes(&table, &rows).unwrap().encode(&table).unwrap().into_owned();
    assert_eq!(format!("{:?}", codes.values()), "[1.0, 1.0, NaN, 0.0, 4.0, 0.0, 9.0, NaN]");
}
