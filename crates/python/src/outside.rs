//! Fits that Python makes: listing them, drawing their rows, and taking in what they found.

use std::collections::HashMap;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use steelyard::pipeline::{
    self, Answer, Answers, Cut, FoldId, Form, OutsideFit, Priors, Representer,
};
use steelyard::{Fit, Method, Model};

use crate::error::BadInput;
use crate::fitted::Fitted;
use crate::input::{Data, Indices, Target};
use crate::resample::{NewRows, NewRowsForPython, Numbers, Rows, rows};
use crate::settings::Options;
use crate::threads;

/// `_learner.Learner`.
#[derive(FromPyObject)]
pub(crate) struct Learner {
    name: String,
    has_probabilities: bool,
    takes_weights: bool,
}

impl Learner {
    pub(crate) fn model(&self) -> Model {
        Model::outside(self.name.clone(), self.has_probabilities, self.takes_weights)
    }
}

/// `_learner.Step`: a spec, or the name of a sampler that Python applies.
#[derive(FromPyObject)]
pub(crate) struct Step {
    name: String,
    is_sampler: bool,
    evens_the_classes: bool,
    ending: String,
}

impl Step {
    pub(crate) fn is_sampler(&self) -> bool {
        self.is_sampler
    }
    pub(crate) fn methods(&self) -> Result<Vec<Method>, BadInput> {
        if !self.is_sampler {
            return Ok(Method::list(&self.name)?);
        }
        let (mut method, ending) = (
            Method::outside(self.name.clone(), self.evens_the_classes),
            self.ending.parse::<Method>()?,
        );
        if !ending.only_cuts() {
            return Err(BadInput("only threshold, tuned or calibrate may follow a sampler".into()));
        }
        if ending.cut() != Cut::Natural {
            method = method.with_cut(ending.cut());
        }
        Ok(vec![if ending.calibrates() { method.calibrated() } else { method }])
    }
}

/// The arguments of `_jobs.Job`.
#[derive(IntoPyObject)]
struct Job<'py> {
    model: String,
    method: String,
    is_sampler: bool,
    reads_features: bool,
    fold: (Option<usize>, Option<usize>),
    training: Rows<'py>,
    test: Rows<'py>,
}

/// `_jobs.Answer`, or why there is none.
#[derive(FromPyObject)]
enum Outcome<'py> {
    Failure(String),
    Answer {
        scores: PyReadonlyArray1<'py, f64>,
        ranking: Option<PyReadonlyArray1<'py, f64>>,
        predicted: Indices<'py>,
        assumed: Vec<f64>,
        correction: Vec<f64>,
        kept: usize,
        prototypes: Option<usize>,
        notices: Vec<String>,
    },
}

impl Outcome<'_> {
    fn into_answer(self) -> PyResult<Result<Answer, String>> {
        Ok(match self {
            Self::Failure(cause) => Err(cause),
            Self::Answer {
                scores,
                ranking,
                predicted,
                assumed,
                correction,
                kept,
                prototypes,
                notices,
            } => Ok(Answer {
                scores: scores.to_vec()?,
                ranking: ranking.map(|all| all.to_vec()).transpose()?,
                predicted: predicted.to_vec()?,
                priors: Priors { assumed, correction },
                rows: kept,
                prototypes,
                notices,
            }),
        })
    }
}

/// Has Python's `run` make the fits.
pub(crate) fn answers(run: &Bound<'_, PyAny>, fits: &[OutsideFit]) -> PyResult<Answers> {
    let py = run.py();
    let mut arrays = HashMap::new();
    let mut jobs = Vec::new();
    for OutsideFit { model, method, fold, rows: split } in fits {
        let as_arrays =
            || [&split.training, &split.test].map(|part| rows(py, part.iter().copied()));
        let [training, test] = arrays.entry(Arc::as_ptr(split)).or_insert_with(as_arrays).clone();
        jobs.push(Job {
            model: model.to_string(),
            method: method.outside_sampler().map_or_else(|| method.to_string(), str::to_owned),
            is_sampler: method.outside_sampler().is_some(),
            reads_features: method.reads_features(),
            fold: (fold.split, fold.inner),
            training,
            test,
        });
    }
    let outcomes: Vec<Outcome<'_>> = run.call1((jobs,))?.extract()?;
    let outcomes = outcomes.into_iter().map(Outcome::into_answer).collect::<PyResult<_>>()?;
    Ok(Answers::new(fits, outcomes))
}

/// What `Rebalanced` makes of an estimator's scores, whether the method sets a cut, and notices.
#[pyfunction]
pub(crate) fn fit_outside(
    py: Python<'_>,
    data: Data<'_>,
    target: Target<'_>,
    learner: Learner,
    step: Step,
    options: Options,
    run: Bound<'_, PyAny>,
) -> PyResult<(Fitted, bool, Vec<String>)> {
    let dataset = data.borrowed()?.dataset(target.known()?)?.trusting(options.trust());
    let [method] = <[Method; 1]>::try_from(step.methods()?)
        .map_err(|_| BadInput("method must be one method".into()))?;
    let job = Fit::new(learner.model()).method(method).options(options.read()?);
    let (method, fits) = threads::run(py, options.threads, || {
        Ok((job.method_on(&dataset)?, job.outside_fits(&dataset)?))
    })?;
    let job = job.answers(answers(&run, &fits)?);
    let fitted = threads::run(py, options.threads, || Ok(job.run(&dataset)?))?;
    let notices = fitted.notices().to_vec();
    Ok((Fitted(fitted), method.cut() != Cut::Natural, notices))
}

/// The arguments of `_fitting.Drawn`.
#[derive(IntoPyObject)]
pub(crate) struct Drawn<'py> {
    rows: Rows<'py>,
    new: Option<NewRowsForPython<'py>>,
    synthetic: usize,
    weights: Option<Numbers<'py>>,
    encoded: Option<(Numbers<'py>, String)>,
    seed: u32,
    assumed: Vec<f64>,
    correction: Vec<f64>,
    kept: usize,
    prototypes: Option<usize>,
    notices: Vec<String>,
}

/// Applies a method to one fold's training rows. `form` is whether the model takes weights, and
/// whether it wants encoded rows.
#[pyfunction]
pub(crate) fn draw<'py>(
    py: Python<'py>,
    data: Data<'py>,
    target: Target<'py>,
    method: &str,
    options: Options,
    fold: (Option<usize>, Option<usize>),
    form: (bool, bool),
) -> PyResult<Vec<Drawn<'py>>> {
    let cells = data.borrowed()?;
    let known = target.known()?;
    let fold = FoldId { split: fold.0, inner: fold.1 };
    let form = Form { takes_weights: form.0, is_encoded: form.1 };
    let members = threads::run(py, options.threads, || {
        let dataset = cells.dataset(known)?;
        let settings = options.read()?.settings()?;
        let mut members = Vec::new();
        for drawn in
            pipeline::draw(&dataset.unchecked_problem()?, &method.parse()?, &settings, fold, form)?
        {
            let new = match (&drawn.synthesis, dataset.table()) {
                (Some(synthesis), Some(table)) if !form.is_encoded => {
                    Some(NewRows::of(synthesis, table)?)
                }
                _ => None,
            };
            members.push((new, drawn));
        }
        Ok(members)
    })?;
    let for_python = |(new, drawn): (Option<NewRows>, pipeline::Drawn)| {
        let encoded = match drawn.encoded {
            Some((numbers, representer)) => Some((
                numbers.into_values().into_pyarray(py),
                serde_json::to_string(&representer).map_err(BadInput::from)?,
            )),
            None => None,
        };
        Ok(Drawn {
            rows: rows(py, drawn.rows),
            new: new.map(|new| new.for_python(py)),
            synthetic: drawn.synthesis.map_or(0, |synthesis| synthesis.parents.len()),
            weights: drawn.weights.map(|all| all.into_pyarray(py)),
            encoded,
            seed: drawn.seed,
            assumed: drawn.priors.assumed,
            correction: drawn.priors.correction,
            kept: drawn.kept,
            prototypes: drawn.prototypes,
            notices: drawn.notices.iter().map(|notice| notice.to_string()).collect(),
        })
    };
    members.into_iter().map(for_python).collect()
}

/// New objects' numbers, row after row, by the `representer` that [`draw`] gave.
#[pyfunction]
pub(crate) fn represent<'py>(
    py: Python<'py>,
    representer: &str,
    data: Data<'py>,
    threads: usize,
) -> PyResult<Numbers<'py>> {
    let cells = data.borrowed()?;
    let numbers = threads::run(py, threads, || {
        let representer: Representer = serde_json::from_str(representer)?;
        Ok(match cells.is_matrix {
            true => representer.of_dissimilarities(cells.view()?)?,
            false => representer.of_table(&cells.table()?)?,
        })
    })?;
    Ok(numbers.into_pyarray(py))
}
