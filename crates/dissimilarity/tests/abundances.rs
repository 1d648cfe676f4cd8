//! Bray–Curtis and Jaccard against their definitions. The Python tests set them beside SciPy's.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use steelyard_dissimilarity::{
    Dissimilarities, Error, Matrix, Measure, Points, Seed, SparseMatrix, SparsePoints, TieOrder,
    nearest,
};

fn plain(measure: Measure, left: &[f64], right: &[f64]) -> f64 {
    let sum =
        |term: fn(f64, f64) -> f64| left.iter().zip(right).map(|(&a, &b)| term(a, b)).sum::<f64>();
    let (part, whole) = match measure {
        Measure::BrayCurtis => (sum(|a, b| (a - b).abs()), sum(|a, b| a + b)),
        _ => (sum(|a, b| f64::from((a > 0.0) != (b > 0.0))), sum(|a, b| f64::from(a + b > 0.0))),
    };
    if whole == 0.0 { 0.0 } else { part / whole }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn every_path_gives_the_definition(
        counts in vec(prop::sample::select(vec![0.0, 0.0, 0.0, 1.0, 2.0, 7.0]), 1200),
        width in prop::sample::select(vec![2, 5, 120]),
        measure in prop::sample::select(vec![Measure::BrayCurtis, Measure::Jaccard]),
    ) {
        let x = Matrix::new(counts, 1200 / width, width).unwrap();
        let (sparse, all) = (SparseMatrix::from(x.view()), Vec::from_iter(0..x.rows()));
        let expected = Matrix::from_fn(x.rows(), x.rows(), |a, b| plain(measure, x.row(a), x.row(b)));
        let (dense, ties) = (Points::new(x.view(), measure).unwrap(), TieOrder::shuffled(x.rows(), Seed::new(0)));
        let above = all.iter().flat_map(|&row| expected.row(row)[row + 1..].to_vec());
        prop_assert!(dense.condensed().into_iter().eq(above));
        for source in [&dense as &dyn Dissimilarities, &SparsePoints::new(&sparse, measure).unwrap()] {
            prop_assert!(source.block(&all, &all) == expected);
            let found = nearest(source, &all, &all, 1, &ties).unwrap();
            for &row in &all {
                let others = all.iter().filter(|&&other| other != row).map(|&other| expected.row(row)[other]);
                prop_assert_eq!(found.of(row)[0].distance, others.fold(f64::MAX, f64::min));
                prop_assert_eq!(source.between(row, 0), expected.row(row)[0]);
            }
        }
    }
}

#[test]
fn a_negative_value_is_refused() {
    let x = Matrix::from_rows(&[[1.0, 0.0], [2.0, -3.0]]);
    for measure in [Measure::BrayCurtis, Measure::Jaccard] {
        assert!(matches!(
            Points::new(x.view(), measure),
            Err(Error::NotAbundance { value: -3.0, .. })
        ));
        assert!(matches!(
            SparsePoints::new(&x.view().into(), measure),
            Err(Error::NotAbundance { .. })
        ));
    }
}
