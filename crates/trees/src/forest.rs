use rand::SeedableRng;
use rand::distr::Distribution;
use rand::rngs::Xoshiro256PlusPlus;
use rand_distr::weighted::WeightedAliasIndex;
use rayon::prelude::*;
use steelyard_data::{Interrupt, Progress, Seed};

use crate::ensemble::Output;
use crate::error::check_trees;
use crate::grow::{ColumnDraw, Grower, varying_columns};
use crate::split::{Rules, Splitter};
use crate::sums::{Sums, Units};
use crate::training::modelled_classes;
use crate::training::{peak_bytes, threads_for};
use crate::tree::Tree;
use crate::{Ensemble, Error, PARALLEL_ROWS, Training};

/// The share of a smooth forest's leaf that is the class's share of all the rows.
const SHRINKAGE: f64 = 0.03;

const RULES: Rules = Rules { least_rows: 2, l2: 0.0, thresholds: 4, level_cost: 1.0 };

/// A random forest: deep trees on bootstrap samples, split by Gini impurity on √columns columns.
///
/// A node tries four thresholds in a column, evenly spaced from a random start. A leaf has at least
/// two distinct rows, and a tree at most 1,024 leaves. Rows are drawn in proportion to their
/// weights. With more than two classes, each sample grows one tree for each class against the rest.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Forest {
    /// The number of samples.
    pub trees: usize,
    /// Whether a sample has as many rows of each class as the smallest class has.
    pub balanced: bool,
    /// Whether a leaf has at least 5 rows and is drawn towards the classes' shares, and a tree has at
    /// most 256. Its log-odds are then fit to be averaged with another model's.
    pub smooth: bool,
}

impl Default for Forest {
    fn default() -> Self {
        Self { trees: 200, balanced: false, smooth: false }
    }
}

impl Forest {
    /// Grows the trees.
    ///
    /// # Errors
    /// If the number of trees is out of its range.
    pub fn fit(&self, training: &Training<'_>, seed: Seed) -> Result<Ensemble, Error> {
        check_trees(self.trees)?;
        // A node reads a few columns of its own, which needs every code at hand.
        let training = &*training.with_dense_codes();
        let strata = self.strata(training);
        let new_worker = || Worker::new(training, &strata, self.smooth);
        let progress = Progress::share(1.0);
        let grow = |worker: &mut Worker<'_>, round: usize| {
            progress.advance(1.0 / self.trees as f64);
            worker.grow(seed.numbered(round))
        };
        let rounds: Vec<Vec<Tree>> = if training.rows() < PARALLEL_ROWS {
            let mut worker = new_worker();
            (0..self.trees).map(|round| grow(&mut worker, round)).collect()
        } else {
            (0..self.trees).into_par_iter().map_init(new_worker, grow).collect()
        };
        let output = if self.smooth { Output::Shares } else { Output::Votes };
        let start = vec![0.0; modelled_classes(training.class_count()).len()];
        Ok(Ensemble::of(training, output, start, rounds.into_iter().flatten().collect()))
    }

    /// About the most bytes that binning and growing hold at once, beside the cells and the trees.
    pub fn peak_bytes(&self, rows: usize, columns: usize) -> f64 {
        /// What each thread keeps for a row.
        const WORKER_BYTES: f64 = 32.0;
        peak_bytes(rows, columns, threads_for(rows))
            + WORKER_BYTES * rows as f64 * threads_for(rows) as f64
    }

    fn strata(&self, training: &Training<'_>) -> Vec<Stratum> {
        let mut groups = vec![Vec::new(); training.class_count()];
        for (row, &class) in training.classes.iter().enumerate() {
            groups[if self.balanced { class } else { 0 }].push(row);
        }
        groups.retain(|rows| !rows.is_empty());
        let draws = groups.iter().map(Vec::len).min().unwrap_or(0);
        let stratum = |rows: Vec<usize>| {
            let weights = rows.iter().map(|&row| training.weights[row]).collect();
            let chances =
                WeightedAliasIndex::new(weights).expect("weights are positive and bounded");
            Stratum { rows, chances, draws }
        };
        groups.into_iter().map(stratum).collect()
    }
}

/// Rows from which every sample draws a fixed number, with replacement.
struct Stratum {
    rows: Vec<usize>,
    chances: WeightedAliasIndex<f64>,
    draws: usize,
}

/// The buffers with which one thread grows trees.
struct Worker<'a> {
    training: &'a Training<'a>,
    strata: &'a [Stratum],
    units: Units,
    shrinkage: f64,
    grower: Grower<'a>,
    /// How often each row is in the current sample.
    copies: Vec<u32>,
    /// The distinct rows of the current sample.
    sample: Vec<u32>,
    sums: Vec<Sums>,
}

impl<'a> Worker<'a> {
    fn new(training: &'a Training<'a>, strata: &'a [Stratum], is_smooth: bool) -> Self {
        let rows = training.rows();
        let units = Units::new(rows, rows as f64);
        let columns = varying_columns(&training.binned);
        let draw = ColumnDraw::PerNode(columns.len().isqrt());
        let (least_rows, most_leaves, shrinkage) =
            if is_smooth { (5, 256, SHRINKAGE) } else { (2, 1024, 0.0) };
        let splitter = Splitter::new(Rules { least_rows, ..RULES }, units);
        let grower = Grower::new(&training.binned, columns, draw, most_leaves, splitter);
        let (copies, sums) = (vec![0; rows], vec![Sums::default(); rows]);
        Self { training, strata, units, shrinkage, grower, copies, sample: Vec::new(), sums }
    }

    /// Draws one sample, and grows a tree on it for each modelled class.
    fn grow(&mut self, seed: Seed) -> Vec<Tree> {
        let mut random = Xoshiro256PlusPlus::from_rng(&mut seed.stream());
        self.copies.fill(0);
        for stratum in self.strata {
            for _ in 0..stratum.draws {
                self.copies[stratum.rows[stratum.chances.sample(&mut random)]] += 1;
            }
        }
        self.sample.clear();
        self.sample
            .extend((0..self.copies.len() as u32).filter(|&row| self.copies[row as usize] > 0));

        let grow_tree = |class: usize| {
            Interrupt::checkpoint();
            for &row in &self.sample {
                let row = row as usize;
                let copies = f64::from(self.copies[row]);
                let in_class = f64::from(self.training.classes[row] == class);
                self.sums[row] = self.units.row(copies * in_class, copies);
            }
            self.grower.grow(&self.sample, &self.sums, &mut random);
            let weights = &self.training.class_weights;
            let usual = weights[class] / weights.iter().sum::<f64>();
            self.grower.tree(|in_class, all| {
                (1.0 - self.shrinkage) * in_class / all + self.shrinkage * usual
            })
        };
        modelled_classes(self.training.class_count()).map(grow_tree).collect()
    }
}
