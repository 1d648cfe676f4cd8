//! The last stage: out-of-fold scores and the aim in, probabilities and classes out.

mod classes;

use serde::{Deserialize, Serialize};
use steelyard_metrics::{LogisticLine, OperatingCurve, best_cut, probability};

use self::classes::ClassDecision;
pub use self::classes::ClassPredictions;
use crate::aim::CutRule;
use crate::fold::{Fold, Trained};
use crate::priors::LogPrior;
use crate::problem::POSITIVE;
use crate::scorer::Rule;
use crate::spec::Cut;
use crate::{Method, Model, Notice, Problem, Refusal, Settings};

/// How scores become classes and probabilities.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Decision {
    /// The score from which a row is called positive.
    pub(crate) cut: f64,
    /// What is added to the model's log-odds before they are reported.
    pub(crate) odds_shift: f64,
    /// With many classes, it takes the place of both.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) classes: Option<ClassDecision>,
}

impl Decision {
    pub(crate) fn probability_at_cut<I>(&self, rule: &Rule<I>) -> Option<f64> {
        if self.classes.is_some() {
            return None;
        }
        let at_cut = probability(rule.log_odds(&[self.cut])?.first()? + self.odds_shift);
        (!at_cut.is_nan()).then_some(at_cut)
    }
}

/// Real training rows, each scored by a whole pipeline that was fitted without it.
#[derive(Debug, Clone, Default)]
pub(crate) struct OutOfFold {
    pub(crate) scores: Vec<f64>,
    /// Each row's true class.
    pub(crate) classes: Vec<usize>,
    /// The rows' own weights, if they have any.
    pub(crate) weights: Option<Vec<f64>>,
}

impl Method {
    pub(crate) fn needs_inner_folds(&self) -> bool {
        self.calibrate || self.cut == Cut::Tuned
    }
}

impl OutOfFold {
    fn is_positive(&self) -> Vec<bool> {
        self.classes.iter().map(|&class| class == POSITIVE).collect()
    }

    /// The classes' shares among these rows.
    fn log_prior(&self, problem: &Problem<'_>) -> LogPrior {
        let mut totals = vec![0.0; problem.labels.class_count()];
        for (row, &class) in self.classes.iter().enumerate() {
            totals[class] += self.weights.as_ref().map_or(1.0, |weights| weights[row]);
        }
        LogPrior::of_weights(&totals, problem.is_multiclass())
    }

    fn cut_for(&self, settings: &Settings) -> Result<(f64, Option<Notice>), Refusal> {
        let (scores, is_positive, aim) =
            (&self.scores, &self.is_positive(), settings.aim_in_force());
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
        let (problem, settings) = (&self.context.problem, &self.context.settings);
        if problem.is_multiclass() {
            return self.decide_classes(method, trained, out_of_fold);
        }
        // The log-odds of the positive class among the rows to which the model will be applied.
        let given_prior = settings.prevalence.or(model.capabilities().prior);
        let population =
            given_prior.map_or(self.original.log_prior(), LogPrior::of_positives).log_odds();
        if method.calibrate {
            let OutOfFold { scores, weights, .. } = out_of_fold;
            let line = LogisticLine::platt(scores, &out_of_fold.is_positive(), weights.as_deref())?;
            let assumed = out_of_fold.log_prior(problem);
            let correction = match model.capabilities().prior {
                Some(prior) => LogPrior::of_positives(prior) - assumed.clone(),
                None => LogPrior::even(1),
            };
            trained =
                Trained { scorer: trained.scorer.calibrated(line), assumed, correction, ..trained };
        }
        let (rule, assumed) = (&trained.scorer.rule, trained.assumed.log_odds());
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
        let odds_shift =
            settings.prevalence.map_or(trained.correction.log_odds(), |_| population - assumed);
        Ok((trained, Decision { cut, odds_shift, classes: None }))
    }
}
