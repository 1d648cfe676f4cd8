//! Selectors on three classes, against imbalanced-learn.

use serde_json::{Value, from_value};
use steelyard_select::dissimilarity::{Matrix, Measure, Points, Seed, TieOrder};
use steelyard_select::{Pool, Sides};

#[test]
fn editing_tomek_and_near_miss_keep_the_rows_of_imbalanced_learn() {
    let fixture: Value = serde_json::from_str(include_str!("fixtures/three_classes.json")).unwrap();
    let list = |value: &Value| from_value::<Vec<usize>>(value.clone()).unwrap();
    let x: Vec<[f64; 3]> = from_value(fixture["x"].clone()).unwrap();
    let (points, codes) = (
        Points::new(Matrix::from_rows(&x), Measure::Euclidean).unwrap(),
        list(&fixture["classes"]),
    );
    let (rows, ties) = (Vec::from_iter(0..x.len()), TieOrder::shuffled(x.len(), Seed::new(0)));
    let pool = Pool::multiclass(&points, &codes, &rows, &ties).unwrap();
    let smallest = codes.iter().filter(|&&code| code == 1).count();

    assert_eq!(pool.tomek().unwrap(), list(&fixture["kept"]["tomek"]));
    assert_eq!(pool.near_miss(3, smallest).unwrap(), list(&fixture["kept"]["near_miss"]));
    let mut edited = [list(&fixture["kept"]["wilson_3"]), list(&fixture["tied_votes"])].concat();
    edited.sort_unstable();
    edited.dedup();
    assert_eq!(pool.wilson(3, Sides::One).unwrap(), edited);
}

#[test]
fn a_strategy_gives_the_counts_of_imbalanced_learns_user_guide() {
    use steelyard_select::strategy::{Change, Classes, Strategy};

    let names = ["a", "b", "c"].map(String::from);
    let classes = Classes { names: &names, sizes: vec![30, 10, 50], positive: None };
    let named =
        |name: &str, change| Strategy::Named(name.into()).resolve(change, &classes).unwrap();
    assert_eq!(named("auto", Change::Add), [(0, 20), (1, 40)]);
    assert_eq!(named("minority", Change::Add), [(1, 40)]);
    assert_eq!(named("auto", Change::Keep), [(0, 10), (2, 10)]);
    assert_eq!(Strategy::Ratio(0.5).resolve(Change::Keep, &classes).unwrap(), [(0, 20), (2, 20)]);
    assert!(Strategy::Sizes(vec![(0, 31.0)]).resolve(Change::Keep, &classes).is_err());
}
