use serde::Serialize;

use crate::Undefined;
use crate::curves::steps;
use crate::input::Classes;

/// A point of a reliability diagram.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CalibrationBin {
    /// The mean predicted probability.
    pub predicted: f64,
    /// The share of rows that are positive.
    pub observed: f64,
    /// The number of rows.
    pub rows: usize,
}

/// Predicted against observed shares of positives, in bins of equal count, lowest first.
///
/// Equal probabilities stay in one bin, so that the order of the rows does not matter. Bins can
/// therefore be uneven, and fewer than asked for.
///
/// # Errors
/// If there are no rows or no bins, a probability is not in [0, 1], or the lengths differ.
pub fn calibration(
    probabilities: &[f64],
    positive: &[bool],
    bins: usize,
) -> Result<Vec<CalibrationBin>, Undefined> {
    Classes::checked(probabilities, positive)?;
    if bins == 0 {
        let (what, allowed) = ("the number of bins", "at least 1");
        return Err(Undefined::OutOfRange { what, allowed, value: 0.0 });
    }
    if let Some(&value) = probabilities.iter().find(|p| !(0.0..=1.0).contains(*p)) {
        return Err(Undefined::OutOfRange { what: "a probability", allowed: "from 0 to 1", value });
    }

    let total = probabilities.len();
    let mut sums = vec![(0.0, 0, 0); bins.min(total)];
    let (mut hits_above, mut rows_above) = (0, 0);
    for step in steps(probabilities, positive) {
        let rows = step.hits + step.false_alarms - rows_above;
        // A run of equal values goes where its middle falls.
        let middle = (total - rows_above) as f64 - rows as f64 / 2.0;
        let bin = (middle * sums.len() as f64 / total as f64) as usize;
        let (predicted, positives, count) = &mut sums[bin];
        *predicted += step.score * rows as f64;
        *positives += step.hits - hits_above;
        *count += rows;
        (hits_above, rows_above) = (step.hits, rows_above + rows);
    }
    let filled = sums.into_iter().filter(|&(_, _, rows)| rows > 0);
    let bin = |(predicted, positives, rows): (f64, usize, usize)| CalibrationBin {
        predicted: predicted / rows as f64,
        observed: positives as f64 / rows as f64,
        rows,
    };
    Ok(filled.map(bin).collect())
}
