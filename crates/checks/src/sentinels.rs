//! Numbers that stand for a missing value, as 999999999 and -99999 do, and other wild values.

use rayon::prelude::*;
use steelyard_data::{ColumnKind, Table};

use crate::Finding;
use crate::sample::spread;

/// A code of nines is suspect at this many times the other values' range away from them,
const FAR_FOR_A_CODE: f64 = 3.0;
/// any whole number that recurs at this many times,
const FAR_FOR_A_REPEAT: f64 = 15.0;
/// and a single one at this many.
const FAR: f64 = 1000.0;
/// Fewer other values than this have no range to go by, unless the suspect is a code.
const MIN_VALUES: usize = 20;
/// A column has at most this many codes at each end, such as for unknown and for refused.
const MOST_CODES: usize = 3;
/// The rows that clear most columns.
const SAMPLE: usize = 256;
/// The rows that one thread takes at a time.
const BAND: usize = 4096;

/// The least and the greatest of some values.
#[derive(Debug, Clone, Copy)]
struct Range {
    low: f64,
    high: f64,
}

impl Range {
    const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    /// NaN changes nothing.
    fn with(self, value: f64) -> Self {
        Self {
            low: if value < self.low { value } else { self.low },
            high: if value > self.high { value } else { self.high },
        }
    }

    fn joined(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// The codes for a gap, and the other wild values, in some `columns`.
pub(crate) fn find(table: &Table, columns: &[usize]) -> Vec<Finding> {
    let ranges = ranges(table);
    let mut findings = Vec::new();
    for &column in
        columns.iter().filter(|&&column| table.columns()[column].kind() == ColumnKind::Numeric)
    {
        let cell = |row: usize| table.cells().row(row)[column];
        let sample: Vec<f64> = spread(table.rows(), SAMPLE).map(cell).collect();
        let Range { low, high } = ranges[column];
        let is_suspect =
            |extreme: f64| is_code(extreme) || distance(extreme, &sample).0 > FAR_FOR_A_REPEAT;
        for (end, is_low) in [(low, true), (high, false)] {
            if low < high && is_suspect(end) {
                findings.extend(at_one_end(column, (0..table.rows()).map(cell).collect(), is_low));
            }
        }
    }
    findings
}

/// The findings among the least of a column's `values`, or among the greatest.
fn at_one_end(column: usize, mut values: Vec<f64>, is_low: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    while findings.len() < MOST_CODES {
        let range = values.iter().fold(Range::EMPTY, |range, &value| range.with(value));
        let value = if is_low { range.low } else { range.high };
        let count = values.iter().filter(|&&other| other == value).count();
        let (distance, rest, others) = distance(value, &values);
        let is_only_negative = value < 0.0 && rest.low >= 0.0 && distance > 0.0;
        // Where a value is the usual one, or the others are few or of just two values, it may be a kind of its own.
        let is_third_kind = || {
            values
                .iter()
                .all(|other| other.is_nan() || [value, rest.low, rest.high].contains(other))
        };
        let recurs_among_others =
            count >= 3 && count <= others && others >= MIN_VALUES && !is_third_kind();
        let is_far = distance > FAR && others >= MIN_VALUES;
        let stands_for_gap = match is_code(value) {
            // Among 19 and 49, 999 is a price.
            true if value > 0.0
                && values.iter().all(|other| other.is_nan() || other.trunc() % 10.0 == 9.0) =>
            {
                false
            }
            true => {
                is_only_negative
                    || distance > FAR_FOR_A_CODE * if count > 1 { 1.0 } else { FAR_FOR_A_CODE }
            }
            // One with a fraction is an amount, such as a flat fee.
            false => value.fract() == 0.0 && recurs_among_others && distance > FAR_FOR_A_REPEAT,
        };
        if !stands_for_gap {
            let row =
                values.iter().position(|&other| other == value).filter(|_| is_far && count < 3);
            findings.extend(row.map(|row| Finding::WildValue { column, row }));
            break;
        }
        findings.push(Finding::GapCode { column, value });
        values.iter_mut().filter(|other| **other == value).for_each(|other| *other = f64::NAN);
    }
    findings
}

/// Each column's range, in one pass over the rows.
fn ranges(table: &Table) -> Vec<Range> {
    let width = table.columns().len();
    let of_band = |band: &[f64]| {
        // With the two ends apart, the loop compiles to vector instructions.
        let (mut lows, mut highs) = (vec![Range::EMPTY.low; width], vec![Range::EMPTY.high; width]);
        for row in band.chunks_exact(width) {
            for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(row) {
                Range { low: *low, high: *high } = Range { low: *low, high: *high }.with(value);
            }
        }
        lows.into_iter().zip(highs).map(|(low, high)| Range { low, high }).collect()
    };
    let join = |a: Vec<Range>, b: Vec<Range>| a.iter().zip(b).map(|(a, b)| a.joined(b)).collect();
    let bands = table.cells().values().par_chunks(BAND * width);
    bands.map(of_band).reduce(|| vec![Range::EMPTY; width], join)
}

/// Whether a number is written as codes for a gap are: 99, -999, 9999.9, or 9998 for "refused".
fn is_code(value: f64) -> bool {
    let digits = value.abs().to_string().replace('.', "");
    let is_nines = matches!(digits.trim_start_matches('9'), "" | "7" | "8");
    is_nines && (value.abs() >= 99.0 || value == -9.0)
}

/// How many of their own ranges `extreme` lies from the other `values`; that range; and their number.
fn distance(extreme: f64, values: &[f64]) -> (f64, Range, usize) {
    let (mut rest, mut count) = (Range::EMPTY, 0);
    for &value in values.iter().filter(|&&value| value != extreme && !value.is_nan()) {
        // One code must not hide another.
        let widens = !(rest.low..=rest.high).contains(&value);
        if !(widens && is_code(value)) {
            rest = rest.with(value);
            count += 1;
        }
    }
    let gap = (extreme - rest.high).max(rest.low - extreme);
    (if rest.low < rest.high { gap / (rest.high - rest.low) } else { 0.0 }, rest, count)
}
