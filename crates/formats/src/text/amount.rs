//! Numbers with a currency, a percent sign, brackets or a bound.

use super::number::{Notation, is_infinite};
use crate::Decimal;

/// The longer come first, so that `R$` is not taken for `$`.
const UNITS: &[&str] = &[
    "US$", "NZ$", "HK$", "MX$", "USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "INR", "CNY",
    "RMB", "BRL", "MXN", "ZAR", "NZD", "SGD", "HKD", "KRW", "SEK", "NOK", "DKK", "PLN", "CZK",
    "HUF", "AED", "IDR", "MYR", "NGN", "Rs.", "R$", "C$", "A$", "S$", "kr.", "kr", "zł", "Kč", "$",
    "€", "£", "¥", "￥", "₹", "₩", "₽", "₺", "₪", "฿", "₱", "₫", "₦", "₴", "円", "元", "원", "%",
];
/// Codes start so too, as `RM101` and `R10.9` do, so these need a space after them, or cents or thousands.
const SHORT_UNITS: [&str; 4] = ["RM", "Rp", "Rs", "R "];
/// The currencies whose amounts have a decimal point, and commas between thousands.
const WITH_POINT: &[&str] =
    &["US$", "USD", "GBP", "Rs.", "Rs", "RM", "$", "£", "¥", "￥", "₹", "₩", "₱", "円", "元", "원"];
const BOUNDS: [&str; 6] = ["<=", ">=", "<", ">", "≤", "≥"];

/// A cell, taken apart. It is a number if its digits are one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Amount<'a> {
    pub(crate) digits: &'a str,
    pub(crate) unit: Option<&'static str>,
    pub(crate) is_bound: bool,
    is_negated: bool,
}

impl<'a> Amount<'a> {
    pub(crate) fn of(cell: &'a str) -> Self {
        let cell = cell.trim();
        let unbounded = BOUNDS.iter().find_map(|bound| cell.strip_prefix(bound));
        let mut amount = Self {
            digits: unbounded.unwrap_or(cell).trim_start(),
            unit: None,
            is_bound: unbounded.is_some(),
            is_negated: false,
        };
        // The sign may stand outside the unit or inside it.
        amount.take_sign();
        amount.take_unit();
        amount.take_sign();
        amount
    }

    fn take_sign(&mut self) {
        let bracketed = self.digits.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        // Accounting programs write the minus last.
        let trailing = self
            .digits
            .strip_suffix('-')
            .filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
        let rest = bracketed.or(self.digits.strip_prefix(['-', '\u{2212}'])).or(trailing);
        if let Some(rest) = rest.filter(|rest| !self.is_negated && !rest.is_empty()) {
            (self.digits, self.is_negated) = (rest.trim(), true);
        }
    }

    fn take_unit(&mut self) {
        let without = |unit: &'static str| {
            Some((unit, self.digits.strip_prefix(unit).or(self.digits.strip_suffix(unit))?))
        };
        let without_short = |unit: &'static str| {
            let rest = self.digits.strip_prefix(unit)?;
            self.digits.contains([' ', '.', ',']).then_some((unit.trim_end(), rest))
        };
        let found = UNITS.iter().copied().find_map(without);
        if let Some((unit, rest)) =
            found.or_else(|| SHORT_UNITS.into_iter().find_map(without_short))
        {
            (self.digits, self.unit) = (rest.trim(), Some(unit));
        }
    }

    /// Its number, which may be infinite, if `mark` marks decimals.
    pub(crate) fn value(self, mark: Decimal) -> Option<f64> {
        let size = match self.digits {
            // A spreadsheet's accounting format writes zero so.
            "-" if self.unit.is_some() => 0.0,
            digits if digits.starts_with(['-', '\u{2212}']) => return None,
            digits if digits == "∞" || is_infinite(digits) => f64::INFINITY,
            digits => Notation::stated(mark).parse(digits)?,
        };
        Some(if self.is_negated { 0.0 - size } else { size })
    }

    pub(crate) fn is_number(self) -> bool {
        self.value(Decimal::Point).or(self.value(Decimal::Comma)).is_some()
    }

    /// The decimal mark that its currency implies.
    pub(crate) fn implied_mark(self) -> Option<Decimal> {
        self.unit.filter(|unit| WITH_POINT.contains(unit)).map(|_| Decimal::Point)
    }

    /// Its number among plain ones in a file with this `mark`, unless it could be read otherwise.
    pub(crate) fn among_plain_numbers(self, mark: Decimal) -> Option<f64> {
        let value = self.value(mark).filter(|_| self.unit != Some("%"))?;
        let is_sure = self.implied_mark() == Some(mark)
            || (self.unit.is_none() && !self.digits.contains(mark.other().character()))
            || self.value(mark.other()).is_none_or(|other| other == value);
        is_sure.then_some(value)
    }
}
