use rand::distr::{Distribution, Uniform};
use steelyard_data::Seed;

/// Random over-sampling: draws `extra` times with replacement from `rows` rows, and gives the
/// number of times that each was drawn.
pub fn copies(rows: usize, extra: usize, seed: Seed) -> Vec<usize> {
    let mut counts = vec![0; rows];
    if let Ok(uniform) = Uniform::new(0, rows) {
        uniform.sample_iter(seed.stream()).take(extra).for_each(|row| counts[row] += 1);
    }
    counts
}
