//! imbalanced-learn's `sampling_strategy`, as the crate of selectors resolves it.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use steelyard::select::strategy::{self, Change, Classes};

use crate::error::BadInput;
use crate::input::Indices;

/// `_strategy.Classes`.
#[derive(FromPyObject)]
pub(crate) struct Sampled<'py> {
    names: Vec<String>,
    codes: Indices<'py>,
    positive: Option<usize>,
}

impl Sampled<'_> {
    pub(crate) fn counted(&self) -> Result<Classes<'_>, BadInput> {
        Ok(Classes::of(&self.names, self.codes.as_slice()?.iter().copied(), self.positive))
    }
}

/// What `_strategy.by_code` gives.
#[derive(FromPyObject)]
pub(crate) enum Strategy {
    Named(String),
    Ratio(f64),
    Sizes(BTreeMap<usize, f64>),
    Listed(Vec<usize>),
}

impl From<Strategy> for strategy::Strategy {
    fn from(given: Strategy) -> Self {
        match given {
            Strategy::Named(name) => Self::Named(name),
            Strategy::Ratio(ratio) => Self::Ratio(ratio),
            Strategy::Sizes(sizes) => Self::Sizes(sizes.into_iter().collect()),
            Strategy::Listed(codes) => Self::Listed(codes),
        }
    }
}

/// `kind` is imbalanced-learn's word for a kind of sampler.
fn change_by(kind: &str) -> Change {
    match kind {
        "over-sampling" => Change::Add,
        "under-sampling" => Change::Keep,
        _ => Change::Clean,
    }
}

/// The codes of the classes to change, each with its rows to add or to keep.
#[pyfunction]
pub(crate) fn resolve(
    given: Strategy,
    kind: &str,
    classes: Sampled<'_>,
) -> Result<Vec<(usize, usize)>, BadInput> {
    Ok(strategy::Strategy::from(given).resolve(change_by(kind), &classes.counted()?)?)
}

/// The same as a method's `ratio`; `None` for equal classes.
#[pyfunction]
pub(crate) fn ratio(
    given: Strategy,
    kind: &str,
    classes: Sampled<'_>,
) -> Result<Option<f64>, BadInput> {
    Ok(strategy::Strategy::from(given).as_ratio(change_by(kind), &classes.counted()?)?)
}

#[pyfunction]
pub(crate) fn minority(classes: Sampled<'_>) -> Result<usize, BadInput> {
    Ok(classes.counted()?.minority())
}

/// Those of `among` that have more than `multiple` times the rows of the smallest class.
#[pyfunction]
pub(crate) fn larger_classes(
    classes: Sampled<'_>,
    multiple: f64,
    among: Vec<usize>,
) -> Result<Vec<usize>, BadInput> {
    Ok(classes.counted()?.larger_than(multiple, &among))
}
