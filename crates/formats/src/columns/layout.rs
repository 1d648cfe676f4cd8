//! What a file says about its columns, before their cells are read.

use std::borrow::Cow;

use super::cell::{Cell, Gaps, Meaning};
use crate::error::{Place, Result};
use crate::text::number::Notation;
use crate::{Decimal, Format};

/// More columns than any method here could use.
pub(crate) const MAX_COLUMNS: usize = 1 << 20;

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
    /// The file declares categories, without listing them.
    Categories,
    /// It holds lists or the like, which cannot be read.
    Nested,
}

/// The type of a column that is read as text, for writing it again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "only Parquet has these types"))]
pub(crate) enum StoredType {
    Boolean,
    Unsigned,
    Date,
    LocalTimestamp,
    UtcTimestamp,
}

/// A column of a file, whether or not it becomes a feature.
#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub(crate) name: String,
    /// Whether the name is the file's own and not `x1`, `x2` and so on.
    pub(crate) named: bool,
    pub(crate) kind: Kind,
    /// Whether the file declares that it names the rows, as pandas' index and QIIME's IDs do.
    pub(crate) is_index: bool,
    #[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "only Parquet keeps it"))]
    pub(crate) stored_type: Option<StoredType>,
    /// How the file says that its dates are written, for `strptime`.
    pub(crate) date_format: Option<String>,
}

impl Field {
    pub(crate) fn named(name: impl Into<String>, kind: Kind) -> Self {
        Self {
            name: name.into(),
            named: true,
            kind,
            is_index: false,
            stored_type: None,
            date_format: None,
        }
    }

    pub(crate) fn unnamed(place: usize, kind: Kind) -> Self {
        Self { named: false, ..Self::named(format!("x{}", place + 1), kind) }
    }
}

/// A table's columns, and how their cells are spelled.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub(crate) format: Format,
    pub(crate) fields: Vec<Field>,
    /// The column that the format itself calls the label.
    pub(crate) own_label: Option<usize>,
    pub(crate) notation: Notation,
    pub(crate) gaps: Gaps,
    /// What `--decimal` and `--date-format` give.
    pub(crate) stated_decimal: Option<Decimal>,
    pub(crate) stated_date_format: Option<String>,
    /// Whether the file puts all text in quotes, as R does, so that a bare `NA` is surely a gap.
    pub(crate) quotes_text: bool,
    /// Whether pandas declares an index that counts the rows, and so has no column.
    pub(crate) has_range_index: bool,
    /// The empty rows among a sheet's rows of data. Those of a text are counted as it is read.
    pub(crate) empty_rows: usize,
    /// Whether its rows list only the cells that are not zero, and are best stored so.
    pub(crate) is_sparse: bool,
    pub(crate) notices: Vec<String>,
}

impl Layout {
    pub(crate) fn new(format: Format, fields: Vec<Field>) -> Self {
        Self {
            format,
            fields,
            own_label: None,
            notation: Notation::POINT,
            gaps: Gaps::default(),
            stated_decimal: None,
            stated_date_format: None,
            quotes_text: false,
            has_range_index: false,
            empty_rows: 0,
            is_sparse: false,
            notices: Vec::new(),
        }
    }

    /// Looks at every field if there is no header, so it must stay out of loops over them.
    pub(crate) fn has_names(&self) -> bool {
        self.fields.iter().any(|field| field.named)
    }

    /// A cell as text, and what it stands for in its column.
    #[inline]
    pub(crate) fn spell<'a>(&self, field: usize, cell: &'a Cell) -> (Cow<'a, str>, Meaning) {
        let text: Cow<str> = match cell {
            Cell::Null => "".into(),
            Cell::Number(value) if value.is_nan() => "".into(),
            Cell::Number(value) => self.notation.spell(*value).into(),
            Cell::Whole(value) => value.to_string().into(),
            Cell::Text(text) | Cell::Bare(text) => Cow::Borrowed(text),
        };
        let meaning =
            match (self.gaps.meaning(cell, &text, self.notation), &self.fields[field].kind) {
                (Meaning::Value, _) => Meaning::Value,
                // A declared category is one, however it is spelled.
                (_, Kind::Nominal(levels)) if !self.gaps.are_stated() && !text.is_empty() => {
                    if levels.iter().any(|level| *level == text) {
                        Meaning::Value
                    } else {
                        Meaning::Gap
                    }
                }
                (meaning, _) => meaning,
            };
        (text, meaning)
    }

    /// What a user calls a column: its name or, without one, its number.
    pub(crate) fn column_title(&self, field: usize) -> String {
        let column = &self.fields[field];
        if column.named { column.name.clone() } else { (field + 1).to_string() }
    }
}
