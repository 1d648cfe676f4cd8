//! What a column of spellings holds: amounts, dates, sentences or codes. Files and data frames share it.
//!
//! A column comes as its distinct spellings, with `None` for those that stand for a gap.

pub(crate) mod dates;
pub(crate) mod frames;
pub(crate) mod numbers;
pub(crate) mod words;

use steelyard_data::{Column, ColumnKind};

use crate::error::{listed, quoted};

pub(crate) type Cells<'a> = [Option<&'a str>];

/// A column, and the number that each of its spellings stands for.
pub(crate) type Converted = (Column, Vec<f64>);

/// A spelling that cannot be read.
#[derive(Debug)]
pub(crate) struct Misfit {
    pub(crate) spelling: usize,
    pub(crate) problem: String,
}

/// The number that `read` gives each spelling, with NaN for a gap; or the first that it cannot read.
fn each(cells: &Cells<'_>, mut read: impl FnMut(&str) -> Option<f64>) -> Result<Vec<f64>, usize> {
    let value =
        |(index, cell): (usize, &Option<&str>)| cell.map_or(Some(f64::NAN), &mut read).ok_or(index);
    cells.iter().enumerate().map(value).collect()
}

/// What the user is told of the `columns` that were not plain numbers or categories.
pub(crate) fn notice<'c>(columns: impl Iterator<Item = &'c Column> + Clone) -> Option<String> {
    let kinds =
        [(ColumnKind::Numeric, "numbers"), (ColumnKind::Date, "dates"), (ColumnKind::Text, "text")];
    let of_kind = |(kind, words): (ColumnKind, &str)| {
        let names = listed(
            columns
                .clone()
                .filter(|column| column.kind() == kind)
                .map(|column| quoted(column.name())),
        );
        (!names.is_empty()).then(|| format!("as {words}: {names}"))
    };
    let parts: Vec<String> = kinds.into_iter().filter_map(of_kind).collect();
    (!parts.is_empty()).then(|| format!("read {}", parts.join("; ")))
}
