//! A fitted model as one SQL query or as an ONNX graph, which score raw columns as the model itself does.
//!
//! The model first becomes a list of steps on numbers. Each format then says how it writes a step.
//!
//! ```no_run
//! use steelyard_export::{Dialect, to_onnx, to_sql};
//! use steelyard_model::Fitted;
//!
//! let model = Fitted::from_json(&std::fs::read("model.json")?)?;
//! println!("{}", to_sql(&model, "loans", Dialect::DuckDb, &["loan_id".into()])?);
//! std::fs::write("model.onnx", to_onnx(&model)?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod columns;
mod error;
mod onnx;
mod rules;
mod spellings;
mod sql;
mod steps;

pub use error::Error;
pub use onnx::to_onnx;
pub use sql::{Dialect, to_sql};
