//! The parameters of boosting, and finding those that are not given.

use steelyard_data::{Progress, Seed};

use crate::boost::{Booster, Settings};
use crate::error::check_trees;
use crate::levels::{Combinations, chosen_combinations, with_statistics};
use crate::split::Rules;
use crate::training::{PARTS, peak_bytes, threads_for};
use crate::{Ensemble, Error, PARALLEL_ROWS, Training};

/// The rounds of a fit that is not sized.
const USUAL_TREES: usize = 200;
/// A fit is sized if the held-out part has this many rows outside the commonest class.
const LEAST_HELD_OUT: usize = 40;
/// The most rounds of a trial, and the rounds between two looks at its loss.
const MOST_TRIAL_ROUNDS: usize = 400;
const ROUNDS_PER_LOOK: usize = 5;
/// How often the leaves may be tripled.
const DEEPENINGS: usize = 2;
/// The final fit has more rows than a trial, and so goes this much further,
const FURTHER: f64 = 1.15;
/// in steps of this rate, unless that would take fewer or more trees than these.
const FINAL_RATE: f64 = 0.025;
const FINAL_TREES: [f64; 2] = [100.0, 400.0];

/// Gradient-boosted trees under the log loss.
///
/// Each tree sees 70% of the rows, and half the columns. A leaf has at least 3 rows, and an L2
/// penalty of 1 to 5 in units of weight, so weights should average about 1 unless they count copies.
/// Categories of many levels, and pairs of categories, also enter by their out-of-fold statistics.
///
/// More rows support more detail. With s = (rows / 4,000)^¼, held between 1 and 4, a fit starts from
/// 200 trees of 8 s leaves at the rate 0.025 s. A node tries 2 s² thresholds in a column, evenly spaced
/// from a random start, which fits smoother functions than trying them all.
///
/// Unless `trees` is given or the rare rows are few, quick trials on four of the five
/// [parts](Training::with_parts) find the number of trees and of leaves that suit the fifth.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Boost {
    /// The number of rounds. With more than two classes, each adds a tree for every class.
    pub trees: Option<usize>,
    /// The share of each tree's Newton step that is taken.
    pub rate: Option<f64>,
    /// The most leaves of a tree.
    pub leaves: Option<usize>,
}

/// A trial at its best round.
struct Trial {
    leaves: usize,
    rounds: usize,
    /// That of each held-out row.
    losses: Vec<f64>,
}

impl Trial {
    fn loss(&self) -> f64 {
        self.losses.iter().sum()
    }

    /// Whether its loss is the lower by half a standard error.
    fn beats(&self, other: &Self) -> bool {
        let squares: f64 = self
            .losses
            .iter()
            .zip(&other.losses)
            .map(|(ours, theirs)| (ours - theirs).powi(2))
            .sum();
        other.loss() - self.loss() > 0.5 * squares.sqrt()
    }
}

impl Boost {
    /// Grows the trees.
    ///
    /// # Errors
    /// If a parameter is out of its range.
    pub fn fit(&self, training: &Training<'_>, seed: Seed) -> Result<Ensemble, Error> {
        Ok(self.fit_and_size(training, seed)?.0)
    }

    /// The same, and the parameters with which another fit on these rows needs no trials.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit).
    pub fn fit_and_size(
        &self,
        training: &Training<'_>,
        seed: Seed,
    ) -> Result<(Ensemble, Self), Error> {
        self.settings(training)?;
        let fit = || {
            let chosen = chosen_combinations(training);
            let sized = self.sized(training, &chosen, seed)?;
            let (statistics, training) = with_statistics(training, &chosen, |_| true);
            Ok((Ensemble { statistics, ..sized.settings(&training)?.fit(&training, seed) }, sized))
        };
        // Entering the pool once spares each of many short parallel steps a hand-over to it.
        if training.rows() < PARALLEL_ROWS { fit() } else { rayon::scope(|_| fit()) }
    }

    /// About the most bytes that binning and a two-class fit hold at once, beside the cells.
    pub fn peak_bytes(&self, rows: usize, columns: usize) -> f64 {
        let parts = if threads_for(rows) > 1 { threads_for(rows) } else { 0 };
        let growth = if self.trees.or(self.leaves).is_some() || rows < PARTS * LEAST_HELD_OUT * 2 {
            1
        } else {
            3
        };
        peak_bytes(rows, columns, (growth * self.leaves_for(rows)).min(rows) + parts)
    }

    fn sized(
        &self,
        training: &Training<'_>,
        chosen: &[Combinations],
        seed: Seed,
    ) -> Result<Self, Error> {
        let held_out: Vec<usize> =
            (0..training.rows()).filter(|&row| is_held_out(training, row)).collect();
        let is_too_small = training.minority(held_out.iter().copied()) < LEAST_HELD_OUT
            || 2 * held_out.len() > training.rows();
        if self.trees.is_some() || is_too_small {
            return Ok(Self { trees: self.trees.or(Some(USUAL_TREES)), ..*self });
        }
        // If the held-out classes entered the other rows' statistics, trees would learn a level's total
        // there, and take the held-out part's share from it.
        let (_, training) = &with_statistics(training, chosen, |row| !is_held_out(training, row));
        let trial_rate = 0.1 * detail(training.rows());
        let trial = |leaves: usize| -> Result<Trial, Error> {
            let settings = Self { trees: None, rate: Some(trial_rate), leaves: Some(leaves) }
                .settings(training)?;
            Ok(Progress::part(0.2, || {
                run_trial(settings, training, &held_out, seed.named("sizing"))
            }))
        };
        let mut best = trial(self.leaves_for(training.rows()))?;
        for _ in (0..DEEPENINGS).filter(|_| self.leaves.is_none()) {
            let deeper = trial(3 * best.leaves)?;
            if !deeper.beats(&best) {
                break;
            }
            best = deeper;
        }
        // The sum of the rates of all the trees. Where no round helped, there may be only noise to fit.
        let least_reach = if best.rounds == 0 { 0.25 } else { 1.0 };
        let reach = (FURTHER * best.rounds as f64 * trial_rate).max(least_reach);
        let trees = match self.rate {
            Some(rate) => (reach / rate).clamp(1.0, 10_000.0),
            None => (reach / FINAL_RATE).clamp(FINAL_TREES[0], FINAL_TREES[1]),
        };
        Ok(Self {
            trees: Some(trees as usize),
            rate: self.rate.or(Some(reach / trees)),
            leaves: Some(best.leaves),
        })
    }

    fn leaves_for(&self, rows: usize) -> usize {
        self.leaves.unwrap_or((8.0 * detail(rows)).round() as usize)
    }

    pub(crate) fn settings(&self, training: &Training<'_>) -> Result<Settings, Error> {
        let size = detail(training.rows());
        let trees = self.trees.unwrap_or(USUAL_TREES);
        let rate = self.rate.unwrap_or(0.025 * size);
        let leaves = self.leaves_for(training.rows());
        check_trees(trees)?;
        if !(rate > 0.0 && rate <= 1.0) {
            return Err(Error::Range { name: "rate", range: "above 0 and at most 1", value: rate });
        }
        if !(2..=4096).contains(&leaves) {
            return Err(Error::Range {
                name: "leaves",
                range: "from 2 to 4096",
                value: leaves as f64,
            });
        }
        // A few heavy rows make chance gains larger, by this factor.
        let squares: f64 = training.weights.iter().map(|weight| weight * weight).sum();
        let dispersion = squares / training.class_weights.iter().sum::<f64>();
        let rules = Rules {
            least_rows: 3,
            // A larger penalty would swamp the few rows of a very rare class.
            l2: (training.minority(0..training.rows()) as f64 / 60.0).clamp(1.0, 5.0),
            thresholds: (2.0 * size * size).round() as usize,
            level_cost: dispersion,
        };
        Ok(Settings { trees, rate, leaves, row_share: 0.7, column_share: 0.5, rules })
    }
}

fn is_held_out(training: &Training<'_>, row: usize) -> bool {
    usize::from(training.parts[row]) == PARTS - 1
}

/// Boosts on the other rows until the loss of those `held_out` has stopped falling.
fn run_trial(settings: Settings, training: &Training<'_>, held_out: &[usize], seed: Seed) -> Trial {
    let mut booster = Booster::new(settings, training, seed);
    let at = |booster: &Booster<'_>, rounds: usize| Trial {
        leaves: settings.leaves,
        rounds,
        losses: booster.loss.of_rows(held_out),
    };
    let (start, mut best) = (at(&booster, 0), at(&booster, 0));
    for rounds in (ROUNDS_PER_LOOK..=MOST_TRIAL_ROUNDS).step_by(ROUNDS_PER_LOOK) {
        for _ in 0..ROUNDS_PER_LOOK {
            booster.round(|row| !is_held_out(training, row));
        }
        let now = at(&booster, rounds);
        let patience = (best.rounds / 5).max(3 * ROUNDS_PER_LOOK);
        if now.loss() < best.loss() {
            best = now;
        } else if rounds >= best.rounds + patience {
            break;
        }
    }
    if best.beats(&start) { best } else { start }
}

/// The s of [`Boost`]'s description.
fn detail(rows: usize) -> f64 {
    (rows as f64 / 4000.0).sqrt().sqrt().clamp(1.0, 4.0)
}
