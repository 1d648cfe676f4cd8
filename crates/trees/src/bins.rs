//! Binning: cells in, small codes out.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use rayon::prelude::*;
use steelyard_data::{MatrixView, roundest_between};

use crate::difference::{Difference, differences};
use crate::error::{check_finite, check_length, check_rows};
use crate::tree::level_of;
use crate::{Error, PARALLEL_ROWS};

/// The number of a bin within its column.
pub(crate) type Code = u16;

/// The bin of gaps, and of levels that have no bin of their own.
pub(crate) const GAP: Code = 0;

/// The most levels of one column that get a bin each.
const MOST_LEVELS: usize = Code::MAX as usize - 1;

/// How one column is binned.
#[derive(Debug, Clone, PartialEq)]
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

    pub(crate) fn code(&self, cell: f64) -> Code {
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
///
/// A numeric column that shares over half its variance with another also gives a further column:
/// its standardised difference from the one that it is most correlated with. This lets one split
/// follow a slanted boundary. Tables of over 500 numeric columns get none.
#[derive(Debug, Clone, PartialEq)]
pub struct Bins {
    /// The columns of the cells, then one for each difference, then any that a fit has added.
    pub(crate) columns: Arc<[Column]>,
    pub(crate) differences: Arc<[Difference]>,
    /// The number of columns that cells must have.
    pub(crate) cell_columns: usize,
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
        Self::fit_following(cells, levels, rows, &[])
    }

    /// The same, with narrower bins where the `rare` rows lie, which are some of `rows`. A thin tail of
    /// them then has thresholds of its own.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit).
    pub fn fit_following(
        cells: MatrixView<'_>,
        levels: &[Option<usize>],
        rows: &[usize],
        rare: &[usize],
    ) -> Result<Self, Error> {
        check_rows(rare, cells.rows())?;
        check_length("level counts, one for each column", cells.columns(), levels.len())?;
        check_rows(rows, cells.rows())?;
        rows.iter().try_for_each(|&row| check_finite(row, cells.row(row)))?;

        let numeric: Vec<_> =
            (0..levels.len()).filter(|&column| levels[column].is_none()).collect();
        let differences = differences(cells, &numeric, rows);
        let most_bins = numeric_bins(rows.len());
        let learn = |column: usize| {
            let of_column = |&row: &usize| cell(cells.row(row), &differences, column);
            match levels.get(column) {
                Some(&Some(count)) => {
                    Column::Categorical(common_levels(rows.iter().map(of_column), count))
                }
                _ => Column::Numeric(edges(
                    sorted(rows.iter().map(of_column)),
                    &sorted(rare.iter().map(of_column)),
                    most_bins,
                )),
            }
        };
        let all = 0..levels.len() + differences.len();
        let columns: Vec<_> = if rows.len() < PARALLEL_ROWS {
            all.map(learn).collect()
        } else {
            all.into_par_iter().map(learn).collect()
        };
        Ok(Self {
            columns: columns.into(),
            differences: differences.into(),
            cell_columns: levels.len(),
        })
    }
}

/// A row's value in one of its own columns or, past those, in a difference.
pub(crate) fn cell(cells: &[f64], differences: &[Difference], column: usize) -> f64 {
    cells.get(column).copied().unwrap_or_else(|| differences[column - cells.len()].of(cells))
}

/// The most bins of a numeric column, without that of gaps.
pub(crate) fn numeric_bins(rows: usize) -> usize {
    rows.isqrt().clamp(32, 255)
}

pub(crate) fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    values.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    values
}

/// The edges between at most `most_bins` bins of about equal weight. Both lists are sorted, and the
/// `rare` values, which are among the others, have up to half the weight.
pub(crate) fn edges(values: Vec<f64>, mut rare: &[f64], most_bins: usize) -> Vec<f64> {
    /// It takes about this many rare rows to fill a bin by themselves.
    const RARE_PER_BIN: usize = 5;

    let to_half = (values.len() / rare.len().max(1)).saturating_sub(2);
    let extra_weight = to_half.min(values.len() / (most_bins * RARE_PER_BIN));
    let runs = || values.chunk_by(|a, b| a == b);
    let weight = |run: &[f64]| {
        let count = rare.iter().take_while(|&&value| value <= run[0]).count();
        rare = &rare[count..];
        run.len() + extra_weight * count
    };
    let weights: Vec<usize> = runs().map(weight).collect();
    let distinct: Vec<f64> = runs().map(|run| run[0]).collect();

    // The smallest bins that are few enough. A very common value fills one bin and no more, which
    // leaves the others for the tails.
    let total: usize = weights.iter().sum();
    let (mut low, mut high) = (1, 2 * total / most_bins + 2);
    if weights.len() == values.len() {
        // With no ties the size is known.
        low = total.div_ceil(most_bins);
        high = low;
    }
    while low < high {
        let size = low.midpoint(high);
        let is_too_small = bin_ends(&weights, size).nth(most_bins - 1).is_some();
        if is_too_small { low = size + 1 } else { high = size }
    }
    bin_ends(&weights, low)
        .take(most_bins - 1)
        .map(|end| between(distinct[end - 1], distinct[end]))
        .collect()
}

/// Where each bin but the last ends among the distinct values, which have these `weights`.
///
/// A bin ends when it weighs `size`, or when the next value would fill one alone.
fn bin_ends(weights: &[usize], size: usize) -> impl Iterator<Item = usize> {
    let mut filled = 0;
    weights.windows(2).zip(1..).filter_map(move |(pair, end)| {
        filled += pair[0];
        (filled >= size || pair[1] >= size).then(|| {
            filled = 0;
            end
        })
    })
}

/// A threshold that `low` does not exceed and `high` does. It is rounded, since the exact middle
/// would tell of the two rows.
fn between(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    let rounded = roundest_between(low.midpoint(middle), middle.midpoint(high));
    if rounded < high { rounded } else { low }
}

/// The levels below `count` that get a bin, in ascending order.
fn common_levels(values: impl Iterator<Item = f64>, count: usize) -> Vec<u32> {
    let mut seen: Vec<u32> =
        values.filter_map(level_of).filter(|&level| (level as usize) < count).collect();
    seen.sort_unstable();
    let mut runs: Vec<&[u32]> = seen.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| Reverse(run.len()));
    let mut levels: Vec<u32> = runs.iter().take(MOST_LEVELS).map(|run| run[0]).collect();
    levels.sort_unstable();
    levels
}
