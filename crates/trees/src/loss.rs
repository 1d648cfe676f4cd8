//! The log loss that boosting lowers.

use rayon::prelude::*;

use crate::grow::Grower;
use crate::sums::{Sums, Units};
use crate::training::modelled_classes;
use crate::tree::Tree;
use crate::{PARALLEL_ROWS, Training};

/// Rows in one piece of parallel work.
const BLOCK: usize = PARALLEL_ROWS;

/// The training rows' current scores, and the derivatives of the log loss there.
pub(crate) struct LogLoss<'a> {
    training: &'a Training<'a>,
    units: Units,
    /// The score of each modelled class before any tree.
    pub(crate) start: Vec<f64>,
    /// For each class, the exponential of each row's score. A tree multiplies these, which takes
    /// one exponential for each leaf and not for each row.
    odds: Vec<Vec<f64>>,
    /// With more than two classes, each row's sum of `odds` at the start of the round.
    totals: Vec<f64>,
    sums: Vec<Sums>,
    /// Each row's leaf in the last tree.
    leaves: Vec<u16>,
    /// The exponential of the value of each node of the last tree.
    factors: Vec<f64>,
}

impl<'a> LogLoss<'a> {
    pub(crate) fn new(training: &'a Training<'a>, units: Units) -> Self {
        let (rows, weights) = (training.rows(), &training.class_weights);
        let reference = if weights.len() == 2 { weights[0] } else { weights.iter().sum() };
        let mut odds = vec![Vec::new(); weights.len()];
        let mut start = Vec::new();
        for class in modelled_classes(weights.len()) {
            let prior = (weights[class] / reference).clamp(1e-15, 1e15);
            odds[class] = vec![prior; rows];
            start.push(prior.ln());
        }
        let (sums, leaves) = (vec![Sums::default(); rows], vec![0; rows]);
        Self { training, units, start, odds, totals: Vec::new(), sums, leaves, factors: Vec::new() }
    }

    pub(crate) fn start_round(&mut self) {
        if self.odds.len() > 2 {
            self.totals.clone_from(&self.odds[0]);
            for odds in &self.odds[1..] {
                self.totals.iter_mut().zip(odds).for_each(|(total, odds)| *total += odds);
            }
        }
    }

    /// Each row's gradient and hessian with respect to the score of `class`.
    pub(crate) fn derivatives(&mut self, class: usize) -> &[Sums] {
        let class_count = self.odds.len();
        // The softmax has one score more than it needs, so each takes a shorter step (Friedman, 2001).
        let damping =
            if class_count == 2 { 1.0 } else { class_count as f64 / (class_count - 1) as f64 };
        let (units, totals) = (self.units, &self.totals);
        let fill = |(block, sums): (usize, &mut [Sums])| {
            let rows = block * BLOCK..block * BLOCK + sums.len();
            let odds = &self.odds[class][rows.clone()];
            let classes = &self.training.classes[rows.clone()];
            let weights = &self.training.weights[rows.clone()];
            let derive = move |probability: f64, of_row: usize, weight: f64| {
                let residual = probability - if of_row == class { 1.0 } else { 0.0 };
                units.row(weight * residual, weight * damping * probability * (1.0 - probability))
            };
            if class_count == 2 {
                for place in 0..sums.len() {
                    sums[place] =
                        derive(odds[place] / (1.0 + odds[place]), classes[place], weights[place]);
                }
            } else {
                let totals = &totals[rows];
                for place in 0..sums.len() {
                    sums[place] =
                        derive(odds[place] / totals[place], classes[place], weights[place]);
                }
            }
        };
        if self.sums.len() <= BLOCK {
            fill((0, &mut self.sums));
        } else {
            self.sums.par_chunks_mut(BLOCK).enumerate().for_each(fill);
        }
        &self.sums
    }

    /// The log loss of each of `rows`, times its weight.
    pub(crate) fn of_rows(&self, rows: &[usize]) -> Vec<f64> {
        let odds = |class: usize, row: usize| self.odds[class].get(row).copied().unwrap_or(1.0);
        let of_row = |&row: &usize| {
            let total: f64 = (0..self.odds.len()).map(|class| odds(class, row)).sum();
            self.training.weights[row] * (total / odds(self.training.classes[row], row)).ln()
        };
        rows.iter().map(of_row).collect()
    }

    /// Adds `tree`, the last that `grower` grew, to the scores of `class`.
    pub(crate) fn add_tree(&mut self, class: usize, tree: &Tree, grower: &Grower<'_>) {
        self.factors.clear();
        self.factors.extend(tree.nodes.iter().map(|node| node.value().map_or(1.0, f64::exp)));
        let factors = &self.factors;
        let update = |(block, (odds, leaves)): (usize, (&mut [f64], &mut [u16]))| {
            grower.find_leaves(block * BLOCK, leaves);
            for (odds, &leaf) in odds.iter_mut().zip(&*leaves) {
                *odds = (*odds * factors[usize::from(leaf)]).clamp(1e-150, 1e150);
            }
        };
        let (odds, leaves) = (&mut self.odds[class], &mut self.leaves);
        if odds.len() <= BLOCK {
            update((0, (odds, leaves)));
        } else {
            odds.par_chunks_mut(BLOCK)
                .zip(leaves.par_chunks_mut(BLOCK))
                .enumerate()
                .for_each(update);
        }
    }
}
