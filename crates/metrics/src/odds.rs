/// The probability with these log-odds, 1/(1 + e⁻ˣ), without overflow at either end.
#[inline]
pub fn probability(log_odds: f64) -> f64 {
    let lesser_odds = (-log_odds.abs()).exp();
    (if log_odds >= 0.0 { 1.0 } else { lesser_odds }) / (1.0 + lesser_odds)
}

/// ln(p/(1 − p)): infinite at 0 and 1, and NaN outside them.
#[inline]
pub fn log_odds(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}
