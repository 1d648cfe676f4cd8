//! Columns of text, with each spelling stored once.

use indexmap::IndexSet;

use crate::syntax::{Field, Kind};
use crate::text::number::is_missing;
use crate::text::spelling::{natural_order, unguarded};

/// What a stored spelling takes besides its characters.
const OVERHEAD: usize = 56;

/// A column of text.
#[derive(Debug, Clone, Default)]
pub(crate) struct Words {
    spellings: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// For each row, its spelling's position.
    pub(crate) codes: Vec<u32>,
    spelling_bytes: usize,
}

impl Words {
    #[inline]
    fn code(&mut self, text: &str) -> u32 {
        let known = self.spellings.get_index_of(text);
        known.unwrap_or_else(|| {
            self.spelling_bytes += text.len() + OVERHEAD;
            self.spellings.insert_full(text.into()).0
        }) as u32
    }

    #[inline]
    pub(crate) fn push(&mut self, cell: &str) {
        let code = self.code(unguarded(cell));
        self.codes.push(code);
    }

    pub(crate) fn append(&mut self, other: &Self) {
        let recoded: Vec<u32> = other.spellings().map(|text| self.code(text)).collect();
        self.codes.extend(other.codes.iter().map(|&code| recoded[code as usize]));
    }

    pub(crate) fn bytes(&self) -> usize {
        self.spelling_bytes + size_of_val(&self.codes[..])
    }

    /// The distinct spellings, in the order of their codes.
    pub(crate) fn spellings(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.spellings.iter().map(|text| &**text)
    }

    pub(crate) fn spelling(&self, code: usize) -> &str {
        &self.spellings[code]
    }

    pub(crate) fn code_of(&self, text: &str) -> Option<usize> {
        self.spellings.get_index_of(text)
    }

    pub(crate) fn get(&self, row: usize) -> &str {
        self.spelling(self.codes[row] as usize)
    }

    pub(crate) fn first_row(&self, code: usize) -> usize {
        self.codes.iter().position(|&other| other as usize == code).unwrap_or(0)
    }

    /// For each spelling, the number of rows that have it.
    pub(crate) fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.spellings.len()];
        self.codes.iter().for_each(|&code| counts[code as usize] += 1);
        counts
    }

    /// For each spelling, whether it stands for a missing value in this column.
    pub(crate) fn missing(&self, field: &Field) -> Vec<bool> {
        let declared = |text: &str| match &field.kind {
            Kind::Nominal(levels) => levels.iter().any(|level| level == text),
            _ => false,
        };
        self.spellings().map(|text| is_missing(text) && !declared(text)).collect()
    }

    /// Keeps the given rows, in the given order.
    pub(crate) fn select(&mut self, rows: &[usize]) {
        self.codes = rows.iter().map(|&row| self.codes[row]).collect();
    }

    /// Keeps the given rows, in the given order, with a gap for each that is absent.
    pub(crate) fn join(&mut self, rows: &[Option<usize>]) {
        let gap = self.code("");
        self.codes = rows.iter().map(|row| row.map_or(gap, |row| self.codes[row])).collect();
    }

    pub(crate) fn to_strings(&self) -> Vec<String> {
        (0..self.codes.len()).map(|row| self.get(row).to_owned()).collect()
    }

    /// The codes of the spellings that occur and are not `missing`, in sorted order.
    pub(crate) fn sorted_codes(&self, missing: &[bool]) -> Vec<usize> {
        let counts = self.counts();
        let mut codes: Vec<_> =
            (0..counts.len()).filter(|&c| counts[c] > 0 && !missing[c]).collect();
        codes.sort_unstable_by(|&a, &b| natural_order(self.spelling(a), self.spelling(b)));
        codes
    }
}
