use crate::Error;
use crate::tails::normal_above;

/// The alternative that a rank test looks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Tail {
    /// A shift either way: twice the smaller one-sided p, at most 1.
    #[default]
    TwoSided,
    /// Differences tend to be positive, or the first sample to be the higher.
    Greater,
    /// Differences tend to be negative, or the first sample to be the lower.
    Less,
}

/// How a rank test finds its p-value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Method {
    /// Exact for up to 100 ranked values, asymptotic beyond.
    #[default]
    Auto,
    /// The permutation distribution of the ranks as they are, ties included.
    Exact,
    /// The normal approximation, corrected for ties and for continuity, as R's `wilcox.test` is.
    Asymptotic,
}

impl Tail {
    /// The p-value, from the chances of a statistic at most, and at least, that observed.
    pub(crate) fn p(self, at_most: f64, at_least: f64) -> f64 {
        let p = match self {
            Self::TwoSided => 2.0 * at_most.min(at_least),
            Self::Greater => at_least,
            Self::Less => at_most,
        };
        p.min(1.0)
    }

    /// The p-value of a statistic that lies `excess` above its mean.
    pub(crate) fn asymptotic_p(self, excess: f64, variance: f64) -> f64 {
        let sd = variance.sqrt();
        // With no variance both arguments are minus infinity, and p is 1.
        self.p(normal_above((-excess - 0.5) / sd), normal_above((excess - 0.5) / sd))
    }
}

impl Method {
    pub(crate) fn is_exact(self, values: usize, limit: usize) -> Result<bool, Error> {
        match self {
            Self::Auto => Ok(values <= 100),
            Self::Exact if values > limit => Err(Error::TooManyForExact { limit, found: values }),
            Self::Exact => Ok(true),
            Self::Asymptotic => Ok(false),
        }
    }
}
