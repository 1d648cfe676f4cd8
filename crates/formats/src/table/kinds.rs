//! Telling columns of numbers from columns of categories, by all of their cells.

use foldhash::HashSet;
use steelyard_checks::is_id_name;

use super::columns::{Roles, as_argument, as_subject};
use crate::ReadOptions;
use crate::columns::layout::Kind;
use crate::columns::request::Reading;
use crate::columns::scan::Scan;
use crate::columns::words::Words;
use crate::error::{Result, quoted};
use crate::readers::file::TableFile;
use crate::text::amount::Amount;
use crate::text::number::{is_infinite, is_number, is_quantity};
use crate::typing::dates::may_be_eight_digits;
use crate::typing::words::is_code;

/// So many different numbers can still be categories among more words, as in 1, 2, 3 and "10 mg".
const FEW_NUMBERS: usize = 6;
/// A column with at most this many different values, which recur, holds categories.
const FEW_VALUES: usize = 15;

/// The way out for a column that is not what it seemed.
pub(super) fn remedy(file: &TableFile, field: usize) -> String {
    let column = as_argument(file, field);
    format!(
        "; if the column holds categories, give --categorical {column}, or else --drop {column}"
    )
}

/// Reads each column as the head suggests, and once more if the whole column proves that wrong.
pub(super) fn scan_by_kind(
    file: &TableFile,
    roles: &Roles,
    options: &ReadOptions,
) -> Result<(Vec<Reading>, Scan)> {
    let fields = &file.layout.fields;
    let reading = |field: usize| match fields[field].kind {
        // Its distance from the other dates may be a feature.
        _ if roles.time == Some(field) && !file.layout.is_sparse => Reading::Category,
        _ if roles.described().any(|other| other == field) => Reading::Text,
        _ if roles.dropped.contains(&field) => Reading::Skip,
        _ if roles.categorical.contains(&field) || roles.text.contains(&field) => Reading::Category,
        Kind::Unused | Kind::Nested => Reading::Skip,
        // An index names the rows, unless it merely numbers them.
        _ if fields[field].is_index && !fields[field].name.starts_with("__index_level_") => {
            Reading::Category
        }
        Kind::Numeric if fields[field].is_index => Reading::Category,
        Kind::SeemsText | Kind::Categories | Kind::Nominal(_) => Reading::Category,
        Kind::SeemsNumeric | Kind::SeemsBlank | Kind::Numeric | Kind::Whole => Reading::Number,
    };
    let mut plan: Vec<Reading> = (0..fields.len()).map(reading).collect();
    let scan = file.scan(&plan, options.max_memory)?;
    let in_matrix: Vec<usize> = (0..plan.len()).filter(|&field| plan[field].in_matrix()).collect();
    let mut misjudged = false;
    for (&field, strays) in &scan.strays {
        let slot = in_matrix.partition_point(|&other| other < field);
        let numbers = scan.column(slot).filter(|value| !value.is_nan()).count();
        let is_id = is_id_name(&fields[field].name);
        let is_declared = matches!(fields[field].kind, Kind::Numeric | Kind::Whole);
        let has_other_form = Amount::of(&strays.first).is_number() || is_code(&strays.first);
        let may_be_words =
            strays.count > numbers || is_id || has_other_form || has_few_values(scan.column(slot));
        if is_infinite(&strays.first) || (!is_declared && may_be_words) {
            (plan[field], misjudged) = (Reading::Category, true);
        }
    }
    for (slot, &field) in in_matrix.iter().enumerate().filter(|_| scan.sparse.is_none()) {
        if plan[field] == Reading::Number
            && may_be_eight_digits(&fields[field].name, scan.column(slot))
        {
            (plan[field], misjudged) = (Reading::Category, true);
        }
    }
    if !misjudged {
        return Ok((plan, scan));
    }
    drop(scan);
    let scan = file.scan(&plan, options.max_memory)?;
    Ok((plan, scan))
}

/// Refuses a column of words that is better explained as numbers, badly written.
pub(super) fn check_numbers_among_words(
    file: &TableFile,
    field: usize,
    words: &Words,
    counts: &[usize],
    notices: &mut Vec<String>,
) -> Result<()> {
    let (notation, missing) = (file.layout.notation, words.missing());
    let (numbers, others): (Vec<usize>, Vec<usize>) = (0..counts.len())
        .filter(|&code| {
            !missing[code] && !file.layout.gaps.is_gap_among_numbers(words.spelling(code))
        })
        .partition(|&code| {
            Amount::of(words.spelling(code))
                .among_plain_numbers(notation.decimal)
                .is_some_and(f64::is_finite)
        });
    let Some(&first_word) = others.first() else { return Ok(()) };
    let cells = |codes: &[usize]| codes.iter().map(|&code| counts[code]).sum::<usize>();
    let quantities = others.iter().filter(|&&code| is_quantity(words.spelling(code))).count();
    let numeric = numbers.len() + quantities;
    let (distinct, name) = (numbers.len() + others.len(), &file.layout.fields[field].name);
    let recur = distinct <= FEW_VALUES && cells(&numbers) + cells(&others) >= 2 * distinct;
    let has_grades = others.iter().any(|&code| is_grade(words.spelling(code), counts[code]));
    let slip =
        others.iter().copied().find(|&code| !has_grades || is_slip(words.spelling(code), name));
    let mostly_numbers =
        cells(&numbers) >= cells(&others) || numeric > FEW_NUMBERS.max(others.len() - quantities);
    if mostly_numbers && (slip.is_some() || !recur) {
        let word = slip.unwrap_or(first_word);
        let place = file.cell_place(words.first_row(word), field);
        let hint = place.line.map_or(String::new(), |line| file.second_header_hint(line));
        return Err(
            place.invalid(notation.complaint(words.spelling(word)) + &remedy(file, field) + &hint)
        );
    }
    if !numbers.is_empty() || quantities == others.len() {
        notices.push(format!(
            "{} is read as categories, since {} is not a plain number",
            as_subject(file, field),
            quoted(words.spelling(first_word))
        ));
    }
    Ok(())
}

fn has_few_values(values: impl Iterator<Item = f64>) -> bool {
    let mut seen = HashSet::default();
    values.filter(|value| !value.is_nan()).all(|value| {
        seen.insert(value.to_bits());
        seen.len() < FEW_VALUES
    })
}

/// Whether a word among numbers is a category: it recurs, or is a bound such as `3+`.
fn is_grade(word: &str, count: usize) -> bool {
    let is_bound = word.ends_with('+') || word.starts_with(['<', '>', '≤', '≥']);
    count > 1 || (is_bound && is_quantity(word))
}

/// Whether a word is a number in another notation, a spreadsheet's error, or a repeated header.
fn is_slip(word: &str, column_name: &str) -> bool {
    is_number(word) || is_infinite(word) || word.starts_with('#') || word == column_name
}
