//! Matching the cells of new rows to a model's categories.

use foldhash::HashMap;

use super::number::Notation;
use super::spelling::value_key;

/// The levels of a model's column, to be found however a cell spells them.
#[derive(Debug)]
pub struct KnownLevels<'k> {
    exact: HashMap<&'k str, usize>,
    /// By what all spellings of a value share. `None` where two levels share it.
    loose: HashMap<String, Option<usize>>,
    notation: Notation,
}

impl<'k> KnownLevels<'k> {
    /// For cells whose numbers have a decimal point.
    pub fn new(levels: &'k [String]) -> Self {
        Self::in_notation(levels, Notation::POINT)
    }

    pub(crate) fn in_notation(levels: &'k [String], notation: Notation) -> Self {
        let mut loose = HashMap::default();
        for (index, level) in levels.iter().enumerate() {
            loose
                .entry(key(level, notation))
                .and_modify(|only| *only = None)
                .or_insert(Some(index));
        }
        Self { exact: levels.iter().map(String::as_str).zip(0..).collect(), loose, notation }
    }

    /// The index of the level that is spelled just so.
    pub fn exactly(&self, cell: &str) -> Option<usize> {
        self.exact.get(cell).copied()
    }

    /// The same or, as another tool may write TRUE for True or 1, of the one level that fits.
    pub fn find(&self, cell: &str) -> Option<usize> {
        self.exactly(cell).or_else(|| *self.loose.get(&key(cell, self.notation))?)
    }
}

fn key(text: &str, notation: Notation) -> String {
    match value_key(text, notation).as_str() {
        "true" => "1".to_owned(),
        "false" => "0".to_owned(),
        other => other.to_owned(),
    }
}
