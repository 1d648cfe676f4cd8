//! Columns of dates. One format of a short list must fit every cell.

use steelyard_checks::name_words;
use steelyard_data::{Column, PLACEHOLDER_DAYS, Spelling};

use super::{Cells, Converted, Misfit, each};
use crate::error::quoted;
use crate::text::spelling::is_date;
use crate::text::time::{AFTER_ALL_DATES, BEFORE_ALL_DATES, days_in_format, days_since_1970};

/// Stands for the forms of ISO 8601, with or without a time and an offset.
const ISO: &str = "%F";
const FORMATS: [&str; 38] = [
    ISO,
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d.%m.%Y",
    "%m.%d.%Y",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d-%m-%y",
    "%m-%d-%y",
    "%y-%m-%d",
    "%d.%m.%y",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%B-%Y",
    "%d/%b/%Y",
    "%d%b%Y",
    "%d %b %y",
    "%d-%b-%y",
    "%d%b%y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%b-%d-%Y",
    "%Y-%b-%d",
    "%a, %d %b %Y",
    "%A, %d %B %Y",
    "%A, %B %d, %Y",
    "%a, %b %d, %Y",
    "%b %Y",
    "%B %Y",
    "%b-%y",
    "%a %b %d %H:%M:%S %Y",
];
/// Nearly every date in the first form of a pair fits the second too, which is tried only if it gives far closer dates.
const YEAR_FIRST: [[&str; 2]; 2] = [["%d/%m/%y", "%y/%m/%d"], ["%d.%m.%y", "%y.%m.%d"]];
/// The days since 1970 of the year 1950.
const LONG_AGO: f64 = -7305.0;
/// These are tried only under a date's name.
const EIGHT_DIGITS: [&str; 3] = ["%Y%m%d", "%d%m%Y", "%m%d%Y"];
/// What may follow a date. It may differ from cell to cell, as midnight is often left out.
const TIMES: [&str; 13] = [
    "",
    " at %H:%M",
    " at %I:%M %p",
    " %H:%M",
    " %H:%M:%S%.f",
    " %I:%M %p",
    " %I:%M:%S %p",
    ", %H:%M",
    ", %H:%M:%S",
    ", %I:%M %p",
    ", %I:%M:%S %p",
    " %H:%M:%S %z",
    ":%H:%M:%S",
];
/// The days since 1970 of the years 1000 to 9000. A date outside them stands for "none" or "never".
const REAL_DAYS: std::ops::Range<f64> = -354_285.0..2_567_655.0;
/// The same of 1800 to 2200, within which eight digits are a date.
const LIKELY_DAYS: std::ops::Range<f64> = -62_091.0..84_006.0;

/// Whether a column is named as dates are.
pub(crate) fn is_date_name(name: &str) -> bool {
    const WORDS: [&str; 12] = [
        "dt",
        "day",
        "dob",
        "birth",
        "born",
        "time",
        "timestamp",
        "at",
        "on",
        "datum",
        "fecha",
        "yyyymmdd",
    ];
    let is_dated = |word: &String| {
        WORDS.contains(&&**word)
            || word.starts_with("date")
            || (word.ends_with("date") && word != "candidate")
            || word == "birthday"
    };
    name_words(name).iter().any(is_dated)
}

/// Whether numbers may be dates of eight digits, of which the first may have been a zero.
pub(crate) fn may_be_eight_digits(name: &str, values: impl Iterator<Item = f64>) -> bool {
    let mut present = values.filter(|value| !value.is_nan()).peekable();
    is_date_name(name)
        && present.peek().is_some()
        && present.all(|value| value.fract() == 0.0 && (1e6..1e8).contains(&value))
}

/// The days since 1970 of one cell, or NaN if it stands for no date.
pub(crate) fn days(format: &str, cell: &str) -> Option<f64> {
    read_days(format, cell.trim()).or_else(|| read_days(format, &without_zone_or_ordinal(cell)?))
}

/// A cell without the name of its time zone, so that the time stays local, and without the `th` of `7th`.
fn without_zone_or_ordinal(cell: &str) -> Option<String> {
    let is_zone = |word: &str| {
        (3..=4).contains(&word.len())
            && word.ends_with(['T', 'C'])
            && word != "OCT"
            && word.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    let plain = |word: &str| {
        let (day, rest) = word.split_at(word.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
        let after = ["st", "nd", "rd", "th"]
            .iter()
            .find_map(|ending| rest.strip_prefix(ending))
            .filter(|_| !day.is_empty());
        [day, after.unwrap_or(rest)].concat()
    };
    let words: Vec<String> =
        cell.split_whitespace().filter(|word| !is_zone(word)).map(plain).collect();
    Some(words.join(" ")).filter(|plain| plain != cell)
}

/// Moves dates with a year of two digits back a century if they would lie too far ahead: for a birth, or where
/// the training rows reach far back, at all; for another date, by over 20 years.
fn in_their_century(column: &Column, format: &str, mut values: Vec<f64>) -> Vec<f64> {
    const DAYS_PER_YEAR: f64 = 365.25;

    if format.contains("%y") {
        let is_birth = name_words(column.name())
            .iter()
            .any(|word| word.contains("birth") || ["dob", "born"].contains(&&**word));
        let is_past = is_birth || column.spelling().reaches_far_back;
        let today = jiff::Timestamp::now().as_second() as f64 / 86_400.0;
        let latest = today + if is_past { 1.0 } else { 20.0 * DAYS_PER_YEAR };
        values
            .iter_mut()
            .filter(|days| **days > latest)
            .for_each(|days| *days -= 100.0 * DAYS_PER_YEAR);
    }
    values
}

fn read_days(format: &str, cell: &str) -> Option<f64> {
    let days = if ["NaT", "0000-00-00", BEFORE_ALL_DATES, AFTER_ALL_DATES].contains(&cell) {
        return Some(f64::NAN);
    } else if format == ISO {
        days_since_1970(cell)?
    } else if EIGHT_DIGITS.contains(&format) {
        let digits = format!("{:0>8}", cell.strip_suffix(".0").unwrap_or(cell));
        days_in_format(format, &digits)
            .filter(|days| digits.len() == 8 && LIKELY_DAYS.contains(days))?
    } else if format == "%d.%m.%y" && cell.len() < 8 {
        // 1.2.10 is a version.
        return None;
    } else {
        let with_time = |time: &&str| days_in_format(&[format, time].concat(), cell);
        // %Y would also take a year of two digits.
        TIMES.iter().find_map(with_time).filter(|&days| days >= REAL_DAYS.start)?
    };
    Some(if REAL_DAYS.contains(&days) && !PLACEHOLDER_DAYS.contains(&days) {
        days
    } else {
        f64::NAN
    })
}

/// Each format of the list that fits every cell, with the days that it gives.
fn readings(cells: &Cells<'_>, takes_digits: bool) -> Vec<(&'static str, Vec<f64>)> {
    let formats = FORMATS.iter().chain(EIGHT_DIGITS.iter().filter(|_| takes_digits));
    let mut readings: Vec<(&str, Vec<f64>)> = formats
        .filter_map(|&format| Some((format, each(cells, |cell| days(format, cell)).ok()?)))
        .collect();
    readings.retain(|(_, values)| values.iter().any(|value| !value.is_nan()));
    let year_first = YEAR_FIRST.iter().find_map(|&[day_first, format]| {
        let (_, by_day_first) = readings.iter().find(|(found, _)| *found == day_first)?;
        let values = each(cells, |cell| days(format, cell)).ok()?;
        (values.len() >= 10 && 3.0 * span(&values) < span(by_day_first)).then_some((format, values))
    });
    readings.extend(year_first);
    readings
}

fn span(days: &[f64]) -> f64 {
    days.iter().copied().fold(f64::MIN, f64::max) - days.iter().copied().fold(f64::MAX, f64::min)
}

/// The first field of a format whose day and month are both numbers, unless its year comes first.
fn order(format: &str) -> Option<&str> {
    format.get(..2).filter(|first| ["%d", "%m"].contains(first) && format.contains("%m"))
}

/// The format of a column, if only one fits it.
pub(crate) fn settled_format(name: &str, cells: &Cells<'_>) -> Option<&'static str> {
    match readings(cells, is_date_name(name))[..] {
        [(format, _)] => Some(format),
        _ => None,
    }
}

/// The column as dates, if it holds them. `stated` is tried first. Where several formats fit, `settled`
/// gives those of the other columns.
pub(crate) fn infer(
    name: &str,
    cells: &Cells<'_>,
    stated: Option<&str>,
    settled: impl FnOnce() -> Vec<String>,
) -> Result<Option<Converted>, Misfit> {
    let converted = |format: &str, values: Vec<f64>| {
        let spelling = Spelling {
            date_format: Some(format.to_owned()),
            reaches_far_back: values.iter().filter(|&&days| days < LONG_AGO).count() >= 5,
            ..Spelling::default()
        };
        let column = Column::date(name).with_spelling(spelling);
        let values = in_their_century(&column, format, values);
        Ok(Some((column, values)))
    };
    if let Some(format) = stated
        && let Ok(values) = each(cells, |cell| days(format, cell))
        && values.iter().any(|value| !value.is_nan())
    {
        return converted(format, values);
    }
    let readings = readings(cells, is_date_name(name));
    let Some((first, first_values)) = readings.first() else {
        return refuse_misfit(cells, stated).map(|()| None);
    };
    let differing = |values: &[f64]| {
        values.iter().zip(first_values).position(|(a, b)| a.to_bits() != b.to_bits())
    };
    let Some((other, spelling)) =
        readings.iter().find_map(|(format, values)| Some((format, differing(values)?)))
    else {
        return converted(first, first_values.clone());
    };
    let settled = settled();
    let mut alike = readings.iter().filter(|(format, _)| {
        settled.iter().any(|known| {
            known == format || (order(known).is_some() && order(known) == order(format))
        })
    });
    if let (Some((format, values)), None) = (alike.next(), alike.next()) {
        return converted(format, values.clone());
    }
    let shown = quoted(cells[spelling].unwrap_or_default());
    let field = if other.starts_with("%y") { "year" } else { "month" };
    let problem = format!(
        "no cell settles the order of day and {field} in dates such as {shown}; give --date-format '{first}' or --date-format '{other}'"
    );
    Err(Misfit { spelling, problem })
}

/// Refuses a column that is mostly dates, at the first cell that the best format does not fit.
fn refuse_misfit(cells: &Cells<'_>, stated: Option<&str>) -> Result<(), Misfit> {
    let sample = || cells.iter().flatten().take(200);
    if 2 * sample().filter(|cell| is_date(cell)).count() <= sample().count() {
        return Ok(());
    }
    let fitting = |format: &&str| sample().filter(|cell| days(format, cell).is_some()).count();
    let best = FORMATS
        .into_iter()
        .rev()
        .chain(stated)
        .max_by_key(fitting)
        .filter(|best| 2 * fitting(best) >= sample().count());
    match best.map(|format| (format, each(cells, |cell| days(format, cell)))) {
        Some((format, Err(spelling))) => Err(no_date(cells, spelling, format)),
        _ => Ok(()),
    }
}

fn no_date(cells: &Cells<'_>, spelling: usize, format: &str) -> Misfit {
    let shown = quoted(cells[spelling].unwrap_or_default());
    let form = if format == ISO { "%Y-%m-%d" } else { format };
    Misfit {
        spelling,
        problem: format!(
            "{shown} is no date of the form '{form}'; mend it or, if it means a missing value, name it with --na"
        ),
    }
}

/// The days of new rows in a model's `column`. They may be written in another form than in training, but
/// the order of day and month changes only where that is `stated`.
pub(crate) fn read_as(
    column: &Column,
    cells: &Cells<'_>,
    stated: Option<&str>,
) -> Result<Vec<f64>, Misfit> {
    let trained = column.spelling().date_format.as_deref().unwrap_or(ISO);
    let read = |format: &str| {
        Ok::<_, usize>(in_their_century(column, format, each(cells, |cell| days(format, cell))?))
    };
    let spelling =
        match stated.and_then(|format| read(format).ok()).map_or_else(|| read(trained), Ok) {
            Ok(values) => return Ok(values),
            Err(spelling) => spelling,
        };
    let Some((found, values)) =
        infer(&format!("{} date", column.name()), cells, None, || vec![trained.to_owned()])?
    else {
        return Err(no_date(cells, spelling, trained));
    };
    let format = found.spelling().date_format.as_deref().unwrap_or(ISO);
    if order(format).zip(order(trained)).is_some_and(|(now, then)| now != then) {
        let shown = quoted(cells[spelling].unwrap_or_default());
        return Err(Misfit {
            spelling,
            problem: format!(
                "{shown} has day and month in another order than the training rows' '{trained}'; if all the dates have, give --date-format '{format}'"
            ),
        });
    }
    Ok(in_their_century(column, format, values))
}
