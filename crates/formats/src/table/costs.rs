//! A matrix of costs, true class by predicted, with names on both edges.

use super::classes::place_of;
use super::results::read_grid;
use crate::error::{Error, Result, listed, quoted};
use crate::text::number::Notation;
use crate::{ReadOptions, Source};

/// Reads the costs of these `classes`, in their order: a row for each true class, with an entry for
/// each predicted one. The file may have them in any order, and may have others.
///
/// # Errors
/// If it cannot be read, a class is absent or repeated on an edge, or a cost is negative.
pub fn read_costs(source: &Source, classes: &[&str]) -> Result<Vec<Vec<f64>>> {
    let grid = read_grid(source, &ReadOptions::default())?;
    let refuse = |problem: String| Error::Argument(format!("{}: {problem}", source.name()));
    let places = |names: &[String], edge: &str| -> Result<Vec<usize>> {
        let place = |&class: &&str| match place_of(class, names, Notation::POINT) {
            Some(place) if names.iter().filter(|name| **name == names[place]).count() == 1 => {
                Ok(place)
            }
            _ => Err(refuse(format!(
                "it needs exactly one {edge} for class {}, and has {}; give a row for each true class, named in the first column, and a column for each predicted one",
                quoted(class),
                listed(names.iter().map(|name| quoted(name)))
            ))),
        };
        classes.iter().map(place).collect()
    };
    let (rows, columns) = (places(&grid.row_names, "row")?, places(&grid.column_names, "column")?);
    let cost = |row: usize, column: usize| match grid.values.row(row)[column] {
        cost if cost < 0.0 => Err(refuse(format!(
            "the cost of predicting {} for {} is {cost}; add one number to that whole row, so that none is below 0",
            quoted(&grid.column_names[column]),
            quoted(&grid.row_names[row])
        ))),
        cost => Ok(cost),
    };
    rows.iter().map(|&row| columns.iter().map(|&column| cost(row, column)).collect()).collect()
}
