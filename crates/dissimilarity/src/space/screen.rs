//! Search through a Gram matrix, whose estimates of squared distances rule out most candidates.

use std::sync::OnceLock;

use steelyard_linalg::{Gram, vectorised};

use crate::search::Query;

/// Candidates that are estimated together.
const LANES: usize = 16;

/// A squared distance by the Gram matrix, and the candidate's place in its list.
type Estimate = (f64, usize);

/// The training objects that are nearest to one object. A row of the Gram matrix is a long way
/// off in memory, and most searches can do with these few.
#[derive(Debug)]
struct Shortlist {
    /// Nearest first.
    listed: Vec<Estimate>,
    /// Every training object that is not listed is beyond this.
    horizon: f64,
}

#[derive(Debug)]
pub(super) struct Screen {
    pub(super) gram: Gram,
    /// A bound on the rounding error of an estimate, relative to the two squared lengths.
    rounding: f64,
    training: Candidates,
    shortlists: Vec<OnceLock<Shortlist>>,
}

#[derive(Debug)]
pub(super) struct Candidates {
    objects: Vec<usize>,
    /// Padded to whole chunks, with candidates that are infinitely far.
    places: Vec<usize>,
    squares: Vec<f64>,
    largest_square: f64,
    /// How often each place in the Gram matrix is among them.
    counts: Vec<usize>,
}

impl Candidates {
    /// `None` unless all are in the Gram matrix's basis.
    pub(super) fn new(objects: &[usize], gram: &Gram) -> Option<Self> {
        let places = objects.iter().map(|&object| gram.place(object));
        let mut places: Vec<usize> = places.collect::<Option<_>>()?;
        let mut squares: Vec<f64> =
            objects.iter().flat_map(|&object| gram.products(object)).map(|row| row.0).collect();
        let largest_square = squares.iter().copied().fold(0.0, f64::max);
        let mut counts = vec![0; places.iter().max().map_or(0, |last| last + 1)];
        places.iter().for_each(|&place| counts[place] += 1);
        places.resize(objects.len().next_multiple_of(LANES), 0);
        squares.resize(places.len(), f64::INFINITY);
        Some(Self { objects: objects.to_vec(), places, squares, largest_square, counts })
    }

    /// The candidates, other than `object` itself, whose estimates are within the limit that
    /// `choose` sets on seeing the least estimate of each lane; and that limit.
    fn within(
        &self,
        gram: &Gram,
        object: usize,
        choose: impl FnOnce([f64; LANES]) -> f64,
    ) -> (Vec<Estimate>, f64) {
        let Some((square, products)) = gram.products(object) else { return (Vec::new(), 0.0) };
        let own = gram.place(object).unwrap_or(usize::MAX);
        let (places, squares) =
            (self.places.as_chunks::<LANES>(), self.squares.as_chunks::<LANES>());
        let mut estimates = Vec::with_capacity(places.0.len());
        vectorised(
            #[inline(always)]
            || {
                let mut least = [f64::INFINITY; LANES];
                for (places, squares) in places.0.iter().zip(squares.0) {
                    let mut chunk = [0.0; LANES];
                    for lane in 0..LANES {
                        chunk[lane] = products[places[lane]];
                    }
                    for lane in 0..LANES {
                        let estimate = square + squares[lane] - 2.0 * chunk[lane];
                        chunk[lane] = if places[lane] == own { f64::INFINITY } else { estimate };
                        least[lane] =
                            if chunk[lane] < least[lane] { chunk[lane] } else { least[lane] };
                    }
                    estimates.push(chunk);
                }
                let (limit, mut close) = (choose(least).min(f64::MAX), Vec::new());
                for (number, chunk) in estimates.iter().enumerate() {
                    let mut passed = 0_u32;
                    for (lane, &estimate) in chunk.iter().enumerate() {
                        passed |= u32::from(estimate <= limit) << lane;
                    }
                    while passed != 0 {
                        let lane = passed.trailing_zeros() as usize;
                        close.push((chunk[lane], number * LANES + lane));
                        passed &= passed - 1;
                    }
                }
                close.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
                (close, limit)
            },
        )
    }
}

impl Screen {
    /// `gram` has the products of all `objects` with `training`, in rows of `columns` entries.
    pub(super) fn new(
        gram: Gram,
        training: &[usize],
        objects: usize,
        columns: usize,
    ) -> Option<Self> {
        let mut training = training.to_vec();
        training.sort_unstable();
        training.dedup();
        Some(Self {
            rounding: 4.0 * (columns + 8) as f64 * f64::EPSILON,
            training: Candidates::new(&training, &gram)?,
            shortlists: (0..objects).map(|_| OnceLock::new()).collect(),
            gram,
        })
    }

    /// A lower bound on the distance, if `to` is a training object.
    pub(super) fn at_least(&self, from: usize, to: usize) -> Option<f64> {
        let ((square, products), (other, _)) = (self.gram.products(from)?, self.gram.products(to)?);
        let least =
            (1.0 - self.rounding) * (square + other) - 2.0 * products[self.gram.place(to)?];
        Some((least - f64::MIN_POSITIVE).max(0.0).sqrt())
    }

    /// Offers the query each candidate that could be among its `k` nearest, by `exact` distance.
    pub(super) fn search(
        &self,
        query: &mut Query<'_>,
        among: &Candidates,
        k: usize,
        exact: impl Fn(usize, usize) -> f64,
    ) {
        let Some((square, _)) = self.gram.products(query.object) else { return };
        let margin = 2.0 * (self.rounding * (square + among.largest_square) + f64::MIN_POSITIVE);
        let bound = query.bound().powi(2);
        let limit = |kth: Option<f64>| kth.map_or(bound, |kth| kth.min(bound)) + margin;

        let close = self.on_shortlist(query.object, among, k, limit).unwrap_or_else(|| {
            // Each lane's least is another candidate's, so k are within the k-th of those.
            let (close, _) = among.within(&self.gram, query.object, |mut least| {
                limit((k <= LANES).then(|| *least.select_nth_unstable_by(k - 1, f64::total_cmp).1))
            });
            close.into_iter().map(|(estimate, at)| (estimate, among.objects[at])).collect()
        });
        let limit = limit(close.get(k - 1).map(|kth| kth.0));
        for (estimate, candidate) in close.into_iter().take_while(|close| close.0 <= limit) {
            if !query.accept_if_within(candidate, (estimate + margin).sqrt()) {
                query.offer(candidate, exact(query.object, candidate));
            }
        }
    }

    /// The close candidates, nearest first, if the shortlist is sure to have them all.
    fn on_shortlist(
        &self,
        object: usize,
        among: &Candidates,
        k: usize,
        limit: impl Fn(Option<f64>) -> f64,
    ) -> Option<Vec<(f64, usize)>> {
        if among.objects.len() <= 2 * LANES {
            return None;
        }
        let Shortlist { listed, horizon } = self.shortlists[object].get_or_init(|| {
            let farthest = |least: [f64; LANES]| least.into_iter().fold(0.0, f64::max);
            let (mut listed, mut horizon) = self.training.within(&self.gram, object, farthest);
            // Many equal objects would otherwise make the lists as large as the matrix.
            if let Some(first_left) = listed.get(8 * LANES) {
                horizon = first_left.0.next_down();
                listed = listed[..8 * LANES].to_vec();
            }
            Shortlist { listed, horizon }
        });
        let (mut close, mut reach) = (Vec::new(), limit(None));
        for &(estimate, at) in listed {
            if estimate > reach {
                break;
            }
            let count = among.counts.get(self.training.places[at]).copied().unwrap_or(0);
            close.extend(std::iter::repeat_n((estimate, self.training.objects[at]), count));
            reach = limit(close.get(k - 1).map(|kth| kth.0));
        }
        (reach <= *horizon).then_some(close)
    }
}
