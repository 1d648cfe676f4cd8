/// Why a metric has no value. Its `Display` is the reason, fit to show to a user.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Undefined {
    /// There is nothing to judge.
    #[error("there are no rows")]
    NoRows,
    /// The metric needs a positive row.
    #[error("there are no positive rows")]
    NoPositives,
    /// The metric needs a negative row.
    #[error("there are no negative rows")]
    NoNegatives,
    /// The metric needs a row at or above the cut.
    #[error("no row is predicted positive")]
    NoPredictedPositives,
    /// The metric needs a row below the cut.
    #[error("no row is predicted negative")]
    NoPredictedNegatives,
    /// A class has one row, which gives no variance.
    #[error("an interval needs at least two rows of each class")]
    TooFewForInterval,
    /// A row was given probability 0 of its own class.
    #[error("the loss is infinite: a row was given no chance of its own class")]
    InfiniteLoss,
    /// Scores and labels are not equally many.
    #[error("there are {scores} scores but {labels} labels; give one of each for every row")]
    Length {
        /// Scores given.
        scores: usize,
        /// Labels given.
        labels: usize,
    },
    /// A score is NaN.
    #[error("the score in row {} is not a number (NaN); mend or drop that row", row + 1)]
    NotANumber {
        /// The first such row, from 0.
        row: usize,
    },
    /// An argument is outside its range.
    #[error("{what} must be {allowed}, not {value}")]
    OutOfRange {
        /// The argument.
        what: &'static str,
        /// The values that it may take.
        allowed: &'static str,
        /// The value given.
        value: f64,
    },
    /// The likelihood has no maximum.
    #[error("the scores are all equal, or separate the classes, so no line fits best")]
    NoBestLine,
    /// The metric needs rows of two classes, and two classes among the predictions.
    #[error("all the rows are of one class, or are predicted as one")]
    OneClass,
}
