//! `steelyard._native`, the private half of the Python package. It is built by maturin, with the
//! feature `extension`; without that it is empty.
#![cfg(feature = "extension")]

mod compare;
mod deploy;
mod error;
mod evaluate;
mod fitted;
mod input;
mod labels;
mod measure;
mod outside;
mod oversample;
mod resample;
mod select;
mod settings;
mod strategy;
mod threads;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::compare::{compare, run_split};
    #[pymodule_export]
    use crate::deploy::{listing, to_onnx, to_sql, update, write_whole};
    #[pymodule_export]
    use crate::evaluate::{evaluate, explain};
    #[pymodule_export]
    use crate::fitted::{Fitted, fit, has_probabilities};
    #[pymodule_export]
    use crate::input::distinct_names;
    #[pymodule_export]
    use crate::labels::{is_commoner_by_weight, usual_spellings};
    #[pymodule_export]
    use crate::measure::{auc, pdist};
    #[pymodule_export]
    use crate::outside::{draw, fit_outside, represent};
    #[pymodule_export]
    use crate::oversample::{copies, smote, smote_nc};
    #[pymodule_export]
    use crate::resample::resample;
    #[pymodule_export]
    use crate::select::{at_random, condensed, edited, linked, misfits, near_misses, outvoters};
    #[pymodule_export]
    use crate::settings::{is_in_dissimilarity_space, read_monotone};
    #[pymodule_export]
    use crate::strategy::{larger_classes, minority, ratio, resolve};

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("UNSEEN", steelyard::model::parts::UNSEEN)?;
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
