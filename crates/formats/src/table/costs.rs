//! A matrix of costs, true class by predicted, with names on both edges.

use super::classes::place_of;
use super::results::{Gaps, read_grid_with};
use crate::error::{Error, Result, listed, quoted};
use crate::text::number::Notation;
use crate::{ReadOptions, Source};

/// Reads the costs of these `classes`, in their order: a row for each true class, with an entry for
/// each predicted one. The file may have them in any order, and may have others. A gap on the
/// diagonal is 0.
///
/// # Errors
/// If it cannot be read, a class is absent or repeated on an edge, a cost is negative or missing, or
/// no prediction costs more than another.
pub fn read_costs(source: &Source, classes: &[&str]) -> Result<Vec<Vec<f64>>> {
    let grid = read_grid_with(source, &ReadOptions::default(), Gaps::Kept)?;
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
    let cost = |truth: usize, predicted: usize| {
        let problem = match grid.values.row(rows[truth])[columns[predicted]] {
            cost if cost >= 0.0 => return Ok(cost),
            cost if cost < 0.0 => "below 0; add one number to that whole row",
            _ if truth == predicted => return Ok(0.0),
            _ => "missing; fill it in",
        };
        Err(refuse(format!(
            "the cost of predicting {} for {} is {problem}",
            quoted(classes[predicted]),
            quoted(classes[truth])
        )))
    };
    let of_class =
        |truth: usize| (0..classes.len()).map(|predicted| cost(truth, predicted)).collect();
    let costs: Vec<Vec<f64>> = (0..classes.len()).map(of_class).collect::<Result<_>>()?;
    if costs.iter().all(|row| row.iter().all(|&cost| cost == row[0])) {
        return Err(refuse(
            "every prediction costs the same; give the mistakes a higher cost".into(),
        ));
    }
    Ok(costs)
}
