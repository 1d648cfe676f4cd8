//! Reading the lines of a matrix in text or in a sheet, before its shape is known.

use super::lines::{Line, Rows};
use crate::error::{Place, Result, counted, quoted};
use crate::memory::Budget;
use crate::readers::delimited::{fittest, is_remark, record_of, sample, stated_delimiter};
use crate::readers::head::notation;
use crate::readers::row::{Row, is_word};
use crate::text::blocks::{Block, Blocks, Record, records};
use crate::text::dialect::Dialect;
use crate::text::number::{Notation, is_infinite, is_missing_number, is_number};
use crate::text::spelling::unguarded;
use crate::text::stream::Text;
use crate::{Decimal, Delimiter, ReadOptions, Source};

/// The most pieces into which spaces may cut a name.
const NAME_PIECES: usize = 8;
/// The characters that PHYLIP gives a name.
const NAME_FIELD: usize = 10;

/// The share of cells that are numbers under a delimiter.
fn fitness(head: &str, delimiter: Delimiter) -> Option<f64> {
    let rows = sample(head, Dialect::csv(delimiter));
    let cells = || rows.iter().filter(|row| row.cells.len() > 1).flat_map(Row::filled);
    let numbers = cells().filter(|cell| is_number(cell)).count();
    let all = rows.iter().flat_map(Row::filled).count();
    (numbers > 0).then(|| numbers as f64 / all as f64)
}

pub(super) fn dialect(head: &str, options: &ReadOptions) -> Dialect {
    // Where tabs part the numbers, spaces are within names, though a name may then look like a number.
    let tabs =
        || fitness(head, Delimiter::Tab).filter(|&share| share >= 0.5).map(|_| Delimiter::Tab);
    let stated = options.delimiter.or_else(|| stated_delimiter(head)).or_else(tabs);
    Dialect::csv(stated.unwrap_or_else(|| fittest(head, |delimiter| fitness(head, delimiter))))
}

/// The position of the first line of numbers, and the rows so far: any header, and no lines.
fn start(sample: &[Row], file: Place, notices: &mut Vec<String>) -> Result<(usize, Rows)> {
    let top = first_line(sample).ok_or_else(|| {
        file.invalid(
            "no row of numbers was found; check that --matrix names the matrix, and --delimiter",
        )
    })?;
    let cells =
        |row: &Row| row.cells[..row.width()].iter().map(|c| unguarded(c).to_owned()).collect();
    let is_header =
        |row: &&Row| row.width() + 1 >= filled_width(&sample[top]).max(3) && filled_width(row) > 0;
    let header = sample[..top].last().filter(is_header);
    let titles = top - usize::from(header.is_some());
    if titles > 0 {
        notices.push(format!("skipped {} above the matrix", counted(titles, "line")));
    }
    Ok((top, Rows { header: header.map(cells), top: cells(&sample[top]), ..Rows::default() }))
}

/// The number of cells, but for missing ones at the end.
fn filled_width(row: &Row) -> usize {
    row.cells.iter().rposition(|cell| !is_missing_number(cell)).map_or(0, |last| last + 1)
}

/// Where the numbers start, below any titles and header.
fn first_line(sample: &[Row]) -> Option<usize> {
    let is_numeric = |row: &Row| {
        let numbers = row.filled().filter(|cell| is_number(cell)).count();
        numbers > 0 && 2 * numbers >= row.filled().filter(|cell| !is_missing_number(cell)).count()
    };
    let widths = |place: usize| sample.get(place).map_or(0, filled_width);
    // A note such as "Exported,2024" is much shorter than the line after it.
    let is_note = |place: usize| {
        is_word(sample[place].cell(0))
            && widths(place + 1) > widths(place) + 1
            && widths(place) <= 2
    };
    // Most names may be numbers, but a word among them that also starts a row shows a header.
    let names_rows = |place: usize| {
        let (names, below) =
            (sample[place].cells.get(1..).unwrap_or_default(), &sample[place + 1..]);
        let is_named = |row: &Row| sample[place].cells.iter().any(|name| name == row.cell(0));
        names.iter().any(|name| is_word(name) && !is_missing_number(name))
            && below.len() > 1
            && below.iter().take(3).all(is_named)
            && below[0].cell(0) != below[1].cell(0)
    };
    let first = (0..sample.len())
        .find(|&place| is_numeric(&sample[place]) && !is_note(place) && !names_rows(place))?;
    // A triangle without a diagonal starts with a name alone.
    let Some(above) =
        first.checked_sub(1).filter(|&above| widths(above) == 1 && widths(first) == 2)
    else {
        return Some(first);
    };
    let is_in_header =
        above > 0 && sample[above - 1].cells.iter().any(|name| name == sample[above].cell(0));
    let on_diagonal = sample[first].cell(1).trim_matches(['0', '.', ',']).is_empty();
    Some(if is_in_header || (is_word(sample[first].cell(0)) && !on_diagonal) {
        above
    } else {
        first
    })
}

pub(super) fn of_text(
    text: &Text,
    head: &str,
    dialect: Dialect,
    options: &ReadOptions,
    notices: &mut Vec<String>,
) -> Result<Rows> {
    let (source, sample) = (&text.source, sample(head, dialect));
    let budget = Budget { file: source.name(), limit: options.max_memory };
    let (top, mut all) = start(&sample, source.place(), notices)?;
    let parser =
        Parser { source, dialect, notation: notation(&sample[top..], &source.place(), options)? };
    Blocks::new(text, record_of(head, dialect, &sample[top]).start, dialect)?.parse_all(
        |block| parser.block(block),
        |part| {
            let (lines, values) =
                (all.lines.len() + part.lines.len(), all.values.len() + part.values.len());
            let bytes = values * size_of::<f64>() + lines * 2 * size_of::<Line>();
            budget.check(bytes as f64, || {
                format!("reading its first {lines} rows as text (a .npy file is mapped instead)")
            })?;
            budget.reserve(&mut all.values, part.values.len())?;
            budget.reserve(&mut all.lines, part.lines.len())?;
            all.values.extend(part.values);
            all.lines.extend(part.lines);
            Ok(())
        },
    )?;
    Ok(all)
}

#[cfg(feature = "xlsx")]
pub(super) fn of_sheet(
    sheet: &crate::readers::xlsx::sheet::Sheet,
    source: &Source,
    options: &ReadOptions,
    notices: &mut Vec<String>,
) -> Result<Rows> {
    use crate::columns::cell::Cell;

    notices.extend(sheet.notices.iter().cloned());
    let sample = sheet.sample(Notation::POINT);
    let (top, mut all) = start(&sample, source.place(), notices)?;
    let notation = notation(&sample[top..], &source.place(), options)?;
    for row in &sheet.rows[top..] {
        let (start, mut first) = (all.values.len(), String::new());
        for place in 0..sheet.width {
            let cell = sheet.cell(row, place, || source.place())?;
            all.values.push(match &cell {
                Cell::Number(value) => *value,
                Cell::Text(text) | Cell::Bare(text) if place == 0 => {
                    notation.parse(text).unwrap_or(f64::NAN)
                }
                Cell::Text(text) | Cell::Bare(text) => {
                    entry(text, notation, || source.place().line(row.line).column(place + 1))?
                }
                Cell::Null | Cell::Whole(_) => f64::NAN,
            });
            match cell {
                Cell::Number(value) if place == 0 => first = Notation::POINT.spell(value),
                Cell::Text(text) | Cell::Bare(text) if place == 0 => first = text.into_owned(),
                _ => {}
            }
        }
        let length = trim_missing(&mut all.values, start);
        all.lines.push(Line { number: row.line, first, length, ..Line::default() });
    }
    Ok(all)
}

/// The number in a cell, or NaN if it is missing.
fn entry(cell: &str, notation: Notation, place: impl Fn() -> Place) -> Result<f64> {
    match notation.parse(cell) {
        Some(value) => Ok(value),
        None if is_missing_number(cell) => Ok(f64::NAN),
        None if is_number(cell) => Err(place().invalid(notation.complaint(cell))),
        None => Err(place().invalid(format!(
            "{} is not a finite number; a matrix holds nothing else but for names in its first row and column, so mend the cell or remove its column",
            quoted(cell)
        ))),
    }
}

/// Removes the missing values at the end of the line that begins at `start`, and gives its length.
fn trim_missing(values: &mut Vec<f64>, start: usize) -> usize {
    let length = 1 + values[start..].iter().rposition(|value| !value.is_nan()).unwrap_or(0);
    values.truncate(start + length);
    length
}

struct Parser<'a> {
    source: &'a Source,
    dialect: Dialect,
    notation: Notation,
}

impl Parser<'_> {
    fn block(&self, block: &Block) -> Result<Rows> {
        let mut rows = Rows::default();
        for record in records(block.text(self.source)?, block.start, self.dialect) {
            if !self.dialect.is_blank(record.text) && !is_remark(record.text) {
                let line = self.line(record, &mut rows.values)?;
                rows.lines.push(line);
            }
        }
        Ok(rows)
    }

    /// A line's first cell, and how many cells that takes. Where spaces separate cells, a name
    /// runs to its last word.
    fn first_cell(&self, record: Record) -> (Line, usize) {
        let is_spaced = self.dialect.delimiter == Delimiter::Space
            && !record.text.trim_start().starts_with('"');
        let cells =
            self.dialect.split(record.text).flatten().take(if is_spaced { NAME_PIECES } else { 1 });
        let mut cells: Vec<String> = cells.map(|cell| unguarded(&cell).to_owned()).collect();
        let is_fraction =
            |cell: &&String| self.notation.parse(cell).is_some_and(|value| value.fract() != 0.0);
        let is_name =
            |cell: &String| !is_number(cell) && !is_missing_number(cell) && !is_infinite(cell);
        let before_entries = cells.iter().take_while(|cell| !is_fraction(cell)).count();
        let pieces = 1 + cells[..before_entries].iter().rposition(is_name).unwrap_or(0);
        let following = cells.split_off(pieces.min(cells.len()));
        let name_field: String = record.text.chars().take(NAME_FIELD).collect();
        let in_name_field = name_field.split_whitespace().count().saturating_sub(pieces);
        (
            Line {
                number: record.start.line,
                first: cells.join(" "),
                length: 0,
                following,
                in_name_field,
            },
            pieces,
        )
    }

    fn line(&self, record: Record, values: &mut Vec<f64>) -> Result<Line> {
        let place = || self.source.place().line(record.start.line);
        let ((line, pieces), start) = (self.first_cell(record), values.len());
        let mut cells = self.dialect.split(record.text);
        cells
            .by_ref()
            .take(pieces)
            .try_for_each(|cell| cell.map(drop))
            .map_err(|fault| place().invalid(fault))?;
        values.push(self.notation.parse(&line.first).unwrap_or(f64::NAN));
        loop {
            if self.notation.decimal == Decimal::Point
                && let Some(value) = cells.plain_number()
            {
                values.push(value);
                continue;
            }
            let Some(cell) = cells.next() else { break };
            let cell = cell.map_err(|fault| place().invalid(fault))?;
            let column = values.len() - start + pieces;
            values.push(entry(&cell, self.notation, || place().column(column))?);
        }
        Ok(Line { length: trim_missing(values, start), ..line })
    }
}
