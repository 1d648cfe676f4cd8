//! Any number of classes, which have codes from 0. Scores come row after row, one for each class.

mod confusion;
mod costs;
mod offsets;
mod softmax;

pub use self::confusion::ClassConfusion;
pub use self::costs::Costs;
pub use self::offsets::{Merit, best_offsets};
pub use self::softmax::{Softmax, log_softmax};
use crate::Undefined;
use crate::input::check_weights;

/// The class whose score and offset have the greatest sum; of equal ones, the first.
pub fn class_of_scores(scores: &[f64], offsets: &[f64]) -> usize {
    let sums = scores.iter().zip(offsets).map(|(score, offset)| score + offset).enumerate();
    sums.reduce(|best, next| if next.1 > best.1 { next } else { best }).map_or(0, |best| best.0)
}

/// Rows with their true classes and a finite score for each of `count` classes.
#[derive(Clone, Copy)]
struct Scored<'a> {
    scores: &'a [f64],
    truth: &'a [usize],
    weights: Option<&'a [f64]>,
    count: usize,
}

impl<'a> Scored<'a> {
    fn checked(
        scores: &'a [f64],
        truth: &'a [usize],
        weights: Option<&'a [f64]>,
        count: usize,
    ) -> Result<Self, Undefined> {
        check_codes(truth, count)?;
        check_weights(weights, truth.len())?;
        if truth.is_empty() {
            return Err(Undefined::NoRows);
        }
        if Some(scores.len()) != truth.len().checked_mul(count) {
            return Err(Undefined::Length { scores: scores.len() / count, labels: truth.len() });
        }
        match scores.iter().find(|score| !score.is_finite()) {
            Some(&value) => {
                Err(Undefined::OutOfRange { what: "a score", allowed: "finite", value })
            }
            None => Ok(Self { scores, truth, weights, count }),
        }
    }

    /// Each row's scores, true class and weight.
    fn rows(self) -> impl Iterator<Item = (&'a [f64], usize, f64)> + Clone {
        let weight = move |row: usize| self.weights.map_or(1.0, |weights| weights[row]);
        let rows = self.scores.chunks_exact(self.count).zip(self.truth).enumerate();
        rows.map(move |(row, (scores, &class))| (scores, class, weight(row)))
    }
}

fn check_codes(codes: &[usize], count: usize) -> Result<(), Undefined> {
    codes.iter().find(|&&code| code >= count).map_or(Ok(()), |&code| {
        let (what, allowed) = ("a class's code", "below the number of classes");
        Err(Undefined::OutOfRange { what, allowed, value: code as f64 })
    })
}
