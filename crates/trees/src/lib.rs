//! Gradient-boosted trees and random forests, with row weights, gaps, categories and any number
//! of classes.
//!
//! [`Bins`] are learned from the training rows and turn cells into small codes, once for any
//! number of fits. [`Boost`] and [`Forest`] grow trees on those codes. The [`Ensemble`] that they
//! give holds the raw thresholds, so it scores cells as they are. The trees depend on the data and
//! the seed alone, never on the threads.
//!
//! ```
//! use steelyard_trees::{Bins, Boost, Matrix, Seed, Training};
//!
//! // A number, and a category with three levels. Class 1 has a large number and level 2.
//! let cells = Matrix::from_fn(300, 2, |row, column| [row, row % 3][column] as f64);
//! let classes: Vec<usize> = (0..300).map(|row| usize::from(row > 200 && row % 3 == 2)).collect();
//! let rows: Vec<usize> = (0..300).collect();
//!
//! let binned = Bins::fit(cells.view(), &[None, Some(3)], &rows)?.apply(cells.view())?;
//! let training = Training::new(&binned, &rows, &classes, 2, None)?;
//! let ensemble = Boost::default().fit(&training, Seed::new(0))?;
//!
//! let new = Matrix::from_rows(&[[280.0, 2.0], [280.0, 0.0], [f64::NAN, 1.0]]);
//! let log_odds = ensemble.scores(new.view(), &[0, 1, 2])?;
//! assert!(log_odds[0] > 0.0 && log_odds[1] < 0.0 && log_odds[2] < 0.0);
//! # Ok::<(), steelyard_trees::Error>(())
//! ```

mod binned;
mod bins;
mod boost;
mod difference;
mod ensemble;
mod error;
mod forest;
mod grow;
mod histogram;
mod levels;
mod loss;
mod partition;
mod predict;
mod shapley;
mod sizing;
mod sparse;
mod sparse_codes;
mod split;
mod sums;
#[cfg(test)]
mod tests;
mod training;
mod tree;

pub use binned::Binned;
pub use bins::Bins;
pub use difference::Difference;
pub use ensemble::Ensemble;
pub use error::Error;
pub use forest::Forest;
pub use levels::LevelStatistics;
pub use sizing::Boost;
pub use steelyard_data::{Matrix, MatrixView, Seed};
pub use training::Training;
pub use tree::{Node, Side};

/// Work on fewer rows than this stays on one thread: small fits are run many at once.
const PARALLEL_ROWS: usize = 8192;
