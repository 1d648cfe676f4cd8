//! What every model is once fitted. `compare`, `predict` and `evaluate` all score through it.
//!
//! With two classes an object has one score. With many it has one for each, object after object,
//! and "log-odds" are the logarithms of its probabilities but for a constant.

mod classes;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use steelyard_data::{MatrixView, SparseMatrix};
use steelyard_discriminant::{Classifier, Knn};
use steelyard_dissimilarity::{Dissimilarities, TieOrder};
use steelyard_metrics::{LogisticLine, Softmax};
use steelyard_trees::Ensemble;

pub use self::classes::UNSEEN;
pub(crate) use self::classes::{ClassRule, Kernel, spread};
use crate::Refusal;
use crate::fitted::SavedRows;
use crate::models::ExternalFit;
use crate::outside::Given;

pub(crate) type Scores = Result<Vec<f64>, Refusal>;
pub(crate) type MaybeScores = Result<Option<Vec<f64>>, Refusal>;

/// A rule, and the way in which objects are shown to it. Within a split, `I` points into the
/// split's caches; in a saved model, it says how to compute the same from new objects.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scorer<I> {
    pub(crate) input: I,
    pub(crate) rule: Rule<I>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Rule<I> {
    Classifier(Classifier),
    Neighbours(Neighbours),
    /// Its scores are log-odds.
    Trees(Ensemble),
    /// The mean of the members' log-odds, or of their scores if they have none.
    Mean {
        members: Vec<Scorer<I>>,
        cut: f64,
    },
    /// The scores and the cut of `rule`, with the log-odds of `line`.
    Calibrated {
        rule: Box<Self>,
        line: LogisticLine,
    },
    Classes(ClassRule),
    /// The scores of `rule` for many classes, with the log-odds of `map`.
    Softmax {
        rule: Box<Self>,
        map: Softmax,
    },
    Given(Given),
    /// A saved model never has one, so it stays safe to unwind through.
    #[serde(skip)]
    External(Unsaved),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Neighbours<K = Knn> {
    pub(crate) knn: K,
    /// The order of the remembered objects. It is filled in on saving; a split has its own.
    pub(crate) tie_ranks: Vec<usize>,
    /// Their rows, unless the input already gives the dissimilarities to them.
    pub(crate) among: Option<SavedRows>,
}

/// What is needed to set new objects beside the remembered ones.
pub(crate) struct Remembered<'n> {
    pub(crate) last_object: Option<usize>,
    pub(crate) tie_ranks: &'n [usize],
    pub(crate) among: Option<&'n SavedRows>,
}

impl<K> Neighbours<K> {
    /// One that is not yet saved.
    pub(crate) fn in_split(knn: K) -> Self {
        Self { knn, tie_ranks: Vec::new(), among: None }
    }

    fn remembered(&self, last_object: Option<usize>) -> Remembered<'_> {
        Remembered { last_object, tie_ranks: &self.tie_ranks, among: self.among.as_ref() }
    }
}

#[derive(Debug)]
pub(crate) struct Unsaved(pub(crate) AssertUnwindSafe<Arc<ExternalFit>>);

impl Clone for Unsaved {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(Arc::clone(&self.0)))
    }
}

impl PartialEq for Unsaved {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Scores some rows of a matrix.
pub(crate) type ScoreRows<'s> = &'s dyn Fn(MatrixView<'_>, &[usize]) -> Scores;
/// Scores some sparse rows, if the rule can.
pub(crate) type ScoreSparseRows<'s> = &'s dyn Fn(&SparseMatrix, &[usize]) -> MaybeScores;
/// Scores some objects of a source that also has the remembered ones.
pub(crate) type ScoreQueries<'s> = &'s dyn Fn(&dyn Dissimilarities, &TieOrder, &[usize]) -> Scores;

/// Objects to be scored, in the forms that rules read.
pub(crate) trait Queries<I> {
    fn as_rows(&self, input: &I, score: ScoreRows<'_>) -> Scores;

    /// `None` unless the input is better kept sparse.
    fn as_sparse_rows(&self, input: &I, score: ScoreSparseRows<'_>) -> MaybeScores;

    fn beside(&self, input: &I, remembered: Remembered<'_>, score: ScoreQueries<'_>) -> Scores;
}

impl<I> Scorer<I> {
    pub(crate) fn scores(&self, queries: &dyn Queries<I>) -> Scores {
        self.rule.scores(&self.input, queries)
    }

    #[must_use]
    pub(crate) fn calibrated(self, line: LogisticLine) -> Self {
        let rule = match self.rule {
            Rule::Calibrated { rule, .. } => rule,
            rule => Box::new(rule),
        };
        Self { input: self.input, rule: Rule::Calibrated { rule, line } }
    }

    /// The same, for many classes.
    #[must_use]
    pub(crate) fn with_softmax(self, map: Softmax) -> Self {
        let rule = match self.rule {
            Rule::Softmax { rule, .. } => rule,
            rule => Box::new(rule),
        };
        Self { input: self.input, rule: Rule::Softmax { rule, map } }
    }
}

impl<I> Rule<I> {
    pub(crate) fn scores(&self, input: &I, queries: &dyn Queries<I>) -> Scores {
        match self {
            Self::Classifier(classifier) => {
                let sparse = queries.as_sparse_rows(input, &|matrix, rows| {
                    Ok(classifier.sparse_scores(matrix, rows)?)
                })?;
                let dense =
                    || queries.as_rows(input, &|matrix, rows| Ok(classifier.scores(matrix, rows)?));
                sparse.map_or_else(dense, Ok)
            }
            Self::Trees(trees) => {
                queries.as_rows(input, &|matrix, rows| Ok(trees.scores(matrix, rows)?))
            }
            Self::External(fit) => {
                queries.as_rows(input, &|matrix, rows| fit.0.scores(matrix, rows))
            }
            Self::Neighbours(neighbours) => queries.beside(
                input,
                neighbours.remembered(neighbours.knn.last_object()),
                &|source, ties, objects| Ok(neighbours.knn.scores(source, ties, objects)?),
            ),
            Self::Given(given) => given.scores(input, queries),
            Self::Classes(rule) => rule.scores(input, queries),
            Self::Calibrated { rule, .. } | Self::Softmax { rule, .. } => {
                rule.scores(input, queries)
            }
            Self::Mean { members, .. } => {
                let mut means: Vec<f64> = Vec::new();
                for member in members {
                    let scores = member.scores(queries)?;
                    let terms = member.rule.log_odds(&scores).unwrap_or(scores);
                    means.resize(terms.len(), 0.0);
                    for (mean, term) in means.iter_mut().zip(terms) {
                        *mean += term / members.len() as f64;
                    }
                }
                Ok(means)
            }
        }
    }

    /// Visits every scorer that this rule averages, at any depth.
    pub(crate) fn for_each_member(&mut self, visit: &mut dyn FnMut(&mut Scorer<I>)) {
        match self {
            Self::Calibrated { rule, .. } | Self::Softmax { rule, .. } => {
                rule.for_each_member(visit)
            }
            Self::Mean { members, .. } => {
                for member in members {
                    visit(member);
                    member.rule.for_each_member(visit);
                }
            }
            Self::Classifier(_)
            | Self::Neighbours(_)
            | Self::Trees(_)
            | Self::Classes(_)
            | Self::Given(_)
            | Self::External(_) => {}
        }
    }

    /// Whether every part gives scores for this many classes or, with `None`, for two.
    pub(crate) fn is_for(&self, classes: Option<usize>) -> bool {
        match self {
            Self::Given(given) => classes == given.classes,
            Self::Classes(rule) => classes == Some(rule.count),
            Self::Softmax { rule, map } => {
                classes == Some(map.intercepts.len()) && rule.is_for(classes)
            }
            Self::Mean { members, .. } => members.iter().all(|one| one.rule.is_for(classes)),
            Self::Calibrated { rule, .. } => classes.is_none() && rule.is_for(classes),
            Self::Classifier(_) | Self::Neighbours(_) | Self::Trees(_) | Self::External(_) => {
                classes.is_none()
            }
        }
    }

    /// The log-odds of the positive class at each score, if the rule has probabilities.
    pub(crate) fn log_odds(&self, scores: &[f64]) -> Option<Vec<f64>> {
        let are_log_odds = match self {
            Self::Classifier(classifier) => return classifier.log_odds(scores),
            Self::Calibrated { line, .. } => {
                return Some(scores.iter().map(|&score| line.log_odds(score)).collect());
            }
            Self::Softmax { map, .. } => {
                let mut log_odds = scores.to_vec();
                map.apply(&mut log_odds);
                return Some(log_odds);
            }
            Self::Classes(rule) => rule.has_probabilities(),
            Self::Given(given) => given.has_probabilities,
            Self::Trees(_) => true,
            Self::Neighbours(_) => false,
            Self::Mean { members, .. } => {
                members.iter().all(|one| one.rule.log_odds(&[]).is_some())
            }
            Self::External(fit) => fit.0.has_probabilities(),
        };
        are_log_odds.then(|| scores.to_vec())
    }

    /// The score from which the model itself calls an object positive.
    pub(crate) fn own_cut(&self) -> f64 {
        match self {
            Self::Classifier(classifier) => classifier.cut(),
            Self::Mean { cut, .. } => *cut,
            Self::Calibrated { rule, .. } => rule.own_cut(),
            _ => 0.0,
        }
    }

    /// The score at which the odds would be even, if every object's log-odds were `shift` higher.
    pub(crate) fn cut_with_odds_raised_by(&self, shift: f64) -> f64 {
        match self {
            Self::Classifier(classifier) => {
                classifier.cut_with_odds_raised_by(shift).unwrap_or(0.0)
            }
            Self::Calibrated { line, .. } => (0.0 - shift - line.intercept) / line.slope,
            _ => 0.0 - shift,
        }
    }
}
