use steelyard_pipeline::Wording;

/// Why a job could not be done. A message names the file, line, column or class, and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] steelyard_formats::Error),
    /// A model could not be fitted, compared or applied.
    #[error(transparent)]
    Pipeline(#[from] steelyard_pipeline::Error),
    /// A model could not be exported.
    #[error(transparent)]
    Export(#[from] steelyard_export::Error),
    /// The input does not suit what was asked.
    #[error("{0}")]
    Input(String),
}

impl Error {
    /// The message, with settings and remedies as an interface words them. It displays with the
    /// command line's flags.
    pub fn in_words(&self, wording: &dyn Wording) -> String {
        match self {
            Self::Pipeline(cause) => cause.in_words(wording),
            Self::File(_) | Self::Export(_) | Self::Input(_) => self.to_string(),
        }
    }

    pub(crate) fn input(problem: impl Into<String>) -> Self {
        Self::Input(problem.into())
    }
}

macro_rules! through_pipeline {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::Pipeline(cause.into())
            }
        }
    )*};
}

through_pipeline!(
    steelyard_data::Error,
    steelyard_dissimilarity::Error,
    steelyard_linalg::Error,
    steelyard_metrics::Undefined,
    steelyard_model::Error,
    steelyard_oversample::Error,
    steelyard_select::Error
);
