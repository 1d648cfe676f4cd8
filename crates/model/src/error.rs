/// Why a model could not be read or applied.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is not a model, or its parts do not fit together.
    #[error("not a usable Steelyard model ({0}); fit it again, or restore the file")]
    Damaged(String),
    /// The file comes from a later release.
    #[error("the model has format {0}, which is newer than this version reads; upgrade Steelyard")]
    NewerFormat(u64),
    /// The file is whole, but has a part that this version does not know.
    #[error("the model has a part that is newer than this version reads ({0}); upgrade Steelyard")]
    NewerRule(String),
    /// A model that was fitted on a matrix was given a table.
    #[error(
        "this model was fitted on a matrix; give the new objects' dissimilarities to its prototypes with --matrix"
    )]
    NeedsMatrix,
    /// A model that was fitted on a table was given dissimilarities.
    #[error("this model was fitted on a table; give a table, without --matrix")]
    NeedsTable,
    /// A reference level was asked for that has no coefficient.
    #[error(
        "the model has no coefficient for a level '{level}' of a column '{column}'; name one that explain lists"
    )]
    NoSuchLevel {
        /// The column.
        column: String,
        /// The level.
        level: String,
    },
    /// The new rows were refused.
    #[error(transparent)]
    Data(#[from] steelyard_data::Error),
    /// The new dissimilarities were refused.
    #[error(transparent)]
    Dissimilarity(#[from] steelyard_dissimilarity::Error),
    /// A computation could not be done.
    #[error(transparent)]
    Linalg(#[from] steelyard_linalg::Error),
    /// A linear, quadratic or nearest-neighbour rule could not be applied.
    #[error(transparent)]
    Discriminant(#[from] steelyard_discriminant::Error),
    /// Curves could not be applied.
    #[error(transparent)]
    Curves(#[from] steelyard_additive::Error),
    /// Trees could not be applied.
    #[error(transparent)]
    Trees(#[from] steelyard_trees::Error),
}
