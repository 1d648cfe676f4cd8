//! What a model remembers of its training rows: ranges and counts, and never the rows.

use serde::{Deserialize, Serialize};
use steelyard_data::{SparseMatrix, Table};
use steelyard_dissimilarity::Dissimilarities;

/// Percentiles are taken from at most this many rows, evenly spaced.
const SAMPLED_ROWS: usize = 5000;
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
    /// Its least and greatest value, if it is numeric and had any.
    pub range: Option<[f64; 2]>,
    /// Its 1st and 99th percentile, likewise.
    pub usual: Option<[f64; 2]>,
}

impl TrainingSummary {
    /// Of some `rows` of a table, of which so many are `positives`.
    pub fn of_table(table: &Table<'_>, rows: &[usize], positives: usize) -> Self {
        Self { rows: rows.len(), positives, columns: columns(table, rows), dissimilarities: None }
    }

    /// The same, for a matrix.
    pub fn of_matrix(matrix: &dyn Dissimilarities, rows: &[usize], positives: usize) -> Self {
        let dissimilarities = Some(entries(matrix, rows));
        Self { rows: rows.len(), positives, columns: Vec::new(), dissimilarities }
    }
}

fn entries(matrix: &dyn Dissimilarities, rows: &[usize]) -> ColumnSummary {
    let step = rows.len().div_ceil(SAMPLED_ROWS.isqrt()).max(1);
    let sampled = || rows.iter().copied().step_by(step);
    let pairs = sampled().flat_map(|from| sampled().map(move |to| (from, to)));
    let values: Vec<f64> = pairs.map(|(from, to)| matrix.between(from, to)).collect();
    let most = values.iter().copied().fold(0.0, f64::max);
    let values = values.into_iter().filter(|&value| value > 0.0).collect();
    ColumnSummary { missing: 0.0, range: Some([0.0, most]), usual: usual_range(values) }
}

pub(crate) fn columns(table: &Table<'_>, rows: &[usize]) -> Vec<ColumnSummary> {
    if let Some(cells) = table.sparse_cells() {
        return sparse_columns(cells, rows);
    }
    let (cells, width) = (table.cells(), table.columns().len());
    let (mut least, mut most, mut gaps) =
        (vec![f64::MAX; width], vec![f64::MIN; width], vec![0.0; width]);
    for &row in rows {
        for (column, &cell) in cells.row(row)[..width].iter().enumerate() {
            least[column] = if cell < least[column] { cell } else { least[column] };
            most[column] = if cell > most[column] { cell } else { most[column] };
            gaps[column] += f64::from(cell.is_nan());
        }
    }
    let sampled: Vec<usize> =
        rows.iter().copied().step_by(rows.len().div_ceil(SAMPLED_ROWS).max(1)).collect();
    let summary = |column: usize| {
        let has_range = table.columns()[column].levels().is_none() && least[column] <= most[column];
        let values =
            sampled.iter().map(|&row| cells.row(row)[column]).filter(|cell| !cell.is_nan());
        ColumnSummary {
            missing: gaps[column] / rows.len() as f64,
            range: has_range.then_some([least[column], most[column]]),
            usual: has_range.then(|| usual_range(values.collect())).flatten(),
        }
    };
    (0..width).map(summary).collect()
}

fn sparse_columns(cells: &SparseMatrix, rows: &[usize]) -> Vec<ColumnSummary> {
    let by_column = cells.transposed(rows);
    let summary = |column: usize| {
        let (gaps, mut values): (Vec<f64>, Vec<f64>) =
            by_column.row(column).map(|(_, value)| value).partition(|value| value.is_nan());
        values.sort_unstable_by(f64::total_cmp);
        let (count, negatives) = (rows.len() - gaps.len(), values.partition_point(|&x| x < 0.0));
        let zeros = count - values.len();
        // The value at a place in the sorted column, zeros included.
        let at = |place: usize| match place {
            _ if place < negatives => values[place],
            _ if place < negatives + zeros => 0.0,
            _ => values[place - zeros],
        };
        let ends = |beyond: usize| (count > 0).then(|| [at(beyond), at(count - 1 - beyond)]);
        ColumnSummary {
            missing: gaps.len() as f64 / rows.len() as f64,
            range: ends(0),
            usual: ends((TAIL * count as f64) as usize),
        }
    };
    (0..cells.columns()).map(summary).collect()
}

fn usual_range(mut values: Vec<f64>) -> Option<[f64; 2]> {
    let (last, beyond) = (values.len().checked_sub(1)?, (TAIL * values.len() as f64) as usize);
    Some(
        [beyond, last - beyond]
            .map(|place| *values.select_nth_unstable_by(place, f64::total_cmp).1),
    )
}
