//! Pipelines, splits, the parallel runner and the verdict.
//!
//! A [`Pipeline`] encodes, scales, represents, resamples, fits and cuts, on training rows alone.
//! A [`Study`] runs every model with every method on the same splits and says whether
//! rebalancing helps. An arm's numbers depend on the input and the seed alone: never on the
//! number of threads, nor on which other arms were run.
//!
//! ```
//! use steelyard_data::{Labels, Matrix, Table};
//! use steelyard_experiment::{Method, Metric, Model, Problem, Study};
//!
//! // Every tenth row is positive, and lies a little higher.
//! let labels = Labels::new((0..300).map(|row| row % 10 == 0).collect());
//! let x = Matrix::from_fn(300, 1, |row, _| (row as f64).sin() + f64::from(row % 10 == 0));
//! let table = Table::numeric(x)?;
//!
//! let study = Study::new(Model::list("lda")?, Method::list("none,threshold,weight")?);
//! let comparison = study.run(&Problem::table(&table, &labels)?)?;
//! assert!(comparison.results[0].mean(Metric::Auc) > Some(0.7));
//! // With one feature, there is no direction for rebalancing to improve.
//! assert_eq!(comparison.verdicts[0].ranks_better, Some(vec![]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compare;
mod error;
mod fitted;
mod fold;
mod inspect;
mod learner;
mod memory;
mod metric;
mod pipeline;
mod problem;
mod resample;
mod selection_map;
mod settings;
mod spec;
mod split;
mod verdict;

pub use compare::{Arm, Comparison, Contrast, Estimate, HeldOut, Status, Study};
pub use error::Error;
pub use fitted::{Fitted, Predictions, Prototype};
pub use inspect::{ColumnFacts, Inspection, MatrixFacts, inspect};
pub use learner::{Learner, Lesson};
pub use metric::Metric;
pub use pipeline::Pipeline;
pub use problem::{Problem, Shape};
pub use resample::{Resampled, resample};
pub use selection_map::{MapPoint, Selection, SelectionMap, selection_map};
pub use settings::{Prune, Settings, Space};
pub use spec::{Method, Model};
pub use split::{Split, Splitting};
pub use verdict::Verdict;
