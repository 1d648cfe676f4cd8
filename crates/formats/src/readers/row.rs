//! The first rows of a text or a sheet, on which guesses about its layout rest.

use std::borrow::Cow;

use crate::text::number::{is_missing, is_number};

/// The most rows on which a guess rests.
pub(crate) const SAMPLE_ROWS: usize = 100;

/// One of those rows.
#[derive(Clone)]
pub(crate) struct Row<'a> {
    pub(crate) line: usize,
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
}

pub(crate) fn is_word(cell: &str) -> bool {
    !is_missing(cell) && !is_number(cell)
}

/// The commonest value, and of several the largest.
pub(crate) fn commonest(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}
