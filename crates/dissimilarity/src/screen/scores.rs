use pulp::{Arch, Simd, WithSimd};

/// Candidates in a tile.
pub(super) const WIDTH: usize = 32;
/// Queries scored together: with two vectors of candidates, twelve sums that stay in registers.
pub(super) const GROUP: usize = 6;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([f32; WIDTH]);

const LOWEST: Lanes = Lanes([f32::NEG_INFINITY; WIDTH]);

/// The scores of a group of queries against a run of tiles, from which the best are taken in turn.
pub(super) struct Scores {
    arch: Arch,
    queries: Vec<[f32; GROUP]>,
    tiles: usize,
    scores: Vec<[Lanes; GROUP]>,
    /// For each query and lane, the highest score over the tiles.
    lane_best: [Lanes; GROUP],
    best: [f32; GROUP],
}

impl Scores {
    pub(super) fn new(most_tiles: usize, features: usize) -> Self {
        Self {
            arch: Arch::new(),
            queries: vec![[0.0; GROUP]; features],
            tiles: 0,
            scores: vec![[LOWEST; GROUP]; most_tiles],
            lane_best: [LOWEST; GROUP],
            best: [f32::NEG_INFINITY; GROUP],
        }
    }

    #[inline]
    pub(super) fn compute<'q>(
        &mut self,
        queries: impl Iterator<Item = &'q [f32]>,
        tiles: &[[f32; WIDTH]],
    ) {
        for (member, query) in queries.enumerate() {
            self.queries.iter_mut().zip(query).for_each(|(group, &x)| group[member] = x);
        }
        self.tiles = tiles.len() / (self.queries.len() + 1);
        self.arch.dispatch(Kernel { out: self, tiles });
    }

    /// Removes a query's highest score and gives its candidate's place, if it reaches `threshold`.
    #[inline]
    pub(super) fn take_best(&mut self, member: usize, threshold: f32) -> Option<usize> {
        let best = self.best[member];
        if best < threshold {
            return None;
        }
        let lane_best = &mut self.lane_best[member].0;
        let is_best = lane_best
            .iter()
            .enumerate()
            .fold(0_u32, |mask, (lane, &x)| mask | u32::from(x == best) << lane);
        let lane = is_best.trailing_zeros() as usize % WIDTH;
        let (mut top_tile, mut top, mut second) = (0, f32::NEG_INFINITY, f32::NEG_INFINITY);
        for (tile, scores) in self.scores[..self.tiles].iter().enumerate() {
            let score = scores[member].0[lane];
            second = higher(second, if score < top { score } else { top });
            top_tile = std::hint::select_unpredictable(score > top, tile, top_tile);
            top = higher(top, score);
        }
        self.scores[top_tile][member].0[lane] = f32::NEG_INFINITY;
        lane_best[lane] = second;
        self.best[member] = highest(*lane_best);
        Some(top_tile * WIDTH + lane)
    }
}

#[inline(always)]
fn higher(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn highest(mut lanes: [f32; WIDTH]) -> f32 {
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] = higher(lanes[lane], lanes[lane + half]);
        }
    }
    lanes[0]
}

struct Kernel<'a> {
    out: &'a mut Scores,
    tiles: &'a [[f32; WIDTH]],
}

impl WithSimd for Kernel<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Scores { queries, scores, lane_best, best, .. } = self.out;
        *lane_best = [LOWEST; GROUP];
        for (tile, scores) in self.tiles.chunks_exact(queries.len() + 1).zip(scores) {
            for first in (0..WIDTH / S::F32_LANES).step_by(2) {
                let start = S::as_simd_f32s(&tile[0]).0;
                let mut sums = [[start[first], start[first + 1]]; GROUP];
                for (lanes, group) in tile[1..].iter().zip(queries.iter()) {
                    let lanes = S::as_simd_f32s(lanes).0;
                    let (left, right) = (lanes[first], lanes[first + 1]);
                    for member in 0..GROUP {
                        let x = simd.splat_f32s(group[member]);
                        sums[member][0] = simd.mul_add_e_f32s(x, left, sums[member][0]);
                        sums[member][1] = simd.mul_add_e_f32s(x, right, sums[member][1]);
                    }
                }
                for member in 0..GROUP {
                    let scores = S::as_mut_simd_f32s(&mut scores[member].0).0;
                    let lane_best = S::as_mut_simd_f32s(&mut lane_best[member].0).0;
                    for (vector, sum) in (first..).zip(sums[member]) {
                        scores[vector] = sum;
                        lane_best[vector] = simd.max_f32s(lane_best[vector], sum);
                    }
                }
            }
        }
        for (best, lanes) in best.iter_mut().zip(lane_best) {
            *best = highest(lanes.0);
        }
    }
}
