use serde::{Deserialize, Serialize};
use steelyard_linalg::{Affine, MatrixView, SparseMatrix};

use crate::Error;
use crate::projection::Projection;
use crate::quadratic::Quadratic;

/// Something that a user should know about a fit.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// Some columns are constant or follow from others; the model uses the directions that vary.
    Rank {
        /// The number of independent directions.
        rank: usize,
        /// The number of columns.
        columns: usize,
    },
    /// This column, from 0, is constant in each class but differs between them, and went unused.
    UnusedSeparator(usize),
    /// No finite cut beats giving every row this one class (`true` is positive).
    AlwaysPredicts(bool),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Rule {
    Linear(Affine),
    Quadratic(Quadratic),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Odds {
    /// The model has no probabilities.
    Absent,
    /// The score is the log-odds under this prior.
    Score { prior: f64 },
    /// The score is normal in each class.
    Projected { prior: f64, projection: Projection },
}

/// A fitted linear or quadratic rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Classifier {
    pub(crate) rule: Rule,
    pub(crate) odds: Odds,
    #[serde(skip)]
    pub(crate) notes: Vec<Note>,
}

impl Classifier {
    /// The score of each of `rows`. A row's score does not depend on the other rows.
    ///
    /// # Errors
    /// If the width is not that of the training rows, a row is out of range, or a score is not finite.
    pub fn scores(&self, matrix: MatrixView<'_>, rows: &[usize]) -> Result<Vec<f64>, Error> {
        let scores = match &self.rule {
            Rule::Linear(function) => function.values(matrix, rows)?,
            Rule::Quadratic(rule) => rule.scores(matrix, rows)?,
        };
        if_finite(scores)
    }

    /// The same of sparse rows; `None` unless the rule is linear.
    ///
    /// # Errors
    /// As for [`scores`](Self::scores).
    pub fn sparse_scores(
        &self,
        matrix: &SparseMatrix,
        rows: &[usize],
    ) -> Result<Option<Vec<f64>>, Error> {
        self.linear().map(|function| if_finite(matrix.values_of(function, rows)?)).transpose()
    }

    /// The score as a function of the row, if it is linear.
    pub fn linear(&self) -> Option<&Affine> {
        match &self.rule {
            Rule::Linear(function) => Some(function),
            Rule::Quadratic(_) => None,
        }
    }

    /// The share of positives that the probabilities assume; `None` if there are no probabilities.
    pub fn prior(&self) -> Option<f64> {
        match self.odds {
            Odds::Absent => None,
            Odds::Score { prior } | Odds::Projected { prior, .. } => Some(prior),
        }
    }

    /// The log-odds of the positive class at each score, if the model has probabilities.
    pub fn log_odds(&self, scores: &[f64]) -> Option<Vec<f64>> {
        match &self.odds {
            Odds::Absent => None,
            Odds::Score { .. } => Some(scores.to_vec()),
            Odds::Projected { prior, projection } => {
                let prior = crate::training::logit(*prior);
                Some(scores.iter().map(|&score| prior + projection.log_ratio(score)).collect())
            }
        }
    }

    /// The score from which a row is called positive. `f64::MAX` means never, `f64::MIN` always.
    pub fn cut(&self) -> f64 {
        self.cut_with_odds_raised_by(0.0).unwrap_or(0.0)
    }

    /// The cut if the log-odds of every row were higher by `shift`, as under another prior or
    /// cost; `None` if there are no probabilities.
    pub fn cut_with_odds_raised_by(&self, shift: f64) -> Option<f64> {
        match &self.odds {
            Odds::Absent => None,
            Odds::Score { .. } => Some(0.0 - shift),
            Odds::Projected { prior, projection } => {
                Some(projection.best_cut(crate::training::logit(*prior) + shift).score)
            }
        }
    }

    /// What was unusual about the fit. Notes are not serialised.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

pub(crate) fn if_finite(scores: Vec<f64>) -> Result<Vec<f64>, Error> {
    let all_finite = scores.iter().fold(true, |finite, score| finite & score.is_finite());
    if all_finite { Ok(scores) } else { Err(Error::NotFinite) }
}

/// The notes on a fit whose within-class spread has rank `rank`.
pub(crate) fn rank_notes(rank: usize, gap: &[f64], varies: impl Fn(usize) -> bool) -> Vec<Note> {
    let deficient = (rank < gap.len()).then_some(Note::Rank { rank, columns: gap.len() });
    let separators = (0..gap.len()).filter(|&column| gap[column] != 0.0 && !varies(column));
    deficient.into_iter().chain(separators.map(Note::UnusedSeparator)).collect()
}
