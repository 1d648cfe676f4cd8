//! The typed cells of one sheet.

use std::borrow::Cow;
use std::collections::BTreeMap;

use calamine::{DataRef, Dimensions, Xlsx, XlsxFormulaMetadata};
use indexmap::IndexSet;

use super::formulas::{Summary, summary};
use crate::columns::cell::Cell;
use crate::error::{Error, Place, Result, counted, listed, quoted};
use crate::memory::Budget;
use crate::readers::row::{Row, SAMPLE_ROWS};
use crate::source::Reader;
use crate::text::number::Notation;
use crate::{ReadOptions, Source};

/// Excel's own limits.
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;

pub(super) fn damaged(source: &Source, cause: impl std::fmt::Display) -> Error {
    source.place().invalid(format!(
        "it is a zip archive, but no .xlsx workbook that can be read ({cause}); unpack it, or save it again as .xlsx or CSV"
    ))
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Value {
    Empty,
    Number(f64),
    /// A position in the sheet's texts.
    Text(usize),
    /// The same for a date, a truth value or an error.
    Token(usize),
    /// A formula whose stored result is 0.
    ZeroFormula,
    /// A formula without a result.
    Uncalculated,
}

/// A row that has any cells.
#[derive(Debug)]
pub(crate) struct SheetRow {
    pub(crate) line: usize,
    values: Vec<Value>,
    summary: Option<Summary>,
}

#[derive(Debug, Default)]
pub(crate) struct Sheet {
    pub(crate) rows: Vec<SheetRow>,
    /// The number of columns, from the leftmost that has any cells.
    pub(crate) width: usize,
    pub(crate) notices: Vec<String>,
    pub(super) filled_cells: usize,
    left: usize,
    texts: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// For each column with formulas, whether any has a result other than 0.
    has_results: BTreeMap<usize, bool>,
    merged: Vec<Dimensions>,
}

impl Sheet {
    pub(super) fn read(
        book: &mut Xlsx<Reader>,
        name: &str,
        source: &Source,
        options: &ReadOptions,
    ) -> Result<Self> {
        let budget = Budget { file: source.name(), limit: options.max_memory };
        let mut reader =
            book.worksheet_cells_reader(name).map_err(|cause| damaged(source, cause))?;
        let (mut sheet, mut last, mut bytes) = (Self::default(), None, 0);
        let mut shared_summaries = BTreeMap::new();
        while let Some(cell) =
            reader.next_cell_with_formula_metadata().map_err(|cause| damaged(source, cause))?
        {
            let (row, column) = cell.pos;
            if last.replace(cell.pos) >= Some(cell.pos) || row >= MAX_ROWS || column >= MAX_COLUMNS
            {
                return Err(damaged(source, "a cell is out of place"));
            }
            let (line, place) = (row as usize + 1, column as usize);
            if line <= options.skip {
                continue;
            }
            let summary = match &cell.formula {
                Some(XlsxFormulaMetadata::Normal { formula }) => summary(formula, row, column),
                Some(XlsxFormulaMetadata::Shared { formula, shared_index, .. }) => {
                    *shared_summaries.entry(*shared_index).or_insert(summary(formula, row, column))
                }
                other => other.as_ref().and_then(|f| *shared_summaries.get(&f.shared_index()?)?),
            };
            let value = match sheet.value(&cell.value, &mut bytes) {
                value if cell.formula.is_none() => value,
                _ if cell.value == DataRef::Empty => Value::Uncalculated,
                Value::Number(0.0) => Value::ZeroFormula,
                value => value,
            };
            if cell.formula.is_some() && summary.is_none() {
                *sheet.has_results.entry(place).or_default() |= value != Value::ZeroFormula;
            }
            if value == Value::Empty {
                continue;
            }
            if sheet.rows.last().is_none_or(|last| last.line < line) {
                sheet.rows.push(SheetRow { line, values: Vec::new(), summary: None });
            }
            let Some(current) = sheet.rows.last_mut() else { continue };
            // A growing row may have as much room again to spare.
            bytes += 2 * size_of::<Value>() * (place + 1 - current.values.len());
            budget
                .check(bytes as f64, || format!("the sheet {} down to row {line}", quoted(name)))?;
            current.values.resize(place, Value::Empty);
            current.values.push(value);
            current.summary = current.summary.max(summary);
            sheet.filled_cells += 1;
        }
        Ok(sheet)
    }

    /// Converts a cell, and adds the memory that its text takes to `bytes`.
    fn value(&mut self, data: &DataRef, bytes: &mut usize) -> Value {
        let mut store = |text: &str| {
            let (place, is_new) =
                self.texts.insert_full(text.trim().replace(['\r', '\n'], " ").into());
            *bytes += if is_new { text.len() + 2 * size_of::<String>() } else { 0 };
            place
        };
        match data {
            DataRef::Empty => Value::Empty,
            DataRef::Int(value) => Value::Number(*value as f64),
            DataRef::Float(value) => Value::Number(*value),
            DataRef::Bool(value) => Value::Token(store(if *value { "TRUE" } else { "FALSE" })),
            DataRef::Error(error) => Value::Token(store(&error.to_string())),
            DataRef::SharedString(text) if text.trim().is_empty() => Value::Empty,
            DataRef::String(text) if text.trim().is_empty() => Value::Empty,
            DataRef::SharedString(text) => Value::Text(store(text)),
            DataRef::String(text) => Value::Text(store(text)),
            DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => Value::Token(store(text)),
            // A duration or a time of day is a number of days.
            DataRef::DateTime(time)
                if time.is_duration() || !(1.0..3e6).contains(&time.as_f64()) =>
            {
                Value::Number(time.as_f64())
            }
            DataRef::DateTime(time) => Value::Token(store(&match time.to_ymd_hms_milli() {
                (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
                (year, month, day, hour, minute, second, _) => {
                    format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
                }
            })),
        }
    }

    /// Removes totals wherever they are, and other summaries at the foot of the sheet.
    pub(super) fn leave_out_totals(&mut self) {
        // A formula that most rows have computes a column, as a running total does.
        if 2 * self.rows.iter().filter(|row| row.summary.is_some()).count() > self.rows.len() {
            return;
        }
        let last_observation =
            self.rows.iter().rfind(|row| row.summary.is_none()).map(|row| row.line);
        // The first row that summarises nothing is the header.
        let first_observation = self.rows.iter().filter(|row| row.summary.is_none()).nth(1);
        let first_observation = first_observation.map(|row| row.line);
        let is_summary = |row: &mut SheetRow| {
            let is_at_an_end =
                Some(row.line) > last_observation || Some(row.line) < first_observation;
            row.summary == Some(Summary::Total) || (row.summary.is_some() && is_at_an_end)
        };
        let lines: Vec<String> =
            self.rows.extract_if(.., is_summary).map(|row| row.line.to_string()).collect();
        if !lines.is_empty() {
            self.notices.push(format!(
                "left out {} of totals or other summaries, on line {}",
                counted(lines.len(), "row"),
                listed(lines)
            ));
        }
    }

    /// Takes the formulas of a column that has only zeros for never calculated, since that is what
    /// XlsxWriter and polars store for each.
    pub(super) fn distrust_zeros(&mut self) {
        for (column, value) in
            self.rows.iter_mut().flat_map(|row| row.values.iter_mut().enumerate())
        {
            if *value == Value::ZeroFormula && self.has_results.get(&column) != Some(&true) {
                *value = Value::Uncalculated;
            }
        }
    }

    /// Measures the sheet, and gives each row of a `merged` range the value at its top.
    pub(super) fn finish(
        &mut self,
        merged: Vec<Dimensions>,
        source: &Source,
        options: &ReadOptions,
    ) -> Result<()> {
        let first_filled =
            |row: &SheetRow| row.values.iter().position(|value| *value != Value::Empty);
        self.left = self.rows.iter().filter_map(first_filled).min().unwrap_or(0);
        let right = self.rows.iter().map(|row| row.values.len()).max().unwrap_or(0);
        self.width = right - self.left;
        let (height, budget) =
            (self.rows.len(), Budget { file: source.name(), limit: options.max_memory });
        budget.check(height as f64 * right as f64 * size_of::<Value>() as f64, || {
            format!("reading its {height} rows of {right} columns")
        })?;
        let area = |range: &Dimensions| {
            let columns =
                (range.start.1 as usize..=range.end.1 as usize).take_while(|&c| c < right);
            self.rows_in(range).len() * columns.count()
        };
        if merged.iter().map(area).sum::<usize>() > height * right {
            return Err(damaged(source, "its merged cells overlap"));
        }
        for range in &merged {
            self.spread(range, range.start.1);
        }
        self.merged = merged;
        Ok(())
    }

    /// Spreads merged cells sideways too, from a line on. Titles and headers above it keep their
    /// gaps, by which they are known.
    pub(crate) fn spread_sideways(&mut self, first_line: usize) {
        for range in std::mem::take(&mut self.merged) {
            if range.start.0 as usize + 1 >= first_line {
                self.spread(&range, range.end.1);
            }
        }
    }

    fn rows_in(&self, range: &Dimensions) -> std::ops::Range<usize> {
        let rows_above = |row: usize| self.rows.partition_point(|other| other.line <= row);
        rows_above(range.start.0 as usize)..rows_above(range.end.0 as usize + 1)
    }

    /// Copies a range's first cell to its others, as far right as `last_column`.
    fn spread(&mut self, range: &Dimensions, last_column: u32) {
        let (rows, first_column) = (self.rows_in(range), range.start.1 as usize);
        let top = self.rows.get(rows.start).filter(|top| top.line == range.start.0 as usize + 1);
        let Some(&value) = top.and_then(|top| top.values.get(first_column)) else { return };
        let end = (last_column as usize + 1).clamp(first_column + 1, self.left + self.width);
        for row in self.rows.get_mut(rows).unwrap_or_default() {
            row.values.resize(row.values.len().max(end), Value::Empty);
            row.values[first_column..end].fill(value);
        }
    }

    /// A row's cell, counting from the leftmost column that has any.
    pub(crate) fn cell(
        &self,
        row: &SheetRow,
        place: usize,
        file: impl Fn() -> Place,
    ) -> Result<Cell<'_>> {
        Ok(match row.values.get(self.left + place).copied().unwrap_or(Value::Empty) {
            Value::Empty => Cell::Null,
            Value::Number(value) => Cell::Number(value),
            Value::ZeroFormula => Cell::Number(0.0),
            Value::Text(text) => Cell::Text(Cow::Borrowed(&self.texts[text])),
            Value::Token(text) if *self.texts[text] == *"#N/A" => Cell::Null,
            Value::Token(text) => Cell::Bare(Cow::Borrowed(&self.texts[text])),
            Value::Uncalculated => {
                return Err(file().line(row.line).column(self.left + place + 1).invalid(
                    "the formula was never calculated, so its result is not stored; open the workbook in a spreadsheet program, recalculate and save it, or --drop the column",
                ));
            }
        })
    }

    /// The first rows as text, for guessing their layout.
    pub(crate) fn sample(&self, notation: Notation) -> Vec<Row<'_>> {
        let spell = |value: Option<&Value>| -> Cow<str> {
            match value.copied().unwrap_or(Value::Empty) {
                Value::Empty => "".into(),
                Value::Number(value) => notation.spell(value).into(),
                Value::ZeroFormula | Value::Uncalculated => "0".into(),
                Value::Text(text) | Value::Token(text) => Cow::Borrowed(&self.texts[text]),
            }
        };
        let row = |row: &SheetRow| Row {
            line: row.line,
            cells: (0..self.width).map(|place| spell(row.values.get(self.left + place))).collect(),
        };
        self.rows.iter().take(SAMPLE_ROWS).map(row).collect()
    }
}
