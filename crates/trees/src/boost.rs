use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use steelyard_data::{Interrupt, Seed};

use crate::ensemble::{Output, modelled_classes};
use crate::error::check_trees;
use crate::grow::{ColumnDraw, Grower, varying_columns};
use crate::split::{Rules, Splitter};
use crate::sums::{Sums, Units};
use crate::tree::Tree;
use crate::{Ensemble, Error, Training};

/// Gradient-boosted trees on the log loss.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Boost {
    /// The number of rounds. With more than two classes, each adds a tree for every class.
    pub trees: usize,
    /// The share of each tree's Newton step that is taken. `None` goes by the rows.
    pub rate: Option<f64>,
    /// The most leaves of a tree. `None` goes by the rows.
    pub leaves: Option<usize>,
}

impl Default for Boost {
    fn default() -> Self {
        Self { trees: 200, rate: None, leaves: None }
    }
}

impl Boost {
    /// Grows the trees.
    ///
    /// # Errors
    /// If a parameter is out of its range.
    pub fn fit(&self, training: &Training<'_>, seed: Seed) -> Result<Ensemble, Error> {
        Ok(self.settings(training.rows())?.fit(training, seed))
    }

    pub(crate) fn settings(&self, rows: usize) -> Result<Settings, Error> {
        let is_large = rows >= 10_000;
        let rate = self.rate.unwrap_or(if is_large { 0.05 } else { 0.025 });
        let leaves = self.leaves.unwrap_or(if is_large { 16 } else { 8 });
        check_trees(self.trees)?;
        if !(rate > 0.0 && rate <= 1.0) {
            return Err(Error::Range { name: "rate", range: "above 0 and at most 1", value: rate });
        }
        if !(2..=4096).contains(&leaves) {
            let value = leaves as f64;
            return Err(Error::Range { name: "leaves", range: "from 2 to 4096", value });
        }
        let rules = Rules {
            least_rows: 3,
            l2: 1.0,
            thresholds: if is_large { 255 } else { 2 },
            least_level_rows: 10,
            level_smoothing: 10.0,
            most_levels: 32,
        };
        Ok(Settings { trees: self.trees, rate, leaves, row_share: 0.7, column_share: 0.5, rules })
    }
}

/// The largest Newton step of a leaf, in log-odds. Heavy rows with tiny hessians would overshoot.
const LARGEST_STEP: f64 = 10.0;

/// Rows in one piece of parallel work.
const BLOCK: usize = 16_384;

/// Everything that decides a boosted fit.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) trees: usize,
    pub(crate) rate: f64,
    pub(crate) leaves: usize,
    /// The chance that a round uses a row.
    pub(crate) row_share: f64,
    /// The share of the columns that a tree may use.
    pub(crate) column_share: f64,
    pub(crate) rules: Rules,
}

impl Settings {
    pub(crate) fn fit(&self, training: &Training<'_>, seed: Seed) -> Ensemble {
        let mut random = Xoshiro256PlusPlus::from_rng(&mut seed.stream());
        let units = Units::new(training.rows(), training.class_weights.iter().sum());
        let columns = varying_columns(&training.binned);
        let draw = ColumnDraw::PerTree((columns.len() as f64 * self.column_share).ceil() as usize);
        let splitter = Splitter::new(self.rules, units);
        let mut grower = Grower::new(&training.binned, columns, draw, self.leaves, splitter);
        let largest = LARGEST_STEP;
        let leaf_value = |gradient: f64, hessian: f64| {
            self.rate * (-gradient / (hessian + self.rules.l2)).clamp(-largest, largest)
        };

        let mut loss = LogLoss::new(training, units);
        let mut sample = Vec::new();
        let mut trees = Vec::new();
        for _ in 0..self.trees {
            sample_rows(&mut sample, training.rows(), self.row_share, &mut random);
            loss.start_round();
            for class in modelled_classes(training.class_count()) {
                Interrupt::checkpoint();
                grower.grow(&sample, loss.derivatives(class), &mut random);
                let tree = grower.tree(leaf_value);
                loss.add_tree(class, &tree, &grower);
                trees.push(tree);
            }
        }
        let columns = training.binned.columns.len();
        Ensemble { columns, output: Output::LogOdds, start: loss.start, trees }
    }
}

/// Keeps each of `rows` rows with the chance `share`, to the nearest 256th.
fn sample_rows(sample: &mut Vec<u32>, rows: usize, share: f64, random: &mut Xoshiro256PlusPlus) {
    let limit = (share * 256.0).round() as u16;
    sample.resize(rows.next_multiple_of(8), 0);
    let mut kept = 0;
    for first in (0..rows as u32).step_by(8) {
        for (row, byte) in (first..).zip(random.next_u64().to_le_bytes()) {
            // Writing every row avoids a branch that cannot be predicted.
            sample[kept] = row;
            kept += usize::from(u16::from(byte) < limit);
        }
    }
    sample.truncate(kept);
    sample.truncate(sample.partition_point(|&row| (row as usize) < rows));
}

/// The training rows' current scores, and the derivatives of the log loss there.
struct LogLoss<'a> {
    training: &'a Training<'a>,
    units: Units,
    /// The score of each modelled class before any tree.
    start: Vec<f64>,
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
    fn new(training: &'a Training<'a>, units: Units) -> Self {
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

    fn start_round(&mut self) {
        if self.odds.len() > 2 {
            self.totals.clone_from(&self.odds[0]);
            for odds in &self.odds[1..] {
                self.totals.iter_mut().zip(odds).for_each(|(total, odds)| *total += odds);
            }
        }
    }

    /// Each row's gradient and hessian with respect to the score of `class`.
    fn derivatives(&mut self, class: usize) -> &[Sums] {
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
            for place in 0..sums.len() {
                let total =
                    if class_count == 2 { 1.0 + odds[place] } else { totals[rows.start + place] };
                let probability = odds[place] / total;
                let residual = probability - f64::from(classes[place] == class);
                let variance = probability * (1.0 - probability);
                sums[place] =
                    units.row(weights[place] * residual, weights[place] * damping * variance);
            }
        };
        if self.sums.len() <= BLOCK {
            fill((0, &mut self.sums));
        } else {
            self.sums.par_chunks_mut(BLOCK).enumerate().for_each(fill);
        }
        &self.sums
    }

    /// Adds `tree`, the last that `grower` grew, to the scores of `class`.
    fn add_tree(&mut self, class: usize, tree: &Tree, grower: &Grower<'_>) {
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
