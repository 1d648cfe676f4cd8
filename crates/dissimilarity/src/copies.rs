//! Leaving out candidates that have enough identical ones ahead of them.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use rayon::prelude::*;
use steelyard_data::MatrixView;

use crate::search::Search;

/// With fewer queries, looking for copies takes longer than measuring the distances to them.
const FEWEST_QUERIES: usize = 512;
/// The candidates among which copies are first looked for.
const SAMPLE: usize = 2048;

/// The candidates that can be a neighbour of any query; `None` if that is about all of them.
///
/// Of identical rows, only the first k in the tie order can, and one more for a query among them.
pub(crate) fn without_surplus_copies(
    features: MatrixView<'_>,
    search: &Search<'_>,
) -> Option<Vec<usize>> {
    let (candidates, ranks) = (&search.candidates[..], search.ties.ranks());
    if search.queries.len() < FEWEST_QUERIES {
        return None;
    }
    let hash = |object: usize| {
        let mut hasher = FixedState::default().build_hasher();
        features.row(object).iter().for_each(|x| hasher.write_u64(x.to_bits()));
        hasher.finish()
    };
    let mut sample: Vec<u64> = candidates
        .iter()
        .step_by(candidates.len().div_ceil(SAMPLE).max(1))
        .map(|&object| hash(object))
        .collect();
    sample.sort_unstable();
    if sample.is_sorted_by(|a, b| a < b) {
        return None;
    }

    let mut sorted: Vec<_> =
        candidates.par_iter().map(|&object| (hash(object), ranks[object], object)).collect();
    sorted.par_sort_unstable();
    let mut is_surplus = vec![false; ranks.len()];
    for copies in sorted.chunk_by(|a, b| a.0 == b.0 && features.row(a.2) == features.row(b.2)) {
        // An object may be listed more than once.
        let objects = copies.chunk_by(|a, b| a.2 == b.2).map(|listings| listings[0].2);
        objects.skip(search.k + 1).for_each(|object| is_surplus[object] = true);
    }
    Some(candidates.iter().copied().filter(|&object| !is_surplus[object]).collect())
}
