//! Columns of money, percentages, bounds and infinities.

use steelyard_data::{Column, Spelling};

use super::{Cells, Converted, Misfit, each};
use crate::Decimal;
use crate::error::quoted;
use crate::text::amount::Amount;
use crate::text::number::Notation;

use crate::text::time::share_of_day;

/// The unit of a column of times of day.
pub(crate) const TIME_OF_DAY: &str = ":";

/// What is known of the decimal mark.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Marks {
    /// The one that the user gave.
    pub(crate) stated: Option<Decimal>,
    /// That of the file's plain numbers.
    pub(crate) of_file: Option<Decimal>,
}

/// The column as numbers, if every cell is one.
pub(crate) fn infer(
    name: &str,
    cells: &Cells<'_>,
    marks: Marks,
) -> Result<Option<Converted>, Misfit> {
    let amounts = || cells.iter().flatten().map(|cell| Amount::of(cell));
    let read = |mark: Decimal| {
        let values = each(cells, |cell| Amount::of(cell).value(mark)).ok()?;
        (marks.stated != Some(mark.other()) && values.iter().any(|value| value.is_finite()))
            .then_some((mark, values))
    };
    let (mark, values) = match (read(Decimal::Point), read(Decimal::Comma)) {
        (None, None) => return Ok(times_of_day(name, cells)),
        (Some(only), None) | (None, Some(only)) => only,
        (Some(point), Some(comma)) => match differing(&point.1, &comma.1) {
            None if marks.of_file == Some(Decimal::Comma) => comma,
            None => point,
            Some(spelling) => match settled_mark(amounts(), marks) {
                Some(Decimal::Point) => point,
                Some(Decimal::Comma) => comma,
                None => {
                    return Err(Misfit {
                        spelling,
                        problem: Notation::POINT
                            .complaint(Amount::of(cells[spelling].unwrap_or_default()).digits),
                    });
                }
            },
        },
    };
    // Bounds alone are ranges, as `<=50K` is. Leading zeros make codes.
    let is_code = |one: Amount| {
        one.digits.len() > 1
            && one.digits.starts_with('0')
            && one.digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    // A bare 1,5 among decimal points may as well be a list.
    let shows_its_mark =
        |one: Amount| one.unit.is_some() || (one.digits.contains('.') && one.digits.contains(','));
    let is_doubtful = marks.stated.is_none()
        && marks.of_file == Some(mark.other())
        && !amounts().any(shows_its_mark);
    if amounts().all(|one| one.is_bound) || amounts().any(is_code) || is_doubtful {
        return Ok(None);
    }
    check_units(cells, &values)?;
    let has_marks = amounts().any(|one| one.unit.is_some() || one.digits.contains(['.', ',']));
    let spelling = Spelling {
        decimal_mark: has_marks.then(|| mark.character()),
        infinities: values
            .iter()
            .any(|value| value.is_infinite())
            .then(|| Spelling::beyond(values.iter().copied())),
        unit: amounts().find_map(|one| one.unit).map(str::to_owned),
        ..Spelling::default()
    };
    let column = Column::numeric(name).with_spelling(spelling);
    let values = values.into_iter().map(|value| column.finite(value)).collect();
    Ok(Some((column, values)))
}

/// A few times, such as those at which shifts start, stay categories.
fn times_of_day(name: &str, cells: &Cells<'_>) -> Option<Converted> {
    const FEW_TIMES: usize = 12;

    let values =
        each(cells, share_of_day).ok().filter(|_| cells.iter().flatten().count() > FEW_TIMES)?;
    let spelling = Spelling {
        decimal_mark: Some('.'),
        unit: Some(TIME_OF_DAY.to_owned()),
        ..Spelling::default()
    };
    Some((Column::numeric(name).with_spelling(spelling), values))
}

fn differing(ours: &[f64], theirs: &[f64]) -> Option<usize> {
    ours.iter().zip(theirs).position(|(a, b)| a.to_bits() != b.to_bits())
}

/// The mark of a column in which every separator stands before three digits.
fn settled_mark<'a>(
    amounts: impl Iterator<Item = Amount<'a>> + Clone,
    marks: Marks,
) -> Option<Decimal> {
    let has_currency = amounts.clone().any(|one| one.unit.is_some_and(|unit| unit != "%"));
    let has_commas = amounts.clone().any(|one| one.digits.contains(','));
    match amounts.clone().find_map(Amount::implied_mark) {
        _ if marks.of_file == Some(Decimal::Comma) && (has_currency || has_commas) => {
            Some(Decimal::Comma)
        }
        _ if marks.of_file == Some(Decimal::Comma) => None,
        Some(implied) => Some(implied),
        None => (!has_currency && !has_commas).then_some(Decimal::Point),
    }
}

/// Refuses two currencies in one column, and percentages among other numbers.
fn check_units(cells: &Cells<'_>, values: &[f64]) -> Result<(), Misfit> {
    let Some((example, unit)) =
        cells.iter().flatten().find_map(|cell| Some((cell, Amount::of(cell).unit?)))
    else {
        return Ok(());
    };
    let clashes =
        |(cell, value): (&Option<&str>, &f64)| match cell.map(|cell| Amount::of(cell).unit) {
            Some(Some(other)) => other != unit,
            Some(None) => unit == "%" && *value != 0.0 && value.is_finite(),
            None => false,
        };
    cells.iter().zip(values).position(clashes).map_or(Ok(()), |spelling| {
        let shown = quoted(cells[spelling].unwrap_or_default());
        Err(Misfit {
            spelling,
            problem: format!(
                "{shown} is not in the unit of {}; write all in one unit",
                quoted(example)
            ),
        })
    })
}

/// The numbers of new rows in a model's `column`. A cell with two readings is read as in training.
pub(crate) fn read_as(
    column: &Column,
    cells: &Cells<'_>,
    marks: Marks,
) -> Result<Vec<f64>, Misfit> {
    let trained = column
        .spelling()
        .decimal_mark
        .map(|mark| if mark == ',' { Decimal::Comma } else { Decimal::Point });
    let unit = column.spelling().unit.as_deref();
    let of_file = marks.of_file.filter(|&mark| mark == Decimal::Comma);
    let first = marks.stated.or(of_file).or(trained).unwrap_or(Decimal::Point);
    let read = |mark: Decimal| {
        let value = |cell: &str| match trained {
            Some(_) if unit == Some(TIME_OF_DAY) => share_of_day(cell)
                .or(Amount::of(cell).value(mark).filter(|share| (0.0..1.0).contains(share))),
            Some(_) => Amount::of(cell).value(mark),
            None => Amount::of(cell).among_plain_numbers(mark),
        };
        each(cells, |cell| {
            value(cell).map(|value| column.finite(value)).filter(|value| value.is_finite())
        })
    };
    let values = read(first).or_else(|spelling| {
        let other = read(first.other()).ok().filter(|_| marks.stated.is_none());
        other.ok_or_else(|| Misfit {
            spelling,
            problem: Notation::stated(first).complaint(cells[spelling].unwrap_or_default()),
        })
    })?;
    unit.map_or(Ok(()), |unit| check_trained_unit(cells, &values, unit))?;
    Ok(values)
}

/// Refuses another currency than the training rows', and fractions in place of percentages.
fn check_trained_unit(cells: &Cells<'_>, values: &[f64], trained: &str) -> Result<(), Misfit> {
    let unit_of = |cell: &Option<&str>| Amount::of((*cell)?).unit;
    let misfit = |spelling: usize, problem: &str| Misfit {
        spelling,
        problem: format!("{} {problem}", quoted(cells[spelling].unwrap_or_default())),
    };
    if let Some(spelling) =
        cells.iter().position(|cell| unit_of(cell).is_some_and(|unit| unit != trained))
    {
        return Err(misfit(
            spelling,
            &format!("is not in the training rows' unit, {trained}; convert the column to that"),
        ));
    }
    let may_be_fractions = trained == "%"
        && cells.iter().all(|cell| unit_of(cell).is_none())
        && !values.iter().any(|value| value.abs() > 1.0);
    let fraction =
        values.iter().position(|value| value.fract().abs() > 0.0).filter(|_| may_be_fractions);
    fraction.map_or(Ok(()), |spelling| Err(misfit(spelling, "may be a percentage or, as a sheet stores one, a fraction; write it with a % sign as in the training rows, as saving the sheet as CSV does")))
}
