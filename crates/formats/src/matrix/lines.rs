//! The lines of a matrix in text, and the shapes that they can make.

use foldhash::HashSet;

use crate::text::number::{is_missing_number, is_number};

/// A diagonal entry below this is zero but for rounding.
const NOISE: f64 = 1e-7;

/// One line of a matrix.
#[derive(Default)]
pub(super) struct Line {
    pub(super) number: usize,
    /// The first cell, which is a name or an entry.
    pub(super) first: String,
    /// How many of the values are this line's: one for each cell, but for missing ones at the end.
    pub(super) length: usize,
    /// Where spaces separate cells: the next few as written, which may be more of the name,
    pub(super) following: Vec<String>,
    /// and how many of them lie in the ten characters that PHYLIP gives a name.
    pub(super) in_name_field: usize,
}

impl Line {
    pub(super) fn starts_with_word(&self) -> bool {
        !is_number(&self.first) && !is_missing_number(&self.first)
    }
}

/// A matrix's lines, of any lengths.
#[derive(Default)]
pub(super) struct Rows {
    /// A row of names above the lines.
    pub(super) header: Option<Vec<String>>,
    /// The cells of the first line, which is a header after all if the names are numbers.
    pub(super) top: Vec<String>,
    pub(super) lines: Vec<Line>,
    /// Line after line. A name or a missing cell is NaN.
    pub(super) values: Vec<f64>,
    pub(super) holds_similarities: bool,
}

/// The entries that each line holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Full,
    Lower,
    Upper,
    /// Without the diagonal, so that the first line has no entries.
    StrictLower,
    StrictUpper,
}

impl Shape {
    pub(super) const ALL: [Self; 5] =
        [Self::Full, Self::Lower, Self::Upper, Self::StrictLower, Self::StrictUpper];

    /// The columns that a row's entries are in.
    pub(super) fn columns(self, row: usize, objects: usize) -> std::ops::Range<usize> {
        match self {
            Self::Full => 0..objects,
            Self::Lower => 0..row + 1,
            Self::Upper => row..objects,
            Self::StrictLower => 0..row,
            Self::StrictUpper => row + 1..objects,
        }
    }

    pub(super) fn has_diagonal(self) -> bool {
        !matches!(self, Self::StrictLower | Self::StrictUpper)
    }
}

impl Rows {
    /// Each line's values.
    pub(super) fn each(&self) -> impl Iterator<Item = &[f64]> {
        self.lines.iter().scan(0, |start, line| {
            *start += line.length;
            Some(&self.values[*start - line.length..*start])
        })
    }

    pub(super) fn firsts(&self) -> impl Iterator<Item = &String> + Clone {
        self.lines.iter().map(|line| &line.first)
    }

    pub(super) fn remove_first_line(&mut self) {
        let line = self.lines.remove(0);
        self.values.drain(..line.length);
    }

    pub(super) fn mostly_start_with_words(&self) -> bool {
        2 * self.lines.iter().filter(|line| line.starts_with_word()).count() > self.lines.len()
    }

    /// The diagonal, if the last values of each line are its entries in this shape.
    pub(super) fn diagonal(&self, shape: Shape) -> impl Iterator<Item = f64> {
        let objects = self.lines.len();
        self.each().enumerate().map(move |(row, values)| {
            let from_end = shape.columns(row, objects).end - row;
            let place = values.len().checked_sub(from_end).filter(|_| shape.has_diagonal());
            place.map_or(f64::NAN, |place| values[place])
        })
    }

    /// Whether what would be the diagonal can be each object's entry with itself.
    pub(super) fn has_own_diagonal(&self, shape: Shape) -> bool {
        let suits =
            |value: f64| if self.holds_similarities { value >= 0.0 } else { value.abs() < NOISE };
        self.diagonal(shape).all(suits)
    }
}

pub(super) fn are_distinct<'a>(mut names: impl Iterator<Item = &'a String>) -> bool {
    let mut seen = HashSet::default();
    names.all(|name| seen.insert(name))
}
