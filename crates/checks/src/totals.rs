//! Knowing a row of totals that holds values and no formulas, as in a sheet saved as CSV.

use steelyard_data::Table;

use crate::Finding;
use crate::sample::spread;

/// In a shorter table, the last row is a sum by chance.
const MIN_ROWS: usize = 6;
/// The numeric columns that are tried. One of them may hold IDs, and be no sum.
const COLUMNS: usize = 3;
/// The rows that a total in a long table must exceed.
const SAMPLE: usize = 1000;
/// The share by which a rounded total may be off.
const TOLERANCE: f64 = 1e-4;

/// A finding, if the last row is the sum of the others.
pub(crate) fn find(table: &Table) -> Option<Finding> {
    let last = table.rows().checked_sub(1).filter(|_| table.rows() >= MIN_ROWS)?;
    let cell = |row: usize, slot: usize| table.cells().row(row)[slot];
    // A last row of 0 or 1 can be the sum of an indicator by chance.
    let is_telling = |slot: &usize| {
        let value = cell(last, *slot);
        table.columns()[*slot].levels().is_none() && value.abs() > 0.0 && value != 1.0
    };
    let slots: Vec<usize> = (0..table.columns().len()).filter(is_telling).take(COLUMNS).collect();
    // The sum of many values stands out among them, and checking that spares a pass.
    let stands_out = |&slot: &usize| {
        !spread(last, SAMPLE).any(|row| cell(row, slot).abs() > cell(last, slot).abs())
    };
    if last > SAMPLE && !slots.iter().any(stands_out) {
        return None;
    }
    let mut sums = vec![0.0; slots.len()];
    for row in 0..last {
        for (sum, &slot) in sums.iter_mut().zip(&slots) {
            *sum += if cell(row, slot).is_nan() { 0.0 } else { cell(row, slot) };
        }
    }
    let is_total = |&(sum, slot): &(f64, &usize)| (sum / cell(last, *slot) - 1.0).abs() < TOLERANCE;
    let totals = sums.into_iter().zip(&slots).filter(is_total).count();
    (2 * totals > slots.len()).then_some(Finding::Totals { row: last })
}
