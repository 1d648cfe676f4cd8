//! What a date gives: its place in time, its weekday, month and hour, and its distance from others.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ChiSquared, ContinuousCDF};
use steelyard_data::{Column, ColumnKind, Heading, Table, rounded_quantile};

use crate::Training;

/// Every pair of this many dates has a distance. A further date has one from the date before it.
const MOST_PAIRED: usize = 8;
/// A cycle is kept if the classes differ along it at this level, since it has many levels to overfit.
const LEVEL: f64 = 0.01;
/// A date keeps its own place in time if the leading date is missing in this share of its rows.
const UNMATCHED_SHARE: f64 = 0.1;
/// The spans of time between which the classes are compared.
const SPANS: usize = 8;

/// One feature of a row's dates. Columns are given by their index.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateFeature {
    /// The days since 1970, held within the training rows' range so that no trend runs away.
    Place {
        /// The date.
        column: usize,
        /// That range, rounded.
        range: [f64; 2],
    },
    /// Where a date lies in a cycle, as a category.
    Cycle {
        /// The date.
        column: usize,
        /// The cycle.
        cycle: Cycle,
    },
    /// The days from one date to another.
    Between {
        /// The date that is subtracted.
        from: usize,
        /// The other.
        to: usize,
    },
}

/// A cycle of the calendar or the clock, in UTC.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cycle {
    /// From Monday, which is 0.
    Weekday,
    /// From January, which is 0.
    Month,
    /// From midnight.
    Hour,
}

fn civil(days: f64) -> Option<DateTime> {
    let seconds = Some((days * 86_400.0).round()).filter(|seconds| seconds.is_finite())?;
    Some(Offset::UTC.to_datetime(Timestamp::from_second(seconds as i64).ok()?))
}

/// Days since 1970 as an ISO date, with the time of day if there is one.
pub fn date_text(days: f64) -> String {
    let format = if days.fract() == 0.0 { "%Y-%m-%d" } else { "%Y-%m-%d %H:%M:%S" };
    civil(days).map_or_else(|| days.to_string(), |date| date.strftime(format).to_string())
}

impl Cycle {
    /// The names of its positions.
    pub fn levels(self) -> Vec<String> {
        let names = match self {
            Self::Weekday => "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
            Self::Month => {
                "January February March April May June July August September October November December"
            }
            Self::Hour => return (0..24).map(|hour| format!("{hour:02}:00")).collect(),
        };
        names.split(' ').map(str::to_owned).collect()
    }

    fn position(self, days: f64) -> f64 {
        civil(days).map_or(f64::NAN, |date| {
            f64::from(match self {
                Self::Weekday => date.weekday().to_monday_zero_offset(),
                Self::Month => date.month() - 1,
                Self::Hour => date.hour(),
            })
        })
    }

    /// The days that the rows must span. Within fewer, the cycle would only stand for the trend.
    fn least_span(self) -> f64 {
        match self {
            Self::Weekday => 7.0,
            Self::Month => 330.0,
            Self::Hour => 1.0,
        }
    }
}

impl DateFeature {
    pub(crate) fn of(self, cells: &[f64]) -> f64 {
        match self {
            Self::Place { column, .. } if cells[column].is_nan() => f64::NAN,
            Self::Place { column, range: [first, last] } => cells[column].max(first).min(last),
            Self::Cycle { column, cycle } => cycle.position(cells[column]),
            Self::Between { from, to } => cells[to] - cells[from],
        }
    }

    pub(crate) fn sources(self) -> Vec<usize> {
        match self {
            Self::Place { column, .. } | Self::Cycle { column, .. } => vec![column],
            Self::Between { from, to } => vec![from, to],
        }
    }

    pub(crate) fn column(self, inputs: &[Heading]) -> Column {
        match self {
            Self::Place { column, .. } => Column::numeric(&inputs[column].name),
            Self::Cycle { column, cycle } => {
                let name = format!("{cycle:?}").to_lowercase();
                Column::categorical(format!("{name} of {}", inputs[column].name), cycle.levels())
            }
            Self::Between { from, to } => {
                Column::numeric(format!("days from {} to {}", inputs[from].name, inputs[to].name))
            }
        }
    }
}

/// One date of the training rows.
struct Dates {
    column: usize,
    cells: Vec<f64>,
    /// Those that are present.
    sorted: Vec<f64>,
}

pub(crate) fn learn(table: &Table<'_>, training: &Training<'_>) -> Vec<DateFeature> {
    let kind = |column: usize| table.columns()[column].kind();
    let all: Vec<usize> =
        (0..table.columns().len()).filter(|&column| kind(column).is_date()).collect();
    let read = |&column: &usize| {
        let cells: Vec<f64> = training.rows.iter().map(|&row| table.cell(row, column)).collect();
        let mut sorted: Vec<f64> = cells.iter().copied().filter(|cell| !cell.is_nan()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        Dates { column, cells, sorted }
    };
    let dates: Vec<Dates> =
        all.iter().filter(|&&column| kind(column) == ColumnKind::Date).map(read).collect();

    let mut features = places(&dates, training);
    for (index, &to) in all.iter().enumerate() {
        let earlier = if index < MOST_PAIRED { &all[..index] } else { &all[index - 1..index] };
        features.extend(earlier.iter().map(|&from| DateFeature::Between { from, to }));
    }
    for one in &dates {
        let span =
            one.sorted.last().zip(one.sorted.first()).map_or(0.0, |(last, first)| last - first);
        let is_telling = |cycle: &Cycle| {
            span >= cycle.least_span()
                && p_value(one.cells.iter().map(|&days| cycle.position(days)), training) < LEVEL
        };
        let cycles = [Cycle::Weekday, Cycle::Month, Cycle::Hour].into_iter().filter(is_telling);
        features.extend(cycles.map(|cycle| DateFeature::Cycle { column: one.column, cycle }));
    }
    features
}

/// The place in time of the date that tells most. With the distances, it fixes the other dates; their own
/// places would share the effect of a distance, and lose it once held within their range.
fn places(dates: &[Dates], training: &Training<'_>) -> Vec<DateFeature> {
    let p_of_spans = |one: &Dates| {
        let span = |&days: &f64| match days.is_nan() {
            true => f64::NAN,
            false => {
                (SPANS * one.sorted.partition_point(|&other| other < days) / one.sorted.len())
                    as f64
            }
        };
        p_value(one.cells.iter().map(span), training)
    };
    let tested = dates.iter().map(|one| (p_of_spans(one), one));
    let Some((_, leading)) = tested.min_by(|a, b| a.0.total_cmp(&b.0)) else { return Vec::new() };
    let has_own_place = |one: &&Dates| {
        let unmatched = one
            .cells
            .iter()
            .zip(&leading.cells)
            .filter(|(own, other)| !own.is_nan() && other.is_nan());
        one.column == leading.column
            || unmatched.count() as f64 > UNMATCHED_SHARE * one.sorted.len() as f64
    };
    let place = |one: &Dates| {
        let range = match one.sorted.len() {
            count if count + 1 < 2 * training.min_rows.max(1) => [0.0; 2],
            count => [0, count - 1]
                .map(|index| rounded_quantile(&one.sorted, index, training.min_rows.max(1))),
        };
        DateFeature::Place { column: one.column, range }
    };
    dates.iter().filter(has_own_place).map(place).collect()
}

/// Pearson's test that the class does not depend on the `positions`, which are below 24 or NaN.
fn p_value(positions: impl Iterator<Item = f64>, training: &Training<'_>) -> f64 {
    let mut counts = vec![vec![0.0; training.class_count]; 24];
    for (position, &class) in
        positions.zip(training.classes).filter(|(position, _)| !position.is_nan())
    {
        counts[position as usize][class] += 1.0;
    }
    counts.retain(|by_class| by_class.iter().sum::<f64>() > 0.0);
    let of_class = |class: usize| counts.iter().map(|by_class| by_class[class]).sum::<f64>();
    let totals: Vec<f64> = (0..training.class_count).map(of_class).collect();
    let all: f64 = totals.iter().sum();
    let mut statistic = 0.0;
    for by_class in &counts {
        let share = by_class.iter().sum::<f64>() / all;
        for (count, total) in by_class.iter().zip(&totals).filter(|(_, total)| **total > 0.0) {
            statistic += (count - share * total).powi(2) / (share * total);
        }
    }
    let present = totals.iter().filter(|&&total| total > 0.0).count();
    let degrees = counts.len().saturating_sub(1) * present.saturating_sub(1);
    ChiSquared::new(degrees as f64).map_or(1.0, |distribution| distribution.sf(statistic))
}
