//! Writing a rebalanced table: the rows that were kept, then the new ones.

use std::borrow::Cow;
use std::io::Write;

use foldhash::{HashMap, HashSet};

use super::csv::push_text;
use super::output::Output;
use crate::error::{Error, Result};
use crate::table::file::TableFile;
use crate::text::Text;
use crate::text::number::{is_number, number_text};
use crate::text::spelling::unguarded;
use crate::{Decimal, Delimiter, Loaded, Source};

/// A row that resampling adds.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum NewRow<'a> {
    /// One of the data set's rows again.
    Copy(usize),
    /// A row that was never observed.
    Synthetic {
        /// The data set's row that it was made from, whose class and group it takes.
        parent: usize,
        /// Its features, coded as in the data set's table.
        cells: &'a [f64],
    },
}

impl NewRow<'_> {
    fn parent(&self) -> usize {
        match *self {
            Self::Copy(parent) | Self::Synthetic { parent, .. } => parent,
        }
    }
}

/// Writes the `kept` rows of a data set (ascending) as they stand in `source`, then the `added`.
///
/// # Errors
/// If writing fails, a row is not in the data set, or the source has changed.
pub fn write_resampled(
    source: &Source,
    loaded: &Loaded,
    kept: &[usize],
    added: &[NewRow],
    out: &mut Output,
) -> Result<Vec<String>> {
    let origin = &loaded.origin;
    let mut text: Text = origin.file.text.clone();
    text.source = source.clone();
    let file = TableFile { text, layout: origin.file.layout.clone() };
    let rows = loaded.file_rows.len();
    if kept.iter().copied().chain(added.iter().map(NewRow::parent)).any(|row| row >= rows) {
        return Err(Error::Argument("a row is not in the data set".to_owned()));
    }
    let wanted: HashSet<usize> = added.iter().map(|row| loaded.file_rows[row.parent()]).collect();
    let (mut parents, mut row) = (HashMap::default(), 0);
    let mut kept = kept.iter().map(|&row| loaded.file_rows[row]).peekable();
    let mut ending = "\n".to_owned();
    out.write_all(file.layout.preamble.as_bytes())?;
    for block in file.blocks()? {
        for record in file.rows(&block?)? {
            if !record.ending.is_empty() {
                record.ending.clone_into(&mut ending);
            }
            while kept.next_if_eq(&row).is_some() {
                out.write_all(record.text.as_bytes())?;
                out.write_all(ending.as_bytes())?;
            }
            if wanted.contains(&row) {
                parents.insert(row, record.text.to_owned());
            }
            row += 1;
        }
    }
    if row != origin.rows_in_file {
        return Err(file.place().invalid("it changed while it was in use; run the command again"));
    }
    for (number, new) in added.iter().enumerate() {
        let parent = &parents[&loaded.file_rows[new.parent()]];
        let NewRow::Synthetic { cells: values, .. } = new else {
            write!(out, "{parent}{ending}")?;
            continue;
        };
        let mut cells = file.cells(parent)?;
        for (field, cell) in cells.iter_mut().enumerate() {
            if origin.roles.id == Some(field) && !is_number(cell) {
                *cell = format!("synthetic-{}", number + 1).into();
            } else if ![origin.roles.label, origin.roles.group].contains(&Some(field)) {
                *cell = Cow::Borrowed("");
            }
        }
        let columns = loaded.dataset.table().columns();
        for ((&field, column), &value) in origin.features.iter().zip(columns).zip(*values) {
            cells[field] = match column.levels() {
                _ if value.is_nan() => "".into(),
                Some(levels) => levels.get(value as usize).map_or("", String::as_str).into(),
                None if file.layout.notation.decimal == Decimal::Comma => {
                    number_text(value).replace('.', ",").into()
                }
                None => number_text(value).into(),
            };
        }
        let (mut line, delimiter) = (String::new(), file.layout.dialect.delimiter);
        for cell in &cells {
            let gap = cell.is_empty() && delimiter == Delimiter::Space;
            push_text(&mut line, if gap { "NA" } else { unguarded(cell) }, delimiter);
            line.push(delimiter.byte().into());
        }
        line.pop();
        write!(out, "{line}{ending}")?;
    }
    Ok(Vec::new())
}
