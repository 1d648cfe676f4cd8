//! Numbers that stand for a missing value, as 999999999 and -99999 do, and other wild values.

use rayon::prelude::*;
use steelyard_data::Table;

use crate::Finding;
use crate::sample::{MAX_WARNINGS, spread};

/// A code of nines is suspect at this many times the other values' range away from them,
const FAR_FOR_A_CODE: f64 = 3.0;
/// and any number at this many times.
const FAR: f64 = 1000.0;
/// Fewer other values than this have no range to go by, unless the suspect is a code.
const MIN_VALUES: usize = 20;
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

/// One finding for each wild value, with the columns that hold it.
pub(crate) fn find(table: &Table) -> Vec<Finding> {
    let cell = |row: usize, slot: usize| table.cells().row(row)[slot];
    let mut found: Vec<(f64, Vec<usize>)> = Vec::new();
    for (slot, range) in ranges(table).into_iter().enumerate() {
        if table.columns()[slot].levels().is_some() || range.low >= range.high {
            continue;
        }
        for extreme in [range.low, range.high] {
            let sample = spread(table.rows(), SAMPLE).map(|row| cell(row, slot));
            let all = (0..table.rows()).map(|row| cell(row, slot));
            if (is_code(extreme) || is_wild(extreme, sample)) && is_wild(extreme, all) {
                match found.iter().position(|(value, _)| *value == extreme) {
                    Some(place) => found[place].1.push(slot),
                    None if found.len() < MAX_WARNINGS => found.push((extreme, vec![slot])),
                    None => {}
                }
            }
        }
    }
    let finding = |(value, columns): (f64, Vec<usize>)| {
        let rows = (0..table.rows()).filter(|&row| cell(row, columns[0]) == value).collect();
        Finding::WildValue { value, columns, rows }
    };
    found.into_iter().map(finding).collect()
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

/// Whether `extreme`, the least or greatest of a column, lies far from the other `values`.
fn is_wild(extreme: f64, values: impl Iterator<Item = f64>) -> bool {
    let is_coded = is_code(extreme);
    let (mut rest, mut count) = (Range::EMPTY, 0);
    for value in values.filter(|&value| value != extreme && !value.is_nan()) {
        // One code must not hide another.
        let widens = !(rest.low..=rest.high).contains(&value);
        if !(widens && is_code(value)) {
            (rest, count) = (rest.with(value), count + 1);
        }
    }
    if rest.low >= rest.high {
        return false;
    }
    let distance = (extreme - rest.high).max(rest.low - extreme) / (rest.high - rest.low);
    if is_coded {
        distance > FAR_FOR_A_CODE || (extreme < 0.0 && rest.low >= 0.0)
    } else {
        distance > FAR && count >= MIN_VALUES
    }
}
