//! What the classifiers call.

use std::path::PathBuf;

use numpy::IntoPyArray;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use steelyard_data::Matrix;
use steelyard_experiment::{self as experiment, Method, Model, Pipeline, Predictions};
use steelyard_formats::Output;

use crate::error::{BadInput, Keywords};
use crate::input::{Cells, Columns, Data, Target};
use crate::resample::Numbers;
use crate::settings::Options;
use crate::threads;

/// A fitted pipeline. It pickles as its model file, which later releases can read.
#[pyclass(frozen, module = "steelyard._native")]
pub(crate) struct Fitted(pub(crate) experiment::Fitted);

#[pymethods]
impl Fitted {
    #[new]
    fn new(py: Python<'_>, json: &str) -> Result<Self, BadInput> {
        Ok(Self(py.detach(|| experiment::Fitted::from_json(json.as_bytes()))?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (py.detach(|| self.0.to_json()),))
    }

    /// Writes the model file. A failure leaves any old file whole.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        let failure = |cause: &dyn std::fmt::Display| PyOSError::new_err(cause.to_string());
        let mut out = Output::create(Some(&path), &[]).map_err(|cause| failure(&cause))?;
        self.0.write_json(&mut out)?;
        out.finish().map_err(|cause| failure(&cause))
    }

    /// The model and the method, as they were typed.
    #[getter]
    fn specs(&self) -> (&str, &str) {
        (self.0.model(), self.0.method())
    }

    #[getter]
    fn cut(&self) -> f64 {
        self.0.cut()
    }

    #[getter]
    fn probability_at_cut(&self) -> Option<f64> {
        self.0.probability_at_cut()
    }

    #[getter]
    fn prototypes(&self) -> Option<Vec<usize>> {
        Some(self.0.prototypes()?.0.iter().map(|prototype| prototype.index).collect())
    }

    /// For a model of a matrix: the number of training objects, and any names of its prototypes.
    #[getter]
    fn objects(&self) -> Option<(usize, Option<Vec<String>>)> {
        let (prototypes, objects) = self.0.prototypes()?;
        Some((objects, prototypes.iter().map(|prototype| prototype.id.clone()).collect()))
    }

    #[getter]
    fn columns(&self) -> Option<Columns> {
        Some(
            self.0
                .columns()?
                .iter()
                .map(|column| (column.name().to_owned(), column.levels().map(<[_]>::to_vec)))
                .collect(),
        )
    }

    /// Every class's name, by code: of two, the positive one's first.
    #[getter]
    fn classes(&self) -> Vec<String> {
        match self.0.classes() {
            [] => [true, false].map(|is_positive| self.0.class_name(is_positive).to_owned()).into(),
            many => many.to_vec(),
        }
    }

    #[getter]
    fn pooled_classes(&self) -> Vec<String> {
        self.0.pooled_classes().to_vec()
    }

    /// The `--na` of training.
    #[getter]
    fn missing_values(&self) -> Vec<String> {
        self.0.missing_values().unwrap_or_default().to_vec()
    }

    /// The explanation, as JSON, of what decides.
    fn coefficients(&self) -> Result<String, BadInput> {
        Ok(serde_json::to_string(&self.0.explain_decision()?)?)
    }

    /// The scores, and probabilities if the model has any. Of many classes, the merits take the
    /// place of the scores, and both go row after row by code. A matrix has a column for each
    /// prototype.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        data: Data<'py>,
        threads: usize,
    ) -> PyResult<(Numbers<'py>, Option<Numbers<'py>>)> {
        let cells = data.borrowed()?;
        let found = threads::run(py, threads, || self.predictions(cells))?;
        let (scores, probabilities) = match found.classes {
            Some(classes) => {
                let probabilities = classes.probabilities().map(Matrix::into_values);
                (classes.merits.into_values(), probabilities)
            }
            None => (found.scores, found.probabilities),
        };
        Ok((scores.into_pyarray(py), probabilities.map(|all| all.into_pyarray(py))))
    }
}

impl Fitted {
    pub(crate) fn predictions(&self, cells: Cells<'_>) -> Result<Predictions, BadInput> {
        Ok(match (cells.is_matrix, self.0.conversion()) {
            (false, _) => self.0.predict(&cells.table()?)?,
            (true, None) => self.0.predict_dissimilarities(cells.view()?)?,
            (true, Some(_)) => {
                self.0.predict_dissimilarities(self.dissimilarities(cells)?.view())?
            }
        })
    }

    /// A copy of a matrix's rows, converted if the model was fitted on similarities.
    pub(crate) fn dissimilarities(&self, cells: Cells<'_>) -> Result<Matrix, BadInput> {
        let mut rows = cells.view()?.to_matrix();
        let Some(conversion) = self.0.conversion() else { return Ok(rows) };
        let needs_own =
            "the model needs each object's similarity to itself, which only the command line takes";
        let own = conversion.constant.ok_or_else(|| BadInput(needs_own.into()))?;
        for row in 0..rows.rows() {
            let fault = |_| {
                BadInput(format!(
                    "the model was fitted on similarities, and row {row} has one that is missing or above {own}"
                ))
            };
            conversion.convert(rows.row_mut(row), own).map_err(fault)?;
        }
        Ok(rows)
    }
}

/// The fitted pipeline, and its notices. `label` is the name of the column of classes.
#[pyfunction]
pub(crate) fn fit(
    py: Python<'_>,
    data: Data<'_>,
    target: Target<'_>,
    model: &str,
    method: &str,
    options: Options,
    label: Option<String>,
) -> PyResult<(Fitted, Vec<String>)> {
    let (cells, known, settings) = (data.borrowed()?, target.known()?, options.settings()?);
    threads::run(py, options.threads, || {
        let (model, method): (Model, Method) = (model.parse()?, method.parse()?);
        let method = match settings.aim {
            Some(aim) if method == "none".parse()? => model.cut_for(aim),
            _ => method,
        };
        let pipeline = Pipeline::new(model, method, settings);
        let (fitted, notices) =
            cells.with_problem(&known, |problem| Ok(pipeline.try_fit(&problem)?))?;
        let fitted = label.into_iter().fold(fitted, experiment::Fitted::with_label_column);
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
