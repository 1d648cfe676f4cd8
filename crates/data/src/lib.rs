//! Tables and labels for Steelyard.

mod dataset;
mod error;
mod labels;
mod random;
mod suggest;
mod table;

pub use dataset::Dataset;
pub use error::Error;
pub use labels::Labels;
pub use random::{Random, Seed};
pub use steelyard_linalg::{CowMatrix, Matrix, MatrixView};
pub use suggest::{choose, nearest_name};
pub use table::{Column, Table};
