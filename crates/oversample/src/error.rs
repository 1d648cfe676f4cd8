/// Why no rows were made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no pair of positives to draw between.
    #[error("synthetic rows need at least 2 positives, and there are {0}; use over or weight")]
    TooFewPositives(usize),
    /// No neighbours were asked for.
    #[error("k must be at least 1")]
    NoNeighbours,
    /// The rows, labels and dissimilarities do not fit together.
    #[error(transparent)]
    Dissimilarity(#[from] steelyard_dissimilarity::Error),
    /// The new rows do not fit the old ones' columns.
    #[error(transparent)]
    Data(#[from] steelyard_data::Error),
}
