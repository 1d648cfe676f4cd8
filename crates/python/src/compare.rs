//! What `compare` calls.

use numpy::PyArrayMethods;
use pyo3::prelude::*;
use steelyard::report::comparison_text_in_full;
use steelyard::{Compare, Model};

use crate::error::{BadInput, Keywords};
use crate::input::{Data, Indices, Target};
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
    call: String,
}

impl Plan<'_> {
    fn job(&self, options: &Options) -> Result<Compare, BadInput> {
        let mut models = Vec::new();
        for candidate in &self.models {
            match candidate {
                Candidate::Spec(spec) => models.extend(Model::list(spec)?),
                Candidate::Outside(learner) => models.push(learner.model()),
            }
        }
        let mut methods = Vec::new();
        for step in &self.methods {
            methods.extend(step.methods()?);
        }
        let mut job = Compare::new().models(models).methods(methods).options(options.read()?);
        job = match self.holdout {
            Some(share) => job.holdout(share),
            None => job.folds(self.folds),
        };
        if let Some(repeats) = self.repeats {
            job = job.repeats(repeats);
        }
        Ok(job.keep_scores().wording(&Keywords))
    }
}

/// The results as JSON, as text and as an HTML page, and the notices about the data. `run` makes
/// the outside fits.
#[pyfunction]
pub(crate) fn compare(
    py: Python<'_>,
    data: Data<'_>,
    target: Target<'_>,
    plan: Plan<'_>,
    options: Options,
    run: Bound<'_, PyAny>,
) -> PyResult<(String, String, String, Vec<String>)> {
    let cells = data.borrowed()?;
    let known = target.known()?;
    let job = plan.job(&options)?;
    let mut splits = Vec::new();
    for (training, test) in &plan.splits {
        splits.push([training.to_vec()?, test.to_vec()?]);
    }
    let outside = plan.models.iter().filter(|model| matches!(model, Candidate::Outside(_))).count();
    let has_outside = outside > 0 || plan.methods.iter().any(Step::is_sampler);
    let has_only_outside = outside > 0 && outside == plan.models.len();
    let Plan { test_rows, call, .. } = plan;

    let (dataset, fits) = threads::run(py, options.threads, || {
        let dataset = if has_only_outside {
            cells.dataset(known)
        } else {
            cells.typed_dataset(known, &options.text)
        };
        let mut dataset = dataset?.trusting(options.trust());
        if has_outside {
            dataset = dataset.read_from_outside(has_only_outside);
        }
        let dataset = dataset.with_test_rows(test_rows).with_splits(&splits)?;
        let fits = job.outside_fits(&dataset)?;
        Ok((dataset, fits))
    })?;
    let job = job.answers(answers(&run, &fits)?);
    threads::run(py, options.threads, || {
        let comparison = job.run(&dataset)?;
        comparison.require_results()?;
        let page = comparison.report(&dataset, None, &call, &[])?;
        let text = comparison_text_in_full(&comparison, &[]);
        Ok((
            comparison.to_json().to_string(),
            text,
            page,
            dataset.notices()?.split_off(dataset.reading_notices().len()),
        ))
    })
}
