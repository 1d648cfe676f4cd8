//! What the samplers call.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::error::Keywords;
use crate::input::{Data, Target};
use crate::settings::Options;
use crate::threads;

/// The row behind each row of the result, the cells of the synthetic rows that end it, and notices.
type Resampled<'py> = (Bound<'py, PyArray1<isize>>, Bound<'py, PyArray1<f64>>, Vec<String>);

#[pyfunction]
pub(crate) fn resample<'py>(
    py: Python<'py>,
    data: Data<'py>,
    target: Target<'py>,
    method: &str,
    options: Options,
) -> PyResult<Resampled<'py>> {
    let (cells, labels, settings) = (data.borrowed()?, target.labels()?, options.settings()?);
    let made = threads::run(py, options.threads, |_| {
        let method = method.parse()?;
        cells.with_problem(&labels, |problem| {
            Ok(steelyard_pipeline::try_resample(&problem, &method, &settings)?)
        })
    })?;
    let rows = made.kept.iter().chain(&made.copies).chain(&made.origins);
    Ok((
        Vec::from_iter(rows.map(|row| row.cast_signed())).into_pyarray(py),
        made.synthetic.into_values().into_pyarray(py),
        made.findings.iter().map(|notice| notice.in_words(&Keywords)).collect(),
    ))
}
