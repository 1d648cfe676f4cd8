//! The rows on which an outside model is to be fitted.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use steelyard_data::{Matrix, MatrixView, Seed, Table};
use steelyard_dissimilarity::{Dissimilarities, TieOrder};
use steelyard_oversample::Synthesis;

use super::FoldId;
use crate::fitted::{Input, NewObjects};
use crate::fold::Fold;
use crate::memory::{MemoryEstimate, check_further};
use crate::models::{EXTERNAL_ENCODING, Training};
use crate::plan::Assume;
use crate::priors::LogPrior;
use crate::scorer::Queries;
use crate::{Method, Notice, Problem, Refusal, Remedy, Settings, Space};

/// What an outside model can be given.
#[derive(Debug, Clone, Copy)]
pub struct Form {
    /// Whether it takes weights. If not, a whole weight becomes that many copies.
    pub takes_weights: bool,
    /// Whether it wants numbers as Steelyard's own models see them, and not the user's rows.
    pub is_encoded: bool,
}

/// The classes' shares in a fit: one log-odds for two classes, and else a logarithm for each.
#[derive(Debug, Clone, PartialEq)]
pub struct Priors {
    /// What its probabilities assume.
    pub assumed: Vec<f64>,
    /// What undoes the weights, and the steps that ignore the features.
    pub correction: Vec<f64>,
}

/// The rows of one fit.
#[derive(Debug)]
pub struct Drawn {
    /// The row that each is, or grew from. Copies are written out.
    pub rows: Vec<usize>,
    /// The synthetic ones among them, which come last.
    pub synthesis: Option<Synthesis>,
    /// Their weights, unless all are 1.
    pub weights: Option<Vec<f64>>,
    /// If they were asked for: their numbers, and how new objects get theirs.
    pub encoded: Option<(Matrix, Representer)>,
    /// A seed for the model.
    pub seed: u32,
    /// The classes' shares.
    pub priors: Priors,
    /// The distinct real rows.
    pub kept: usize,
    /// The number of prototypes, in a dissimilarity space.
    pub prototypes: Option<usize>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// Turns new objects into numbers, as the training rows were.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Representer(Input);

impl Representer {
    /// The numbers for a table's rows, row after row.
    ///
    /// # Errors
    /// If its columns are not those of the training rows.
    pub fn of_table(&self, table: &Table<'_>) -> Result<Vec<f64>, Refusal> {
        NewObjects::Table(table).as_rows(&self.0, &|numbers, _| Ok(numbers.values().to_vec()))
    }

    /// The same, from rows of dissimilarities to all the training objects.
    ///
    /// # Errors
    /// If they have another width.
    pub fn of_dissimilarities(&self, rows: MatrixView<'_>) -> Result<Vec<f64>, Refusal> {
        let Input::Matrix { objects, prototypes } = &self.0 else {
            return Err(crate::Conflict::MatrixHasNoFeatures.into());
        };
        crate::Error::check_length("dissimilarities for each object", *objects, rows.columns())?;
        Ok(Matrix::from_fn(rows.rows(), prototypes.len(), |row, place| {
            rows.row(row)[prototypes[place].index]
        })
        .into_values())
    }
}

/// Applies a method to a problem that holds one fold's training rows, as that fold would. There is
/// one result, or one for each fit of a bag.
///
/// # Errors
/// If the method fails on these rows, or needs too much memory.
pub fn draw(
    problem: &Problem<'_>,
    method: &Method,
    settings: &Settings,
    fold: FoldId,
    form: Form,
) -> Result<Vec<Drawn>, Refusal> {
    let (context, rows) = (settings.on(problem)?, problem.usable_rows());
    MemoryEstimate::of(&context, None, &method.recipe, Assume::FewKept).check(&context)?;
    let fold = Fold::new(&context, &rows, fold.seed(settings.seed));
    fold.trainings(&method.recipe)?.iter().map(|training| drawn(training, form)).collect()
}

fn drawn(training: &Training<'_, '_>, form: Form) -> Result<Drawn, Refusal> {
    let (sample, objects) = (&training.sample, training.sample.objects());
    let prototypes = sample.representation.prototypes().map(<[_]>::len);
    let written = training.written_out(form.takes_weights);
    let mut encoded = None;
    if form.is_encoded {
        let context = objects.context;
        let of_table = context.problem.features().filter(|_| context.space == Space::Features);
        let width =
            of_table.map(|table| EXTERNAL_ENCODING.width(table)).or(prototypes).unwrap_or(0);
        let numbers = (objects.count() + 2 * written.objects.len()) as f64 * width as f64;
        check_further(context, numbers, "writing out the training rows", Remedy::FewerRows)?;
        let matrix = sample.representation.matrix(EXTERNAL_ENCODING)?.select(&written.objects);
        encoded = Some((matrix, Representer(sample.representation.save(EXTERNAL_ENCODING)?)));
    }
    let synthesis = objects.synthesis.clone().map(|mut synthesis| {
        synthesis.parents =
            written.objects.iter().flat_map(|&object| objects.parents_of(object)).collect();
        synthesis
    });
    let origin =
        |&object: &usize| objects.parents_of(object).map_or(object, |parents| parents.base);
    let [LogPrior(assumed), LogPrior(correction)] = [training.log_prior(), training.correction()];
    Ok(Drawn {
        rows: written.objects.iter().map(origin).collect(),
        synthesis,
        weights: written.weights,
        encoded,
        seed: training.seed.named("learner").stream().random(),
        priors: Priors { assumed, correction },
        kept: sample.real_count(),
        prototypes,
        notices: sample.notices.clone(),
    })
}

/// Calls `work` with what the first step of [`resample`](crate::resample) is given: the objects'
/// dissimilarities, the order of their ties, and a seed.
///
/// # Errors
/// If the features cannot be encoded, or `work` fails.
pub fn with_dissimilarities<T>(
    problem: &Problem<'_>,
    settings: &Settings,
    work: impl FnOnce(&dyn Dissimilarities, &TieOrder, Seed) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let (context, rows) = (settings.on(problem)?, problem.usable_rows());
    let fold = Fold::single(&context, &rows);
    let objects = fold.original.objects();
    work(&*objects.source()?, objects.ties(), fold.seed.named("step").numbered(0))
}
