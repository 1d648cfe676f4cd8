//! Finding the table in delimited text: its delimiter, where it starts, and its columns.

use super::cells::{Grammar, Syntax};
use super::head::{Top, notation};
use super::qiime::Metadata;
use super::row::{Row, SAMPLE_ROWS, commonest, is_word};
use crate::columns::layout::Layout;
use crate::error::{Place, Result, quoted};
use crate::text::blocks::{Position, Record, records};
use crate::text::dialect::Dialect;
use crate::text::number::{Notation, is_number};
use crate::{Decimal, Delimiter, Format, Header, ReadOptions};

/// In order of preference: the earlier ones are less likely to occur inside a cell.
pub(crate) const DELIMITERS: [Delimiter; 5] =
    [Delimiter::Tab, Delimiter::Semicolon, Delimiter::Pipe, Delimiter::Comma, Delimiter::Space];

/// Whether a line starts as a comment does, and not as `#SampleID`, `#12` or `#N/A` do.
pub(crate) fn is_remark(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '#']))
}

/// The first rows that are neither blank nor remarks. Faults are left for the full reading.
pub(crate) fn sample(head: &str, dialect: Dialect) -> Vec<Row<'_>> {
    records(head, Position::START, dialect)
        .filter(|record| !dialect.is_blank(record.text) && !is_remark(record.text))
        .filter(|record| stated_delimiter(record.text).is_none())
        .map(|record| Row {
            line: record.start.line,
            cells: dialect.split(record.text).flatten().collect(),
        })
        .take(SAMPLE_ROWS)
        .collect()
}

/// The record that a row of the sample came from.
pub(crate) fn record_of<'a>(head: &'a str, dialect: Dialect, row: &Row) -> Record<'a> {
    let nothing = Record { text: "", ending: "", start: Position::START };
    let mut all = records(head, Position::START, dialect);
    all.find(|record| record.start.line == row.line).unwrap_or(nothing)
}

/// Where the record after this one starts.
fn end_of(Record { text, ending, start }: Record) -> Position {
    let lines = records(text, start, Dialect::LINES).count().max(1);
    Position { offset: start.offset + text.len() + ending.len(), line: start.line + lines }
}

/// The delimiter in a first line such as `sep=;`, which is meant for Excel.
pub(crate) fn stated_delimiter(head: &str) -> Option<Delimiter> {
    head.strip_prefix("sep=")?.split(['\r', '\n']).next()?.parse().ok()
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
    let is_quoted = head.starts_with('"');
    if delimiter == Delimiter::Space && !is_quoted && !cells().any(|cell| is_number(cell)) {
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
) -> Result<(Layout, Syntax)> {
    let is_qiime = || Metadata::starts(&sample(head, Dialect::csv(Delimiter::Tab)));
    let delimiter = (options.delimiter.or_else(|| stated_delimiter(head)))
        .or_else(|| (head.contains('\t') && is_qiime()).then_some(Delimiter::Tab));
    let dialect = Dialect::csv(delimiter.unwrap_or_else(|| fittest(head, |d| fitness(head, d))));
    let mut rows = sample(head, dialect);
    let record = |row: &Row| record_of(head, dialect, row);
    let starts_quoted = |row: &Row| record(row).text.starts_with('"');
    let metadata = Metadata::take(&mut rows, dialect.delimiter, options);
    if metadata.is_none()
        && let Some(first) = rows.first()
    {
        let quoting = if starts_quoted(first) { Names::Quoted } else { Names::Bare };
        name_row_names(&mut rows, quoting);
    }
    let top = Top::find(&mut rows, file, &Metadata::options(metadata.as_ref(), options), expected)?;
    let first = record(&rows[top.row]);
    let remarked = if top.is_header || options.header == Some(Header::No) {
        None
    } else {
        header_in_remark(head, dialect, &rows[top.row])
    };
    let header = if top.is_header { Some(&rows[top.row]) } else { remarked.as_ref() };

    let notation = notation(top.body(&rows), file, options)?;
    if dialect.delimiter == Delimiter::Semicolon && options.decimal.is_none() {
        refuse_thousands_points(top.body(&rows), file)?;
    }
    let mut layout = top.layout(Format::Delimited, &rows, header, notation);
    layout.quotes_text = header.is_some_and(|header| {
        let line = record(header).text;
        line.starts_with('"') && line.ends_with('"')
    });
    let types = metadata.as_ref().and_then(|metadata| metadata.types.as_ref());
    let preamble = header.into_iter().chain(types).map(record);
    let syntax = Syntax {
        grammar: if metadata.is_some() { Grammar::Qiime } else { Grammar::Delimited },
        dialect,
        preamble: preamble.flat_map(|record| [record.text, record.ending]).collect(),
        start: if top.is_header { end_of(first) } else { first.start },
    };
    if let Some(metadata) = metadata {
        metadata.declare(&mut layout);
    }
    Ok((layout, syntax))
}

/// Semicolons often go with a point between thousands. That reading is open if every point has three
/// digits after it, in a column whose other numbers have none.
fn refuse_thousands_points(rows: &[Row], file: &Place) -> Result<()> {
    let has_point = |cell: &str| cell.contains('.') && is_number(cell);
    let may_be_grouped = |cell: &str| Notation::stated(Decimal::Comma).parse(cell).is_some();
    if !rows.iter().flat_map(Row::filled).filter(|cell| has_point(cell)).all(may_be_grouped) {
        return Ok(());
    }
    for place in 0..rows.first().map_or(0, Row::width) {
        let is_bare = |row: &Row| row.cell(place).parse::<i16>().is_ok_and(|number| number != 0);
        if let Some(row) = rows.iter().find(|row| has_point(row.cell(place)))
            && rows.iter().any(is_bare)
        {
            return Err(file.clone().line(row.line).ambiguous(format!(
                "the point in {} may mark decimals or thousands; give --decimal point or --decimal comma",
                quoted(row.cell(place))
            )));
        }
    }
    Ok(())
}

/// How a header's names are written.
#[derive(PartialEq, Eq)]
enum Names {
    Quoted,
    Bare,
}

/// R's `write.table` gives its row names no cell in the header; this adds an empty one.
fn name_row_names(rows: &mut [Row], quoting: Names) {
    let [first, body @ ..] = rows else { return };
    let names = first.cells.len();
    let longer = |row: &Row| row.cells.len() == names + 1;
    let distinct = |(place, row): (usize, &Row)| {
        body[..place].iter().all(|earlier| earlier.cell(0) != row.cell(0))
    };
    // A lone word above two columns is more likely a title, unless R has quoted it.
    if (names > 1 || quoting == Names::Quoted)
        && first.cells.iter().all(|cell| is_word(cell) || quoting == Names::Quoted)
        && body.iter().all(longer)
        && body.iter().any(|row| row.width() > names)
        && body.iter().enumerate().all(distinct)
        && body.iter().all(|row| is_word(row.cell(0)) || row.cell(0).parse::<u64>().is_ok())
    {
        first.cells.insert(0, "".into());
    }
}

/// NumPy's `savetxt` writes its header as a comment, just above the first row.
fn header_in_remark<'a>(head: &'a str, dialect: Dialect, first: &Row) -> Option<Row<'a>> {
    let above = &head[..record_of(head, dialect, first).start.offset];
    let record = records(above, Position::START, dialect).last()?;
    let cells: Vec<_> = dialect.split(record.text.strip_prefix("# ")?).flatten().collect();
    let fits = cells.len() == first.cells.len() && cells.iter().all(|cell| is_word(cell));
    fits.then_some(Row { line: record.start.line, cells })
}
