/// Why no selection was made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A class has no rows to begin with.
    #[error("there are no {} rows; selection needs both classes", class(*positive))]
    MissingClass {
        /// Whether it is the positive class.
        positive: bool,
    },
    /// The selection would remove a whole class.
    #[error("it would remove every {} row; {}", class(*positive), remedy(*positive))]
    EmptiesClass {
        /// Whether it is the positive class.
        positive: bool,
    },
    /// The rows have fewer than two classes.
    #[error("selection needs rows of two or more classes")]
    OneClass,
    /// A [`Strategy`](crate::strategy::Strategy) makes no sense, or cannot be met.
    #[error("{0}")]
    Strategy(String),
    /// A count that must be at least one is zero.
    #[error("{0} must be at least 1")]
    Zero(&'static str),
    /// The rows, labels and dissimilarities do not fit together.
    #[error(transparent)]
    Dissimilarity(#[from] steelyard_dissimilarity::Error),
}

fn class(positive: bool) -> &'static str {
    if positive { "positive" } else { "negative" }
}

fn remedy(positive: bool) -> &'static str {
    if positive {
        "use the one-sided form, without :hard"
    } else {
        "use a gentler method, such as under"
    }
}
