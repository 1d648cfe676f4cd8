//! What `evaluate` and `explain` call. Each gives its result as JSON and as text.

use numpy::PyArrayMethods;
use pyo3::prelude::*;
use steelyard::{CowDataset, Evaluate, Explain, Subgroups};

use crate::error::BadInput;
use crate::fitted::Fitted;
use crate::input::{Cells, Data, Indices, Known, Target};
use crate::threads;

/// `_judging.Request`.
#[derive(FromPyObject)]
pub(crate) struct Request<'py> {
    cost: Option<f64>,
    /// The codes that an outside model gives by itself, if those count.
    predicted: Option<Indices<'py>>,
    /// A column's name and values.
    by: Option<(String, Vec<String>)>,
    /// Whether the report is wanted.
    report: bool,
}

/// It also gives its warnings, and the report if that is wanted.
#[pyfunction]
pub(crate) fn evaluate(
    py: Python<'_>,
    fitted: &Fitted,
    data: Data<'_>,
    target: Target<'_>,
    request: Request<'_>,
    threads: usize,
) -> PyResult<(String, String, Vec<String>, Option<String>)> {
    let Request { cost, predicted, by, report } = request;
    let cells = data.borrowed()?;
    let known = target.known()?;
    let mut job = Evaluate::default();
    job.cost = cost;
    job.own_decisions = predicted.map(|codes| codes.to_vec()).transpose()?;
    job.by = by.map(|(column, values)| Subgroups { column, values });
    threads::run(py, threads, || {
        let rows = labelled_rows(fitted, cells, known)?;
        let judgement = job.run(&fitted.0, &rows)?;
        let page = report
            .then(|| judgement.report(&fitted.0, &rows, "steelyard.evaluate(model, X, y)"))
            .transpose()?;
        Ok((judgement.to_json().to_string(), judgement.to_string(), judgement.warnings, page))
    })
}

/// With `labelled` rows, each column's importance is measured too.
#[pyfunction]
pub(crate) fn explain(
    py: Python<'_>,
    fitted: &Fitted,
    labelled: Option<(Data<'_>, Target<'_>)>,
    references: Vec<(String, String)>,
    seed: u64,
    threads: usize,
) -> PyResult<(String, String)> {
    let (data, target) = labelled.unzip();
    let cells = data.as_ref().map(Data::borrowed).transpose()?;
    let known = target.map(Target::known).transpose()?;
    threads::run(py, threads, || {
        let mut job = Explain::default();
        (job.references, job.seed) = (references, seed);
        let rows = cells
            .zip(known)
            .map(|(cells, known)| labelled_rows(fitted, cells, known))
            .transpose()?;
        let explained = job.run(&fitted.0, rows.as_ref())?;
        Ok((explained.to_json().to_string(), explained.to_string()))
    })
}

pub(crate) fn labelled_rows<'c>(
    fitted: &Fitted,
    cells: Cells<'c>,
    known: Known,
) -> Result<CowDataset<'c>, BadInput> {
    let table = fitted.rows(cells)?;
    known.added_to(|labels| Ok(CowDataset::from_table(table, labels)))
}
