//! Every model with every method, on the same splits.

mod contrasts;
mod defaults;
mod estimates;
mod judge;
mod results;
mod run;
mod summarise;
mod uncertainty;

use steelyard_pipeline::internal::OutsideFit;

pub(crate) use self::defaults::{ArmPlan, Origin};
pub(crate) use self::judge::TestRows;
pub use self::results::{
    Arm, Comparison, Contrast, Estimate, HeldOut, LearnedCut, Status, Validation,
};
pub(crate) use self::run::{KeptArm, KeptFit, KeptSplit};
pub(crate) use self::uncertainty::{GroupSizes, Uncertainty};
use crate::{Error, Method, Model, Problem, Refusal, Settings, Splitting};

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
    /// Whether to keep [`Arm::held_out`], from which curves are drawn.
    pub keep_scores: bool,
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
        self.run_with_progress(problem, &|_, _| {})
    }

    /// As [`run`](Self::run), calling `progress` with the splits done and the splits in all.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with_progress(
        &self,
        problem: &Problem<'_>,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Comparison, Error> {
        Ok(self.try_run(problem, progress)?)
    }

    /// As [`run_with_progress`](Self::run_with_progress), with any refusal as data.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn try_run(
        &self,
        problem: &Problem<'_>,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Comparison, Refusal> {
        let runner = run::Runner::new(self, problem)?;
        let outcomes = runner.run(progress);
        Ok(runner.summarise(outcomes))
    }

    /// The fits that the caller must make before it is run.
    #[doc(hidden)]
    pub fn outside_fits(&self, problem: &Problem<'_>) -> Result<Vec<OutsideFit>, Refusal> {
        Ok(run::Runner::new(self, problem)?.outside_fits())
    }
}
