//! Linear algebra on [faer](https://docs.rs/faer): weighted moments that merge, solves that
//! reveal rank, minimum-norm least squares and Gram matrices.
//!
//! Matrices are row-major, one object a row, and a subset is a list of row indices, so nothing is
//! copied. No result depends on the number of threads.
//!
//! ```
//! use steelyard_linalg::{Matrix, Moments, WeightedRows, Whitener};
//!
//! // The second column is 2x + 1, so there is one direction of spread.
//! let x = Matrix::from_rows(&[[0.0, 1.0], [1.0, 3.0], [5.0, 11.0]]);
//! let moments = Moments::of(WeightedRows::new(x.view(), &[0, 1, 2], None)?);
//! assert_eq!(moments.mean(), [2.0, 5.0]);
//! assert_eq!(Whitener::new(moments.scatter())?.rank(), 1);
//! # Ok::<(), steelyard_linalg::Error>(())
//! ```

mod dense;
mod error;
mod gram;
mod least_squares;
mod matrix;
mod moments;
mod narrow;
mod pages;
mod rows;
mod sparse;
mod vector;
mod whiten;

pub use dense::{Eigen, row_products, solve_positive_definite};
pub use dense::{RowSpan, own_products};
pub use error::Error;
pub use gram::Gram;
pub use least_squares::LeastSquares;
pub use matrix::{CowMatrix, Matrix, MatrixView};
pub use moments::{Moments, Variances};
pub use narrow::NarrowRows;
pub use rows::WeightedRows;
pub use sparse::SparseMatrix;
pub use vector::{Affine, dot, vectorised};
pub use whiten::Whitener;
