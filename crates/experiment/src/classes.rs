//! The metrics of many classes, for a split, for the bootstrap's draws and for a saved model alike.

use serde::Serialize;
use steelyard_data::Matrix;
use steelyard_metrics::{ClassConfusion, Costs, OperatingCurve, Ranking, Undefined};
use steelyard_model::parts::UNSEEN;

use crate::measure::Value;
use crate::{ClassPredictions, Metric};

/// A class with a recall below this is named as hardly ever caught.
const HARDLY_CAUGHT: f64 = 0.25;

/// How well one of many classes is told from the rest. A figure is `None` where it is undefined.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassFigures {
    /// The class's name.
    pub class: String,
    /// How many distinct rows of it were judged.
    pub rows: usize,
    /// The share of them that are predicted as it.
    pub recall: Option<f64>,
    /// The ends of that share's 95% interval.
    pub recall_interval: Option<[f64; 2]>,
    /// The share of the rows predicted as it that are of it.
    pub precision: Option<f64>,
    /// The harmonic mean of the two.
    pub f1: Option<f64>,
    /// Its AUC against the rest.
    pub auc: Option<f64>,
    /// Its average precision against the rest.
    pub average_precision: Option<f64>,
}

impl ClassFigures {
    /// Without the rows and the interval.
    pub(crate) fn new(
        name: &str,
        class: usize,
        confusion: &ClassConfusion,
        ranking: Option<ClassRanking>,
    ) -> Self {
        let recall = confusion.recall(class).ok();
        Self {
            class: name.to_owned(),
            rows: 0,
            recall,
            recall_interval: None,
            precision: recall.and(confusion.precision(class).ok()),
            f1: confusion.f1_of(class).ok(),
            auc: ranking.map(|ranking| ranking.auc),
            average_precision: ranking.map(|ranking| ranking.average_precision),
        }
    }

    /// Whether less than a quarter of its rows are predicted as it.
    pub fn is_hardly_caught(&self) -> bool {
        self.recall.is_some_and(|recall| recall < HARDLY_CAUGHT)
    }
}

/// The names of the classes that are hardly ever caught.
pub(crate) fn hardly_caught(classes: &[ClassFigures]) -> Vec<String> {
    classes
        .iter()
        .filter(|class| class.is_hardly_caught())
        .map(|class| class.class.clone())
        .collect()
}

/// One class against the rest.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ClassRanking {
    pub(crate) auc: f64,
    pub(crate) average_precision: f64,
}

impl ClassRanking {
    /// `None` if there are none.
    pub(crate) fn mean(all: impl Iterator<Item = Self>) -> Option<Self> {
        let all: Vec<Self> = all.collect();
        let mean = |of: fn(&Self) -> f64| all.iter().map(of).sum::<f64>() / all.len() as f64;
        (!all.is_empty()).then(|| Self {
            auc: mean(|one| one.auc),
            average_precision: mean(|one| one.average_precision),
        })
    }
}

/// Rows' true classes, with their weights.
#[derive(Clone, Copy)]
pub(crate) struct Truth<'t> {
    pub(crate) classes: &'t [usize],
    pub(crate) weights: Option<&'t [f64]>,
}

/// Predictions, set against the truth.
#[derive(Debug, Clone)]
pub(crate) struct Judged {
    pub(crate) confusion: ClassConfusion,
    /// By class code; `None` unless there are rows of the class and of others.
    pub(crate) rankings: Vec<Option<ClassRanking>>,
}

/// Each row's score for one class.
pub(crate) fn scores_for(scores: &Matrix, class: usize) -> Vec<f64> {
    (0..scores.rows()).map(|row| scores.row(row)[class]).collect()
}

impl Truth<'_> {
    pub(crate) fn weight(self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    pub(crate) fn is_of(self, class: usize) -> Vec<bool> {
        self.classes.iter().map(|&own| own == class).collect()
    }

    pub(crate) fn judge(self, predictions: &ClassPredictions) -> Result<Judged, Undefined> {
        let count = predictions.scores.columns();
        let confusion =
            ClassConfusion::of(self.classes, &predictions.predicted, count, self.weights)?;
        let ranking =
            |class: usize| self.ranking(&scores_for(&predictions.scores, class), class).ok();
        Ok(Judged { confusion, rankings: (0..count).map(ranking).collect() })
    }

    fn ranking(self, scores: &[f64], class: usize) -> Result<ClassRanking, Undefined> {
        let (auc, average_precision) = match self.weights {
            None => Ranking::new(scores, &self.is_of(class))
                .map(|of| (of.auc(), of.average_precision()))?,
            Some(_) => OperatingCurve::new(scores, &self.is_of(class), self.weights)
                .map(|of| (of.auc(), of.average_precision()))?,
        };
        Ok(ClassRanking { auc: auc?, average_precision: average_precision? })
    }

    /// The Brier score and the log loss, if there are probabilities.
    pub(crate) fn losses(self, predictions: &ClassPredictions) -> Vec<(Metric, Value)> {
        let rows = || (0..self.classes.len()).filter(|&row| self.weight(row) > 0.0);
        let mean = |metric: Metric| {
            let loss = |row: usize| {
                self.weight(row)
                    * class_loss(metric, predictions.scores.row(row), self.classes[row])
            };
            let mean =
                rows().map(loss).sum::<f64>() / rows().map(|row| self.weight(row)).sum::<f64>();
            (metric, if mean.is_finite() { Ok(mean) } else { Err(Undefined::InfiniteLoss) })
        };
        [Metric::Brier, Metric::LogLoss]
            .into_iter()
            .filter(|_| predictions.has_probabilities)
            .map(mean)
            .collect()
    }
}

impl Judged {
    /// A metric of the ranking or of the decisions.
    pub(crate) fn value(&self, metric: Metric, costs: Option<&Costs>) -> Value {
        let ranking = || {
            ClassRanking::mean(self.rankings.iter().flatten().copied()).ok_or(Undefined::OneClass)
        };
        match metric {
            Metric::Auc => Ok(ranking()?.auc),
            Metric::AveragePrecision => Ok(ranking()?.average_precision),
            _ => of_confusion(metric, &self.confusion, costs),
        }
    }

    /// One class's part of a metric that is a mean over the classes.
    fn of_class(&self, metric: Metric, class: usize) -> Option<f64> {
        match metric {
            Metric::Auc => Some(self.rankings[class]?.auc),
            Metric::AveragePrecision => Some(self.rankings[class]?.average_precision),
            Metric::BalancedAccuracy | Metric::Gmean => self.confusion.recall(class).ok(),
            Metric::F1 => self.confusion.f1_of(class).ok(),
            _ => None,
        }
    }
}

/// Each split's mean over the classes, where a class that it lacks counts with its mean over the
/// other splits. A class then weighs the same however few splits test it. `None` if no split lacks any.
pub(crate) fn over_all_tested_classes(metric: Metric, splits: &[&Judged]) -> Option<Vec<f64>> {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let found = |class: usize| {
        Vec::from_iter(splits.iter().flat_map(|split| split.of_class(metric, class)))
    };
    let classes = (0..splits.first()?.rankings.len()).map(|class| (class, found(class)));
    let tested: Vec<(usize, Vec<f64>)> = classes.filter(|(_, values)| !values.is_empty()).collect();
    let usual: Vec<(usize, f64)> =
        tested.iter().map(|(class, values)| (*class, mean(values))).collect();
    let of_split = |split: &&Judged| {
        let values =
            usual.iter().map(|&(class, usual)| split.of_class(metric, class).unwrap_or(usual));
        match metric {
            Metric::Gmean => mean(&Vec::from_iter(values.map(f64::ln))).exp(),
            _ => mean(&Vec::from_iter(values)),
        }
    };
    tested
        .iter()
        .any(|(_, values)| values.len() < splits.len())
        .then(|| splits.iter().map(of_split).collect())
}

pub(crate) fn of_confusion(
    metric: Metric,
    confusion: &ClassConfusion,
    costs: Option<&Costs>,
) -> Value {
    match (metric, costs) {
        (Metric::Cost, Some(costs)) => confusion.cost(costs),
        (Metric::Error, _) => confusion.error(),
        (Metric::F1, _) => confusion.f1(),
        (Metric::Gmean, _) => confusion.gmean(),
        (Metric::Mcc, _)
            if confusion.class_weights().iter().filter(|&&weight| weight > 0.0).count() < 2 =>
        {
            Err(Undefined::OneClass)
        }
        // An arm that names one class only must not be spared the splits on which it does so.
        (Metric::Mcc, _) => confusion.error().map(|_| confusion.mcc().unwrap_or(0.0)),
        _ => confusion.balanced_accuracy(),
    }
}

/// The factor of the Brier score's sum over so many classes. Two classes' errors are one error.
pub(crate) fn brier_factor(classes: usize) -> f64 {
    if classes == 2 { 0.5 } else { 1.0 }
}

/// One row's term of the Brier score or of the log loss, from the logarithms of its probabilities.
pub(crate) fn class_loss(metric: Metric, logs: &[f64], truth: usize) -> f64 {
    let squared_error =
        |(class, log): (usize, &f64)| (log.exp() - f64::from(class == truth)).powi(2);
    match metric {
        Metric::Brier => {
            brier_factor(logs.len()) * logs.iter().enumerate().map(squared_error).sum::<f64>()
        }
        // Calibration may have scaled the score of a class that the model never saw.
        _ if logs[truth] < 1e-20 * UNSEEN => f64::INFINITY,
        _ => -logs[truth],
    }
}

/// The number of positives that a mean over classes with so many rows each is worth.
pub(crate) fn equivalent_positives(sizes: impl Iterator<Item = f64>) -> f64 {
    let inverses: Vec<f64> = sizes.filter(|&size| size > 0.0).map(f64::recip).collect();
    (inverses.len() as f64).powi(2) / (4.0 * inverses.iter().sum::<f64>())
}
