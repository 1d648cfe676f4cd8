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

// Each module uses only those that come before it.

// What all stages share.
mod wording;

mod error;

mod aim;
mod monotone;
mod notice;
mod priors;
mod problem;
mod settings;
mod size;
mod split;
mod syntax;

// The first four stages.
mod derived;
mod encoder;

mod representation;

mod resampler;

mod calibration;
mod models;

// A model with a method, and what it will take.
mod learner;
mod spec;

mod estimate;

// The fifth stage, and what replaces the first four for a model from outside.
mod decision;
mod outside;

// The driver, which calls the stages in order.
mod fold;

// The ways in.
mod batch;
mod resample;
mod saving;

mod pipeline;

pub use aim::Aim;
pub use batch::Batch;
pub use decision::{FEWEST_CAUGHT, Scored, cut_for_aim, updated};
pub use error::{Conflict, Error};
pub use learner::{Learner, TrainingSet};
pub use models::MOST_ROWS_FOR_DISTANCES;
pub use models::{Balance, Capabilities, Complexity, Probabilities};
pub use monotone::Monotone;
pub use notice::Notice;
pub use outside::{Answer, Answers, Drawn, Form, OutsideFit, Priors, Representer, cut_giving};
pub use pipeline::Pipeline;
pub use problem::{ClassSize, Problem, Shape, Split};
pub use representation::coordinates;
pub use resample::{Resampled, draw, resample, with_dissimilarities};
pub use settings::{Prune, Settings, Space};
pub use spec::{Cut, Method, Model};
pub use split::{FoldId, Scarcest, Splitter, Splitting, checked_split};
pub use steelyard_model::{Fitted, Predictions};
pub use syntax::SpecHelp;
pub use wording::{CommandLine, Remedy, Setting, Wording};

/// The value in `cell`, or the error, made at first need.
fn cached<T>(
    cell: &std::cell::OnceCell<Result<T, Error>>,
    make: impl FnOnce() -> Result<T, Error>,
) -> Result<&T, Error> {
    cell.get_or_init(make).as_ref().map_err(Error::clone)
}
