//! What `predict`, `update` and `export` call.

use std::path::PathBuf;

use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use steelyard::formats::Output;
use steelyard::model::DriftCheck;
use steelyard::{Cells, Predict, Update, export};

use crate::error::BadInput;
use crate::evaluate::labelled_rows;
use crate::fitted::Fitted;
use crate::input::{Data, Target};
use crate::settings::Options;
use crate::threads;

type NamedColumns = Vec<(String, Py<PyAny>)>;

/// The columns of the results, and notices of drift.
#[pyfunction]
pub(crate) fn listing(
    py: Python<'_>,
    fitted: &Fitted,
    data: Data<'_>,
    reasons: Option<String>,
    top: Option<usize>,
    threads: usize,
) -> PyResult<(NamedColumns, Vec<String>)> {
    let cells = data.borrowed()?;
    let (listing, notices) = threads::run(py, threads, || {
        let mut job = Predict::default();
        (job.reasons, job.top) = (reasons.as_deref().map(str::parse).transpose()?, top);
        let rows = fitted.rows(cells)?;
        let (rows, _) = fitted.0.matched(&rows)?;
        let mut check = DriftCheck::new(&fitted.0);
        check.observe(&rows);
        Ok((
            job.of_rows(&fitted.0, &rows)?,
            check.findings().iter().map(ToString::to_string).collect(),
        ))
    })?;
    let convert = |(name, cells): (String, Cells)| match cells {
        Cells::Numbers(numbers) => Ok((name, numbers.into_pyarray(py).into_py_any(py)?)),
        Cells::Texts(texts) => Ok((name, texts.into_py_any(py)?)),
    };
    Ok((listing.0.into_iter().map(convert).collect::<PyResult<_>>()?, notices))
}

/// The updated pipeline, and its notices. Of the `options` it takes the aim and the prevalence.
#[pyfunction]
pub(crate) fn update(
    py: Python<'_>,
    fitted: &Fitted,
    data: Data<'_>,
    target: Target<'_>,
    options: Options,
) -> PyResult<(Fitted, Vec<String>)> {
    let (cells, known, given) = (data.borrowed()?, target.known()?, options.read()?);
    threads::run(py, options.threads, || {
        let mut job = Update::default();
        (job.aim, job.prevalence) = (given.aim, given.prevalence);
        let (updated, notices) = job.run(&fitted.0, &labelled_rows(fitted, cells, known)?)?;
        Ok((Fitted(updated), notices))
    })
}

#[pyfunction]
pub(crate) fn to_sql(
    fitted: &Fitted,
    table: &str,
    dialect: &str,
    keep: Vec<String>,
) -> Result<String, BadInput> {
    Ok(export::to_sql(&fitted.0, table, dialect.parse()?, &keep).map_err(steelyard::Error::from)?)
}

#[pyfunction]
pub(crate) fn to_onnx(fitted: &Fitted) -> Result<Vec<u8>, BadInput> {
    Ok(export::to_onnx(&fitted.0).map_err(steelyard::Error::from)?)
}

/// Writes a file. A failure leaves any old one whole.
#[pyfunction]
pub(crate) fn write_whole(path: PathBuf, bytes: &[u8]) -> PyResult<()> {
    Output::write_whole(&path, bytes).map_err(|cause| PyOSError::new_err(cause.to_string()))
}
