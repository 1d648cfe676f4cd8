//! Every model with every method, on the same splits.

mod results;
mod run;
mod summarise;

pub use self::results::{Arm, Comparison, Contrast, Estimate, HeldOut, Status};
pub(crate) use self::summarise::{Entry, contrasts};
use crate::{Error, Method, Model, Problem, Settings, Space, Splitting};

/// A comparison of ways to rebalance.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Study {
    /// The models. If there are none, a short list that suits the input is used.
    pub models: Vec<Model>,
    /// The methods. If there are none, a short list that suits each model is used.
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
        let runner = run::Runner::new(self, problem)?;
        let outcomes = runner.run(progress);
        Ok(runner.summarise(outcomes))
    }

    /// Each model with its methods.
    fn arms(&self, problem: &Problem<'_>) -> Result<Vec<(Model, Vec<Method>)>, Error> {
        let in_features = self.settings.space_for(problem) == Space::Features;
        let models = match &self.models[..] {
            [] if in_features => Model::list("lda,logistic")?,
            [] => Model::list("fisher:ridge=auto,knn")?,
            given => given.to_vec(),
        };
        let with_methods = |model: Model| {
            if !self.methods.is_empty() {
                return Ok((model, self.methods.clone()));
            }
            let cut = if model.has_probabilities() { "threshold" } else { "tuned" };
            let others = if in_features { "over,under,smote" } else { "under,wilson" };
            Ok((model, Method::list(&format!("none,{cut},weight,{others}"))?))
        };
        models.into_iter().map(with_methods).collect()
    }
}
