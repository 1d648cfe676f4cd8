//! A file's columns whose spellings become numbers or dates.

use foldhash::HashMap;
use steelyard_data::Column;

use crate::Format;
use crate::columns::words::Words;
use crate::error::Error;
use crate::readers::file::TableFile;
use crate::text::amount::Amount;
use crate::text::number::number_text;
use crate::typing::Misfit;
use crate::typing::numbers::{Marks, TIME_OF_DAY};

/// Such a column's cells, kept so that they can be written as they came.
#[derive(Debug, Clone)]
pub(crate) struct Spelled {
    pub(crate) column: Column,
    pub(crate) words: Words,
    /// For each spelling, its number.
    values: Vec<f64>,
    /// For each date, one of its spellings.
    of_date: HashMap<u64, usize>,
}

impl Spelled {
    pub(crate) fn new(column: Column, words: Words, values: Vec<f64>) -> Self {
        let dates = values.iter().filter(|_| column.kind().is_date()).map(|days| days.to_bits());
        Self { of_date: dates.zip(0..).collect(), column, words, values }
    }

    /// The spelling of the first of `rows` that has a value.
    pub(crate) fn first(&self, rows: &[usize]) -> Option<&str> {
        let row =
            rows.iter().find(|&&row| !self.values[self.words.codes[row] as usize].is_nan())?;
        Some(self.words.get(*row))
    }

    /// A `value` in the spelling of the file's `row`, which has that value or is the parent of one that does.
    pub(crate) fn spell(&self, row: usize, value: f64) -> Option<String> {
        let own = self.words.codes[row] as usize;
        let spelling = self.words.spelling(own);
        if self.values[own].to_bits() == value.to_bits() {
            return (!self.words.missing_at(own)).then(|| spelling.to_owned());
        }
        if value.is_nan() {
            return None;
        }
        if self.column.kind().is_date() {
            return self
                .of_date
                .get(&value.to_bits())
                .map(|&code| self.words.spelling(code).to_owned());
        }
        if self.column.spelling().unit.as_deref() == Some(TIME_OF_DAY) {
            let minutes = (value * 1440.0).round().clamp(0.0, 1439.0) as u32;
            return Some(format!("{:02}:{:02}", minutes / 60, minutes % 60));
        }
        let mark = self.column.spelling().decimal_mark.unwrap_or('.');
        let digits = number_text(value.abs()).replace('.', &mark.to_string());
        let sign = if value < 0.0 { "-" } else { "" };
        let example = if self.values[own].is_nan() {
            self.first(&Vec::from_iter(0..self.words.codes.len()))?
        } else {
            spelling
        };
        Some(match Amount::of(example).unit {
            Some(unit) if example.trim_end_matches(')').ends_with(unit) => {
                let space = if unit == "%" { "" } else { " " };
                format!("{sign}{digits}{space}{unit}")
            }
            unit => format!("{sign}{}{digits}", unit.unwrap_or_default()),
        })
    }
}

impl TableFile {
    /// A column's spellings, with `None` for what is a gap among numbers or dates.
    pub(crate) fn spellings<'w>(&self, words: &'w Words) -> Vec<Option<&'w str>> {
        let is_gap = |text: &str, is_missing: bool| {
            is_missing || self.layout.gaps.is_gap_among_numbers(text)
        };
        let present =
            |(text, is_missing): (&'w str, bool)| (!is_gap(text, is_missing)).then_some(text);
        words.spellings().zip(words.missing()).map(present).collect()
    }

    pub(crate) fn marks(&self) -> Marks {
        let has_notation = self.layout.format == Format::Delimited;
        Marks {
            stated: self.layout.stated_decimal,
            of_file: has_notation.then_some(self.layout.notation.decimal),
        }
    }

    /// The format that the file declares for a column's dates, or else the one that the user gave.
    pub(crate) fn date_format(&self, field: usize) -> Option<&str> {
        self.layout.fields[field]
            .date_format
            .as_deref()
            .or(self.layout.stated_date_format.as_deref())
    }

    /// `words` are a column's cells from the row `first` on.
    pub(crate) fn refuse_misfit(
        &self,
        field: usize,
        words: &Words,
        first: usize,
        misfit: Misfit,
    ) -> Error {
        self.cell_place(first + words.first_row(misfit.spelling), field).invalid(misfit.problem)
    }
}
