//! What a model says of some objects.

use serde::{Deserialize, Serialize};
use steelyard_data::Matrix;
use steelyard_metrics::probability;

/// What a model says of some objects. Of many classes, the first counts as the positive one.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Predictions {
    /// The code of each object's class: its index among the model's
    /// [`class_names`](crate::Fitted::class_names).
    pub predicted: Vec<usize>,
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

/// What a model of many classes says of some objects. Each matrix has a row for each object, and a
/// column for each class by code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClassPredictions {
    /// The code of each object's class.
    pub predicted: Vec<usize>,
    /// What ranks the objects for a class: the logarithm of its probability or, without any, its
    /// lead over the best other class.
    pub scores: Matrix,
    /// Whether the scores are logarithms of probabilities, corrected for random resampling and weights.
    pub has_probabilities: bool,
    /// What decides: an object's class is the first with the highest merit.
    pub merits: Matrix,
}

impl Predictions {
    pub(crate) fn at_cut(scores: Vec<f64>, log_odds: Option<Vec<f64>>, cut: f64) -> Self {
        let is_positive: Vec<bool> = scores.iter().map(|&score| score >= cut).collect();
        Self {
            predicted: is_positive.iter().map(|&is_positive| usize::from(!is_positive)).collect(),
            scores,
            probabilities: log_odds.map(|all| all.into_iter().map(probability).collect()),
            is_positive,
            classes: None,
        }
    }

    pub(crate) fn of_classes(classes: ClassPredictions) -> Self {
        let rows = 0..classes.predicted.len();
        let scores: Vec<f64> = rows.map(|row| classes.scores.row(row)[0]).collect();
        let probabilities = || scores.iter().map(|log| log.exp()).collect();
        Self {
            predicted: classes.predicted.clone(),
            probabilities: classes.has_probabilities.then(probabilities),
            scores,
            is_positive: classes.predicted.iter().map(|&class| class == 0).collect(),
            classes: Some(classes),
        }
    }

    /// What it says of the objects at these indices.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        fn taken<T: Copy>(all: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| all[row]).collect()
        }
        let of_classes = |all: &ClassPredictions| ClassPredictions {
            predicted: taken(&all.predicted, rows),
            scores: all.scores.view().select(rows),
            has_probabilities: all.has_probabilities,
            merits: all.merits.view().select(rows),
        };
        Self {
            predicted: taken(&self.predicted, rows),
            scores: taken(&self.scores, rows),
            probabilities: self.probabilities.as_deref().map(|all| taken(all, rows)),
            is_positive: taken(&self.is_positive, rows),
            classes: self.classes.as_ref().map(of_classes),
        }
    }

    /// A row for each object, with its probability of each class by code, if the model gives any.
    pub fn class_probabilities(&self) -> Option<Matrix> {
        if let Some(classes) = &self.classes {
            return classes.probabilities();
        }
        let of_positive = self.probabilities.as_ref()?;
        let of_class = |row: usize, class: usize| [of_positive[row], 1.0 - of_positive[row]][class];
        Some(Matrix::from_fn(of_positive.len(), 2, of_class))
    }
}

impl ClassPredictions {
    /// Each object's probability of each class, if the model gives any.
    pub fn probabilities(&self) -> Option<Matrix> {
        let probability = |row: usize, class: usize| self.scores.row(row)[class].exp();
        self.has_probabilities
            .then(|| Matrix::from_fn(self.scores.rows(), self.scores.columns(), probability))
    }
}
