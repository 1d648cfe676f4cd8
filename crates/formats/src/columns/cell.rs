//! One cell with its type, and the spellings that stand for a gap.

use std::borrow::Cow;

use crate::ReadOptions;
use crate::text::number::{Notation, is_missing, is_missing_number};
use crate::text::spelling::unguarded;

/// A cell as its file stores it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Cell<'a> {
    /// The format's own missing value.
    Null,
    Number(f64),
    /// A whole number that must not be rounded, as an ID.
    Whole(i128),
    /// Text that the file marks as text, by its type or by quotes.
    Text(Cow<'a, str>),
    /// Characters without a type, which may spell a number or a gap.
    Bare(Cow<'a, str>),
}

/// Text without the apostrophe that our own output puts before a formula.
#[inline]
pub(crate) fn without_guard(text: Cow<'_, str>) -> Cow<'_, str> {
    let plain = unguarded(&text);
    if plain.len() == text.len() { text } else { plain.to_owned().into() }
}

/// What a spelling stands for in a column of text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Meaning {
    Value,
    Gap,
    /// It is spelled as a gap, but marked as text: a value among words, and a gap among numbers.
    MarkedAsText,
}

/// The spellings of a missing value.
#[derive(Debug, Clone, Default)]
pub(crate) struct Gaps {
    /// Those that `--na` gives in place of the usual ones.
    stated: Option<Vec<String>>,
    /// Those of them that are numbers, which are gaps however they are spelled or stored.
    numbers: Vec<f64>,
}

impl Gaps {
    pub(crate) fn new(options: &ReadOptions) -> Self {
        let trimmed = |all: &Vec<String>| all.iter().map(|text| text.trim().to_owned()).collect();
        let stated: Option<Vec<String>> = options.na.as_ref().map(trimmed);
        let numbers = stated.iter().flatten().filter_map(|text| Notation::POINT.parse(text));
        // A column in single precision holds the nearest number that it can.
        let in_either_precision = |number: f64| match number.fract() == 0.0 && number.abs() < 1e15 {
            true => vec![number],
            false => vec![number, f64::from(number as f32)],
        };
        Self { numbers: numbers.flat_map(in_either_precision).collect(), stated }
    }

    pub(crate) fn are_stated(&self) -> bool {
        self.stated.is_some()
    }

    /// Whether `--na` makes 0 a gap.
    pub(crate) fn include_zero(&self) -> bool {
        self.numbers.contains(&0.0)
    }

    /// Whether `--na` names this very text.
    #[inline]
    pub(crate) fn states(&self, text: &str) -> bool {
        self.stated.iter().flatten().any(|mark| mark == text)
    }

    /// Whether text that is no number is a gap in a column of numbers.
    pub(crate) fn is_gap_among_numbers(&self, text: &str) -> bool {
        match self.stated {
            Some(_) => text.is_empty() || self.states(text),
            None => is_missing_number(text),
        }
    }

    /// What a cell, spelled as `text`, stands for in a column of text.
    #[inline]
    pub(crate) fn meaning(&self, cell: &Cell, text: &str, notation: Notation) -> Meaning {
        let is_stated_number = || {
            !self.numbers.is_empty()
                && notation.parse(text).is_some_and(|n| self.numbers.contains(&n))
        };
        if text.is_empty() || self.states(text) || is_stated_number() {
            return Meaning::Gap;
        }
        match cell {
            _ if self.are_stated() || !is_missing(text) => Meaning::Value,
            Cell::Text(_) => Meaning::MarkedAsText,
            _ => Meaning::Gap,
        }
    }

    /// Turns the numbers that `--na` names into NaN.
    #[inline]
    pub(crate) fn blank(&self, values: &mut [f64]) {
        for number in &self.numbers {
            values.iter_mut().filter(|value| *value == number).for_each(|value| *value = f64::NAN);
        }
    }
}
