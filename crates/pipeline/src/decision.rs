//! The last stage: out-of-fold scores and the aim in, probabilities and classes out.

use serde::{Deserialize, Serialize};
use steelyard_metrics::{LogisticLine, OperatingCurve, best_cut, log_odds, probability};

use crate::aim::CutRule;
use crate::fold::{Fold, Trained};
use crate::scorer::Rule;
use crate::spec::Cut;
use crate::{Method, Model, Notice, Refusal, Settings};

/// How scores become classes and probabilities.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Decision {
    /// The score from which a row is called positive.
    pub(crate) cut: f64,
    /// What is added to the model's log-odds before they are reported.
    pub(crate) odds_shift: f64,
}

impl Decision {
    pub(crate) fn probability_at_cut<I>(self, rule: &Rule<I>) -> Option<f64> {
        let at_cut = probability(rule.log_odds(&[self.cut])?.first()? + self.odds_shift);
        (!at_cut.is_nan()).then_some(at_cut)
    }
}

/// Real training rows, each scored by a whole pipeline that was fitted without it.
#[derive(Debug, Clone, Default)]
pub(crate) struct OutOfFold {
    pub(crate) scores: Vec<f64>,
    pub(crate) is_positive: Vec<bool>,
    /// The rows' own weights, if they have any.
    pub(crate) weights: Option<Vec<f64>>,
}

impl Method {
    pub(crate) fn needs_inner_folds(&self) -> bool {
        self.calibrate || self.cut == Cut::Tuned
    }
}

impl OutOfFold {
    /// The log-odds of the positive class among these rows.
    fn log_odds(&self) -> f64 {
        let weight = |row: usize| self.weights.as_ref().map_or(1.0, |weights| weights[row]);
        let of_class = |class: bool| -> f64 {
            (0..self.scores.len()).filter(|&row| self.is_positive[row] == class).map(weight).sum()
        };
        (of_class(true) / of_class(false)).ln()
    }

    fn cut_for(&self, settings: &Settings) -> Result<(f64, Option<Notice>), Refusal> {
        let (scores, is_positive, aim) = (&self.scores, &self.is_positive, settings.aim_in_force());
        match (aim.cut_rule(), &self.weights, settings.prevalence) {
            (CutRule::Balanced, None, _) => Ok((best_cut(scores, is_positive, None)?, None)),
            (CutRule::LeastCost(cost), None, None) => {
                Ok((best_cut(scores, is_positive, Some(cost))?, None))
            }
            (_, weights, prevalence) => {
                let mut curve = OperatingCurve::new(scores, is_positive, weights.as_deref())?;
                if let Some(prevalence) = prevalence {
                    curve = curve.at_prevalence(prevalence)?;
                }
                Ok(aim.cut_on(&curve, is_positive.iter().filter(|&&is| is).count()))
            }
        }
    }
}

impl<'a> Fold<'a> {
    /// Calibrates a fitted model if the method says so, and sets its cut. `out_of_fold` is empty
    /// unless the method needs inner folds.
    pub(crate) fn decide(
        &self,
        model: &Model,
        method: &Method,
        mut trained: Trained<'a>,
        out_of_fold: &OutOfFold,
    ) -> Result<(Trained<'a>, Decision), Refusal> {
        let settings = &self.context.settings;
        // The log-odds of the positive class among the rows to which the model will be applied.
        let given_prior = settings.prevalence.or(model.capabilities().prior);
        let population = given_prior.map_or(self.original.log_odds(), log_odds);
        if method.calibrate {
            let OutOfFold { scores, is_positive, weights } = out_of_fold;
            let line = LogisticLine::platt(scores, is_positive, weights.as_deref())?;
            let assumed = out_of_fold.log_odds();
            let correction =
                model.capabilities().prior.map_or(0.0, |prior| log_odds(prior) - assumed);
            trained =
                Trained { scorer: trained.scorer.calibrated(line), assumed, correction, ..trained };
        }

        let (rule, assumed) = (&trained.scorer.rule, trained.assumed);
        let cut = match (method.cut, settings.aim_in_force().cut_rule()) {
            (Cut::Natural, _) => rule.own_cut(),
            (Cut::Threshold, CutRule::LeastCost(cost)) => {
                rule.cut_with_odds_raised_by(population - assumed + cost.ln())
            }
            (Cut::Threshold, _) => rule.cut_with_odds_raised_by(-assumed),
            (Cut::Tuned, _) => {
                let (cut, notice) = out_of_fold.cut_for(settings)?;
                trained.notices.extend(notice);
                cut
            }
        };
        let odds_shift = settings.prevalence.map_or(trained.correction, |_| population - assumed);
        Ok((trained, Decision { cut, odds_shift }))
    }
}
