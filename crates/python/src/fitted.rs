//! What the classifiers call.

use std::path::PathBuf;

use numpy::IntoPyArray;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use steelyard::{Fit, FittedModel, Matrix, Model, Table, model};

use crate::error::BadInput;
use crate::input::{Cells, Columns, Data, Target};
use crate::resample::Numbers;
use crate::settings::Options;
use crate::threads;

/// A fitted pipeline. It pickles as its model file, which later releases can read.
#[pyclass(frozen, module = "steelyard._native")]
pub(crate) struct Fitted(pub(crate) FittedModel);

#[pymethods]
impl Fitted {
    #[new]
    fn new(py: Python<'_>, json: &str) -> Result<Self, BadInput> {
        Ok(Self(py.detach(|| model::Fitted::from_json(json.as_bytes()))?.into()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (py.detach(|| self.0.to_json()),))
    }

    /// Writes the model file. A failure leaves any old file whole.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).map_err(|cause| PyOSError::new_err(cause.to_string()))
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
        self.0.class_names().into_iter().map(str::to_owned).collect()
    }

    /// Whether it decides among classes by their merits, and not by a cut.
    #[getter]
    fn has_merits(&self) -> bool {
        !self.0.classes().is_empty()
    }

    /// The code of the class that each name stands for.
    fn codes_of(&self, names: Vec<String>) -> Result<Vec<usize>, BadInput> {
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let labels = self.0.labels_from(&names, 0..names.len())?;
        Ok((0..names.len()).map(|row| labels.class_of(row)).collect())
    }

    /// The same, remembering a comparison's expected figures, which are given as JSON.
    fn expecting(&self, figures: &str) -> Result<Self, BadInput> {
        Ok(Self(self.0.clone().expecting(serde_json::from_str(figures)?)))
    }

    /// The explanation, as JSON, of what decides.
    fn coefficients(&self) -> Result<String, BadInput> {
        Ok(serde_json::to_string(&self.0.explain_decision()?)?)
    }

    /// The scores or merits, each class's probability if the model has any, and notices. Merits and
    /// probabilities go row after row, by code. A matrix has a column for each prototype.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        data: Data<'py>,
        threads: usize,
    ) -> PyResult<(Numbers<'py>, Option<Numbers<'py>>, Vec<String>)> {
        let cells = data.borrowed()?;
        let (found, notices) = threads::run(py, threads, || {
            let rows = self.rows(cells)?;
            let (rows, notices) = self.0.matched(&rows)?;
            Ok((self.0.predict_rows(&rows)?, notices))
        })?;
        let probabilities = found.class_probabilities().map(Matrix::into_values);
        let scores = found.classes.map_or(found.scores, |classes| classes.merits.into_values());
        Ok((scores.into_pyarray(py), probabilities.map(|all| all.into_pyarray(py)), notices))
    }
}

impl Fitted {
    /// New rows, whose columns Python has put in the model's order, under the model's names.
    pub(crate) fn rows<'c>(&self, cells: Cells<'c>) -> Result<Table<'c>, BadInput> {
        if self.0.prototypes().is_some() {
            return Ok(self.0.to_prototypes(cells.view()?)?);
        }
        cells.table_with(self.0.numeric_columns(), true)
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
    let cells = data.borrowed()?;
    let known = target.known()?;
    threads::run(py, options.threads, || {
        let job = Fit::new(model.parse()?).method(method.parse()?).options(options.read()?);
        let mut dataset = options.added_to(cells.typed_dataset(known, &options.text)?)?;
        if let Some(label) = label {
            dataset = dataset.with_label_column(label);
        }
        let fitted = job.run(&dataset)?;
        // A reading that needs no action is no warning.
        let notices =
            [&dataset.notices()?[dataset.reading_notices().len()..], fitted.notices()].concat();
        Ok((Fitted(fitted), notices))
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
