use ndarray::{ArrayBase, Data, Ix2};
use steelyard_data::{Labels, Matrix, Table};

use super::Dataset;
use crate::Error;

impl Dataset {
    /// A copy of an array of numbers, with a row for each label. NaN is a missing value, and the
    /// columns are named `x1`, `x2` and so on.
    ///
    /// ```
    /// use steelyard::{Dataset, Fit, Labels};
    ///
    /// let x = ndarray::Array2::from_shape_fn((9, 1), |(row, _)| (row as f64).sqrt());
    /// let data = Dataset::from_array(&x, Labels::new((0..9).map(|row| row >= 6).collect()))?;
    /// let predictions = Fit::new("lda".parse()?).run(&data)?.predict(&data)?;
    /// assert!(predictions.is_positive[8] && !predictions.is_positive[0]);
    /// # Ok::<(), steelyard::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell is infinite.
    pub fn from_array(
        cells: &ArrayBase<impl Data<Elem = f64>, Ix2>,
        labels: Labels,
    ) -> Result<Self, Error> {
        let cells = Matrix::new(cells.iter().copied().collect(), cells.nrows(), cells.ncols())?;
        Ok(Self::from_table(Table::numeric(cells)?, labels))
    }
}
