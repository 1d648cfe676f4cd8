/// Why a model was not exported.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It was fitted on a matrix.
    #[error("a model that was fitted on a matrix cannot be exported; score it with predict")]
    Matrix,
    /// This column holds free text.
    #[error(
        "column '{0}' holds text, which cannot be exported; fit the model without it, or score with predict"
    )]
    Text(String),
    /// This model has a part that has no counterpart.
    #[error(
        "{model} cannot be exported, since it {reason}; use logistic, lda, additive, boost, forest, distance-ridge or blend"
    )]
    Model {
        /// The model, as it was typed.
        model: String,
        /// What it does.
        reason: &'static str,
    },
    /// This name cannot be written.
    #[error("the name '{}' cannot be exported, since {reason}; rename it, and fit again", name.escape_debug())]
    Name {
        /// A column's name, or a level.
        name: String,
        /// Why not.
        reason: &'static str,
    },
    /// The query would need more columns at once than the database allows.
    #[error(
        "the query would need {needed} columns at once, and this database allows {allowed}; fit on fewer columns, or export to ONNX"
    )]
    TooWide {
        /// Those that it needs.
        needed: usize,
        /// The limit.
        allowed: usize,
    },
}
