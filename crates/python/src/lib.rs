//! `steelyard._native`, the private half of the Python package. It is built by maturin, with the
//! feature `extension`; without that it is empty.
#![cfg(feature = "extension")]

mod compare;
mod error;
mod fitted;
mod input;
mod learner;
mod measure;
mod resample;
mod settings;
mod threads;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::compare::compare;
    #[pymodule_export]
    use crate::fitted::{Fitted, fit, has_probabilities};
    #[pymodule_export]
    use crate::measure::{auc, pdist};
    #[pymodule_export]
    use crate::resample::resample;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
