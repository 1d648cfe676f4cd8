//! How the records of a text format hold their cells.

use crate::columns::cell::{Cell, without_guard};
use crate::columns::layout::{Field, Kind};
use crate::text::blocks::Position;
use crate::text::dialect::{Dialect, Quoting, Splitter};

/// The rules by which a file's records are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grammar {
    Delimited,
    /// Delimited, with comments after any `#`, and rows that may end early.
    Qiime,
    Arff(Comments),
    Libsvm,
}

/// Where a percent sign outside quotes starts a comment in ARFF.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comments {
    /// As in Weka.
    Anywhere,
    /// Only at the start of a word, since values such as `5%` may occur.
    AtWordStart,
}

/// All that must be known to cut a text into rows and cells.
#[derive(Debug, Clone)]
pub(crate) struct Syntax {
    pub(crate) grammar: Grammar,
    pub(crate) dialect: Dialect,
    /// The text that a copy of the file needs before its rows.
    pub(crate) preamble: String,
    /// Where the rows start.
    pub(crate) start: Position,
}

/// The next cell of a record, if there is one.
#[inline]
pub(super) fn next_cell<'a>(splitter: &mut Splitter<'a>) -> Result<Option<Cell<'a>>, String> {
    let is_quoted = splitter.is_at_quote();
    let Some(text) = splitter.next() else { return Ok(None) };
    let text = without_guard(text.map_err(|fault| fault.to_string())?);
    Ok(Some(if is_quoted {
        Cell::Text(text)
    } else if splitter.dialect.quoting == Quoting::Arff && matches!(&*text, "?" | "<null>") {
        Cell::Null
    } else {
        Cell::Bare(text)
    }))
}

/// The cells of one row.
pub(super) enum Cells<'a> {
    Dense(Splitter<'a>),
    /// Those that are absent at the end are missing.
    Ragged(Splitter<'a>),
    Sparse {
        /// Columns and their cells, the next one last.
        entries: Vec<(usize, Cell<'a>)>,
        fields: &'a [Field],
    },
}

impl<'a> Cells<'a> {
    pub(super) fn sparse(
        mut entries: Vec<(usize, Cell<'a>)>,
        fields: &'a [Field],
    ) -> Result<Self, String> {
        entries.sort_unstable_by_key(|(field, _)| std::cmp::Reverse(*field));
        if entries.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err("an index occurs twice in the row; give each feature one value".to_owned());
        }
        Ok(Self::Sparse { entries, fields })
    }

    /// Takes the next cell, which is number `place`, if it is a number that needs no further look.
    #[inline]
    pub(super) fn plain_number(&mut self, place: usize) -> Option<f64> {
        match self {
            Self::Dense(splitter) | Self::Ragged(splitter) => splitter.plain_number(),
            Self::Sparse { entries, fields } => {
                let omitted = entries.last().is_none_or(|(field, _)| *field != place);
                (omitted && matches!(fields[place].kind, Kind::Numeric | Kind::Whole))
                    .then_some(0.0)
            }
        }
    }

    /// The first place from `place` on that the row does not leave out.
    #[inline]
    pub(super) fn next_listed(&self, place: usize, width: usize) -> Option<usize> {
        match self {
            Self::Sparse { entries, .. } => entries.last().map(|(field, _)| *field),
            Self::Dense(_) | Self::Ragged(_) => Some(place),
        }
        .filter(|&field| field < width)
    }

    /// The next cell, which is number `place` from 0 of the `width` that a row must have.
    #[inline]
    pub(super) fn take(&mut self, place: usize, width: usize) -> Result<Cell<'a>, String> {
        match self {
            Self::Dense(splitter) => next_cell(splitter)?.ok_or_else(|| {
                format!(
                    "the row ends after {place} of the table's {width} columns; complete or remove it"
                )
            }),
            Self::Ragged(splitter) => Ok(next_cell(splitter)?.unwrap_or(Cell::Null)),
            Self::Sparse { entries, fields } => {
                if let Some((_, cell)) = entries.pop_if(|(field, _)| *field == place) {
                    return Ok(cell);
                }
                // What is omitted is zero, which for a nominal attribute is its first value.
                Ok(match &fields[place].kind {
                    Kind::Nominal(levels) => {
                        levels.first().map_or(Cell::Null, |level| Cell::Text(without_guard(level.into())))
                    }
                    Kind::SeemsText => Cell::Null,
                    _ => Cell::Whole(0),
                })
            }
        }
    }

    /// Checks that nothing but trailing separators is left.
    #[inline]
    pub(super) fn finish(self, width: usize) -> Result<(), String> {
        let (Self::Dense(mut splitter) | Self::Ragged(mut splitter)) = self else { return Ok(()) };
        if splitter.all(|cell| cell.is_ok_and(|cell| cell.is_empty())) {
            return Ok(());
        }
        Err(format!(
            "the row has more cells than the table's {width} columns; put quotes around a cell that holds the separator, or give --delimiter"
        ))
    }
}
