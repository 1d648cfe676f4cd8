//! Scores against the true classes: the figures of `evaluate` and `metrics`.

mod classes;
mod effects;
mod importance;
mod intervals;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use steelyard_data::check_length;
use steelyard_metrics::{
    Confusion, LogisticLine, OperatingCurve, Ranking, Undefined, WeightedConfusion, log_odds,
};

pub use self::classes::ScoredClasses;
pub use self::effects::{Effect, EffectPoint, effects};
pub use self::importance::{Importance, importance, importance_over_splits};
use crate::measure::{ByClass, Measures, Value, loss_of_row};
use crate::{Aim, ClassFigures, Error, Metric};

/// The risks at which net benefit is given, and lower ones for a class that is rarer than those.
const THRESHOLDS: [f64; 7] = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5];
const LOW_THRESHOLDS: [f64; 3] = [0.001, 0.002, 0.005];
/// The table of cuts has those that first reach these recalls.
const RECALLS: [f64; 5] = [0.25, 0.5, 0.8, 0.9, 0.95];

/// Rows that have been scored, with their true classes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct ScoredRows<'a> {
    /// Higher means more likely positive.
    pub scores: &'a [f64],
    /// Each row's true class.
    pub is_positive: &'a [bool],
    /// Each row's probability of being positive, if there are any.
    pub probabilities: Option<&'a [f64]>,
    /// A whole number means that many copies. Intervals count each row once, whatever its weight.
    pub weights: Option<&'a [f64]>,
    /// Rows with equal numbers are not taken for independent in the intervals.
    pub groups: Option<&'a [usize]>,
    /// The score from which a row is called positive, if decisions are to be judged.
    pub cut: Option<f64>,
    /// How many false alarms a missed positive costs, if the cost is wanted.
    pub cost: Option<f64>,
}

/// How good some scores are. It serialises with each figure under its own name.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Each figure by name, or why it has no value. The ends of a 95% interval follow their
    /// figure, as `NAME_low` and `NAME_high`.
    pub figures: Vec<(String, Result<f64, Undefined>)>,
    /// The rows on each side of the cut, if there is one.
    pub confusion: Option<Confusion>,
    /// The same, by weight.
    pub counts: Option<WeightedConfusion>,
    /// The net benefit of acting from each of some risks; empty without probabilities.
    pub net_benefit: Vec<NetBenefit>,
    /// A few cuts, highest first. The chosen one is given by the lowest score that reaches it.
    pub cuts: Vec<CutFigures>,
    /// Of many classes, each one's figures, by code.
    pub classes: Vec<ClassFigures>,
    /// Of many classes, a row for each true one, with the weight that is predicted as each.
    pub class_confusion: Vec<Vec<f64>>,
}

/// The worth of acting on rows from some risk on, in true alarms per row. Treating none has 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NetBenefit {
    /// That risk.
    pub threshold: f64,
    /// The net benefit of following the probabilities.
    pub value: f64,
    /// That of treating every row.
    pub treat_all: f64,
}

/// What calling rows positive from one score on would do.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CutFigures {
    /// That score.
    pub cut: f64,
    /// Its probability, if there are any.
    pub probability: Option<f64>,
    /// The share of rows that reach it.
    pub flagged: f64,
    /// The share of positives that do.
    pub tpr: f64,
    /// The share of negatives that do not.
    pub tnr: f64,
    /// The share of positives among the rows that do.
    pub precision: f64,
    /// Whether it is the cut by which the rows were judged.
    pub is_chosen: bool,
}

impl<'a> ScoredRows<'a> {
    /// Rows with nothing but their scores and classes.
    pub fn new(scores: &'a [f64], is_positive: &'a [bool]) -> Self {
        Self {
            scores,
            is_positive,
            probabilities: None,
            weights: None,
            groups: None,
            cut: None,
            cost: None,
        }
    }

    /// The decisions at every cut of the scores.
    ///
    /// # Errors
    /// If there are no rows, a score is NaN, a weight is negative, or the lengths differ.
    pub fn curve(&self) -> Result<OperatingCurve, Undefined> {
        OperatingCurve::new(self.scores, self.is_positive, self.weights)
    }

    fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// Every figure that these rows allow.
    ///
    /// # Errors
    /// As for [`curve`](Self::curve), and if the cut or the cost is out of range.
    pub fn evaluate(&self) -> Result<Evaluation, Error> {
        let curve = self.curve()?;
        let rows = self.scores.len();
        check_length("probabilities", rows, self.probabilities.map_or(rows, <[_]>::len))?;
        check_length("groups", rows, self.groups.map_or(rows, <[_]>::len))?;
        let mut evaluation = Evaluation {
            confusion: self
                .cut
                .map(|cut| Confusion::at_cut(self.scores, self.is_positive, cut))
                .transpose()?,
            counts: self.cut.map(|cut| curve.at_cut(cut)),
            cuts: self.cuts(&curve),
            ..Evaluation::default()
        };
        let (auc, average_precision) = match self.weights {
            None => Ranking::new(self.scores, self.is_positive)
                .map(|of| (of.auc(), of.average_precision()))?,
            Some(_) => (curve.auc(), curve.average_precision()),
        };
        evaluation.add_with_interval("auc", auc, self.auc_interval(&curve));
        let interval = average_precision.map(|value| self.average_precision_interval(value));
        evaluation.add_with_interval("average_precision", average_precision, interval);
        if let (Some(cut), Some(counts)) = (self.cut, evaluation.counts) {
            self.add_decisions(&mut evaluation, cut, &counts)?;
        }
        if let Some(probabilities) = self.probabilities {
            self.add_probabilities(&mut evaluation, probabilities)?;
        }
        Ok(evaluation)
    }

    fn add_decisions(
        &self,
        evaluation: &mut Evaluation,
        cut: f64,
        counts: &WeightedConfusion,
    ) -> Result<(), Error> {
        let measures = Measures { aim: Aim::default(), prevalence: None, scores_per_row: 1 };
        let is_flagged = |row: usize| self.scores[row] >= cut;
        for metric in measures.of_scores().into_iter().filter(|metric| metric.depends_on_cut()) {
            let value = measures.of_decisions(metric, counts);
            // Each of these is the share of some rows that meet a condition.
            let outcome_of = |row: usize| match metric {
                Metric::Tpr => self.is_positive[row].then_some(is_flagged(row)),
                Metric::Tnr => (!self.is_positive[row]).then_some(!is_flagged(row)),
                Metric::Precision => is_flagged(row).then_some(self.is_positive[row]),
                _ => Some(is_flagged(row)),
            };
            if matches!(metric, Metric::Tpr | Metric::Tnr | Metric::Precision | Metric::Flagged) {
                let interval = value.map(|share| self.share_interval(share, &outcome_of));
                evaluation.add_with_interval(metric.name(), value, interval);
            } else {
                evaluation.add(metric.name(), value);
            }
        }
        if let Some(cost) = self.cost {
            evaluation.add("cost", Ok(counts.cost(cost)?));
        }
        Ok(())
    }

    fn add_probabilities(
        &self,
        evaluation: &mut Evaluation,
        probabilities: &[f64],
    ) -> Result<(), Error> {
        let odds: Vec<f64> = probabilities.iter().copied().map(log_odds).collect();
        let sum = |term: &dyn Fn(usize) -> f64| {
            let mut sums = ByClass::<f64>::default();
            for row in (0..odds.len()).filter(|&row| self.weight(row) > 0.0) {
                *sums.of_mut(self.is_positive[row]) += self.weight(row) * term(row);
            }
            sums
        };
        let weights = sum(&|_| 1.0);
        for metric in [Metric::Brier, Metric::LogLoss] {
            let losses = sum(&|row| loss_of_row(metric, odds[row], self.is_positive[row]));
            evaluation.add(metric.name(), losses.mean_loss(weights, weights.share_of_positives()));
        }
        let (truth, own) = (self.is_positive, self.weights);
        evaluation
            .add("calibration_intercept", LogisticLine::calibration_intercept(&odds, truth, own));
        evaluation.add("calibration_slope", LogisticLine::calibration_slope(&odds, truth, own));
        let expected = sum(&|row| probabilities[row]);
        let ratio = weights.positives / (expected.positives + expected.negatives);
        evaluation.add(
            "observed_over_expected",
            if ratio.is_finite() { Ok(ratio) } else { Err(Undefined::NoPredictedPositives) },
        );

        let by_risk = OperatingCurve::new(probabilities, self.is_positive, self.weights)?;
        let is_very_rare = weights.share_of_positives() < THRESHOLDS[1];
        for &threshold in LOW_THRESHOLDS.iter().filter(|_| is_very_rare).chain(&THRESHOLDS) {
            let value = by_risk.at_cut(threshold).net_benefit(threshold)?;
            let treat_all = by_risk.at_cut(0.0).net_benefit(threshold)?;
            evaluation.net_benefit.push(NetBenefit { threshold, value, treat_all });
        }
        Ok(())
    }

    fn cuts(&self, curve: &OperatingCurve) -> Vec<CutFigures> {
        let mut positives: Vec<usize> =
            (0..self.scores.len()).filter(|&row| self.is_positive[row]).collect();
        positives.sort_by(|&a, &b| self.scores[b].total_cmp(&self.scores[a]));
        let at_row = |row: usize, is_chosen: bool| {
            let (cut, counts) = (self.scores[row], curve.at_cut(self.scores[row]));
            Some(CutFigures {
                cut,
                probability: self.probabilities.map(|all| all[row]),
                flagged: counts.flagged().ok()?,
                tpr: counts.tpr().ok()?,
                tnr: counts.tnr().ok()?,
                precision: counts.precision().ok()?,
                is_chosen,
            })
        };
        let reaching = |&recall: &f64| {
            let falls_short =
                |&row: &usize| curve.at_cut(self.scores[row]).tpr().is_ok_and(|tpr| tpr < recall);
            at_row(*positives.get(positives.partition_point(falls_short))?, false)
        };
        let flagged = (0..self.scores.len())
            .filter(|&row| self.cut.is_some_and(|cut| self.scores[row] >= cut));
        let chosen = flagged
            .min_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b]))
            .and_then(|row| at_row(row, true));
        let mut cuts: Vec<CutFigures> =
            chosen.into_iter().chain(RECALLS.iter().flat_map(reaching)).collect();
        cuts.sort_by(|a, b| b.cut.total_cmp(&a.cut));
        cuts.dedup_by_key(|figures| figures.cut);
        cuts
    }
}

impl Evaluation {
    /// A figure's value, if it has one.
    pub fn figure(&self, name: &str) -> Option<f64> {
        self.figures.iter().find(|(known, _)| known == name)?.1.ok()
    }

    /// The ends of a figure's 95% interval, if it has one.
    pub fn interval(&self, name: &str) -> Option<[f64; 2]> {
        Some([self.figure(&format!("{name}_low"))?, self.figure(&format!("{name}_high"))?])
    }

    fn add(&mut self, name: &str, value: Value) {
        self.figures.push((name.to_owned(), value));
    }

    fn add_with_interval(
        &mut self,
        name: &str,
        value: Value,
        interval: Result<[f64; 2], Undefined>,
    ) {
        self.add(name, value);
        self.add(&format!("{name}_low"), interval.map(|[low, _]| low));
        self.add(&format!("{name}_high"), interval.map(|[_, high]| high));
    }
}

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (name, value) in &self.figures {
            map.serialize_entry(name, &value.ok())?;
        }
        let reasons =
            self.figures.iter().flat_map(|(name, value)| Some((name, value.err()?.to_string())));
        map.serialize_entry("reasons", &std::collections::BTreeMap::from_iter(reasons))?;
        if let (Some(confusion), Some(counts)) = (self.confusion, self.counts) {
            map.serialize_entry("confusion", &confusion)?;
            let WeightedConfusion {
                true_positives,
                false_positives,
                true_negatives,
                false_negatives,
            } = counts;
            for (name, count) in [
                ("tp", true_positives),
                ("fp", false_positives),
                ("fn", false_negatives),
                ("tn", true_negatives),
            ] {
                match count.fract() {
                    0.0 => map.serialize_entry(name, &(count as u64))?,
                    _ => map.serialize_entry(name, &count)?,
                }
            }
        }
        if !self.net_benefit.is_empty() {
            map.serialize_entry("net_benefit", &self.net_benefit)?;
        }
        if self.classes.is_empty() {
            map.serialize_entry("cuts", &self.cuts)?;
        } else {
            map.serialize_entry("classes", &self.classes)?;
            map.serialize_entry("confusion", &self.class_confusion)?;
        }
        map.end()
    }
}
