use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use steelyard_data::{Interrupt, Progress, Seed};

use crate::ensemble::Output;
use crate::grow::{ColumnDraw, Grower, varying_columns};
use crate::loss::LogLoss;
use crate::split::{Rules, Splitter};
use crate::sums::Units;
use crate::training::modelled_classes;
use crate::tree::Tree;
use crate::{Ensemble, Training};

/// The largest Newton step of a leaf, in log-odds. Heavy rows with tiny hessians would overshoot.
const LARGEST_STEP: f64 = 10.0;

/// The fewest columns that a tree may use: of a narrow table, it needs most.
const LEAST_COLUMNS: usize = 8;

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
        let mut booster = Booster::new(*self, training, seed);
        let progress = Progress::share(1.0);
        let mut trees = Vec::new();
        for _ in 0..self.trees {
            progress.advance(1.0 / self.trees as f64);
            trees.extend(booster.round(|_| true));
        }
        Ensemble::of(training, Output::LogOdds, booster.loss.start, trees)
    }
}

/// A fit in progress.
pub(crate) struct Booster<'a> {
    settings: Settings,
    training: &'a Training<'a>,
    random: Xoshiro256PlusPlus,
    grower: Grower<'a>,
    pub(crate) loss: LogLoss<'a>,
    sample: Vec<u32>,
}

impl<'a> Booster<'a> {
    pub(crate) fn new(settings: Settings, training: &'a Training<'a>, seed: Seed) -> Self {
        let units = Units::new(training.rows(), training.class_weights.iter().sum());
        let bins = &training.binned.bins;
        let is_monotone =
            |column: usize| training.monotone.get(column).is_some_and(|&direction| direction != 0);
        let would_turn = |column: usize| {
            let difference =
                column.checked_sub(bins.cell_columns).and_then(|index| bins.differences.get(index));
            difference.is_some_and(|difference| {
                is_monotone(difference.first) || is_monotone(difference.second)
            })
        };
        let mut columns = varying_columns(&training.binned);
        columns.retain(|&column| !would_turn(column));
        let count = columns.len() as f64;
        // Among thousands of dense columns, a smaller draw has as good a split.
        let most = if training.binned.sparse().is_some() { count } else { 10.0 * count.sqrt() };
        let share = (count * settings.column_share).min(most).ceil() as usize;
        let draw = ColumnDraw::PerTree(share.max(LEAST_COLUMNS).min(columns.len()));
        let mut splitter = Splitter::new(settings.rules, units);
        splitter.monotone.clone_from(&training.monotone);
        Self {
            settings,
            training,
            random: Xoshiro256PlusPlus::from_rng(&mut seed.stream()),
            grower: Grower::new(&training.binned, columns, draw, settings.leaves, splitter),
            loss: LogLoss::new(training, units),
            sample: Vec::new(),
        }
    }

    /// Adds a tree for each modelled class, grown on a sample of the rows that `may_learn_from` allows.
    pub(crate) fn round(&mut self, may_learn_from: impl Fn(usize) -> bool) -> Vec<Tree> {
        let Settings { rate, row_share, rules, .. } = self.settings;
        let leaf_value = |gradient: f64, hessian: f64| {
            rate * (-gradient / (hessian + rules.l2)).clamp(-LARGEST_STEP, LARGEST_STEP)
        };
        sample_rows(&mut self.sample, self.training.rows(), row_share, &mut self.random);
        self.sample.retain(|&row| may_learn_from(row as usize));
        self.loss.start_round();
        let grow = |class: usize| {
            Interrupt::checkpoint();
            self.grower.grow(&self.sample, self.loss.derivatives(class), &mut self.random);
            let tree = self.grower.tree(leaf_value);
            self.loss.add_tree(class, &tree, &self.grower);
            tree
        };
        modelled_classes(self.training.class_count()).map(grow).collect()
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
