//! From a fit that points into its fold's caches to a model that stands alone.

mod inference;
mod sums;

use steelyard_data::{Encoder, Matrix, Table};
use steelyard_model::parts::{Calibration, ClassRule, Input, Kernel, Neighbours, Rule, Scorer};
use steelyard_model::{Fitted, TrainingSummary};

use crate::problem::Data;
use crate::representation::View;
use crate::spec::Arm;
use crate::{Error, Problem};

/// A scorer that no longer needs its fold.
pub(crate) fn detached(view: &View<'_>, rule: &Rule<View<'_>>) -> Result<Scorer<Input>, Error> {
    let reading_columns =
        |rule| Ok(Scorer { input: view.representation.save(view.encoding)?, rule });
    match rule {
        Rule::Classifier(classifier) => reading_columns(Rule::Classifier(classifier.clone())),
        Rule::Trees(trees) => reading_columns(Rule::Trees(trees.clone())),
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
        Rule::Mean { members, cut } => {
            let members = members.iter().map(|member| detached(&member.input, &member.rule));
            let members: Vec<Scorer<Input>> = members.collect::<Result<_, _>>()?;
            let inputs: Vec<&Input> = members.iter().map(|member| &member.input).collect();
            let input = Input::shared_by(&inputs)?;
            Ok(Scorer { input, rule: Rule::Mean { members, cut: *cut } })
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
    Ok((input, Neighbours { knn, tie_ranks, among }))
}

/// Adds what can be said of a model only while its training `rows` are at hand.
pub(crate) fn described(
    fitted: Fitted,
    problem: &Problem<'_>,
    rows: &[usize],
    arm: Arm<'_>,
) -> Result<Fitted, Error> {
    let positives = rows.iter().filter(|&&row| problem.labels.is_positive()[row]).count();
    let summary = match problem.input {
        Data::Table(table) => TrainingSummary::of_table(table, rows, positives),
        Data::Matrix(matrix) => TrainingSummary::of_matrix(matrix, rows, positives),
    };
    let inference = inference::of(&fitted, problem, rows, arm)?;
    Ok(fitted.with_training(summary, inference))
}
