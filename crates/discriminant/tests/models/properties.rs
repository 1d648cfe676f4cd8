use approx::{assert_abs_diff_eq, assert_relative_eq};
use proptest::collection::vec;
use proptest::prelude::*;
use rand::RngExt;
use statrs::distribution::{ContinuousCDF, Normal};
use steelyard_discriminant::linalg::{Matrix, WeightedRows, dot};
use steelyard_discriminant::{
    BestLinear, Classifier, DiagonalLda, Error, Fisher, Knn, L2Logistic, Lda, Logistic, Qda,
    Shrink, Training,
};
use steelyard_dissimilarity::{Dissimilarities, Measure, Points, Seed, TieOrder};

use crate::{Data, with};

/// Three features, with the positives shifted and stretched.
fn data() -> impl Strategy<Value = Data> {
    (8..20_usize, 20..50_usize, vec(0.3..4.0, 3), any::<u64>()).prop_map(
        |(positives, negatives, stretch, seed)| {
            let mut random = Seed::new(seed).stream();
            let cell = |i: usize, j: usize| {
                random.random_range(-1.0..1.0) * if i < positives { stretch[j] } else { 1.0 }
                    + f64::from(i < positives)
            };
            Data::new(Matrix::from_fn(positives + negatives, 3, cell), positives)
        },
    )
}

fn every_model(training: &Training<'_>) -> [Result<Classifier, Error>; 8] {
    [
        with(|lda: &mut Lda| lda.shrink = Some(Shrink::Auto)).fit(training),
        Lda::default().fit(training),
        with(|logistic: &mut L2Logistic| logistic.l2 = Some(2.0)).fit(training, &[]),
        DiagonalLda::default().fit(training),
        Qda::default().fit(training),
        Logistic::default().fit(training),
        Fisher::default().fit(training),
        with(|fisher: &mut Fisher| fisher.ridge = None).fit(training),
    ]
}

/// Each class's mean and sample variance of the values.
fn class_moments(values: &[f64], positives: usize) -> [(f64, f64); 2] {
    [&values[..positives], &values[positives..]].map(|class| {
        let mean = class.iter().sum::<f64>() / class.len() as f64;
        (
            mean,
            class.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
                / (class.len() - 1) as f64,
        )
    })
}

fn gaussian_error(data: &Data, model: Classifier) -> f64 {
    let (cut, prior) = (model.cut(), data.positives as f64 / data.rows.len() as f64);
    let [positive, negative] = class_moments(&data.scores(Ok(model)), data.positives)
        .map(|(mean, variance)| Normal::new(mean, variance.sqrt()).unwrap());
    prior * positive.cdf(cut) + (1.0 - prior) * negative.sf(cut)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn lda_ignores_invertible_affine_maps(data in data(), map in vec(-1.0..1.0, 9), shift in vec(-1e3..1e3, 3)) {
        // A dominant diagonal makes the map invertible.
        let cell = |i: usize, j: usize| dot(&map[3 * j..], data.x.row(i)) + 4.0 * data.x.row(i)[j] + shift[j];
        let mapped = Data::new(Matrix::from_fn(data.x.rows(), 3, cell), data.positives);
        let scores = |data: &Data| data.scores(Lda::default().fit(&data.training()));
        assert_abs_diff_eq!(&scores(&data)[..], &scores(&mapped)[..], epsilon = 1e-9);
    }

    #[test]
    fn swapping_labels_and_reversing_rows_negates_the_score(data in data()) {
        let reversed: Vec<usize> = data.rows.iter().rev().copied().collect();
        let (negatives, positives) = reversed.split_at(data.rows.len() - data.positives);
        let swapped = Training::of(data.x.view(), negatives, positives).unwrap();
        for (plain, swapped) in every_model(&data.training()).into_iter().zip(every_model(&swapped)) {
            let negated: Vec<f64> = data.scores(swapped).iter().map(|score| -score).collect();
            assert_abs_diff_eq!(&data.scores(plain)[..], &negated[..], epsilon = 1e-6);
        }
    }

    #[test]
    fn a_prior_adds_a_constant(data in data(), prior in 0.01..0.99_f64) {
        let share = data.positives as f64 / data.rows.len() as f64;
        let shift = (prior / (1.0 - prior) / (share / (1.0 - share))).ln();
        let expected: Vec<f64> = data.scores(Lda::default().fit(&data.training())).iter().map(|score| score + shift).collect();
        let scores = data.scores(with(|lda: &mut Lda| lda.prior = Some(prior)).fit(&data.training()));
        assert_abs_diff_eq!(&scores[..], &expected[..], epsilon = 1e-10);
    }

    #[test]
    fn whole_weights_equal_repeated_rows(data in data(), counts in vec(1..4_usize, 70)) {
        let classes = [&data.rows[..data.positives], &data.rows[data.positives..]];
        let weights = classes.map(|rows| rows.iter().map(|&row| counts[row] as f64).collect::<Vec<_>>());
        let repeats = classes.map(|rows| rows.iter().flat_map(|&row| vec![row; counts[row]]).collect::<Vec<_>>());
        let class = |class: usize| WeightedRows::new(data.x.view(), classes[class], Some(&weights[class])).unwrap();
        let weighted = Training::new(class(0), class(1)).unwrap();
        let repeated = Training::of(data.x.view(), &repeats[0], &repeats[1]).unwrap();
        // The first model takes repeated rows as independent, since it cannot tell them apart.
        for (weighted, repeated) in every_model(&weighted).into_iter().zip(every_model(&repeated)).skip(1) {
            assert_abs_diff_eq!(&data.scores(weighted)[..], &data.scores(repeated)[..], epsilon = 1e-6);
        }
        let best = |training| data.scores(BestLinear::default().fit(training));
        assert_relative_eq!(&best(&weighted)[..], &best(&repeated)[..], epsilon = 1e-4, max_relative = 1e-4);
    }

    #[test]
    fn lda_points_as_least_squares_does_and_maximises_fishers_ratio(data in data(), nudge in vec(-0.5..0.5, 3)) {
        let slopes = |model: Result<Classifier, Error>| model.unwrap().linear().unwrap().slopes.clone();
        let (lda, squares) = (slopes(Lda::default().fit(&data.training())), slopes(Fisher::default().fit(&data.training())));
        assert_abs_diff_eq!(dot(&lda, &squares) / (dot(&lda, &lda) * dot(&squares, &squares)).sqrt(), 1.0, epsilon = 1e-12);
        let ratio = |direction: &[f64]| {
            let along: Vec<f64> = data.rows.iter().map(|&row| dot(direction, data.x.row(row))).collect();
            let [(m1, v1), (m2, v2)] = class_moments(&along, data.positives);
            (m1 - m2).powi(2) / (v1 * (data.positives - 1) as f64 + v2 * (along.len() - data.positives - 1) as f64)
        };
        prop_assert!(ratio(&lda) >= ratio(&[0, 1, 2].map(|j| lda[j] + nudge[j])));
    }

    #[test]
    fn qda_is_lda_when_the_covariances_are_equal(data in data()) {
        let rows = data.x.rows();
        let twice = Data::new(Matrix::from_fn(2 * rows, 3, |i, j| data.x.row(i % rows)[j] + f64::from(i < rows)), rows);
        let (qda, lda) = (Qda::default().fit(&twice.training()), Lda::default().fit(&twice.training()));
        assert_abs_diff_eq!(&twice.scores(qda)[..], &twice.scores(lda)[..], epsilon = 1e-9);
    }

    #[test]
    fn no_linear_rule_beats_best_linear_in_gaussian_error(data in data()) {
        let best = gaussian_error(&data, BestLinear::default().fit(&data.training()).unwrap());
        for rival in every_model(&data.training()).into_iter().flatten().filter(|model| model.linear().is_some()) {
            prop_assert!(best <= gaussian_error(&data, rival) + 1e-12);
        }
    }

    #[test]
    fn the_sign_of_the_knn_score_is_the_vote(rows in vec((0..5, 0..5, 1..3_usize), 14..40), half in 0..3_usize) {
        let k = 2 * half + 1;
        let x = Matrix::from_fn(rows.len(), 2, |i, j| f64::from(if j == 0 { rows[i].0 } else { rows[i].1 }));
        let (points, ties) = (Points::new(x, Measure::Euclidean).unwrap(), TieOrder::shuffled(rows.len(), Seed::new(0)));
        let counted = |range: std::ops::Range<usize>| range.map(|row| (row, rows[row].2));
        let scores = Knn::fit(k, counted(4..9), counted(9..rows.len())).unwrap().scores(&points, &ties, &[0, 1, 2, 3]).unwrap();
        for (query, score) in scores.into_iter().enumerate() {
            let entry = |row: usize| vec![(points.between(query, row), ties.ranks()[row], row < 9); rows[row].2];
            let mut voters: Vec<_> = (4..rows.len()).flat_map(entry).collect();
            voters.sort_by(|a, b| a.partial_cmp(b).unwrap());
            prop_assert_eq!(score >= 0.0, voters[..k].iter().filter(|voter| voter.2).count() > half);
        }
    }
}
