//! The figures of a model of many classes.

use steelyard_data::check_length;
use steelyard_metrics::{Costs, Undefined};
use steelyard_stats::CorrectedT;

use super::{Evaluation, ScoredRows};
use crate::classes::{Truth, equivalent_positives, scores_for};
use crate::measure::Measures;
use crate::numbers::{NORMAL_MARGIN, wilson};
use crate::{Aim, ClassFigures, ClassPredictions, Error, Metric};

/// Rows whose classes have been predicted, with their true ones.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct ScoredClasses<'a> {
    /// What the model says.
    pub predictions: &'a ClassPredictions,
    /// Each row's true class, by the model's codes.
    pub truth: &'a [usize],
    /// As [`ScoredRows::weights`].
    pub weights: Option<&'a [f64]>,
    /// As [`ScoredRows::groups`].
    pub groups: Option<&'a [usize]>,
    /// The cost of each mistake, if the mean cost is wanted.
    pub costs: Option<&'a Costs>,
}

impl<'a> ScoredClasses<'a> {
    /// Rows with nothing but their predictions and classes.
    pub fn new(predictions: &'a ClassPredictions, truth: &'a [usize]) -> Self {
        Self { predictions, truth, weights: None, groups: None, costs: None }
    }

    fn as_truth(&self) -> Truth<'a> {
        Truth { classes: self.truth, weights: self.weights }
    }

    /// Calls `with` on one class against the rest.
    fn against_rest<T>(&self, class: usize, with: impl FnOnce(ScoredRows<'_>) -> T) -> T {
        let (scores, is_member) =
            (scores_for(&self.predictions.scores, class), self.as_truth().is_of(class));
        with(ScoredRows {
            weights: self.weights,
            groups: self.groups,
            ..ScoredRows::new(&scores, &is_member)
        })
    }

    /// The mean AUC of the classes that have one, and how much each row moves it.
    pub(super) fn auc_with_influences(&self) -> Result<(f64, Vec<f64>), Undefined> {
        let of_class =
            |class: usize| self.against_rest(class, |rows| rows.auc_with_influences().ok());
        let (mut count, mut sum, mut influences) = (0.0, 0.0, vec![0.0; self.truth.len()]);
        for (auc, own) in (0..self.predictions.scores.columns()).flat_map(of_class) {
            (count, sum) = (count + 1.0, sum + auc);
            influences.iter_mut().zip(own).for_each(|(influence, own)| *influence += own);
        }
        influences.iter_mut().for_each(|influence| *influence /= count);
        if count > 0.0 { Ok((sum / count, influences)) } else { Err(Undefined::OneClass) }
    }

    /// The figures over all classes and of each, for classes with these `names`.
    ///
    /// # Errors
    /// If the lengths differ, a code is out of range, or a weight is negative.
    pub fn evaluate(&self, names: &[String]) -> Result<Evaluation, Error> {
        let rows = self.truth.len();
        check_length("class names", self.predictions.scores.columns(), names.len())?;
        check_length("rows of scores", rows, self.predictions.scores.rows())?;
        check_length("groups", rows, self.groups.map_or(rows, <[_]>::len))?;
        let judged = self.as_truth().judge(self.predictions)?;
        let mut evaluation = Evaluation {
            class_confusion: judged.confusion.cells().to_vec(),
            ..Evaluation::default()
        };
        let aim = if self.costs.is_some() { Aim::Costs } else { Aim::default() };
        for metric in (Measures { aim, prevalence: None, scores_per_row: names.len() }).of_scores()
        {
            let value = judged.value(metric, self.costs);
            match value.ok().and_then(|value| self.interval(metric, value)) {
                Some(interval) => evaluation.add_with_interval(metric.name(), value, Ok(interval)),
                None => evaluation.add(metric.name(), value),
            }
        }
        for (metric, value) in self.as_truth().losses(self.predictions) {
            evaluation.add(metric.name(), value);
        }
        for (class, name) in names.iter().enumerate() {
            let figures = ClassFigures::new(name, class, &judged.confusion, judged.rankings[class]);
            let is_caught = |row: usize| {
                (self.truth[row] == class).then_some(self.predictions.predicted[row] == class)
            };
            let interval = |recall: f64| {
                self.against_rest(class, |rows| rows.share_interval(recall, &is_caught))
            };
            let rows = self.truth.iter().filter(|&&own| own == class).count();
            evaluation.classes.push(ClassFigures {
                rows,
                recall_interval: figures.recall.map(interval),
                ..figures
            });
        }
        Ok(evaluation)
    }

    /// `None` for a metric that is given none.
    fn interval(&self, metric: Metric, value: f64) -> Option<[f64; 2]> {
        self.against_rest(0, |rows| match metric {
            Metric::Auc => {
                let (standard_error, degrees) =
                    rows.standard_error(self.auc_with_influences().ok()?.1.into_iter());
                let interval = CorrectedT::of_estimate(value, standard_error, degrees);
                Some([interval.low.max(0.0), interval.high.min(1.0)])
            }
            Metric::Error => Some(rows.share_interval(value, &|row| {
                Some(self.predictions.predicted[row] != self.truth[row])
            })),
            Metric::BalancedAccuracy => {
                let size = |class: usize| rows.effective_rows(|row| self.truth[row] == class);
                // A mean of recalls is as steady as a share of four times its equivalent positives.
                let trials =
                    4.0 * equivalent_positives((0..self.predictions.scores.columns()).map(size));
                Some(wilson(value, trials, NORMAL_MARGIN))
            }
            _ => None,
        })
    }
}
