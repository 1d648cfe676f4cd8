//! Dividing rows by a column's values, to judge a model on each part.

use std::collections::BTreeMap;

use steelyard_checks::usual_spellings;
use steelyard_formats::{
    ReadOptions, Source, is_missing_cell, natural_order, quoted, stream_table,
};

use crate::{Dataset, Error};

/// Numbers with more values than this are cut at their quartiles, and text with more is refused.
const MOST_NUMBERS: usize = 12;
const MOST_VALUES: usize = 200;
const MISSING: &str = "(missing)";

/// A column by which rows are divided.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subgroups {
    /// Its name.
    pub column: String,
    /// Each row's value, which is empty for a gap.
    pub values: Vec<String>,
}

impl Subgroups {
    /// The column of this name in the file that `data` was read from, whether the model uses it or not.
    ///
    /// # Errors
    /// If the file has no such column.
    pub fn read(column: &str, source: &Source, data: &Dataset) -> Result<Self, Error> {
        let (Some(file), Some(options)) = (data.table_file(), &data.read_options) else {
            return Err(Error::input("subgroups by a column's name need a table from a file"));
        };
        let mut options: ReadOptions = options.clone();
        (options.keep, options.labels) = (vec![column.to_owned()], None);
        let mut cells = Vec::new();
        for batch in stream_table(source, &[], None, &options)? {
            cells.extend(batch?.kept.swap_remove(0));
        }
        let values =
            file.file_rows.iter().map(|&row| cells.get(row).cloned().unwrap_or_default()).collect();
        Ok(Self { column: column.to_owned(), values })
    }

    /// Each part's name and rows, in order.
    pub(crate) fn parts(&self) -> Result<Vec<(String, Vec<usize>)>, Error> {
        let (gaps, present): (Vec<usize>, Vec<usize>) =
            (0..self.values.len()).partition(|&row| is_missing_cell(self.values[row].trim()));
        let mut by_spelling: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        present
            .iter()
            .for_each(|&row| by_spelling.entry(self.values[row].trim()).or_default().push(row));
        let numbers: Option<Vec<f64>> =
            present.iter().map(|&row| self.values[row].trim().parse().ok()).collect();
        let mut parts = match numbers {
            Some(numbers) if by_spelling.len() > MOST_NUMBERS => {
                quartiles(present.into_iter().zip(numbers).collect())
            }
            _ if by_spelling.len() > MOST_VALUES => {
                let (name, count) = (quoted(&self.column), by_spelling.len());
                return Err(Error::input(format!(
                    "column {name} has {count} values, too many to judge each; merge them into at most {MOST_VALUES}"
                )));
            }
            _ => joined_spellings(by_spelling),
        };
        parts.extend((!gaps.is_empty()).then(|| (MISSING.to_owned(), gaps)));
        Ok(parts)
    }
}

fn joined_spellings(by_spelling: BTreeMap<&str, Vec<usize>>) -> Vec<(String, Vec<usize>)> {
    let (spellings, counts): (Vec<&str>, Vec<usize>) =
        by_spelling.iter().map(|(spelling, rows)| (*spelling, rows.len())).unzip();
    let mut joined: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (usual, rows) in
        usual_spellings(&spellings, &counts).into_iter().zip(by_spelling.into_values())
    {
        joined.entry(spellings[usual].to_owned()).or_default().extend(rows);
    }
    let mut parts = Vec::from_iter(joined);
    parts.sort_by(|a, b| natural_order(&a.0, &b.0));
    parts
}

fn quartiles(mut rows: Vec<(usize, f64)>) -> Vec<(String, Vec<usize>)> {
    rows.sort_by(|a, b| a.1.total_cmp(&b.1));
    let ends = [1, 2, 3].map(|quarter| rows[(quarter * rows.len()).div_ceil(4) - 1].1);
    let quarter = |value: f64| ends.partition_point(|&end| end < value);
    let named = |part: &[(usize, f64)]| {
        (
            format!("{} to {}", part[0].1, part[part.len() - 1].1),
            part.iter().map(|(row, _)| *row).collect(),
        )
    };
    rows.chunk_by(|a, b| quarter(a.1) == quarter(b.1)).map(named).collect()
}
