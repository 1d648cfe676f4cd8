//! From a fit that points into its fold's caches to a model that stands alone.

mod inference;
mod sums;

use std::collections::HashSet;

use steelyard_data::{Column, Encoder, Matrix, Scale, Table};
use steelyard_model::parts::{Calibration, ClassRule, Input, Kernel, Neighbours, Rule, Scorer};
use steelyard_model::{Fitted, TrainingSummary};

use crate::problem::Data;
use crate::representation::{View, prototypes_of};
use crate::settings::Context;
use crate::spec::Arm;
use crate::{Error, Notice, Space};

/// A scorer that no longer needs its fold.
pub(crate) fn detached(view: &View<'_>, rule: &Rule<View<'_>>) -> Result<Scorer<Input>, Error> {
    let reading_columns =
        |rule| Ok(Scorer { input: view.representation.save(view.encoding)?, rule });
    match rule {
        Rule::Classifier(classifier) => reading_columns(Rule::Classifier(classifier.clone())),
        Rule::Trees(trees) => reading_columns(Rule::Trees(trees.clone())),
        Rule::Curves(curves) => reading_columns(Rule::Curves(curves.clone())),
        Rule::Outside(scores) => {
            let columns = Table::numeric(Matrix::zeros(1, scores.classes.unwrap_or(1)))?;
            let encoder = Encoder::fit_codes(&columns, &[0])?;
            let input = Input::Table { encoder, distances_to: None };
            Ok(Scorer { input, rule: Rule::Outside(*scores) })
        }
        Rule::Calibrated { rule, line } => {
            Ok(detached(view, rule)?.calibrated(Calibration::Line(*line)))
        }
        Rule::Softmax { rule, map } => {
            Ok(detached(view, rule)?.calibrated(Calibration::Softmax(map.clone())))
        }
        Rule::Neighbours(neighbours) => {
            let (input, saved) = detached_neighbours(view, neighbours.knn.compacted())?;
            Ok(Scorer { input, rule: Rule::Neighbours(saved) })
        }
        Rule::Classes(ClassRule { kernel: Kernel::Neighbours(neighbours), classes, count }) => {
            let (input, saved) = detached_neighbours(view, neighbours.knn.compacted())?;
            let kernel = Kernel::Neighbours(saved);
            let rule = Rule::Classes(ClassRule { kernel, classes: classes.clone(), count: *count });
            Ok(Scorer { input, rule })
        }
        Rule::Classes(rule) => reading_columns(Rule::Classes(rule.clone())),
        Rule::Mean { members, cut, weights } => {
            let members = members.iter().map(|member| detached(&member.input, &member.rule));
            let members: Vec<Scorer<Input>> = members.collect::<Result<_, _>>()?;
            let inputs: Vec<&Input> = members.iter().map(|member| &member.input).collect();
            let input = Input::shared_by(&inputs)?;
            Ok(Scorer { input, rule: Rule::Mean { members, cut: *cut, weights: weights.clone() } })
        }
    }
}

/// `knn` knows the `objects` by their indices in that list.
fn detached_neighbours<K>(
    view: &View<'_>,
    (objects, knn): (Vec<usize>, K),
) -> Result<(Input, Neighbours<K>), Error> {
    let ranks = view.representation.objects().ties().ranks();
    let tie_ranks = objects.iter().map(|&object| ranks[object]).collect();
    let (input, among) = view.representation.save_neighbours(&objects)?;
    Ok((input, Neighbours { knn, tie_ranks, among, order: Default::default() }))
}

/// What a model of a table holds of single rows by its nature, if anything.
pub(crate) fn rows_held(context: &Context<'_>, scorer: &Scorer<View<'_>>) -> Option<Notice> {
    let settings = &context.settings;
    let table = context.problem.features().filter(|_| settings.min_rows() > 1)?;
    let objects = scorer.input.representation.objects();
    if context.space != Space::Features || has_neighbours(&scorer.rule) {
        let prototypes =
            prototypes_of(&scorer.input, &scorer.rule).filter(|_| !has_neighbours(&scorer.rule));
        return Some(Notice::HoldsRows(prototypes.map_or(objects.training.len(), |all| all.len())));
    }
    let by_range = matches!(settings.distance.scale(settings.scale), Scale::MinMax | Scale::Gower);
    (by_range && table.columns().iter().any(|column| column.levels().is_none()))
        .then_some(Notice::HoldsExtremes)
}

fn has_neighbours(rule: &Rule<View<'_>>) -> bool {
    match rule {
        Rule::Neighbours(_) | Rule::Classes(ClassRule { kernel: Kernel::Neighbours(_), .. }) => {
            true
        }
        Rule::Calibrated { rule, .. } | Rule::Softmax { rule, .. } => has_neighbours(rule),
        Rule::Mean { members, .. } => members.iter().any(|member| has_neighbours(&member.rule)),
        Rule::Classifier(_)
        | Rule::Trees(_)
        | Rule::Curves(_)
        | Rule::Classes(_)
        | Rule::Outside(_) => false,
    }
}

/// Adds what can be said of a model only while its training `rows` are at hand.
pub(crate) fn described(
    fitted: Fitted,
    context: &Context<'_>,
    rows: &[usize],
    arm: Arm<'_>,
) -> Result<Fitted, Error> {
    let problem = &context.problem;
    let positives = rows.iter().filter(|&&row| problem.labels.is_positive()[row]).count();
    let summary = match problem.input {
        Data::Table(derived) => {
            let table = context.given.unwrap_or(derived);
            let mut summary =
                TrainingSummary::of_table(table, rows, positives, context.settings.min_rows());
            let kept = fitted.columns().filter(|_| !fitted.is_outside()).unwrap_or_default();
            for (column, (kept, summary)) in kept.iter().zip(&mut summary.columns).enumerate() {
                summary.pooled = pooled_share(table, rows, column, kept);
            }
            summary
        }
        Data::Matrix(matrix) => TrainingSummary::of_matrix(matrix, rows, positives),
    };
    let inference = inference::of(&fitted, problem, rows, arm)?;
    Ok(fitted.with_training(summary, inference))
}

/// The share of `rows` whose category in `column` is none of those that were `kept`, if any is.
fn pooled_share(table: &Table<'_>, rows: &[usize], column: usize, kept: &Column) -> Option<f64> {
    let kept: HashSet<&String> = kept.categories()?.iter().collect();
    let is_pooled: Vec<bool> =
        table.columns()[column].levels()?.iter().map(|level| !kept.contains(level)).collect();
    let cells = rows.iter().map(|&row| table.cell(row, column));
    let pooled = cells.filter(|&cell| !cell.is_nan() && is_pooled[cell as usize]).count();
    (pooled > 0).then(|| pooled as f64 / rows.len() as f64)
}
