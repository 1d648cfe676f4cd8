//! Dense linear algebra for Steelyard.

mod error;
mod matrix;

pub use error::Error;
pub use matrix::{CowMatrix, Matrix, MatrixView};
