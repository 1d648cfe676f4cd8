use steelyard_data::Matrix;

use crate::fold::Fold;
use crate::memory::Need;
use crate::spec::Cut;
use crate::{Error, Method, Problem, Prune, Settings, Space};

/// A rebalanced data set, in terms of the rows that it came from.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Resampled {
    /// The rows that stay, in ascending order.
    pub kept: Vec<usize>,
    /// The row that each extra copy repeats.
    pub copies: Vec<usize>,
    /// Synthetic positives, in the table's own units and coding.
    pub synthetic: Matrix,
    /// For each synthetic row, the row that it grew from.
    pub origins: Vec<usize>,
    /// What the user should know.
    pub notices: Vec<String>,
}

/// Applies a method to every row. It keeps the rows that [`Pipeline::fit`](crate::Pipeline::fit)
/// trains on under the same settings or, where columns are pruned, its prototypes.
///
/// # Errors
/// If the method changes no rows, needs features or too much memory, or would empty a class.
pub fn resample(
    problem: &Problem<'_>,
    method: &Method,
    settings: &Settings,
) -> Result<Resampled, Error> {
    let mut context = settings.on(problem)?;
    if settings.prune == Prune::Columns {
        (context.space, context.settings.prune) = (Space::Direct, Prune::Rows);
    }
    if method.weight || method.cut != Cut::Natural {
        return Err(Error::Unsuited(format!(
            "weight, threshold and tuned change the model and not the rows; use fit --method {method}, or resample with over or under"
        )));
    }
    method.check_input(problem)?;
    Need::of(&context, None, method, true).check(&context)?;

    let rows = problem.all_rows();
    let sample = Fold::single(&context, &rows).sample(method)?;
    let mut kept = sample.distinct_rows();
    kept.retain(|&row| row < problem.rows());
    let (mut copies, mut made) = (Vec::new(), Vec::new());
    for (row, count) in sample.classes[0].counted() {
        match row < problem.rows() {
            true => copies.extend(std::iter::repeat_n(row, count - 1)),
            false => made.extend(std::iter::repeat_n(row, count)),
        }
    }
    let (mut synthetic, mut origins) = (Matrix::zeros(0, problem.shape().features), Vec::new());
    if let Some(mut synthesis) = sample.world.synthesis.clone() {
        synthesis.parents =
            made.iter().map(|row| synthesis.parents[row - problem.rows()]).collect();
        synthetic = synthesis.cells(sample.world.real_table()?)?;
        origins = synthesis.parents.iter().map(|parents| parents.base).collect();
    }
    Ok(Resampled { kept, copies, synthetic, origins, notices: sample.notices.clone() })
}
