use serde::{Deserialize, Serialize};
use steelyard_metrics::{best_cut, log_odds};

use super::{Fold, Learned, Rule};
use crate::spec::Cut;
use crate::split::Splitter;
use crate::{Error, Method, Model};

/// How scores become classes and probabilities.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Decision {
    /// The score from which a row is called positive.
    pub(crate) cut: f64,
    /// What is added to the model's log-odds before they are reported.
    pub(crate) odds_shift: f64,
}

impl Learned {
    /// The model's own log-odds at each score, if it has probabilities.
    pub(crate) fn log_odds(&self, scores: &[f64]) -> Option<Vec<f64>> {
        match &self.rule {
            Rule::Classifier(classifier) => classifier.log_odds(scores),
            _ => self.prior.map(|_| scores.to_vec()),
        }
    }

    fn cut_with_odds_raised_by(&self, shift: f64) -> f64 {
        match &self.rule {
            Rule::Classifier(model) => model.cut_with_odds_raised_by(shift).unwrap_or(0.0),
            _ => 0.0 - shift,
        }
    }
}

impl Fold<'_> {
    pub(crate) fn decide(
        &self,
        model: &Model,
        method: &Method,
        learned: &Learned,
    ) -> Result<Decision, Error> {
        let (settings, prior) = (&self.context.settings, learned.prior.unwrap_or(0.0));
        let cut = match (method.cut, settings.cost) {
            (Cut::Natural, _) => learned.cut_with_odds_raised_by(0.0),
            (Cut::Threshold, None) => learned.cut_with_odds_raised_by(-prior),
            (Cut::Threshold, Some(cost)) => {
                let known = if model.has_own_prior() { prior } else { self.untouched.log_odds() };
                learned.cut_with_odds_raised_by(known - prior + cost.ln())
            }
            (Cut::Tuned, _) => self.tuned_cut(model, method)?,
        };
        let moved = settings.prevalence.map(|share| log_odds(share) - prior);
        Ok(Decision { cut, odds_shift: moved.unwrap_or(learned.correction) })
    }

    /// The whole pipeline is fitted anew in each inner fold, so only real, unseen rows are judged.
    fn tuned_cut(&self, model: &Model, method: &Method) -> Result<f64, Error> {
        let (problem, seed) = (&self.context.problem, self.seed.named("tuned"));
        let splitter = Splitter::inner(problem, self.training, seed)?;
        let (mut scores, mut is_positive) = (Vec::new(), Vec::new());
        for number in 0..splitter.count() {
            let split = splitter.split(number);
            let fold = Fold::new(self.context, &split.training, seed.numbered(number));
            scores.extend(fold.score(model, method, &split.test)?.scores);
            is_positive.extend(split.test.iter().map(|&row| problem.labels.is_positive()[row]));
        }
        Ok(best_cut(&scores, &is_positive, self.context.settings.cost)?)
    }
}
