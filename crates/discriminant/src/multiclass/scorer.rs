use serde::{Deserialize, Serialize};
use steelyard_linalg::{Affine, Matrix, MatrixView, SparseMatrix};

use crate::classifier::if_finite;
use crate::{Error, Note};

/// A fitted linear or quadratic score for each class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClassScorer {
    pub(super) rule: Rule,
    pub(super) has_probabilities: bool,
    #[serde(skip)]
    pub(super) notes: Vec<Note>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Rule {
    Linear(Vec<Affine>),
    Quadratic(Vec<Gaussian>),
}

/// The score `intercept` − ½ ‖`axes` (x − `mean`)‖².
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Gaussian {
    pub(super) mean: Vec<f64>,
    pub(super) axes: Matrix,
    pub(super) intercept: f64,
}

impl Gaussian {
    fn scores(&self, matrix: MatrixView<'_>, rows: &[usize]) -> Result<Vec<f64>, Error> {
        Error::check_length("columns", self.axes.columns(), matrix.columns())?;
        let mut scores = vec![self.intercept; rows.len()];
        for axis in 0..self.axes.rows() {
            let along = Affine {
                centre: self.mean.clone(),
                slopes: self.axes.row(axis).to_vec(),
                intercept: 0.0,
            };
            scores
                .iter_mut()
                .zip(along.values(matrix, rows)?)
                .for_each(|(score, x)| *score -= 0.5 * x * x);
        }
        Ok(scores)
    }
}

impl ClassScorer {
    pub(crate) fn of_log_probabilities(functions: Vec<Affine>) -> Self {
        Self { rule: Rule::Linear(functions), has_probabilities: true, notes: Vec::new() }
    }

    /// A row for each of `rows`, with a score for each class. It does not depend on the other rows.
    ///
    /// # Errors
    /// If the width is not that of the training rows, a row is out of range, or a score is not finite.
    pub fn scores(&self, matrix: MatrixView<'_>, rows: &[usize]) -> Result<Matrix, Error> {
        match &self.rule {
            Rule::Linear(all) => {
                side_by_side(all.iter().map(|one| Ok(one.values(matrix, rows)?)), rows.len())
            }
            Rule::Quadratic(all) => {
                side_by_side(all.iter().map(|one| one.scores(matrix, rows)), rows.len())
            }
        }
    }

    /// The same of sparse rows; `None` unless the scores are linear.
    ///
    /// # Errors
    /// As for [`scores`](Self::scores).
    pub fn sparse_scores(
        &self,
        matrix: &SparseMatrix,
        rows: &[usize],
    ) -> Result<Option<Matrix>, Error> {
        let scores = |all: &[Affine]| {
            side_by_side(all.iter().map(|one| Ok(matrix.values_of(one, rows)?)), rows.len())
        };
        self.linear().map(scores).transpose()
    }

    /// Each class's score as a function of the row, if they are linear.
    pub fn linear(&self) -> Option<&[Affine]> {
        match &self.rule {
            Rule::Linear(functions) => Some(functions),
            Rule::Quadratic(_) => None,
        }
    }

    /// Whether a row's scores are the logarithms of its probabilities, but for a constant.
    pub fn has_probabilities(&self) -> bool {
        self.has_probabilities
    }

    /// What was unusual about the fit. Notes are not serialised.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

fn side_by_side(
    columns: impl Iterator<Item = Result<Vec<f64>, Error>>,
    rows: usize,
) -> Result<Matrix, Error> {
    let columns: Vec<Vec<f64>> =
        columns.map(|column| if_finite(column?)).collect::<Result<_, _>>()?;
    Ok(Matrix::from_fn(rows, columns.len(), |row, class| columns[class][row]))
}
