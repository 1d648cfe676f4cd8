//! Telling from its lines whether a matrix is named or bare, and full or triangular.

use foldhash::{HashMap, HashSet};
use steelyard_dissimilarity::{Layout, StoredMatrix};

use super::Square;
use super::rows::{Line, Rows};
use crate::error::{Error, Place, Result, counted, quoted};
use crate::memory::Budget;
use crate::syntax::header::counts_up;
use crate::text::number::{is_missing, is_number};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Shape {
    Full,
    /// The lower triangle with its diagonal.
    Lower,
    /// The lower triangle alone, whose first row is empty.
    Strict,
}

impl Shape {
    fn entries(self, row: usize, objects: usize) -> usize {
        match self {
            Self::Full => objects,
            Self::Lower => row + 1,
            Self::Strict => row,
        }
    }
}

pub(super) fn square(mut rows: Rows, budget: Budget, notices: &mut Vec<String>) -> Result<Square> {
    let file = Place::file(budget.file);
    let is_phylip = take_phylip_count(&mut rows, &file)?;
    if !is_phylip && rows.header.is_none() && top_is_header(&rows) {
        remove_first_line(&mut rows);
        rows.header = Some(std::mem::take(&mut rows.top));
    }
    let named = is_phylip || has_row_names(&rows);
    let skip = usize::from(named);
    let objects = rows.lines.len();
    let fits = |shape: &Shape| {
        rows.lines
            .iter()
            .enumerate()
            .all(|(row, line)| line.length - skip == shape.entries(row, objects))
    };
    let Some(mut shape) = [Shape::Full, Shape::Lower, Shape::Strict].into_iter().find(fits) else {
        return Err(misshapen(&rows, skip, file));
    };
    let mut names: Option<Vec<String>> = (named && rows.lines.iter().any(|l| !l.first.is_empty()))
        .then(|| rows.lines.iter().map(|l| l.first.clone()).collect());
    if shape == Shape::Lower && !lines(&rows).all(|line| line.last() == Some(&0.0)) {
        // What seemed a diagonal is not zero, so the triangle's empty first row was left out.
        let header_length =
            rows.header.as_ref().map(|header| header.iter().filter(|n| !n.is_empty()).count());
        if !named && header_length != Some(objects) {
            notices.push(
                "the triangle's last entries are not zero, so it is read as having no diagonal"
                    .to_owned(),
            );
            rows.lines.insert(0, Line { number: 0, first: String::new(), length: 0 });
            shape = Shape::Strict;
        }
    }
    let objects = rows.lines.len();
    let header = rows.header.take();
    let mut values = entries(rows, skip, shape, budget)?;
    if let Some(header) = header {
        let Some(columns) =
            header.len().checked_sub(objects).filter(|&extra| extra <= 1).map(|e| &header[e..])
        else {
            return Err(file.invalid(format!(
                "the header has {} for {}; give one for each",
                counted(header.len(), "name"),
                counted(objects, "row")
            )));
        };
        match &names {
            Some(names) => align_columns(&mut values, names, columns, shape, &file, notices)?,
            None => names = Some(columns.to_vec()),
        }
    }
    let matrix = StoredMatrix::new(values, objects, Layout::Rows)
        .map_err(|cause| Error::Dissimilarities { file: file.file, cause })?;
    Ok(Square { matrix, names })
}

/// Each line's values.
fn lines(rows: &Rows) -> impl Iterator<Item = &[f64]> {
    rows.lines.iter().scan(0, |start, line| {
        *start += line.length;
        Some(&rows.values[*start - line.length..*start])
    })
}

fn remove_first_line(rows: &mut Rows) {
    let line = rows.lines.remove(0);
    rows.values.drain(..line.length);
}

/// Takes the number of objects that a PHYLIP file starts with, and joins its wrapped lines.
fn take_phylip_count(rows: &mut Rows, file: &Place) -> Result<bool> {
    let [count, first, ..] = &rows.lines[..] else { return Ok(false) };
    let Some(objects) = count.first.parse::<usize>().ok().filter(|&n| n > 1 && count.length == 1)
    else {
        return Ok(false);
    };
    let has_words = !is_number(&first.first);
    // A bare triangle can start with a whole number too, but then two entries follow it.
    if !has_words && first.length == 2 && rows.values[2] != 0.0 {
        return Ok(false);
    }
    remove_first_line(rows);
    if has_words && rows.lines.len() > objects {
        rows.lines.dedup_by(|line, previous| {
            let continues = is_number(&line.first);
            previous.length += if continues { line.length } else { 0 };
            continues
        });
    }
    if rows.lines.len() != objects {
        return Err(file.clone().invalid(format!(
            "the first line announces {objects} objects, as in PHYLIP's format, but there are {}; mend the count, or check that the file is whole",
            counted(rows.lines.len(), "row")
        )));
    }
    Ok(true)
}

fn are_whole_and_distinct<'a>(mut cells: impl Iterator<Item = &'a String>) -> bool {
    let mut seen = HashSet::default();
    cells.all(|cell| cell.parse::<u64>().is_ok() && seen.insert(cell))
}

/// Whether the first line, though it holds numbers, names the columns.
fn top_is_header(rows: &Rows) -> bool {
    let (top, below) = (&rows.top, rows.lines.get(1..).unwrap_or_default());
    let repeats_names = |names: &[String]| names.iter().eq(below.iter().map(|line| &line.first));
    if below.len() < 2 {
        return false;
    }
    if top.len() == below.len() + 1 {
        let corner = !is_number(&top[0]);
        return corner
            && (repeats_names(&top[1..])
                || (top[0].is_empty() && are_whole_and_distinct(top[1..].iter())));
    }
    let zero_diagonal =
        || lines(rows).skip(1).enumerate().all(|(row, line)| line.get(row) == Some(&0.0));
    top.len() == below.len()
        && (repeats_names(top) && below[0].length > top.len()
            || counts_up(top.iter().map(String::as_str))
            || (are_whole_and_distinct(top.iter()) && zero_diagonal()))
}

fn has_row_names(rows: &Rows) -> bool {
    let (firsts, objects) = (|| rows.lines.iter().map(|line| &line.first), rows.lines.len());
    let words = firsts().filter(|cell| !is_number(cell) && !is_missing(cell)).count();
    let in_header = rows.header.as_ref().is_some_and(|header| {
        header.len() == objects + 1
            || firsts().eq(header)
            || firsts().eq(header.iter().skip(1).take(objects))
    });
    let one_more = rows.lines.iter().all(|line| line.length == objects + 1);
    let zero_diagonal =
        || lines(rows).enumerate().all(|(row, line)| line.get(row + 1) == Some(&0.0));
    let triangle = rows.lines.iter().enumerate().all(|(row, line)| line.length == row + 1);
    2 * words > objects
        || (in_header
            && (!triangle
                || rows.header.as_ref().is_some_and(|header| {
                    !is_number(&header[0]) && are_whole_and_distinct(firsts())
                })))
        || (one_more && (words > 0 || rows.header.is_some()))
        || (are_whole_and_distinct(firsts()) && zero_diagonal())
}

/// Says why the lines make no square.
fn misshapen(rows: &Rows, skip: usize, file: Place) -> Error {
    let objects = rows.lines.len();
    let entries = |line: &Line| line.length - skip;
    let longest = rows.lines.iter().map(entries).max().unwrap_or(0);
    let count = |shape: Shape| {
        rows.lines
            .iter()
            .enumerate()
            .filter(|(row, line)| entries(line) == shape.entries(*row, objects))
            .count()
    };
    let nearest =
        [Shape::Strict, Shape::Lower, Shape::Full].into_iter().max_by_key(|&shape| count(shape));
    let odd = nearest.filter(|&shape| 2 * count(shape) >= objects).and_then(|shape| {
        let needed = |row| shape.entries(row, objects);
        let (row, line) =
            rows.lines.iter().enumerate().find(|(row, line)| entries(line) != needed(*row))?;
        Some((line, needed(row)))
    });
    match odd {
        Some((line, needed)) => file.line(line.number).invalid(format!(
            "the row has {} where a square matrix of {objects} objects needs {needed}; fill in any that are missing or NaN, or remove the row",
            counted(entries(line), "number")
        )),
        None => file.invalid(format!(
            "the matrix is not square: it has {} and {}; give one row and one column for each object, or give a table of features without --matrix",
            counted(objects, "row"),
            counted(longest, "column")
        )),
    }
}

/// The full matrix, row after row. An upper triangle, whose lower cells are empty, is mirrored.
fn entries(mut rows: Rows, skip: usize, shape: Shape, budget: Budget) -> Result<Vec<f64>> {
    let objects = rows.lines.len();
    if skip == 0
        && let Some(line) =
            rows.lines.iter().find(|l| !is_number(&l.first) && !is_missing(&l.first))
    {
        let problem =
            format!("{} is not a number; mend it, or name every row", quoted(&line.first));
        return Err(Place::file(budget.file).line(line.number).column(1).invalid(problem));
    }
    if shape == Shape::Full {
        for row in 0..objects {
            let start = row * (objects + skip) + skip;
            rows.values.copy_within(start..start + objects, row * objects);
        }
        rows.values.truncate(objects * objects);
        let below = || (0..objects).flat_map(|row| (0..row).map(move |column| (row, column)));
        if below().all(|(row, column)| rows.values[row * objects + column].is_nan()) {
            below().for_each(|(row, column)| {
                rows.values[row * objects + column] = rows.values[column * objects + row]
            });
        }
        return Ok(rows.values);
    }
    let bytes = (objects as f64).powi(2) * 1.5 * size_of::<f64>() as f64;
    budget.check(bytes, || format!("a matrix of {objects} objects"))?;
    let mut values = Vec::new();
    budget.reserve(&mut values, objects * objects)?;
    values.resize(objects * objects, 0.0);
    for (row, line) in lines(&rows).enumerate() {
        for (column, &value) in line.iter().skip(skip).enumerate() {
            (values[row * objects + column], values[column * objects + row]) = (value, value);
        }
    }
    Ok(values)
}

/// Puts the columns in the rows' order, where their names show that it is another.
fn align_columns(
    values: &mut [f64],
    names: &[String],
    columns: &[String],
    shape: Shape,
    file: &Place,
    notices: &mut Vec<String>,
) -> Result<()> {
    let place_of: HashMap<&String, usize> = columns.iter().zip(0..).collect();
    let moved =
        |(row, name): (usize, &String)| place_of.contains_key(name) && columns[row] != *name;
    // R alters names in headers, as from 1a to X1a, so names that merely differ prove nothing.
    let Some(row) = names.iter().enumerate().position(moved) else { return Ok(()) };
    let order: Option<Vec<usize>> = names.iter().map(|name| place_of.get(name).copied()).collect();
    let Some(order) = order.filter(|_| shape == Shape::Full) else {
        return Err(file.clone().invalid(format!(
            "row {} is named {} but column {0} is named {}; give rows and columns the same objects in the same order",
            row + 1,
            quoted(&names[row]),
            quoted(&columns[row])
        )));
    };
    for row in values.chunks_exact_mut(names.len()) {
        let aligned: Vec<f64> = order.iter().map(|&column| row[column]).collect();
        row.copy_from_slice(&aligned);
    }
    notices.push(
        "the matrix's columns are in another order than its rows, and were matched by name"
            .to_owned(),
    );
    Ok(())
}
