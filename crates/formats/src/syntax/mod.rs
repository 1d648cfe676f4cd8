//! What each text format says about its columns, and how its records hold cells.

pub(crate) mod delimited;
pub(crate) mod header;

use std::borrow::Cow;

use crate::text::blocks::Position;
use crate::text::dialect::{Dialect, Splitter};
use crate::text::number::Notation;
use crate::{Delimiter, Format};

/// What is known of a column before its cells are read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The first rows hold mostly numbers, or nothing.
    SeemsNumeric,
    /// The first rows hold mostly words.
    SeemsText,
    /// It has no name, and no cells in the first rows.
    SeemsBlank,
    /// The file declares numbers.
    Numeric,
    /// The file declares these categories.
    Nominal(Vec<String>),
    /// The file declares that it is neither an input nor the output.
    Unused,
}

/// A column of a file, whether or not it becomes a feature.
#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub(crate) name: String,
    /// Whether the name is the file's own and not `x1`, `x2` and so on.
    pub(crate) named: bool,
    pub(crate) kind: Kind,
}

impl Field {
    pub(crate) fn unnamed(place: usize, kind: Kind) -> Self {
        Self { name: format!("x{}", place + 1), named: false, kind }
    }
}

/// All that must be known to read a table's rows.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub(crate) format: Format,
    pub(crate) dialect: Dialect,
    pub(crate) notation: Notation,
    pub(crate) fields: Vec<Field>,
    /// The column that the format itself calls the label.
    pub(crate) own_label: Option<usize>,
    /// The text that a copy of the file needs before its rows.
    pub(crate) preamble: String,
    /// Where the rows start.
    pub(crate) start: Position,
    pub(crate) notices: Vec<String>,
}

impl Layout {
    pub(crate) fn has_names(&self) -> bool {
        self.fields.iter().any(|field| field.named)
    }

    /// Whether a record is a row of data, and neither blank nor a comment.
    #[inline]
    pub(crate) fn is_row(&self, record: &str) -> bool {
        !self.dialect.is_blank(record) && !self.is_comment(record)
    }

    fn is_comment(&self, record: &str) -> bool {
        // A row may start with #, as in #N/A or an ID, so it takes more to make a comment.
        let lacks_cells = || {
            self.dialect.delimiter == Delimiter::Space
                || self.dialect.split(record).count() != self.fields.len()
        };
        record.starts_with("#q2:") || (delimited::is_remark(record) && lacks_cells())
    }

    /// A row's cells, or what is wrong with it.
    #[inline]
    pub(crate) fn cells<'a>(&'a self, record: &'a str) -> Result<Cells<'a>, String> {
        Ok(Cells::Split(self.dialect.split(record)))
    }
}

/// The cells of one row.
pub(crate) enum Cells<'a> {
    Split(Splitter<'a>),
}

impl<'a> Cells<'a> {
    /// See [`Splitter::plain_number`].
    #[inline]
    pub(crate) fn plain_number(&mut self) -> Option<f64> {
        match self {
            Self::Split(splitter) => splitter.plain_number(),
        }
    }

    /// The next cell, which is number `place` from 0 of the `width` that a row must have.
    #[inline]
    pub(crate) fn take(&mut self, place: usize, width: usize) -> Result<Cow<'a, str>, String> {
        let cell = match self {
            Self::Split(splitter) => splitter.next().transpose().map_err(|e| e.to_string())?,
        };
        cell.ok_or_else(|| {
            format!(
                "the row ends after {place} of the table's {width} columns; complete or remove it"
            )
        })
    }

    /// Checks that nothing but trailing separators is left.
    #[inline]
    pub(crate) fn finish(self, width: usize) -> Result<(), String> {
        let Self::Split(mut splitter) = self;
        if splitter.all(|cell| cell.is_ok_and(|cell| cell.is_empty())) {
            return Ok(());
        }
        Err(format!(
            "the row has more cells than the table's {width} columns; put quotes around a cell that holds the separator, or give --delimiter"
        ))
    }
}
