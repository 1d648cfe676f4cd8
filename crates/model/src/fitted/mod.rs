//! A fitted pipeline, which holds everything needed to predict and nothing else.

mod curves;
mod explain;
mod file;
mod predict;
mod reasons;
mod reference;

use serde::{Deserialize, Serialize};
use steelyard_data::{Column, Encoder, Labels, check_length};
use steelyard_dissimilarity::Conversion;
use steelyard_features::Derivation;

pub use self::curves::{Curve, CurvePoint};
pub use self::explain::{Coefficient, Explanation};
pub use self::reasons::Contributions;
use crate::parts::{
    Calibration, Decision, Inference, Input, Linear, NoStandardErrors, Rule, Scorer,
};
use crate::{Error, Goal, Prototype, TrainingSummary};

/// A fitted model, ready to predict or to save.
#[derive(Debug, Clone, PartialEq)]
pub struct Fitted(Parts);

/// The saved form. A release that does not know a field ignores it, so whatever changes a score
/// must be a new kind of rule or input, or come with a new format.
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
    // Older files lack the rest.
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    gap_codes: Vec<(usize, f64)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    training_labels: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    derivation: Option<Derivation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    goal: Option<Goal>,
}

impl Fitted {
    /// Joins the parts of a model that was fitted on rows with these `labels`. `model` and `method`
    /// are as they were typed.
    pub fn new(
        model: String,
        method: String,
        labels: &Labels,
        scorer: Scorer<Input>,
        decision: Decision,
    ) -> Self {
        let scored_classes = decision.classes.iter().flat_map(|_| labels.class_names());
        Self(Parts {
            model,
            method,
            positive: labels.name(true).to_owned(),
            negative: labels.name(false).to_owned(),
            classes: scored_classes.map(str::to_owned).collect(),
            id_column: None,
            notices: Vec::new(),
            decision,
            input: scorer.input,
            rule: scorer.rule,
            label_column: None,
            training: None,
            inference: None,
            missing_values: None,
            pooled_classes: Vec::new(),
            conversion: None,
            gap_codes: Vec::new(),
            training_labels: Vec::new(),
            derivation: None,
            goal: None,
        })
    }

    /// What turns new objects into numbers, what scores those, and what turns the scores into classes.
    pub fn parts(&self) -> (&Input, &Rule<Input>, &Decision) {
        (&self.0.input, &self.0.rule, &self.0.decision)
    }

    /// The same scores, with other probabilities and another decision.
    #[must_use]
    pub fn recalibrated(self, calibration: Calibration, decision: Decision) -> Self {
        let Scorer { input, rule } =
            Scorer { input: self.0.input, rule: self.0.rule }.calibrated(calibration);
        let without_errors = |found: Inference| Inference {
            standard_errors: Err(NoStandardErrors::Resampled),
            covariances: Vec::new(),
            ..found
        };
        Self(Parts {
            input,
            rule,
            decision,
            inference: self.0.inference.map(without_errors),
            ..self.0
        })
    }

    /// What it was meant to do, as far as that is known.
    pub fn goal(&self) -> Goal {
        self.0.goal.clone().unwrap_or_default()
    }

    /// Changes that.
    #[must_use]
    pub fn with_goal(mut self, change: impl FnOnce(&mut Goal)) -> Self {
        change(self.0.goal.get_or_insert_default());
        self
    }

    /// What makes the features that its rule reads, if those are not the columns as they are given.
    pub fn derivation(&self) -> Option<&Derivation> {
        self.0.derivation.as_ref()
    }

    /// Records that.
    #[must_use]
    pub fn with_derivation(mut self, derivation: Option<Derivation>) -> Self {
        self.0.derivation = derivation;
        self
    }

    /// The numbers that it reads as gaps, each after the index of its column.
    pub fn gap_codes(&self) -> &[(usize, f64)] {
        &self.0.gap_codes
    }

    /// Records those, each after its column's name.
    #[must_use]
    pub fn with_gap_codes(mut self, codes: &[(String, f64)]) -> Self {
        let columns = self.columns().unwrap_or_default();
        let index_of = |name: &str| columns.iter().position(|column| column.name() == name);
        self.0.gap_codes =
            codes.iter().filter_map(|(name, code)| Some((index_of(name)?, *code))).collect();
        self
    }

    /// Every label that the training rows had, where there were over two; otherwise none.
    pub fn training_labels(&self) -> &[String] {
        &self.0.training_labels
    }

    /// Records those.
    #[must_use]
    pub fn with_training_labels(mut self, labels: Vec<String>) -> Self {
        self.0.training_labels = labels;
        self
    }

    /// The share of the training rows whose category in a column was too rare to be kept by name.
    pub fn pooled_share(&self, column: usize) -> f64 {
        self.training().and_then(|training| training.columns.get(column)?.pooled).unwrap_or(0.0)
    }

    /// Records what was learned of the training rows, and of the coefficients.
    #[must_use]
    pub fn with_training(mut self, summary: TrainingSummary, inference: Option<Inference>) -> Self {
        self.0.training = Some(summary);
        self.0.inference = inference;
        self
    }

    /// Adds to what the user should know about the fit.
    #[must_use]
    pub fn with_notices(mut self, notices: impl IntoIterator<Item = String>) -> Self {
        self.0.notices.extend(notices);
        self
    }

    /// Its encoder and its function, if it has one score that is linear in a table's own columns.
    pub fn linear_in_columns(&self) -> Option<(&Encoder, Linear)> {
        let Input::Table { encoder, distances_to: None } = &self.0.input else { return None };
        let linear = Linear::of(&self.0.rule, &self.0.input, [0, 1])?;
        self.0.classes.is_empty().then_some((encoder, linear))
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

    /// The classes' names by code. Of two, the positive one comes first.
    pub fn class_names(&self) -> Vec<&str> {
        match &self.0.classes[..] {
            [] => vec![&self.0.positive, &self.0.negative],
            many => many.iter().map(String::as_str).collect(),
        }
    }

    /// The same, if it was fitted on many; otherwise none.
    pub fn classes(&self) -> &[String] {
        &self.0.classes
    }

    /// The costs by which it chooses among many classes, if it does.
    pub fn costs(&self) -> Option<&steelyard_metrics::Costs> {
        self.0.decision.classes.as_ref()?.costs.as_ref()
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

    /// Whether it only cuts and calibrates the scores of a model from outside Steelyard.
    pub fn is_outside(&self) -> bool {
        let rule = match &self.0.rule {
            Rule::Calibrated { rule, .. } | Rule::Softmax { rule, .. } => rule,
            uncalibrated => uncalibrated,
        };
        matches!(rule, Rule::Outside(_))
    }

    /// Whether it gives probabilities as well as scores.
    pub fn has_probabilities(&self) -> bool {
        self.0.rule.has_probabilities()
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
            Input::Table { encoder, .. } => Some(match &self.0.derivation {
                Some(derivation) => derivation.columns(&encoder.columns()),
                None => encoder.columns(),
            }),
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
    /// fitted on those at `indices`.
    ///
    /// # Errors
    /// If there is not one index for each object that it was fitted on.
    pub fn within_matrix(mut self, indices: &[usize], objects: usize) -> Result<Self, Error> {
        if let Some((_, fitted_on)) = self.prototypes() {
            check_length("indices", fitted_on, indices.len())?;
            self.0.input.renumber(indices, objects);
            self.0.rule.for_each_member(&mut |member| member.input.renumber(indices, objects));
        }
        Ok(self)
    }
}
