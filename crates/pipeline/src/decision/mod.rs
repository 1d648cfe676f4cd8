//! The last stage: out-of-fold scores and the aim in, probabilities and classes out.

mod cut;
mod offsets;
mod scored;
mod update;

use steelyard_model::parts::{Calibration, Decision};

pub use self::cut::{FEWEST_CAUGHT, cut_for_aim};
pub use self::scored::Scored;
pub use self::update::updated;
use crate::Error;
use crate::calibration::OutOfFold;
use crate::models::Trained;
use crate::priors::LogPrior;
use crate::settings::Context;
use crate::spec::{Arm, Calibrating, Cut};

/// Calibrates a fitted model where that is needed, and sets its cut.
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
    let calibrating = arm.calibrating(context);
    if calibrating == Calibrating::BeforeCut {
        let calibration = out_of_fold.calibration(&context.problem)?;
        trained = calibrated(context, trained, own_prior, calibration, out_of_fold);
    }
    let given_prior = context.settings.prevalence.or(own_prior);
    let population = given_prior.map_or(shares, LogPrior::of_positives);
    let choose = |how: Cut, trained: &mut Trained<'a>| match population.0[..] {
        [log_odds] => cut::choose(&context.settings, how, log_odds, trained, out_of_fold),
        _ => offsets::choose(context, how, population.clone(), trained, out_of_fold),
    };
    let mut decision = choose(arm.method.cut, &mut trained)?;
    if calibrating == Calibrating::AfterCut {
        // The rows get the classes that they would have got, and other probabilities.
        if let Some(classes) = &decision.classes {
            trained.own_offsets = LogPrior(classes.offsets.clone());
        }
        let calibration = out_of_fold.sparing_calibration(&context.problem, &trained.assumed)?;
        trained = calibrated(context, trained, own_prior, calibration, out_of_fold);
        decision = Decision { cut: decision.cut, ..choose(Cut::Natural, &mut trained)? };
    }
    Ok((trained, decision))
}

fn calibrated<'a>(
    context: &Context<'_>,
    trained: Trained<'a>,
    own_prior: Option<f64>,
    calibration: Calibration,
    out_of_fold: &OutOfFold,
) -> Trained<'a> {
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
    Trained { scorer, assumed, correction, own_offsets, ..trained }
}
