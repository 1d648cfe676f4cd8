//! The settings that models choose for themselves.

use approx::assert_abs_diff_eq;
use rand::RngExt;
use steelyard_discriminant::linalg::{Matrix, WeightedRows};
use steelyard_discriminant::{Fisher, L2Logistic, Lda, Shrink, Training, Validation};
use steelyard_dissimilarity::Seed;

use crate::{Data, with};

/// Independent features, in the first of which the positives lie higher by `shift`.
fn independent(positives: usize, negatives: usize, columns: usize, shift: f64) -> Data {
    let mut random = Seed::new(0).stream();
    let cell = |row: usize, column: usize| {
        random.random_range(-1.0..1.0) + shift * f64::from(row < positives && column == 0)
    };
    Data::new(Matrix::from_fn(positives + negatives, columns, cell), positives)
}

/// Σ wᵢ² ‖zᵢzᵢᵀ − R‖² / W² over ‖R − I‖², entry by entry.
fn plain_shrinkage(data: &Data, weight: impl Fn(usize) -> f64) -> f64 {
    let (rows, columns) = (&data.rows, data.x.columns());
    let sum = |rows: &[usize], term: &dyn Fn(usize) -> f64| -> f64 {
        rows.iter().map(|&row| weight(row) * term(row)).sum()
    };
    let total = sum(rows, &|_| 1.0);
    let classes = [&rows[..data.positives], &rows[data.positives..]];
    let means = Matrix::from_fn(2, columns, |class, j| {
        sum(classes[class], &|row| data.x.row(row)[j]) / sum(classes[class], &|_| 1.0)
    });
    let residual = |row: usize, j: usize| {
        data.x.row(row)[j] - means.row(usize::from(row >= data.positives))[j]
    };
    let spread = |j: usize| (sum(rows, &|row| residual(row, j).powi(2)) / total).sqrt();
    let spreads = Vec::from_iter((0..columns).map(spread));
    let z = Matrix::from_fn(rows.len(), columns, |row, j| residual(row, j) / spreads[j]);
    let (mut noise, mut distance) = (0.0, 0.0);
    for (i, j) in (0..columns).flat_map(|i| (0..columns).map(move |j| (i, j))) {
        let product = |row: usize| z.row(row)[i] * z.row(row)[j];
        let correlation = sum(rows, &product) / total;
        noise +=
            sum(rows, &|row| weight(row) * (product(row) - correlation).powi(2)) / total.powi(2);
        distance += (correlation - f64::from(i == j)).powi(2);
    }
    (noise / distance).min(1.0)
}

#[test]
fn shrinkage_counts_a_weighted_row_as_one_observation() {
    let data = independent(20, 980, 60, 0.0);
    let balanced = |row: usize| if row < 20 { 25.0 } else { 500.0 / 980.0 };
    let uneven = |row: usize| (1 + row % 7) as f64;
    for weight in [&balanced as &dyn Fn(usize) -> f64, &uneven] {
        let weights = Vec::from_iter(data.rows.iter().map(|&row| weight(row)));
        let class = |range: std::ops::Range<usize>| {
            WeightedRows::new(data.x.view(), &data.rows[range.clone()], Some(&weights[range]))
        };
        let training = Training::new(class(0..20).unwrap(), class(20..1000).unwrap()).unwrap();
        let scores =
            |shrink| data.scores(with(|lda: &mut Lda| lda.shrink = Some(shrink)).fit(&training));
        // Every correlation is noise, so nearly all of it should go.
        let share = plain_shrinkage(&data, weight);
        assert!(share > 0.85, "{share}");
        assert_abs_diff_eq!(
            &scores(Shrink::Auto)[..],
            &scores(Shrink::By(share))[..],
            epsilon = 1e-9
        );
    }
}

#[test]
fn left_out_scores_are_those_of_fits_without_the_row() {
    let data = independent(10, 30, 3, 1.0);
    let (model, left_out) = Fisher::fit_validated(&data.training(), None, &[]).unwrap();
    let fit = |ridge: f64, training: &Training<'_>| {
        with(|fisher: &mut Fisher| fisher.ridge = Some(ridge)).fit(training)
    };
    // At the optimum, the ridge times a slope is the residuals' product with its column.
    let (slope, fitted) = (model.linear().unwrap().slopes[0], data.scores(Ok(model.clone())));
    let pull = |row: usize| (if row < 10 { 1.0 } else { -1.0 } - fitted[row]) * data.x.row(row)[0];
    let ridge = (0..40).map(pull).sum::<f64>() / slope;
    for (&row, &score) in left_out.rows.iter().zip(&left_out.scores) {
        let rest = Vec::from_iter((0..40).filter(|&other| other != row));
        let (positives, negatives) = rest.split_at(10 - usize::from(row < 10));
        let training = Training::of(data.x.view(), positives, negatives).unwrap();
        assert_abs_diff_eq!(score, data.scores(fit(ridge, &training))[row], epsilon = 1e-7);
    }
    assert_eq!(left_out.rows, data.rows);
}

#[test]
fn the_chosen_penalty_is_heavy_on_noise_and_light_on_a_signal() {
    let first_slope = |shift: f64| {
        let data = independent(100, 300, 20, shift);
        let half = |class: &[usize], part: usize| {
            Vec::from_iter(class.iter().copied().skip(part).step_by(2))
        };
        let halves =
            [0, 1].map(|part| [half(&data.rows[..100], part), half(&data.rows[100..], part)]);
        let training =
            |part: usize| Training::of(data.x.view(), &halves[part][0], &halves[part][1]).unwrap();
        let rounds = [0, 1].map(|part| Validation::new(training(part), training(1 - part)));
        let slopes = |l2: Option<f64>| {
            let model = with(|logistic: &mut L2Logistic| logistic.l2 = l2);
            model.fit(&data.training(), &rounds).unwrap().linear().unwrap().slopes[0]
        };
        slopes(None) / slopes(Some(1e-6))
    };
    assert!(first_slope(0.0).abs() < 0.5 && first_slope(1.0) > 0.6);
}
