//! A model's figures beside its aim, and beside what was expected of it.

use steelyard_experiment::{Aim, Evaluation, Goal, significant};

use crate::text::percent;

/// Whether the 95% interval leaves the aim's target open, and a sentence on it; `None` if it has no target.
pub fn against_aim(aim: Aim, evaluation: &Evaluation) -> Option<(bool, String)> {
    let (name, target, deed, of) = match aim {
        Aim::Recall(target) => ("tpr", target, "catch", "of the positives"),
        Aim::Precision(target) => ("precision", target, "be right in", "of the rows that it flags"),
        Aim::Flag(target) => ("flagged", target, "flag", "of the rows"),
        _ => return None,
    };
    let (found, [low, high]) = (evaluation.figure(name)?, evaluation.interval(name)?);
    let holds = target <= high && (low <= target || !matches!(aim, Aim::Flag(_)));
    let [target, found, low, high] = [target, found, low, high].map(percent);
    let (verdict, remedy) = if holds {
        ("The aim is not ruled out", "")
    } else {
        ("The aim is missed", " Updating the model on such rows sets its cut again.")
    };
    Some((
        holds,
        format!(
            "{verdict}: it was to {deed} {target} {of}, and here has {found} ({low} to {high}).{remedy}"
        ),
    ))
}

/// A sentence that sets the main figures beside those that a comparison expected, if one did.
pub fn against_expected(goal: &Goal, evaluation: &Evaluation) -> Option<String> {
    let pair = |(name, words): (&str, &str)| {
        let (expected, found) = (goal.expected.get(name)?, evaluation.figure(name)?);
        let write = if name == "auc" { significant } else { percent };
        Some(format!(
            "{words} {}, where {} was expected ({} to {})",
            write(found),
            write(expected.estimate),
            write(expected.low),
            write(expected.high)
        ))
    };
    let pairs: Vec<String> =
        [("auc", "its AUC is"), ("tpr", "it catches"), ("flagged", "it flags")]
            .into_iter()
            .filter_map(pair)
            .collect();
    let found = (!pairs.is_empty()).then(|| format!("Here {}.", pairs.join("; ")));
    let update = goal.observed_over_expected_before.map(|ratio| {
        format!("The model has been recalibrated, on rows with {} positives for each one that it had predicted.", significant(ratio))
    });
    found.into_iter().chain(update).reduce(|first, second| format!("{first} {second}"))
}
