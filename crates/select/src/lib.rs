//! Prototype selection and under-sampling: labels and dissimilarities in, kept rows out.
//!
//! Every selector works alike on features and on a stored matrix, and returns row indices in
//! ascending order, so selectors chain. By default they are one-sided: no positive is dropped.
//! [`Pool::multiclass`] takes any number of classes.
//!
//! ```
//! use steelyard_select::dissimilarity::{Matrix, Measure, Points, Seed, TieOrder};
//! use steelyard_select::{Pool, Sides};
//!
//! let points = Points::new(Matrix::from_rows(&[[0.0], [0.0], [10.0], [11.0]]), Measure::Euclidean)?;
//! let ties = TieOrder::shuffled(4, Seed::new(0));
//! let pool = Pool::new(&points, &[true, false, false, false], &[0, 1, 2, 3], &ties)?;
//! // Only the negative that lies on a positive is edited out.
//! assert_eq!(pool.wilson(1, Sides::One)?, [0, 2, 3]);
//! # Ok::<(), steelyard_select::Error>(())
//! ```

pub mod by_class;
mod condense;
mod edit;
mod error;
mod forward;
mod pool;
mod represent;
pub mod rounds;
pub mod strategy;
mod under;

pub use error::Error;
pub use forward::Forward;
pub use pool::{Pool, Sides};
pub use steelyard_dissimilarity as dissimilarity;
pub use under::{halve, halve_classes, under, under_classes};
