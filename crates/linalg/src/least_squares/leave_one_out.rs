use super::{LeastSquares, scaled_rows};
use crate::{Eigen, Error, Gram, Matrix, WeightedRows, dot, row_products};

/// Rows rotated at a time, which keeps memory independent of their number.
const BLOCK: usize = 1024;

impl LeastSquares<'_> {
    /// For each ridge, the weighted squared error of predicting each distinct row from the others.
    ///
    /// A row is left out with its whole weight and with every row equal to it, so no copy of it
    /// is trained on. One eigendecomposition serves all the ridges.
    ///
    /// # Errors
    /// If a ridge is not above zero or a value is not finite.
    pub fn leave_one_out_errors(&self, ridges: &[f64]) -> Result<Vec<f64>, Error> {
        Ok(column_squares(&self.scaled_residuals(ridges, std::slice::from_ref(&self.targets))?[0]))
    }

    /// The ridge of least [leave-one-out error](Self::leave_one_out_errors), and under it each
    /// row's value as predicted from the other rows. A row without weight has NaN.
    ///
    /// # Errors
    /// If there is no ridge, one is not above zero, or a value is not finite.
    pub fn best_leave_one_out(&self, ridges: &[f64]) -> Result<(f64, Vec<f64>), Error> {
        let (ridge, mut values) =
            self.best_for_merged(ridges, std::slice::from_ref(&self.targets))?;
        Ok((ridge, values.remove(0)))
    }

    /// The same for several sets of targets that share one ridge, with the values of each set.
    /// `rows` must be those that it was made with.
    ///
    /// # Errors
    /// As for [`best_leave_one_out`](Self::best_leave_one_out), and if a set does not match the rows.
    pub fn best_leave_one_out_for(
        &self,
        ridges: &[f64],
        rows: WeightedRows<'_>,
        targets: &[Vec<f64>],
    ) -> Result<(f64, Vec<Vec<f64>>), Error> {
        let merged = targets.iter().map(|targets| self.merged_targets(rows, targets));
        self.best_for_merged(ridges, &merged.collect::<Result<Vec<_>, _>>()?)
    }

    fn best_for_merged(
        &self,
        ridges: &[f64],
        targets: &[Vec<f64>],
    ) -> Result<(f64, Vec<Vec<f64>>), Error> {
        let residuals = self.scaled_residuals(ridges, targets)?;
        let mut errors = vec![0.0; ridges.len()];
        for of_set in residuals.iter().map(column_squares) {
            errors.iter_mut().zip(of_set).for_each(|(sum, error)| *sum += error);
        }
        let finite = (0..ridges.len()).filter(|&place| errors[place].is_finite());
        let best =
            finite.min_by(|&a, &b| errors[a].total_cmp(&errors[b])).ok_or(Error::NotFinite)?;
        let values = |(targets, residuals): (&Vec<f64>, &Matrix)| {
            let value =
                |slot: usize| targets[slot] - residuals.row(slot)[best] / self.weights[slot].sqrt();
            self.slots.iter().map(|slot| slot.map_or(f64::NAN, value)).collect()
        };
        Ok((ridges[best], targets.iter().zip(&residuals).map(values).collect()))
    }

    /// For each set of targets: √wᵢ times each distinct row's left-out residual, with a column for
    /// each ridge.
    fn scaled_residuals(&self, ridges: &[f64], targets: &[Vec<f64>]) -> Result<Vec<Matrix>, Error> {
        if let Some(&ridge) = ridges.iter().find(|ridge| !(ridge.is_finite() && **ridge > 0.0)) {
            return Err(Error::Ridge(ridge));
        }
        let targets: Vec<Vec<f64>> = targets.iter().map(|targets| self.scaled(targets)).collect();
        let mut residuals = vec![Matrix::zeros(self.rows.len(), ridges.len()); targets.len()];
        if let Some(gram) = &self.gram {
            let Eigen { values, vectors } = Eigen::of(&self.scaled_gram(gram))?;
            let roots: Vec<f64> = values.iter().map(|value| value.max(0.0).sqrt()).collect();
            let pull = |targets: &[f64]| {
                (0..roots.len()).map(|k| roots[k] * dot(vectors.row(k), targets)).collect()
            };
            let rotated =
                Matrix::from_fn(roots.len(), roots.len(), |i, k| roots[k] * vectors.row(k)[i]);
            let path = Path::new(&values, &pull, ridges, &targets, &self.weights);
            path.write_residuals(rotated, 0, &mut residuals)?;
        } else {
            let (rows, moments) = (self.distinct()?, self.moments()?);
            let Eigen { values, vectors } = Eigen::of(moments.scatter())?;
            let pull = |targets: &[f64]| {
                let factors: Vec<f64> =
                    targets.iter().zip(&self.weights).map(|(y, w)| y * w.sqrt()).collect();
                let pull = rows.combination(moments.mean(), &factors);
                (0..values.len()).map(|k| dot(vectors.row(k), &pull)).collect()
            };
            let path = Path::new(&values, &pull, ridges, &targets, &self.weights);
            for (number, block) in rows.chunks(BLOCK).enumerate() {
                let rotated =
                    row_products(scaled_rows(block, moments.mean()).view(), vectors.view())?;
                path.write_residuals(rotated, number * BLOCK, &mut residuals)?;
            }
        }
        Ok(residuals)
    }

    /// The products of the rows √wᵢ (xᵢ − x̄).
    fn scaled_gram(&self, gram: &Gram) -> Matrix {
        let places = self.places(gram);
        let total: f64 = self.weights.iter().sum();
        let mut products =
            Matrix::from_fn(places.len(), places.len(), |i, j| gram.at(places[i])[places[j]]);
        let with_mean: Vec<f64> =
            (0..places.len()).map(|i| dot(products.row(i), &self.weights) / total).collect();
        let of_mean = dot(&with_mean, &self.weights) / total;
        let roots: Vec<f64> = self.weights.iter().map(|weight| weight.sqrt()).collect();
        for i in 0..places.len() {
            for (j, entry) in products.row_mut(i).iter_mut().enumerate() {
                *entry = roots[i] * roots[j] * (*entry - with_mean[i] - with_mean[j] + of_mean);
            }
        }
        products
    }
}

fn column_squares(matrix: &Matrix) -> Vec<f64> {
    let mut sums = vec![0.0; matrix.columns()];
    for row in 0..matrix.rows() {
        sums.iter_mut().zip(matrix.row(row)).for_each(|(sum, value)| *sum += value * value);
    }
    sums
}

/// The fits under every ridge, in the eigenvectors' coordinates: one ridge a row.
struct Path<'a> {
    inverses: Matrix,
    /// For each set of targets.
    slopes: Vec<Matrix>,
    targets: &'a [Vec<f64>],
    weights: &'a [f64],
    total_weight: f64,
}

impl<'a> Path<'a> {
    fn new(
        values: &[f64],
        pull: &dyn Fn(&[f64]) -> Vec<f64>,
        ridges: &[f64],
        targets: &'a [Vec<f64>],
        weights: &'a [f64],
    ) -> Self {
        let inverses = Matrix::from_fn(ridges.len(), values.len(), |r, k| {
            1.0 / (values[k].max(0.0) + ridges[r])
        });
        let slopes = |pull: Vec<f64>| {
            Matrix::from_fn(ridges.len(), values.len(), |r, k| pull[k] * inverses.row(r)[k])
        };
        let slopes = targets.iter().map(|targets| slopes(pull(targets))).collect();
        Self { inverses, slopes, targets, weights, total_weight: weights.iter().sum() }
    }

    /// Writes the rows from `first` on: each residual over one less its leverage.
    fn write_residuals(
        &self,
        mut rotated: Matrix,
        first: usize,
        residuals: &mut [Matrix],
    ) -> Result<(), Error> {
        let fitted = self.slopes.iter().map(|slopes| row_products(rotated.view(), slopes.view()));
        let fitted: Vec<Matrix> = fitted.collect::<Result<_, _>>()?;
        rotated.values_mut().iter_mut().for_each(|value| *value *= *value);
        let leverages = row_products(rotated.view(), self.inverses.view())?;
        for ((residuals, fitted), targets) in residuals.iter_mut().zip(&fitted).zip(self.targets) {
            for i in 0..rotated.rows() {
                let free = 1.0 - self.weights[first + i] / self.total_weight;
                for ((residual, fitted), leverage) in
                    residuals.row_mut(first + i).iter_mut().zip(fitted.row(i)).zip(leverages.row(i))
                {
                    *residual = (targets[first + i] - fitted) / (free - leverage);
                }
            }
        }
        Ok(())
    }
}
