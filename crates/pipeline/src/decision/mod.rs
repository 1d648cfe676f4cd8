//! The last stage: out-of-fold scores and the aim in, probabilities and classes out.

mod cut;
mod offsets;
mod scored;

use steelyard_model::parts::{Calibration, Decision};

pub use self::cut::{FEWEST_CAUGHT, cut_for_aim};
pub use self::scored::Scored;
use crate::Error;
use crate::calibration::OutOfFold;
use crate::models::Trained;
use crate::priors::LogPrior;
use crate::settings::Context;
use crate::spec::Arm;

/// Calibrates a fitted model if the method says so, and sets its cut.
///
/// `shares` are the classes' among the training rows. `out_of_fold` is empty unless the method
/// needs inner folds.
pub(crate) fn decide<'a>(
    context: &Context<'_>,
    arm: Arm<'_>,
    shares: LogPrior,
    mut trained: Trained<'a>,
    out_of_fold: &OutOfFold,
) -> Result<(Trained<'a>, Decision), Error> {
    let own_prior = arm.model.capabilities().prior;
    if arm.method.calibrate {
        trained = calibrated(context, trained, own_prior, out_of_fold)?;
    }
    let given_prior = context.settings.prevalence.or(own_prior);
    let population = given_prior.map_or(shares, LogPrior::of_positives);
    let how = arm.method.cut;
    let decision = match population.0[..] {
        [log_odds] => cut::choose(&context.settings, how, log_odds, &mut trained, out_of_fold)?,
        _ => offsets::choose(context, how, population, &trained, out_of_fold)?,
    };
    Ok((trained, decision))
}

fn calibrated<'a>(
    context: &Context<'_>,
    trained: Trained<'a>,
    own_prior: Option<f64>,
    out_of_fold: &OutOfFold,
) -> Result<Trained<'a>, Error> {
    let calibration = out_of_fold.calibration(&context.problem)?;
    let assumed = out_of_fold.log_prior(&context.problem);
    let correction = match own_prior {
        Some(prior) => LogPrior::of_positives(prior) - assumed.clone(),
        None => LogPrior::even(assumed.0.len()),
    };
    let own_offsets = match &calibration {
        Calibration::Line(_) => trained.own_offsets.clone(),
        Calibration::Softmax(map) => offsets::unchanged_by(map, &trained),
    };
    let scorer = trained.scorer.calibrated(calibration);
    Ok(Trained { scorer, assumed, correction, own_offsets, ..trained })
}
