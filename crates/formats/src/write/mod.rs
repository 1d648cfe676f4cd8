//! Writing results so that they read back, and never by halves.

mod lines;
pub(crate) mod matrix;
pub(crate) mod new_row;
mod npy;
pub(crate) mod output;
#[cfg(feature = "parquet")]
mod parquet;
pub(crate) mod resampled;
pub(crate) mod rows;
#[cfg(feature = "xlsx")]
mod xlsx;
