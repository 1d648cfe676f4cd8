//! What PHYLIP's form adds to a matrix: a count, wrapped rows, and names with spaces in them.

use super::lines::{Line, Rows, Shape};
use crate::error::{Place, Result, counted, quoted};
use crate::text::number::is_number;

/// Takes the number of objects that such a file starts with, and joins its wrapped lines. Tells
/// whether there was one.
pub(super) fn take_count(rows: &mut Rows, file: &Place) -> Result<bool> {
    // Mash puts a tab before the count.
    let ([count] | [_, count]) = &rows.top[..] else { return Ok(false) };
    let is_alone = rows.top.len() == 1 || rows.top[0].is_empty();
    let Some(objects) = count.parse::<usize>().ok().filter(|&count| count > 1 && is_alone) else {
        return Ok(false);
    };
    let Some(second) = rows.each().nth(1) else { return Ok(false) };
    // A bare triangle can start with a whole number too, but then two entries follow it.
    if is_number(&rows.lines[1].first) && matches!(second, [_, entry] if *entry != 0.0) {
        return Ok(false);
    }
    rows.remove_first_line();
    if rows.lines.len() > objects {
        let starts = starts_by_words(&rows.lines, objects).or_else(|| {
            Shape::ALL.into_iter().find_map(|shape| starts_by_length(&rows.lines, objects, shape))
        });
        if let Some(starts) = starts {
            join_wrapped(rows, &starts);
        }
    }
    if rows.lines.len() != objects {
        return Err(file.clone().invalid(format!(
            "the first line announces {objects} objects, as in PHYLIP's format, but there are {}; mend the count, or check that the file is whole",
            counted(rows.lines.len(), "row")
        )));
    }
    Ok(true)
}

/// For each line, whether it starts a row, where every name has a word in it.
fn starts_by_words(lines: &[Line], objects: usize) -> Option<Vec<bool>> {
    let starts: Vec<bool> = lines.iter().map(|line| !is_number(&line.first)).collect();
    (starts[0] && starts.iter().filter(|&&start| start).count() == objects).then_some(starts)
}

/// The same where names may be numbers: a row goes on until it has its entries.
fn starts_by_length(lines: &[Line], objects: usize, shape: Shape) -> Option<Vec<bool>> {
    let (mut rows, mut wanted, mut starts) = (0, 0_usize, Vec::new());
    for line in lines {
        starts.push(wanted == 0);
        if wanted == 0 {
            wanted = 1 + shape.columns(rows, objects).len();
            rows += 1;
        } else if line.starts_with_word() {
            return None;
        }
        wanted = wanted.checked_sub(line.length)?;
    }
    (rows == objects && wanted == 0).then_some(starts)
}

fn join_wrapped(rows: &mut Rows, starts: &[bool]) {
    let mut joined: Vec<Line> = Vec::new();
    for (line, &starts_row) in std::mem::take(&mut rows.lines).into_iter().zip(starts) {
        match joined.last_mut() {
            Some(row) if !starts_row => row.length += line.length,
            _ => joined.push(line),
        }
    }
    rows.lines = joined;
}

/// Moves numbers into the names that they end, as in `Bsub 168`, where the lines make no matrix
/// of dissimilarities otherwise.
pub(super) fn lengthen_names(
    rows: &mut Rows,
    file: &Place,
    notices: &mut Vec<String>,
) -> Result<()> {
    if rows.lines.iter().all(|line| line.following.is_empty()) {
        return Ok(());
    }
    let candidates: Vec<(Shape, Vec<usize>)> =
        Shape::ALL.into_iter().filter_map(|shape| Some((shape, surplus(rows, shape)?))).collect();
    let is_hollow = |shape: Shape| !shape.has_diagonal() || rows.has_own_diagonal(shape);
    let as_written = candidates.iter().find(|(_, surplus)| surplus.iter().all(|&count| count == 0));
    if as_written.is_some_and(|(shape, _)| is_hollow(*shape)) {
        return Ok(());
    }
    let is_likely = |(shape, surplus): &&(Shape, Vec<usize>)| {
        is_hollow(*shape) && are_names(rows, *shape, surplus)
    };
    let Some((_, surplus)) = candidates.iter().find(is_likely) else {
        return match as_written {
            Some((shape @ (Shape::Lower | Shape::Upper), _)) if varies(rows.diagonal(*shape)) => {
                Err(file.clone().line(rows.lines[0].number).ambiguous(
                    "either the triangle's diagonal is not zero, or its names end in numbers; separate the cells with tabs or commas, or put the names in quotes",
                ))
            }
            _ => Ok(()),
        };
    };
    let mut values = Vec::with_capacity(rows.values.len());
    for (line, &count) in rows.each().zip(surplus) {
        values.push(f64::NAN);
        values.extend(&line[1 + count..]);
    }
    rows.values = values;
    for (line, &count) in rows.lines.iter_mut().zip(surplus) {
        line.length -= count;
        line.first =
            [std::slice::from_ref(&line.first), &line.following[..count]].concat().join(" ");
    }
    if let Some((line, _)) = rows.lines.iter().zip(surplus).find(|(_, count)| **count > 0) {
        notices.push(format!(
            "names are read with the numbers that end them, as {}",
            quoted(&line.first)
        ));
    }
    Ok(())
}

/// For each line, how many more values it has than a name and its entries in this shape.
fn surplus(rows: &Rows, shape: Shape) -> Option<Vec<usize>> {
    let count = |(row, line): (usize, &Line)| {
        let count = line.length.checked_sub(1 + shape.columns(row, rows.lines.len()).len())?;
        (count <= line.following.len()).then_some(count)
    };
    rows.lines.iter().enumerate().map(count).collect()
}

/// Whether the surplus looks like the ends of names, and not like entries.
fn are_names(rows: &Rows, shape: Shape, surplus: &[usize]) -> bool {
    if rows.lines.iter().zip(surplus).all(|(line, &count)| line.in_name_field == count) {
        return true;
    }
    let parts = || rows.each().zip(surplus).map(|(values, &count)| values[1..].split_at(count));
    let are_whole = parts().flat_map(|(surplus, _)| surplus).all(|value| value.fract() == 0.0);
    let has_fractions = parts().flat_map(|(_, entries)| entries).any(|value| value.fract() != 0.0);
    // One number that ends every line is the diagonal of similarities.
    let ends_vary = varies(rows.each().filter_map(|values| values.last().copied()));
    are_whole && (shape.has_diagonal() || (has_fractions && ends_vary))
}

fn varies(mut values: impl Iterator<Item = f64>) -> bool {
    let first = values.next();
    values.any(|value| Some(value) != first)
}
