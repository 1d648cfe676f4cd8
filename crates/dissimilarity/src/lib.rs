//! Dissimilarities between objects, and exact neighbour search on them.
//!
//! One trait, [`Dissimilarities`], is served by features ([`Points`], computed in blocks on demand,
//! with memory linear in the rows; [`SparsePoints`] likewise), by a [`StoredMatrix`], and by the rows of a
//! [`DissimilaritySpace`]. Searches are exact: fast screens only rule candidates out, and equal distances are
//! ordered by a seeded shuffle ([`TieOrder`]).
//!
//! ```
//! use steelyard_dissimilarity::{Matrix, Measure, Points, Seed, TieOrder, nearest};
//!
//! let points = Points::new(Matrix::from_rows(&[[0.0, 0.0], [3.0, 4.0], [9.0, 9.0]]), Measure::Euclidean)?;
//! let found = nearest(&points, &[0], &[0, 1, 2], 1, &TieOrder::shuffled(3, Seed::new(0)))?;
//! assert_eq!((found.of(0)[0].object, found.of(0)[0].distance), (1, 5.0));
//! # Ok::<(), steelyard_dissimilarity::Error>(())
//! ```

mod copies;
mod error;
mod few_new;
mod kd_tree;
mod kernel;
mod measure;
mod nearest;
mod points;
mod screen;
mod search;
mod similarity;
mod source;
mod space;
mod sparse_points;
mod stored;
mod ties;

pub use error::Error;
pub use few_new::FewNewPoints;
pub use measure::Measure;
pub use nearest::{has_closer, nearest, nearest_within};
pub use points::Points;
pub use search::{Neighbour, Neighbours};
pub use similarity::{Conversion, Similarity};
pub use source::Dissimilarities;
pub use space::DissimilaritySpace;
pub use sparse_points::SparsePoints;
pub use steelyard_data::{Matrix, MatrixView, Seed, SparseMatrix};
pub use stored::{Layout, Precision, StoredMatrix, Survey};
pub use ties::TieOrder;
