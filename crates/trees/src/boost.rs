use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use steelyard_data::{Interrupt, Progress, Seed};

use crate::ensemble::{Output, modelled_classes};
use crate::error::check_trees;
use crate::grow::{ColumnDraw, Grower, varying_columns};
use crate::loss::LogLoss;
use crate::split::{Rules, Splitter};
use crate::sums::Units;
use crate::training::{peak_bytes, threads_for};
use crate::{Ensemble, Error, PARALLEL_ROWS, Training};

/// Gradient-boosted trees on the log loss.
///
/// Each tree sees 70% of the rows, and half the columns but at least 8. A leaf has at least 3 rows,
/// and an L2 penalty of 1 in units of weight, so weights should average about 1 unless they count
/// copies.
///
/// More rows support more detail. With s = (rows / 4,000)^¼, held between 1 and 4, the default rate
/// is 0.025 s and a tree has 8 s leaves. A node tries 2 s² thresholds in a column, evenly spaced
/// from a random start, which fits smoother functions than trying them all.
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
        let settings = self.settings(training)?;
        if training.rows() < PARALLEL_ROWS {
            return Ok(settings.fit(training, seed));
        }
        // Entering the pool once spares each of many short parallel steps a hand-over to it.
        Ok(rayon::scope(|_| settings.fit(training, seed)))
    }

    /// About the most bytes that binning and a two-class fit hold at once, beside the cells.
    pub fn peak_bytes(&self, rows: usize, columns: usize) -> f64 {
        let parts = if threads_for(rows) > 1 { threads_for(rows) } else { 0 };
        peak_bytes(rows, columns, self.leaves_for(rows).min(rows) + parts)
    }

    fn leaves_for(&self, rows: usize) -> usize {
        self.leaves.unwrap_or((8.0 * detail(rows)).round() as usize)
    }

    pub(crate) fn settings(&self, training: &Training<'_>) -> Result<Settings, Error> {
        let size = detail(training.rows());
        let rate = self.rate.unwrap_or(0.025 * size);
        let leaves = self.leaves_for(training.rows());
        check_trees(self.trees)?;
        if !(rate > 0.0 && rate <= 1.0) {
            return Err(Error::Range { name: "rate", range: "above 0 and at most 1", value: rate });
        }
        if !(2..=4096).contains(&leaves) {
            let value = leaves as f64;
            return Err(Error::Range { name: "leaves", range: "from 2 to 4096", value });
        }
        // A few heavy rows make chance gains larger, by this factor.
        let squares: f64 = training.weights.iter().map(|weight| weight * weight).sum();
        let dispersion = squares / training.class_weights.iter().sum::<f64>();
        let rules = Rules {
            least_rows: 3,
            l2: 1.0,
            thresholds: (2.0 * size * size).round() as usize,
            level_cost: dispersion,
        };
        Ok(Settings { trees: self.trees, rate, leaves, row_share: 0.7, column_share: 0.5, rules })
    }
}

/// The s of [`Boost`]'s description.
fn detail(rows: usize) -> f64 {
    (rows as f64 / 4000.0).sqrt().sqrt().clamp(1.0, 4.0)
}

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
        let mut random = Xoshiro256PlusPlus::from_rng(&mut seed.stream());
        let units = Units::new(training.rows(), training.class_weights.iter().sum());
        let columns = varying_columns(&training.binned);
        let share = (columns.len() as f64 * self.column_share).ceil() as usize;
        let draw = ColumnDraw::PerTree(share.max(LEAST_COLUMNS).min(columns.len()));
        let splitter = Splitter::new(self.rules, units);
        let mut grower = Grower::new(&training.binned, columns, draw, self.leaves, splitter);
        let leaf_value = |gradient: f64, hessian: f64| {
            self.rate * (-gradient / (hessian + self.rules.l2)).clamp(-LARGEST_STEP, LARGEST_STEP)
        };

        let mut loss = LogLoss::new(training, units);
        let mut sample = Vec::new();
        let mut trees = Vec::new();
        let progress = Progress::share(1.0);
        for _ in 0..self.trees {
            progress.advance(1.0 / self.trees as f64);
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
        Ensemble {
            columns: training.binned.bins.cell_columns(),
            differences: training.binned.bins.differences.to_vec(),
            output: Output::LogOdds,
            start: loss.start,
            trees,
        }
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
