//! The inverse of the scatter that is pooled within the classes, from which LDA's slopes come.

use steelyard_linalg::{Matrix, Moments, Variances, WeightedRows, Whitener, dot};

use crate::components::Components;
use crate::{Error, Shrink, shrinkage};

/// An eigenvalue of the correlation matrix below this is rounding, as it is to a `Whitener`.
const LEAST_EIGENVALUE: f64 = 1e-10;

pub(crate) struct Pooled {
    /// Each class's mean.
    pub(crate) means: Vec<Vec<f64>>,
    /// Each column's scatter within the classes.
    pub(crate) scatter: Vec<f64>,
    inverse: Inverse,
}

enum Inverse {
    Diagonal,
    Whitened(Whitener),
    /// With Z the weighted, standardised residuals, the correlation matrix is ZᵀZ.
    Wide {
        components: Components,
        standardising: Vec<f64>,
        share: f64,
    },
}

impl Pooled {
    /// In the smaller of the rows and the columns. `moments` are asked for only if they are needed.
    pub(crate) fn new<'m>(
        classes: &[WeightedRows<'_>],
        moments: impl FnOnce() -> &'m [Moments],
        shrink: Option<Shrink>,
    ) -> Result<Self, Error> {
        if let Some(Shrink::By(share)) = shrink {
            Error::require((0.0..=1.0).contains(&share), "shrink", share, "from 0 to 1")?;
        }
        let rows: usize = classes.iter().map(|rows| rows.indices().len()).sum();
        if rows < classes[0].matrix().columns() {
            Self::wide(classes, rows, shrink)
        } else {
            Self::tall(classes, moments(), shrink)
        }
    }

    /// Ignoring the correlations, in time linear in the columns.
    pub(crate) fn diagonal(classes: &[WeightedRows<'_>]) -> Result<Self, Error> {
        let (mut means, mut scatter) = (Vec::new(), vec![0.0; classes[0].matrix().columns()]);
        for class in classes.iter().copied().map(Variances::of) {
            scatter.iter_mut().zip(&class.scatter).for_each(|(sum, own)| *sum += own);
            means.push(class.mean);
        }
        if scatter.iter().any(|value| !value.is_finite()) {
            return Err(steelyard_linalg::Error::NotFinite.into());
        }
        Ok(Self { means, scatter, inverse: Inverse::Diagonal })
    }

    fn tall(
        classes: &[WeightedRows<'_>],
        moments: &[Moments],
        shrink: Option<Shrink>,
    ) -> Result<Self, Error> {
        let mut scatter = summed_scatter(moments);
        let columns = scatter.columns();
        if let Some(shrink) = shrink {
            let share = match shrink {
                Shrink::By(share) => share,
                Shrink::Auto => shrinkage::ledoit_wolf(classes, moments, &scatter)?,
            };
            scatter = Matrix::from_fn(columns, columns, |i, j| {
                scatter.row(i)[j] * if i == j { 1.0 } else { 1.0 - share }
            });
        }
        Ok(Self {
            means: moments.iter().map(|class| class.mean().to_vec()).collect(),
            scatter: (0..columns).map(|j| scatter.row(j)[j]).collect(),
            inverse: Inverse::Whitened(Whitener::new(&scatter)?),
        })
    }

    fn wide(
        classes: &[WeightedRows<'_>],
        rows: usize,
        shrink: Option<Shrink>,
    ) -> Result<Self, Error> {
        let diagonal = Self::diagonal(classes)?;
        let factor = |&scatter: &f64| if scatter > 0.0 { scatter.sqrt().recip() } else { 0.0 };
        let standardising: Vec<f64> = diagonal.scatter.iter().map(factor).collect();
        let (mut residuals, mut weights) = (Matrix::zeros(rows, standardising.len()), Vec::new());
        for (rows, mean) in classes.iter().zip(&diagonal.means) {
            for (row, weight) in rows.iter() {
                let (out, root) = (residuals.row_mut(weights.len()), weight.sqrt());
                for (((out, x), mean), factor) in
                    out.iter_mut().zip(row).zip(mean).zip(&standardising)
                {
                    *out = root * (x - mean) * factor;
                }
                weights.push(weight);
            }
        }
        let components = Components::of(residuals)?;
        let share = match shrink {
            None => 0.0,
            Some(Shrink::By(share)) => share,
            Some(Shrink::Auto) => ledoit_wolf(&components.products, &weights, diagonal.rank()),
        };
        Ok(Self { inverse: Inverse::Wide { components, standardising, share }, ..diagonal })
    }

    /// The number of directions that it uses.
    pub(crate) fn rank(&self) -> usize {
        match &self.inverse {
            Inverse::Whitened(whitener) => whitener.rank(),
            Inverse::Wide { components, share, .. } if *share <= LEAST_EIGENVALUE => {
                components.eigen.values.iter().filter(|&&value| value > LEAST_EIGENVALUE).count()
            }
            _ => self.scatter.iter().filter(|&&scatter| scatter > 0.0).count(),
        }
    }

    /// The inverse of the pooled covariance times `gap`, where the rows have this total `weight`.
    pub(crate) fn slopes(&self, gap: &[f64], weight: f64) -> Result<Vec<f64>, Error> {
        if self.rank() == 0 {
            return Err(Error::NoSpread);
        }
        let freedom = weight - self.means.len() as f64;
        let allowed = match self.means.len() {
            2 => "above 2, as weights count as copies of rows",
            _ => "above the number of classes, as weights count as copies of rows",
        };
        Error::require(freedom > 0.0, "the total weight", weight, allowed)?;
        Ok(self.solve(gap)?.into_iter().map(|slope| slope * freedom).collect())
    }

    fn solve(&self, gap: &[f64]) -> Result<Vec<f64>, Error> {
        Ok(match &self.inverse {
            Inverse::Diagonal => {
                let divide =
                    |(gap, &scatter): (&f64, &f64)| if scatter > 0.0 { gap / scatter } else { 0.0 };
                gap.iter().zip(&self.scatter).map(divide).collect()
            }
            Inverse::Whitened(whitener) => whitener.solve(gap),
            Inverse::Wide { components, standardising, share } => {
                let standardised =
                    |x: &[f64]| Vec::from_iter(x.iter().zip(standardising).map(|(x, by)| x * by));
                standardised(&if *share > LEAST_EIGENVALUE {
                    solve_shrunk(components, &standardised(gap), *share)?
                } else {
                    solve_shortest(components, &standardised(gap))?
                })
            }
        })
    }
}

/// The sum of the classes' scatters, of which there is at least one.
pub(crate) fn summed_scatter(moments: &[Moments]) -> Matrix {
    let mut sum = moments[0].scatter().clone();
    for class in &moments[1..] {
        sum.values_mut()
            .iter_mut()
            .zip(class.scatter().values())
            .for_each(|(sum, own)| *sum += own);
    }
    sum
}

/// The shortest x that minimises ‖ZᵀZ x − `right`‖.
fn solve_shortest(components: &Components, right: &[f64]) -> Result<Vec<f64>, Error> {
    let values = &components.eigen.values;
    let factor = |(along, &value): (f64, &f64)| {
        if value > LEAST_EIGENVALUE { along / (value * value) } else { 0.0 }
    };
    let factors: Vec<f64> = components.project(right).into_iter().zip(values).map(factor).collect();
    components.combine(&factors)
}

/// Solves ((1 − λ) ZᵀZ + λ I) x = `right`, by Woodbury's identity.
fn solve_shrunk(components: &Components, right: &[f64], share: f64) -> Result<Vec<f64>, Error> {
    let factor =
        |(along, value): (f64, &f64)| along * (1.0 - share) / (share + (1.0 - share) * value);
    let along = components.project(right).into_iter();
    let factors: Vec<f64> = along.zip(&components.eigen.values).map(factor).collect();
    let explained = components.combine(&factors)?;
    Ok(right.iter().zip(explained).map(|(right, explained)| (right - explained) / share).collect())
}

/// The share of `shrinkage::ledoit_wolf`, from the rows' `products` Z Zᵀ.
fn ledoit_wolf(products: &Matrix, weights: &[f64], varying: usize) -> f64 {
    let (squared_norm, total) =
        (dot(products.values(), products.values()), weights.iter().sum::<f64>());
    let noise_of = |(place, weight): (usize, &f64)| {
        let (row, share) = (products.row(place), weight / total);
        row[place] * row[place] + share * share * squared_norm - 2.0 * share * dot(row, row)
    };
    let noise: f64 = weights.iter().enumerate().map(noise_of).sum();
    let off_diagonal = squared_norm - varying as f64;
    if off_diagonal > 0.0 { (noise / off_diagonal).clamp(0.0, 1.0) } else { 0.0 }
}
