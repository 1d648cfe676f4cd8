//! Tables, labels, encoding and scaling, and seeded random streams.
//!
//! An [`Encoder`] learns from the rows that it is given and is then applied to all, so test rows
//! never shape the scaling or the imputed values.
//!
//! ```
//! use steelyard_data::{Encoder, Matrix, Scale, Table};
//!
//! let table = Table::numeric(Matrix::from_rows(&[[2.0], [4.0], [f64::NAN], [10.0]]))?;
//! let encoder = Encoder::fit(&table, &[0, 1], Scale::MinMax)?;
//! assert_eq!(encoder.encode(&table)?.view().values(), [0.0, 1.0, 0.5, 4.0]);
//! # Ok::<(), steelyard_data::Error>(())
//! ```

mod column;
mod dataset;
mod documents;
mod encode;
mod error;
mod interrupt;
mod labels;
mod memory;
mod progress;
mod random;
mod rounding;
mod suggest;
mod table;

pub use column::{Column, ColumnKind, Heading, PLACEHOLDER_DAYS, Spelling};
pub use dataset::Dataset;
pub use documents::{Documents, is_unspaced};
pub use encode::{Coding, Encoder, Scale, Term, TermKind};
pub use error::{Error, check_length};
pub use interrupt::Interrupt;
pub use labels::Labels;
pub use memory::OverBudget;
pub use progress::{Progress, ProgressShare};
pub use random::{Random, Seed};
pub use rounding::{rounded_quantile, roundest_between};
pub use steelyard_linalg::{CowMatrix, Matrix, MatrixView, SparseMatrix};
pub use suggest::{choose, nearest_name};
pub use table::Table;
