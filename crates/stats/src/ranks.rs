//! Ranks with ties, where values that differ only by rounding are tied.

/// The share of a number's size that is put down to rounding.
pub(crate) const ROUNDING: f64 = 1e-13;

/// A value, and how far rounding may have moved it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rounded {
    pub(crate) value: f64,
    pub(crate) noise: f64,
}

/// The rounding noise in differences whose operands are unknown, taken to be of size 1 or more.
pub(crate) fn noise_in(differences: &[f64]) -> f64 {
    ROUNDING * differences.iter().fold(1.0, |largest, difference| difference.abs().max(largest))
}

/// Twice each value's rank from 1, so that the mean rank of a tie is a whole number.
pub(crate) fn doubled_ranks(values: &[Rounded]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].value.total_cmp(&values[b].value));
    let tied = |&a: &usize, &b: &usize| {
        values[b].value - values[a].value <= values[a].noise.max(values[b].noise)
    };
    let (mut ranks, mut below) = (vec![0; values.len()], 0);
    for run in order.chunk_by(tied) {
        for &place in run {
            ranks[place] = 2 * below + run.len() + 1;
        }
        below += run.len();
    }
    ranks
}

/// Σ (rank − mean rank)², which ties make smaller.
pub(crate) fn rank_scatter(doubled_ranks: &[usize]) -> f64 {
    let mean = (doubled_ranks.len() + 1) as f64;
    doubled_ranks.iter().map(|&rank| (rank as f64 - mean).powi(2) / 4.0).sum()
}
