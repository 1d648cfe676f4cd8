use statrs::function::erf::erfc;
use steelyard_data::{Dataset, Labels, Matrix, Seed, Table, choose};

use crate::{Error, Mixture, Normal, require};

/// The distributions of the two classes.
#[derive(Debug, Clone, PartialEq)]
pub struct Population {
    positives: Mixture,
    negatives: Mixture,
}

impl Population {
    /// Two classes, each a [`Normal`] or a [`Mixture`].
    ///
    /// # Errors
    /// If they differ in width.
    pub fn new(
        positives: impl Into<Mixture>,
        negatives: impl Into<Mixture>,
    ) -> Result<Self, Error> {
        let (positives, negatives) = (positives.into(), negatives.into());
        let alike = positives.features() == negatives.features();
        require(alike, "both classes must have the same features")?;
        Ok(Self { positives, negatives })
    }

    /// One of Xue and Titterington's: `normal-equ`, `normal-unequ`, `mixture-equ` or
    /// `mixture-unequ`. Each has four features; `equ` means equal covariances.
    ///
    /// # Errors
    /// If the name is none of those.
    pub fn named(name: &str) -> Result<Self, Error> {
        let (equal, unequal) = ([1.0; 4], [0.25, 0.75, 1.25, 1.75]);
        let known = [
            ("normal-equ", (1, equal)),
            ("normal-unequ", (1, unequal)),
            ("mixture-equ", (2, equal)),
            ("mixture-unequ", (2, unequal)),
        ];
        let (components, variances) = choose("simulated set", name, &known)?;
        let class = |means: [[f64; 4]; 2], variances: [f64; 4]| {
            let component = |mean: &[f64; 4]| Ok((1.0, Normal::diagonal(mean, &variances)?));
            Mixture::new(means[..components].iter().map(component).collect::<Result<_, Error>>()?)
        };
        Self::new(
            class([[0.0; 4], [2.0, 0.0, 0.0, 0.0]], equal)?,
            class([[-1.5, -0.75, 0.75, 1.5], [-3.5, -0.75, 0.75, 1.5]], variances)?,
        )
    }

    /// The number of features.
    pub fn features(&self) -> usize {
        self.positives.features()
    }

    /// Draws the positives and then the negatives, one at a time, each with whether it is positive.
    pub fn rows(
        &self,
        positives: usize,
        negatives: usize,
        seed: u64,
    ) -> impl Iterator<Item = (Vec<f64>, bool)> {
        let classes = [(&self.positives, positives, true), (&self.negatives, negatives, false)];
        classes.into_iter().flat_map(move |(class, count, positive)| {
            let mut random = Seed::new(seed).named("simulate").numbered(positive.into()).stream();
            (0..count).map(move |_| (class.draw(&mut random), positive))
        })
    }

    /// The same rows as [`rows`](Self::rows) gives, as a data set.
    ///
    /// # Errors
    /// If a value overflows.
    pub fn sample(
        &self,
        positives: usize,
        negatives: usize,
        seed: u64,
    ) -> Result<Dataset<'static>, Error> {
        let (mut values, mut labels) = (Vec::new(), Vec::new());
        for (row, positive) in self.rows(positives, negatives, seed) {
            values.extend(row);
            labels.push(positive);
        }
        let table = Table::numeric(Matrix::new(values, labels.len(), self.features())?)?;
        Ok(Dataset::new(table, Labels::new(labels))?)
    }

    /// The error rate of calling x positive when wᵀx + w₀ ≥ 0, if a share p of rows is positive:
    /// p Φ(−(wᵀμ₁ + w₀)/σ₁) + (1 − p) Φ((wᵀμ₂ + w₀)/σ₂) with σ² = wᵀΣw, summed over components.
    ///
    /// # Errors
    /// If there is not one slope for each feature, or the prevalence is not from 0 to 1.
    pub fn error_rate(
        &self,
        slopes: &[f64],
        intercept: f64,
        prevalence: f64,
    ) -> Result<f64, Error> {
        self.check(slopes)?;
        require((0.0..=1.0).contains(&prevalence), "the prevalence must be from 0 to 1")?;
        let wrong = |class: &Mixture, sign: f64, on_the_cut: f64| -> f64 {
            let parts = class.along(slopes);
            parts
                .map(|at| at.share * above(sign * (at.mean + intercept), at.variance, on_the_cut))
                .sum()
        };
        Ok(prevalence * wrong(&self.positives, -1.0, 0.0)
            + (1.0 - prevalence) * wrong(&self.negatives, 1.0, 1.0))
    }

    /// The AUC of the score wᵀx: Φ(wᵀ(μ₁ − μ₂)/√(σ₁² + σ₂²)), summed over pairs of components.
    ///
    /// # Errors
    /// If there is not one slope for each feature.
    pub fn auc(&self, slopes: &[f64]) -> Result<f64, Error> {
        self.check(slopes)?;
        let pairs = self.positives.along(slopes).flat_map(|a| {
            self.negatives.along(slopes).map(move |b| {
                a.share * b.share * above(a.mean - b.mean, a.variance + b.variance, 0.5)
            })
        });
        Ok(pairs.sum())
    }

    fn check(&self, slopes: &[f64]) -> Result<(), Error> {
        let fits = slopes.len() == self.features() && slopes.iter().all(|w| w.is_finite());
        require(fits, "a rule needs one finite slope for each feature")
    }
}

/// The chance that a normal value is above zero, or `at_zero` if it is always zero.
fn above(mean: f64, variance: f64, at_zero: f64) -> f64 {
    if mean == 0.0 && variance == 0.0 {
        at_zero
    } else {
        0.5 * erfc(-mean / (2.0 * variance).sqrt())
    }
}
