use crate::{Error, MatrixView};

/// Some rows of a matrix, each with a weight that counts as that many copies.
#[derive(Debug, Clone, Copy)]
pub struct WeightedRows<'a> {
    matrix: MatrixView<'a>,
    rows: &'a [usize],
    weights: Option<&'a [f64]>,
}

impl<'a> WeightedRows<'a> {
    /// Picks `rows` of `matrix`. `weights`, if given, has one entry for each of `rows`.
    ///
    /// # Errors
    /// If a row is out of range, or the weights are too few, too many, negative or not finite.
    pub fn new(
        matrix: MatrixView<'a>,
        rows: &'a [usize],
        weights: Option<&'a [f64]>,
    ) -> Result<Self, Error> {
        if let Some(&row) = rows.iter().find(|&&row| row >= matrix.rows()) {
            return Err(Error::NoSuchRow { row, rows: matrix.rows() });
        }
        if let Some(weights) = weights {
            Error::check_length("weights", rows.len(), weights.len())?;
            if let Some(&weight) = weights.iter().find(|w| !(0.0..f64::INFINITY).contains(*w)) {
                return Err(Error::Weight(weight));
            }
        }
        Ok(Self { matrix, rows, weights })
    }

    /// The whole matrix.
    #[inline]
    pub fn matrix(self) -> MatrixView<'a> {
        self.matrix
    }

    /// The indices of the chosen rows.
    #[inline]
    pub fn indices(self) -> &'a [usize] {
        self.rows
    }

    /// Each chosen row with its weight.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = (&'a [f64], f64)> + Clone {
        (0..self.rows.len()).map(move |place| (self.row(place), self.weight(place)))
    }

    /// The sum of the weights.
    pub fn total_weight(self) -> f64 {
        self.weights.map_or(self.rows.len() as f64, |weights| weights.iter().sum())
    }

    #[inline]
    pub(crate) fn row(self, place: usize) -> &'a [f64] {
        self.matrix.row(self.rows[place])
    }

    #[inline]
    pub(crate) fn weight(self, place: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[place])
    }

    /// Consecutive runs of at most `size` of the rows.
    pub(crate) fn chunks(self, size: usize) -> impl Iterator<Item = Self> {
        (0..self.rows.len()).step_by(size).map(move |start| {
            let range = start..self.rows.len().min(start + size);
            let weights = self.weights.map(|weights| &weights[range.clone()]);
            Self { matrix: self.matrix, rows: &self.rows[range], weights }
        })
    }
}
