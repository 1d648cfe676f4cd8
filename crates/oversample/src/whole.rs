use steelyard_data::{Matrix, SparseMatrix, Table};

use crate::Error;

/// Rounds synthetic rows in each column in which `table` has only whole numbers, so that counts
/// and indicators stay valid. Of a set of indicators, a row then has its nearer parent's.
///
/// ```
/// use steelyard_oversample::data::{Matrix, Table};
///
/// let table = Table::numeric(Matrix::from_rows(&[[6.0, 0.5], [7.0, 1.0]]))?;
/// let mut synthetic = Matrix::from_rows(&[[6.7, 0.85]]);
/// steelyard_oversample::round_whole_columns(&mut synthetic, &table);
/// assert_eq!(synthetic.row(0), [7.0, 0.85]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn round_whole_columns(synthetic: &mut Matrix, table: &Table<'_>) {
    if synthetic.values().is_empty() {
        return;
    }
    let (cells, width) = (table.cells(), synthetic.columns());
    let is_whole = |column: &usize| {
        let mut values = (0..cells.rows()).map(|row| cells.row(row)[*column]);
        values.all(|value| value.is_nan() || value.fract() == 0.0)
    };
    let whole: Vec<usize> = (0..width.min(cells.columns())).filter(is_whole).collect();
    for row in synthetic.values_mut().chunks_exact_mut(width) {
        for &column in &whole {
            // Adding zero turns -0 into 0.
            row[column] = row[column].round_ties_even() + 0.0;
        }
    }
}

/// As [`round_whole_columns`], for sparse rows that were made from `real` ones.
///
/// # Errors
/// If the synthetic rows have a column that the real ones lack.
pub fn round_whole_sparse_columns(
    synthetic: &SparseMatrix,
    real: &SparseMatrix,
) -> Result<SparseMatrix, Error> {
    let mut has_fractions = vec![false; real.columns().max(synthetic.columns())];
    for (column, value) in (0..real.rows()).flat_map(|row| real.row(row)) {
        has_fractions[column] |= value.fract().abs() > 0.0;
    }
    let round = |(column, value): (usize, f64)| {
        (column, if has_fractions[column] { value } else { value.round_ties_even() })
    };
    let mut rounded = real.without_rows();
    rounded.reserve(synthetic.entries());
    for row in 0..synthetic.rows() {
        let entries = synthetic.row(row).map(round).filter(|&(_, value)| value != 0.0);
        rounded.push_row(&Vec::from_iter(entries)).map_err(steelyard_data::Error::from)?;
    }
    Ok(rounded)
}
