//! Whether a table's first row names its columns.

use foldhash::HashSet;

use super::row::Row;
use crate::ReadOptions;
use crate::error::{Place, Result, quoted};
use crate::text::number::{is_missing, is_missing_number, is_number, is_quantity};
use crate::text::spelling::{LABEL_NAMES, name_key};

/// What the first row holds above columns of numbers and above columns of words.
#[derive(Default)]
struct Evidence<'a> {
    words_over_numbers: Vec<&'a str>,
    numbers_over_numbers: Vec<&'a str>,
    /// Words that occur again in their column, as a category does and a name does not.
    repeated_words: usize,
    /// Words that do not.
    new_words: Vec<&'a str>,
    /// Those of them that stand above a few categories, where one more would be odd.
    odd_words: Vec<&'a str>,
}

impl<'a> Evidence<'a> {
    fn gather(first: &'a Row, body: &[Row]) -> Self {
        let mut evidence = Self::default();
        let others: Vec<&Row> = body.iter().filter(|row| row.cells != first.cells).collect();
        for (place, cell) in first.cells.iter().enumerate().filter(|(_, cell)| !is_missing(cell)) {
            let below = || body.iter().map(|row| row.cell(place)).filter(|c| !is_missing_number(c));
            let present = below().count();
            if is_number(cell) {
                evidence.numbers_over_numbers.push(cell);
                continue;
            }
            let over_numbers = 2 * below().filter(|cell| is_number(cell)).count() > present;
            let has_it = |row: &Row| row.cell(place) == cell;
            // Files that were joined end to end repeat their header, which does not make it data.
            let repeats = if over_numbers {
                others.iter().copied().any(has_it)
            } else {
                body.iter().any(has_it)
            };
            if repeats {
                evidence.repeated_words += 1;
            } else if over_numbers {
                if !is_missing_number(cell) {
                    evidence.words_over_numbers.push(cell);
                }
            } else {
                evidence.new_words.push(cell);
                let categories = below().collect::<HashSet<_>>().len();
                if present >= 20 && 10 * categories <= present && !is_quantity(cell) {
                    evidence.odd_words.push(cell);
                }
            }
        }
        evidence
    }
}

/// Whether cells count up from 0 or 1, as the default column names of pandas and R do.
pub(crate) fn counts_up<'a>(cells: impl IntoIterator<Item = &'a str> + Clone) -> bool {
    [0, 1].into_iter().any(|first: usize| {
        cells.clone().into_iter().zip(first..).all(|(cell, number)| cell == number.to_string())
    })
}

pub(super) fn judge_header(
    first: &Row,
    body: &[Row],
    file: &Place,
    options: &ReadOptions,
    expected: &[&str],
) -> Result<bool> {
    let evidence = Evidence::gather(first, body);
    let (words, numbers) = (&evidence.words_over_numbers, &evidence.numbers_over_numbers);
    let asked = [&options.label, &options.id, &options.group, &options.time, &options.weight];
    let lists = options.drop.iter().chain(&options.keep).flat_map(|list| list.split(','));
    let known: HashSet<String> = (asked.into_iter().flatten().map(String::as_str).chain(lists))
        .chain(expected.iter().copied())
        .chain(LABEL_NAMES.into_iter().filter(|name| name.len() > 1))
        .map(name_key)
        .collect();
    let is_known = |cell: &&str| known.contains(&name_key(cell));
    let distinct: HashSet<&str> = first.filled().collect();
    let all_expected = expected.len() > 1
        && distinct.len() == first.filled().count()
        && expected.iter().all(|name| distinct.contains(name));
    if words.iter().chain(&evidence.new_words).any(is_known) || all_expected {
        return Ok(true);
    }
    if numbers.is_empty() {
        return Ok(!words.is_empty() || evidence.repeated_words < evidence.new_words.len());
    }
    let unsure = |cell: &str| {
        Err(file.clone().line(first.line).ambiguous(format!(
            "this row may be a header or data, as it has both numbers and {}; give --header yes or --header no",
            quoted(cell)
        )))
    };
    if evidence.repeated_words == 0 && numbers.len() > 1 && counts_up(numbers.iter().copied()) {
        // A row of data can count up by chance, but only a short one among whole numbers.
        let fractions =
            body.iter().flat_map(Row::filled).any(|c| is_number(c) && c.contains(['.', ',']));
        if fractions || numbers.len() > 4 || !words.is_empty() || first.cell(0).is_empty() {
            return Ok(true);
        }
    }
    match (words.first(), evidence.odd_words.first()) {
        (Some(_), _) if words.len() > numbers.len() && evidence.repeated_words == 0 => Ok(true),
        (Some(cell), _) => unsure(cell),
        (None, Some(cell)) if evidence.repeated_words == 0 => unsure(cell),
        (None, _) => Ok(false),
    }
}

/// Whether names only number their objects, as `0`, `1`, `2` or R's `V1`, `V2`, `V3` do.
pub(crate) fn is_numbering(names: &[String]) -> bool {
    counts_up(names.iter().map(|name| name.strip_prefix(['V', 'X', 'x']).unwrap_or(name)))
}
