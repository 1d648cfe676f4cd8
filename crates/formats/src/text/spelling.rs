//! When two spellings are one value, and the order in which values are listed.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

use super::number::{Notation, is_number, number_text};
use super::time::instant;

/// What all spellings of one value share: `1`, `+1` and `1.0`, or `Yes`, `yes` and `yes.`.
pub(crate) fn value_key(text: &str, notation: Notation) -> String {
    // Longer whole numbers would be rounded into one another.
    if let Some(value) = notation.parse(text).filter(|value| value.abs() < 1e15) {
        return number_text(value + 0.0);
    }
    if let Some(instant) = instant(text) {
        return instant.to_string();
    }
    let plain = |c| match c {
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{2010}'..='\u{2014}' | '\u{2212}' => '-',
        other => other,
    };
    let folded: String = text.nfkc().flat_map(char::to_lowercase).map(plain).collect();
    let key = folded.split_whitespace().collect::<Vec<_>>().join(" ");
    match key.strip_suffix('.') {
        Some(stem) if stem.ends_with(char::is_alphabetic) => stem.to_owned(),
        _ => key,
    }
}

/// What all spellings of one column name share: `Body Site`, `body_site` and R's `Body.Site`.
pub(crate) fn name_key(name: &str) -> String {
    name.nfkc().flat_map(char::to_lowercase).filter(|c| !" _-.\t\n\r#".contains(*c)).collect()
}

/// Numbers by their value, then words by their characters.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let value = |text| fast_float2::parse(text).ok().filter(|value: &f64| value.is_finite());
    let rank = |text| value(text).unwrap_or(f64::INFINITY);
    rank(a).total_cmp(&rank(b)).then_with(|| a.cmp(b))
}

/// Whether a spreadsheet would run this text, or would once its leading apostrophes were gone.
pub(crate) fn is_formula(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.trim_start().starts_with(['=', '+', '-', '@']) && !is_number(bare)
}

/// Text without the apostrophe that kept it from being a formula, so that our output reads back.
#[inline]
pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

/// Whether text is a date such as `2024-03-01`, `1/3/24` or `1 Mar 2024`, with or without a time.
pub(crate) fn is_date(text: &str) -> bool {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let mut parts = text.split(['-', '/', '.', ' ', ',', 'T']).filter(|part| !part.is_empty());
    let (Some(a), Some(b), Some(c)) = (parts.next(), parts.next(), parts.next()) else {
        // A year and a month.
        return instant(text).is_some();
    };
    let within = |part: &str, most| part.parse::<u32>().is_ok_and(|n| (1..=most).contains(&n));
    let month = |part: &str| {
        let named = |start: &str| MONTHS.iter().any(|month| start.eq_ignore_ascii_case(month));
        within(part, 12) || part.get(..3).is_some_and(named)
    };
    let year =
        |part: &str| matches!(part.len(), 2 | 4) && part.parse::<u32>().is_ok_and(|n| n < 2200);
    let day = |part| within(part, 31);
    (year(a) && month(b) && day(c)) || (year(c) && ((day(a) && month(b)) || (month(a) && day(b))))
}

/// Names that make a column the label, the earlier first.
pub(crate) const LABEL_NAMES: [&str; 4] = ["class", "label", "target", "y"];
