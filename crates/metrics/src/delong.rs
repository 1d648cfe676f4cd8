use serde::Serialize;

use crate::Undefined;
use crate::input::Classes;
use crate::ranking::auc_from;
use crate::tally::tally;

/// The standard normal's 0.975 quantile.
const Z_95: f64 = 1.959_963_984_540_054;

/// An AUC with its 95% confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AucInterval {
    /// The area under the ROC curve.
    pub auc: f64,
    /// The lower end, at least 0.
    pub low: f64,
    /// The upper end, at most 1.
    pub high: f64,
}

/// The AUC with the 95% interval of DeLong, DeLong and Clarke-Pearson (1988).
///
/// The interval is AUC ± 1.96 √(s₁²/n₁ + s₀²/n₀), where s² is a class's sample variance of the
/// share of the other class that each row outranks. It has no width when the classes are fully
/// separated, which then overstates the certainty.
///
/// # Errors
/// If a class has fewer than two rows, a score is NaN, or the lengths differ.
pub fn delong(scores: &[f64], positive: &[bool]) -> Result<AucInterval, Undefined> {
    let classes = Classes::checked(scores, positive)?.with_both()?;
    if classes.positives < 2 || classes.negatives < 2 {
        return Err(Undefined::TooFewForInterval);
    }
    let levels = tally(scores, positive, true);
    let auc = auc_from(&levels, true, classes);
    let (positives, negatives) = (classes.positives as f64, classes.negatives as f64);

    let squares = |rows: f64, share: f64| rows * (share - auc).powi(2);
    let (mut positives_above, mut negatives_above) = (0.0, 0.0);
    let (mut positive_squares, mut negative_squares) = (0.0, 0.0);
    for level in levels {
        let (own, tied, between) = (level.own as f64, level.tied as f64, level.just_above as f64);
        negative_squares += squares(between, positives_above / positives);
        negative_squares += squares(tied, (positives_above + own / 2.0) / positives);
        negatives_above += between;
        positive_squares += squares(own, 1.0 - (negatives_above + tied / 2.0) / negatives);
        negatives_above += tied;
        positives_above += own;
    }
    negative_squares += squares(negatives - negatives_above, 1.0);

    let variance = positive_squares / (positives * (positives - 1.0))
        + negative_squares / (negatives * (negatives - 1.0));
    let margin = Z_95 * variance.sqrt();
    Ok(AucInterval { auc, low: (auc - margin).max(0.0), high: (auc + margin).min(1.0) })
}
