//! Dividing training rows into parts, for what a fit learns from its own left-out rows.

use std::collections::HashMap;

use rand::seq::SliceRandom;
use steelyard_data::Seed;

use crate::Problem;

const PARTS: usize = 5;

/// The part of each of `rows`. A group is in one part, and with times the parts follow each other.
/// Otherwise each class is dealt evenly, from the first part on.
pub(crate) fn parts(problem: &Problem<'_>, rows: &[usize], seed: Seed) -> Vec<u8> {
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.shuffle(&mut seed.named("parts").stream());
    match problem.times {
        Some(times) => order.sort_by(|&a, &b| times[rows[a]].total_cmp(&times[rows[b]])),
        None => order.sort_by_key(|&index| problem.class_of(rows[index])),
    }
    let mut parts = vec![0; rows.len()];
    let mut of_group = HashMap::new();
    let mut dealt = 0;
    for (rank, index) in order.into_iter().enumerate() {
        let mut next = || {
            dealt += 1;
            (if problem.times.is_some() { rank * PARTS / rows.len() } else { (dealt - 1) % PARTS })
                as u8
        };
        parts[index] = match problem.groups {
            Some(groups) => *of_group.entry(groups[rows[index]]).or_insert_with(next),
            None => next(),
        };
    }
    parts
}
