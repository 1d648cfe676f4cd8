//! The first three stages alone: rebalanced rows, with no model fitted on them.

use steelyard_data::{Matrix, Progress, Seed, SparseMatrix};
use steelyard_dissimilarity::{Dissimilarities, TieOrder};

use crate::derived::Derived;
use crate::estimate::{Assume, MemoryEstimate, work};
use crate::fold::Fold;
use crate::resampler::{ClassRows, Samples};
use crate::{
    Conflict, Drawn, Error, FoldId, Form, Method, Notice, Problem, Prune, Settings, Space,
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
    pub notices: Vec<Notice>,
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
    let derived = Derived::learn(&context, &rows, FoldId::default())?;
    let context = derived.within(&context);
    let fold = Fold::new(&context, &rows, FoldId::default());
    let sample = Progress::task(seconds, || fold.samples.after(&method.recipe.steps))?;
    let objects = sample.objects();
    let mut copies = Vec::new();
    let mut parents = Vec::new();
    for (row, count) in sample.classes.iter().flat_map(ClassRows::counted) {
        match objects.parents_of(row) {
            Some(of_row) => parents.extend(std::iter::repeat_n(of_row, count)),
            None => copies.extend(std::iter::repeat_n(row, count - 1)),
        }
    }
    let origins = parents.iter().map(|parents| parents.base).collect();
    let mut synthetic = Matrix::zeros(0, problem.shape().features);
    let mut sparse_synthetic = None;
    if let (Some(mut synthesis), Some(table)) = (objects.synthesis.clone(), problem.features()) {
        synthesis.parents = parents;
        match table.sparse_cells() {
            Some(cells) => sparse_synthetic = Some(synthesis.sparse_cells(cells)?),
            None => synthetic = synthesis.cells(table)?,
        }
    }
    let notices = sample.notices.clone();
    Ok(Resampled {
        kept: sample.real_rows(),
        copies,
        synthetic,
        sparse_synthetic,
        origins,
        notices,
    })
}

/// The rows for an outside fit: applies a method to a problem that holds one fold's training rows,
/// as that fold would. There is one result, or one for each fit of a bag.
///
/// # Errors
/// If the method fails on these rows, or needs too much memory.
pub fn draw(
    problem: &Problem<'_>,
    method: &Method,
    settings: &Settings,
    fold: FoldId,
    form: Form,
) -> Result<Vec<Drawn>, Error> {
    let context = settings.on(problem)?;
    MemoryEstimate::of(&context, None, &method.recipe, Assume::FewKept).check(&context)?;
    let rows = problem.usable_rows();
    let fold = Fold::new(&context, &rows, fold);
    fold.resample(&method.recipe)?.iter().map(|training| Drawn::of(training, form)).collect()
}

/// Calls `work` with what the first step of [`resample`] is given: the objects' dissimilarities,
/// the order of their ties, and a seed.
///
/// # Errors
/// If the features cannot be encoded, or `work` fails.
pub fn with_dissimilarities<T>(
    problem: &Problem<'_>,
    settings: &Settings,
    work: impl FnOnce(&dyn Dissimilarities, &TieOrder, Seed) -> Result<T, Error>,
) -> Result<T, Error> {
    let context = settings.on(problem)?;
    let rows = problem.usable_rows();
    let derived = Derived::learn(&context, &rows, FoldId::default())?;
    let context = derived.within(&context);
    let fold = Fold::new(&context, &rows, FoldId::default());
    let objects = fold.samples.original.objects();
    let seed = Samples::seed_of_step(FoldId::default().seed(settings.seed), 0);
    work(&*objects.source()?, objects.ties(), seed)
}
