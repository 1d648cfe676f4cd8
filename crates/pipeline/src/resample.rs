use steelyard_data::{Matrix, Progress, SparseMatrix};

use crate::fold::Fold;
use crate::memory::MemoryEstimate;
use crate::plan::Assume;
use crate::resampler::ClassRows;
use crate::{
    CommandLine, Conflict, Error, Method, Notice, Problem, Prune, Refusal, Settings, Space, work,
};

/// A rebalanced data set, in terms of the rows that it came from.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Resampled {
    /// The rows that stay, in ascending order.
    pub kept: Vec<usize>,
    /// The row that each extra copy repeats.
    pub copies: Vec<usize>,
    /// Synthetic rows, in the table's own units and coding.
    pub synthetic: Matrix,
    /// For a sparse table, the synthetic rows are here instead.
    pub sparse_synthetic: Option<SparseMatrix>,
    /// For each synthetic row, the row that it grew from, and whose class it has.
    pub origins: Vec<usize>,
    /// What the user should know.
    pub notices: Vec<String>,
    /// The same, as data.
    pub findings: Vec<Notice>,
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
    Ok(try_resample(problem, method, settings)?)
}

/// As [`resample`], with any refusal as data.
///
/// # Errors
/// As for [`resample`].
pub fn try_resample(
    problem: &Problem<'_>,
    method: &Method,
    settings: &Settings,
) -> Result<Resampled, Refusal> {
    let mut context = settings.on(problem)?;
    // The prototypes that pruning columns keeps are the rows that a direct selection keeps.
    if settings.prune == Prune::Columns {
        (context.space, context.settings.prune) = (Space::Direct, Prune::Rows);
    }
    if *method != method.steps_alone() {
        return Err(Conflict::ChangesNoRows(method.to_string()).into());
    }
    method.check_input(problem)?;
    MemoryEstimate::of(&context, None, &method.recipe, Assume::FewKept).check(&context)?;

    let rows = problem.usable_rows();
    let seconds = work::of_sampling(&context, &method.recipe);
    Progress::expect(seconds);
    let sample =
        Progress::task(seconds, || Fold::single(&context, &rows).sample(&method.recipe.steps))?;
    let (objects, mut copies, mut parents) = (sample.objects(), Vec::new(), Vec::new());
    for (row, count) in sample.classes.iter().flat_map(ClassRows::counted) {
        match objects.parents_of(row) {
            Some(of_row) => parents.extend(std::iter::repeat_n(of_row, count)),
            None => copies.extend(std::iter::repeat_n(row, count - 1)),
        }
    }
    let origins = parents.iter().map(|parents| parents.base).collect();
    let (mut synthetic, mut sparse_synthetic) = (Matrix::zeros(0, problem.shape().features), None);
    if let (Some(mut synthesis), Some(table)) = (objects.synthesis.clone(), problem.features()) {
        synthesis.parents = parents;
        match table.sparse_cells() {
            Some(cells) => sparse_synthetic = Some(synthesis.sparse_cells(cells)?),
            None => synthetic = synthesis.cells(table)?,
        }
    }
    let findings = sample.notices.clone();
    let notices = findings.iter().map(|notice| notice.in_words(&CommandLine)).collect();
    Ok(Resampled {
        kept: sample.real_rows(),
        copies,
        synthetic,
        sparse_synthetic,
        origins,
        notices,
        findings,
    })
}
