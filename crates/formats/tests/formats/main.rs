//! The crate's tests, through its public interface.

mod annotations;
mod arff;
mod changes;
mod common;
mod delimited;
mod gaps;
mod joins;
mod labelled;
mod libsvm;
mod limits;
mod matrices;
mod matrix_forms;
mod new_rows;
mod npy;
mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod published;
mod resampled;
mod round_trips;
#[cfg(feature = "xlsx")]
mod xlsx;
