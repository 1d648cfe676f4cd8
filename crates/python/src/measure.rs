//! AUC and pairwise distances, straight from the crates that compute them.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use steelyard::data::{Encoder, OverBudget, Scale};
use steelyard::dissimilarity::{Measure, Points};

use crate::error::BadInput;
use crate::input::Data;
use crate::settings::MEMORY;
use crate::threads;

#[pyfunction]
pub(crate) fn auc(
    py: Python<'_>,
    scores: PyReadonlyArray1<'_, f64>,
    is_positive: PyReadonlyArray1<'_, bool>,
    threads: usize,
) -> PyResult<f64> {
    let (scores, is_positive) = (scores.as_slice()?, is_positive.as_slice()?);
    threads::run(py, threads, || Ok(steelyard::metrics::auc(scores, is_positive)?))
}

#[pyfunction]
pub(crate) fn pdist<'py>(
    py: Python<'py>,
    data: Data<'py>,
    distance: &str,
    threads: usize,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let cells = data.borrowed()?;
    let condensed = threads::run(py, threads, || {
        let (measure, view): (Measure, _) = (distance.parse()?, cells.view()?);
        let rows = view.rows() as f64;
        let check_room = |width: usize| {
            let needed = 8.0 * rows * (rows / 2.0 + width as f64);
            let what = || format!("measuring the distances between {rows} rows");
            let remedy = "give the features themselves to the sampler or classifier";
            OverBudget::check(needed, *MEMORY, what)
                .map_err(|excess| BadInput(format!("{excess}; {remedy}")))
        };
        if measure != Measure::Gower && !cells.has_categories() {
            check_room(view.columns())?;
            return Ok(Points::new(view, measure)?.condensed());
        }
        let (table, all) = (cells.table()?, Vec::from_iter(0..view.rows()));
        measure.check(&table)?;
        let encoder = Encoder::fit(&table, &all, measure.scale(Scale::None))?;
        check_room(2 * encoder.width())?;
        Ok(Points::new(encoder.encode(&table)?, measure)?.condensed())
    })?;
    Ok(condensed.into_pyarray(py))
}
