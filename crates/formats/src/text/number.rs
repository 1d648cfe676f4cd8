//! Numbers and missing values, as people write them.

use crate::Decimal;
use crate::error::{Place, Result, quoted};

/// Marks that may stand between thousands besides the point or the comma.
const GROUP_SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'];

/// Whether a cell is missing in a column of any kind.
pub(crate) fn is_missing(cell: &str) -> bool {
    const MARKS: [&str; 7] = ["n/a", "nan", "null", "<null>", "<na>", "#n/a", "#na"];
    matches!(cell, "" | "?" | "NA" | r"\N")
        || MARKS.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

/// Whether a cell is missing among numbers. Among words, these further marks can be categories.
pub(crate) fn is_missing_number(cell: &str) -> bool {
    const MARKS: [&str; 10] =
        ["na", "n.a.", "none", "missing", "-nan", ".", "-", "--", "\u{2013}", "\u{2014}"];
    // A dash that we wrote has an apostrophe before it.
    let cell = cell.strip_prefix('\'').filter(|rest| rest.starts_with('-')).unwrap_or(cell);
    is_missing(cell) || MARKS.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

fn finite(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok().filter(|value: &f64| value.is_finite())
}

/// How a file writes its numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Notation {
    pub(crate) decimal: Decimal,
    /// Whether thousands may be separated. That is never guessed, as 1,234 has two readings.
    grouped: bool,
}

impl Notation {
    pub(crate) const POINT: Self = Self { decimal: Decimal::Point, grouped: false };
    const COMMA: Self = Self { decimal: Decimal::Comma, grouped: false };

    pub(crate) fn stated(decimal: Decimal) -> Self {
        Self { decimal, grouped: true }
    }

    /// The notation of most of `cells`, each given with its line.
    pub(crate) fn guess<'a>(
        cells: impl Iterator<Item = (usize, &'a str)>,
        file: Place,
    ) -> Result<Self> {
        let (mut points, mut commas, mut certain) = (0, Vec::new(), false);
        for (line, cell) in cells {
            if cell.contains(',') && Self::COMMA.parse(cell).is_some() {
                certain |= Self::stated(Decimal::Point).parse(cell).is_none();
                commas.push((line, cell));
            } else if cell.contains('.') && finite(cell).is_some() {
                points += 1;
            }
        }
        match commas.first() {
            Some(_) if certain && commas.len() > points => Ok(Self::COMMA),
            Some(&(line, cell)) if points == 0 => Err(file.line(line).ambiguous(format!(
                "the comma in {} may mark decimals or thousands; give --decimal comma or --decimal point",
                quoted(cell)
            ))),
            _ => Ok(Self::POINT),
        }
    }

    /// The finite number that a cell holds.
    pub(crate) fn parse(self, cell: &str) -> Option<f64> {
        let (mark, other) = if self.decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
        if (mark == '.' || !cell.contains('.'))
            && let Some(value) = finite(cell)
        {
            return Some(value);
        }
        let (sign, digits) = match cell.strip_prefix(['-', '\u{2212}']) {
            Some(digits) => ("-", digits),
            None => ("", cell.strip_prefix('+').unwrap_or(cell)),
        };
        if !digits.starts_with(|c: char| c.is_ascii_digit() || c == mark) || digits.ends_with(',') {
            return None;
        }
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let separates = |c: char| c == other || GROUP_SPACES.contains(&c);
        let mut plain = sign.to_owned();
        if whole.contains(separates) {
            let mut groups = whole.split(separates);
            let first = groups.next()?;
            let regular = first.len() <= 3 && !first.starts_with('0');
            if !(self.grouped && regular && groups.all(|group| group.len() == 3)) {
                return None;
            }
        }
        plain.extend(whole.chars().filter(|&c| !separates(c)));
        if whole.len() < digits.len() {
            plain.extend([".", fraction]);
        }
        finite(&plain)
    }

    /// A number as a file in this notation writes it.
    pub(crate) fn spell(self, value: f64) -> String {
        match self.decimal {
            Decimal::Point => number_text(value),
            Decimal::Comma => number_text(value).replace('.', ","),
        }
    }

    /// Why a cell is no number, and what to do about it.
    pub(crate) fn complaint(self, cell: &str) -> String {
        let shown = quoted(cell);
        let readable = |decimal| Self::stated(decimal).parse(cell).is_some();
        match (readable(Decimal::Point), readable(Decimal::Comma)) {
            (true, true) => format!(
                "{shown} has a mark that may separate thousands; give --decimal point or --decimal comma"
            ),
            (true, false) => format!(
                "{shown} is a number only if the point marks decimals; mend it or give --decimal point"
            ),
            (false, true) => format!(
                "{shown} is a number only if the comma marks decimals; mend it or give --decimal comma"
            ),
            _ if is_infinite(cell) => {
                format!("{shown} is infinite; put a finite number there, or leave the cell empty")
            }
            _ if cell.split_once(' ').is_some_and(|(number, unit)| {
                is_number(number) && unit.chars().all(char::is_alphabetic)
            }) =>
            {
                format!("{shown} is not a number; take the unit out of the column's cells")
            }
            _ => format!(
                "{shown} is not a number; mend it or, if it means a missing value, name it with --na"
            ),
        }
    }
}

pub(crate) fn is_infinite(cell: &str) -> bool {
    cell.parse().is_ok_and(f64::is_infinite)
}

/// Whether a cell is a number in some notation.
pub(crate) fn is_number(cell: &str) -> bool {
    [Decimal::Point, Decimal::Comma]
        .iter()
        .any(|&mark| Notation::stated(mark).parse(cell).is_some())
}

/// Whether a cell is a number with a currency sign, a unit or brackets, as `$5`, `5 kg` or `(5)`.
pub(crate) fn is_quantity(cell: &str) -> bool {
    let bare = cell
        .trim_start_matches(|c: char| "$€£¥₹<>≤≥~(- ".contains(c))
        .trim_end_matches(|c: char| !c.is_ascii_digit());
    // An unknown currency, as in `Bs 2,096.50` or `₵2.50`.
    let after_sign = match cell.split_once(' ') {
        Some((sign, rest)) if sign.chars().count() <= 4 && !sign.contains(char::is_numeric) => rest,
        _ => cell.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric()),
    };
    is_number(bare) || (after_sign.contains(['.', ',']) && is_number(after_sign))
}

/// Appends the shortest text that reads back as `value`; whole numbers have no point.
pub(crate) fn push_number(text: &mut String, value: f64) {
    let mut buffer = zmij::Buffer::new();
    let digits = buffer.format(value);
    text.push_str(digits.strip_suffix(".0").unwrap_or(digits));
}

/// The text that [`push_number`] appends.
pub(crate) fn number_text(value: f64) -> String {
    let mut text = String::new();
    push_number(&mut text, value);
    text
}
