//! Warnings about data that is read correctly, but would give a false estimate of a model.

pub(crate) mod copies;
pub(super) mod interpolated;
pub(super) mod sample;
pub(super) mod sentinels;
pub(super) mod square;
pub(super) mod suspects;
pub(super) mod totals;
