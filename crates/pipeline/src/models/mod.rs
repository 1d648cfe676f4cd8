//! The fourth stage: training rows in, a scorer out. A model is one file, and one line of
//! [`MODELS`]; it alone knows its capabilities and its memory.

mod additive;
mod best_linear;
mod blend;
mod boost;
mod capabilities;
mod diagonal_lda;
mod distance_ridge;
mod fisher;
mod forest;
mod kernels;
mod knn;
mod lda;
mod logistic;
mod messages;
mod moments;
mod monotone;
mod outside;
mod qda;
mod rounds;
mod trained;
mod training;

use std::fmt::Debug;
use std::sync::Arc;

use steelyard_model::parts::Scorer;

pub use self::blend::MOST_ROWS_FOR_DISTANCES;
pub use self::capabilities::{Balance, Capabilities, Complexity, Probabilities};
pub(crate) use self::moments::{SharedMoments, WholeMoments};
pub(crate) use self::outside::{OUTSIDE_ENCODING, OutsideModel};
pub(crate) use self::trained::{Trained, train};
pub(crate) use self::training::{SharedWork, Training};
use crate::encoder::{Encoding, Gaps};
use crate::representation::View;
use crate::size::{Memory, PRODUCT_RATE, Size};
use crate::syntax::{DynEq, Entry, Options, number};
use crate::{Error, Notice};

type ModelEntry = Entry<Arc<dyn Estimator>>;

/// Every model that can be named. The parser, the help and the tests all read this list.
pub(crate) const MODELS: &[ModelEntry] = &[
    lda::ENTRY,
    diagonal_lda::ENTRY,
    qda::ENTRY,
    best_linear::ENTRY,
    logistic::ENTRY,
    additive::ENTRY,
    fisher::ENTRY,
    knn::ENTRY,
    boost::ENTRY,
    forest::ENTRY,
    distance_ridge::ENTRY,
    blend::ENTRY,
];

/// A model with its options. Nothing here has a default, so the compiler asks each new model.
/// Equal models share a fit.
pub(crate) trait Estimator: DynEq + Debug + Send + Sync {
    fn capabilities(&self) -> Capabilities;

    fn reads(&self) -> Reads;

    /// How many numbers a fit on a matrix of this size holds, beside that matrix.
    fn memory(&self, size: Size) -> Memory;

    /// Roughly how long that fit takes on one core.
    fn seconds(&self, size: Size) -> f64;

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error>;
}

/// What a model asks of the representation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reads {
    /// Its columns.
    Columns(Encoding),
    /// The same, as sparse rows where that suits them.
    SparseColumns(Encoding),
    /// Each object's nearest neighbours.
    Neighbours,
    /// Each object's dissimilarities to prototypes of its own choosing.
    Distances,
}

/// A fitted model.
#[derive(Clone)]
pub(crate) struct Fit<'a> {
    pub(crate) scorer: Scorer<View<'a>>,
    pub(crate) notices: Vec<Notice>,
}

/// The option `prior=P`.
fn prior(options: &mut Options<'_>) -> Result<Option<f64>, Error> {
    options.value("prior", "between 0 and 1", number(|prior| prior > 0.0 && prior < 1.0))
}

/// The option `gaps`.
fn gaps(options: &mut Options<'_>) -> Result<Gaps, Error> {
    Ok(if options.flag("gaps")? { Gaps::Marked } else { Gaps::Filled })
}

/// What a model holds that finds the axes of two covariances, each with a row for each column.
fn joint_axes(size: Size) -> Memory {
    let square = size.columns * size.columns;
    Memory::working(15.0 * square).and_lasting(square)
}

/// The time that it takes.
fn joint_axes_seconds(size: Size) -> f64 {
    (size.fitted + 15.0 * size.columns) * size.columns * size.columns / PRODUCT_RATE
}
