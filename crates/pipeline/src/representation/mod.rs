//! The second stage: what a model sees of each object, and the dissimilarities that selectors and
//! `knn` ask for. It alone knows the space and what is pruned, and it holds the shared caches.

mod constructed;
mod features;
mod objects;
mod prototypes;
mod view;

use std::rc::Rc;

use steelyard_data::{Matrix, MatrixView, Seed};
use steelyard_linalg::Gram;
use steelyard_model::parts::{Features, Input, SavedRows};
use steelyard_trees::Binned;

use self::features::FeatureSpace;
pub(crate) use self::objects::{Objects, Source};
use self::prototypes::PrototypeSpace;
pub(crate) use self::view::{ProblemRows, View, prototypes_of};
use crate::derived::Derived;
use crate::encoder::{EncodedTable, Encoding};
use crate::settings::Context;
use crate::{Error, FoldId, Problem, Settings, Space};

pub(crate) type Shared<'a> = Rc<dyn Representation<'a> + 'a>;

/// Chooses among some objects, which ascend and may repeat.
pub(crate) type Choice<'c> = &'c dyn Fn(&[usize]) -> Result<Vec<usize>, Error>;

/// What is left once a selector has chosen. `None` stands for no change.
pub(crate) struct Pruned<'a> {
    pub(crate) rows: Option<Vec<usize>>,
    pub(crate) representation: Option<Shared<'a>>,
}

pub(crate) trait Representation<'a> {
    fn objects(&self) -> &Rc<Objects<'a>>;

    /// The objects to which the others' dissimilarities are taken; `None` for features.
    fn prototypes(&self) -> Option<&[usize]>;

    /// One row for each object. Only a table's own columns have more than one encoding.
    fn matrix(&self, encoding: Encoding) -> Result<MatrixView<'_>, Error>;

    /// The same rows, which are sparse where that suits them.
    fn features(&self, encoding: Encoding) -> Result<Features<'_>, Error>;

    /// The matrix of [`Encoding::Codes`], in bins learned from the training rows.
    fn binned(&self) -> Result<&Binned, Error>;

    /// The Gram matrix of the rows, where one is kept.
    fn gram(&self) -> Result<Option<&Gram>, Error>;

    fn column_name(&self, encoding: Encoding, column: usize) -> Option<String>;

    /// The dissimilarities by which `knn` finds neighbours.
    fn neighbour_source(&self) -> Result<Source<'_>, Error>;

    /// Whether a new object's dissimilarity to this training object will be known.
    fn can_be_neighbour(&self, object: usize) -> bool;

    /// The dissimilarities by which selectors choose.
    fn selector_source(&self) -> Result<Source<'_>, Error>;

    /// Lets a selector choose among the training `rows`, or among the prototypes.
    fn prune(&self, rows: &[usize], choose: Choice<'_>) -> Result<Pruned<'a>, Error>;

    /// The same representation of `objects`, which are these followed by synthetic ones.
    fn extended_to(&self, objects: Rc<Objects<'a>>) -> Result<Shared<'a>, Error>;

    /// How a saved model makes [`matrix`](Self::matrix) from new objects.
    fn save(&self, encoding: Encoding) -> Result<Input, Error>;

    /// How a saved model finds new objects' dissimilarities to `neighbours`: an input, and the
    /// rows to compare its output with, unless that already is those dissimilarities.
    fn save_neighbours(&self, neighbours: &[usize]) -> Result<(Input, Option<SavedRows>), Error>;
}

/// The representation that the settings ask for, learned from the `training` rows. `table` is
/// `None` for a matrix.
pub(crate) fn represent<'a>(
    context: &'a Context<'a>,
    training: &'a [usize],
    table: Option<EncodedTable<'a>>,
    seed: Seed,
) -> Shared<'a> {
    let objects = Rc::new(Objects::new(context, training, table.map(Rc::new), seed));
    match context.space {
        Space::Features => Rc::new(FeatureSpace::new(objects)),
        Space::Dissimilarity | Space::Direct => Rc::new(PrototypeSpace::new(objects)),
    }
}

/// Objects by their dissimilarities to `prototypes`, whatever the space. A model will be fitted
/// on the rows `trained_on`.
pub(crate) fn by_distances<'a>(
    objects: Rc<Objects<'a>>,
    prototypes: Vec<usize>,
    trained_on: Vec<usize>,
) -> Shared<'a> {
    Rc::new(PrototypeSpace::pruned(objects, prototypes, trained_on))
}

/// A table's rows by their distances to at `most` so many means of the real `rows`.
pub(crate) fn by_constructed_prototypes<'a>(
    objects: Rc<Objects<'a>>,
    rows: Vec<usize>,
    most: usize,
    seed: Seed,
) -> Result<Shared<'a>, Error> {
    Ok(Rc::new(constructed::ConstructedSpace::new(objects, rows, most, seed)?))
}

/// Numbers by which to draw the objects `shown`: their scaled features, or their dissimilarities
/// to `landmarks` if they have no features or more than there are landmarks.
///
/// # Errors
/// If a setting is out of range, or the features cannot be encoded.
pub fn coordinates(
    problem: &Problem<'_>,
    settings: &Settings,
    shown: &[usize],
    landmarks: &[usize],
) -> Result<Matrix, Error> {
    let context = settings.on(problem)?;
    let all = problem.usable_rows();
    let derived = Derived::learn(&context, &all, FoldId::default())?;
    let context = derived.within(&context);
    let table = EncodedTable::of(&context, &all).map(Rc::new);
    let objects = Objects::new(&context, &all, table, Seed::new(settings.seed));
    if context.space == Space::Features
        && let Features::Dense(features) = objects.table()?.for_distances()?
        && features.columns() <= landmarks.len()
    {
        return Ok(features.select(shown));
    }
    Ok(objects.source()?.block(shown, landmarks))
}
