//! How one column of a table becomes numbers.

use std::collections::HashMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::ranks::interpolated;
use crate::{Column, Error};

/// How an [`Encoder`](super::Encoder) treats one column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant tells of its fields")]
pub enum Coding {
    /// A number, or `fill` for a gap, less `offset` and over `unit`.
    Numeric {
        name: String,
        fill: f64,
        offset: f64,
        unit: f64,
        /// Whether an indicator of a gap follows.
        #[serde(default, skip_serializing_if = "Not::not")]
        marks_gaps: bool,
    },
    /// One indicator for each level and, with `other`, one more for every unseen level. That of the
    /// cell's level, or of level `fill` for a gap, is `height`.
    Categorical {
        name: String,
        levels: Vec<String>,
        fill: usize,
        height: f64,
        other: bool,
        /// Whether rare levels of the training rows were left to that further indicator.
        #[serde(default, skip_serializing_if = "Not::not")]
        pools: bool,
        #[serde(default, skip_serializing_if = "Not::not")]
        marks_gaps: bool,
    },
    /// A number's normal score, interpolated between values that have one.
    Ranked { name: String, knots: Vec<[f64; 2]> },
    /// A number as it is. A gap stays NaN.
    Raw { name: String },
    /// A level's place. A gap, or an unseen level, is NaN.
    Code { name: String, levels: Vec<String> },
}

/// One column that an [`Encoder`](super::Encoder) gives.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Term {
    /// The place of the table's column that it comes from.
    pub column: usize,
    /// What it says of that column.
    pub kind: TermKind,
    /// An encoded value is (value − `offset`) / `unit`, where an indicator's value is 0 or 1.
    pub offset: f64,
    /// See `offset`.
    pub unit: f64,
}

/// What a [`Term`] says of its column.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum TermKind {
    /// Its number, or its level's place.
    Value,
    /// Whether it has this level.
    Level(String),
    /// Whether it has a level that the training rows lacked.
    Unseen,
    /// Whether it has such a level, or one that too few of them had.
    Rare,
    /// Whether it is missing.
    Gap,
}

impl Coding {
    fn name(&self) -> &str {
        match self {
            Self::Numeric { name, .. }
            | Self::Categorical { name, .. }
            | Self::Raw { name }
            | Self::Ranked { name, .. }
            | Self::Code { name, .. } => name,
        }
    }

    fn levels(&self) -> Option<&[String]> {
        match self {
            Self::Categorical { levels, .. } | Self::Code { levels, .. } => Some(levels),
            Self::Numeric { .. } | Self::Raw { .. } | Self::Ranked { .. } => None,
        }
    }

    pub(super) fn column(&self) -> Column {
        match self.levels() {
            Some(levels) => Column::categorical(self.name(), levels.to_vec()),
            None => Column::numeric(self.name()),
        }
    }

    #[inline]
    pub(super) fn width(&self) -> usize {
        match self {
            Self::Numeric { marks_gaps, .. } => 1 + usize::from(*marks_gaps),
            Self::Categorical { levels, other, marks_gaps, .. } => {
                levels.len() + usize::from(*other) + usize::from(*marks_gaps)
            }
            Self::Raw { .. } | Self::Code { .. } | Self::Ranked { .. } => 1,
        }
    }

    pub(super) fn terms(&self, column: usize) -> Vec<Term> {
        let term = |kind: TermKind, offset: f64, unit: f64| Term { column, kind, offset, unit };
        let gap = |is_marked: bool| is_marked.then(|| term(TermKind::Gap, 0.0, 1.0));
        match self {
            Self::Numeric { offset, unit, marks_gaps, .. } => {
                [term(TermKind::Value, *offset, *unit)]
                    .into_iter()
                    .chain(gap(*marks_gaps))
                    .collect()
            }
            Self::Categorical { levels, height, other, pools, marks_gaps, .. } => {
                let kinds = levels.iter().cloned().map(TermKind::Level);
                let kinds = kinds.chain(other.then_some(if *pools {
                    TermKind::Rare
                } else {
                    TermKind::Unseen
                }));
                kinds.map(|kind| term(kind, 0.0, height.recip())).chain(gap(*marks_gaps)).collect()
            }
            Self::Raw { .. } | Self::Code { .. } | Self::Ranked { .. } => {
                vec![term(TermKind::Value, 0.0, 1.0)]
            }
        }
    }

    /// Whether a column's cells come out as they went in.
    pub(super) fn changes_nothing(&self, table_has_gaps: bool) -> bool {
        match self {
            Self::Numeric { offset: 0.0, unit: 1.0, marks_gaps: false, .. } => !table_has_gaps,
            Self::Raw { .. } => true,
            _ => false,
        }
    }

    /// For each level of a table's column, the slot that it has here.
    pub(super) fn slots(&self, place: usize, column: &Column) -> Result<Vec<Option<usize>>, Error> {
        let mismatch = |kind| Error::ColumnMismatch { place, column: self.name().to_owned(), kind };
        match (self.levels(), column.levels()) {
            (None, None) => Ok(Vec::new()),
            (Some(ours), Some(theirs)) => {
                let known: HashMap<&String, usize> = ours.iter().zip(0..).collect();
                let has_other = matches!(self, Self::Categorical { other: true, .. });
                let unseen = has_other.then_some(ours.len());
                Ok(theirs.iter().map(|level| known.get(level).copied().or(unseen)).collect())
            }
            (None, Some(_)) => Err(mismatch("numeric")),
            (Some(_), None) => Err(mismatch("categorical")),
        }
    }

    /// The encoded value of the training rows' mean, for a number.
    pub(super) fn centre(&self) -> Option<f64> {
        match self {
            Self::Numeric { fill, offset, unit, .. } => Some((fill - offset) / unit),
            _ => None,
        }
    }

    /// The number of its indicators of levels, of which a cell sets at most one.
    pub(super) fn indicators(&self) -> usize {
        match self {
            Self::Categorical { levels, other, .. } => levels.len() + usize::from(*other),
            _ => 0,
        }
    }

    /// What [`write`](Self::write) gives, less the centre, as entries of a row in which its own
    /// columns begin at `start`.
    #[inline]
    pub(super) fn push_entries(
        &self,
        cell: f64,
        slots: &[Option<usize>],
        start: usize,
        entries: &mut Vec<(usize, f64)>,
    ) {
        if let Self::Categorical { fill, height, marks_gaps, .. } = self {
            let slot = if cell.is_nan() { Some(*fill) } else { slots[cell as usize] };
            let slot = slot.filter(|&slot| slot < self.indicators());
            entries.extend(slot.map(|slot| (start + slot, *height)));
            entries
                .extend((*marks_gaps && cell.is_nan()).then_some((start + self.indicators(), 1.0)));
            return;
        }
        let mut values = [0.0; 2];
        self.write(cell, slots, &mut values);
        values[0] -= self.centre().unwrap_or(0.0);
        entries.extend((start..).zip(values).filter(|&(_, value)| value != 0.0));
    }

    /// What [`write`](Self::write) gives for a number, less what it gives for zero.
    #[inline]
    pub(super) fn push_changes_from_zero(
        &self,
        cell: f64,
        start: usize,
        entries: &mut Vec<(usize, f64)>,
    ) {
        if let Self::Ranked { knots, .. } = self {
            return entries.push((start, interpolated(knots, cell) - interpolated(knots, 0.0)));
        }
        let Self::Numeric { fill, unit, marks_gaps, .. } = self else {
            return entries.push((start, cell));
        };
        entries.push((start, if cell.is_nan() { *fill } else { cell } / unit));
        entries.extend((*marks_gaps && cell.is_nan()).then_some((start + 1, 1.0)));
    }

    /// Writes one cell into `out`, which is `width` zeros.
    #[inline]
    pub(super) fn write(&self, cell: f64, slots: &[Option<usize>], out: &mut [f64]) {
        let is_gap = cell.is_nan();
        match self {
            Self::Numeric { fill, offset, unit, marks_gaps, .. } => {
                out[0] = (if is_gap { *fill } else { cell } - offset) / unit;
                if *marks_gaps {
                    out[1] = f64::from(is_gap);
                }
            }
            Self::Categorical { fill, height, marks_gaps, .. } => {
                let slot = if is_gap { Some(*fill) } else { slots[cell as usize] };
                if let Some(indicator) = slot.and_then(|slot| out.get_mut(slot)) {
                    *indicator = *height;
                }
                if *marks_gaps {
                    out[out.len() - 1] = f64::from(is_gap);
                }
            }
            Self::Raw { .. } => out[0] = cell,
            Self::Ranked { knots, .. } => out[0] = interpolated(knots, cell),
            Self::Code { .. } => {
                let slot = if is_gap { None } else { slots[cell as usize] };
                out[0] = slot.map_or(f64::NAN, |slot| slot as f64);
            }
        }
    }
}
