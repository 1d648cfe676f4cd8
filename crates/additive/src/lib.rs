//! Logistic regression on one smooth curve, or one set of levels, for each column, with a value for its gap.
//!
//! A curve is straight between its knots and flat beyond them. Each column finds its own penalty from the
//! marginal likelihood, so nothing is tuned on held-out rows.
//!
//! ```
//! use steelyard_additive::{Additive, Training};
//! use steelyard_data::Matrix;
//!
//! // Class 1 lies at both ends.
//! let cells = Matrix::from_fn(200, 1, |row, _| row as f64);
//! let rows: Vec<usize> = (0..200).collect();
//! let classes: Vec<usize> = rows.iter().map(|&row| usize::from(!(30..170).contains(&row))).collect();
//! let training = Training { cells: cells.view(), levels: &[None], rows: &rows, classes: &classes, class_count: 2, weights: None };
//! let log_odds = Additive::default().fit(&training)?.scores(cells.view(), &[5, 100, 195])?;
//! assert!(log_odds[0] > 0.0 && log_odds[1] < 0.0 && log_odds[2] > 0.0);
//! # Ok::<(), steelyard_additive::Error>(())
//! ```

mod curves;
mod error;
mod fit;
mod knots;
mod smoothing;

pub use curves::{Curves, Term};
pub use error::Error;
pub use fit::{Additive, Training};
