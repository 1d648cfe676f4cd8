//! Finding the table in delimited text: its delimiter, where it starts, and its columns.

use std::borrow::Cow;

use super::header::{is_word, judge_header};
use super::{Field, Kind, Layout};
use crate::error::{Place, Result, counted, quoted};
use crate::text::blocks::{Position, Record, records};
use crate::text::dialect::Dialect;
use crate::text::number::{Notation, is_missing_number, is_number};
use crate::text::spelling::unguarded;
use crate::{Delimiter, Format, Header, ReadOptions};

/// In order of preference: the earlier ones are less likely to occur inside a cell.
pub(crate) const DELIMITERS: [Delimiter; 5] =
    [Delimiter::Tab, Delimiter::Semicolon, Delimiter::Pipe, Delimiter::Comma, Delimiter::Space];
/// The most rows on which a guess rests.
const SAMPLE_ROWS: usize = 100;
/// The most lines of titles and notes above a header.
const MAX_TITLES: usize = 40;

/// A row of the head.
pub(crate) struct Row<'a> {
    pub(crate) record: Record<'a>,
    pub(crate) cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    pub(crate) fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", |cell| cell)
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    /// The number of cells, but for empty ones at the end.
    pub(crate) fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub(crate) fn end(&self) -> Position {
        let Record { text, ending, start } = self.record;
        let lines = records(text, start, Dialect::LINES).count().max(1);
        Position { offset: start.offset + text.len() + ending.len(), line: start.line + lines }
    }
}

/// Whether a line starts as a comment does, and not as `#SampleID`, `#12` or `#N/A` do.
pub(crate) fn is_remark(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '#']))
}

/// The first rows that are neither blank nor remarks. Faults are left for the full reading.
pub(crate) fn sample(head: &str, dialect: Dialect) -> Vec<Row<'_>> {
    records(head, Position::START, dialect)
        .filter(|record| !dialect.is_blank(record.text) && !is_remark(record.text))
        .filter(|record| {
            stated_delimiter(record.text).is_none() && !record.text.starts_with("#q2:")
        })
        .map(|record| Row { record, cells: dialect.split(record.text).flatten().collect() })
        .take(SAMPLE_ROWS)
        .collect()
}

/// The delimiter in a first line such as `sep=;`, which is meant for Excel.
pub(crate) fn stated_delimiter(head: &str) -> Option<Delimiter> {
    head.strip_prefix("sep=")?.split(['\r', '\n']).next()?.parse().ok()
}

/// The commonest value, and of several the largest.
fn commonest(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// How well a delimiter explains the head: rows of one length, whose cells hold no other delimiter.
fn fitness(head: &str, delimiter: Delimiter) -> Option<f64> {
    let rows = sample(head, Dialect::csv(delimiter));
    let width = commonest(rows.iter().map(|row| row.cells.len()));
    if width < 2 {
        return None;
    }
    let regular: Vec<_> = rows.iter().filter(|row| row.cells.len() == width).collect();
    let cells = || regular.iter().flat_map(|row| &row.cells);
    if delimiter == Delimiter::Space && !cells().any(|cell| is_number(cell)) {
        // Lines such as "high risk" are one column of labels, unless each starts with an ID.
        let repeats = rows
            .iter()
            .enumerate()
            .any(|(place, row)| rows[..place].iter().any(|earlier| earlier.cell(0) == row.cell(0)));
        if regular.len() < rows.len() || (width == 2 && repeats) {
            return None;
        }
    }
    let clean = cells().filter(|cell| !cell.contains([',', ';', '\t', '|']) || is_number(cell));
    let clean_share = clean.count() as f64 / (regular.len() * width) as f64;
    // Titles and sentences split on spaces too, so spaces must do clearly better to win.
    let handicap = if delimiter == Delimiter::Space { 0.01 } else { 0.0 };
    Some(regular.len() as f64 / rows.len() as f64 + clean_share - handicap)
}

/// The delimiter of those in `head` with the highest `fitness`.
pub(crate) fn fittest(head: &str, fitness: impl Fn(Delimiter) -> Option<f64>) -> Delimiter {
    let occurs = |delimiter: &Delimiter| match delimiter {
        Delimiter::Space => head.contains(' ') || head.contains('\t'),
        _ => head.contains(char::from(delimiter.byte())),
    };
    DELIMITERS
        .into_iter()
        .filter(occurs)
        .filter_map(|delimiter| Some((fitness(delimiter)?, delimiter)))
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map_or(Delimiter::Comma, |(_, delimiter)| delimiter)
}

/// Reads a table's layout off its head. `expected` are names that a header would hold.
pub(crate) fn layout(
    head: &str,
    file: &Place,
    options: &ReadOptions,
    expected: &[&str],
) -> Result<Layout> {
    let delimiter = options.delimiter.or_else(|| stated_delimiter(head));
    let dialect = Dialect::csv(delimiter.unwrap_or_else(|| fittest(head, |d| fitness(head, d))));
    let mut rows = sample(head, dialect);
    if rows.is_empty() {
        return Err(file.clone().invalid("it has no rows; check that it was saved in full"));
    }
    super::check_width(rows.iter().map(|row| row.cells.len()).max().unwrap_or(0), file.clone())?;
    name_row_names(&mut rows);
    let (top, has_header) = find_top(&rows, file, options, expected)?;
    let body = &rows[top + usize::from(has_header)..];
    let remarked = if has_header || options.header == Some(Header::No) {
        None
    } else {
        header_in_remark(head, dialect, &rows[top])
    };
    let header = if has_header { Some(&rows[top]) } else { remarked.as_ref() };

    let notation = match options.decimal {
        Some(decimal) => Notation::stated(decimal),
        None => {
            let cells =
                body.iter().flat_map(|row| row.filled().map(|cell| (row.record.start.line, cell)));
            Notation::guess(cells, file.clone())?
        }
    };
    let mut notices = Vec::new();
    if top > 0 {
        let (skipped, first) = (counted(top, "line"), rows[0].filled().next().unwrap_or(""));
        notices.push(format!("skipped {skipped} above the table, starting with {}", quoted(first)));
    }
    Ok(Layout {
        format: Format::Delimited,
        dialect,
        notation,
        fields: fields(header, body, notation),
        own_label: None,
        preamble: header.map_or(String::new(), |row| [row.record.text, row.record.ending].concat()),
        start: if has_header { rows[top].end() } else { rows[top].record.start },
        notices,
    })
}

/// R's `write.table` gives its row names no cell in the header; this adds an empty one.
fn name_row_names(rows: &mut [Row]) {
    let [first, body @ ..] = rows else { return };
    let names = first.cells.len();
    let longer = |row: &Row| row.cells.len() == names + 1;
    let distinct = |(place, row): (usize, &Row)| {
        body[..place].iter().all(|earlier| earlier.cell(0) != row.cell(0))
    };
    // A lone word above two columns is more likely a title, unless R has quoted it.
    if (names > 1 || first.record.text.starts_with('"'))
        && first.cells.iter().all(|cell| is_word(cell) || first.record.text.starts_with('"'))
        && body.iter().all(longer)
        && body.iter().any(|row| row.width() > names)
        && body.iter().enumerate().all(distinct)
        && body.iter().all(|row| is_word(row.cell(0)) || row.cell(0).parse::<u64>().is_ok())
    {
        first.cells.insert(0, "".into());
    }
}

/// The table's first row, below any titles, and whether it is a header.
fn find_top(
    rows: &[Row],
    file: &Place,
    options: &ReadOptions,
    expected: &[&str],
) -> Result<(usize, bool)> {
    let judge = |top: usize| match options.header {
        Some(header) => Ok(header == Header::Yes),
        None => judge_header(&rows[top], &rows[top + 1..], file, options, expected),
    };
    let width = commonest(rows.iter().map(Row::width));
    let used = |place: &usize| {
        2 * rows.iter().filter(|row| !row.cell(*place).is_empty()).count() > rows.len()
    };
    let used: Vec<usize> = (0..width).filter(used).collect();
    let is_title = |row: &Row| {
        // A row of data may hold nothing but its label, which then occurs again.
        let last = row.width().saturating_sub(1);
        let recurs =
            || rows.iter().any(|r| r.filled().count() > 1 && r.cell(last) == row.cell(last));
        let lone = row.filled().count() == 1 && used.len() > 1 && (last == 0 || !recurs());
        let sentence = row.width() != width && row.filled().all(is_word);
        (lone && row.filled().all(is_word)) || (sentence && options.header == Some(Header::No))
    };
    // Notes and the upper row of a two-row header leave gaps; the header itself leaves none,
    // except above row names.
    let is_full = |row: &Row| used.iter().skip(1).all(|&place| !row.cell(place).is_empty());
    let is_data = |row: &Row| {
        row.cells.len() >= width && row.filled().filter(|cell| is_number(cell)).count() > 1
    };
    let spaced_sentence = |top: usize| {
        let next = rows.get(top + 1);
        rows[top].width() > width
            && next.is_some_and(|next| next.filled().all(is_word) && next.width() == width)
    };
    let full =
        (0..rows.len().min(MAX_TITLES)).find(|&top| is_full(&rows[top]) && !spaced_sentence(top));
    if let Some(top) = full.filter(|&top| top > 0 && !rows[..top].iter().any(is_data))
        && (options.header.is_none() || rows[top].filled().all(is_word))
        && judge(top)?
    {
        return Ok((top, true));
    }
    let top = rows.iter().take(MAX_TITLES).position(|row| !is_title(row)).unwrap_or(0);
    Ok((top, judge(top)?))
}

/// NumPy's `savetxt` writes its header as a comment, just above the first row.
fn header_in_remark<'a>(head: &'a str, dialect: Dialect, first: &Row) -> Option<Row<'a>> {
    let record = records(&head[..first.record.start.offset], Position::START, dialect).last()?;
    let cells: Vec<_> = dialect.split(record.text.strip_prefix("# ")?).flatten().collect();
    let fits = cells.len() == first.cells.len() && cells.iter().all(|cell| is_word(cell));
    fits.then_some(Row { record, cells })
}

fn fields(header: Option<&Row>, body: &[Row], notation: Notation) -> Vec<Field> {
    // One overlong row must not widen the table, so only what most rows have counts.
    let usual = commonest(body.iter().map(|row| row.cells.len()));
    let filled = body.iter().map(Row::width).filter(|&width| width <= usual).max().unwrap_or(0);
    let width = header.map_or(filled, |row| row.width().max(filled.min(row.cells.len())));
    let field = |place| {
        let name = unguarded(header.map_or("", |row| row.cell(place)));
        let cells = || body.iter().map(|row| row.cell(place));
        let numbers = cells().filter(|cell| notation.parse(cell).is_some()).count();
        let present = cells().filter(|cell| !is_missing_number(cell)).count();
        let kind = if 2 * numbers < present { Kind::SeemsText } else { Kind::SeemsNumeric };
        match name {
            "" if cells().all(str::is_empty) => Field::unnamed(place, Kind::SeemsBlank),
            "" => Field::unnamed(place, kind),
            _ => Field { name: name.to_owned(), named: true, kind },
        }
    };
    (0..width).map(field).collect()
}
