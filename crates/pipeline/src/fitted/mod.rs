//! A fitted pipeline, which holds everything needed to predict and nothing else.

mod drift;
mod encoded;
mod explain;
mod file;
mod inference;
mod input;
mod linear;
mod predict;
mod saved_rows;
mod training;

use serde::{Deserialize, Serialize};
use steelyard_data::Column;
use steelyard_dissimilarity::Conversion;

pub use self::drift::{Drift, DriftCheck, DriftKind};
pub use self::explain::{Coefficient, Explanation};
use self::inference::Inference;
pub use self::input::Prototype;
pub(crate) use self::input::{Input, NewObjects};
pub use self::predict::Predictions;
pub(crate) use self::saved_rows::{Rows, SavedRows};
pub use self::training::{ColumnSummary, TrainingSummary};
use crate::decision::Decision;
use crate::fold::{Arm, Trained};
use crate::scorer::{Rule, Scorer};
use crate::{CommandLine, Error, Problem, Refusal};

/// A fitted [`Pipeline`](crate::Pipeline), ready to predict or to save.
#[derive(Debug, Clone, PartialEq)]
pub struct Fitted(Parts);

/// The saved form. A release that does not know a field ignores it, so whatever changes a score
/// must be a new kind of rule or input, and not a field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Parts {
    model: String,
    method: String,
    positive: String,
    negative: String,
    id_column: Option<String>,
    notices: Vec<String>,
    decision: Decision,
    input: Input,
    rule: Rule<Input>,
    // The first release wrote none of the rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    label_column: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    training: Option<TrainingSummary>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    inference: Option<Inference>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    missing_values: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    classes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pooled_classes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    conversion: Option<Conversion>,
}

impl Fitted {
    pub(crate) fn new(
        problem: &Problem<'_>,
        (model, method): Arm<'_>,
        trained: &Trained<'_>,
        decision: Decision,
    ) -> Result<Self, Refusal> {
        let unsaved = || Error::Unsuited(format!("{model} is not Steelyard's to save"));
        let Scorer { input, rule } = input::save(&trained.scorer)?.ok_or_else(unsaved)?;
        Ok(Self(Parts {
            model: model.to_string(),
            method: method.to_string(),
            positive: problem.labels.name(true).to_owned(),
            negative: problem.labels.name(false).to_owned(),
            id_column: None,
            notices: trained.notices.iter().map(|notice| notice.in_words(&CommandLine)).collect(),
            decision,
            input,
            rule,
            label_column: None,
            training: None,
            inference: None,
            missing_values: None,
            classes: problem.shape().classes.into_iter().map(|class| class.name).collect(),
            pooled_classes: Vec::new(),
            conversion: None,
        }))
    }

    /// Adds what can be said only while the training `rows` are at hand.
    pub(crate) fn described(
        mut self,
        problem: &Problem<'_>,
        rows: &[usize],
        arm: Arm<'_>,
    ) -> Result<Self, Refusal> {
        self.0.training = Some(TrainingSummary::of(problem, rows));
        self.0.inference = self.inference(problem, rows, arm)?;
        Ok(self)
    }

    /// The model, as it was typed.
    pub fn model(&self) -> &str {
        &self.0.model
    }

    /// The method, as it was typed.
    pub fn method(&self) -> &str {
        &self.0.method
    }

    /// The name of the positive class, or of the negative one.
    pub fn class_name(&self, positive: bool) -> &str {
        if positive { &self.0.positive } else { &self.0.negative }
    }

    /// The classes' names by code, if it was fitted on many; otherwise none.
    pub fn classes(&self) -> &[String] {
        &self.0.classes
    }

    /// The costs by which it chooses among many classes, if it does.
    pub fn costs(&self) -> Option<&steelyard_metrics::Costs> {
        self.0.decision.classes.as_ref()?.costs()
    }

    /// The labels that were pooled into the positive class, if they were recorded.
    pub fn pooled_classes(&self) -> &[String] {
        &self.0.pooled_classes
    }

    /// Records those labels, so that labelled rows can be read without naming them.
    #[must_use]
    pub fn with_pooled_classes(mut self, names: Vec<String>) -> Self {
        self.0.pooled_classes = names;
        self
    }

    /// Whether it gives probabilities as well as scores.
    pub fn has_probabilities(&self) -> bool {
        self.0.rule.log_odds(&[]).is_some()
    }

    /// The score from which an object is called positive; 0 for many classes, which have no cut.
    pub fn cut(&self) -> f64 {
        self.0.decision.cut
    }

    /// The probability that goes with that score, if the model has any.
    pub fn probability_at_cut(&self) -> Option<f64> {
        self.0.decision.probability_at_cut(&self.0.rule)
    }

    /// What the user should know about the fit.
    pub fn notices(&self) -> &[String] {
        &self.0.notices
    }

    /// The columns that [`predict`](Self::predict) takes; `None` if it was fitted on a matrix.
    pub fn columns(&self) -> Option<Vec<Column>> {
        match &self.0.input {
            Input::Table { encoder, .. } => Some(encoder.columns()),
            Input::Matrix { .. } => None,
        }
    }

    /// If it was fitted on a matrix, the objects that it needs and how many there were in all.
    pub fn prototypes(&self) -> Option<(&[Prototype], usize)> {
        match &self.0.input {
            Input::Table { .. } => None,
            Input::Matrix { objects, prototypes } => Some((prototypes, *objects)),
        }
    }

    /// The column that named the training rows, if one was recorded.
    pub fn id_column(&self) -> Option<&str> {
        self.0.id_column.as_deref()
    }

    /// Records the column that names the rows, so that predictions can carry it.
    #[must_use]
    pub fn with_id_column(mut self, name: impl Into<String>) -> Self {
        self.0.id_column = Some(name.into());
        self
    }

    /// The column that held the training rows' classes, if one was recorded.
    pub fn label_column(&self) -> Option<&str> {
        self.0.label_column.as_deref()
    }

    /// Records the column of classes, so that labelled rows can be read without naming it.
    #[must_use]
    pub fn with_label_column(mut self, name: impl Into<String>) -> Self {
        self.0.label_column = Some(name.into());
        self
    }

    /// The spellings of a missing value in the training file, if they were stated.
    pub fn missing_values(&self) -> Option<&[String]> {
        self.0.missing_values.as_deref()
    }

    /// Records those spellings, so that new rows can be read alike.
    #[must_use]
    pub fn with_missing_values(mut self, spellings: Vec<String>) -> Self {
        self.0.missing_values = Some(spellings);
        self
    }

    /// If the training matrix held similarities, how new objects' similarities to the prototypes
    /// become the dissimilarities that it takes.
    pub fn conversion(&self) -> Option<&Conversion> {
        self.0.conversion.as_ref()
    }

    /// Records that conversion, whose diagonal must be that of the prototypes.
    #[must_use]
    pub fn with_conversion(mut self, conversion: Conversion) -> Self {
        self.0.conversion = Some(conversion);
        self
    }

    /// The training rows' counts and ranges; `None` in a file from before they were saved.
    pub fn training(&self) -> Option<&TrainingSummary> {
        self.0.training.as_ref()
    }

    /// Renumbers the prototypes for a training matrix of `objects` objects, of which it was
    /// fitted on those at `places`.
    ///
    /// # Errors
    /// If there is not one place for each object that it was fitted on.
    pub fn within_matrix(mut self, places: &[usize], objects: usize) -> Result<Self, Error> {
        if let Some((_, fitted_on)) = self.prototypes() {
            Error::check_length("places", fitted_on, places.len())?;
            self.0.input.renumber(places, objects);
            self.0.rule.for_each_member(&mut |member| member.input.renumber(places, objects));
        }
        Ok(self)
    }
}
