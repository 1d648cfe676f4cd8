//! Comparing models and ways to rebalance, and acting on the answer.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;

use serde_json::{Value, json};
use steelyard_experiment::{
    self as experiment, SplitJob, Status, Study, importance_over_splits, selection_map,
};
use steelyard_model::Figure;
use steelyard_pipeline::{Aim, Answers, Method, Model, OutsideFit, Pipeline, Splitting, Wording};
use steelyard_report::{Background, comparison_report, comparison_screen};

use crate::fit::fit_on;
use crate::page::{background, suits_importance};
use crate::{CowDataset, Error, FittedModel, Options};

/// A comparison to be run. What it is not told follows from the data.
#[derive(Debug, Clone, Default)]
pub struct Compare {
    study: Study,
    options: Options,
    repeats: Option<usize>,
}

impl Compare {
    /// The default models and methods, over repeated 5-fold cross-validation.
    pub fn new() -> Self {
        Self::default()
    }

    /// The models, in place of those that suit the data.
    #[must_use]
    pub fn models(mut self, models: Vec<Model>) -> Self {
        self.study.models = models;
        self
    }

    /// The methods, in place of those that suit each model.
    #[must_use]
    pub fn methods(mut self, methods: Vec<Method>) -> Self {
        self.study.methods = methods;
        self
    }

    /// What the cut should achieve, and the models are judged on.
    #[must_use]
    pub fn aim(mut self, aim: Aim) -> Self {
        self.options.aim = Some(aim);
        self
    }

    /// Sets all the options, the aim among them.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// The parts of each cross-validation.
    #[must_use]
    pub fn folds(mut self, folds: usize) -> Self {
        self.study.splitting = Splitting::Folds { folds, repeats: 1 };
        self
    }

    /// Tests on this share of each class, and not on folds.
    #[must_use]
    pub fn holdout(mut self, share: f64) -> Self {
        self.study.splitting = Splitting::Holdout { holdout: share, repeats: 1 };
        self
    }

    /// How often the rows are split afresh. By default 10 times, and fewer on large data.
    #[must_use]
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats: Some(repeats), ..self }
    }

    /// Keeps the scores from which the [report](Comparison::report) draws its curves.
    #[must_use]
    pub fn keep_scores(mut self) -> Self {
        self.study.keep_scores = true;
        self
    }

    /// The words in which it says why an arm was not run; by default the command line's.
    #[must_use]
    pub fn wording(mut self, wording: &'static dyn Wording) -> Self {
        self.study.wording = wording;
        self
    }

    /// The fits that the caller must make first, if any model or method is from outside.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn outside_fits(&self, data: &CowDataset<'_>) -> Result<Vec<OutsideFit>, Error> {
        Ok(self.study_of(data)?.outside_fits(&data.problem()?)?)
    }

    /// Hands in the answers of those fits.
    #[must_use]
    pub fn answers(mut self, answers: Answers) -> Self {
        self.study.answers = answers;
        self
    }

    /// The splits that other processes can run now, each by [`run_job`](Self::run_job) on the same
    /// comparison and data. Once they are [finished](Self::finish_job) there may be more.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn pending_jobs(&self, data: &CowDataset<'_>) -> Result<Vec<SplitJob>, Error> {
        Ok(self.study_of(data)?.pending_jobs(&data.problem()?)?)
    }

    /// Runs one of those.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_job(&self, data: &CowDataset<'_>, job: &SplitJob) -> Result<Vec<u8>, Error> {
        Ok(self.study_of(data)?.run_job(&data.problem()?, job)?)
    }

    /// Hands in what the job of split `number` gave. The comparison is then the same as if it had run it.
    #[must_use]
    pub fn finish_job(mut self, number: usize, results: Vec<u8>) -> Self {
        self.study.finished_jobs.insert(number, results);
        self
    }

    /// Checks the data, and runs every model with every method on the same splits, on all threads.
    ///
    /// # Errors
    /// If an option is out of range, a class is too small to split, or nothing fits in memory.
    pub fn run(&self, data: &CowDataset<'_>) -> Result<Comparison, Error> {
        let study = self.study_of(data)?;
        let results = study.run(&data.problem()?)?;
        let mut notices = data.notices()?;
        notices.extend(data.gaps_notice());
        notices.extend(results.notices.iter().map(ToString::to_string));
        let mends = data.checked()?.notices.clone();
        Ok(Comparison { results, notices, mends, study })
    }

    fn study_of(&self, data: &CowDataset<'_>) -> Result<Study, Error> {
        let mut study = self.study.clone();
        study.settings = self.options.given_costs(data.costs().is_some()).settings()?;
        match (self.repeats, &mut study.splitting) {
            (
                Some(given),
                Splitting::Folds { repeats, .. } | Splitting::Holdout { repeats, .. },
            ) => *repeats = given,
            _ => study.suit_repeats_to(&data.problem()?),
        }
        Ok(study)
    }
}

/// What a comparison found. It displays as the answer, and has the fields of
/// [`experiment::Comparison`].
#[derive(Debug, Clone)]
pub struct Comparison {
    results: experiment::Comparison,
    notices: Vec<String>,
    /// Those of them that tell what the checks have mended.
    mends: Vec<String>,
    study: Study,
}

impl Comparison {
    /// What the user should know, about the data and then about the fits.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The last of those, which the data set does not know.
    pub fn notices_of_fits(&self) -> Vec<String> {
        self.results.notices.iter().map(ToString::to_string).collect()
    }

    /// Refuses a comparison in which no model could be run with any method.
    ///
    /// # Errors
    /// If that is so; the message has the first cause.
    pub fn require_results(&self) -> Result<(), Error> {
        let with = |status: Status| self.results.results.iter().find(|arm| arm.status == status);
        match (with(Status::Ok), with(Status::Failed).or(with(Status::Skipped))) {
            (None, Some(arm)) => Err(Error::input(format!(
                "nothing could be run: {} with {}: {}",
                arm.model,
                arm.method,
                arm.reason.as_deref().unwrap_or_default()
            ))),
            _ => Ok(()),
        }
    }

    /// Fits the recommendation on all the rows of `data`.
    ///
    /// # Errors
    /// If nothing is recommended, the recommendation is from outside, or the fit fails.
    pub fn fit(&self, data: &CowDataset<'_>) -> Result<FittedModel, Error> {
        Ok(fit_on(&self.recommended()?, data)?.expecting(self.expected()))
    }

    /// The recommendation's figures on new rows, by the metrics' names.
    pub fn expected(&self) -> BTreeMap<String, Figure> {
        let figures = self.recommendation.iter().flat_map(|chosen| &chosen.expected);
        figures
            .map(|(metric, one)| {
                (
                    metric.name().to_owned(),
                    Figure { estimate: one.estimate, low: one.low, high: one.high },
                )
            })
            .collect()
    }

    /// The answer and then the evidence, for a screen of 100 columns. Unless it is to show `all`, it has
    /// only the recommended model's methods.
    ///
    /// `next` is the command to suggest, and `fit_commands` has for each model the one that fits its best
    /// method. Either may be empty.
    pub fn text(&self, all: bool, next: &str, fit_commands: &[String]) -> String {
        let mut background = Background::default();
        background.mends.clone_from(&self.mends);
        background.next_command = next.to_owned();
        background.fit_commands = fit_commands.to_vec();
        comparison_screen(&self.results, &background, all)
    }

    fn recommended(&self) -> Result<Pipeline, Error> {
        self.require_results()?;
        let no_arm = "no arm has a value for the aim, so there is nothing to fit; choose other models or methods";
        let chosen = self.recommendation.as_ref().ok_or_else(|| Error::input(no_arm))?;
        Ok(Pipeline::new(chosen.model.parse()?, chosen.method.parse()?, self.study.settings))
    }

    /// Everything that was found, under the keys of `steelyard compare --json`.
    pub fn to_json(&self) -> Value {
        let mut body = json!(self.results);
        body["notices"] = json!(self.notices);
        body
    }

    /// The report, as one HTML page that needs no other file.
    ///
    /// `data` is what was compared. With the `fitted` recommendation, the page also tells what that
    /// uses. `command` is what made the comparison, and `fit_commands`, which may be empty, has for
    /// each model the command that fits its best method.
    ///
    /// # Errors
    /// If `data` is not what was compared.
    pub fn report(
        &self,
        data: &CowDataset<'_>,
        fitted: Option<&FittedModel>,
        command: &str,
        fit_commands: &[String],
    ) -> Result<String, Error> {
        let problem = data.problem()?;
        let Study { settings, splitting, .. } = self.study;
        let mut background = background(fitted, data, command)?;
        background.notices.clone_from(&self.notices);
        background.fit_commands = fit_commands.to_vec();
        if data.has_features() {
            background.map = Some(selection_map(&problem, &self.own_methods_run(), &settings)?);
        }
        background.mends.clone_from(&self.mends);
        if let Some(fitted) = fitted.filter(|_| suits_importance(data)) {
            background.importance =
                importance_over_splits(&self.recommended()?, &problem, splitting, settings.seed)?;
            background.effects = fitted.effects(data, &background.importance)?;
        }
        Ok(comparison_report(&self.results, &background))
    }

    /// Steelyard's own methods that have results, each once.
    fn own_methods_run(&self) -> Vec<Method> {
        let mut methods = Vec::new();
        let ran = self.results.results.iter().filter(|arm| arm.status == Status::Ok);
        for method in ran.flat_map(|arm| arm.method.parse()) {
            if !methods.contains(&method) {
                methods.push(method);
            }
        }
        methods
    }
}

impl Deref for Comparison {
    type Target = experiment::Comparison;

    fn deref(&self) -> &Self::Target {
        &self.results
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text(false, "", &[]))
    }
}
