//! The fourth stage: training rows in, a scorer out. A model is one file, and one line of
//! [`MODELS`]; it alone knows its capabilities and its memory.

mod best_linear;
mod blend;
mod boost;
mod diagonal_lda;
mod distance_ridge;
mod external;
mod fisher;
mod forest;
mod knn;
mod lda;
mod logistic;
mod many_classes;
mod messages;
mod qda;
mod rounds;
mod training;

use std::fmt::Debug;
use std::sync::Arc;

pub(crate) use self::external::{
    ENCODING as EXTERNAL_ENCODING, External, ExternalFit, FittedOutside,
};
pub(crate) use self::training::Training;
use crate::encoder::{Encoding, Gaps};
use crate::fold::View;
use crate::memory::Held;
use crate::plan::Size;
use crate::scorer::Scorer;
use crate::spec::{Entry, Options, number};
use crate::work::PRODUCT_RATE;
use crate::{Error, Notice, Refusal};

type ModelEntry = Entry<Arc<dyn Estimator>>;

/// Every model that can be named. The parser, the help and the tests all read this list.
pub(crate) const MODELS: &[ModelEntry] = &[
    lda::ENTRY,
    diagonal_lda::ENTRY,
    qda::ENTRY,
    best_linear::ENTRY,
    logistic::ENTRY,
    fisher::ENTRY,
    knn::ENTRY,
    boost::ENTRY,
    forest::ENTRY,
    distance_ridge::ENTRY,
    blend::ENTRY,
];

/// A model with its options. Nothing here has a default, so the compiler asks each new model.
/// Its `Debug` must print every option, since equal models share a fit.
pub(crate) trait Estimator: Debug + Send + Sync {
    fn capabilities(&self) -> Capabilities;

    fn reads(&self) -> Reads;

    /// How many numbers a fit on a matrix of this size holds, beside that matrix.
    fn numbers_held(&self, size: Size) -> Held;

    /// Roughly how long that fit takes on one core.
    fn seconds(&self, size: Size) -> f64;

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal>;
}

/// What a model can do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Capabilities {
    /// What its probabilities are worth.
    pub probabilities: Probabilities,
    /// Whether it can use weights that are not whole numbers.
    pub takes_weights: bool,
    /// Whether it can tell more than two classes apart.
    pub takes_many_classes: bool,
    /// Whether it rebalances by itself.
    pub balance: Balance,
    /// A share of positives that it was given, which resampling does not move.
    pub prior: Option<f64>,
    /// Whether it needs each class's mean and covariance.
    pub uses_moments: bool,
    /// Whether it is logistic regression with no penalty to speak of, which has standard errors.
    pub maximises_likelihood: bool,
    /// How hard it is to read and to check.
    pub complexity: Complexity,
}

/// What a model's probabilities are worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Probabilities {
    /// It has only scores.
    Absent,
    /// It has them, but they need not match observed shares, so no formula for a cut can be trusted.
    Uncalibrated,
    /// They are fitted to match observed shares.
    Calibrated,
}

/// Whether a model rebalances by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Balance {
    /// It takes the classes as they come.
    None,
    /// A part of it weights the classes equally.
    Partial,
    /// It weights the classes equally, and its own cut is the balanced one.
    BuiltIn,
}

/// Kinds of model, simplest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Complexity {
    /// One coefficient for each column.
    Linear,
    /// Any other single model.
    Nonlinear,
    /// The mean of unlike models, which is seldom much worse than the best of them.
    Blend,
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
fn joint_axes(size: Size) -> Held {
    let square = size.columns * size.columns;
    Held::working(15.0 * square).and_lasting(square)
}

/// The time that it takes.
fn joint_axes_seconds(size: Size) -> f64 {
    (size.fitted + 15.0 * size.columns) * size.columns * size.columns / PRODUCT_RATE
}
