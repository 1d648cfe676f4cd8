//! SMOTE-NC, for tables of numbers and categories.

use steelyard_data::{Encoder, Matrix, Scale, Seed, Table, TermKind};
use steelyard_dissimilarity::{Measure, Neighbour, Points, TieOrder, nearest};

use crate::spread::standard_deviation;
use crate::{Error, Smote, Synthesis, Variant};

/// Draws `count` new rows from a table that holds one class, and gives their parents and cells.
///
/// Two unequal categories are as far apart as the median standard deviation of the numbers. A new
/// row's category is the commonest among the `k` nearest of the row that it grew from.
///
/// # Errors
/// If `k` is zero, or there are fewer than two rows.
pub fn smote_nc(
    table: &Table<'_>,
    k: usize,
    count: usize,
    seed: Seed,
) -> Result<(Synthesis, Matrix), Error> {
    let all = Vec::from_iter(0..table.rows());
    let points = Points::new(weighted_indicators(table, &all)?, Measure::Euclidean)?;
    let ties = TieOrder::shuffled(all.len(), seed);
    let synthesis = Smote::new(Variant::Plain, k).draw(
        &points,
        &vec![true; all.len()],
        &all,
        &ties,
        count,
        seed,
    )?;
    let neighbours = nearest(&points, &all, &all, k, &ties)?;

    let mut cells = synthesis.cells(table)?;
    for column in (0..cells.columns()).filter(|&column| table.columns()[column].levels().is_some())
    {
        let by_base: Vec<f64> =
            all.iter().map(|&base| commonest(table, column, neighbours.of(base))).collect();
        for (row, parents) in synthesis.parents.iter().enumerate() {
            cells.row_mut(row)[column] = by_base[parents.base];
        }
    }
    Ok((synthesis, cells))
}

fn weighted_indicators(table: &Table<'_>, all: &[usize]) -> Result<Matrix, Error> {
    let encoder = Encoder::fit(table, all, Scale::None)?;
    let mut rows = encoder.encode(table)?.into_owned();
    let terms = encoder.terms();
    let (numbers, indicators): (Vec<usize>, Vec<usize>) =
        (0..terms.len()).partition(|&term| terms[term].kind == TermKind::Value);
    let spread = |&term: &usize| standard_deviation(all.iter().map(|&row| rows.row(row)[term]));
    let mut spreads: Vec<f64> = numbers.iter().map(spread).collect();
    spreads.sort_by(f64::total_cmp);
    let median = match spreads.len() {
        0 => 1.0,
        count => spreads[(count - 1) / 2].midpoint(spreads[count / 2]),
    };
    for &row in all {
        // Unequal categories differ in two indicators.
        indicators.iter().for_each(|&term| rows.row_mut(row)[term] *= median / 2_f64.sqrt());
    }
    Ok(rows)
}

/// Of equally common categories, it is the nearest neighbour's.
fn commonest(table: &Table<'_>, column: usize, neighbours: &[Neighbour]) -> f64 {
    let cells = || neighbours.iter().map(|one| table.cell(one.object, column));
    cells()
        .rev()
        .max_by_key(|&cell| cells().filter(|&other| other == cell).count())
        .unwrap_or(f64::NAN)
}
