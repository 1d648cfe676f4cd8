//! Dissimilarities for Steelyard.

mod error;
mod stored;

pub use error::Error;
pub use stored::{Layout, Precision, StoredMatrix, Survey};
