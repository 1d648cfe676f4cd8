//! Estimates of time, in rough seconds on one core. They weigh the parts of a run for its
//! progress, and never decide a result.

use super::plan::Plan;
use super::{Arm, Assume};
use crate::models::Reads;
use crate::resampler::{Action, Kept};
use crate::settings::Context;
use crate::size::{PASS_RATE, PRODUCT_RATE, Size};
use crate::spec::{Recipe, by_fit, by_recipe};
use crate::{Model, Space};

/// Pairs a second in a search of sparse rows or of a stored matrix.
const PAIR_RATE: f64 = 2e8;
/// Queries a second in a k-d tree, which serves this many columns well.
const TREE_RATE: f64 = 5e5;
const TREE_COLUMNS: f64 = 6.0;
/// The fits of an arm that needs inner folds, as a multiple of one.
const WITH_INNER_FOLDS: f64 = 6.0;
/// The share of the rows that a fit is tested on.
const TESTED_SHARE: f64 = 0.2;

/// Finding the nearest of `candidates` to `queries`, among rows of this size.
fn of_searching(queries: f64, candidates: f64, size: Size) -> f64 {
    if size.entries.is_some() || size.columns == 0.0 {
        return queries * candidates / PAIR_RATE;
    }
    let by_pairs = queries * candidates * (size.columns + 8.0) / (2.0 * PRODUCT_RATE);
    if size.columns <= TREE_COLUMNS {
        by_pairs.min((queries + candidates) / TREE_RATE)
    } else {
        by_pairs
    }
}

/// A recipe's steps.
pub(crate) fn of_sampling(context: &Context<'_>, recipe: &Recipe) -> f64 {
    let plan = Plan::new(context, Some(Reads::Neighbours), recipe, Assume::AllKept);
    let (size, positives) = (plan.seen_by_model(), context.problem.rare_rows() as f64);
    let of_step = |effect: crate::resampler::Effect| match effect.action {
        _ if !effect.reads_features => size.rows / PASS_RATE,
        Action::Select(Kept::Prototypes(count)) => {
            let (rows, candidates) = steelyard_select::Forward::largest_block(count);
            let cells = size.rows.min(rows as f64) * size.rows.min(candidates as f64);
            cells * (count as f64 + size.cells_per_row()) / (2.0 * PASS_RATE)
        }
        Action::Synthesise { .. } => {
            of_searching(positives, positives, size)
                + 4.0 * size.rows * size.cells_per_row() / PASS_RATE
        }
        _ => 2.0 * of_searching(size.rows, positives + plan.synthetic_rows(), size),
    };
    recipe.fits as f64 * recipe.effects().map(of_step).sum::<f64>()
}

/// A model's fits after a recipe.
pub(crate) fn of_fitting(context: &Context<'_>, model: &Model, recipe: &Recipe) -> f64 {
    let plan = Plan::new(context, Some(model.estimator.reads()), recipe, Assume::AllKept);
    let size = plan.seen_by_model();
    let is_measured = context.space != Space::Features && plan.reads_space();
    let measuring = match context.problem.features().filter(|_| is_measured) {
        Some(table) => {
            size.rows * size.columns * plan.for_distances(table).cells_per_row() / (4.0 * PASS_RATE)
        }
        None => size.rows * size.cells_per_row() / PASS_RATE,
    };
    // Least squares and moments serve all of many classes at once.
    let is_shared = model.capabilities().uses_moments || !model.has_probabilities();
    let repeats = if is_shared { 1.0 } else { context.problem.labels.scores_per_row() as f64 };
    recipe.fits as f64 * (measuring + repeats * model.estimator.seconds(size))
}

/// The same, and scoring some test rows.
pub(crate) fn of_fitting_and_testing(context: &Context<'_>, model: &Model, recipe: &Recipe) -> f64 {
    let reads = model.estimator.reads();
    let testing = if reads == Reads::Neighbours {
        let size = Plan::new(context, Some(reads), recipe, Assume::AllKept).seen_by_model();
        of_searching(TESTED_SHARE * context.problem.rows() as f64, size.fitted, size)
    } else {
        0.0
    };
    of_fitting(context, model, recipe) + recipe.fits as f64 * testing
}

/// An arm that is fitted on all the rows, and tested on none.
pub(crate) fn of_one_fit(context: &Context<'_>, arm: Arm<'_>) -> f64 {
    if arm.needs_inner_folds(context) {
        return of_arms(context, &[arm]);
    }
    of_sampling(context, &arm.method.recipe) + of_fitting(context, arm.model, &arm.method.recipe)
}

/// Arms that share one fold: each recipe is carried out once, and each model fitted once on it.
pub(crate) fn of_arms(context: &Context<'_>, arms: &[Arm<'_>]) -> f64 {
    let times = |indices: &[usize]| {
        let has_inner_folds = indices.iter().any(|&index| arms[index].needs_inner_folds(context));
        if has_inner_folds { WITH_INNER_FOLDS } else { 1.0 }
    };
    let mut seconds = 0.0;
    for same_recipe in by_recipe(arms, 0..arms.len()) {
        let recipe = &arms[same_recipe[0]].method.recipe;
        seconds += times(&same_recipe) * of_sampling(context, recipe);
        for same_fit in by_fit(arms, same_recipe) {
            let model = arms[same_fit[0]].model;
            seconds += times(&same_fit) * of_fitting_and_testing(context, model, recipe);
        }
    }
    seconds
}
