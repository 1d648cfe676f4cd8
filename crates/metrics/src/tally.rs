//! Where one class's scores fall among the other's, found by sorting only one of them.

use rayon::prelude::*;

/// Rows searched in lockstep, so that their loads overlap.
const LANES: usize = 8;
/// Buckets for each distinct sorted score.
const BUCKETS_PER_LEVEL: usize = 4;
/// The fewest rows that are worth a task of their own.
const ROWS_PER_TASK: usize = 1 << 16;

/// One distinct score of the sorted class.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Level {
    /// Rows of the sorted class with this score.
    pub(crate) own: usize,
    /// Rows of the other class with this score.
    pub(crate) tied: usize,
    /// Rows of the other class between this level and the next higher one.
    pub(crate) just_above: usize,
}

/// The levels of the class `sorted`, highest first. Scores must not be NaN.
pub(crate) fn tally(scores: &[f64], positive: &[bool], sorted: bool) -> Vec<Level> {
    let own = sorted_class(scores, positive, sorted);
    let (values, counts): (Vec<f64>, Vec<usize>) =
        own.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).unzip();
    // Placing every row and subtracting the sorted class is cheaper than a branch on the label.
    let slots = Index::new(values).count_slots(scores);
    let level = |(at, &own): (usize, &usize)| Level {
        own,
        tied: slots[2 * at + 1] - own,
        just_above: slots[2 * at + 2],
    };
    counts.iter().enumerate().rev().map(level).collect()
}

/// One class's scores in increasing order.
pub(crate) fn sorted_class(scores: &[f64], positive: &[bool], class: bool) -> Vec<f64> {
    let mut own = Vec::new();
    for (scores, labels) in scores.chunks(64).zip(positive.chunks(64)) {
        // Every score is written and only the class's are kept, so there is nothing to mispredict.
        let (mut block, mut kept) = ([0.0; 64], 0);
        for (&score, &label) in scores.iter().zip(labels) {
            block[kept % 64] = score;
            kept += usize::from(label == class);
        }
        own.extend_from_slice(&block[..kept]);
    }
    if own.len() > ROWS_PER_TASK {
        own.par_sort_unstable_by(f64::total_cmp);
    } else {
        own.sort_unstable_by(f64::total_cmp);
    }
    own
}

/// Distinct increasing values, with equal-width buckets that shorten the binary search.
///
/// Crowded or infinite values only lengthen it, at worst to a search of them all.
struct Index {
    /// The values, then NaNs, which are below nothing and so end every search.
    padded: Vec<f64>,
    levels: usize,
    buckets: Buckets,
    /// For each bucket, how many values lie in earlier ones.
    starts: Vec<usize>,
    /// A power of two above the size of the fullest bucket.
    window: usize,
}

#[derive(Clone, Copy)]
struct Buckets {
    origin: f64,
    per_unit: f64,
    last: f64,
}

impl Buckets {
    fn spanning(values: &[f64]) -> Self {
        let last = (values.len() * BUCKETS_PER_LEVEL).min(1 << 20) as f64;
        let mut finite = values.iter().copied().filter(|value| value.is_finite());
        let origin = finite.next().unwrap_or(0.0);
        let per_unit = last / (finite.next_back().unwrap_or(origin) - origin);
        Self { origin, per_unit: if per_unit.is_finite() { per_unit } else { 0.0 }, last }
    }

    /// Never decreases as the score grows, which is all that the search relies on.
    #[inline(always)]
    fn of(self, score: f64) -> usize {
        let place = (score - self.origin) * self.per_unit;
        // Comparisons send NaN (infinity times 0) to bucket 0 and compile to single instructions.
        let place = if place > 0.0 { place } else { 0.0 };
        let place = if place < self.last { place } else { self.last };
        // Adding 2⁵² leaves the nearest integer in the low bits, without a saturating cast.
        (place + (1u64 << 52) as f64).to_bits() as u32 as usize
    }
}

impl Index {
    fn new(mut values: Vec<f64>) -> Self {
        let (levels, buckets) = (values.len(), Buckets::spanning(&values));
        let mut starts = vec![0; buckets.last as usize + 1];
        for &value in &values {
            starts[buckets.of(value)] += 1;
        }
        let (mut earlier, mut fullest) = (0, 0usize);
        for start in &mut starts {
            fullest = fullest.max(*start);
            earlier += std::mem::replace(start, earlier);
        }
        let window = (fullest + 1).next_power_of_two();
        values.resize(levels + window, f64::NAN);
        Self { padded: values, levels, buckets, starts, window }
    }

    /// Slot 2i counts scores between values i − 1 and i; slot 2i + 1 those equal to value i.
    fn count_slots(&self, scores: &[f64]) -> Vec<usize> {
        if scores.len() < 2 * ROWS_PER_TASK {
            return self.count_serially(scores);
        }
        let rows = scores.len().div_ceil(rayon::current_num_threads()).max(ROWS_PER_TASK);
        let add = |mut total: Vec<usize>, part: Vec<usize>| {
            total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
            total
        };
        let parts = scores.par_chunks(rows).map(|part| self.count_serially(part));
        parts.reduce_with(add).unwrap_or_default()
    }

    fn count_serially(&self, scores: &[f64]) -> Vec<usize> {
        let mut slots = vec![0; 2 * self.levels + 1];
        let (groups, rest) = scores.as_chunks::<LANES>();
        for group in groups {
            self.place(group, &mut slots);
        }
        for &score in rest {
            self.place(&[score], &mut slots);
        }
        slots
    }

    #[inline(always)]
    fn place<const N: usize>(&self, scores: &[f64; N], slots: &mut [usize]) {
        let padded = self.padded.as_slice();
        let mut below = [0; N];
        for (below, &score) in below.iter_mut().zip(scores) {
            *below = self.starts[self.buckets.of(score)];
        }
        let mut step = self.window / 2;
        while step > 0 {
            for (below, &score) in below.iter_mut().zip(scores) {
                let passed = padded[*below + step - 1] < score;
                *below = std::hint::select_unpredictable(passed, *below + step, *below);
            }
            step /= 2;
        }
        for (&below, &score) in below.iter().zip(scores) {
            slots[2 * below + usize::from(padded[below] == score)] += 1;
        }
    }
}
