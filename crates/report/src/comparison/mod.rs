mod figures;
mod page;
mod text;

use steelyard_experiment::{Arm, Comparison, Splitting, Status, Verdict};

pub use self::page::comparison_page;
pub use self::text::comparison_text;
use crate::text::describe;

/// One model's part of a comparison.
struct Part<'a> {
    verdict: &'a Verdict,
    /// The arms that ran.
    arms: Vec<&'a Arm>,
    /// Why the others did not.
    absences: Vec<String>,
}

fn parts<'a>(comparison: &'a Comparison) -> Vec<Part<'a>> {
    let part = |verdict: &'a Verdict| {
        let of_model = comparison.results.iter().filter(|arm| arm.model == verdict.model);
        let (arms, others): (Vec<_>, Vec<_>) = of_model.partition(|arm| arm.status == Status::Ok);
        let absence = |arm: &Arm| {
            let what = if arm.status == Status::Skipped { "was skipped" } else { "failed" };
            format!("{} {what}: {}.", arm.method, arm.reason.as_deref().unwrap_or_default())
        };
        Part { verdict, arms, absences: others.into_iter().map(absence).collect() }
    };
    comparison.verdicts.iter().map(part).collect()
}

fn setting(comparison: &Comparison) -> String {
    let splits = match comparison.splitting {
        Splitting::Folds { folds, repeats } => format!("{repeats} x {folds} folds"),
        Splitting::Holdout { holdout, repeats } => format!("{repeats} hold-outs of {holdout}"),
        _ => "the splits".into(),
    };
    let mut text =
        format!("{} Means over {splits}, seed {}.", describe(&comparison.data), comparison.seed);
    if let Some(cost) = comparison.cost {
        text += &format!(" A missed positive costs {cost} false alarms; cost is per row.");
    }
    if let Some(share) = comparison.prevalence {
        text += &format!(" Probabilities are moved to, and judged at, a prevalence of {share}.");
    }
    text
}
