//! Training rows that a saved model measures distances to.

use serde::{Deserialize, Serialize};
use steelyard_data::{CowMatrix, Encoder, Matrix, MatrixView, SparseMatrix, Table, check_length};
use steelyard_dissimilarity::{
    self as dissimilarity, Dissimilarities, FewNewPoints, Measure, Points, SparsePoints,
};

use super::Features;
use super::features::mixed_layouts;
use crate::Error;

/// New rows whose distances to the prototypes are held at one time.
const BATCH: usize = 2048;

pub(super) type Scores = Result<Vec<f64>, Error>;

/// Encoded rows, and how distances to them are measured.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct SavedRows {
    /// The distance.
    pub measure: Measure,
    /// The rows.
    #[serde(flatten)]
    pub rows: Rows,
}

/// The owned form of [`Features`].
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Rows {
    /// Every cell is stored.
    #[serde(rename = "rows")]
    Dense(Matrix),
    /// Zeros are not stored.
    #[serde(rename = "sparse_rows")]
    Sparse(SparseMatrix),
}

impl Rows {
    /// A copy of some `rows` of `features`.
    pub fn selected(features: Features<'_>, rows: &[usize]) -> Self {
        match features {
            Features::Dense(matrix) => Self::Dense(matrix.select(rows)),
            Features::Sparse(matrix) => Self::Sparse(matrix.select(rows)),
        }
    }
}

/// Reading a flattened field would first copy every number.
#[derive(Deserialize)]
struct Unchecked {
    measure: Measure,
    rows: Option<Matrix>,
    sparse_rows: Option<SparseMatrix>,
}

impl TryFrom<Unchecked> for SavedRows {
    type Error = &'static str;

    fn try_from(Unchecked { measure, rows, sparse_rows }: Unchecked) -> Result<Self, Self::Error> {
        let rows = rows.map(Rows::Dense).or(sparse_rows.map(Rows::Sparse));
        Ok(Self { measure, rows: rows.ok_or("missing field `rows`")? })
    }
}

/// Scores the objects of a source that follow the saved ones, given their number.
pub(super) type ScoreNew<'s> = &'s dyn Fn(&dyn Dissimilarities, usize) -> Scores;

impl SavedRows {
    /// The number of rows. Rows of no columns take no room, so a file could claim any number of
    /// them; they count as none.
    pub(super) fn count(&self) -> usize {
        match &self.rows {
            Rows::Dense(rows) => rows.rows().min(rows.values().len()),
            Rows::Sparse(rows) => rows.rows(),
        }
    }

    pub(super) fn is_sparse(&self) -> bool {
        matches!(self.rows, Rows::Sparse(_))
    }

    /// Each of the `new` rows' distances to these.
    ///
    /// # Errors
    /// If they are not stored as these are, or have other columns.
    pub fn distances_from(&self, new: Features<'_>) -> Result<Matrix, Error> {
        let copied = |distances: MatrixView<'_>| Ok(distances.values().to_vec());
        let measure =
            |source: &dyn Dissimilarities, new: usize| self.score_distances(source, new, &copied);
        let values = match (&self.rows, new) {
            (Rows::Sparse(rows), Features::Sparse(new)) => {
                measure(&SparsePoints::new(&joined(rows, new)?, self.measure)?, new.rows())?
            }
            (_, new) => self.beside(new.dense()?, &measure)?,
        };
        let rows = values.len() / self.count().max(1);
        Ok(Matrix::new(values, rows, self.count())?)
    }

    /// Calls `score` on these rows followed by `new`.
    pub(super) fn beside(&self, new: MatrixView<'_>, score: ScoreNew<'_>) -> Scores {
        let Rows::Dense(rows) = &self.rows else { return Err(mixed_layouts()) };
        check_length("columns", rows.columns(), new.columns())?;
        if let Some(points) = FewNewPoints::new(rows.view(), new, self.measure)? {
            return score(&points, new.rows());
        }
        let values = [rows.values(), new.values()].concat();
        let all = Matrix::new(values, rows.rows() + new.rows(), new.columns())?;
        score(&points(all.into(), self.measure)?, new.rows())
    }

    /// The same for sparse rows, and a table that is not yet encoded.
    pub(super) fn beside_table(
        &self,
        encoder: &Encoder,
        table: &Table<'_>,
        score: ScoreNew<'_>,
    ) -> Scores {
        let Rows::Sparse(rows) = &self.rows else { return Err(mixed_layouts()) };
        let is_numeric = table.columns().iter().all(|column| column.levels().is_none());
        // The saved rows are then a sparse table's, and the new ones need the same base.
        let new = if is_numeric && table.sparse_cells().is_none() {
            encoder
                .encode_sparse(&Table::sparse(table.columns().to_vec(), table.cells().into())?)?
        } else {
            encoder.encode_sparse(table)?
        };
        score(&SparsePoints::new(&joined(rows, &new)?, self.measure)?, new.rows())
    }

    /// Scores the `new` objects that follow these in `source`, by their distances to these.
    pub(super) fn score_distances(
        &self,
        source: &dyn Dissimilarities,
        new: usize,
        score: &dyn Fn(MatrixView<'_>) -> Scores,
    ) -> Scores {
        let own = Vec::from_iter(0..self.count());
        let mut scores = Vec::new();
        // An empty table makes one batch too, so that the rule checks the width.
        for start in (0..new.max(1)).step_by(BATCH) {
            let batch = Vec::from_iter(own.len() + start..own.len() + new.min(start + BATCH));
            scores.extend(score(source.block(&batch, &own).view())?);
        }
        Ok(scores)
    }
}

/// Saved rows followed by new ones. Unlike a row, a mean of rows may set several of a category's
/// indicators, so the saved rows say which columns exclude each other.
fn joined(saved: &SparseMatrix, new: &SparseMatrix) -> Result<SparseMatrix, Error> {
    if saved.base() != new.base() {
        return Err(steelyard_linalg::Error::SparseBase.into());
    }
    let mut both = saved.clone();
    both.reserve(new.entries());
    let mut entries = Vec::new();
    for row in 0..new.rows() {
        entries.clear();
        entries.extend(new.row(row));
        both.push_row(&entries)?;
    }
    Ok(both)
}

/// Encoded rows as points. Scaling to the training range makes a smaller abundance negative, and it
/// then counts as 0.
pub fn points(
    mut rows: CowMatrix<'_>,
    measure: Measure,
) -> Result<Points<'_>, dissimilarity::Error> {
    if measure.needs_abundances() && rows.view().values().iter().any(|&value| value < 0.0) {
        let mut raised = rows.into_owned();
        raised.values_mut().iter_mut().for_each(|value| *value = value.max(0.0));
        rows = raised.into();
    }
    Points::new(rows, measure)
}
