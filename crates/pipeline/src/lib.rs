//! Fitting, saving and applying one model with one way to rebalance.
//!
//! A [`Pipeline`] encodes, represents, resamples, fits, calibrates and cuts, on training rows
//! alone. It gives a [`Fitted`] model, which predicts and is saved as JSON.
//!
//! ```
//! use steelyard_data::{Labels, Matrix, Table};
//! use steelyard_pipeline::{Fitted, Pipeline, Problem, Settings};
//!
//! let table = Table::numeric(Matrix::from_fn(9, 1, |row, _| row as f64))?;
//! let labels = Labels::new((0..9).map(|row| row >= 6).collect());
//! let pipeline = Pipeline::new("lda".parse()?, "threshold".parse()?, Settings::default());
//! let saved = pipeline.fit(&Problem::table(&table, &labels)?)?.to_json();
//!
//! let new = Table::numeric(Matrix::from_rows(&[[4.7], [4.8]]))?;
//! assert_eq!(Fitted::from_json(saved.as_bytes())?.predict(&new)?.is_positive, [false, true]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aim;
mod batch;
mod decision;
mod encoder;
mod error;
mod fitted;
mod fold;
mod learner;
mod memory;
mod models;
mod notice;
mod outside;
mod pipeline;
mod plan;
mod priors;
mod problem;
mod refusal;
mod representation;
mod resample;
mod resampler;
mod scorer;
mod settings;
mod spec;
mod split;
mod wording;
mod work;

pub use aim::Aim;
pub use decision::ClassPredictions;
pub use error::Error;
pub use fitted::{
    Coefficient, ColumnSummary, Drift, DriftCheck, DriftKind, Explanation, Fitted, Predictions,
    Prototype, TrainingSummary,
};
/// The earlier name of [`TrainingSet`].
pub use learner::TrainingSet as Lesson;
pub use learner::{Learner, TrainingSet};
pub use notice::Notice;
pub use pipeline::Pipeline;
pub use problem::{ClassSize, Problem, Shape};
pub use refusal::{Conflict, Refusal};
pub use resample::{Resampled, resample, try_resample};
pub use settings::{Prune, Settings, Space};
pub use spec::{Method, Model, SpecHelp};
pub use split::{Split, Splitting};
pub use wording::{CommandLine, Remedy, Setting, Wording};

/// What `steelyard-experiment` needs to run many pipelines at once. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::aim::FEWEST_CAUGHT;
    pub use crate::batch::{Batch, Scored};
    pub use crate::encoder::{measures_sparse, suits_sparse};
    pub use crate::models::{Balance, Capabilities, Complexity, Probabilities};
    pub use crate::outside::{
        Answer, Answers, Drawn, FoldId, Form, OutsideFit, Priors, Representer, cut_giving, draw,
        with_dissimilarities,
    };
    pub use crate::representation::coordinates;
    pub use crate::scorer::UNSEEN;
    pub use crate::spec::Cut;
    pub use crate::split::{Scarcest, Splitter};
}

/// The value in `cell`, or the error, made at first need.
fn cached<T>(
    cell: &std::cell::OnceCell<Result<T, Refusal>>,
    make: impl FnOnce() -> Result<T, Refusal>,
) -> Result<&T, Refusal> {
    cell.get_or_init(make).as_ref().map_err(Refusal::clone)
}
