mod answer;
mod evidence;
mod figures;
mod page;
mod prototypes;
mod tables;
mod text;

use steelyard_experiment::{Arm, Comparison, Splitting, Status, Validation, Verdict};

pub use self::page::comparison_report;
pub use self::text::{comparison_screen, comparison_text};
use crate::text::describe;

/// One model's part of a comparison.
struct Part<'a> {
    verdict: &'a Verdict,
    /// The arms that ran.
    arms: Vec<&'a Arm>,
    /// Why the others did not.
    absences: Vec<String>,
}

impl<'a> Part<'a> {
    fn recommended(&self) -> Option<&'a Arm> {
        self.arms.iter().copied().find(|arm| Some(&arm.method) == self.verdict.recommended.as_ref())
    }

    fn has_won(&self, comparison: &Comparison) -> bool {
        comparison.recommendation.as_ref().is_some_and(|chosen| chosen.model == self.verdict.model)
    }
}

/// The command that fits the recommendation, out of one for each model.
fn winning_command<'c>(comparison: &Comparison, fit_commands: &'c [String]) -> Option<&'c str> {
    let place = parts(comparison).iter().position(|part| part.has_won(comparison))?;
    fit_commands.get(place).map(String::as_str).filter(|command| !command.is_empty())
}

fn parts<'a>(comparison: &'a Comparison) -> Vec<Part<'a>> {
    let part = |verdict: &'a Verdict| {
        let of_model = comparison.results.iter().filter(|arm| arm.model == verdict.model);
        let (arms, others): (Vec<_>, Vec<_>) = of_model.partition(|arm| arm.status == Status::Ok);
        let absence = |arm: &Arm| {
            let reason = arm.reason.as_deref().unwrap_or_default();
            match arm.status {
                Status::Stopped => format!("stopped, as {reason}."),
                Status::Skipped => format!("{} was skipped: {reason}.", arm.method),
                _ => format!("{} failed: {reason}.", arm.method),
            }
        };
        let mut absences: Vec<String> = others.into_iter().map(absence).collect();
        absences.dedup();
        Part { verdict, arms, absences }
    };
    comparison.verdicts.iter().map(part).collect()
}

fn setting(comparison: &Comparison) -> String {
    let splits = match (comparison.validation, comparison.splitting) {
        (Validation::TestSet, _) => "Judged on the test rows".into(),
        (Validation::Time, Splitting::Folds { folds: folds @ 2.., .. }) => {
            format!("Means over {folds} spans of time, each after training on all before it")
        }
        (Validation::Time, _) => {
            "Judged on the latest rows, after training on all before them".into()
        }
        (_, Splitting::Folds { folds, repeats }) => format!("Means over {repeats} x {folds} folds"),
        (_, Splitting::Holdout { holdout, repeats }) => {
            format!("Means over {repeats} hold-outs of {holdout}")
        }
        _ => "Means over the splits".into(),
    };
    let mut text = format!("{} {splits}, seed {}.", describe(&comparison.data), comparison.seed);
    if comparison.validation != Validation::Random {
        text += " Intervals and claims are about these fitted models: they allow for the luck of the test rows, and not for that of training.";
    }
    if !comparison.data.classes.is_empty() {
        text += " AUC is the mean of each class against the rest, and the cut is an offset for each class.";
    }
    if let Some(cost) = comparison.cost {
        text += &format!(" A missed positive costs {cost} false alarms; cost is per row.");
    }
    if let Some(share) = comparison.prevalence {
        text += &format!(
            " Probabilities, precision, the share flagged and the aim are those of a prevalence of {share}."
        );
    }
    text
}
