use std::borrow::Cow;

use rayon::prelude::*;
use steelyard_data::{Interrupt, Matrix, Progress};

use crate::{Error, TieOrder};

const NOBODY: usize = usize::MAX;
/// The candidates that one thread is given, for one query.
const PART: usize = 16_384;
/// The share of the remaining work that a search is reported as. Most methods make two.
const PROGRESS_SHARE: f64 = 0.5;
/// A search of fewer pairs is one of many small ones, and is not reported.
const FEWEST_REPORTED_PAIRS: usize = 50_000_000;

/// An object at some distance from a query.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Neighbour {
    /// The object's index.
    pub object: usize,
    /// The dissimilarity from the query to it.
    pub distance: f64,
    rank: usize,
}

impl Neighbour {
    /// A placeholder that every real neighbour is closer than.
    pub const FARTHEST: Self = Self { object: NOBODY, distance: f64::INFINITY, rank: usize::MAX };

    /// `object` at `distance`. Like indexing, it panics if `ties` does not cover the object.
    #[inline]
    pub fn new(object: usize, distance: f64, ties: &TieOrder) -> Self {
        Self { object, distance, rank: ties.ranks()[object] }
    }

    /// Whether it comes before `other`: by distance, and then by the tie order.
    #[inline]
    pub fn is_closer_than(&self, other: &Self) -> bool {
        self.distance < other.distance
            || (self.distance == other.distance && self.rank < other.rank)
    }
}

/// The neighbours found for each query.
#[derive(Debug, Clone, PartialEq)]
pub struct Neighbours {
    k: usize,
    found: Vec<Neighbour>,
}

impl Neighbours {
    /// The neighbours of the query at `place`, nearest first; fewer than k if candidates ran out.
    /// Like indexing, it panics past the end.
    #[inline]
    pub fn of(&self, place: usize) -> &[Neighbour] {
        let slots = &self.found[place * self.k..][..self.k];
        &slots[..slots.partition_point(|neighbour| neighbour.object != NOBODY)]
    }
}

/// A search under way. Each query has k sorted slots, at first vacant and at its limit.
#[allow(unreachable_pub, reason = "it is in a trait's signature, but only this crate may name it")]
#[derive(Debug)]
pub struct Search<'a> {
    pub(crate) queries: &'a [usize],
    pub(crate) candidates: Cow<'a, [usize]>,
    pub(crate) ties: &'a TieOrder,
    pub(crate) k: usize,
    /// Whether a query is done once its slots are full.
    pub(crate) any_will_do: bool,
    found: Vec<Neighbour>,
}

impl<'a> Search<'a> {
    pub(crate) fn within(
        queries: &'a [usize],
        candidates: &'a [usize],
        limits: &[Neighbour],
        k: usize,
        ties: &'a TieOrder,
    ) -> Result<Self, Error> {
        if limits.len() != queries.len() {
            return Err(Error::Length {
                what: "limits",
                expected: queries.len(),
                found: limits.len(),
            });
        }
        let k = k.min(candidates.len());
        let vacant =
            |limit: &Neighbour| std::iter::repeat_n(Neighbour { object: NOBODY, ..*limit }, k);
        let found = limits.iter().flat_map(vacant).collect();
        Ok(Self { queries, candidates: candidates.into(), ties, k, any_will_do: false, found })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub(crate) fn finish(self) -> Neighbours {
        Neighbours { k: self.k, found: self.found }
    }

    /// Shares the queries among the threads, at most `most` at a time.
    pub(crate) fn in_batches(&mut self, most: usize, work: impl Fn(Vec<Query<'_>>) + Sync) {
        let worth_a_thread = 200_000 / self.candidates.len() + 1;
        let even = self.queries.len().div_ceil(4 * rayon::current_num_threads());
        let size = even.max(worth_a_thread).next_multiple_of(6).min(most);
        let (ties, k, any_will_do) = (self.ties, self.k, self.any_will_do);
        let count = self.queries.len();
        let is_long = count.saturating_mul(self.candidates.len()) >= FEWEST_REPORTED_PAIRS;
        let progress = Progress::share(if is_long { PROGRESS_SHARE } else { 0.0 });
        let batches = self.queries.par_chunks(size).zip(self.found.par_chunks_mut(size * k));
        batches.with_max_len(1).for_each(|(objects, found)| {
            Interrupt::checkpoint();
            let query = |(&object, slots)| Query { object, slots, ties, any_will_do };
            work(objects.iter().zip(found.chunks_exact_mut(k)).map(query).collect());
            progress.advance(objects.len() as f64 / count as f64);
        });
    }

    /// Shares the candidates among the threads, for a search with too few queries to share.
    pub(crate) fn by_parts(&mut self, work: impl Fn(&mut Query<'_>, &[usize]) + Sync) {
        let (ties, any_will_do) = (self.ties, self.any_will_do);
        for (&object, slots) in self.queries.iter().zip(self.found.chunks_exact_mut(self.k)) {
            let in_part = |candidates: &[usize]| {
                let mut slots = slots.to_vec();
                work(&mut Query { object, slots: &mut slots, ties, any_will_do }, candidates);
                slots
            };
            let parts: Vec<Vec<Neighbour>> =
                self.candidates.par_chunks(PART).map(in_part).collect();
            let mut query = Query { object, slots, ties, any_will_do };
            for found in parts.iter().flatten().filter(|found| found.object != NOBODY) {
                query.offer(found.object, found.distance);
            }
        }
    }

    /// Every query meets every candidate, with nothing prepared.
    pub(crate) fn by_pairs(&mut self, between: impl Fn(usize, usize) -> f64 + Sync) {
        let candidates = self.candidates.clone();
        self.in_batches(1, |queries| {
            for mut query in queries {
                for &candidate in candidates.iter() {
                    query.offer(candidate, between(query.object, candidate));
                }
            }
        });
    }

    /// The plain search: every open query meets every candidate, a block at a time.
    pub(crate) fn by_blocks(&mut self, block_of: impl Fn(&[usize], &[usize]) -> Matrix + Sync) {
        let candidates = self.candidates.clone();
        self.in_batches(256, |mut open| {
            for chunk in candidates.chunks(256) {
                let objects: Vec<usize> = open.iter().map(|query| query.object).collect();
                let block = block_of(&objects, chunk);
                for (place, query) in open.iter_mut().enumerate() {
                    for (&candidate, &distance) in chunk.iter().zip(block.row(place)) {
                        query.offer(candidate, distance);
                    }
                }
                open.retain(|query| !query.is_done());
                if open.is_empty() {
                    break;
                }
            }
        });
    }
}

/// One query's part of a search.
pub(crate) struct Query<'a> {
    pub(crate) object: usize,
    slots: &'a mut [Neighbour],
    ties: &'a TieOrder,
    any_will_do: bool,
}

impl Query<'_> {
    /// The distance beyond which a candidate is of no interest.
    #[inline]
    pub(crate) fn bound(&self) -> f64 {
        self.slots[self.slots.len() - 1].distance
    }

    #[inline]
    pub(crate) fn is_done(&self) -> bool {
        self.any_will_do && self.slots[self.slots.len() - 1].object != NOBODY
    }

    /// Where only a count is wanted, an upper bound on the distance can stand in for it.
    #[inline]
    pub(crate) fn accept_if_within(&mut self, object: usize, at_most: f64) -> bool {
        let is_settled = self.any_will_do && (self.is_done() || at_most < self.bound());
        if is_settled {
            self.offer(object, at_most);
        }
        is_settled
    }

    #[inline]
    pub(crate) fn offer(&mut self, object: usize, distance: f64) {
        if distance > self.bound() || object == self.object {
            return;
        }
        let neighbour = Neighbour::new(object, distance, self.ties);
        let mut place = self.slots.len() - 1;
        if neighbour.is_closer_than(&self.slots[place]) {
            while place > 0 && neighbour.is_closer_than(&self.slots[place - 1]) {
                self.slots[place] = self.slots[place - 1];
                place -= 1;
            }
            self.slots[place] = neighbour;
        }
    }
}
