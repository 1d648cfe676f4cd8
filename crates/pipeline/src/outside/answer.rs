//! What an outside fit found, and how the last stage takes it in.

use std::rc::Rc;

use steelyard_data::check_length;
use steelyard_model::parts::{OutsideScores, Rule, Scorer};

use super::Priors;
use crate::encoder::Encoding;
use crate::models::Trained;
use crate::priors::LogPrior;
use crate::problem::POSITIVE;
use crate::representation::View;
use crate::resampler::Sample;
use crate::{Cut, Error, Method, Model, Notice, Scored};

/// What one outside fit says of its test rows. Of many classes, a row has a number for each.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    /// Log-odds, or scores if the model has no probabilities.
    pub scores: Vec<f64>,
    /// What the model itself ranks two classes by, if that is something else.
    pub ranking: Option<Vec<f64>>,
    /// The code of the class that the model itself gives each row.
    pub predicted: Vec<usize>,
    /// The classes' shares in what it was fitted on.
    pub priors: Priors,
    /// The training rows that were kept.
    pub rows: usize,
    /// The prototypes, in a dissimilarity space.
    pub prototypes: Option<usize>,
    /// What the user should know.
    pub notices: Vec<String>,
}

impl Answer {
    /// The fit as the last stage takes it. `original` holds the fold's training rows.
    pub(crate) fn trained<'a>(
        &self,
        model: &Model,
        original: &Sample<'a>,
    ) -> Result<Trained<'a>, Error> {
        let width = original.problem().labels.scores_per_row();
        check_length("scores", self.predicted.len() * width, self.scores.len())?;
        let scores = OutsideScores {
            has_probabilities: model.has_probabilities(),
            classes: (width > 1).then_some(width),
        };
        let input =
            View { representation: original.representation.clone(), encoding: Encoding::Codes };
        let assumed = match model.capabilities().prior {
            Some(prior) => LogPrior::of_positives(prior),
            None => LogPrior(self.priors.assumed.clone()),
        };
        Ok(Trained {
            scorer: Scorer { input, rule: Rule::Outside(scores) },
            assumed,
            correction: LogPrior(self.priors.correction.clone()),
            own_offsets: LogPrior::even(width),
            rows: self.rows,
            notices: self.notices.iter().cloned().map(Notice::Outside).collect(),
        })
    }

    /// Where the method sets no cut, an outside model is judged on its own ranking and decisions.
    pub(crate) fn restore_own_decisions(&self, method: &Method, scored: &mut Scored) {
        scored.prototypes = self.prototypes;
        if method.cut != Cut::Natural {
            return;
        }
        if let Some(classes) = &mut scored.classes {
            classes.predicted.clone_from(&self.predicted);
            if scored.uncorrected_classes.is_none() && !method.calibrate {
                // Normalising them again would break ties by rounding.
                classes.scores.values_mut().copy_from_slice(&self.scores);
            }
            return;
        }
        let is_flagged: Vec<bool> = self.predicted.iter().map(|&class| class == POSITIVE).collect();
        if let Some(log_odds) = &scored.log_odds
            && cut_giving(&self.scores, &is_flagged) != 0.0
        {
            let at_cut = cut_giving(log_odds, &is_flagged) + scored.odds_shift;
            scored.probability_at_cut = Some(steelyard_metrics::probability(at_cut));
        }
        if let Some(ranking) = &self.ranking {
            scored.scores = Rc::new(ranking.clone());
        }
        scored.cut = cut_giving(&scored.scores, &is_flagged);
        scored.is_flagged = Some(is_flagged);
    }
}

/// The cut that flags as many rows as `is_flagged` does, and so the same rows if any cut can. It is
/// 0 where that will do.
pub fn cut_giving(scores: &[f64], is_flagged: &[bool]) -> f64 {
    let count = is_flagged.iter().filter(|&&is| is).count().min(scores.len());
    let mut descending = scores.to_vec();
    descending.sort_unstable_by(|a, b| b.total_cmp(a));
    match (count.checked_sub(1).map(|last| descending[last]), descending.get(count)) {
        (least, next)
            if least.is_none_or(|least| least >= 0.0) && next.is_none_or(|&next| next < 0.0) =>
        {
            0.0
        }
        (Some(least), _) => least,
        (None, _) => f64::MAX,
    }
}
