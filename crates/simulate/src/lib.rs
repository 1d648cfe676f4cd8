//! Normal and mixture populations, the four simulated sets of Xue and Titterington (2008), and
//! the closed-form error rate and AUC of a linear rule.
//!
//! ```
//! use steelyard_simulate::{Normal, Population};
//!
//! let [above, below] = [1.0, -1.0].map(|mean| Normal::diagonal(&[mean], &[1.0]));
//! let population = Population::new(above?, below?)?;
//! // Calling x ≥ 0 positive is wrong when a row is one standard deviation out: Φ(−1).
//! assert!((population.error_rate(&[1.0], 0.0, 0.5)? - 0.158655).abs() < 1e-6);
//! assert_eq!(population.sample(20, 80, 0)?.labels().positives(), 20);
//! # Ok::<(), steelyard_simulate::Error>(())
//! ```

mod distribution;
mod population;

pub use distribution::{Mixture, Normal};
pub use population::Population;
pub use steelyard_data::{Dataset, Matrix};

/// Why a population could not be made or measured.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument breaks a rule, which the message states.
    #[error("{0}")]
    Invalid(&'static str),
    /// A name is unknown.
    #[error(transparent)]
    Data(#[from] steelyard_data::Error),
    /// A covariance is not square, or not finite.
    #[error(transparent)]
    Linalg(#[from] steelyard_linalg::Error),
}

fn require(holds: bool, rule: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid(rule)) }
}
