use std::collections::HashMap;
use std::str::FromStr;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use steelyard_linalg::{CowMatrix, Matrix};

use crate::{Column, Error, Table, choose};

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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Coding {
    Numeric {
        name: String,
        fill: f64,
        offset: f64,
        unit: f64,
    },
    /// One indicator for each level and, with `other`, one more for every unseen level.
    Categorical {
        name: String,
        levels: Vec<String>,
        fill: usize,
        height: f64,
        other: bool,
    },
}

impl Coding {
    fn width(&self) -> usize {
        match self {
            Self::Numeric { .. } => 1,
            Self::Categorical { levels, other, .. } => levels.len() + usize::from(*other),
        }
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

impl Encoder {
    /// Learns from `rows` of `table`.
    ///
    /// # Errors
    /// If a row is out of range, or a column's values are too large or too small to square.
    pub fn fit(table: &Table<'_>, rows: &[usize], scale: Scale) -> Result<Self, Error> {
        if let Some(&row) = rows.iter().find(|&&row| row >= table.rows()) {
            return Err(Error::NoSuchRow { row, rows: table.rows() });
        }
        let summary = Summary::of(table, rows);
        let count = table.columns().len() as f64;
        let coding = |(place, column): (usize, &Column)| {
            let name = column.name().to_owned();
            if let Some(levels) = column.levels() {
                let (levels, fill) = seen_levels(table, rows, place, levels);
                let other = scale == Scale::Gower;
                let height = if other { 0.5 / count } else { 1.0 };
                return Ok(Coding::Categorical { name, levels, fill, height, other });
            }
            let (fill, least) =
                (summary.mean[place], summary.least[place].min(summary.mean[place]));
            let range = summary.most[place].max(fill) - least;
            let spread = (summary.squares[place] / rows.len().max(1) as f64).sqrt();
            if !spread.is_finite() || (range > 0.0 && range < 1e-140) {
                return Err(Error::Magnitude(name));
            }
            let or_one = |unit: f64| if unit > 0.0 { unit } else { 1.0 };
            let (offset, unit) = match scale {
                Scale::ZScore => (fill, or_one(spread)),
                Scale::MinMax => (least, or_one(range)),
                Scale::None => (0.0, 1.0),
                Scale::Gower => (least, or_one(range) * count),
            };
            Ok(Coding::Numeric { name, fill, offset, unit })
        };
        let codings = table.columns().iter().enumerate().map(coding).collect::<Result<_, _>>()?;
        Ok(Self { codings })
    }

    /// The columns that it takes, with the levels that it has seen.
    pub fn columns(&self) -> Vec<Column> {
        let column = |coding: &Coding| match coding {
            Coding::Numeric { name, .. } => Column::numeric(name),
            Coding::Categorical { name, levels, .. } => Column::categorical(name, levels.clone()),
        };
        self.codings.iter().map(column).collect()
    }

    /// The number of columns that it gives.
    pub fn width(&self) -> usize {
        self.codings.iter().map(Coding::width).sum()
    }

    /// The names of the columns that it gives: `name`, or `name=level` for an indicator.
    pub fn names(&self) -> Vec<String> {
        let names = |coding: &Coding| match coding {
            Coding::Numeric { name, .. } => vec![name.clone()],
            Coding::Categorical { name, levels, other, .. } => {
                let levels = levels.iter().map(String::as_str).chain(other.then_some("(unseen)"));
                levels.map(|level| format!("{name}={level}")).collect()
            }
        };
        self.codings.iter().flat_map(names).collect()
    }

    /// Encodes every row of `table`, matching categories by name. If nothing would change, the
    /// table's own cells are returned uncopied.
    ///
    /// # Errors
    /// If the table's columns differ in number or kind from those fitted on.
    pub fn encode<'t>(&self, table: &'t Table<'_>) -> Result<CowMatrix<'t>, Error> {
        let slots = self.slots(table)?;
        let (cells, width) = (table.cells(), self.width());
        let unchanged =
            |coding: &Coding| matches!(coding, Coding::Numeric { offset: 0.0, unit: 1.0, .. });
        if table.is_plain() && self.codings.iter().all(unchanged) {
            return Ok(cells.into());
        }
        let mut encoded = Matrix::zeros(table.rows(), width);
        let tasks = encoded.values_mut().par_chunks_mut(TASK * width.max(1));
        tasks.enumerate().for_each(|(task, rows)| {
            for (row, out) in rows.chunks_exact_mut(width).enumerate() {
                self.encode_row(cells.row(task * TASK + row), &slots, out);
            }
        });
        Ok(encoded.into())
    }

    #[inline]
    fn encode_row(&self, cells: &[f64], slots: &[Vec<Option<usize>>], out: &mut [f64]) {
        let mut start = 0;
        for ((coding, &cell), slots) in self.codings.iter().zip(cells).zip(slots) {
            match coding {
                Coding::Numeric { fill, offset, unit, .. } => {
                    out[start] = (if cell.is_nan() { *fill } else { cell } - offset) / unit;
                }
                Coding::Categorical { fill, height, .. } => {
                    let slot = if cell.is_nan() { Some(*fill) } else { slots[cell as usize] };
                    if let Some(slot) = slot.filter(|&slot| slot < coding.width()) {
                        out[start + slot] = *height;
                    }
                }
            }
            start += coding.width();
        }
    }

    /// For each column of `table`, the indicator that each of its levels sets.
    fn slots(&self, table: &Table<'_>) -> Result<Vec<Vec<Option<usize>>>, Error> {
        let (expected, found) = (self.codings.len(), table.columns().len());
        if expected != found {
            return Err(Error::Length { what: "columns", expected, found });
        }
        let slots = |(place, (coding, column)): (usize, (&Coding, &Column))| match (
            coding,
            column.levels(),
        ) {
            (Coding::Numeric { .. }, None) => Ok(Vec::new()),
            (Coding::Categorical { levels, other, .. }, Some(theirs)) => {
                let known: HashMap<&String, usize> = levels.iter().zip(0..).collect();
                let unseen = other.then_some(levels.len());
                Ok(theirs.iter().map(|level| known.get(level).copied().or(unseen)).collect())
            }
            (Coding::Numeric { name, .. }, Some(_)) => {
                Err(Error::ColumnMismatch { place, column: name.clone(), kind: "numeric" })
            }
            (Coding::Categorical { name, .. }, None) => {
                Err(Error::ColumnMismatch { place, column: name.clone(), kind: "categorical" })
            }
        };
        self.codings.iter().zip(table.columns()).enumerate().map(slots).collect()
    }
}

/// The levels that occur in `rows`, and the place of the commonest among them.
fn seen_levels(
    table: &Table<'_>,
    rows: &[usize],
    place: usize,
    levels: &[String],
) -> (Vec<String>, usize) {
    let mut counts = vec![0_usize; levels.len()];
    for cell in rows.iter().map(|&row| table.cells().row(row)[place]).filter(|cell| !cell.is_nan())
    {
        counts[cell as usize] += 1;
    }
    let seen: Vec<usize> = (0..levels.len()).filter(|&level| counts[level] > 0).collect();
    let commonest = (0..seen.len()).rev().max_by_key(|&slot| counts[seen[slot]]).unwrap_or(0);
    (seen.iter().map(|&level| levels[level].clone()).collect(), commonest)
}

/// Each column's extremes, mean and sum of squares, over the cells that are present.
struct Summary {
    least: Vec<f64>,
    most: Vec<f64>,
    mean: Vec<f64>,
    squares: Vec<f64>,
}

impl Summary {
    fn of(table: &Table<'_>, rows: &[usize]) -> Self {
        let (cells, width) = (table.cells(), table.columns().len());
        let (mut least, mut most) = (vec![f64::INFINITY; width], vec![f64::NEG_INFINITY; width]);
        let (mut sums, mut counts) = (vec![0.0; width], vec![0.0; width]);
        for row in rows.iter().map(|&row| &cells.row(row)[..width]) {
            for j in 0..width {
                least[j] = if row[j] < least[j] { row[j] } else { least[j] };
                most[j] = if row[j] > most[j] { row[j] } else { most[j] };
                sums[j] += if row[j].is_nan() { 0.0 } else { row[j] };
                counts[j] += if row[j].is_nan() { 0.0 } else { 1.0 };
            }
        }
        // Clamping makes a constant column's mean exact.
        let mean = |j: usize| {
            if counts[j] > 0.0 { (sums[j] / counts[j]).max(least[j]).min(most[j]) } else { 0.0 }
        };
        let mean: Vec<f64> = (0..width).map(mean).collect();
        let mut squares = vec![0.0; width];
        for &row in rows {
            for ((sum, cell), mean) in squares.iter_mut().zip(cells.row(row)).zip(&mean) {
                *sum += if cell.is_nan() { 0.0 } else { (cell - mean) * (cell - mean) };
            }
        }
        Self { least, most, mean, squares }
    }
}
