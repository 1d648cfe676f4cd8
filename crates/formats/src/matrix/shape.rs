//! Telling from its lines whether a matrix is named or bare, and full or triangular.

use foldhash::HashSet;

use super::lines::{Line, Rows, Shape, are_distinct};
use super::phylip;
use super::square::{Edges, Square};
use crate::error::{Error, Place, Result, counted, quoted};
use crate::memory::Budget;
use crate::readers::header::counts_up;
use crate::text::number::{is_missing_number, is_number};

/// One way to read the lines.
#[derive(Debug, Clone, Copy)]
struct Reading {
    shape: Shape,
    /// 1 if each line starts with a name, else 0.
    names: usize,
}

pub(super) fn square(mut rows: Rows, budget: Budget, notices: &mut Vec<String>) -> Result<Square> {
    let file = Place::file(budget.file);
    let is_phylip = phylip::take_count(&mut rows, &file)?;
    if !is_phylip && rows.header.is_none() && top_is_header(&rows) {
        rows.remove_first_line();
        rows.header = Some(std::mem::take(&mut rows.top));
    }
    if rows.header.is_none() && (is_phylip || rows.mostly_start_with_words()) {
        phylip::lengthen_names(&mut rows, &file, notices)?;
    }
    restore_blank_last_row(&mut rows);
    let is_named = is_phylip || has_row_names(&rows);
    let Some(mut reading) = choose(&rows, is_named) else {
        return Err(misshapen(&rows, usize::from(is_named), file));
    };
    restore_omitted_row(&mut rows, &mut reading, notices);
    let has_names = reading.names == 1 && rows.firsts().any(|name| !name.is_empty());
    let edges = Edges {
        rows: has_names.then(|| rows.firsts().cloned().collect()),
        header: rows.header.take(),
        can_reorder: reading.shape == Shape::Full,
    };
    let objects = rows.lines.len();
    Square::new(entries(rows, reading, budget)?, objects, edges, &file, notices)
}

/// Whether the first line, though it holds numbers, names the columns.
fn top_is_header(rows: &Rows) -> bool {
    let (top, below) = (&rows.top, rows.lines.get(1..).unwrap_or_default());
    let repeats_names = |names: &[String]| {
        let names: HashSet<&String> = names.iter().collect();
        names.len() == below.len() && below.iter().all(|line| names.contains(&line.first))
    };
    if below.len() < 2 {
        return false;
    }
    if top.len() == below.len() + 1 {
        // NA in the corner is the first entry of a diagonal that was left out.
        let is_corner = top[0].is_empty() || !(is_number(&top[0]) || is_missing_number(&top[0]));
        let are_whole = top[1..].iter().all(|cell| cell.parse::<u64>().is_ok());
        return is_corner
            && (repeats_names(&top[1..])
                || (top[0].is_empty() && are_whole && are_distinct(top[1..].iter())));
    }
    let zero_diagonal =
        || rows.each().skip(1).enumerate().all(|(row, line)| line.get(row) == Some(&0.0));
    top.len() == below.len()
        && (repeats_names(top)
            || counts_up(top.iter().map(String::as_str))
            || (are_distinct(top.iter()) && zero_diagonal()))
}

/// Whether words or the header show that the lines start with names.
fn has_row_names(rows: &Rows) -> bool {
    let in_header = rows.header.as_ref().is_some_and(|header| {
        let has_corner = header.len() == rows.lines.len() + 1 && header[0].is_empty();
        has_corner || rows.firsts().eq(header) || rows.firsts().eq(header.iter().skip(1))
    });
    in_header || rows.mostly_start_with_words()
}

fn fits(rows: &Rows, Reading { shape, names }: Reading) -> bool {
    let objects = rows.lines.len();
    // Where the diagonal is left empty, the last row ends early.
    let may_end_early =
        shape == Shape::Full && rows.values.get(names).is_some_and(|value| value.is_nan());
    rows.lines.iter().enumerate().all(|(row, line)| {
        let wanted = names + shape.columns(row, objects).len();
        line.length == wanted
            || (may_end_early && row > 0 && row + 1 == objects && line.length < wanted)
    })
}

/// The reading that the lines fit. A bare triangle with its diagonal has the same lengths as a
/// named one without.
fn choose(rows: &Rows, is_named: bool) -> Option<Reading> {
    let fitting = |names| {
        Shape::ALL
            .into_iter()
            .map(|shape| Reading { shape, names })
            .find(|reading| fits(rows, *reading))
    };
    let has_words = rows.lines.iter().any(Line::starts_with_word);
    let (bare, named) = (fitting(0).filter(|_| !has_words), fitting(1));
    match (bare, named) {
        (Some(bare), Some(named)) => {
            Some(if is_named && !rows.has_own_diagonal(bare.shape) { named } else { bare })
        }
        (None, Some(named)) => {
            let seems_named = are_distinct(rows.firsts()) && rows.has_own_diagonal(named.shape);
            (is_named || has_words || rows.header.is_some() || seems_named).then_some(named)
        }
        (bare, None) => bare,
    }
}

/// A bare upper triangle whose other cells are empty ends in a blank line, which was skipped.
fn restore_blank_last_row(rows: &mut Rows) {
    let objects = rows.lines.len() + 1;
    let is_upper = |(row, values): (usize, &[f64])| {
        values.len() == objects && values[..=row].iter().all(|value| value.is_nan())
    };
    if rows.firsts().all(|first| is_missing_number(first)) && rows.each().enumerate().all(is_upper)
    {
        rows.lines.push(Line { length: 1, ..Line::default() });
        rows.values.push(f64::NAN);
    }
}

/// A triangle whose seeming diagonal is not zero has none, and its row without entries was left out.
fn restore_omitted_row(rows: &mut Rows, reading: &mut Reading, notices: &mut Vec<String>) {
    let (strict, place) = match reading.shape {
        _ if rows.has_own_diagonal(reading.shape) => return,
        Shape::Lower => (Shape::StrictLower, 0),
        Shape::Upper => (Shape::StrictUpper, rows.lines.len()),
        _ => return,
    };
    let header: Option<Vec<String>> = rows
        .header
        .as_ref()
        .map(|header| header.iter().skip_while(|name| name.is_empty()).cloned().collect());
    let mut omitted = Line::default();
    if reading.names == 1 {
        // Only the header can name it, and R's own print leaves a name out of the header too.
        let Some(header) = header else { return };
        let (names, objects): (Vec<&String>, usize) =
            (rows.firsts().collect(), rows.lines.len() + 1);
        let (candidate, is_shifted) = match strict {
            Shape::StrictLower => {
                (header.first(), header.iter().skip(1).zip(&names).all(|(a, b)| a == *b))
            }
            _ => (
                header.last(),
                header.iter().rev().skip(1).zip(names.iter().rev()).all(|(a, b)| a == *b),
            ),
        };
        let is_new = |name: &&String| is_shifted && !names.contains(name);
        let Some(name) =
            candidate.filter(is_new).filter(|_| (objects - 1..=objects).contains(&header.len()))
        else {
            return;
        };
        (omitted.first, omitted.length, rows.header) = (name.clone(), 1, None);
        rows.values.insert(if place == 0 { 0 } else { rows.values.len() }, f64::NAN);
    } else if header.is_some_and(|header| header.len() == rows.lines.len()) {
        return;
    }
    notices.push(
        "what would be the triangle's diagonal is not zero, so it is read as having no diagonal"
            .to_owned(),
    );
    rows.lines.insert(place, omitted);
    reading.shape = strict;
}

/// Says why the lines make no square. `names` is 1 if they start with names.
fn misshapen(rows: &Rows, names: usize, file: Place) -> Error {
    if let Some(line) = rows.lines.iter().find(|line| names == 0 && line.starts_with_word()) {
        let problem =
            format!("{} is not a number; mend it, or name every row", quoted(&line.first));
        return file.line(line.number).column(1).invalid(problem);
    }
    let objects = rows.lines.len();
    let entries = |line: &Line| line.length - names;
    let misfits = |shape: Shape| {
        let needed = move |(row, line)| (line, shape.columns(row, objects).len());
        rows.lines
            .iter()
            .enumerate()
            .map(needed)
            .filter(move |(line, needed)| entries(line) != *needed)
    };
    let nearest = Shape::ALL.into_iter().min_by_key(|&shape| misfits(shape).count());
    let odd = nearest
        .filter(|&shape| 2 * misfits(shape).count() <= objects)
        .and_then(|shape| misfits(shape).next());
    match odd {
        Some((line, needed)) => file.line(line.number).invalid(format!(
            "the row has {} where a square matrix of {objects} objects needs {needed}; fill in any that are missing or NaN, or remove the row",
            counted(entries(line), "number")
        )),
        None => file.invalid(format!(
            "the matrix is not square: it has {} and {}; give one row and one column for each object, or give a table of features without --matrix",
            counted(objects, "row"),
            counted(rows.lines.iter().map(entries).max().unwrap_or(0), "column")
        )),
    }
}

/// The full matrix, row after row.
fn entries(mut rows: Rows, Reading { shape, names }: Reading, budget: Budget) -> Result<Vec<f64>> {
    let objects = rows.lines.len();
    if shape == Shape::Full {
        rows.values.resize(objects * (objects + names), f64::NAN);
        for row in 0..objects {
            let start = row * (objects + names) + names;
            rows.values.copy_within(start..start + objects, row * objects);
        }
        rows.values.truncate(objects * objects);
        return Ok(rows.values);
    }
    let bytes = (objects as f64).powi(2) * 1.5 * size_of::<f64>() as f64;
    budget.check(bytes, || format!("a matrix of {objects} objects"))?;
    let mut values = Vec::new();
    budget.reserve(&mut values, objects * objects)?;
    values.resize(objects * objects, 0.0);
    for (row, line) in rows.each().enumerate() {
        for (column, &value) in shape.columns(row, objects).zip(line.iter().skip(names)) {
            (values[row * objects + column], values[column * objects + row]) = (value, value);
        }
    }
    Ok(values)
}
