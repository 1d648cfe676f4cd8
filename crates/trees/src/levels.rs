//! Statistics of a category with many levels, or of a pair of categories: how many training rows have a
//! level, and how they lean towards each class. A tree splits on them as on any number, and so can order
//! thousands of levels in one step.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Training;
use crate::bins::{Column, GAP};
use crate::training::PARTS;
use crate::training::modelled_classes;
use crate::tree::level_of;

/// A category has statistics from this many levels on, and a pair from this many combinations.
const MANY_LEVELS: usize = 20;
/// The categories of most levels are tried in pairs,
const MOST_PAIRED: usize = 24;
/// and this many pairs are kept, if their rows are alike by this many standard errors.
const MOST_PAIRS: usize = 36;
const LEAST_EVIDENCE: f64 = 4.0;
/// Pairs are tried on about this many rows.
const SCREENED_ROWS: usize = 30_000;
/// With more classes than this, the statistics would outnumber the columns.
const MOST_CLASSES: usize = 10;
/// A level's leaning is drawn towards 0 as if it had this many more rows.
const PRIOR_ROWS: f64 = 4.0;
/// The bins of a statistic. More would let a tree tell from a left-out value which part a row is in.
const BINS: usize = 16;
/// Stands for a row that has no combination of enough rows.
const NONE: u32 = u32::MAX;

/// The statistics of one category, or of one pair.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LevelStatistics {
    /// The two columns; for one category, its column twice.
    pub columns: [usize; 2],
    /// The combinations of their levels that have statistics, in ascending order.
    pub keys: Vec<[u32; 2]>,
    /// Key after key: its rows, and then its leaning towards each modelled class.
    pub values: Vec<f64>,
}

impl LevelStatistics {
    /// A row's statistics, of which there are `width`. They are gaps for a rare or new combination.
    pub(crate) fn of(&self, cells: &[f64], width: usize) -> impl Iterator<Item = f64> {
        let key = level_of(cells[self.columns[0]]).zip(level_of(cells[self.columns[1]]));
        let index = key.and_then(|(first, second)| self.keys.binary_search(&[first, second]).ok());
        (0..width)
            .map(move |offset| index.map_or(f64::NAN, |index| self.values[index * width + offset]))
    }
}

/// The training rows by their combination of two columns' levels.
pub(crate) struct Combinations {
    columns: [usize; 2],
    keys: Vec<[u32; 2]>,
    /// Each row's index among the keys.
    of_row: Vec<u32>,
}

impl Combinations {
    /// Among the rows that are a multiple of `step`.
    fn of(training: &Training<'_>, columns: [usize; 2], step: usize) -> Self {
        let [first, second] = columns.map(|column| training.binned.codes(column));
        let codes = || {
            first.iter().zip(second.iter()).step_by(step).map(|(&first, &second)| [first, second])
        };
        // Combinations are numbered as they first appear, so that each row is looked up once.
        let mut numbers: HashMap<[u16; 2], u32> = HashMap::default();
        let mut counts: Vec<usize> = Vec::new();
        let mut of_row = Vec::new();
        for key in codes() {
            let number = *numbers.entry(key).or_insert(counts.len() as u32);
            counts.resize(numbers.len(), 0);
            counts[number as usize] += 1;
            of_row.push(number);
        }
        let is_kept = |(key, number): &([u16; 2], u32)| {
            !key.contains(&GAP) && counts[*number as usize] >= training.min_rows
        };
        let mut kept: Vec<([u16; 2], u32)> = numbers.into_iter().filter(is_kept).collect();
        kept.sort_unstable();
        let mut index_of = vec![NONE; counts.len()];
        kept.iter().zip(0..).for_each(|(&(_, number), index)| index_of[number as usize] = index);
        of_row.iter_mut().for_each(|number| *number = index_of[*number as usize]);
        let level =
            |side: usize, code: u16| levels_of(training, columns[side])[usize::from(code) - 1];
        Self {
            columns,
            keys: kept.iter().map(|(key, _)| [level(0, key[0]), level(1, key[1])]).collect(),
            of_row,
        }
    }

    fn rows(&self) -> impl Iterator<Item = (usize, usize)> {
        self.of_row
            .iter()
            .enumerate()
            .filter(|(_, key)| **key != NONE)
            .map(|(row, &key)| (row, key as usize))
    }

    /// The statistics, and each one's value in the training rows, where a row's own part is left out.
    fn statistics(
        &self,
        training: &Training<'_>,
        is_class_known: &dyn Fn(usize) -> bool,
    ) -> (LevelStatistics, Vec<Vec<f64>>) {
        let classes: Vec<usize> = modelled_classes(training.class_count()).collect();
        let total: f64 = training.class_weights.iter().sum();
        let mean_weight = total / training.rows() as f64;
        // For each key and part: its rows, its weight, and the weight of each class.
        let width = 2 + training.class_count();
        let mut sums = vec![0.0; self.keys.len() * (PARTS + 1) * width];
        let start = |key: usize, part: usize| (key * (PARTS + 1) + part) * width;
        for (row, key) in self.rows() {
            let weight =
                if is_class_known(row) { training.weights[row] / mean_weight } else { 0.0 };
            for at in [start(key, usize::from(training.parts[row])), start(key, PARTS)] {
                sums[at] += 1.0;
                sums[at + 1] += weight;
                sums[at + 2 + training.classes[row]] += weight;
            }
        }
        // The count, or the excess of a class's share over its usual one, drawn towards 0.
        let statistic = |index: usize, sum: &dyn Fn(usize) -> f64| match index.checked_sub(1) {
            None => sum(0),
            Some(modelled) => {
                let class = classes[modelled];
                (sum(2 + class) - sum(1) * training.class_weights[class] / total)
                    / (sum(1) + PRIOR_ROWS)
            }
        };
        let mut left_out = vec![vec![f64::NAN; training.rows()]; 1 + classes.len()];
        for (row, key) in self.rows() {
            let (own, all) = (start(key, usize::from(training.parts[row])), start(key, PARTS));
            for (index, values) in left_out.iter_mut().enumerate().filter(|_| sums[all] > sums[own])
            {
                let to_all_rows = if index == 0 { PARTS as f64 / (PARTS - 1) as f64 } else { 1.0 };
                values[row] = to_all_rows
                    * statistic(index, &|offset| sums[all + offset] - sums[own + offset]);
            }
        }
        let of_all = |at: usize| {
            let value = statistic(at % left_out.len(), &|offset| {
                sums[start(at / left_out.len(), PARTS) + offset]
            });
            (value * 1e6).round() / 1e6
        };
        let values = (0..self.keys.len() * left_out.len()).map(of_all).collect();
        (LevelStatistics { columns: self.columns, keys: self.keys.clone(), values }, left_out)
    }
}

fn levels_of<'t>(training: &'t Training<'_>, column: usize) -> &'t [u32] {
    match &training.binned.bins.columns[column] {
        Column::Categorical(levels) => levels,
        Column::Numeric(_) => &[],
    }
}

/// By how many standard errors the rows of a combination resemble each other in the rarest class, beyond
/// what each of its two levels explains.
fn evidence(training: &Training<'_>, columns: [usize; 2], rarest: usize) -> f64 {
    let step = training.rows().div_ceil(SCREENED_ROWS);
    let combinations = Combinations::of(training, columns, step);
    if combinations.keys.len() < MANY_LEVELS {
        return 0.0;
    }
    let mut residuals: Vec<f64> =
        training.classes.iter().step_by(step).map(|&class| f64::from(class == rarest)).collect();
    let mean = residuals.iter().sum::<f64>() / residuals.len() as f64;
    residuals.iter_mut().for_each(|residual| *residual -= mean);
    for column in columns {
        let all = training.binned.codes(column);
        let codes = || all.iter().step_by(step).map(|&code| usize::from(code));
        let mut sums = vec![[0.0; 2]; levels_of(training, column).len() + 1];
        for (code, residual) in codes().zip(&residuals) {
            sums[code] = [sums[code][0] + residual, sums[code][1] + 1.0];
        }
        // A row is left out of its own level's mean.
        for (code, residual) in codes().zip(&mut residuals) {
            *residual -= (sums[code][0] - *residual) / (sums[code][1] + 9.0);
        }
    }
    let mut powers = vec![[0.0; 3]; combinations.keys.len()];
    for (row, key) in combinations.rows() {
        let ([sum, squares, fourths], residual) = (powers[key], residuals[row]);
        powers[key] = [sum + residual, squares + residual * residual, fourths + residual.powi(4)];
    }
    let products: f64 = powers.iter().map(|[sum, squares, _]| sum * sum - squares).sum();
    let variance: f64 =
        powers.iter().map(|[_, squares, fourths]| 2.0 * (squares * squares - fourths)).sum();
    if variance > 0.0 { products / variance.sqrt() } else { 0.0 }
}

/// The categories, and pairs of them, whose statistics are worth having.
pub(crate) fn chosen_combinations(training: &Training<'_>) -> Vec<Combinations> {
    let levels = |column: usize| levels_of(training, column).len();
    let mut categories: Vec<usize> =
        (0..training.binned.bins.cell_columns).filter(|&column| levels(column) > 1).collect();
    if training.class_count() > MOST_CLASSES {
        categories.clear();
    }
    categories.sort_by_key(|&column| std::cmp::Reverse(levels(column)));
    let mut chosen: Vec<[usize; 2]> = categories
        .iter()
        .filter(|&&column| levels(column) > MANY_LEVELS)
        .map(|&column| [column; 2])
        .collect();

    categories.truncate(MOST_PAIRED);
    let weights = &training.class_weights;
    let rarest = (0..weights.len())
        .filter(|&class| weights[class] > 0.0)
        .min_by(|&a, &b| weights[a].total_cmp(&weights[b]))
        .unwrap_or(0);
    let pairs = categories
        .iter()
        .enumerate()
        .flat_map(|(index, &second)| categories[..index].iter().map(move |&first| [first, second]));
    let pairs: Vec<[usize; 2]> =
        pairs.filter(|pair| levels(pair[0]) * levels(pair[1]) >= MANY_LEVELS).collect();
    let mut tested: Vec<(f64, [usize; 2])> =
        pairs.into_par_iter().map(|pair| (evidence(training, pair, rarest), pair)).collect();
    // Between two categories of many levels, even how common a combination is tells much.
    let are_many = |pair: [usize; 2]| pair.iter().all(|&column| levels(column) > MANY_LEVELS);
    tested.retain(|&(evidence, pair)| evidence > LEAST_EVIDENCE || are_many(pair));
    tested.sort_by(|a, b| b.0.total_cmp(&a.0));
    chosen.extend(tested.iter().take(MOST_PAIRS).map(|&(_, pair)| pair));
    chosen.into_par_iter().map(|columns| Combinations::of(training, columns, 1)).collect()
}

/// The statistics of the `chosen` combinations, and the training rows with a column for each. Only the rows
/// that `is_class_known` allows count towards a leaning.
pub(crate) fn with_statistics<'t>(
    training: &'t Training<'t>,
    chosen: &[Combinations],
    is_class_known: impl Fn(usize) -> bool + Sync,
) -> (Vec<LevelStatistics>, Cow<'t, Training<'t>>) {
    let (statistics, left_out): (Vec<_>, Vec<_>) = chosen
        .par_iter()
        .map(|combinations| combinations.statistics(training, &is_class_known))
        .unzip();
    if statistics.is_empty() {
        return (statistics, Cow::Borrowed(training));
    }
    let mut extended = training.clone();
    extended.binned = Cow::Owned(
        training.binned.with_columns(&Vec::from_iter(left_out.into_iter().flatten()), BINS),
    );
    (statistics, Cow::Owned(extended))
}
