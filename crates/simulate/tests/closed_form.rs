//! The closed forms against published values, and the samples against the closed forms.

use approx::assert_abs_diff_eq;
use steelyard_simulate::{Matrix, Normal, Population};

/// Figure 1 of Xue and Titterington (2008), as SciPy computes it.
#[test]
fn error_rate_against_the_assumed_prior() {
    let rows = [
        (0.2, 0.1294589350, 0.0804611847),
        (1.0, 0.1586552539, 0.1120665225),
        (5.0, 0.1923962877, 0.1186582895),
    ];
    for (variance, balanced, true_prior) in rows {
        let classes = (Normal::diagonal(&[1.0], &[1.0]), Normal::diagonal(&[-1.0], &[variance]));
        let population = Population::new(classes.0.unwrap(), classes.1.unwrap()).unwrap();
        for (prior, expected) in [(0.5_f64, balanced), (0.8, true_prior)] {
            let slope = 2.0 / (prior + (1.0 - prior) * variance);
            let error = population.error_rate(&[slope], (prior / (1.0 - prior)).ln(), 0.8).unwrap();
            assert_abs_diff_eq!(error, expected, epsilon = 1e-10);
        }
    }
}

#[test]
fn simulated_error_and_auc_agree_with_the_closed_form() {
    let covariance = Matrix::from_fn(4, 4, |i, j| if i == j { 2.0 } else { 0.9 });
    let correlated = Population::new(
        Normal::new(&[1.0, 0.0, 0.0, -1.0], &covariance).unwrap(),
        Normal::diagonal(&[0.0; 4], &[1.0; 4]).unwrap(),
    );
    let named =
        ["normal-equ", "normal-unequ", "mixture-equ", "mixture-unequ"].map(Population::named);
    let (slopes, intercept, count) = ([0.5, 1.0, 0.2, -0.4], 0.3, 40_000);
    for population in named.into_iter().chain([correlated]).map(Result::unwrap) {
        let score = |row: Vec<f64>| row.iter().zip(slopes).map(|(x, w)| x * w).sum::<f64>();
        let scores: Vec<f64> =
            population.rows(count, count, 0).map(|(row, _)| score(row)).collect();
        let pairs = || scores[..count].iter().zip(&scores[count..]);
        let wrong = |(positive, negative): (&f64, &f64)| {
            0.2 * f64::from(positive + intercept < 0.0)
                + 0.8 * f64::from(negative + intercept >= 0.0)
        };
        // Four standard errors of a share.
        let epsilon = 4.0 * 0.5 / (count as f64).sqrt();
        let error = pairs().map(wrong).sum::<f64>() / count as f64;
        let expected = population.error_rate(&slopes, intercept, 0.2).unwrap();
        assert_abs_diff_eq!(error, expected, epsilon = epsilon);
        let auc = pairs().filter(|(positive, negative)| positive > negative).count() as f64;
        assert_abs_diff_eq!(
            auc / count as f64,
            population.auc(&slopes).unwrap(),
            epsilon = epsilon
        );
    }
}

#[test]
fn what_is_no_covariance_is_refused() {
    for rows in [[[1.0, 2.0], [2.0, 1.0]], [[1.0, 0.5], [0.0, 1.0]]] {
        assert!(Normal::new(&[0.0, 0.0], &Matrix::from_rows(&rows)).is_err());
    }
    assert!(Population::named("normal-eq").unwrap_err().to_string().contains("'normal-equ'"));
}
