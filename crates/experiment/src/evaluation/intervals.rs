//! 95% intervals for the figures of one set of scored rows.

use std::collections::BTreeMap;

use steelyard_metrics::{OperatingCurve, Undefined, delong, log_odds, probability};
use steelyard_stats::CorrectedT;

use super::ScoredRows;
use crate::numbers::{NORMAL_MARGIN, wilson};

impl ScoredRows<'_> {
    fn are_independent_and_equal(&self) -> bool {
        self.weights.is_none() && self.groups.is_none()
    }

    /// Each independent unit's sum of `terms`, of which there is one for each row.
    fn sums_by_unit(&self, terms: impl Iterator<Item = f64>) -> Vec<f64> {
        let has_several = |groups: &&[usize]| groups.iter().any(|&group| group != groups[0]);
        let Some(groups) = self.groups.filter(has_several) else { return terms.collect() };
        let mut sums: BTreeMap<usize, f64> = BTreeMap::new();
        groups.iter().zip(terms).for_each(|(&group, term)| *sums.entry(group).or_default() += term);
        sums.into_values().collect()
    }

    /// The standard error of a figure, with its degrees of freedom, from how much each row moves it.
    pub(super) fn standard_error(&self, influences: impl Iterator<Item = f64>) -> (f64, usize) {
        let sums = self.sums_by_unit(influences);
        let degrees = sums.len().saturating_sub(1).max(1);
        let squares: f64 = sums.iter().map(|sum| sum * sum).sum();
        ((squares * (1.0 + 1.0 / degrees as f64)).sqrt(), degrees)
    }

    /// How much each row moves the AUC. This is what DeLong's variance is made of.
    pub(super) fn influences_on_auc(&self, curve: &OperatingCurve) -> Result<Vec<f64>, Undefined> {
        let (auc, all) = (curve.auc()?, curve.at_cut(f64::NEG_INFINITY));
        let influence = |row: usize| {
            let [reaching, above] =
                [self.scores[row], self.scores[row].next_up()].map(|cut| curve.at_cut(cut));
            // The share of the other class that the row is rightly ordered with. A tie is half.
            let (placement, class_weight) = match self.is_positive[row] {
                true => ((reaching.tnr()? + above.tnr()?) / 2.0, all.true_positives),
                false => ((reaching.tpr()? + above.tpr()?) / 2.0, all.false_positives),
            };
            Ok(self.weight(row) * (placement - auc) / class_weight)
        };
        (0..self.scores.len()).map(influence).collect()
    }

    pub(super) fn auc_with_influences(&self) -> Result<(f64, Vec<f64>), Undefined> {
        let curve = self.curve()?;
        Ok((curve.auc()?, self.influences_on_auc(&curve)?))
    }

    pub(super) fn auc_interval(&self, curve: &OperatingCurve) -> Result<[f64; 2], Undefined> {
        let plain = delong(self.scores, self.is_positive)?;
        if self.are_independent_and_equal() {
            return Ok([plain.low, plain.high]);
        }
        let (standard_error, degrees) =
            self.standard_error(self.influences_on_auc(curve)?.into_iter());
        let interval = CorrectedT::of_estimate(curve.auc()?, standard_error, degrees);
        Ok([interval.low.max(0.0), interval.high.min(1.0)])
    }

    /// The number of equal, independent rows that the `counted` ones are worth at least, by Kish's
    /// formula.
    pub(super) fn effective_rows(&self, counted: impl Fn(usize) -> bool) -> f64 {
        let weights =
            (0..self.scores.len()).map(|row| if counted(row) { self.weight(row) } else { 0.0 });
        let sums = self.sums_by_unit(weights);
        sums.iter().sum::<f64>().powi(2) / sums.iter().map(|sum| sum * sum).sum::<f64>()
    }

    /// The logit interval, as if it were a share of the positives.
    pub(super) fn average_precision_interval(&self, value: f64) -> [f64; 2] {
        let positives = self.effective_rows(|row| self.is_positive[row]);
        if value >= 1.0 {
            return wilson(1.0, positives, NORMAL_MARGIN);
        }
        let margin = NORMAL_MARGIN / (positives * value * (1.0 - value)).sqrt();
        [-margin, margin].map(|step| probability(log_odds(value) + step))
    }

    /// Wilson's interval for the `share` of rows whose outcome is true, among those that have one.
    pub(super) fn share_interval(
        &self,
        share: f64,
        outcome_of: &dyn Fn(usize) -> Option<bool>,
    ) -> [f64; 2] {
        let rows = 0..self.scores.len();
        let counted = rows.clone().filter(|&row| outcome_of(row).is_some());
        let (count, total) =
            (counted.clone().count() as f64, counted.map(|row| self.weight(row)).sum::<f64>());
        if self.are_independent_and_equal() {
            return wilson(share, count, NORMAL_MARGIN);
        }
        let influence = |row: usize| {
            outcome_of(row)
                .map_or(0.0, |outcome| self.weight(row) * (f64::from(outcome) - share) / total)
        };
        let (standard_error, degrees) = self.standard_error(rows.map(influence));
        let effective = match share * (1.0 - share) / standard_error.powi(2) {
            rows if rows.is_finite() && rows > 0.0 => rows.min(count),
            _ => self.effective_rows(|row| outcome_of(row).is_some()),
        };
        wilson(share, effective, CorrectedT::of_estimate(0.0, 1.0, degrees).high)
    }
}
