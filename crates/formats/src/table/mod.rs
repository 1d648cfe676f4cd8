//! From a file's rows to features and classes.

pub(crate) mod annotations;
pub(crate) mod classes;
pub(crate) mod columns;
mod conversion;
pub(crate) mod costs;
pub(crate) mod dataset;
mod features;
mod gaps;
mod kinds;
pub(crate) mod labelled;
pub(crate) mod labels;
pub(crate) mod results;
pub(crate) mod selection;
pub(crate) mod spelled;
pub(crate) mod stream;
mod totals;
