//! A model fitted on each sample of a method, with the class shares that its probabilities assume.

use std::sync::Arc;

use steelyard_data::{Interrupt, Progress};
use steelyard_model::parts::{Rule, Scorer};

use super::{Estimator, Fit, Training};
use crate::priors::LogPrior;
use crate::representation::View;
use crate::{Error, Notice};

/// A fitted model, before its cut is chosen.
#[derive(Clone)]
pub(crate) struct Trained<'a> {
    pub(crate) scorer: Scorer<View<'a>>,
    /// The prior that its probabilities assume.
    pub(crate) assumed: LogPrior,
    /// What to add to its log-odds to undo the weights and the steps that ignore the features.
    pub(crate) correction: LogPrior,
    /// For many classes: what to add to its log-odds for the highest to be the model's own choice.
    pub(crate) own_offsets: LogPrior,
    /// The real training rows that it was fitted on; of a bag, those of its first fit.
    pub(crate) rows: usize,
    pub(crate) notices: Vec<Notice>,
}

/// Fits a model on one set of rows, or on each of a bag's and averages the fits.
pub(crate) fn train<'a>(
    estimator: &Arc<dyn Estimator>,
    trainings: &[Training<'_, 'a>],
) -> Result<Trained<'a>, Error> {
    let mut fits = Vec::new();
    for (done, training) in trainings.iter().enumerate() {
        Interrupt::checkpoint();
        let share_of_rest = 1.0 / (trainings.len() - done) as f64;
        fits.push(Progress::part(share_of_rest, || train_once(estimator, training))?);
    }
    Ok(if fits.len() == 1 { fits.remove(0) } else { averaged(fits) })
}

fn train_once<'a>(
    estimator: &Arc<dyn Estimator>,
    training: &Training<'_, 'a>,
) -> Result<Trained<'a>, Error> {
    let Fit { scorer, notices } = training.fit(estimator.clone())?;
    let sample = &training.sample;
    let width = sample.problem().labels.scores_per_row();
    let (assumed, correction) = match estimator.capabilities().prior {
        Some(prior) => (LogPrior::of_positives(prior), LogPrior::even(width)),
        None => (training.log_prior(), training.correction()),
    };
    let own_offsets = match &scorer.rule {
        // Such a model balances the classes. Least squares can mask one that lies between two
        // others, which its probabilities make up for; two classes need no such help.
        Rule::Softmax { .. } if width > 2 => -assumed.clone(),
        Rule::Softmax { map, .. } => -LogPrior(map.intercepts.clone()),
        _ => LogPrior::even(width),
    };
    Ok(Trained {
        scorer,
        assumed,
        correction,
        own_offsets,
        rows: sample.real_count(),
        notices: [sample.notices.clone(), notices].concat(),
    })
}

/// The mean of a bag's fits, of which there is at least one.
fn averaged(fits: Vec<Trained<'_>>) -> Trained<'_> {
    // Members are averaged as log-odds, so a cut that is not at even odds is averaged so too.
    let cut_as_log_odds = |fit: &Trained<'_>| match &fit.scorer.rule {
        Rule::Calibrated { rule, line } => line.log_odds(rule.own_cut()),
        _ => 0.0,
    };
    let cut = fits.iter().map(cut_as_log_odds).sum::<f64>() / fits.len() as f64;
    Trained {
        assumed: LogPrior::mean(&Vec::from_iter(fits.iter().map(|fit| &fit.assumed))),
        correction: LogPrior::mean(&Vec::from_iter(fits.iter().map(|fit| &fit.correction))),
        own_offsets: LogPrior::mean(&Vec::from_iter(fits.iter().map(|fit| &fit.own_offsets))),
        rows: fits[0].rows,
        notices: fits[0].notices.clone(),
        scorer: Scorer {
            input: fits[0].scorer.input.clone(),
            rule: Rule::Mean {
                members: fits.into_iter().map(|fit| fit.scorer).collect(),
                cut,
                weights: Vec::new(),
            },
        },
    }
}
