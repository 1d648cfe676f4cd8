//! Logistic regression on short rows of many columns, by coordinate descent on the dual (Yu, Huang and
//! Lin, 2011). It takes a few passes, however many the columns are.

use rand::seq::SliceRandom;
use steelyard_data::{Interrupt, Seed};

/// The inverse of the L2 penalty, for rows of length 1.
const INVERSE_PENALTY: f64 = 4.0;
const MOST_PASSES: usize = 30;
/// The passes end once the rows' probabilities move by less than this on average.
const TOLERANCE: f64 = 3e-3;

/// One training row.
pub(crate) struct Case<'a> {
    /// Its columns with their values. It has length 1, or is empty.
    pub(crate) entries: &'a [(u32, f32)],
    pub(crate) is_positive: bool,
    pub(crate) weight: f64,
}

/// A weight for each of `width` columns, and then the intercept.
pub(crate) fn fit(cases: &[Case<'_>], width: usize) -> Vec<f64> {
    fit_to(cases, width, TOLERANCE, MOST_PASSES)
}

/// The intercept is penalised towards the log-odds of the classes' shares.
fn fit_to(cases: &[Case<'_>], width: usize, tolerance: f64, passes: usize) -> Vec<f64> {
    let total = |class: bool| {
        cases.iter().filter(|case| case.is_positive == class).map(|case| case.weight).sum::<f64>()
    };
    let mut weights = vec![0.0; width + 1];
    weights[width] = ((total(true) + 0.5) / (total(false) + 0.5)).ln();
    // For each row, the probability that the fit gives to the wrong class.
    let mut errors = vec![0.0; cases.len()];
    let mut order: Vec<usize> = (0..cases.len()).collect();
    let mut random = Seed::new(0).stream();
    for _ in 0..passes {
        Interrupt::checkpoint();
        order.shuffle(&mut random);
        let mut moved = 0.0;
        for &index in &order {
            let case = &cases[index];
            let (sign, cost) =
                (if case.is_positive { 1.0 } else { -1.0 }, INVERSE_PENALTY * case.weight);
            let squared_length = if case.entries.is_empty() { 1.0 } else { 2.0 };
            let error = settled_error(
                sign * score(&weights, case.entries),
                cost * squared_length,
                errors[index],
            );
            let step = sign * cost * (error - errors[index]);
            case.entries
                .iter()
                .for_each(|&(column, value)| weights[column as usize] += step * f64::from(value));
            weights[width] += step;
            moved += (error - errors[index]).abs();
            errors[index] = error;
        }
        if moved < tolerance * errors.iter().sum::<f64>() {
            break;
        }
    }
    weights
}

pub(crate) fn score(weights: &[f64], entries: &[(u32, f32)]) -> f64 {
    let terms = entries.iter().map(|&(column, value)| weights[column as usize] * f64::from(value));
    weights[weights.len() - 1] + terms.sum::<f64>()
}

fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The error e at which e = σ(−margin − reach (e − before)), by Newton's method on its log-odds.
fn settled_error(margin: f64, reach: f64, before: f64) -> f64 {
    let offset = margin - reach * before;
    // The function is convex below 0 and concave above, so steps from the side of 0 never overshoot.
    let mut log_odds =
        if offset + reach / 2.0 > 0.0 { (-offset).min(0.0) } else { (-offset - reach).max(0.0) };
    for _ in 0..100 {
        let error = probability(log_odds);
        let step = (log_odds + offset + reach * error) / (1.0 + reach * error * (1.0 - error));
        log_odds -= step;
        if step.abs() < 1e-3 {
            break;
        }
    }
    probability(log_odds)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(0), ..ProptestConfig::default() })]

        /// The penalised log loss is convex, so its least value is where its gradient is zero.
        #[test]
        fn the_gradient_of_the_plain_loss_vanishes(rows in prop::collection::vec((0..3_u32, 3..5_u32, any::<bool>(), 1..4_u8), 2..30)) {
            let entries: Vec<[(u32, f32); 2]> = rows.iter().map(|row| [(row.0, 0.6), (row.1, 0.8)]).collect();
            let case = |(row, entries): (&(u32, u32, bool, u8), _)| Case { entries, is_positive: row.2, weight: row.3.into() };
            let cases: Vec<Case> = rows.iter().zip(entries.iter().map(|pair| &pair[..])).map(case).collect();
            let weights = fit_to(&cases, 5, 1e-9, 5000);
            let mut gradient = weights[..5].to_vec();
            for case in &cases {
                let residual = probability(score(&weights, case.entries)) - f64::from(case.is_positive);
                for &(column, value) in case.entries {
                    gradient[column as usize] += INVERSE_PENALTY * case.weight * residual * f64::from(value);
                }
            }
            prop_assert!(gradient.iter().all(|slope| slope.abs() < 1e-4), "{gradient:?}");
        }
    }
}
