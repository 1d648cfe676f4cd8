//! What `evaluate` and `explain` call. Each gives its result as JSON and as text.

use numpy::PyArrayMethods;
use pyo3::prelude::*;
use serde_json::json;
use steelyard_data::{Column, Table};
use steelyard_experiment::{Problem, ScoredClasses, ScoredRows, importance};
use steelyard_pipeline::internal::cut_giving;
use steelyard_report::{evaluation_text, explanation_text};

use crate::fitted::Fitted;
use crate::input::{Data, Indices, Target};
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
    let (cells, known) = (data.borrowed()?, target.known()?);
    let predicted = predicted.map(|codes| codes.to_vec()).transpose()?;
    threads::run(py, threads, || {
        let (mut predictions, model) = (fitted.predictions(cells)?, &fitted.0);
        let (weights, groups) = (known.weights.as_deref(), known.groups.as_deref());
        let evaluation = match predictions.classes.as_mut().zip(known.labels.codes()) {
            Some((classes, truth)) => {
                predicted.into_iter().for_each(|predicted| classes.predicted = predicted);
                let mut rows = ScoredClasses::new(classes, truth);
                (rows.weights, rows.groups, rows.costs) = (weights, groups, model.costs());
                rows.evaluate(model.classes())?
            }
            None => {
                let own_cut = |codes: Vec<usize>| {
                    cut_giving(
                        &predictions.scores,
                        &Vec::from_iter(codes.iter().map(|&code| code == 0)),
                    )
                };
                let mut rows = ScoredRows::new(&predictions.scores, known.labels.is_positive());
                rows.probabilities = predictions.probabilities.as_deref();
                (rows.weights, rows.groups, rows.cost) = (weights, groups, cost);
                rows.cut = Some(predicted.map_or(model.cut(), own_cut));
                rows.evaluate()?
            }
        };
        Ok((serde_json::to_string(&evaluation)?, evaluation_text(&evaluation)))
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
        let (explanation, mut measured) = (fitted.0.explain()?, Vec::new());
        if let Some((cells, known)) = cells.zip(known) {
            let table = match cells.is_matrix {
                true => Table::new(
                    explanation.prototypes.iter().map(Column::numeric).collect(),
                    fitted.dissimilarities(cells)?,
                )?,
                false => cells.table()?,
            };
            measured = importance(
                &fitted.0,
                &known.added_to(Problem::table(&table, &known.labels)?)?,
                seed,
            )?;
        }
        let mut body = serde_json::to_value(&explanation)?;
        body["importance"] = json!(measured);
        Ok((body.to_string(), explanation_text(&explanation, &measured)))
    })
}
