//! Selectors against imbalanced-learn, plain versions and hand cases.

use std::collections::HashMap;

use proptest::collection::vec;
use proptest::prelude::*;
use rand::seq::SliceRandom;
use steelyard_select::by_class::{NearMiss, Vote};
use steelyard_select::dissimilarity::{
    Dissimilarities, Layout, Matrix, Measure, Points, Seed, StoredMatrix, TieOrder,
};
use steelyard_select::{Error, Pool, Sides, halve, under};

#[derive(Debug)]
struct Case {
    points: Points<'static>,
    positive: Vec<bool>,
    rows: Vec<usize>,
    ties: TieOrder,
}

impl Case {
    fn new(x: Matrix, positive: Vec<bool>) -> Self {
        let (rows, ties) = ((0..x.rows()).collect(), TieOrder::shuffled(x.rows(), Seed::new(3)));
        Self { points: Points::new(x, Measure::Euclidean).unwrap(), positive, rows, ties }
    }

    fn on_a_line(negatives: &[f64], positives: &[f64]) -> Self {
        let x = [negatives, positives].concat();
        Self::new(
            Matrix::from_fn(x.len(), 1, |i, _| x[i]),
            (0..x.len()).map(|i| i >= negatives.len()).collect(),
        )
    }

    fn pool(&self) -> Pool<'_> {
        self.pool_on(&self.points)
    }

    fn pool_on<'a>(&'a self, source: &'a dyn Dissimilarities) -> Pool<'a> {
        Pool::new(source, &self.positive, &self.rows, &self.ties).unwrap()
    }

    fn plain_nearest(&self, row: usize, among: &[usize], k: usize) -> Vec<usize> {
        let key = |&other: &usize| (self.points.between(row, other), self.ties.ranks()[other]);
        let mut others: Vec<usize> = among.iter().copied().filter(|&other| other != row).collect();
        others.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap());
        others.into_iter().take(k).collect()
    }

    fn is_outvoted(&self, row: usize, k: usize) -> bool {
        let neighbours = self.plain_nearest(row, &self.rows, k);
        2 * neighbours.iter().filter(|&&other| self.positive[other] != self.positive[row]).count()
            > neighbours.len()
    }

    fn expect(&self, goes: impl Fn(usize) -> bool) -> Result<Vec<usize>, Error> {
        let kept: Vec<usize> = self.rows.iter().copied().filter(|&row| !goes(row)).collect();
        let gone = [true, false]
            .into_iter()
            .find(|&class| kept.iter().all(|&row| self.positive[row] != class));
        gone.map_or(Ok(kept), |positive| Err(Error::EmptiesClass { positive }))
    }

    fn stored(&self, map: impl Fn(f64) -> f64) -> StoredMatrix<'static> {
        let entries: Vec<f64> =
            self.points.block(&self.rows, &self.rows).into_values().into_iter().map(map).collect();
        StoredMatrix::new(entries, self.rows.len(), Layout::Rows).unwrap()
    }
}

/// Points on a small grid: full of tied distances, duplicates and conflicting labels.
fn case() -> impl Strategy<Value = Case> {
    (2..14_i32)
        .prop_flat_map(|side| vec((0..side, 0..side, prop::bool::weighted(0.25)), 2..170))
        .prop_map(|rows| {
            let x = Matrix::from_fn(rows.len(), 2, |i, j| {
                f64::from(if j == 0 { rows[i].0 } else { rows[i].1 })
            });
            Case::new(
                x,
                rows.iter().enumerate().map(|(i, row)| i == 0 || (i > 1 && row.2)).collect(),
            )
        })
}

fn sides() -> impl Strategy<Value = Sides> {
    prop_oneof![Just(Sides::One), Just(Sides::Both)]
}

fn one_sided(pool: &Pool<'_>) -> [Result<Vec<usize>, Error>; 5] {
    [
        pool.wilson(3, Sides::One),
        pool.tomek(),
        pool.neighbourhood_cleaning(3),
        pool.hart(Sides::One, Seed::new(1)),
        pool.near_miss(3, 5),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn editing_equals_the_plain_vote(case in case(), k in 1..7_usize, sides in sides()) {
        let goes = |row: usize| (sides == Sides::Both || !case.positive[row]) && case.is_outvoted(row, k);
        prop_assert_eq!(case.pool().wilson(k, sides), case.expect(goes));
    }

    #[test]
    fn each_vote_equals_its_count(case in case(), k in 1..7_usize, classes in 2..4_usize) {
        let code = |row: usize| if case.positive[row] { 0 } else { 1 + row % (classes - 1) };
        let codes = Vec::from_iter(case.rows.iter().copied().map(code));
        let pool = Pool::multiclass(&case.points, &codes, &case.rows, &case.ties).unwrap();
        for (class, vote) in [0, 1].into_iter().flat_map(|class| [Vote::Unanimous, Vote::Mode, Vote::NotOutvoted].map(|vote| (class, vote))) {
            let fails = |row: usize| {
                let neighbours = case.plain_nearest(row, &case.rows, k);
                let votes = |of: usize| neighbours.iter().filter(|&&other| codes[other] == of).count();
                (0..classes).filter(|&rival| rival != class).any(|rival| match vote {
                    Vote::Unanimous => votes(rival) > 0,
                    Vote::Mode if rival < class => votes(rival) >= votes(class),
                    _ => votes(rival) > votes(class),
                })
            };
            let expected = Vec::from_iter(case.rows.iter().copied().filter(|&row| codes[row] == class && fails(row)));
            prop_assert_eq!(pool.misfits(class, k, vote), Ok(expected));
        }
    }

    #[test]
    fn near_miss_2_keeps_the_least_sums_to_the_farthest(case in case(), k in 1..5_usize, count in 1..9_usize) {
        let (positives, negatives): (Vec<usize>, Vec<usize>) = case.rows.iter().partition(|&&row| case.positive[row]);
        let sum = |&row: &usize| -> f64 {
            let by_distance = case.plain_nearest(row, &positives, positives.len());
            by_distance.iter().rev().take(k).map(|&far| case.points.between(row, far)).sum()
        };
        let mut least = Vec::from_iter(negatives.iter().map(sum));
        least.sort_by(f64::total_cmp);
        let kept = case.pool().near_misses([1, 0], NearMiss::Farthest, k, count).unwrap();
        prop_assert_eq!(kept.len(), count.min(negatives.len()));
        prop_assert!(kept.iter().map(sum).zip(least).all(|(found, expected)| (found - expected).abs() < 1e-12));
    }

    #[test]
    fn tomek_and_cleaning_equal_their_definitions(case in case()) {
        let nearest = |row: usize| case.plain_nearest(row, &case.rows, 1)[0];
        let linked = |row: usize| !case.positive[row] && case.positive[nearest(row)] && nearest(nearest(row)) == row;
        prop_assert_eq!(case.pool().tomek(), case.expect(linked));

        let outvoted = case.rows.iter().filter(|&&row| case.positive[row] && case.is_outvoted(row, 3));
        let blamed: Vec<usize> = outvoted.flat_map(|&row| case.plain_nearest(row, &case.rows, 3)).collect();
        let goes = |row: usize| !case.positive[row] && (case.is_outvoted(row, 3) || blamed.contains(&row));
        prop_assert_eq!(case.pool().neighbourhood_cleaning(3), case.expect(goes));
    }

    #[test]
    fn condensing_equals_the_plain_loop_and_is_consistent(case in case(), sides in sides(), seed: u64) {
        let mut order = case.rows.clone();
        order.shuffle(&mut Seed::new(seed).stream());
        let first = |class: bool| order.iter().copied().find(|&row| case.positive[row] == class);
        let starts = |&row: &usize| first(case.positive[row]) == Some(row) || (sides == Sides::One && case.positive[row]);
        let mut store: Vec<usize> = order.iter().copied().filter(starts).collect();
        let is_wrong = |row: usize, store: &[usize]| {
            !store.contains(&row) && case.positive[case.plain_nearest(row, store, 1)[0]] != case.positive[row]
        };
        while order.iter().any(|&row| is_wrong(row, &store)) {
            for &row in &order {
                if is_wrong(row, &store) {
                    store.push(row);
                }
            }
        }
        let kept = case.pool().hart(sides, Seed::new(seed)).unwrap();
        prop_assert!(case.rows.iter().all(|&row| !is_wrong(row, &kept)));
        prop_assert_eq!(Ok(kept), case.expect(|row| !store.contains(&row)));
    }

    #[test]
    fn one_sided_methods_keep_every_positive(case in case(), seed: u64) {
        let random = under(&case.positive, &case.rows, 2, Seed::new(seed));
        for kept in one_sided(&case.pool()).into_iter().chain([random]).flatten() {
            prop_assert!(case.rows.iter().all(|row| !case.positive[*row] || kept.contains(row)));
        }
    }

    #[test]
    fn a_matrix_selects_as_its_features_do_and_editing_needs_only_its_order(case in case()) {
        let (same, bent) = (case.stored(|entry| entry), case.stored(|entry| (1.0 + entry).powi(3)));
        let (features, matrix) = (case.pool(), case.pool_on(&same));
        prop_assert_eq!(one_sided(&features), one_sided(&matrix));
        prop_assert_eq!(features.k_centres(4, Seed::new(0)), matrix.k_centres(4, Seed::new(0)));
        prop_assert_eq!(features.mode_seek(4), matrix.mode_seek(4));
        prop_assert_eq!(&one_sided(&features)[..4], &one_sided(&case.pool_on(&bent))[..4]);
    }

    #[test]
    fn a_single_centre_has_the_least_radius(case in case()) {
        let radius = |centre: usize| {
            let fellows = case.rows.iter().filter(|&&row| case.positive[row] == case.positive[centre]);
            fellows.map(|&row| case.points.between(row, centre)).fold(0.0, f64::max)
        };
        let centres = case.pool().k_centres(1, Seed::new(0)).unwrap();
        prop_assert_eq!(centres.len(), 2);
        for centre in centres {
            prop_assert!(case.rows.iter().all(|&row| case.positive[row] != case.positive[centre] || radius(row) >= radius(centre)));
        }
    }
}

#[test]
fn selections_equal_imbalanced_learn() {
    #[derive(serde::Deserialize)]
    struct Fixture {
        x: Vec<[f64; 3]>,
        positive: Vec<bool>,
        kept: HashMap<String, Vec<usize>>,
    }
    let fixture: Fixture = serde_json::from_str(include_str!("fixtures/imblearn.json")).unwrap();
    let positives = fixture.positive.iter().filter(|&&positive| positive).count();
    let case = Case::new(Matrix::from_rows(&fixture.x), fixture.positive);
    let pool = case.pool();
    for (name, kept) in [
        ("wilson_3", pool.wilson(3, Sides::One)),
        ("wilson_5", pool.wilson(5, Sides::One)),
        ("wilson_3_hard", pool.wilson(3, Sides::Both)),
        ("tomek", pool.tomek()),
        ("near_miss", pool.near_miss(3, positives)),
    ] {
        assert_eq!(kept.unwrap(), fixture.kept[name], "{name}");
    }
}

#[test]
fn hand_cases() {
    assert_eq!(
        Case::on_a_line(&[0.0, 10.0, 11.0], &[0.0]).pool().wilson(1, Sides::One).unwrap(),
        [1, 2, 3]
    );
    assert_eq!(
        Case::on_a_line(&[0.0, 1.0, 5.0], &[5.5, 9.0]).pool().tomek().unwrap(),
        [0, 1, 3, 4]
    );

    let clusters =
        Case::on_a_line(&[0.0, 1.0, 2.0, 50.0, 51.0, 52.0], &[20.0, 21.0, 22.0, 80.0, 81.0, 82.0]);
    assert_eq!(clusters.pool().k_centres(2, Seed::new(0)).unwrap(), [1, 4, 7, 10]);
    assert_eq!(clusters.pool().mode_seek(2).unwrap(), [1, 4, 7, 10]);

    let kept = halve(&clusters.positive, &clusters.rows[1..], Seed::new(0)).unwrap();
    assert_eq!(
        kept.iter().map(|&row| clusters.positive[row]).collect::<Vec<_>>(),
        [false, false, false, true, true, true]
    );
}

#[test]
fn k_centres_refuses_a_nan_and_does_not_loop() {
    use steelyard_select::dissimilarity::{Layout, StoredMatrix};
    // The first has a NaN between two rows of a cluster, and the second between a row and all.
    let patterns: [fn(usize, usize) -> bool; 2] = [|a, b| a * b == 2 * 5, |a, b| a == 3 || b == 3];
    for (is_nan, seed) in patterns.into_iter().flat_map(|one| (0..8).map(move |seed| (one, seed))) {
        let entry = |at: usize| match (at / 6, at % 6) {
            (row, column) if row != column && is_nan(row, column) => f64::NAN,
            (row, column) => row.abs_diff(column) as f64,
        };
        let matrix =
            StoredMatrix::new(Vec::from_iter((0..36).map(entry)), 6, Layout::Rows).unwrap();
        let (ties, rows) = (TieOrder::shuffled(6, Seed::new(0)), Vec::from_iter(0..6));
        let is_positive = [true, true, false, false, false, false];
        let pool = Pool::new(&matrix, &is_positive, &rows, &ties).unwrap();
        match pool.k_centres(1, Seed::new(seed)) {
            Err(error) => assert!(error.to_string().contains("NaN"), "{error}"),
            // The search may find a centre without reading the one NaN.
            Ok(kept) => assert!(!is_nan(3, 4) && [3, 4].contains(&kept[1]), "{kept:?}"),
        }
    }
}
