//! Calibrating a saved model on new rows, and setting its cut again.

use steelyard_metrics::log_odds;
use steelyard_model::Fitted;
use steelyard_model::parts::{Calibration, ClassDecision, Decision};

use super::cut::tuned_on;
use crate::aim::CutRule;
use crate::calibration::OutOfFold;
use crate::{Aim, Error, Notice, Problem, Settings};

/// The model with probabilities that suit the rows of `problem`, which have its columns or its prototypes,
/// and with a cut for the `aim` there. Without an aim, it flags from the same risk as before.
///
/// # Errors
/// If the columns differ, the aim does not suit the classes, or the scores do not rise with the risk.
pub fn updated(
    fitted: &Fitted,
    problem: &Problem<'_>,
    aim: Option<Aim>,
    prevalence: Option<f64>,
) -> Result<(Fitted, Option<Notice>), Error> {
    let settings = Settings { aim: aim.unwrap_or_default(), prevalence, ..Settings::default() };
    settings.check(problem)?;
    let table = problem.features().ok_or(steelyard_model::Error::NeedsMatrix)?;
    let rows = problem.usable_rows();
    let mut scored = OutOfFold::default();
    scored.extend(problem, &rows, &fitted.scores(&table.select(&rows))?);
    let (calibration, shares) = (scored.calibration(problem)?, scored.log_prior(problem));

    let Calibration::Line(line) = calibration else {
        let nothing = vec![0.0; shares.0.len()];
        let offsets = match (aim, settings.aim.cut_rule()) {
            (None | Some(Aim::Error | Aim::Costs), _) => nothing.clone(),
            (_, CutRule::Balanced) => (-shares).0,
            _ => {
                return Err(Error::Unsuited(format!(
                    "a model of many classes cannot be updated for {}; fit it again, or aim at balanced-accuracy or error",
                    settings.aim
                )));
            }
        };
        let classes =
            Some(ClassDecision { offsets, shifts: nothing, costs: problem.costs().cloned() });
        return Ok((
            fitted
                .clone()
                .recalibrated(calibration, Decision { cut: 0.0, odds_shift: 0.0, classes }),
            None,
        ));
    };
    let auc = steelyard_metrics::auc(&scored.scores, &scored.is_positive())?;
    if auc <= 0.5 {
        return Err(Error::Unsuited(format!(
            "the model's AUC on these rows is {auc:.2}, no better than guessing, so calibrating cannot help; check the labels, or fit a new model"
        )));
    }
    let odds_shift = prevalence.map_or(0.0, |share| log_odds(share) - shares.log_odds());
    let score_at = |log_odds: f64| {
        ((log_odds - odds_shift - line.intercept) / line.slope).clamp(f64::MIN, f64::MAX)
    };
    let (cut, notice) = match (aim, settings.aim.cut_rule()) {
        (None, _) => (
            fitted.probability_at_cut().map_or(fitted.cut(), |risk| score_at(log_odds(risk))),
            None,
        ),
        (_, CutRule::Balanced) => (score_at(shares.log_odds() + odds_shift), None),
        (_, CutRule::LeastCost(cost)) => (score_at(-cost.ln()), None),
        (_, CutRule::Empirical) => tuned_on(&settings, &scored, 0..rows.len())?,
    };
    Ok((
        fitted.clone().recalibrated(calibration, Decision { cut, odds_shift, classes: None }),
        notice,
    ))
}
