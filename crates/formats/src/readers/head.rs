//! Finding a table in the first rows of a text or a sheet: where it starts, and its columns.

use super::header::judge_header;
use super::row::{Row, commonest, is_word};
use crate::columns::cell::Gaps;
use crate::columns::layout::{Field, Kind, Layout, check_width};
use crate::error::{Place, Result, counted, quoted};
use crate::text::number::{Notation, is_missing_number, is_number};
use crate::text::spelling::unguarded;
use crate::{Format, Header, ReadOptions};

/// The most lines of titles and notes above a header.
const MAX_TITLES: usize = 40;

/// Where a table starts among its file's first rows.
#[derive(Clone, Copy)]
pub(super) struct Top {
    /// The position of its first row, below any titles.
    pub(super) row: usize,
    pub(super) is_header: bool,
}

impl Top {
    /// `expected` are names that a header would hold.
    pub(super) fn find(
        rows: &mut [Row],
        file: &Place,
        options: &ReadOptions,
        expected: &[&str],
    ) -> Result<Self> {
        if rows.is_empty() {
            return Err(file.clone().invalid("it has no rows; check that it was saved in full"));
        }
        check_width(rows.iter().map(|row| row.cells.len()).max().unwrap_or(0), file.clone())?;
        // The guesses know a gap only by its usual spellings.
        let gaps = Gaps::new(options);
        for cell in rows[1..].iter_mut().flat_map(|row| &mut row.cells) {
            if is_word(cell) && gaps.states(cell) {
                *cell = "NA".into();
            }
        }
        let (row, is_header) = find_top(rows, file, options, expected)?;
        Ok(Self { row, is_header })
    }

    /// The rows of data.
    pub(super) fn body<'a, 'b>(self, rows: &'a [Row<'b>]) -> &'a [Row<'b>] {
        &rows[self.row + usize::from(self.is_header)..]
    }

    /// The table's columns, named by `header`.
    pub(super) fn layout(
        self,
        format: Format,
        rows: &[Row],
        header: Option<&Row>,
        notation: Notation,
    ) -> Layout {
        let mut layout = Layout::new(format, fields(header, self.body(rows), notation));
        layout.notation = notation;
        if self.row > 0 {
            let (skipped, first) =
                (counted(self.row, "line"), rows[0].filled().next().unwrap_or(""));
            let notice =
                format!("skipped {skipped} above the table, starting with {}", quoted(first));
            layout.notices.push(notice);
        }
        layout
    }
}

/// The notation that `--decimal` gives, or else that of most numbers in `rows`.
pub(crate) fn notation(rows: &[Row], file: &Place, options: &ReadOptions) -> Result<Notation> {
    if let Some(decimal) = options.decimal {
        return Ok(Notation::stated(decimal));
    }
    let cells = rows.iter().flat_map(|row| row.filled().map(|cell| (row.line, cell)));
    Notation::guess(cells, file.clone())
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
        // One column with row names, as pandas writes a series, has a single name.
        let lone = lone && !(width == 2 && last == 1);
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
            _ => Field::named(name, kind),
        }
    };
    (0..width).map(field).collect()
}
