//! What `evaluate` and `explain` call. Each gives its result as JSON and as text.

use numpy::PyArrayMethods;
use pyo3::prelude::*;
use serde_json::json;
use steelyard::report::explanation_text;
use steelyard::{CowDataset, Evaluate};

use crate::error::BadInput;
use crate::fitted::Fitted;
use crate::input::{Cells, Data, Indices, Known, Target};
use crate::threads;

/// `predicted` are the codes that an outside model gives by itself, if those count.
#[pyfunction]
pub(crate) fn evaluate(
    py: Python<'_>,
    fitted: &Fitted,
    data: Data<'_>,
    target: Target<'_>,
    cost: Option<f64>,
    predicted: Option<Indices<'_>>,
    threads: usize,
) -> PyResult<(String, String)> {
    let cells = data.borrowed()?;
    let known = target.known()?;
    let mut job = Evaluate::default();
    job.cost = cost;
    job.own_decisions = predicted.map(|codes| codes.to_vec()).transpose()?;
    threads::run(py, threads, || {
        let judgement = job.run(&fitted.0, &labelled_rows(fitted, cells, known)?)?;
        Ok((judgement.to_json().to_string(), judgement.to_string()))
    })
}

/// With `labelled` rows, each column's importance is measured too.
#[pyfunction]
pub(crate) fn explain(
    py: Python<'_>,
    fitted: &Fitted,
    labelled: Option<(Data<'_>, Target<'_>)>,
    seed: u64,
    threads: usize,
) -> PyResult<(String, String)> {
    let (data, target) = labelled.unzip();
    let cells = data.as_ref().map(Data::borrowed).transpose()?;
    let known = target.map(Target::known).transpose()?;
    threads::run(py, threads, || {
        let explanation = fitted.0.explain()?;
        let importance = match cells.zip(known) {
            Some((cells, known)) => {
                fitted.0.importance(&labelled_rows(fitted, cells, known)?, seed)?
            }
            None => Vec::new(),
        };
        let mut body = json!(explanation);
        body["importance"] = json!(importance);
        Ok((body.to_string(), explanation_text(&explanation, &importance)))
    })
}

fn labelled_rows<'c>(
    fitted: &Fitted,
    cells: Cells<'c>,
    known: Known,
) -> Result<CowDataset<'c>, BadInput> {
    let table = fitted.rows(cells)?;
    known.added_to(|labels| Ok(CowDataset::from_table(table, labels)))
}
