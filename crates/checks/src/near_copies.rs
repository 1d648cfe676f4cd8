//! Rows that nearly repeat others: with noise added, rounded, or with a column of their own such as the
//! time of loading.

use std::hash::BuildHasher;

use foldhash::{HashSet, quality};
use rayon::prelude::*;
use steelyard_data::{ColumnKind, Labels, Table};

use crate::copies::{Copies, Ties, sample_with_copies};
use crate::leaks::bits;
use crate::sample::spread;

/// The rows from which a column's spread is judged.
const SAMPLE: usize = 500;
/// The rows of each class that are tested, and the fewest that show a pattern.
const PROBES: usize = 48;
const LEAST_PROBES: usize = 20;
/// Larger classes are not searched for noisy copies, since that would take longer than reading them.
const MAX_ROWS: usize = 100_000;
/// How far a copy may lie from its original in every column, in standard deviations.
const TOLERANCES: [f64; 3] = [0.02, 0.06, 0.2];
/// A row has copies if some rows lie within a tolerance and none from there to this multiple of it.
const CLEARANCE: f64 = 3.0;
/// The share of the probes that must have copies. By chance at most 15% do where rows vary in one
/// direction, and 4% where they vary in two.
const LEAST_SHARE: f64 = 0.3;

/// The rows of a dense table that nearly repeat others, if there are far more than chance gives.
pub fn near_copies(table: &Table<'_>, labels: &Labels, ties: Ties<'_>) -> Option<Copies> {
    if table.sparse_cells().is_some() || table.columns().len() < 3 {
        return None;
    }
    equal_but_for_one_column(table, labels, ties).or_else(|| equal_but_for_noise(table, labels))
}

fn equal_but_for_one_column(table: &Table<'_>, labels: &Labels, ties: Ties<'_>) -> Option<Copies> {
    let hash = |row: usize, column: usize| {
        quality::FixedState::default().hash_one((column, bits(table.cell(row, column))))
    };
    let columns = 0..table.columns().len();
    // A row's hash is the sum of its cells', so one column can be taken out of it.
    let whole =
        |row: usize| columns.clone().map(|column| hash(row, column)).fold(0, u64::wrapping_add);
    let mut sample: Vec<(u64, usize)> =
        sample_with_copies(labels).into_par_iter().map(|row| (whole(row), row)).collect();
    sample.sort_unstable();
    sample.dedup_by_key(|(whole, _)| *whole);
    let distinct_without = |column: usize| {
        let hashes = sample.iter().map(|&(whole, row)| whole.wrapping_sub(hash(row, column)));
        (hashes.collect::<HashSet<u64>>().len(), column)
    };
    let (distinct, varying) = columns.clone().into_par_iter().map(distinct_without).min()?;
    if distinct == sample.len() || !is_nearly_unique(table, varying) {
        return None;
    }
    let others =
        table.with_only_columns(&Vec::from_iter(columns.filter(|&column| column != varying)));
    let copies = Copies::in_table(&others);
    copies
        .are_beyond_chance(Some(&others), labels, ties)
        .then(|| copies.without_common_cases(labels))
}

fn is_nearly_unique(table: &Table<'_>, column: usize) -> bool {
    let values: HashSet<u64> = (0..table.rows()).map(|row| bits(table.cell(row, column))).collect();
    4 * values.len() >= 3 * table.rows()
}

fn equal_but_for_noise(table: &Table<'_>, labels: &Labels) -> Option<Copies> {
    let scaled = Scaled::of(table);
    let mut classes = vec![Vec::new(); labels.class_count()];
    (0..labels.rows()).for_each(|row| classes[labels.class_of(row)].push(row));
    let mut sets = Vec::new();
    for rows in classes.into_iter().filter(|rows| (LEAST_PROBES..=MAX_ROWS).contains(&rows.len())) {
        if let Some(tolerance) = scaled.tolerance_of_copies(&rows) {
            sets.extend(scaled.sets_within(rows, tolerance));
        }
    }
    (!sets.is_empty()).then(|| Copies::from_sets(sets))
}

/// A table whose numbers are measured in standard deviations.
struct Scaled<'a> {
    table: &'a Table<'a>,
    /// For each column, one over its standard deviation; infinite where cells must be equal.
    factors: Vec<f64>,
}

impl<'a> Scaled<'a> {
    fn of(table: &'a Table<'a>) -> Self {
        let factor = |column: usize| {
            let cells = spread(table.rows(), SAMPLE).map(|row| table.cell(row, column));
            let values: Vec<f64> = cells.filter(|value| !value.is_nan()).collect();
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
            let is_number = table.columns()[column].kind() == ColumnKind::Numeric;
            if is_number && squares > 0.0 {
                (values.len() as f64 / squares).sqrt()
            } else {
                f64::INFINITY
            }
        };
        Self { table, factors: (0..table.columns().len()).map(factor).collect() }
    }

    /// The largest difference between two rows in a column, unless it is above `limit`.
    fn distance(&self, first: usize, second: usize, limit: f64) -> Option<f64> {
        let cells = self.table.cells();
        let mut largest = 0.0_f64;
        for ((&a, &b), factor) in cells.row(first).iter().zip(cells.row(second)).zip(&self.factors)
        {
            let difference = if bits(a) == bits(b) { 0.0 } else { (a - b).abs() * factor };
            if difference.is_nan() || difference > limit {
                return None;
            }
            largest = largest.max(difference);
        }
        Some(largest)
    }

    fn columns_that_differ(&self, first: usize, second: usize) -> usize {
        let cells = self.table.cells();
        cells
            .row(first)
            .iter()
            .zip(cells.row(second))
            .filter(|(a, b)| bits(**a) != bits(**b))
            .count()
    }

    /// The tolerance within which the most of `rows` have copies, if enough do.
    fn tolerance_of_copies(&self, rows: &[usize]) -> Option<f64> {
        let limit = CLEARANCE * TOLERANCES[TOLERANCES.len() - 1];
        let has_copies = |&probe: &usize| {
            let near: Vec<(usize, f64)> = rows
                .iter()
                .filter_map(|&row| Some((row, self.distance(probe, row, limit)?)))
                .collect();
            TOLERANCES.map(|tolerance| {
                // Among few kinds of case, rows that differ in one number are common.
                let is_copy = |&(row, distance): &(usize, f64)| {
                    distance <= tolerance && self.columns_that_differ(probe, row) >= 2
                };
                let is_close_by = |&(_, distance): &(usize, f64)| {
                    distance > tolerance && distance <= CLEARANCE * tolerance
                };
                !near.iter().any(is_close_by) && near.iter().any(is_copy)
            })
        };
        let probes: Vec<usize> = spread(rows.len(), PROBES).map(|place| rows[place]).collect();
        let found: Vec<_> = probes.par_iter().map(has_copies).collect();
        let count = |index: &usize| found.iter().filter(|found| found[*index]).count();
        let best = (0..TOLERANCES.len()).max_by_key(count)?;
        (count(&best) as f64 >= LEAST_SHARE * probes.len() as f64).then_some(TOLERANCES[best])
    }

    /// Sets of `rows` that lie near the first of their set. Nearness is not passed on from row to row, which
    /// would join all the rows of a crowded region.
    fn sets_within(&self, mut rows: Vec<usize>, tolerance: f64) -> Vec<Vec<usize>> {
        // Half-way into the clearance, so that noise which is a little larger parts no set.
        let limit = tolerance * CLEARANCE.sqrt();
        let numbers = (0..self.factors.len()).filter(|&column| self.factors[column].is_finite());
        let steps = |&column: &usize| {
            let step = |place| {
                bits((self.table.cell(rows[place], column) * self.factors[column] / limit).floor())
            };
            spread(rows.len(), SAMPLE).map(step).collect::<HashSet<u64>>().len()
        };
        // Sorted by the column that spreads them most, a row's copies come soon after it.
        let Some(column) = numbers.max_by_key(steps) else { return Vec::new() };
        let position = |row: usize| self.table.cell(row, column) * self.factors[column];
        rows.sort_by(|&a, &b| position(a).total_cmp(&position(b)));
        let mut is_taken = vec![false; rows.len()];
        let mut sets = Vec::new();
        for (place, &first) in rows.iter().enumerate() {
            if is_taken[place] {
                continue;
            }
            let mut set = vec![first];
            for (later, &row) in rows.iter().enumerate().skip(place + 1) {
                if position(row) - position(first) > limit {
                    break;
                }
                if !is_taken[later] && self.distance(first, row, limit).is_some() {
                    is_taken[later] = true;
                    set.push(row);
                }
            }
            set.sort_unstable();
            sets.push(set);
        }
        sets.retain(|set| set.len() > 1);
        sets
    }
}
