//! Synthetic rows against their definitions and hand cases.

use proptest::collection::vec;
use proptest::prelude::*;
use steelyard_oversample::data::{Column, Matrix, Seed, Table};
use steelyard_oversample::dissimilarity::{Measure, Points, TieOrder};
use steelyard_oversample::{Error, Smote, Synthesis, Variant, copies};

/// The positives come first.
fn draw(
    variant: Variant,
    k: usize,
    positives: &[f64],
    negatives: &[f64],
    count: usize,
) -> Result<Synthesis, Error> {
    let x = [positives, negatives].concat();
    let rows: Vec<usize> = (0..x.len()).collect();
    let is_positive: Vec<bool> = rows.iter().map(|&row| row < positives.len()).collect();
    let points = Points::new(Matrix::from_fn(x.len(), 1, |i, _| x[i]), Measure::Euclidean).unwrap();
    Smote::new(variant, k).draw(
        &points,
        &is_positive,
        &rows,
        &TieOrder::shuffled(x.len(), Seed::new(0)),
        count,
        Seed::new(0),
    )
}

fn bases(synthesis: &Synthesis) -> Vec<usize> {
    synthesis.parents.iter().map(|parents| parents.base).collect()
}

fn span(range: std::ops::Range<i32>) -> Vec<f64> {
    range.map(f64::from).collect()
}

proptest! {
    #[test]
    fn new_rows_lie_between_a_positive_and_one_of_its_nearest(
        x in vec((0..12).prop_map(f64::from), 2..30), k in 1..6_usize, count in 0..60_usize, variant in 0..3_usize,
    ) {
        let variant = [Variant::Plain, Variant::Borderline, Variant::Adasyn][variant];
        let synthesis = draw(variant, k, &x, &span(3..20), count).unwrap();
        let cells = synthesis.cells(&Table::numeric(Matrix::from_fn(x.len(), 1, |i, _| x[i])).unwrap()).unwrap();
        prop_assert_eq!(cells.rows(), count);
        for (parents, &cell) in synthesis.parents.iter().zip(cells.values()) {
            let (a, b) = (x[parents.base], x[parents.neighbour]);
            let nearer = (0..x.len()).filter(|&i| i != parents.base && (x[i] - a).abs() < (b - a).abs()).count();
            prop_assert!(parents.base != parents.neighbour && nearer < k && a.min(b) <= cell && cell <= a.max(b));
        }
    }
}

#[test]
fn few_positives_lower_k_and_one_is_refused() {
    assert_eq!(draw(Variant::Plain, 5, &span(0..3), &span(5..15), 7).unwrap().k, 2);
    assert_eq!(draw(Variant::Plain, 5, &[0.0], &span(5..15), 9), Err(Error::TooFewPositives(1)));
}

#[test]
fn without_hard_rows_adasyn_spreads_evenly() {
    let synthesis = draw(Variant::Adasyn, 5, &span(100..106), &span(0..12), 6).unwrap();
    assert_eq!((bases(&synthesis), synthesis.found_no_border), (vec![0, 1, 2, 3, 4, 5], true));
}

#[test]
fn adasyn_follows_the_negatives_among_the_neighbours() {
    // Of their two nearest, the positives have 0, 0, 1 and 2 negatives.
    let synthesis =
        draw(Variant::Adasyn, 2, &[0.0, 1.0, 2.5, 20.0], &[4.5, 19.0, 21.0], 6).unwrap();
    assert_eq!(bases(&synthesis), [2, 2, 3, 3, 3, 3]);
}

#[test]
fn borderline_skips_safe_rows_and_noise() {
    // A safe cluster, a pair among negatives, and one alone among negatives.
    let positives = [span(0..11), vec![105.1, 105.2, 205.5]].concat();
    let negatives = [span(100..112), span(200..212)].concat();
    assert_eq!(
        bases(&draw(Variant::Borderline, 5, &positives, &negatives, 4).unwrap()),
        [11, 11, 12, 12]
    );
}

#[test]
fn categories_and_gaps_come_from_the_nearer_parent() {
    let columns = vec![
        Column::categorical("site", ["a", "b", "c"].map(String::from).to_vec()),
        Column::numeric("dose"),
    ];
    let table = Table::new(columns, Matrix::from_rows(&[[0.0, f64::NAN], [2.0, 7.0]])).unwrap();
    let synthesis = draw(Variant::Plain, 1, &[0.0, 1.0], &[], 40).unwrap();
    let cells = synthesis.cells(&table).unwrap();
    for (row, parents) in synthesis.parents.iter().enumerate() {
        let nearer = if parents.step < 0.5 { parents.base } else { parents.neighbour };
        assert_eq!(format!("{:?}", cells.row(row)), format!("{:?}", table.cells().row(nearer)));
    }
}

#[test]
fn copies_add_up_and_spread_over_all_rows() {
    let counts = copies(4, 40_000, Seed::new(0));
    assert_eq!(counts.iter().sum::<usize>(), 40_000);
    // Five standard deviations of a binomial count.
    assert!(counts.iter().all(|count| count.abs_diff(10_000) < 433), "{counts:?}");
}
