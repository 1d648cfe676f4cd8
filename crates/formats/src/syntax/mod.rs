//! What each text format says about its columns, and how its records hold cells.

pub(crate) mod arff;
pub(crate) mod delimited;
pub(crate) mod header;
pub(crate) mod libsvm;

use std::borrow::Cow;

use crate::error::{Place, Result};
use crate::text::blocks::Position;
use crate::text::dialect::{Dialect, Splitter};
use crate::text::number::Notation;
use crate::{Delimiter, Format};

/// More columns than any method here could use.
const MAX_COLUMNS: usize = 1 << 20;

pub(crate) fn check_width(columns: usize, file: Place) -> Result<()> {
    if columns <= MAX_COLUMNS {
        return Ok(());
    }
    Err(file.too_large(format!("it has {columns} columns, and a table may have {MAX_COLUMNS}; check that each row is one object, or select fewer features")))
}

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
    /// The file declares whole numbers.
    Whole,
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
    /// The layout of the CSV that a binary table is rendered as.
    pub(crate) fn rendered(format: Format, fields: Vec<Field>) -> Self {
        Self {
            format,
            dialect: Dialect::CSV,
            notation: Notation::POINT,
            fields,
            own_label: None,
            preamble: String::new(),
            start: Position::START,
            notices: Vec::new(),
        }
    }

    /// Looks at every field if there is no header, so it must stay out of loops over them.
    pub(crate) fn has_names(&self) -> bool {
        self.fields.iter().any(|field| field.named)
    }

    /// Whether a record is a row of data, and neither blank nor a comment.
    #[inline]
    pub(crate) fn is_row(&self, record: &str) -> bool {
        match self.format {
            Format::Arff | Format::Keel => arff::is_row(record),
            Format::Libsvm => libsvm::is_row(record),
            _ => !self.dialect.is_blank(record) && !self.is_comment(record),
        }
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
        match self.format {
            Format::Arff | Format::Keel => arff::cells(self, record),
            Format::Libsvm => libsvm::cells(self, record),
            _ => Ok(Cells::Dense(self.dialect.split(record))),
        }
    }
}

/// The cells of one row.
pub(crate) enum Cells<'a> {
    Dense(Splitter<'a>),
    Sparse {
        /// Columns and their cells, the next one last.
        entries: Vec<(usize, Cow<'a, str>)>,
        fields: &'a [Field],
    },
}

impl<'a> Cells<'a> {
    fn sparse(
        mut entries: Vec<(usize, Cow<'a, str>)>,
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
    pub(crate) fn plain_number(&mut self, place: usize) -> Option<f64> {
        match self {
            Self::Dense(splitter) => splitter.plain_number(),
            Self::Sparse { entries, fields } => {
                let omitted = entries.last().is_none_or(|(field, _)| *field != place);
                (omitted && matches!(fields[place].kind, Kind::Numeric | Kind::Whole))
                    .then_some(0.0)
            }
        }
    }

    /// The next cell, which is number `place` from 0 of the `width` that a row must have.
    #[inline]
    pub(crate) fn take(&mut self, place: usize, width: usize) -> Result<Cow<'a, str>, String> {
        let cell = match self {
            Self::Dense(splitter) => splitter.next().transpose().map_err(|e| e.to_string())?,
            Self::Sparse { entries, fields } => {
                let written = entries.pop_if(|(field, _)| *field == place).map(|(_, cell)| cell);
                // What is omitted is zero, which for a nominal attribute is its first value.
                written.or(Some(match &fields[place].kind {
                    Kind::Nominal(levels) => levels.first().map_or("", String::as_str).into(),
                    Kind::SeemsText => "".into(),
                    _ => "0".into(),
                }))
            }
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
        let Self::Dense(mut splitter) = self else { return Ok(()) };
        if splitter.all(|cell| cell.is_ok_and(|cell| cell.is_empty())) {
            return Ok(());
        }
        Err(format!(
            "the row has more cells than the table's {width} columns; put quotes around a cell that holds the separator, or give --delimiter"
        ))
    }
}
