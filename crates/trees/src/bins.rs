//! Binning: cells in, small codes out.

use std::sync::Arc;

use rayon::prelude::*;
use steelyard_data::MatrixView;

use crate::error::{check_finite, check_length, check_rows};
use crate::tree::level_of;
use crate::{Error, PARALLEL_STEPS};

/// The number of a bin within its column.
pub(crate) type Code = u16;

/// The bin of gaps, and of levels that have no bin of their own.
pub(crate) const GAP: Code = 0;

/// The most levels of one column that get a bin each.
const MOST_LEVELS: usize = Code::MAX as usize - 1;

/// How one column is binned.
#[derive(Debug, PartialEq)]
pub(crate) enum Column {
    /// Ascending edges. Bin `b` holds the values above edge `b - 2` and up to edge `b - 1`.
    Numeric(Vec<f64>),
    /// Ascending levels. Bin `b` holds the level in place `b - 1`.
    Categorical(Vec<u32>),
}

impl Column {
    /// The number of bins, with that of gaps.
    pub(crate) fn bins(&self) -> usize {
        match self {
            Self::Numeric(edges) => edges.len() + 2,
            Self::Categorical(levels) => levels.len() + 1,
        }
    }

    fn code(&self, cell: f64) -> Code {
        let place = match self {
            Self::Numeric(_) if cell.is_nan() => None,
            Self::Numeric(edges) => Some(edges.partition_point(|&edge| edge < cell)),
            Self::Categorical(levels) => {
                level_of(cell).and_then(|level| levels.binary_search(&level).ok())
            }
        };
        place.map_or(GAP, |place| place as Code + 1)
    }
}

/// The bins of every column, learned from training rows.
///
/// A numeric column gets bins of about equal counts, as many as [`Bins::fit`] says. A categorical
/// column gets one for each level that the rows have, up to the 65,534 most common.
#[derive(Debug, Clone, PartialEq)]
pub struct Bins {
    columns: Arc<[Column]>,
}

impl Bins {
    /// Learns from `rows` alone. A numeric column gets at most √rows bins, but 32 to 255.
    ///
    /// `levels[j]` is `None` for a numeric column, or the number of levels of a categorical one,
    /// whose cells are codes below that number. NaN is a gap, and so is a cell that is no code.
    ///
    /// # Errors
    /// If `levels` does not match the columns, or a row is out of range or has an infinite cell.
    pub fn fit(
        cells: MatrixView<'_>,
        levels: &[Option<usize>],
        rows: &[usize],
    ) -> Result<Self, Error> {
        check_length("level counts, one for each column", cells.columns(), levels.len())?;
        check_rows(rows, cells.rows())?;
        rows.iter().try_for_each(|&row| check_finite(row, cells.row(row)))?;

        let most_bins = numeric_bins(rows.len());
        let learn = |column: usize| {
            let values = rows.iter().map(|&row| cells.row(row)[column]);
            match levels[column] {
                None => Column::Numeric(edges(values, most_bins)),
                Some(count) => Column::Categorical(common_levels(values, count)),
            }
        };
        let columns: Vec<_> = if rows.len() * levels.len() < PARALLEL_STEPS {
            (0..levels.len()).map(learn).collect()
        } else {
            (0..levels.len()).into_par_iter().map(learn).collect()
        };
        Ok(Self { columns: columns.into() })
    }

    /// Bins every row of `cells`.
    ///
    /// # Errors
    /// If the number of columns is not that of the fit, or a cell is infinite.
    pub fn apply(&self, cells: MatrixView<'_>) -> Result<Binned, Error> {
        /// Columns binned in one pass over the rows: they share a cache line.
        const GROUP: usize = 8;

        check_length("columns", self.columns.len(), cells.columns())?;
        let rows = cells.rows();
        (0..rows).try_for_each(|row| check_finite(row, cells.row(row)))?;

        let mut codes = vec![GAP; rows * self.columns.len()];
        let fill = |(group, codes): (usize, &mut [Code])| {
            let first = group * GROUP;
            for row in 0..rows {
                let columns = self.columns[first..].iter().zip(&cells.row(row)[first..]);
                for (place, (column, &cell)) in columns.take(GROUP).enumerate() {
                    codes[place * rows + row] = column.code(cell);
                }
            }
        };
        let group_size = GROUP * rows.max(1);
        if codes.len() < PARALLEL_STEPS {
            codes.chunks_mut(group_size).enumerate().for_each(fill);
        } else {
            codes.par_chunks_mut(group_size).enumerate().for_each(fill);
        }
        Ok(Binned { columns: Arc::clone(&self.columns), rows, codes })
    }
}

/// A matrix as bin codes, two bytes a cell.
#[derive(Debug, Clone, PartialEq)]
pub struct Binned {
    pub(crate) columns: Arc<[Column]>,
    pub(crate) rows: usize,
    /// Column after column.
    codes: Vec<Code>,
}

impl Binned {
    pub(crate) fn codes(&self, column: usize) -> &[Code] {
        &self.codes[column * self.rows..][..self.rows]
    }

    /// Copies the given rows.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let mut codes = Vec::with_capacity(rows.len() * self.columns.len());
        for column in 0..self.columns.len() {
            let all = self.codes(column);
            codes.extend(rows.iter().map(|&row| all[row]));
        }
        Self { columns: Arc::clone(&self.columns), rows: rows.len(), codes }
    }
}

/// The most bins of a numeric column, without that of gaps.
pub(crate) fn numeric_bins(rows: usize) -> usize {
    rows.isqrt().clamp(32, 255)
}

/// The edges between at most `most_bins` bins of about equal counts.
fn edges(values: impl Iterator<Item = f64>, most_bins: usize) -> Vec<f64> {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    values.sort_unstable_by(f64::total_cmp);
    let runs: Vec<&[f64]> = values.chunk_by(|a, b| a == b).collect();

    // A very common value fills one bin and no more, which leaves the others for the tails.
    let full = bin_size(&runs, most_bins);
    let mut edges = Vec::new();
    let mut in_bin = 0;
    for pair in runs.windows(2) {
        in_bin += pair[0].len();
        let is_complete = in_bin >= full || pair[1].len() >= full;
        if is_complete && edges.len() + 1 < most_bins {
            edges.push(between(pair[0][0], pair[1][0]));
            in_bin = 0;
        }
    }
    edges
}

/// The least count at which to close a bin so that `most_bins` bins hold all the runs of ties.
fn bin_size(runs: &[&[f64]], most_bins: usize) -> usize {
    let bins_needed = |full: usize| {
        let (mut bins, mut in_bin) = (1, 0);
        for pair in runs.windows(2) {
            in_bin += pair[0].len();
            if in_bin >= full || pair[1].len() >= full {
                (bins, in_bin) = (bins + 1, 0);
            }
        }
        bins
    };
    let values: usize = runs.iter().map(|run| run.len()).sum();
    let (mut low, mut high) = (1, 2 * values / most_bins + 2);
    while low < high {
        let middle = low.midpoint(high);
        if bins_needed(middle) <= most_bins { high = middle } else { low = middle + 1 }
    }
    low
}

/// A threshold that `low` does not exceed and `high` does.
fn between(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    if middle < high { middle } else { low }
}

/// The levels below `count` that get a bin, in ascending order.
fn common_levels(values: impl Iterator<Item = f64>, count: usize) -> Vec<u32> {
    let mut seen: Vec<u32> =
        values.filter_map(level_of).filter(|&level| (level as usize) < count).collect();
    seen.sort_unstable();
    let mut runs: Vec<&[u32]> = seen.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let mut levels: Vec<u32> = runs.iter().take(MOST_LEVELS).map(|run| run[0]).collect();
    levels.sort_unstable();
    levels
}
