use steelyard_data::{MatrixView, Table};
use steelyard_dissimilarity as dissimilarity;
use steelyard_metrics::probability;

use super::input::NewObjects;
use super::{Fitted, Input};
use crate::decision::Decision;
use crate::{ClassPredictions, Error};

/// What a pipeline says of some objects. Of many classes, the first counts as the positive one.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Predictions {
    /// Higher means more likely positive.
    pub scores: Vec<f64>,
    /// The chance of being positive, if the model gives one, corrected for random resampling and
    /// weights.
    pub probabilities: Option<Vec<f64>>,
    /// Whether the score reaches the method's cut.
    pub is_positive: Vec<bool>,
    /// What it says of each class, if it was fitted on many.
    pub classes: Option<ClassPredictions>,
}

impl Predictions {
    pub(crate) fn new(scores: Vec<f64>, log_odds: Option<Vec<f64>>, decision: &Decision) -> Self {
        let chances = |log_odds: Vec<f64>| {
            log_odds.into_iter().map(|odds| probability(odds + decision.odds_shift)).collect()
        };
        let is_positive = scores.iter().map(|&score| score >= decision.cut).collect();
        Self { scores, probabilities: log_odds.map(chances), is_positive, classes: None }
    }

    pub(crate) fn of_classes(classes: ClassPredictions) -> Self {
        let scores: Vec<f64> =
            (0..classes.predicted.len()).map(|row| classes.scores.row(row)[0]).collect();
        Self {
            probabilities: classes
                .has_probabilities
                .then(|| scores.iter().map(|log| log.exp()).collect()),
            scores,
            is_positive: classes.predicted.iter().map(|&class| class == 0).collect(),
            classes: Some(classes),
        }
    }
}

impl Fitted {
    /// Predicts rows that have the [`columns`](Self::columns), in that order. A row's result does
    /// not depend on the other rows.
    ///
    /// # Errors
    /// If it was fitted on a matrix, the columns differ, or a score is not finite.
    pub fn predict(&self, table: &Table<'_>) -> Result<Predictions, Error> {
        let Input::Table { .. } = &self.0.input else {
            let refusal = "this model was fitted on a matrix; give the new objects' dissimilarities to its prototypes with --matrix";
            return Err(Error::Unsuited(refusal.into()));
        };
        self.predictions(&NewObjects::Table(table))
    }

    /// Predicts objects from their dissimilarities to the [`prototypes`](Self::prototypes): one
    /// row for each object, and one column for each prototype, in that order.
    ///
    /// # Errors
    /// If it was fitted on a table, the width differs, or an entry is negative or not finite.
    pub fn predict_dissimilarities(&self, rows: MatrixView<'_>) -> Result<Predictions, Error> {
        let Input::Matrix { prototypes, .. } = &self.0.input else {
            let refusal = "this model was fitted on a table; give a table, without --matrix";
            return Err(Error::Unsuited(refusal.into()));
        };
        Error::check_length("dissimilarities for each object", prototypes.len(), rows.columns())?;
        if let Some(at) = rows.values().iter().position(|x| !(0.0..f64::INFINITY).contains(x)) {
            let (row, column, value) =
                (at / rows.columns(), at % rows.columns(), rows.values()[at]);
            return Err(Error::Dissimilarity(match value.is_finite() {
                true => dissimilarity::Error::Negative { row, column, value },
                false => dissimilarity::Error::NotFinite { row, column, value },
            }));
        }
        self.predictions(&NewObjects::Dissimilarities { rows, to: prototypes })
    }

    fn predictions(&self, objects: &NewObjects<'_>) -> Result<Predictions, Error> {
        let scores = self.0.rule.scores(&self.0.input, objects)?;
        Error::check_length("scores", objects.count() * self.0.classes.len().max(1), scores.len())?;
        if let Some(decision) = &self.0.decision.classes {
            return Ok(Predictions::of_classes(decision.predict(&self.0.rule, &scores)));
        }
        let log_odds = self.0.rule.log_odds(&scores);
        Ok(Predictions::new(scores, log_odds, &self.0.decision))
    }
}
