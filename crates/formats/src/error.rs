use std::{fmt, io};

/// The most names that a message lists.
const LISTED: usize = 30;
/// The most characters of a cell that a message shows.
const SHOWN: usize = 60;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Where in a file something is wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file's name, as it was given.
    pub file: String,
    /// The line of a text file, or the row of any other, from 1.
    pub line: Option<usize>,
    /// The column's name, or its number from 1.
    pub column: Option<String>,
}

fn similarity_remedy(cause: &steelyard_dissimilarity::Error) -> &'static str {
    use steelyard_dissimilarity::Error::{Negative, Similarities};
    match cause {
        Negative { .. } | Similarities { .. } => {
            ", or give --similarity one-minus (or, for a kernel, --similarity kernel)"
        }
        _ => "",
    }
}

impl Place {
    pub(crate) fn file(file: &str) -> Self {
        Self { file: file.to_owned(), line: None, column: None }
    }

    pub(crate) fn line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn column(self, column: impl ToString) -> Self {
        Self { column: Some(column.to_string()), ..self }
    }

    pub(crate) fn invalid(self, problem: impl ToString) -> Error {
        Error::Invalid { place: self, problem: problem.to_string() }
    }

    pub(crate) fn ambiguous(self, problem: impl ToString) -> Error {
        Error::Ambiguous { place: self, problem: problem.to_string() }
    }

    pub(crate) fn classes(self, problem: impl ToString) -> Error {
        Error::Classes { place: self, problem: problem.to_string() }
    }

    pub(crate) fn too_large(self, problem: impl ToString) -> Error {
        Error::TooLarge { place: self, problem: problem.to_string() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(formatter, ", line {line}")?;
        }
        match &self.column {
            Some(number) if number.parse::<usize>().is_ok() => {
                write!(formatter, ", column {number}")
            }
            Some(name) => write!(formatter, ", column {}", quoted(name)),
            None => Ok(()),
        }
    }
}

/// Why a file was not read or written. Each message is whole: it holds its cause and a remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input could not be opened or read.
    #[error("cannot read {file}: {cause}")]
    Unreadable {
        /// The file's name.
        file: String,
        /// What the system or the decompressor said.
        cause: io::Error,
    },
    /// A file breaks its format's rules, or holds what cannot be used.
    #[error("{place}: {problem}")]
    Invalid {
        /// Where.
        place: Place,
        /// What is wrong, and the remedy.
        problem: String,
    },
    /// A file can be read in more than one way.
    #[error("{place}: {problem}")]
    Ambiguous {
        /// Where.
        place: Place,
        /// The readings, and the option that chooses one.
        problem: String,
    },
    /// A column that was asked for is not in the file.
    #[error("{file} has no column {names}; {advice}")]
    NoSuchColumn {
        /// The file's name.
        file: String,
        /// The names not found, in quotes.
        names: String,
        /// The nearest name, and the file's columns.
        advice: String,
    },
    /// The labels do not give a positive and a negative class.
    #[error("{place}: {problem}")]
    Classes {
        /// The label column.
        place: Place,
        /// The classes found, and the remedy.
        problem: String,
    },
    /// A file is beyond one of the limits.
    #[error("{place}: {problem}")]
    TooLarge {
        /// Where.
        place: Place,
        /// The limit, and what to do instead.
        problem: String,
    },
    /// A matrix's entries cannot be dissimilarities.
    #[error("{file}: {cause}{}", similarity_remedy(cause))]
    Dissimilarities {
        /// The file's name.
        file: String,
        /// What is wrong with them.
        cause: steelyard_dissimilarity::Error,
    },
    /// An option's value or a function's argument makes no sense.
    #[error("{0}")]
    Argument(String),
    /// The output is one of the inputs.
    #[error("{0} is an input and would be overwritten; give --out another name")]
    ReplacesInput(String),
    /// The output could not be created.
    #[error("cannot create {file}: {cause}; give --out a file in a folder that you can write to")]
    Uncreatable {
        /// The file's name.
        file: String,
        /// What the system said.
        cause: io::Error,
    },
    /// Writing failed, as on a full disk or a closed pipe.
    #[error(transparent)]
    Write(#[from] io::Error),
    /// What was read makes no table.
    #[error(transparent)]
    Data(#[from] steelyard_data::Error),
}

impl Error {
    /// Whether the fault lies in the input or the options, and not in the machine.
    pub fn is_bad_input(&self) -> bool {
        use io::ErrorKind::{QuotaExceeded, StorageFull};
        match self {
            Self::Write(_) => false,
            Self::Uncreatable { cause, .. } => !matches!(cause.kind(), StorageFull | QuotaExceeded),
            _ => true,
        }
    }

    /// Whether whoever read the output has gone, as `head` does, which calls for a quiet exit.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write(cause) if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Our own readers pass their errors through `io::Read`; this takes them out again.
    pub(crate) fn reading(file: &str, cause: io::Error) -> Self {
        cause.downcast().unwrap_or_else(|cause| Self::Unreadable { file: file.to_owned(), cause })
    }
}

/// A cell or a name in quotes, cut short if it is long, and with nothing that a terminal acts on.
pub fn quoted(text: &str) -> String {
    let visible =
        |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    let shown: String = text.chars().take(SHOWN).map(visible).collect();
    format!("'{shown}{}'", if text.chars().nth(SHOWN).is_some() { "..." } else { "" })
}

/// Items with commas between them, cut short if they are many.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(LISTED).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// A count with its noun, as in "1 row" and "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
