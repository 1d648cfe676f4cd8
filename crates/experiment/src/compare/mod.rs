//! Every model with every method, on the same splits.

mod contrasts;
mod defaults;
mod estimates;
mod jobs;
mod outcome;
mod results;
mod run;
mod stopping;
mod summarise;

use std::collections::BTreeMap;

use steelyard_pipeline::{Answers, OutsideFit, Wording};

pub use self::jobs::SplitJob;
pub use self::results::{Comparison, Validation};
use crate::{Error, Method, Model, Problem, Settings, Splitting};

/// A comparison of models and of ways to rebalance.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Study {
    /// The models. If there are none, a list that suits the input is used.
    pub models: Vec<Model>,
    /// The methods. If there are none, a list that suits each model is used.
    pub methods: Vec<Method>,
    /// How the rows are split.
    pub splitting: Splitting,
    /// What all the arms share.
    pub settings: Settings,
    /// Whether to keep [`Arm::held_out`](crate::Arm::held_out), from which curves are drawn.
    pub keep_scores: bool,
    /// The answers of the [`outside_fits`](Self::outside_fits).
    pub answers: Answers,
    /// What [`run_job`](Self::run_job) gave for some splits, by their numbers. Those are not run again.
    pub finished_jobs: BTreeMap<usize, Vec<u8>>,
    /// The words in which it says why an arm was not run.
    pub wording: &'static dyn Wording,
}

impl Study {
    /// A study with 10 repeats of 5 folds, and the default settings.
    pub fn new(models: Vec<Model>, methods: Vec<Method>) -> Self {
        Self { models, methods, ..Self::default() }
    }

    /// Sets the number of repeats by the size of the problem: 10 for a small one, and fewer for a
    /// large one, where one pass already gives steady figures.
    pub fn suit_repeats_to(&mut self, problem: &Problem<'_>) {
        self.splitting = defaults::with_suited_repeats(self.splitting, problem);
    }

    /// Runs it on all threads. An arm that makes no sense is skipped, and one that fails on any
    /// split is marked so; the others go on.
    ///
    /// # Errors
    /// If a setting is out of range, a class is too small to split, or no arm fits in memory.
    pub fn run(&self, problem: &Problem<'_>) -> Result<Comparison, Error> {
        let runner = run::Runner::new(self, problem)?;
        let (outcomes, stopped) = runner.run()?;
        Ok(runner.summarise(outcomes, &stopped))
    }

    /// The splits that can be run elsewhere now. Once they are finished there may be more.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn pending_jobs(&self, problem: &Problem<'_>) -> Result<Vec<SplitJob>, Error> {
        run::Runner::new(self, problem)?.pending_jobs()
    }

    /// Runs one of them, and gives bytes for [`finished_jobs`](Self::finished_jobs).
    ///
    /// # Errors
    /// As for [`run`](Self::run), and if the job is another study's.
    pub fn run_job(&self, problem: &Problem<'_>, job: &SplitJob) -> Result<Vec<u8>, Error> {
        run::Runner::new(self, problem)?.run_job(job)
    }

    /// The fits that the caller must make before it is run, if any model or method is from outside.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn outside_fits(&self, problem: &Problem<'_>) -> Result<Vec<OutsideFit>, Error> {
        Ok(run::Runner::new(self, problem)?.outside_fits())
    }
}
