//! What `compare` calls.

use pyo3::prelude::*;
use steelyard_experiment::{Comparison, Method, Model, Splitting, Status, Study, selection_map};
use steelyard_report::{comparison_page, comparison_text_in_full};

use crate::error::{BadInput, Keywords};
use crate::input::{Data, Target};
use crate::learner::Estimator;
use crate::settings::Options;
use crate::threads;

#[derive(FromPyObject)]
enum Candidate {
    Spec(String),
    Estimator(Estimator),
}

/// `_compare.Plan`.
#[derive(FromPyObject)]
pub(crate) struct Plan {
    models: Vec<Candidate>,
    methods: Option<String>,
    groups: Option<Vec<usize>>,
    folds: usize,
    holdout: Option<f64>,
    repeats: Option<usize>,
    call: String,
}

/// The results as JSON, as text and as an HTML page.
#[pyfunction]
pub(crate) fn compare(
    py: Python<'_>,
    data: Data<'_>,
    target: Target<'_>,
    plan: Plan,
    options: Options,
) -> PyResult<(String, String, String)> {
    let (cells, labels, settings) = (data.borrowed()?, target.labels()?, options.settings()?);
    let Plan { models, methods, groups, folds, holdout, repeats, call } = plan;
    threads::run(py, options.threads, |caller| {
        let mut study = Study::default();
        for candidate in models {
            match candidate {
                Candidate::Spec(specs) => study.models.extend(Model::list(&specs)?),
                Candidate::Estimator(estimator) => study.models.push(estimator.into_model(caller)),
            }
        }
        study.methods = methods.as_deref().map(Method::list).transpose()?.unwrap_or_default();
        study.splitting = match (holdout, repeats.unwrap_or(1)) {
            (Some(holdout), repeats) => Splitting::Holdout { holdout, repeats },
            (None, repeats) => Splitting::Folds { folds, repeats },
        };
        (study.settings, study.keep_scores) = (settings, true);
        cells.with_problem(&labels, |problem| {
            let problem = groups.as_ref().map_or(Ok(problem), |all| problem.with_groups(all))?;
            if repeats.is_none() {
                study.suit_repeats_to(&problem);
            }
            let mut comparison = study.try_run(&problem, &|_, _| {})?;
            comparison.reword(&Keywords);
            let map = selection_map(&problem, &methods_run(&comparison)?, &study.settings)?;
            let page = comparison_page(&comparison, Some(&map), &call, &[]);
            Ok((
                serde_json::to_string(&comparison)?,
                comparison_text_in_full(&comparison, &[]),
                page,
            ))
        })
    })
}

/// The methods that have results. Where there are none, the fault is the input's.
fn methods_run(comparison: &Comparison) -> Result<Vec<Method>, BadInput> {
    let with = |status| comparison.results.iter().filter(move |arm| arm.status == status);
    let methods = Vec::from_iter(with(Status::Ok).map(|arm| arm.method.as_str()));
    match with(Status::Failed).chain(with(Status::Skipped)).next() {
        Some(arm) if methods.is_empty() => {
            let (model, method) = (&arm.model, &arm.method);
            let reason = arm.reason.as_deref().unwrap_or_default();
            Err(BadInput(format!("nothing could be run: {model} with {method}: {reason}")))
        }
        _ => Ok(Method::list(&methods.join(","))?),
    }
}
