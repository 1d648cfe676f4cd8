//! A fitted model: read it from its file, score new rows with it, and explain it.
//!
//! Nothing here fits a model, so a service that only scores needs only this crate. The file comes
//! from `steelyard fit`, from Python's `save`, or from [`Fitted::to_json`].
//!
//! ```no_run
//! use steelyard_model::{Fitted, Matrix, Table};
//!
//! let model = Fitted::from_json(&std::fs::read("model.json")?)?;
//! let columns = model.columns().ok_or("this model was fitted on a matrix")?;
//!
//! // One row, with a cell for each column. A category is its index among the column's levels.
//! let row = Table::new(columns, Matrix::from_rows(&[[52.0, 1.0, f64::NAN]]))?;
//! let predictions = model.predict(&row)?;
//! println!("{}", model.class_names()[predictions.predicted[0]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contributions;
mod drift;
mod error;
mod fitted;
mod goal;
pub mod parts;
mod predictions;
mod summary;

pub use drift::{Drift, DriftCheck, DriftKind};
pub use error::Error;
pub use fitted::{Coefficient, Contributions, Curve, CurvePoint, Explanation, Fitted};
pub use goal::{Figure, Goal, fingerprint};
pub use parts::Prototype;
pub use predictions::{ClassPredictions, Predictions};
pub use steelyard_data::{Column, Matrix, Table};
pub use summary::{ColumnSummary, TrainingSummary};
