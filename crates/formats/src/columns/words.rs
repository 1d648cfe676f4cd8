//! Columns of text, with each spelling stored once.

use indexmap::{Equivalent, IndexSet};

use super::cell::Meaning;
use crate::text::number::is_number;
use crate::text::spelling::natural_order;

/// What a stored spelling takes besides its characters.
const OVERHEAD: usize = 56;

/// A stored spelling. A bare `NA` and a quoted one are two.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Spelling(Box<str>, Meaning);

/// The same, borrowed for a look-up.
#[derive(Hash)]
struct Wanted<'a>(&'a str, Meaning);

impl Equivalent<Spelling> for Wanted<'_> {
    #[inline]
    fn equivalent(&self, stored: &Spelling) -> bool {
        *self.0 == *stored.0 && self.1 == stored.1
    }
}

/// A column of text.
#[derive(Debug, Clone, Default)]
pub(crate) struct Words {
    spellings: IndexSet<Spelling, foldhash::fast::RandomState>,
    /// For each row, its spelling's position.
    pub(crate) codes: Vec<u32>,
    spelling_bytes: usize,
}

impl Words {
    #[inline]
    fn code(&mut self, text: &str, meaning: Meaning) -> u32 {
        let known = self.spellings.get_index_of(&Wanted(text, meaning));
        known.unwrap_or_else(|| {
            self.spelling_bytes += text.len() + OVERHEAD;
            self.spellings.insert_full(Spelling(text.into(), meaning)).0
        }) as u32
    }

    /// Rows that each have an index among `levels`, none of which is a gap.
    pub(crate) fn of_levels(levels: &[String], indices: &[usize]) -> Self {
        let mut words = Self::default();
        let codes: Vec<u32> =
            levels.iter().map(|level| words.code(level.trim(), Meaning::Value)).collect();
        words.codes = indices.iter().filter_map(|&index| codes.get(index).copied()).collect();
        words
    }

    /// Adds a row, and gives its code.
    #[inline]
    pub(super) fn push(&mut self, text: &str, meaning: Meaning) -> u32 {
        let code = self.code(text, meaning);
        self.codes.push(code);
        code
    }

    pub(super) fn append(&mut self, other: &Self) {
        let recoded: Vec<u32> = other
            .spellings
            .iter()
            .map(|Spelling(text, meaning)| self.code(text, *meaning))
            .collect();
        self.codes.extend(other.codes.iter().map(|&code| recoded[code as usize]));
    }

    pub(super) fn remove_last_row(&mut self) {
        let is_own_spelling = |code: u32| code as usize + 1 == self.spellings.len();
        if self.codes.pop().is_some_and(|code| is_own_spelling(code) && !self.codes.contains(&code))
        {
            self.spellings.pop();
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.spelling_bytes + size_of_val(&self.codes[..])
    }

    /// The distinct spellings, in the order of their codes.
    pub(crate) fn spellings(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.spellings.iter().map(|Spelling(text, _)| &**text)
    }

    pub(crate) fn spelling(&self, code: usize) -> &str {
        &self.spellings[code].0
    }

    pub(crate) fn meaning(&self, code: usize) -> Meaning {
        self.spellings[code].1
    }

    pub(crate) fn missing_at(&self, code: usize) -> bool {
        self.meaning(code) == Meaning::Gap
    }

    /// The code of a name, though it be spelled as a gap.
    pub(crate) fn code_of(&self, text: &str) -> Option<usize> {
        let meanings = [Meaning::Value, Meaning::MarkedAsText, Meaning::Gap];
        meanings.into_iter().find_map(|meaning| self.spellings.get_index_of(&Wanted(text, meaning)))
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
    pub(crate) fn missing(&self) -> Vec<bool> {
        let with =
            |wanted| self.spellings.iter().filter(move |Spelling(_, meaning)| *meaning == wanted);
        let holds_numbers = with(Meaning::MarkedAsText).next().is_some()
            && with(Meaning::Value).next().is_some()
            && with(Meaning::Value).all(|Spelling(text, _)| is_number(text));
        let is_gap = |Spelling(_, meaning): &Spelling| match meaning {
            Meaning::Value => false,
            Meaning::Gap => true,
            Meaning::MarkedAsText => holds_numbers,
        };
        self.spellings.iter().map(is_gap).collect()
    }

    /// Keeps the given rows, in the given order.
    pub(crate) fn select(&mut self, rows: &[usize]) {
        self.codes = rows.iter().map(|&row| self.codes[row]).collect();
    }

    /// Keeps the given rows, in the given order, with a gap for each that is absent.
    pub(crate) fn join(&mut self, rows: &[Option<usize>]) {
        let gap = self.code("", Meaning::Gap);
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
