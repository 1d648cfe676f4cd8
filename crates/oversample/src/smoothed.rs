//! The smoothed bootstrap: copies with noise.

use rand::RngExt;
use rand_distr::StandardNormal;
use steelyard_data::{Matrix, MatrixView, Seed};

use crate::spread::standard_deviation;

/// Copies of the rows `origins`, with normal noise. In each column its standard deviation is that of
/// the rows `class`, times `shrinkage`, times Silverman's factor for the whole table.
///
/// Like indexing, it panics on a row past the end.
pub fn smoothed_copies(
    cells: MatrixView<'_>,
    class: &[usize],
    origins: &[usize],
    shrinkage: f64,
    seed: Seed,
) -> Matrix {
    let (rows, columns) = (cells.rows() as f64, cells.columns() as f64);
    let factor = shrinkage * (4.0 / ((columns + 2.0) * rows)).powf(1.0 / (columns + 4.0));
    let spread =
        |column: usize| standard_deviation(class.iter().map(|&row| cells.row(row)[column]));
    let (spreads, mut random) = (Vec::from_iter((0..cells.columns()).map(spread)), seed.stream());
    Matrix::from_fn(origins.len(), cells.columns(), |row, column| {
        cells.row(origins[row])[column]
            + factor * spreads[column] * random.sample::<f64, _>(StandardNormal)
    })
}
