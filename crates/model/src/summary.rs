//! What a model remembers of its training rows: rounded ranges and counts, and never the rows.

use serde::{Deserialize, Serialize};
use steelyard_data::{ColumnKind, Table, rounded_quantile};
use steelyard_dissimilarity::Dissimilarities;

/// Percentiles are taken from at most this many rows, evenly spaced.
const SAMPLED_ROWS: usize = 5000;
/// A level of fewer rows than this suggests that there are others, which no row had.
const FEW_ROWS: usize = 5;
/// The share of rows beyond each end of the usual range.
const TAIL: f64 = 0.01;

/// The rows that a model was fitted on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrainingSummary {
    /// How many there were.
    pub rows: usize,
    /// How many were positive.
    pub positives: usize,
    /// One for each column of a table; none for a matrix.
    pub columns: Vec<ColumnSummary>,
    /// A sample of a matrix's entries, as one column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dissimilarities: Option<ColumnSummary>,
}

/// One column of the training rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ColumnSummary {
    /// The share of rows in which it was missing.
    pub missing: f64,
    /// Round values near its ends, with a few rows beyond each, if it is numeric and had any.
    pub range: Option<[f64; 2]>,
    /// Its rounded 1st and 99th percentile, likewise.
    pub usual: Option<[f64; 2]>,
    /// The share of rows whose category was too rare for the model to keep its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pooled: Option<f64>,
    /// The share of the values that were the commonest one, rounded up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commonest: Option<f64>,
    /// Whether it had a long tail: numbers far beyond its range, or levels of very few rows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_long_tail: bool,
}

impl TrainingSummary {
    /// Of some `rows` of a table, of which so many are `positives`. No figure tells of fewer than
    /// `min_rows` rows.
    pub fn of_table(table: &Table<'_>, rows: &[usize], positives: usize, min_rows: usize) -> Self {
        Self {
            rows: rows.len(),
            positives,
            columns: columns(table, rows, min_rows),
            dissimilarities: None,
        }
    }

    /// The same, for a matrix.
    pub fn of_matrix(matrix: &dyn Dissimilarities, rows: &[usize], positives: usize) -> Self {
        let step = rows.len().div_ceil(SAMPLED_ROWS.isqrt()).max(1);
        let sampled = || rows.iter().copied().step_by(step);
        let pairs = sampled().flat_map(|from| sampled().map(move |to| (from, to)));
        let values = pairs.map(|(from, to)| matrix.between(from, to)).filter(|&value| value > 0.0);
        let mut entries = of_numbers(values.collect(), 0.0, 1);
        entries.range = Some([0.0, entries.range.map_or(0.0, |[_, most]| most)]);
        Self { rows: rows.len(), positives, columns: Vec::new(), dissimilarities: Some(entries) }
    }
}

pub(crate) fn columns(table: &Table<'_>, rows: &[usize], min_rows: usize) -> Vec<ColumnSummary> {
    let sampled: Vec<usize> =
        rows.iter().copied().step_by(rows.len().div_ceil(SAMPLED_ROWS).max(1)).collect();
    let by_column = table.sparse_cells().map(|cells| cells.transposed(&sampled));
    let summary = |column: usize| {
        let mut values: Vec<f64> = match &by_column {
            Some(by_column) => by_column.row(column).map(|(_, value)| value).collect(),
            None => sampled.iter().map(|&row| table.cell(row, column)).collect(),
        };
        let zeros = sampled.len() - values.len();
        values.retain(|value| !value.is_nan());
        let missing = 1.0 - (values.len() + zeros) as f64 / sampled.len() as f64;
        let kind = table.columns()[column].kind();
        values.sort_unstable_by(f64::total_cmp);
        let runs = || values.chunk_by(|a, b| a == b).map(<[_]>::len);
        // A few more rows of it allow for the luck of the sample.
        let commonest =
            (runs().max().unwrap_or(0).max(zeros) + 3) as f64 / (values.len() + zeros + 3) as f64;
        let commonest = matches!(kind, ColumnKind::Numeric | ColumnKind::Categorical)
            .then(|| (100.0 * commonest).ceil() / 100.0);
        let has_rare_levels = kind == ColumnKind::Categorical && runs().any(|rows| rows < FEW_ROWS);
        if kind != ColumnKind::Numeric {
            values.clear();
        }
        // Zeros beyond these would move neither percentile.
        let enough = ((values.len() + min_rows) as f64 / TAIL) as usize;
        values.extend(std::iter::repeat_n(0.0, zeros.min(enough)));
        let summary = of_numbers(values, missing, min_rows);
        ColumnSummary {
            commonest,
            has_long_tail: summary.has_long_tail || has_rare_levels,
            ..summary
        }
    };
    (0..table.columns().len()).map(summary).collect()
}

fn of_numbers(mut values: Vec<f64>, missing: f64, min_rows: usize) -> ColumnSummary {
    values.sort_unstable_by(f64::total_cmp);
    let ends = |beyond: usize| {
        let last = values.len().checked_sub(1).filter(|_| values.len() >= 2 * min_rows - 1)?;
        Some([beyond, last - beyond].map(|index| rounded_quantile(&values, index, min_rows)))
    };
    let (range, usual) = (ends(0), ends((TAIL * values.len() as f64) as usize));
    let is_far_out = |[low, high]: [f64; 2]| {
        values[0] < low - (high - low) || values[values.len() - 1] > high + (high - low)
    };
    // A small table's percentiles lie in the tail themselves, and its quartiles do not.
    let is_skewed = || {
        let [low, high] = [values[values.len() / 4], values[3 * values.len() / 4]];
        let reach = (low - values[0]).max(values[values.len() - 1] - high);
        low < high && reach > 5.0 * (high - low)
    };
    ColumnSummary {
        missing,
        range,
        commonest: None,
        has_long_tail: usual.is_some_and(|usual| is_far_out(usual) || is_skewed()),
        usual,
        pooled: None,
    }
}
