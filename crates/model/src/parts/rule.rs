//! What every model is once fitted. `compare`, `predict` and `evaluate` all score through it.

use serde::{Deserialize, Serialize};
use steelyard_additive::Curves;
use steelyard_discriminant::Classifier;
use steelyard_metrics::{LogisticLine, Softmax};
use steelyard_trees::Ensemble;

use super::features::mixed_layouts;
use super::{ClassRule, Features, Layout, Neighbours, Queries};

/// A rule, and the way in which objects are shown to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scorer<I> {
    /// Within a split, it points into the split's caches. In a saved model it is an
    /// [`Input`](super::Input), which says how to compute the same from new objects.
    pub input: I,
    /// What scores them.
    pub rule: Rule<I>,
}

/// What gives each object its score, or its scores.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule<I> {
    /// A linear or quadratic function.
    Classifier(Classifier),
    /// A vote of the nearest neighbours.
    Neighbours(Neighbours),
    /// Trees, whose scores are log-odds.
    Trees(Ensemble),
    /// Additive curves, whose sum is the log-odds.
    Curves(Curves),
    /// The mean of the members' log-odds, or of their scores if they have none.
    Mean {
        /// At least one.
        members: Vec<Scorer<I>>,
        /// The mean of their own cuts.
        cut: f64,
        /// Each one's share of the mean; empty if the shares are equal.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        weights: Vec<f64>,
    },
    /// Another rule, with other log-odds.
    Calibrated {
        /// What gives the scores and the cut.
        rule: Box<Self>,
        /// What gives the log-odds.
        line: LogisticLine,
    },
    /// A score for each of many classes.
    Classes(ClassRule),
    /// Another rule of many classes, with other log-odds.
    Softmax {
        /// What gives the scores.
        rule: Box<Self>,
        /// What gives the log-odds.
        map: Softmax,
    },
    /// The scores of a model from outside Steelyard, which it reads as a table's columns.
    #[serde(rename = "given")]
    Outside(OutsideScores),
}

/// What is known of the scores of a model from outside Steelyard.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct OutsideScores {
    /// Whether they are log-odds.
    pub has_probabilities: bool,
    /// The number of classes, if each has a score.
    pub classes: Option<usize>,
}

/// A map from scores to log-odds.
#[derive(Debug, Clone, PartialEq)]
pub enum Calibration {
    /// For one score a row.
    Line(LogisticLine),
    /// For a score of each class.
    Softmax(Softmax),
}

impl<I> Scorer<I> {
    /// The objects' scores.
    pub fn scores<Q: Queries<I>>(&self, queries: &Q) -> Result<Vec<f64>, Q::Error> {
        self.rule.scores(&self.input, queries)
    }

    /// The same scores, with log-odds from `calibration` in place of any that it had.
    #[must_use]
    pub fn calibrated(self, calibration: Calibration) -> Self {
        let rule = match self.rule {
            Rule::Calibrated { rule, .. } | Rule::Softmax { rule, .. } => rule,
            uncalibrated => Box::new(uncalibrated),
        };
        let rule = match calibration {
            Calibration::Line(line) => Rule::Calibrated { rule, line },
            Calibration::Softmax(map) => Rule::Softmax { rule, map },
        };
        Self { input: self.input, rule }
    }
}

impl<I> Rule<I> {
    pub(crate) fn scores<Q: Queries<I>>(
        &self,
        input: &I,
        queries: &Q,
    ) -> Result<Vec<f64>, Q::Error> {
        match self {
            Self::Classifier(classifier) => {
                let layout = Layout::for_function(classifier.linear().is_some());
                queries.by_features(input, layout, &|features, rows| match features {
                    Features::Dense(matrix) => Ok(classifier.scores(matrix, rows)?),
                    Features::Sparse(matrix) => {
                        classifier.sparse_scores(matrix, rows)?.ok_or_else(mixed_layouts)
                    }
                })
            }
            Self::Trees(trees) => queries.by_features(input, Layout::Any, &|features, rows| {
                features.by_trees(trees, rows, Ensemble::scores)
            }),
            Self::Curves(curves) => queries.by_features(input, Layout::Dense, &|features, rows| {
                Ok(curves.scores(features.dense()?, rows)?)
            }),
            Self::Neighbours(neighbours) => {
                let Neighbours { knn, tie_ranks, among, order } = neighbours;
                let by_near_rows =
                    || order.score(knn, among.as_ref()?, tie_ranks, &queries.only_row(input)?);
                if let Some(score) = by_near_rows() {
                    return Ok(vec![score]);
                }
                let remembered = neighbours.remembered(knn.last_object());
                queries.by_dissimilarities(input, remembered, &|source, ties, objects| {
                    Ok(neighbours.knn.scores(source, ties, objects)?)
                })
            }
            Self::Outside(_) => queries.by_features(input, Layout::Dense, &|features, rows| {
                Ok(features.dense()?.select(rows).into_values())
            }),
            Self::Classes(rule) => rule.scores(input, queries),
            Self::Calibrated { rule, .. } | Self::Softmax { rule, .. } => {
                rule.scores(input, queries)
            }
            Self::Mean { members, weights, .. } => {
                let mut means: Vec<f64> = Vec::new();
                for (index, member) in members.iter().enumerate() {
                    let scores = member.scores(queries)?;
                    let terms = member.rule.log_odds(&scores).unwrap_or(scores);
                    means.resize(terms.len(), 0.0);
                    for (mean, term) in means.iter_mut().zip(terms) {
                        *mean += weights
                            .get(index)
                            .map_or(term / members.len() as f64, |weight| weight * term);
                    }
                }
                Ok(means)
            }
        }
    }

    /// The scorers that it averages, each with its share; none unless it is a mean.
    pub fn members(&self) -> Vec<(&Scorer<I>, f64)> {
        let Self::Mean { members, weights, .. } = self else { return Vec::new() };
        let share =
            |index: usize| weights.get(index).copied().unwrap_or(1.0 / members.len() as f64);
        members.iter().enumerate().map(|(index, member)| (member, share(index))).collect()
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
            | Self::Curves(_)
            | Self::Classes(_)
            | Self::Outside(_) => {}
        }
    }

    /// Whether every part gives scores for this many classes or, with `None`, one score for two.
    pub(crate) fn is_for(&self, classes: Option<usize>) -> bool {
        match self {
            Self::Outside(scores) => classes == scores.classes,
            Self::Classes(rule) => classes == Some(rule.count),
            Self::Softmax { rule, map } => {
                classes == Some(map.intercepts.len()) && rule.is_for(classes)
            }
            Self::Mean { members, .. } => members.iter().all(|one| one.rule.is_for(classes)),
            Self::Calibrated { rule, .. } => classes.is_none() && rule.is_for(classes),
            Self::Classifier(_) | Self::Neighbours(_) | Self::Trees(_) => classes.is_none(),
            Self::Curves(curves) => classes.is_none() && curves.intercepts.len() == 1,
        }
    }

    /// Whether its scores stand for probabilities.
    pub fn has_probabilities(&self) -> bool {
        match self {
            Self::Classifier(classifier) => classifier.prior().is_some(),
            Self::Classes(rule) => rule.has_probabilities(),
            Self::Outside(scores) => scores.has_probabilities,
            Self::Mean { members, .. } => members.iter().all(|one| one.rule.has_probabilities()),
            Self::Calibrated { .. } | Self::Softmax { .. } | Self::Trees(_) | Self::Curves(_) => {
                true
            }
            Self::Neighbours(_) => false,
        }
    }

    /// The log-odds at each score, if the rule has probabilities.
    pub fn log_odds(&self, scores: &[f64]) -> Option<Vec<f64>> {
        match self {
            Self::Classifier(classifier) => classifier.log_odds(scores),
            Self::Calibrated { line, .. } => {
                Some(scores.iter().map(|&score| line.log_odds(score)).collect())
            }
            Self::Softmax { map, .. } => {
                let mut log_odds = scores.to_vec();
                map.apply(&mut log_odds);
                Some(log_odds)
            }
            Self::Classes(_)
            | Self::Outside(_)
            | Self::Trees(_)
            | Self::Curves(_)
            | Self::Neighbours(_)
            | Self::Mean { .. } => self.has_probabilities().then(|| scores.to_vec()),
        }
    }

    /// The score from which the model itself calls an object positive.
    pub fn own_cut(&self) -> f64 {
        match self {
            Self::Classifier(classifier) => classifier.cut(),
            Self::Mean { cut, .. } => *cut,
            Self::Calibrated { rule, .. } => rule.own_cut(),
            Self::Neighbours(_)
            | Self::Trees(_)
            | Self::Curves(_)
            | Self::Outside(_)
            | Self::Classes(_)
            | Self::Softmax { .. } => 0.0,
        }
    }

    /// The score at which the odds would be even, if every object's log-odds were `shift` higher.
    pub fn cut_with_odds_raised_by(&self, shift: f64) -> f64 {
        match self {
            Self::Classifier(classifier) => {
                classifier.cut_with_odds_raised_by(shift).unwrap_or(0.0)
            }
            Self::Calibrated { line, .. } => (0.0 - shift - line.intercept) / line.slope,
            Self::Neighbours(_)
            | Self::Trees(_)
            | Self::Curves(_)
            | Self::Mean { .. }
            | Self::Outside(_)
            | Self::Classes(_)
            | Self::Softmax { .. } => 0.0 - shift,
        }
    }
}
