//! Columns of sentences, and columns of codes.

use steelyard_data::is_unspaced;

use super::Cells;
use crate::text::amount::Amount;

/// Sentences have this many words on average. Two characters of a script without spaces count as one.
const LEAST_WORDS: f64 = 2.5;
/// Up to this many phrases that recur are categories, and so are any that recur this often,
const FEW_PHRASES: usize = 20;
const ROWS_PER_PHRASE: usize = 10;
/// unless there are this many.
const MANY_PHRASES: usize = 1000;
/// Codes that never recur must fill this share of a column, or they are slips among numbers.
const LEAST_CODE_SHARE: f64 = 0.05;

/// Whether a column holds free text. `present` is the number of its rows that have a value.
pub(crate) fn are_sentences(cells: &Cells<'_>, present: usize) -> bool {
    let words = |cell: &&str| {
        let spaced =
            cell.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count()
                as f64;
        spaced.max(cell.chars().filter(|&c| is_unspaced(c)).count() as f64 / 2.0)
    };
    let distinct = cells.iter().flatten().count();
    let are_varied = distinct > MANY_PHRASES
        || (distinct > FEW_PHRASES && ROWS_PER_PHRASE * distinct >= present)
        || (distinct > 2 && distinct == present);
    are_varied && cells.iter().flatten().map(words).sum::<f64>() >= LEAST_WORDS * distinct as f64
}

/// Whether a cell is made as codes are: `860xx`, `V57`, `0002-ORFBO`, `10-20`.
pub(crate) fn is_code(cell: &str) -> bool {
    cell.chars().all(|c| c.is_alphanumeric() || "-._/*".contains(c))
        && cell.contains(|c: char| c.is_ascii_digit())
        && cell.starts_with(char::is_alphanumeric)
        && cell.contains(|c: char| c.is_alphabetic() || "-/*_".contains(c))
        && !Amount::of(cell).is_number()
}

/// Whether a column holds codes, of which some may look like numbers. `counts` are each spelling's rows.
pub(crate) fn are_codes(cells: &Cells<'_>, counts: &[usize]) -> bool {
    let present = || cells.iter().zip(counts).filter_map(|(cell, &count)| Some(((*cell)?, count)));
    let others: Vec<(&str, usize)> =
        present().filter(|(cell, _)| !Amount::of(cell).is_number()).collect();
    let Some(&(first, _)) = others.first() else { return false };
    // The same letters after every number are a unit, unless they mask digits.
    let ending = first.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let has_unit = ending.chars().all(char::is_alphabetic)
        && !ending.chars().all(|c| c.eq_ignore_ascii_case(&'x'))
        && others.iter().all(|(cell, _)| {
            cell.strip_suffix(ending).is_some_and(|rest| Amount::of(rest).is_number())
        });
    let of_codes: usize = others.iter().map(|(_, count)| count).sum();
    let is_common = of_codes as f64
        >= LEAST_CODE_SHARE * present().map(|(_, count)| count).sum::<usize>() as f64;
    let recurs = others.iter().any(|&(_, count)| count > 1);
    !has_unit
        && of_codes >= 3
        && (is_common || recurs)
        && others.iter().all(|(cell, _)| is_code(cell))
}
