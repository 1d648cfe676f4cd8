//! The same readings for a table in memory, such as a data frame's, whose text comes as levels.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use steelyard_checks::{is_id_name, is_text_identifier};
use steelyard_data::{Column, ColumnKind, Matrix, Table};

use super::numbers::Marks;
use super::{Cells, Misfit, dates, notice, numbers, words};
use crate::error::{Error, Result, quoted};
use crate::text::number::{is_missing_number, number_text};

/// The names, with `.1`, `.2` and so on after each that repeats an earlier one, as pandas reads them.
pub fn distinct_names(names: &[&str]) -> Vec<String> {
    let mut taken: HashSet<String> = names.iter().map(|&name| name.to_owned()).collect();
    let mut repeats: HashMap<&str, usize> = HashMap::default();
    let mut distinct = Vec::new();
    for &name in names {
        let Some(count) = repeats.get_mut(name) else {
            repeats.insert(name, 0);
            distinct.push(name.to_owned());
            continue;
        };
        let numbered = |_| {
            *count += 1;
            Some(format!("{name}.{count}")).filter(|new| taken.insert(new.clone()))
        };
        distinct.extend((0..=names.len()).find_map(numbered));
    }
    distinct
}

/// A remedy that names a flag does not help where there is no file.
fn refusal(column: &Column, misfit: &Misfit) -> Error {
    let cause = misfit.problem.split("; ").next().unwrap_or_default();
    Error::Argument(format!(
        "in column {}, {cause}; convert the column to numbers, dates or categories, with NaN for a missing value",
        quoted(column.name())
    ))
}

fn spellings(levels: &[String]) -> Vec<Option<&str>> {
    levels
        .iter()
        .map(|level| Some(level.trim()).filter(|level| !is_missing_number(level)))
        .collect()
}

/// The table with categories in place of the numbers of each column that `is_chosen`.
///
/// # Errors
/// If the table is too large to hold.
pub fn with_numbers_as_levels<'t>(
    table: &'t Table<'t>,
    is_chosen: impl Fn(usize) -> bool,
) -> Result<Cow<'t, Table<'t>>> {
    let mut columns = table.columns().to_vec();
    let chosen: Vec<usize> = (0..columns.len())
        .filter(|&index| columns[index].kind() == ColumnKind::Numeric && is_chosen(index))
        .collect();
    if chosen.is_empty() {
        return Ok(Cow::Borrowed(table));
    }
    let mut cells = table.cells().to_matrix();
    for index in chosen {
        let mut levels = indexmap::IndexSet::new();
        for cell in cells
            .values_mut()
            .iter_mut()
            .skip(index)
            .step_by(columns.len())
            .filter(|cell| !cell.is_nan())
        {
            *cell = levels.insert_full(number_text(*cell)).0 as f64;
        }
        columns[index] = Column::categorical(columns[index].name(), levels.into_iter().collect());
    }
    Ok(Cow::Owned(Table::new(columns, cells)?))
}

/// The table with its categories read as numbers, dates or text where they hold those, and a notice of it.
/// The `declared` columns stay categories, and those named in `text` are text.
///
/// # Errors
/// If a column has two readings, or is dates but for a few cells.
pub fn with_inferred_kinds<'t>(
    table: Table<'t>,
    declared: &[usize],
    text: &[String],
) -> Result<(Table<'t>, Option<String>)> {
    if let Some(name) =
        text.iter().find(|name| table.columns().iter().all(|column| column.name() != *name))
    {
        return Err(Error::Argument(format!(
            "there is no column {} to read as text",
            quoted(name)
        )));
    }
    if table.sparse_cells().is_some() {
        return Ok((table, None));
    }
    let is_text = |index: usize| text.iter().any(|name| name == table.columns()[index].name());
    let is_digits = |index: usize| {
        dates::may_be_eight_digits(
            table.columns()[index].name(),
            (0..table.rows()).map(|row| table.cell(row, index)),
        )
    };
    let spelled = with_numbers_as_levels(&table, |index| is_digits(index) || is_text(index))?;
    let mut columns = spelled.columns().to_vec();
    let mut values: Vec<Option<Vec<f64>>> = vec![None; columns.len()];
    let mut changed = Vec::new();
    for (index, column) in spelled.columns().iter().enumerate() {
        let Some(levels) =
            column.categories().filter(|_| !declared.contains(&index) || is_text(index))
        else {
            continue;
        };
        let cells = spellings(levels);
        let present = (0..table.rows()).filter(|&row| !table.cell(row, index).is_nan()).count();
        let is_id =
            is_id_name(column.name()) && is_text_identifier(column.name(), levels.len(), present);
        let converted = if is_text(index) || is_id {
            None
        } else {
            converted(&spelled, column.name(), &cells).map_err(|misfit| refusal(column, &misfit))?
        };
        match converted {
            Some((column, of_levels)) => {
                (columns[index], values[index]) = (column, Some(of_levels))
            }
            None if is_text(index) || (!is_id && words::are_sentences(&cells, present)) => {
                columns[index] = Column::text(column.name(), levels.to_vec())
            }
            None => continue,
        }
        changed.push(index);
    }
    if changed.is_empty() {
        return Ok((table, None));
    }
    let cell = |row: usize, column: usize| match (spelled.cell(row, column), &values[column]) {
        (cell, Some(of_levels)) if !cell.is_nan() => of_levels[cell as usize],
        (cell, _) => cell,
    };
    let told = notice(changed.iter().map(|&index| &columns[index]));
    let cells = Matrix::from_fn(table.rows(), columns.len(), cell);
    Ok((Table::new(columns, cells)?, told))
}

fn converted(
    table: &Table<'_>,
    name: &str,
    cells: &Cells<'_>,
) -> Result<Option<super::Converted>, Misfit> {
    let settled = || {
        let format = |column: &Column| {
            dates::settled_format(column.name(), &spellings(column.categories()?))
        };
        table.columns().iter().filter_map(format).map(str::to_owned).collect()
    };
    match dates::infer(name, cells, None, settled)? {
        None => numbers::infer(name, cells, Marks::default()),
        dates => Ok(dates),
    }
}

/// What each spelling of new rows stands for in a model's `column` of numbers or dates; NaN for a gap.
///
/// # Errors
/// If one is no number, or no date.
pub fn read_as(column: &Column, cells: &[Option<&str>]) -> Result<Vec<f64>> {
    let cells: Vec<Option<&str>> = cells
        .iter()
        .map(|cell| cell.map(str::trim).filter(|cell| !is_missing_number(cell)))
        .collect();
    let values = match column.kind().is_date() {
        true => dates::read_as(column, &cells, None),
        false => numbers::read_as(column, &cells, Marks::default()),
    };
    values.map_err(|misfit| refusal(column, &misfit))
}
