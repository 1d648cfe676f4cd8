//! What `compare` calls.

use numpy::PyArrayMethods;
use pyo3::prelude::*;
use steelyard_experiment::{
    Comparison, Method, Model, Problem, Split, Splitting, Status, Study, selection_map,
};
use steelyard_report::{comparison_page, comparison_text_in_full};

use crate::error::{BadInput, Keywords};
use crate::input::{Cells, Data, Indices, Known, Target};
use crate::outside::{Learner, Step, answers};
use crate::settings::Options;
use crate::threads;

#[derive(FromPyObject)]
enum Candidate {
    Spec(String),
    Outside(Learner),
}

/// `_compare.Plan`.
#[derive(FromPyObject)]
pub(crate) struct Plan<'py> {
    models: Vec<Candidate>,
    methods: Vec<Step>,
    folds: usize,
    holdout: Option<f64>,
    repeats: Option<usize>,
    splits: Vec<(Indices<'py>, Indices<'py>)>,
    test_rows: usize,
    has_features: bool,
    notices: Vec<String>,
    call: String,
}

impl Plan<'_> {
    fn study(&self) -> Result<Study, BadInput> {
        let mut study = Study::default();
        for candidate in &self.models {
            match candidate {
                Candidate::Spec(spec) => study.models.extend(Model::list(spec)?),
                Candidate::Outside(learner) => study.models.push(learner.model()),
            }
        }
        for step in &self.methods {
            study.methods.extend(step.methods()?);
        }
        study.splitting = match (self.holdout, self.repeats.unwrap_or(1)) {
            (Some(holdout), repeats) => Splitting::Holdout { holdout, repeats },
            (None, repeats) => Splitting::Folds { folds: self.folds, repeats },
        };
        study.keep_scores = true;
        Ok(study)
    }
}

/// The objects, and how they are split if the user said so.
struct Input<'a> {
    cells: Cells<'a>,
    known: Known,
    splits: Vec<[Vec<usize>; 2]>,
    test_rows: usize,
}

impl Input<'_> {
    fn with_problem<T>(
        &self,
        work: impl FnOnce(Problem<'_>) -> Result<T, BadInput>,
    ) -> Result<T, BadInput> {
        self.cells.with_problem(&self.known, |problem| {
            let splits =
                self.splits.iter().map(|[training, test]| Split::checked(training, test, &problem));
            let splits: Vec<Split> = splits.collect::<Result<_, _>>()?;
            work(problem.with_test_rows(self.test_rows)?.with_splits(&splits))
        })
    }
}

/// The results as JSON, as text and as an HTML page. `run` makes the outside fits.
#[pyfunction]
pub(crate) fn compare(
    py: Python<'_>,
    data: Data<'_>,
    target: Target<'_>,
    plan: Plan<'_>,
    options: Options,
    run: Bound<'_, PyAny>,
) -> PyResult<(String, String, String)> {
    let splits =
        plan.splits.iter().map(|(training, test)| Ok([training.to_vec()?, test.to_vec()?]));
    let input = Input {
        cells: data.borrowed()?,
        known: target.known()?,
        splits: splits.collect::<PyResult<_>>()?,
        test_rows: plan.test_rows,
    };
    let mut study = plan.study()?;
    study.settings = options.settings()?;
    let Plan { repeats, has_features, notices, call, .. } = plan;

    let fits = threads::run(py, options.threads, || {
        input.with_problem(|problem| {
            if repeats.is_none() {
                study.suit_repeats_to(&problem);
            }
            Ok(study.outside_fits(&problem)?)
        })
    })?;
    let answers = answers(&run, &fits, study.settings.seed)?;
    threads::run(py, options.threads, || {
        input.with_problem(|problem| {
            let mut comparison = study.try_run(&problem.with_answers(&answers), &|_, _| {})?;
            comparison.reword(&Keywords);
            comparison.notices.splice(..0, notices);
            let methods = methods_run(&comparison)?;
            let map = has_features
                .then(|| selection_map(&problem, &methods, &study.settings))
                .transpose()?;
            let page = comparison_page(&comparison, map.as_ref(), &call, &[]);
            Ok((
                serde_json::to_string(&comparison)?,
                comparison_text_in_full(&comparison, &[]),
                page,
            ))
        })
    })
}

/// Steelyard's own methods that have results. Where no arm has any, the fault is the input's.
fn methods_run(comparison: &Comparison) -> Result<Vec<Method>, BadInput> {
    let with = |status| comparison.results.iter().filter(move |arm| arm.status == status);
    let mut methods = Vec::from_iter(with(Status::Ok).map(|arm| arm.method.as_str()));
    methods.sort_unstable();
    methods.dedup();
    match with(Status::Failed).chain(with(Status::Skipped)).next() {
        Some(arm) if methods.is_empty() => {
            let (model, method) = (&arm.model, &arm.method);
            let reason = arm.reason.as_deref().unwrap_or_default();
            Err(BadInput(format!("nothing could be run: {model} with {method}: {reason}")))
        }
        _ => Ok(methods.into_iter().flat_map(str::parse).collect()),
    }
}
