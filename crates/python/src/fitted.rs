//! What the classifiers call.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyType;
use steelyard_experiment::{self as experiment, Method, Model, Pipeline, Predictions};

use crate::error::{BadInput, Keywords};
use crate::input::{Data, Target};
use crate::settings::Options;
use crate::threads;

type Numbers<'py> = Bound<'py, PyArray1<f64>>;

/// A fitted pipeline. It pickles as its model file, which later releases can read.
#[pyclass(frozen, module = "steelyard._native")]
pub(crate) struct Fitted(experiment::Fitted);

#[pymethods]
impl Fitted {
    #[new]
    fn new(py: Python<'_>, json: &str) -> Result<Self, BadInput> {
        Ok(Self(py.detach(|| experiment::Fitted::from_json(json.as_bytes()))?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (py.detach(|| self.0.to_json()),))
    }

    #[getter]
    fn cut(&self) -> f64 {
        self.0.cut()
    }

    #[getter]
    fn prototypes(&self) -> Option<Vec<usize>> {
        Some(self.0.prototypes()?.0.iter().map(|prototype| prototype.index).collect())
    }

    /// Scores, and probabilities if the model has any. A matrix has a column for each prototype.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        data: Data<'py>,
        threads: usize,
    ) -> PyResult<(Numbers<'py>, Option<Numbers<'py>>)> {
        let found = self.predictions(py, &data, threads)?;
        Ok((found.scores.into_pyarray(py), found.probabilities.map(|all| all.into_pyarray(py))))
    }

    #[getter]
    fn classes(&self) -> Vec<String> {
        self.0.classes().to_vec()
    }

    /// For many classes: the merits and any probabilities, row after row in the order of `classes`.
    fn predict_classes<'py>(
        &self,
        py: Python<'py>,
        data: Data<'py>,
        threads: usize,
    ) -> PyResult<(Numbers<'py>, Option<Numbers<'py>>)> {
        let found = self.predictions(py, &data, threads)?.classes;
        let found = found.ok_or_else(|| BadInput("the model has two classes".into()))?;
        let probabilities = found.probabilities().map(|all| all.into_values().into_pyarray(py));
        Ok((found.merits.into_values().into_pyarray(py), probabilities))
    }
}

impl Fitted {
    fn predictions(
        &self,
        py: Python<'_>,
        data: &Data<'_>,
        threads: usize,
    ) -> PyResult<Predictions> {
        let cells = data.borrowed()?;
        threads::run(py, threads, |_| match cells.is_matrix {
            true => Ok(self.0.predict_dissimilarities(cells.view()?)?),
            false => Ok(self.0.predict(&cells.table()?)?),
        })
    }
}

/// The fitted pipeline, and its notices.
#[pyfunction]
pub(crate) fn fit(
    py: Python<'_>,
    data: Data<'_>,
    target: Target<'_>,
    model: &str,
    method: &str,
    options: Options,
) -> PyResult<(Fitted, Vec<String>)> {
    let (cells, labels, settings) = (data.borrowed()?, target.labels()?, options.settings()?);
    threads::run(py, options.threads, |_| {
        let (model, method): (Model, Method) = (model.parse()?, method.parse()?);
        let method = match settings.aim {
            Some(aim) if method == "none".parse()? => model.cut_for(aim),
            _ => method,
        };
        let pipeline = Pipeline::new(model, method, settings);
        let (fitted, notices) =
            cells.with_problem(&labels, |problem| Ok(pipeline.try_fit(&problem)?))?;
        Ok((Fitted(fitted), notices.iter().map(|notice| notice.in_words(&Keywords)).collect()))
    })
}

#[pyfunction]
pub(crate) fn has_probabilities(model: &str, method: &str) -> bool {
    match (model.parse::<Model>(), method.parse()) {
        (Ok(model), Ok(method)) => model.has_probabilities_with(&method),
        (Ok(model), Err(_)) => model.has_probabilities(),
        (Err(_), _) => false,
    }
}
