//! The crates' refusals as `ValueError`, in the words of the Python interface.

use std::any::Any;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;
use steelyard::{Keywords, pipeline};

/// Why input was refused.
pub(crate) struct BadInput(pub(crate) String);

impl<E: std::error::Error + 'static> From<E> for BadInput {
    fn from(error: E) -> Self {
        let any: &dyn Any = &error;
        Self(
            match (any.downcast_ref::<steelyard::Error>(), any.downcast_ref::<pipeline::Error>()) {
                (Some(of_job), _) => Keywords::message(of_job),
                (_, Some(of_pipeline)) => of_pipeline.in_words(&Keywords),
                (None, None) => error.to_string(),
            },
        )
    }
}

impl From<BadInput> for PyErr {
    fn from(bad_input: BadInput) -> Self {
        PyValueError::new_err(bad_input.0)
    }
}
