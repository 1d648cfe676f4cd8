//! Features of dates and of text.
//!
//! A [`Derivation`] learns from training rows, and turns a table with dates and text into one of numbers
//! and categories, which any model can read.
//!
//! ```
//! use steelyard_data::{Column, Matrix, Table};
//! use steelyard_features::{Derivation, Training};
//!
//! let columns = vec![Column::date("booked"), Column::date("visit")];
//! let table = Table::new(columns, Matrix::from_rows(&[[100.0, 103.0], [200.0, 230.0]]))?;
//! let training = Training { rows: &[0, 1], classes: &[0, 1], class_count: 2, weights: None, parts: &[0, 1], min_rows: 1 };
//! let (_, derived) = Derivation::learn(&table, &training)?;
//! assert_eq!(derived.columns()[1].name(), "days from booked to visit");
//! assert_eq!(derived.cell(1, 1), 30.0);
//! # Ok::<(), steelyard_data::Error>(())
//! ```

mod dates;
mod derivation;
mod logistic;
mod text;
mod training;

pub use dates::{Cycle, DateFeature, date_text};
pub use derivation::{Derivation, Feature};
pub use text::TellingWords;
pub use training::Training;
