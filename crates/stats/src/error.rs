/// Why a test could not be made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is too little to test.
    #[error("the test needs at least {needed} {what}, but was given {found}")]
    TooFew {
        /// What was counted.
        what: &'static str,
        /// The fewest that will do.
        needed: usize,
        /// The count given.
        found: usize,
    },
    /// The exact distribution would take too long to work out.
    #[error("the exact test takes at most {limit} values, not {found}; use the asymptotic one")]
    TooManyForExact {
        /// The most values allowed.
        limit: usize,
        /// The count given.
        found: usize,
    },
    /// A value is NaN or infinite.
    #[error("a value is {0}; mend or drop values that are not finite")]
    NotFinite(f64),
    /// The values have no spread to test.
    #[error("the values do not vary, so there is nothing to test")]
    NoSpread,
    /// A row of results is not as long as the first.
    #[error("row {} has {found} values, not {expected}; give one for every method", row + 1)]
    Ragged {
        /// The row, from 0.
        row: usize,
        /// Values in the first row.
        expected: usize,
        /// Values in this one.
        found: usize,
    },
    /// The ratio of test rows to training rows is negative or not finite.
    #[error("the ratio of test to training rows must be finite and not negative, not {0}")]
    Ratio(f64),
}

pub(crate) fn at_least(needed: usize, what: &'static str, found: usize) -> Result<(), Error> {
    if found < needed { Err(Error::TooFew { what, needed, found }) } else { Ok(()) }
}

pub(crate) fn all_finite(values: &[f64]) -> Result<(), Error> {
    values.iter().find(|value| !value.is_finite()).map_or(Ok(()), |&bad| Err(Error::NotFinite(bad)))
}
