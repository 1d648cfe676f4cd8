//! Exact distances, one pair or one tile at a time.
//!
//! Both add the features in the same order and never fuse a multiply with an add, so they agree
//! bit for bit with each other and on every CPU.

use steelyard_data::MatrixView;
use steelyard_linalg::vectorised;

use crate::Measure;

/// Candidates in a tile: the vector lanes run across them.
pub(crate) const TILE: usize = 32;
/// In rows longer than this, the lanes run along the row instead.
const LONG: usize = 96;
const LANES: usize = 32;

/// A measure as a running total over the features.
trait Total {
    fn term(gap: f64) -> f64 {
        gap.abs()
    }

    #[inline(always)]
    fn join(total: f64, term: f64) -> f64 {
        total + term
    }

    #[inline(always)]
    fn finish(total: f64) -> f64 {
        total
    }
}

struct Sum;
struct Largest;
/// Half the squared distance between unit rows is their cosine distance.
struct Squares<const HALF: bool>;

impl Total for Sum {}

impl Total for Largest {
    #[inline(always)]
    fn join(total: f64, term: f64) -> f64 {
        if term > total { term } else { total }
    }
}

impl<const HALF: bool> Total for Squares<HALF> {
    #[inline(always)]
    fn term(gap: f64) -> f64 {
        gap * gap
    }

    #[inline(always)]
    fn finish(total: f64) -> f64 {
        if HALF { 0.5 * total } else { total.sqrt() }
    }
}

macro_rules! for_measure {
    ($measure:expr, $function:ident($($argument:expr),*)) => {
        match $measure {
            Measure::Euclidean => $function::<Squares<false>>($($argument),*),
            Measure::Cosine => $function::<Squares<true>>($($argument),*),
            // The last two are then divided by the rows' totals.
            Measure::Manhattan | Measure::Gower | Measure::BrayCurtis | Measure::Jaccard => $function::<Sum>($($argument),*),
            Measure::Chebyshev => $function::<Largest>($($argument),*),
        }
    };
}

#[inline(always)]
pub(crate) fn distance(measure: Measure, left: &[f64], right: &[f64]) -> f64 {
    for_measure!(measure, pair(left, right))
}

/// Whether two rows are farther apart than `bound`, by a total that is summed in vector lanes and
/// so differs from the exact one by rounding. It may answer no for rows that are.
#[inline(always)]
pub(crate) fn is_surely_beyond(measure: Measure, left: &[f64], right: &[f64], bound: f64) -> bool {
    const ROUNDING: f64 = 1.0 + 1e-9;
    match measure {
        Measure::Euclidean => {
            in_lanes::<Squares<false>>(left, right) > ROUNDING * bound * bound + f64::MIN_POSITIVE
        }
        Measure::Manhattan | Measure::Gower => in_lanes::<Sum>(left, right) > ROUNDING * bound,
        Measure::Chebyshev => in_lanes::<Largest>(left, right) > bound,
        Measure::Cosine | Measure::BrayCurtis | Measure::Jaccard => false,
    }
}

#[inline(always)]
fn in_lanes<T: Total>(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_tail), (right, right_tail)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let tail =
        left_tail.iter().zip(right_tail).fold(0.0, |total, (a, b)| T::join(total, T::term(a - b)));
    if left.is_empty() {
        return tail;
    }
    let mut totals = [0.0; 8];
    for (a, b) in left.iter().zip(right) {
        for lane in 0..8 {
            totals[lane] = T::join(totals[lane], T::term(a[lane] - b[lane]));
        }
    }
    let halves: [f64; 4] = std::array::from_fn(|lane| T::join(totals[lane], totals[lane + 4]));
    T::join(tail, T::join(T::join(halves[0], halves[2]), T::join(halves[1], halves[3])))
}

#[inline(always)]
fn pair<T: Total>(left: &[f64], right: &[f64]) -> f64 {
    if left.len() > LONG {
        return long_pair::<T>(left, right);
    }
    T::finish(left.iter().zip(right).fold(0.0, |total, (a, b)| T::join(total, T::term(a - b))))
}

fn long_pair<T: Total>(left: &[f64], right: &[f64]) -> f64 {
    vectorised(
        #[inline(always)]
        || {
            let ((left, left_tail), (right, right_tail)) =
                (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
            let mut totals = [0.0; LANES];
            for (a, b) in left.iter().zip(right) {
                for lane in 0..LANES {
                    totals[lane] = T::join(totals[lane], T::term(a[lane] - b[lane]));
                }
            }
            let tail = left_tail.iter().zip(right_tail).map(|(a, b)| T::term(a - b));
            T::finish(totals.into_iter().chain(tail).fold(0.0, T::join))
        },
    )
}

/// Candidates laid out for the tile kernel.
pub(crate) struct Tiles<'a> {
    features: MatrixView<'a>,
    measure: Measure,
    candidates: &'a [usize],
    /// For each tile and feature, that feature of the tile's candidates. Empty for long rows.
    packed: Vec<[f64; TILE]>,
}

impl<'a> Tiles<'a> {
    pub(crate) fn new(features: MatrixView<'a>, measure: Measure, candidates: &'a [usize]) -> Self {
        let width = if features.columns() > LONG { 0 } else { features.columns() };
        let mut packed = vec![[0.0; TILE]; candidates.len().div_ceil(TILE) * width];
        for (place, &candidate) in candidates.iter().enumerate() {
            let tile = &mut packed[place / TILE * width..][..width];
            tile.iter_mut()
                .zip(features.row(candidate))
                .for_each(|(lanes, &x)| lanes[place % TILE] = x);
        }
        Self { features, measure, candidates, packed }
    }

    /// Calls `take(query's place, first candidate's place, distances)` for each query and each
    /// tile from the one that holds the candidate at `start`.
    pub(crate) fn visit(
        &self,
        queries: &[usize],
        start: usize,
        take: impl FnMut(usize, usize, &[f64]),
    ) {
        for_measure!(self.measure, visit(self, queries, start, take));
    }
}

fn visit<T: Total>(
    tiles: &Tiles<'_>,
    queries: &[usize],
    start: usize,
    mut take: impl FnMut(usize, usize, &[f64]),
) {
    let (features, width) = (tiles.features, tiles.features.columns());
    vectorised(
        #[inline(always)]
        || {
            for (tile, candidates) in tiles.candidates.chunks(TILE).enumerate().skip(start / TILE) {
                for (place, &query) in queries.iter().enumerate() {
                    let query = features.row(query);
                    let distances = if width > LONG {
                        let at = |lane| {
                            candidates
                                .get(lane)
                                .map_or(0.0, |&to| long_pair::<T>(query, features.row(to)))
                        };
                        std::array::from_fn(at)
                    } else {
                        across::<T>(query, &tiles.packed[tile * width..][..width])
                    };
                    take(place, tile * TILE, &distances[..candidates.len()]);
                }
            }
        },
    );
}

#[inline(always)]
fn across<T: Total>(query: &[f64], tile: &[[f64; TILE]]) -> [f64; TILE] {
    let mut totals = [0.0; TILE];
    for (x, lanes) in query.iter().zip(tile) {
        for lane in 0..TILE {
            totals[lane] = T::join(totals[lane], T::term(x - lanes[lane]));
        }
    }
    for total in &mut totals {
        *total = T::finish(*total);
    }
    totals
}
