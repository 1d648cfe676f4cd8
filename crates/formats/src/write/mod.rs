//! Writing results so that they read back, and never by halves.

pub(crate) mod csv;
pub(crate) mod matrix;
pub(crate) mod output;
pub(crate) mod resampled;
