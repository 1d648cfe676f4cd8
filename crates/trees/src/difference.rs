//! Differences of correlated columns, on which trees may split as on any column.
//!
//! When two columns mostly measure the same thing, such as size, what tells classes apart is often
//! how they differ. That is a slanted boundary, which takes many splits on single columns.

use serde::{Deserialize, Serialize};
use steelyard_data::MatrixView;

/// Two columns are paired if they share more than this much of their variance.
const LEAST_SHARED: f64 = 0.5;

/// Columns that share more than this are one column twice, and differ only by rounding.
const MOST_SHARED: f64 = 1.0 - 1e-9;

/// Correlations take time in proportion to rows × columns², so both are bounded.
const MOST_ROWS: usize = 4096;
pub(crate) const MOST_COLUMNS: usize = 500;

/// The column `first` less `slope` times the column `second`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// One column.
    pub first: usize,
    /// The other.
    pub second: usize,
    /// The ratio of their standard deviations, with the sign of their correlation.
    pub slope: f64,
}

impl Difference {
    /// Its value in a row: finite, or a gap if either cell is one.
    pub(crate) fn of(self, cells: &[f64]) -> f64 {
        (cells[self.first] - self.slope * cells[self.second]).clamp(f64::MIN, f64::MAX)
    }
}

/// Pairs each of the `numeric` columns with the one that it is most correlated with in `rows`.
pub(crate) fn differences(
    cells: MatrixView<'_>,
    numeric: &[usize],
    rows: &[usize],
) -> Vec<Difference> {
    if numeric.len() > MOST_COLUMNS {
        return Vec::new();
    }
    let spaced = rows.iter().step_by(rows.len().div_ceil(MOST_ROWS).max(1));
    let standardise = |&column: &usize| {
        Standardised::new(column, spaced.clone().map(|&row| cells.row(row)[column]).collect())
    };
    let columns: Vec<_> = numeric.iter().filter_map(standardise).collect();

    // For each column, the variance shared with its best partner so far, and their difference.
    let mut best = vec![(LEAST_SHARED, None); columns.len()];
    for (i, first) in columns.iter().enumerate() {
        for (j, second) in columns.iter().enumerate().skip(i + 1) {
            let correlation = dot(&first.values, &second.values);
            let shared = correlation * correlation;
            let slope = (first.spread / second.spread).copysign(correlation);
            for place in [i, j] {
                if shared > best[place].0 && shared < MOST_SHARED && slope.is_normal() {
                    let (first, second) = (first.column, second.column);
                    best[place] = (shared, Some(Difference { first, second, slope }));
                }
            }
        }
    }
    let mut found: Vec<_> = best.into_iter().filter_map(|(_, difference)| difference).collect();
    found.sort_by_key(|difference| (difference.first, difference.second));
    found.dedup();
    found
}

/// A column centred and scaled to length 1, with its mean in place of gaps.
struct Standardised {
    column: usize,
    /// Its length before scaling.
    spread: f64,
    values: Vec<f64>,
}

impl Standardised {
    /// `None` if the values do not vary, or their squares cannot be held.
    fn new(column: usize, mut values: Vec<f64>) -> Option<Self> {
        let known = values.iter().filter(|value| !value.is_nan());
        let mean = known.clone().sum::<f64>() / known.count() as f64;
        for value in &mut values {
            *value = if value.is_nan() { 0.0 } else { *value - mean };
        }
        let spread = dot(&values, &values).sqrt();
        values.iter_mut().for_each(|value| *value /= spread);
        spread.is_normal().then_some(Self { column, spread, values })
    }
}

/// The inner product, in eight running sums so that it vectorises.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
