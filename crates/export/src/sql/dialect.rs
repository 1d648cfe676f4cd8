//! What differs from one database to another.

use std::str::FromStr;

use steelyard_data::{Spelling, choose};

use crate::Error;

/// A database's SQL.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// DuckDB.
    DuckDb,
    /// SQLite 3.35 or later, with its mathematical functions.
    Sqlite,
    /// PostgreSQL.
    Postgres,
    /// Spark SQL.
    Spark,
}

impl FromStr for Dialect {
    type Err = steelyard_data::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        choose(
            "dialect",
            name,
            &[
                ("duckdb", Self::DuckDb),
                ("sqlite", Self::Sqlite),
                ("postgres", Self::Postgres),
                ("spark", Self::Spark),
            ],
        )
    }
}

fn refuse(name: &str, is_refused: bool, reason: &'static str) -> Result<(), Error> {
    if is_refused { Err(Error::Name { name: name.to_owned(), reason }) } else { Ok(()) }
}

impl Dialect {
    pub(super) fn identifier(self, name: &str) -> Result<String, Error> {
        refuse(name, name.is_empty() || name.contains('\0'), "SQL has no such names")?;
        if self == Self::Spark {
            refuse(name, name.contains("${"), "Spark would read it as a variable")?;
            return Ok(format!("`{}`", name.replace('`', "``")));
        }
        Ok(format!("\"{}\"", name.replace('"', "\"\"")))
    }

    pub(super) fn text(self, text: &str) -> Result<String, Error> {
        refuse(text, text.contains('\0'), "SQL's text cannot hold a zero byte")?;
        Ok(match self {
            Self::Spark => format!(
                "'{}'",
                text.replace('\\', r"\\").replace('\'', r"\'").replace("${", r"\u0024{")
            ),
            // A server's settings decide what a backslash means in a plain string.
            Self::Postgres if text.contains('\\') => {
                format!("E'{}'", text.replace('\\', r"\\").replace('\'', "''"))
            }
            _ => format!("'{}'", text.replace('\'', "''")),
        })
    }

    /// A number in double precision, or NULL for NaN. Without an exponent it would be a decimal.
    pub(super) fn number(self, value: f64) -> String {
        match self {
            _ if value.is_nan() => self.as_number("NULL"),
            Self::Sqlite if value.is_infinite() => format!("{}e999", value.signum()),
            _ if value.is_infinite() => {
                self.as_number(if value > 0.0 { "'Infinity'" } else { "'-Infinity'" })
            }
            Self::Postgres => format!("{value:e}::float8"),
            // SQLite may round the largest number up to infinity.
            _ => format!("{:e}", value.clamp(-1e308, 1e308)),
        }
    }

    pub(super) fn as_number(self, expression: &str) -> String {
        let kind = match self {
            Self::Sqlite => "REAL",
            Self::Postgres => "DOUBLE PRECISION",
            Self::DuckDb | Self::Spark => "DOUBLE",
        };
        format!("CAST({expression} AS {kind})")
    }

    /// A column as text, without outer spaces.
    pub(super) fn as_text(self, column: &str) -> String {
        format!("TRIM(CAST({column} AS {}))", if self == Self::Spark { "STRING" } else { "TEXT" })
    }

    /// A column's number, which may be stored as text in the training file's `spelling`.
    pub(super) fn read_number(self, column: &str, spelling: &Spelling) -> Result<String, Error> {
        let mut cell = column.to_owned();
        if let Some(mark) = spelling.decimal_mark {
            let text = self.as_text(column);
            let without = |text: String, sign: &str| {
                Ok::<_, Error>(format!("REPLACE({text}, {}, '')", self.text(sign)?))
            };
            let bare = spelling
                .unit
                .as_deref()
                .into_iter()
                .chain([" ", ")", "<", ">", "="])
                .try_fold(format!("REPLACE({text}, '(', '-')"), without)?;
            cell = match mark {
                // A number that the database has read already has a point, and nothing else.
                ',' => format!(
                    "CASE WHEN {text} = {bare} AND {text} NOT LIKE '%,%' THEN {text} ELSE REPLACE(REPLACE({bare}, '.', ''), ',', '.') END"
                ),
                _ => without(bare, ",")?,
            };
            cell = format!("NULLIF({cell}, '')");
        }
        Ok(match self {
            // SQLite would make 0 of any word.
            Self::Sqlite => format!(
                "CASE WHEN typeof({column}) <> 'text' THEN CAST({column} AS REAL) WHEN {column} GLOB '*[0-9]*' THEN CAST({cell} AS REAL) END"
            ),
            Self::DuckDb => format!(
                "CASE WHEN {} NOT IN ('', 'NA', '?', 'nan', 'NaN') THEN {} END",
                self.as_text(column),
                self.as_number(&cell)
            ),
            _ => format!("NULLIF({}, {})", self.as_number(&cell), self.as_number("'NaN'")),
        })
    }

    /// The seconds since 1970 of a column of dates, of times, or of text in ISO form.
    /// A time without a zone is in UTC, whatever the session's zone is.
    pub(super) fn read_seconds(self, column: &str) -> String {
        let text = self.as_text(column);
        let has_zone = format!("{text} LIKE '%Z' OR {text} LIKE '%:%+%' OR {text} LIKE '%:%-%'");
        match self {
            // Any other text would be NULL without a word, so it is made into a bad path, which SQLite quotes.
            Self::Sqlite => format!(
                "CASE WHEN {column} GLOB '[0-9][0-9][0-9][0-9]-*' THEN CAST(strftime('%s', {column}) AS REAL) WHEN {column} GLOB '*[0-9]*' THEN json_extract('[]', 'a date is not in ISO form: ' || {column}) END"
            ),
            Self::DuckDb => format!(
                "CASE WHEN {has_zone} THEN epoch(CAST({text} AS TIMESTAMPTZ)) WHEN {text} <> '' THEN epoch(CAST({text} AS TIMESTAMP)) END"
            ),
            Self::Postgres => {
                self.as_number(&format!("CASE WHEN {has_zone} THEN EXTRACT(EPOCH FROM CAST({text} AS TIMESTAMPTZ)) ELSE EXTRACT(EPOCH FROM CAST({column} AS TIMESTAMP)) END"))
            }
            Self::Spark => format!("(unix_micros(CASE WHEN typeof({column}) = 'timestamp' OR {has_zone} THEN CAST({column} AS TIMESTAMP) ELSE CAST(concat(CAST(CAST({text} AS TIMESTAMP_NTZ) AS STRING), 'Z') AS TIMESTAMP) END) / 1e6)"),
        }
    }

    /// What keeps the database from writing a stage's expressions into the next, once for every use.
    pub(super) fn barrier(self) -> &'static str {
        match self {
            Self::Sqlite => " LIMIT -1 OFFSET 0",
            Self::Postgres => " OFFSET 0",
            Self::DuckDb | Self::Spark => "",
        }
    }

    pub(super) fn most_columns(self) -> usize {
        match self {
            Self::Sqlite => 2000,
            Self::Postgres => 1664,
            Self::DuckDb | Self::Spark => 10_000,
        }
    }
}
