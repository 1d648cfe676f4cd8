//! Classes that are taken to be normal: with one covariance, or each with its own.

use steelyard_linalg::{Affine, Eigen, Matrix, Moments, Whitener, dot, row_products};

use super::scorer::{Gaussian, Rule};
use crate::classifier::rank_notes;
use crate::pooled::{Pooled, summed_scatter};
use crate::qda::LEAST_VARIANCE;
use crate::training::difference;
use crate::{ClassScorer, ClassTraining, DiagonalLda, Error, Lda, Note, Qda};

fn refuse_prior(prior: Option<f64>) -> Result<(), Error> {
    prior.map_or(Ok(()), |_| Err(Error::PriorOfMany))
}

/// For each column, how far the class means lie apart.
fn ranges_of_means(means: &[Vec<f64>]) -> Vec<f64> {
    let range =
        |j: usize| means.iter().map(|mean| (mean[j] - means[0][j]).abs()).fold(0.0, f64::max);
    (0..means[0].len()).map(range).collect()
}

impl Lda {
    /// Fits any number of classes, pooling with the divisor n − K.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), and if a prior is given or a class has no rows.
    pub fn fit_classes(&self, training: &ClassTraining<'_>) -> Result<ClassScorer, Error> {
        refuse_prior(self.prior)?;
        let weights = training.class_weights()?;
        linear(&Pooled::new(&training.classes, || training.moments(), self.shrink)?, &weights)
    }
}

impl DiagonalLda {
    /// Fits any number of classes.
    ///
    /// # Errors
    /// As for [`Lda::fit_classes`].
    pub fn fit_classes(&self, training: &ClassTraining<'_>) -> Result<ClassScorer, Error> {
        refuse_prior(self.prior)?;
        let weights = training.class_weights()?;
        linear(&Pooled::diagonal(&training.classes)?, &weights)
    }
}

fn linear(pooled: &Pooled, weights: &[f64]) -> Result<ClassScorer, Error> {
    let (first, total) = (&pooled.means[0], weights.iter().sum::<f64>());
    // Summing gaps from one mean keeps the centre of a constant column exact.
    let mean_gap = |j: usize| {
        pooled.means.iter().map(|mean| mean[j] - first[j]).sum::<f64>() / weights.len() as f64
    };
    let centre: Vec<f64> = (0..first.len()).map(|j| first[j] + mean_gap(j)).collect();
    let function = |(mean, weight): (&Vec<f64>, &f64)| {
        let gap = difference(mean, &centre);
        let slopes = pooled.slopes(&gap, total)?;
        let intercept = (weight / total).ln() - 0.5 * dot(&slopes, &gap);
        Ok(Affine { centre: centre.clone(), slopes, intercept })
    };
    let functions = pooled.means.iter().zip(weights).map(function).collect::<Result<_, Error>>()?;
    let notes =
        rank_notes(pooled.rank(), &ranges_of_means(&pooled.means), |j| pooled.scatter[j] > 0.0);
    Ok(ClassScorer { notes, ..ClassScorer::of_log_probabilities(functions) })
}

impl Qda {
    /// Fits any number of classes. With a ridge, a class may have a single row.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), and if a prior is given.
    pub fn fit_classes(&self, training: &ClassTraining<'_>) -> Result<ClassScorer, Error> {
        refuse_prior(self.prior)?;
        self.check_ridge()?;
        let (weights, moments) = (training.class_weights()?, training.moments());
        if let Some(class) = weights.iter().position(|&weight| weight <= 1.0 && self.ridge == 0.0) {
            return Err(Error::TooFewRowsInClass { class, found: weights[class], needed: 2 });
        }
        let (total, mut pooled) = (weights.iter().sum::<f64>(), summed_scatter(moments));
        let (columns, freedom) = (pooled.columns(), (total - weights.len() as f64).max(1.0));
        pooled.values_mut().iter_mut().for_each(|entry| *entry /= freedom);
        let added: Vec<f64> = (0..columns).map(|j| self.ridge * pooled.row(j)[j]).collect();
        (0..columns).for_each(|j| pooled.row_mut(j)[j] += added[j]);
        let whitener = Whitener::new(&pooled)?;
        if whitener.rank() == 0 {
            return Err(Error::NoSpread);
        }
        let means: Vec<Vec<f64>> = moments.iter().map(|class| class.mean().to_vec()).collect();
        let notes =
            rank_notes(whitener.rank(), &ranges_of_means(&means), |j| pooled.row(j)[j] > 0.0);
        if let Some(&Note::UnusedSeparator(column)) = notes.last().filter(|_| self.ridge == 0.0) {
            return Err(Error::SingularInClass { class: 0, column });
        }
        let of_class = |(class, own): (usize, &Moments)| {
            let gaussian = gaussian(own, &added, whitener.basis())?;
            let gaussian = gaussian.map_err(|axis| Error::SingularInClass {
                class,
                column: to_blame(own, &pooled, &axis),
            })?;
            Ok(Gaussian { intercept: gaussian.intercept + (own.weight() / total).ln(), ..gaussian })
        };
        let classes = moments.iter().enumerate().map(of_class).collect::<Result<_, Error>>()?;
        Ok(ClassScorer { rule: Rule::Quadratic(classes), has_probabilities: true, notes })
    }
}

/// A class's log-density within the directions of `basis`, or an axis along which it has no spread.
fn gaussian(
    class: &Moments,
    added: &[f64],
    basis: &Matrix,
) -> Result<Result<Gaussian, Vec<f64>>, Error> {
    let (columns, freedom) = (added.len(), class.weight() - 1.0);
    let covariance = Matrix::from_fn(columns, columns, |i, j| {
        let own = if freedom > 0.0 { class.scatter().row(i)[j] / freedom } else { 0.0 };
        own + if i == j { added[j] } else { 0.0 }
    });
    let whitened =
        row_products(row_products(basis.view(), covariance.view())?.view(), basis.view())?;
    let eigen = Eigen::of(&whitened)?;
    let transposed = Matrix::from_fn(columns, basis.rows(), |j, k| basis.row(k)[j]);
    let mut axes = row_products(eigen.vectors.view(), transposed.view())?;
    if eigen.values[0] < LEAST_VARIANCE {
        return Ok(Err(axes.row(0).to_vec()));
    }
    for (axis, variance) in eigen.values.iter().enumerate() {
        axes.row_mut(axis).iter_mut().for_each(|entry| *entry /= variance.sqrt());
    }
    let intercept = -0.5 * eigen.values.iter().map(|variance| variance.ln()).sum::<f64>();
    Ok(Ok(Gaussian { mean: class.mean().to_vec(), axes, intercept }))
}

/// A column that is constant in the class alone, or else the one that weighs most in `axis`.
fn to_blame(class: &Moments, pooled: &Matrix, axis: &[f64]) -> usize {
    let loading = |j: &usize| axis[*j].powi(2) * pooled.row(*j)[*j];
    let constant =
        (0..axis.len()).find(|&j| class.scatter().row(j)[j] == 0.0 && pooled.row(j)[j] > 0.0);
    constant.or((0..axis.len()).max_by(|a, b| loading(a).total_cmp(&loading(b)))).unwrap_or(0)
}
