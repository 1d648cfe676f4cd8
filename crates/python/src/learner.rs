//! A scikit-learn classifier as a [`Learner`].
//!
//! It is fitted on the thread that called `compare`. There Ctrl-C reaches it, the caller's
//! scikit-learn and joblib settings hold, and libraries with global state stay repeatable.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use steelyard_data::{Matrix, MatrixView};
use steelyard_experiment::{Learner, Model, TrainingSet};

use crate::threads::Caller;

/// `_learner.Learner`.
#[derive(FromPyObject)]
pub(crate) struct Estimator {
    name: String,
    has_probabilities: bool,
    takes_weights: bool,
    fit_and_score: Py<PyAny>,
}

impl Estimator {
    pub(crate) fn into_model(self, caller: &Caller) -> Model {
        let name = self.name.clone();
        Model::custom(name, Arc::new(Remote { estimator: Arc::new(self), caller: caller.clone() }))
    }
}

struct Remote {
    estimator: Arc<Estimator>,
    caller: Caller,
}

impl Learner for Remote {
    fn has_probabilities(&self) -> bool {
        self.estimator.has_probabilities
    }

    fn takes_weights(&self) -> bool {
        self.estimator.takes_weights
    }

    fn fit_and_score(
        &self,
        training: TrainingSet<'_>,
        new: MatrixView<'_>,
    ) -> Result<Vec<f64>, String> {
        // Python may keep or change what it is given, so it gets copies.
        let (features, new) = (training.features.to_matrix(), new.to_matrix());
        let (labels, weights) =
            (training.is_positive.to_vec(), training.weights.map(<[f64]>::to_vec));
        let (estimator, seed) = (self.estimator.clone(), training.seed);
        let answer = self.caller.ask(move |py| {
            let weights = weights.map(|weights| weights.into_pyarray(py));
            let arguments =
                (array(py, features)?, labels.into_pyarray(py), weights, seed, array(py, new)?);
            match estimator.fit_and_score.bind(py).call1(arguments) {
                Ok(scores) => Ok(Ok(scores.extract::<PyReadonlyArray1<'_, f64>>()?.to_vec()?)),
                // An ordinary error fails this arm alone; Ctrl-C ends the study.
                Err(error) if error.is_instance_of::<PyException>(py) => Ok(Err(error.to_string())),
                Err(error) => Err(error),
            }
        });
        answer.unwrap_or_else(|| Err("interrupted".into()))
    }
}

fn array(py: Python<'_>, matrix: Matrix) -> PyResult<Bound<'_, PyArray2<f64>>> {
    let shape = [matrix.rows(), matrix.columns()];
    matrix.into_values().into_pyarray(py).reshape(shape)
}
