//! The checks of labels, which Python makes before it numbers the classes.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use steelyard::checks;

/// For each of the distinct `spellings`, the index of the commonest one of its value.
#[pyfunction]
pub(crate) fn usual_spellings(spellings: Vec<String>, counts: Vec<usize>) -> Vec<usize> {
    checks::usual_spellings(&spellings, &counts)
}

#[pyfunction]
pub(crate) fn is_commoner_by_weight(
    is_positive: PyReadonlyArray1<'_, bool>,
    weights: PyReadonlyArray1<'_, f64>,
) -> PyResult<bool> {
    Ok(checks::is_commoner_by_weight(is_positive.as_slice()?, weights.as_slice()?))
}
