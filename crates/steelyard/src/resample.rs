use steelyard_oversample::{round_whole_columns, round_whole_sparse_columns};
use steelyard_pipeline::{Method, Resampled};

use crate::{CowDataset, Error, Options};

/// Applies a method to every row as it is. Synthetic values in a column of whole numbers are rounded.
///
/// # Errors
/// If the method changes no rows, needs features or too much memory, or would empty a class.
pub fn resample(
    data: &CowDataset<'_>,
    method: &Method,
    options: &Options,
) -> Result<Resampled, Error> {
    let problem = data.unchecked_problem()?;
    let mut result = steelyard_pipeline::resample(&problem, method, &options.settings()?)?;
    if let Some(table) = data.table() {
        round_whole_columns(&mut result.synthetic, table);
        if let (Some(synthetic), Some(real)) = (&mut result.sparse_synthetic, table.sparse_cells())
        {
            *synthetic = round_whole_sparse_columns(synthetic, real)?;
        }
    }
    Ok(result)
}
