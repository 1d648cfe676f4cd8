//! Knowing a row of totals that holds values and no formulas, as in a sheet saved as CSV.

use crate::sample::spread;
use steelyard_data::MatrixView;

/// In a shorter table, the last row is a sum by chance.
const MIN_ROWS: usize = 6;
/// The numeric columns that are tried. One of them may hold IDs, and be no sum.
const COLUMNS: usize = 3;
/// The rows that a total in a long table must exceed.
const SAMPLE: usize = 1000;
/// The share by which a rounded total may be off.
const TOLERANCE: f64 = 1e-4;

/// Whether the last row is the sum of the others in the columns that are numeric.
pub fn ends_in_totals(cells: MatrixView<'_>, is_numeric: impl Fn(usize) -> bool) -> bool {
    if cells.rows() < MIN_ROWS {
        return false;
    }
    let last = cells.rows() - 1;
    let cell = |row: usize, slot: usize| cells.row(row)[slot];
    // A last row of 0 or 1, or one that equals another, can be a sum by chance.
    let is_telling = |&slot: &usize| {
        let value = cell(last, slot);
        is_numeric(slot)
            && value.abs() > 0.0
            && value != 1.0
            && spread(last, SAMPLE).all(|row| cell(row, slot) != value)
    };
    let slots: Vec<usize> = (0..cells.columns()).filter(is_telling).take(COLUMNS).collect();
    // The sum of many values stands out among them, and checking that spares a pass.
    let stands_out = |&slot: &usize| {
        !spread(last, SAMPLE).any(|row| cell(row, slot).abs() > cell(last, slot).abs())
    };
    if last > SAMPLE && !slots.iter().any(stands_out) {
        return false;
    }
    let mut sums = vec![0.0; slots.len()];
    for row in 0..last {
        for (sum, &slot) in sums.iter_mut().zip(&slots) {
            *sum += if cell(row, slot).is_nan() { 0.0 } else { cell(row, slot) };
        }
    }
    let is_total = |&(sum, slot): &(f64, &usize)| (sum / cell(last, *slot) - 1.0).abs() < TOLERANCE;
    let totals = sums.into_iter().zip(&slots).filter(is_total).count();
    2 * totals > slots.len()
}
