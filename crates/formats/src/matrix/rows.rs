//! Reading the rows of a matrix in text, before its shape is known.

use crate::error::{Result, counted, quoted};
use crate::memory::Budget;
use crate::syntax::delimited::{Row, fittest, is_remark, sample, stated_delimiter};
use crate::syntax::header::is_word;
use crate::text::Text;
use crate::text::blocks::{self, Block, Blocks, Record, records};
use crate::text::dialect::Dialect;
use crate::text::number::{Notation, is_missing_number, is_number};
use crate::text::spelling::unguarded;
use crate::{Decimal, Delimiter, ReadOptions, Source};

/// One line of a matrix.
pub(super) struct Line {
    pub(super) number: usize,
    /// The first cell, which is a name or an entry.
    pub(super) first: String,
    /// How many of the values are this line's: one for each cell, but for missing ones at the end.
    pub(super) length: usize,
}

/// A matrix's lines, of any lengths.
#[derive(Default)]
pub(super) struct Rows {
    /// A row of words above the lines.
    pub(super) header: Option<Vec<String>>,
    /// The cells of the first line, which is a header after all if the names are numbers.
    pub(super) top: Vec<String>,
    pub(super) lines: Vec<Line>,
    /// Line after line. A name or a missing cell is NaN.
    pub(super) values: Vec<f64>,
}

/// The share of cells that are numbers under a delimiter.
fn fitness(head: &str, delimiter: Delimiter) -> Option<f64> {
    let rows = sample(head, Dialect::csv(delimiter));
    let cells = || rows.iter().filter(|row| row.cells.len() > 1).flat_map(Row::filled);
    let numbers = cells().filter(|cell| is_number(cell)).count();
    let all = rows.iter().flat_map(Row::filled).count();
    (numbers > 0).then(|| numbers as f64 / all as f64)
}

pub(super) fn read(
    text: &Text,
    options: &ReadOptions,
    budget: Budget,
    notices: &mut Vec<String>,
) -> Result<Rows> {
    let (head, source) = (blocks::head(text)?, &text.source);
    let rendered = text.binary_format().map(|_| Delimiter::Comma);
    let stated = rendered.or(options.delimiter).or_else(|| stated_delimiter(&head));
    let dialect = Dialect::csv(stated.unwrap_or_else(|| fittest(&head, |d| fitness(&head, d))));
    let sample = sample(&head, dialect);
    let top = first_line(&sample).ok_or_else(|| {
        source.place().invalid(
            "no row of numbers was found; check that --matrix names the matrix, and --delimiter",
        )
    })?;
    let cells =
        |row: &Row| row.cells[..row.width()].iter().map(|c| unguarded(c).to_owned()).collect();
    let header = sample[..top].last().filter(|row| row.width() + 1 >= sample[top].width().max(3));
    let titles = top - usize::from(header.is_some());
    if titles > 0 {
        notices.push(format!("skipped {} above the matrix", counted(titles, "line")));
    }
    let entries =
        sample[top..].iter().flat_map(|row| row.filled().map(|c| (row.record.start.line, c)));
    let notation = match options.decimal {
        Some(decimal) => Notation::stated(decimal),
        _ => Notation::guess(entries, source.place())?,
    };

    let mut all = Rows { header: header.map(cells), top: cells(&sample[top]), ..Rows::default() };
    let parser = Parser { source, dialect, notation };
    Blocks::new(text, sample[top].record.start, dialect)?.parse_all(
        |block| parser.block(block),
        |part| {
            let (lines, values) =
                (all.lines.len() + part.lines.len(), all.values.len() + part.values.len());
            let bytes = values * size_of::<f64>() + lines * 2 * size_of::<Line>();
            budget.check(bytes as f64, || {
                format!("as text (a .npy file needs none), its first {lines} rows")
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

/// Where the numbers start, below any titles and header.
fn first_line(sample: &[Row]) -> Option<usize> {
    let is_numeric = |row: &Row| {
        let numbers = row.filled().filter(|cell| is_number(cell)).count();
        numbers > 0 && 2 * numbers >= row.filled().filter(|cell| !is_missing_number(cell)).count()
    };
    let widths = |place: usize| sample.get(place).map(Row::width);
    // A note such as "Exported,2024" is much shorter than the line after it.
    let is_note = |place: usize| {
        let next = widths(place + 1).unwrap_or(0);
        is_word(sample[place].cell(0))
            && next > sample[place].width() + 1
            && sample[place].width() <= 2
    };
    let first = (0..sample.len()).find(|&place| is_numeric(&sample[place]) && !is_note(place))?;
    // A triangle without a diagonal starts with a name alone.
    let lone_name = first > 0 && widths(first - 1) == Some(1) && widths(first) == Some(2);
    let on_diagonal = sample[first].cell(1).trim_matches(['0', '.', ',']).is_empty();
    Some(first - usize::from(lone_name && is_word(sample[first].cell(0)) && !on_diagonal))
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

    fn line(&self, record: Record, values: &mut Vec<f64>) -> Result<Line> {
        let place = || self.source.place().line(record.start.line);
        let mut cells = self.dialect.split(record.text);
        let first = cells.next().transpose().map_err(|fault| place().invalid(fault))?;
        let mut first = unguarded(&first.unwrap_or_default()).to_owned();
        let start = values.len();
        values.push(self.notation.parse(&first).unwrap_or(f64::NAN));
        loop {
            if self.notation.decimal == Decimal::Point
                && let Some(value) = cells.plain_number()
            {
                values.push(value);
                continue;
            }
            let Some(cell) = cells.next() else { break };
            let cell = cell.map_err(|fault| place().invalid(fault))?;
            let column = values.len() - start + 1;
            match self.notation.parse(&cell) {
                Some(value) => values.push(value),
                None if is_missing_number(&cell) => values.push(f64::NAN),
                // PHYLIP's names may hold spaces.
                None if column == 2
                    && self.dialect.delimiter == Delimiter::Space
                    && values[start].is_nan() =>
                {
                    first.extend([" ", &cell]);
                }
                None if is_number(&cell) => {
                    return Err(place().column(column).invalid(self.notation.complaint(&cell)));
                }
                None => {
                    return Err(place().column(column).invalid(format!(
                        "{} is not a finite number; a matrix holds nothing else but for names in its first row and column, so mend the cell or remove its column",
                        quoted(&cell)
                    )));
                }
            }
        }
        let length = 1 + values[start..].iter().rposition(|value| !value.is_nan()).unwrap_or(0);
        values.truncate(start + length);
        Ok(Line { number: record.start.line, first, length })
    }
}
