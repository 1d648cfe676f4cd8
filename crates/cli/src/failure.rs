use steelyard::{data, dissimilarity, experiment, formats, metrics, model, simulate, stats};

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Why a command ended early.
pub(crate) enum Failure {
    /// Bad flags, or a request for help.
    Usage(clap::Error),
    /// The user can mend it.
    Input(String),
    Machine(String),
    /// Whoever read the output has all that they want.
    ClosedPipe,
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        Self::Usage(error)
    }
}

impl From<formats::Error> for Failure {
    fn from(error: formats::Error) -> Self {
        match error {
            _ if error.is_closed_pipe() => Self::ClosedPipe,
            _ if error.is_bad_input() => Self::Input(error.to_string()),
            _ => Self::Machine(error.to_string()),
        }
    }
}

impl From<steelyard::Error> for Failure {
    fn from(error: steelyard::Error) -> Self {
        match error {
            steelyard::Error::File(cause) => cause.into(),
            other => Self::Input(other.to_string()),
        }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        formats::Error::from(error).into()
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        std::io::Error::from(error).into()
    }
}

macro_rules! bad_input {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::Input(error.to_string())
            }
        }
    )*};
}

bad_input!(
    data::Error,
    dissimilarity::Error,
    experiment::Error,
    metrics::Undefined,
    model::Error,
    simulate::Error,
    stats::Error
);
