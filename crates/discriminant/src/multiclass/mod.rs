//! The models for any number of classes. Each gives every class a score, and the highest wins.

mod fisher;
mod gaussian;
mod knn;
mod scorer;
mod training;

pub use self::fisher::ClassesLeftOut;
pub use self::knn::ClassKnn;
pub use self::scorer::ClassScorer;
pub(crate) use self::training::Labelled;
pub use self::training::{ClassTraining, SparseClassTraining};
