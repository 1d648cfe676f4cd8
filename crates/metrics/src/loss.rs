use crate::Undefined;
use crate::input::Classes;

/// Running totals kept side by side. The number is fixed, so every CPU adds in the same order.
const LANES: usize = 8;
/// Rows whose terms are worked out together.
const BATCH: usize = 128;
/// Rows that share a logarithm. Each factor is at most 2, so a lane's product is at most 2⁵¹².
const BLOCK: usize = 512 * LANES;

/// The Brier score and log loss of predicted probabilities, from one pass over their log-odds.
///
/// Log-odds keep what probabilities lose by rounding to 1: a mistake made with log-odds of 10⁶
/// costs 10⁶, and nothing is clipped.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ProbabilityLoss {
    classes: Classes,
    squared: ClassSums,
    logarithmic: ClassSums,
}

/// The sum over the negatives, then that over the positives.
type ClassSums = [f64; 2];

impl ProbabilityLoss {
    /// Judges each row's log-odds of being positive.
    ///
    /// # Errors
    /// If there are no rows, a value is NaN, or the lengths differ.
    pub fn from_log_odds(log_odds: &[f64], positive: &[bool]) -> Result<Self, Undefined> {
        let classes = Classes::checked(log_odds, positive)?;
        let mut loss = Self { classes, squared: [0.0; 2], logarithmic: [0.0; 2] };
        for (log_odds, positive) in log_odds.chunks(BLOCK).zip(positive.chunks(BLOCK)) {
            let totals = crate::vectorised(
                #[inline(always)]
                || block_totals(log_odds, positive),
            );
            for (class, totals) in totals.iter().enumerate() {
                loss.squared[class] += totals.squared.iter().sum::<f64>();
                loss.logarithmic[class] += totals.linear.iter().sum::<f64>()
                    + totals.excess.iter().map(|excess| excess.ln_1p()).sum::<f64>();
            }
        }
        Ok(loss)
    }

    /// The mean of (p − y)², where y is 1 for a positive row and 0 for a negative one.
    ///
    /// With a `prevalence` π, it is π times the positives' mean plus 1 − π times the negatives'.
    ///
    /// # Errors
    /// If a prevalence is given and is not strictly between 0 and 1, or a class is then empty.
    pub fn brier(&self, prevalence: Option<f64>) -> Result<f64, Undefined> {
        self.mean(self.squared, prevalence)
    }

    /// The mean of −ln(the probability given to the row's own class), weighted as in
    /// [`brier`](Self::brier).
    ///
    /// # Errors
    /// As for [`brier`](Self::brier), and if a row has infinite log-odds of the wrong sign.
    pub fn log_loss(&self, prevalence: Option<f64>) -> Result<f64, Undefined> {
        let loss = self.mean(self.logarithmic, prevalence)?;
        if loss.is_finite() { Ok(loss) } else { Err(Undefined::InfiniteLoss) }
    }

    fn mean(&self, sums: ClassSums, prevalence: Option<f64>) -> Result<f64, Undefined> {
        let (negatives, positives) = (self.classes.negatives as f64, self.classes.positives as f64);
        match prevalence {
            None => Ok((sums[0] + sums[1]) / (negatives + positives)),
            Some(share) if share > 0.0 && share < 1.0 => {
                self.classes.with_both()?;
                Ok((1.0 - share) * sums[0] / negatives + share * sums[1] / positives)
            }
            Some(value) => Err(Undefined::OutOfRange {
                what: "the prevalence",
                allowed: "above 0 and below 1",
                value,
            }),
        }
    }
}

/// One class's totals. A row with log-odds z for its own class loses max(−z, 0) + ln(1 + e^−|z|).
#[derive(Clone, Copy, Default)]
struct Totals {
    squared: [f64; LANES],
    /// Σ max(−z, 0).
    linear: [f64; LANES],
    /// Π (1 + e^−|z|) − 1. Leaving the 1 out keeps the digits of very small losses.
    excess: [f64; LANES],
}

#[inline(always)]
fn block_totals(log_odds: &[f64], positive: &[bool]) -> [Totals; 2] {
    let mut totals = [Totals::default(); 2];
    for (log_odds, positive) in log_odds.chunks(BATCH).zip(positive.chunks(BATCH)) {
        // Each class's terms, zero in the other class's rows and past the end.
        let [mut squared, mut linear, mut odds] = [[[0.0; BATCH]; 2]; 3];
        for row in 0..log_odds.len().min(positive.len()).min(BATCH) {
            let own = if positive[row] { log_odds[row] } else { -log_odds[row] };
            let lesser_odds = (-own.abs()).exp();
            let miss = (if own < 0.0 { 1.0 } else { lesser_odds }) / (1.0 + lesser_odds);
            let split = |term: f64| if positive[row] { (0.0, term) } else { (term, 0.0) };
            (squared[0][row], squared[1][row]) = split(miss * miss);
            (linear[0][row], linear[1][row]) = split(if own < 0.0 { -own } else { 0.0 });
            (odds[0][row], odds[1][row]) = split(lesser_odds);
        }
        for (class, totals) in totals.iter_mut().enumerate() {
            fold_lanes(&mut totals.squared, &squared[class], |sum, term| sum + term);
            fold_lanes(&mut totals.linear, &linear[class], |sum, term| sum + term);
            fold_lanes(&mut totals.excess, &odds[class], |excess, odds| {
                excess + (odds + excess * odds)
            });
        }
    }
    totals
}

#[inline(always)]
fn fold_lanes(lanes: &mut [f64; LANES], terms: &[f64; BATCH], join: impl Fn(f64, f64) -> f64) {
    for group in terms.as_chunks::<LANES>().0 {
        for (lane, &term) in lanes.iter_mut().zip(group) {
            *lane = join(*lane, term);
        }
    }
}
