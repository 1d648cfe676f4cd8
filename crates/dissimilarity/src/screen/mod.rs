//! Euclidean search through a single-precision screen.
//!
//! ‖a − b‖² = ‖a‖² + ‖b‖² − 2 a·b turns distances into one fused multiply-add a feature. With the
//! squared lengths shrunk by a bound on the rounding error, the result is never above the true
//! distance, so it can only rule candidates out; whatever it lets through is measured exactly.

mod scores;

use rayon::prelude::*;
use steelyard_data::{Interrupt, MatrixView};

use self::scores::{GROUP, Scores, WIDTH};
use crate::Measure;
use crate::kernel::distance;
use crate::search::{Query, Search};

/// The size to which the largest feature is scaled: far from both overflow and underflow in f32.
const HEADROOM: f64 = 1e12;
/// Covers whatever underflows in f32 after that scaling.
const UNDERFLOW: f64 = 1e-25;
/// Candidates near the centre that are tried first when any close ones will do.
const HUBS: usize = 512;

pub(crate) struct Screen<'a> {
    features: MatrixView<'a>,
    measure: Measure,
    centre: Vec<f64>,
    scale: f64,
    /// One less the relative error bound.
    shrink: f64,
    candidates: Vec<usize>,
    /// For each tile: −½ ‖b‖² of its candidates, then each of their features.
    tiles: Vec<[f32; WIDTH]>,
    tiles_at_a_time: usize,
}

impl<'a> Screen<'a> {
    /// Queries that pass over the candidates together, and so share the trips to memory.
    pub(crate) const BATCH: usize = 256 * GROUP;

    /// `None` where the screen does not apply or would not pay.
    pub(crate) fn new(
        features: MatrixView<'a>,
        measure: Measure,
        largest: f64,
        search: &Search<'_>,
    ) -> Option<Self> {
        let width = features.columns();
        let applies = matches!(measure, Measure::Euclidean | Measure::Cosine)
            && (1..100_000).contains(&width);
        // Picking out the best scores one by one pays only while few are wanted.
        if !applies || largest < 1e-100 || search.k > 64 {
            return None;
        }
        let mut screen = Self {
            features,
            measure,
            centre: sample_median(features, &search.candidates),
            scale: HEADROOM / largest,
            shrink: 1.0 - (width + 8) as f64 * 2.0 * f64::from(f32::EPSILON),
            candidates: search.candidates.to_vec(),
            tiles: Vec::new(),
            tiles_at_a_time: if search.any_will_do { 8 } else { 32 },
        };
        if search.any_will_do && screen.candidates.len() > 4 * HUBS {
            screen.order_for_early_finds(search);
        }
        screen.tiles = screen.packed();
        Some(screen)
    }

    /// In many dimensions central rows are near everything, so they go first. The rest are
    /// shuffled, lest a sorted file keep a query's neighbours until last.
    fn order_for_early_finds(&mut self, search: &Search<'_>) {
        let from_centre = |&object: &usize| {
            (
                distance(Measure::Euclidean, self.features.row(object), &self.centre),
                search.ties.ranks()[object],
                object,
            )
        };
        let mut order: Vec<_> = self.candidates.par_iter().map(from_centre).collect();
        let (hubs, _, rest) = order.select_nth_unstable_by(HUBS, |a, b| a.0.total_cmp(&b.0));
        hubs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        rest.par_sort_unstable_by_key(|entry| entry.1);
        self.candidates = order.into_iter().map(|entry| entry.2).collect();
    }

    fn packed(&self) -> Vec<[f32; WIDTH]> {
        let stride = self.features.columns() + 1;
        let mut tiles = vec![[0.0; WIDTH]; self.candidates.len().div_ceil(WIDTH) * stride];
        let parts = tiles.par_chunks_mut(stride).zip(self.candidates.par_chunks(WIDTH));
        parts.with_min_len(128).for_each(|(tile, candidates)| {
            let mut narrow = vec![0.0; stride - 1];
            tile[0] = [f32::NEG_INFINITY; WIDTH];
            for (lane, &candidate) in candidates.iter().enumerate() {
                tile[0][lane] = -self.narrow(candidate, &mut narrow) as f32;
                tile[1..].iter_mut().zip(&narrow).for_each(|(lanes, &x)| lanes[lane] = x);
            }
        });
        tiles
    }

    /// Writes an object's centred, scaled features and gives half their shrunken squared length.
    #[inline]
    fn narrow(&self, object: usize, out: &mut [f32]) -> f64 {
        let mut square = 0.0;
        for ((out, x), centre) in out.iter_mut().zip(self.features.row(object)).zip(&self.centre) {
            let value = (x - centre) * self.scale;
            *out = value as f32;
            square += value * value;
        }
        0.5 * self.shrink * square
    }

    /// The score a·b − ½ ‖b‖² below which a candidate is surely beyond the query's bound.
    #[inline]
    fn threshold(&self, query: &Query<'_>, half_square: f64) -> f32 {
        let half_bound = match self.measure {
            Measure::Cosine => query.bound() * self.scale * self.scale,
            _ => 0.5 * (query.bound() * self.scale).powi(2),
        };
        ((half_square - half_bound - UNDERFLOW) as f32).next_down().max(f32::MIN)
    }

    pub(crate) fn scan(&self, mut queries: Vec<Query<'_>>) {
        let width = self.features.columns();
        let mut narrow = vec![0.0; queries.len() * width];
        let outs = narrow.chunks_exact_mut(width);
        let halves: Vec<f64> =
            queries.iter().zip(outs).map(|(query, out)| self.narrow(query.object, out)).collect();
        let mut open: Vec<usize> = (0..queries.len()).collect();
        let mut scores = Scores::new(self.tiles_at_a_time, width);
        let chunks = self.tiles.chunks(self.tiles_at_a_time * (width + 1));
        for (tiles, candidates) in chunks.zip(self.candidates.chunks(self.tiles_at_a_time * WIDTH))
        {
            Interrupt::checkpoint();
            for group in open.chunks(GROUP) {
                scores.compute(group.iter().map(|&place| &narrow[place * width..][..width]), tiles);
                for (member, &place) in group.iter().enumerate() {
                    let query = &mut queries[place];
                    let row = self.features.row(query.object);
                    // Best first, so that the bound is tight after the fewest exact distances.
                    while !query.is_done()
                        && let Some(best) =
                            scores.take_best(member, self.threshold(query, halves[place]))
                    {
                        let candidate = candidates[best];
                        query.offer(
                            candidate,
                            distance(self.measure, row, self.features.row(candidate)),
                        );
                    }
                }
            }
            open.retain(|&place| !queries[place].is_done());
            if open.is_empty() {
                break;
            }
        }
    }
}

/// A centre that an outlier cannot drag away, which would blunt the screen for every other row.
fn sample_median(features: MatrixView<'_>, rows: &[usize]) -> Vec<f64> {
    // A median of every row of a small table would cost more than the search.
    let step = (rows.len() / 255 + 1).max(32);
    let sample: Vec<&[f64]> = rows.iter().step_by(step).map(|&row| features.row(row)).collect();
    let median = |column: usize| {
        let mut values: Vec<f64> = sample.iter().map(|row| row[column]).collect();
        *values.select_nth_unstable_by(sample.len() / 2, f64::total_cmp).1
    };
    (0..features.columns()).map(median).collect()
}
