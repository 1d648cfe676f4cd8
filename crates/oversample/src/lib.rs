//! Over-sampling: random copies as counts, and synthetic rows with the rows that they came from.
//!
//! ```
//! use steelyard_oversample::data::{Matrix, Seed, Table};
//! use steelyard_oversample::dissimilarity::{Measure, Points, TieOrder};
//! use steelyard_oversample::{Smote, Variant};
//!
//! let table = Table::numeric(Matrix::from_rows(&[[0.0], [1.0], [2.0], [8.0], [9.0]]))?;
//! let points = Points::new(table.cells(), Measure::Euclidean)?;
//! let (is_positive, seed) = ([false, false, false, true, true], Seed::new(0));
//! let ties = TieOrder::shuffled(5, seed);
//!
//! let synthesis = Smote::new(Variant::Plain, 1).draw(&points, &is_positive, &[0, 1, 2, 3, 4], &ties, 1, seed)?;
//! assert!((8.0..=9.0).contains(&synthesis.cells(&table)?.row(0)[0]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod copies;
mod error;
mod mixed;
mod smoothed;
mod smote;
mod spread;
mod synthesis;
mod whole;

pub use copies::copies;
pub use error::Error;
pub use mixed::smote_nc;
pub use smoothed::smoothed_copies;
pub use smote::{Smote, Variant};
pub use steelyard_data as data;
pub use steelyard_dissimilarity as dissimilarity;
pub use synthesis::{Parents, Synthesis};
pub use whole::round_whole_columns;
pub use whole::round_whole_sparse_columns;
