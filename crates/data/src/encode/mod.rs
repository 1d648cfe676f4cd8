mod coding;
mod ranks;
mod sparse;
mod summary;

use std::str::FromStr;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use steelyard_linalg::{CowMatrix, Matrix};

pub use self::coding::{Coding, Term, TermKind};
use self::summary::{Rows, Summary};
use crate::{Column, Error, Table, choose};

/// A column whose range is above 0 and below this has squares too small to hold.
const LEAST_RANGE: f64 = 1e-140;
/// A column with more levels than this may hold names, and has its rare ones pooled.
const MOST_UNPOOLED: usize = 20;
/// Rows encoded by one task.
const TASK: usize = 4096;

/// How numeric columns are scaled. Indicators of categories stay 0 or 1, except under `Gower`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Scale {
    /// To mean 0 and standard deviation 1 (divisor n).
    #[default]
    ZScore,
    /// To the range from 0 to 1.
    MinMax,
    /// Left as they are.
    None,
    /// So that the Manhattan distance between encoded rows is Gower's: the mean over columns of
    /// a numeric gap as a share of the range, or of 1 for unequal categories.
    Gower,
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose(
            "scale",
            name,
            &[("zscore", Self::ZScore), ("minmax", Self::MinMax), ("none", Self::None)],
        )
    }
}

/// Turns a table into numbers: imputes, gives each category an indicator, and scales.
///
/// It learns from the rows that it is fitted on and no others. A missing number becomes their
/// mean and a missing category their commonest; a category that they lack sets no indicator.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Encoder {
    codings: Vec<Coding>,
}

fn checked_rows<'a>(
    table: &'a Table<'a>,
    indices: &'a [usize],
    weights: Option<&'a [f64]>,
) -> Result<Rows<'a>, Error> {
    if let Some(&row) = indices.iter().find(|&&row| row >= table.rows()) {
        return Err(Error::NoSuchRow { row, rows: table.rows() });
    }
    match weights.map(<[f64]>::len) {
        Some(found) if found != table.rows() => {
            Err(Error::Length { what: "weights", expected: table.rows(), found })
        }
        _ => Ok(Rows { table, indices, weights }),
    }
}

impl Encoder {
    /// Learns from `rows` of `table`.
    ///
    /// # Errors
    /// If a row is out of range, or a column's values are too large or too small to square.
    pub fn fit(table: &Table<'_>, rows: &[usize], scale: Scale) -> Result<Self, Error> {
        Self::fit_weighted(table, rows, None, scale)
    }

    /// As [`fit`](Self::fit). `weights` has one for each row of the table, and a weight counts as
    /// that many copies.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), and if the weights are too few or too many.
    pub fn fit_weighted(
        table: &Table<'_>,
        rows: &[usize],
        weights: Option<&[f64]>,
        scale: Scale,
    ) -> Result<Self, Error> {
        let rows = checked_rows(table, rows, weights)?;
        let summary = Summary::of(rows);
        let count = table.columns().len() as f64;
        let coding = |(place, column): (usize, &Column)| {
            let (name, marks_gaps) = (column.name().to_owned(), false);
            if let Some(levels) = column.levels() {
                let (levels, fill) = rows.seen_levels(place, levels);
                let other = scale == Scale::Gower;
                let height = if other { 0.5 / count } else { 1.0 };
                return Ok(Coding::Categorical {
                    name,
                    levels,
                    fill,
                    height,
                    other,
                    pools: false,
                    marks_gaps,
                });
            }
            let (fill, spread) = (summary.mean[place], summary.spread[place]);
            let least = summary.least[place].min(fill);
            let range = summary.most[place].max(fill) - least;
            if !spread.is_finite() || (range > 0.0 && range < LEAST_RANGE) {
                return Err(Error::Magnitude(name));
            }
            let or_one = |unit: f64| if unit > 0.0 { unit } else { 1.0 };
            let (offset, unit) = match scale {
                Scale::ZScore => (fill, or_one(spread)),
                Scale::MinMax => (least, or_one(range)),
                Scale::None => (0.0, 1.0),
                Scale::Gower => (least, or_one(range) * count),
            };
            Ok(Coding::Numeric { name, fill, offset, unit, marks_gaps })
        };
        let codings = table.columns().iter().enumerate().map(coding).collect::<Result<_, _>>()?;
        Ok(Self { codings })
    }

    /// An encoder for trees, which gives one column for each. Numbers and gaps stay as they are. A
    /// category becomes its place among the levels that `rows` have, or a gap if they lack it.
    ///
    /// # Errors
    /// If a row is out of range.
    pub fn fit_codes(table: &Table<'_>, rows: &[usize]) -> Result<Self, Error> {
        let rows = checked_rows(table, rows, None)?;
        let coding = |(place, column): (usize, &Column)| {
            let name = column.name().to_owned();
            match column.levels() {
                Some(levels) => Coding::Code { name, levels: rows.seen_levels(place, levels).0 },
                None => Coding::Raw { name },
            }
        };
        Ok(Self { codings: table.columns().iter().enumerate().map(coding).collect() })
    }

    /// Adds an indicator of a gap after each column that has a gap among `rows`.
    ///
    /// # Errors
    /// If a row is out of range, or the table has other columns.
    pub fn marking_gaps(mut self, table: &Table<'_>, rows: &[usize]) -> Result<Self, Error> {
        self.slots(table)?;
        let rows = checked_rows(table, rows, None)?;
        let has_gaps = rows.columns_with_gaps();
        for (place, coding) in self.codings.iter_mut().enumerate() {
            if let Coding::Numeric { marks_gaps, .. } | Coding::Categorical { marks_gaps, .. } =
                coding
            {
                *marks_gaps = has_gaps[place];
            }
        }
        Ok(self)
    }

    /// In each column of over 20 levels, forgets those that fewer than `min_rows` of `rows` have. They
    /// then count as one with unseen levels.
    ///
    /// # Errors
    /// If a row is out of range, or the table has other columns.
    pub fn pooling_rare_levels(
        mut self,
        table: &Table<'_>,
        rows: &[usize],
        min_rows: usize,
    ) -> Result<Self, Error> {
        let slots = self.slots(table)?;
        checked_rows(table, rows, None)?;
        for (column, coding) in self.codings.iter_mut().enumerate() {
            let (Coding::Categorical { levels, .. } | Coding::Code { levels, .. }) = coding else {
                continue;
            };
            if levels.len() <= MOST_UNPOOLED {
                continue;
            }
            let mut counts = vec![0; levels.len() + 1];
            let cells =
                rows.iter().map(|&row| table.cell(row, column)).filter(|cell| !cell.is_nan());
            cells
                .filter_map(|cell| slots[column][cell as usize])
                .for_each(|slot| counts[slot] += 1);
            let kept: Vec<usize> =
                (0..levels.len()).filter(|&slot| counts[slot] >= min_rows).collect();
            let is_changed = kept.len() < levels.len();
            *levels = kept.iter().map(|&slot| levels[slot].clone()).collect();
            if let (Coding::Categorical { fill, other, pools, .. }, true) = (coding, is_changed) {
                *fill = kept.binary_search(fill).unwrap_or(kept.len());
                (*other, *pools) = (true, true);
            }
        }
        Ok(self)
    }

    /// Scales each column of numbers to the normal scores of its ranks among `rows`. The quantiles
    /// that it keeps are rounded so as to tell of no fewer than `min_rows` rows.
    ///
    /// # Errors
    /// If a row is out of range, or the table has other columns.
    pub fn ranking(
        mut self,
        table: &Table<'_>,
        rows: &[usize],
        min_rows: usize,
    ) -> Result<Self, Error> {
        self.slots(table)?;
        checked_rows(table, rows, None)?;
        for (column, coding) in self.codings.iter_mut().enumerate() {
            if let Coding::Numeric { name, .. } = coding {
                let knots =
                    ranks::knots(rows.iter().map(|&row| table.cell(row, column)), min_rows.max(1));
                *coding = Coding::Ranked { name: std::mem::take(name), knots };
            }
        }
        Ok(self)
    }

    /// The columns that it takes, with the levels that it has seen.
    pub fn columns(&self) -> Vec<Column> {
        self.codings.iter().map(Coding::column).collect()
    }

    /// The number of columns that it gives.
    pub fn width(&self) -> usize {
        self.codings.iter().map(Coding::width).sum()
    }

    /// What each column that it gives stands for.
    pub fn terms(&self) -> Vec<Term> {
        self.codings.iter().enumerate().flat_map(|(place, coding)| coding.terms(place)).collect()
    }

    /// The names of the columns that it gives: `name`, or `name=level` for an indicator.
    pub fn names(&self) -> Vec<String> {
        let columns = self.columns();
        let name = |term: Term| {
            let name = columns[term.column].name();
            match term.kind {
                TermKind::Value => name.to_owned(),
                TermKind::Level(level) => format!("{name}={level}"),
                TermKind::Unseen => format!("{name}=(unseen)"),
                TermKind::Rare => format!("{name}=(rare)"),
                TermKind::Gap => format!("{name}=(missing)"),
            }
        };
        self.terms().into_iter().map(name).collect()
    }

    /// Encodes every row of `table`, matching categories by name. If nothing would change, the
    /// table's own cells are returned uncopied.
    ///
    /// # Errors
    /// If the table's columns differ in number or kind from those fitted on.
    pub fn encode<'t>(&self, table: &'t Table<'_>) -> Result<CowMatrix<'t>, Error> {
        let slots = self.slots(table)?;
        let (width, has_gaps) = (self.width(), table.missing() > 0);
        if self.codings.iter().all(|coding| coding.changes_nothing(has_gaps)) {
            return Ok(table.cells().into());
        }
        let mut encoded = Matrix::zeros(table.rows(), width);
        let tasks = encoded.values_mut().par_chunks_mut(TASK * width.max(1));
        tasks.enumerate().for_each(|(task, rows)| {
            for (row, out) in rows.chunks_exact_mut(width).enumerate() {
                let row = task * TASK + row;
                match table.sparse_cells() {
                    Some(cells) => self.encode_row(cells.to_dense(&[row]).row(0), &slots, out),
                    None => self.encode_row(table.cells().row(row), &slots, out),
                }
            }
        });
        Ok(encoded.into())
    }

    /// How it treats each column that it takes.
    pub fn codings(&self) -> &[Coding] {
        &self.codings
    }

    /// The number of columns that it takes.
    pub fn input_width(&self) -> usize {
        self.codings.len()
    }

    #[inline]
    fn encode_row(&self, cells: &[f64], slots: &[Vec<Option<usize>>], mut out: &mut [f64]) {
        for ((coding, &cell), slots) in self.codings.iter().zip(cells).zip(slots) {
            let (own, rest) = out.split_at_mut(coding.width());
            coding.write(cell, slots, own);
            out = rest;
        }
    }

    /// For each column of `table`, the slot that each of its levels has.
    fn slots(&self, table: &Table<'_>) -> Result<Vec<Vec<Option<usize>>>, Error> {
        let (expected, found) = (self.codings.len(), table.columns().len());
        if expected != found {
            return Err(Error::Length { what: "columns", expected, found });
        }
        let pairs = self.codings.iter().zip(table.columns()).enumerate();
        pairs.map(|(place, (coding, column))| coding.slots(place, column)).collect()
    }
}
