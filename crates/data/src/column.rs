//! What is known of a feature apart from its cells.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::{Documents, roundest_between};

/// What a column's cells stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnKind {
    /// Numbers.
    Numeric,
    /// Positions among the column's levels.
    Categorical,
    /// Days since 1970.
    Date,
    /// The date that orders the rows. Only its distance from the other dates is a feature.
    Time,
    /// Positions among the column's levels, which are sentences.
    Text,
}

impl ColumnKind {
    /// Whether the cells are days since 1970.
    pub fn is_date(self) -> bool {
        matches!(self, Self::Date | Self::Time)
    }

    /// `numeric`, `categorical`, `date` or `text`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Numeric => "numeric",
            Self::Categorical => "categorical",
            Self::Date | Self::Time => "date",
            Self::Text => "text",
        }
    }
}

/// The days since 1970 of 1753-01-01, 1899-12-30, 1899-12-31, 1900-01-01 and 9999-12-31, which databases and
/// sheets store for "none".
pub const PLACEHOLDER_DAYS: [f64; 5] = [-79_257.0, -25_569.0, -25_568.0, -25_567.0, 2_932_896.0];

/// How a column's cells were written, so that those of new rows can be read alike.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Spelling {
    /// The decimal mark of amounts such as `1.234,50 €`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decimal_mark: Option<char>,
    /// The currency of such amounts, `%`, or `:` for times of day.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The format of dates, for `strptime`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date_format: Option<String>,
    /// Whether several dates lie before 1950, so that a year of two digits is not read as one to come.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reaches_far_back: bool,
    /// The numbers that stand for minus and plus infinity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub infinities: Option<[f64; 2]>,
}

impl Spelling {
    /// Round numbers that lie beyond each end of some finite `values`, to stand for the infinities.
    pub fn beyond(values: impl Iterator<Item = f64>) -> [f64; 2] {
        let widen = |[least, most]: [f64; 2], value: f64| [least.min(value), most.max(value)];
        let [least, most] =
            values.filter(|value| value.is_finite()).fold([f64::MAX, f64::MIN], widen);
        if least > most {
            return [-1.0, 1.0];
        }
        let range = if least < most { most - least } else { most.abs().max(1.0) };
        [
            roundest_between(least - range, least - range / 10.0),
            roundest_between(most + range / 10.0, most + range),
        ]
    }
}

/// A column without its levels, which a model may not be free to keep.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// Its name.
    pub name: String,
    /// What its cells stand for.
    pub kind: ColumnKind,
    /// How they were written.
    #[serde(flatten)]
    pub spelling: Spelling,
}

/// A feature's name, its kind and, if it has any, its levels.
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    heading: Heading,
    levels: Option<Arc<Levels>>,
}

#[derive(Debug)]
struct Levels {
    values: Vec<String>,
    /// Every split reads the same words, so text is cut into them once.
    documents: OnceLock<Documents>,
}

impl PartialEq for Levels {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl Column {
    /// A column of any kind. One of categories or of text has no levels yet.
    pub fn new(name: impl Into<String>, kind: ColumnKind) -> Self {
        Heading { name: name.into(), kind, spelling: Spelling::default() }.into()
    }

    /// A column of numbers.
    pub fn numeric(name: impl Into<String>) -> Self {
        Self::new(name, ColumnKind::Numeric)
    }

    /// A column whose cells are positions in `levels`.
    pub fn categorical(name: impl Into<String>, levels: Vec<String>) -> Self {
        Self::new(name, ColumnKind::Categorical).with_levels(levels)
    }

    /// A column whose cells are days since 1970.
    pub fn date(name: impl Into<String>) -> Self {
        Self::new(name, ColumnKind::Date)
    }

    /// A column whose cells are positions in `texts`.
    pub fn text(name: impl Into<String>, texts: Vec<String>) -> Self {
        Self::new(name, ColumnKind::Text).with_levels(texts)
    }

    /// The same column of categories or of text, with other levels.
    #[must_use]
    pub fn with_levels(self, values: Vec<String>) -> Self {
        Self {
            levels: self.levels.map(|_| Levels { values, documents: OnceLock::new() }.into()),
            ..self
        }
    }

    /// The same column, whose cells were written so.
    #[must_use]
    pub fn with_spelling(mut self, spelling: Spelling) -> Self {
        self.heading.spelling = spelling;
        self
    }

    /// The same column of numbers with `stand_ins` for the infinities, unless it has its own.
    #[must_use]
    pub fn or_with_infinities(mut self, stand_ins: impl FnOnce() -> Option<[f64; 2]>) -> Self {
        if self.kind() == ColumnKind::Numeric {
            self.heading.spelling.infinities = self.spelling().infinities.or_else(stand_ins);
        }
        self
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.heading.name
    }

    /// What its cells stand for.
    #[inline]
    pub fn kind(&self) -> ColumnKind {
        self.heading.kind
    }

    /// How they were written.
    pub fn spelling(&self) -> &Spelling {
        &self.heading.spelling
    }

    /// All but its levels.
    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    /// The levels of a column of categories or of text.
    #[inline]
    pub fn levels(&self) -> Option<&[String]> {
        self.levels.as_ref().map(|levels| &levels.values[..])
    }

    /// The levels of a column of categories alone.
    pub fn categories(&self) -> Option<&[String]> {
        self.levels().filter(|_| self.kind() == ColumnKind::Categorical)
    }

    /// The words of each level.
    pub fn documents(&self) -> Option<&Documents> {
        let levels = self.levels.as_ref()?;
        Some(levels.documents.get_or_init(|| Documents::of(&levels.values)))
    }

    /// About how many columns it becomes, once each category has its own.
    pub fn encoded_width(&self) -> usize {
        match self.kind() {
            ColumnKind::Numeric | ColumnKind::Time => 1,
            ColumnKind::Categorical => self.levels().map_or(0, <[_]>::len),
            ColumnKind::Date => 20,
            ColumnKind::Text => 2,
        }
    }

    /// A number, or what stands for it here if it is infinite.
    pub fn finite(&self, value: f64) -> f64 {
        match self.spelling().infinities {
            Some(stand_ins) if value.is_infinite() => stand_ins[usize::from(value > 0.0)],
            _ => value,
        }
    }
}

impl From<Heading> for Column {
    fn from(heading: Heading) -> Self {
        let has_levels = matches!(heading.kind, ColumnKind::Categorical | ColumnKind::Text);
        let levels =
            has_levels.then(|| Levels { values: Vec::new(), documents: OnceLock::new() }.into());
        Self { heading, levels }
    }
}
