use steelyard_data::{Matrix, MatrixView, Table};
use steelyard_dissimilarity::{self as dissimilarity, Dissimilarities, Points, TieOrder};
use steelyard_metrics::probability;

use super::{Fitted, Input, Rows, SavedRule};
use crate::Error;
use crate::fold::Decision;

/// New rows whose distances to the prototypes are held at one time.
const BATCH: usize = 2048;

/// What a pipeline says of some objects.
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
}

impl Predictions {
    pub(crate) fn new(scores: Vec<f64>, log_odds: Option<Vec<f64>>, decision: Decision) -> Self {
        let chances = |log_odds: Vec<f64>| {
            log_odds.into_iter().map(|odds| probability(odds + decision.odds_shift)).collect()
        };
        let is_positive = scores.iter().map(|&score| score >= decision.cut).collect();
        Self { scores, probabilities: log_odds.map(chances), is_positive }
    }
}

impl Fitted {
    /// Predicts rows that have the [`columns`](Self::columns), in that order. A row's result does
    /// not depend on the other rows.
    ///
    /// # Errors
    /// If it was fitted on a matrix, the columns differ, or a score is not finite.
    pub fn predict(&self, table: &Table<'_>) -> Result<Predictions, Error> {
        let Input::Table { encoder, distances_to } = &self.0.input else {
            let refusal = "this model was fitted on a matrix; give the new objects' dissimilarities to its prototypes with --matrix";
            return Err(Error::Unsuited(refusal.into()));
        };
        let encoded = encoder.encode(table)?;
        let Some(prototypes) = distances_to else {
            return Ok(self.decided(self.scores(encoded.view())?));
        };
        let (mut scores, columns) = (Vec::new(), Vec::from_iter(0..prototypes.rows.rows()));
        for batch in Vec::from_iter(0..table.rows()).chunks(BATCH) {
            let (points, new) = prototypes.followed_by(encoded.view().select(batch).view())?;
            scores.extend(self.scores(points.block(&new, &columns).view())?);
        }
        Ok(self.decided(scores))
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
        Ok(self.decided(self.scores(rows)?))
    }

    fn decided(&self, scores: Vec<f64>) -> Predictions {
        let log_odds = match &self.0.rule {
            SavedRule::Classifier(classifier) => classifier.log_odds(&scores),
            SavedRule::Neighbours { .. } => None,
        };
        Predictions::new(scores, log_odds, self.0.decision)
    }

    pub(super) fn scores(&self, rows: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        let (knn, tie_ranks, among) = match &self.0.rule {
            SavedRule::Classifier(classifier) => {
                return Ok(classifier.scores(rows, &Vec::from_iter(0..rows.rows()))?);
            }
            SavedRule::Neighbours { knn, tie_ranks, among } => (knn, tie_ranks, among),
        };
        let remembered = among.as_ref().map_or(rows.columns(), |among| among.rows.rows());
        Error::check_length("remembered objects", tie_ranks.len(), remembered)?;
        if let Some(&object) = knn.compacted().0.last().filter(|&&last| last >= remembered) {
            return Err(dissimilarity::Error::NoSuchObject { object, objects: remembered }.into());
        }
        // New objects are never candidates, so their ranks are only there to be counted.
        let ties = TieOrder::from_ranks([tie_ranks.clone(), vec![0; rows.rows()]].concat());
        Ok(match among {
            Some(among) => {
                let (points, new) = among.followed_by(rows)?;
                knn.scores(&points, &ties, &new)?
            }
            None => {
                let new = Vec::from_iter(remembered..remembered + rows.rows());
                knn.scores(&ToPrototypes(rows), &ties, &new)?
            }
        })
    }
}

impl Rows {
    /// These rows and then `new` as one set of points, and the places of the new ones.
    fn followed_by(&self, new: MatrixView<'_>) -> Result<(Points<'static>, Vec<usize>), Error> {
        Error::check_length("columns", self.rows.columns(), new.columns())?;
        let places = self.rows.rows()..self.rows.rows() + new.rows();
        let values = [self.rows.values(), new.values()].concat();
        let points = Points::new(Matrix::new(values, places.end, new.columns())?, self.measure)?;
        Ok((points, places.collect()))
    }
}

/// The prototypes and then the new objects, with dissimilarities only from the latter to the former.
struct ToPrototypes<'a>(MatrixView<'a>);

impl Dissimilarities for ToPrototypes<'_> {
    fn objects(&self) -> usize {
        self.0.columns() + self.0.rows()
    }

    fn between(&self, from: usize, to: usize) -> f64 {
        self.0.row(from - self.0.columns())[to]
    }
}
