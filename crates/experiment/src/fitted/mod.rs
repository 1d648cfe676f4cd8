//! A fitted pipeline, which holds everything needed to predict and nothing else.

mod file;
mod predict;

use serde::{Deserialize, Serialize};
use steelyard_data::{Column, Encoder, Matrix};
use steelyard_discriminant::{Classifier, Knn};
use steelyard_dissimilarity::Measure;

pub use self::predict::Predictions;
use crate::fold::{Decision, Fold, Rule, Sample};
use crate::{Error, Method, Model, Space};

/// A fitted [`Pipeline`](crate::Pipeline), ready to predict or to save.
#[derive(Debug, Clone, PartialEq)]
pub struct Fitted(Parts);

/// The saved form. A field that is added must be left out when it has its default, or the
/// checksums of files already saved would no longer match.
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
    rule: SavedRule,
}

/// A training object to which a model fitted on a matrix needs each new object's dissimilarity.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prototype {
    /// Its place in the training matrix, from 0.
    pub index: usize,
    /// Its name, if the objects had names.
    pub id: Option<String>,
}

/// How new objects become rows of numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Input {
    Table { encoder: Encoder, distances_to: Option<Rows> },
    Matrix { objects: usize, prototypes: Vec<Prototype> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Rows {
    measure: Measure,
    rows: Matrix,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedRule {
    Classifier(Classifier),
    /// Without `among`, a row is already the distances to the remembered objects.
    Neighbours {
        knn: Knn,
        tie_ranks: Vec<usize>,
        among: Option<Rows>,
    },
}

impl Fitted {
    pub(crate) fn new(fold: &Fold<'_>, model: &Model, method: &Method) -> Result<Self, Error> {
        let learned = fold.learn(model, method)?;
        let (context, sample) = (fold.context, fold.sample(method)?);
        let represented = (context.space != Space::Features).then(|| sample.prototypes());
        let (input, rule) = match &learned.rule {
            Rule::Classifier(classifier) => {
                let scaled = represented.is_some() || !model.is_scale_free();
                (input(&sample, scaled, represented)?, SavedRule::Classifier(classifier.clone()))
            }
            Rule::Knn(knn) => neighbours(&sample, knn)?,
            Rule::Custom(_) => {
                return Err(Error::Unsuited(format!("{model} is not Steelyard's to save")));
            }
        };
        let decision = fold.decide(model, method, &learned)?;
        let mut notices = learned.notices;
        if model.has_probabilities() && !method.is_correctable() {
            notices.push(format!(
                "{method} bends the probabilities in a way that has no exact correction; rely on the scores and classes, or use weight"
            ));
        }
        let labels = context.problem.labels;
        Ok(Self(Parts {
            model: model.to_string(),
            method: method.to_string(),
            positive: labels.name(true).to_owned(),
            negative: labels.name(false).to_owned(),
            id_column: None,
            notices,
            decision,
            input,
            rule,
        }))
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

    /// The score from which an object is called positive.
    pub fn cut(&self) -> f64 {
        self.0.decision.cut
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

    /// Renumbers the prototypes for a training matrix of `objects` objects, of which it was
    /// fitted on those at `places`.
    ///
    /// # Errors
    /// If there is not one place for each object that it was fitted on.
    pub fn within_matrix(mut self, places: &[usize], objects: usize) -> Result<Self, Error> {
        if let Input::Matrix { objects: fitted_on, prototypes } = &mut self.0.input {
            Error::check_length("places", *fitted_on, places.len())?;
            prototypes.iter_mut().for_each(|prototype| prototype.index = places[prototype.index]);
            *fitted_on = objects;
        }
        Ok(self)
    }
}

fn input(sample: &Sample<'_>, scaled: bool, prototypes: Option<&[usize]>) -> Result<Input, Error> {
    let (world, problem) = (&sample.world, &sample.world.context.problem);
    if problem.features().is_none() {
        let prototype =
            |&index: &usize| Prototype { index, id: problem.ids.map(|ids| ids[index].clone()) };
        let prototypes = prototypes.unwrap_or_default().iter().map(prototype).collect();
        return Ok(Input::Matrix { objects: problem.rows(), prototypes });
    }
    let distances_to = prototypes.map(|objects| scaled_rows(sample, objects)).transpose()?;
    Ok(Input::Table { encoder: world.encoder(scaled)?.clone(), distances_to })
}

fn scaled_rows(sample: &Sample<'_>, objects: &[usize]) -> Result<Rows, Error> {
    let measure = sample.world.context.settings.distance;
    Ok(Rows { measure, rows: sample.world.features(true)?.select(objects) })
}

fn neighbours(sample: &Sample<'_>, knn: &Knn) -> Result<(Input, SavedRule), Error> {
    let context = sample.world.context;
    let (objects, knn) = knn.compacted();
    let tie_ranks = objects.iter().map(|&object| sample.world.ties().ranks()[object]).collect();
    let (prototypes, among) = if context.space == Space::Dissimilarity {
        let rows = sample.space()?.rows().select(&objects);
        (Some(sample.prototypes()), Some(Rows { measure: Measure::Euclidean, rows }))
    } else if context.problem.features().is_some() {
        (None, Some(scaled_rows(sample, &objects)?))
    } else {
        (Some(&objects[..]), None)
    };
    Ok((input(sample, true, prototypes)?, SavedRule::Neighbours { knn, tie_ranks, among }))
}
