use serde::Serialize;

use crate::{Aim, Arm, Finding, Recommendation, Shape, Splitting, Verdict};

/// What a [`Study`](crate::Study) found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The problem's size and classes.
    pub data: Shape,
    /// How the rows were split.
    pub splitting: Splitting,
    /// The root of every random choice.
    pub seed: u64,
    /// The cost of a missed positive, if one was given.
    pub cost: Option<f64>,
    /// The population's share of positives, if one was given.
    pub prevalence: Option<f64>,
    /// Each model with each method, model by model in the order asked for.
    pub results: Vec<Arm>,
    /// One for each model.
    pub verdicts: Vec<Verdict>,
    /// What the user should know.
    pub notices: Vec<Finding>,
    /// What the cut should achieve, and the arms were judged on.
    pub aim: Aim,
    /// Where the test rows came from, and so what the intervals allow for.
    pub validation: Validation,
    /// The one model and method to use; `None` if no arm ran.
    pub recommendation: Option<Recommendation>,
}

/// Where a study's test rows came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Validation {
    /// Random splits. Intervals allow for the luck of training, so claims are about the methods.
    Random,
    /// Later rows. Intervals allow only for the luck of the test rows, so claims are about the
    /// models that were fitted.
    Time,
    /// Rows that were set aside. Claims are as for `Time`.
    TestSet,
}

impl Comparison {
    /// The arm that is recommended.
    pub fn recommended_arm(&self) -> Option<&Arm> {
        let recommendation = self.recommendation.as_ref()?;
        self.arm(&recommendation.model, &recommendation.method)
    }

    /// The arm with this model and method, as they were typed.
    pub fn arm(&self, model: &str, method: &str) -> Option<&Arm> {
        self.results.iter().find(|arm| arm.model == model && arm.method == method)
    }
}
