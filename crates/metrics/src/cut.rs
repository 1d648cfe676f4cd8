use crate::Undefined;
use crate::curves::{Step, steps};
use crate::input::{Classes, check_miss_cost};

/// The cut of greatest balanced accuracy or, given `miss_cost` R, of least cost R·FN + FP.
///
/// The cut is finite: a midpoint between neighbouring scores, `f64::MAX` for "never positive" or
/// `f64::MIN` for "always positive". Among equally good cuts it is the middle one (the higher of
/// two).
///
/// # Errors
/// If a class is empty, the cost is not finite and above 0, a score is NaN, or the lengths differ.
pub fn best_cut(
    scores: &[f64],
    positive: &[bool],
    miss_cost: Option<f64>,
) -> Result<f64, Undefined> {
    let classes = Classes::checked(scores, positive)?.with_both()?;
    miss_cost.map(check_miss_cost).transpose()?;
    // Balanced accuracy is the cost at which both classes weigh the same.
    let miss_cost = miss_cost.unwrap_or(classes.negatives as f64 / classes.positives as f64);
    let cost = |hits: usize, false_alarms: usize| {
        miss_cost * (classes.positives - hits) as f64 + false_alarms as f64
    };

    let steps: Vec<Step> = steps(scores, positive).collect();
    let mut candidates = Vec::with_capacity(steps.len() + 1);
    if steps[0].score < f64::MAX {
        candidates.push((f64::MAX, cost(0, 0)));
    }
    for (at, step) in steps.iter().enumerate() {
        let cut = steps.get(at + 1).map_or(f64::MIN, |lower| between(lower.score, step.score));
        // No finite cut lets in a score of minus infinity.
        if cut <= step.score {
            candidates.push((cut, cost(step.hits, step.false_alarms)));
        }
    }

    let least = candidates.iter().map(|&(_, cost)| cost).fold(f64::INFINITY, f64::min);
    candidates.retain(|&(_, cost)| cost <= least * (1.0 + 4.0 * f64::EPSILON));
    Ok(candidates[(candidates.len() - 1) / 2].0)
}

/// A finite cut that `upper` reaches and `lower` does not.
pub(crate) fn between(lower: f64, upper: f64) -> f64 {
    let upper = upper.min(f64::MAX);
    let middle = lower.max(f64::MIN).midpoint(upper);
    // The midpoint of adjacent floats may round down to the lower.
    if middle > lower { middle } else { upper }
}
