//! What `compare` calls.

use numpy::PyArrayMethods;
use pyo3::prelude::*;
use steelyard::experiment::SplitJob;
use steelyard::{Compare, Keywords, Model};

use crate::error::BadInput;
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
    fn splits(&self) -> Result<Vec<[Vec<usize>; 2]>, BadInput> {
        self.splits
            .iter()
            .map(|(training, test)| Ok([training.to_vec()?, test.to_vec()?]))
            .collect()
    }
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

/// A split's number, and the arms to run on it.
type Job = (usize, Vec<usize>);

/// One split of a comparison without outside fits, for a worker of a cluster.
#[pyfunction]
pub(crate) fn run_split(
    py: Python<'_>,
    data: Data<'_>,
    target: Target<'_>,
    plan: Plan<'_>,
    options: Options,
    job: Job,
) -> PyResult<Vec<u8>> {
    let (cells, known, compare, splits) =
        (data.borrowed()?, target.known()?, plan.job(&options)?, plan.splits()?);
    let ((number, arms), test_rows) = (job, plan.test_rows);
    threads::run(py, options.threads, || {
        let dataset = options
            .added_to(cells.typed_dataset(known, &options.text)?)?
            .with_test_rows(test_rows)
            .with_splits(&splits)?;
        Ok(compare.run_job(&dataset, &SplitJob { number, arms })?)
    })
}

/// The results as JSON, as text and as an HTML page, and the notices about the data. `run` makes
/// the outside fits, and `spread` gives what [`run_split`] does for each of some jobs.
#[pyfunction]
pub(crate) fn compare(
    py: Python<'_>,
    data: Data<'_>,
    target: Target<'_>,
    plan: Plan<'_>,
    options: Options,
    run: Bound<'_, PyAny>,
    spread: Option<Bound<'_, PyAny>>,
) -> PyResult<(String, String, String, Vec<String>)> {
    let cells = data.borrowed()?;
    let known = target.known()?;
    let job = plan.job(&options)?;
    let splits = plan.splits()?;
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
        let mut dataset = options.added_to(dataset?)?;
        if has_outside {
            dataset = dataset.read_from_outside(has_only_outside);
        }
        let dataset = dataset.with_test_rows(test_rows).with_splits(&splits)?;
        let fits = job.outside_fits(&dataset)?;
        Ok((dataset, fits))
    })?;
    let mut job = job.answers(answers(&run, &fits)?);
    while let Some(spread) = spread.as_ref().filter(|_| !has_outside) {
        let pending = threads::run(py, options.threads, || Ok(job.pending_jobs(&dataset)?))?;
        if pending.is_empty() {
            break;
        }
        let jobs: Vec<Job> = pending.iter().map(|one| (one.number, one.arms.clone())).collect();
        for (one, results) in pending.iter().zip(spread.call1((jobs,))?.extract::<Vec<Vec<u8>>>()?)
        {
            job = job.finish_job(one.number, results);
        }
    }
    threads::run(py, options.threads, || {
        let comparison = job.run(&dataset)?;
        comparison.require_results()?;
        let page = comparison.report(&dataset, None, &call, &[])?;
        let text = comparison.text(true, "", &[]);
        Ok((
            comparison.to_json().to_string(),
            text,
            page,
            dataset.notices()?.split_off(dataset.reading_notices().len()),
        ))
    })
}
