/// Why data was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two things that must be equally long are not.
    #[error("expected {expected} {what}, found {found}")]
    Length {
        /// What was counted.
        what: &'static str,
        /// The count needed.
        expected: usize,
        /// The count given.
        found: usize,
    },
    /// A cell is infinite, or is no code of its column's levels.
    #[error("column '{column}' has the invalid value {value} in row {}; mend it or mark it missing", row + 1)]
    Cell {
        /// The row, from 0.
        row: usize,
        /// The column's name.
        column: String,
        /// The value found.
        value: f64,
    },
    /// A table's columns are not those that an encoder was fitted on.
    #[error("expected the {kind} column '{column}' in place {}; give the columns that were used in fitting", place + 1)]
    ColumnMismatch {
        /// The column's place, from 0.
        place: usize,
        /// The name of the column expected.
        column: String,
        /// `numeric` or `categorical`.
        kind: &'static str,
    },
    /// A column's values are so large or so small that their squares cannot be held.
    #[error("column '{0}' has values too large or too small to compute with; rescale it")]
    Magnitude(String),
    /// The work was asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// The system would not start the threads.
    #[error("could not start threads ({0}); ask for fewer")]
    Threads(String),
    /// A row index lies outside the table.
    #[error("there is no row {row} among {rows} rows")]
    NoSuchRow {
        /// The index given.
        row: usize,
        /// Rows in the table.
        rows: usize,
    },
    /// A word is none of those that an option takes.
    #[error("unknown {what} '{found}'; {advice}")]
    UnknownName {
        /// What was being named.
        what: &'static str,
        /// The word given.
        found: String,
        /// The nearest name, and the choices.
        advice: String,
    },
    /// A matrix could not be made.
    #[error(transparent)]
    Matrix(#[from] steelyard_linalg::Error),
}

/// Refuses a list of `what` that has `found` entries, and not the `expected` number.
///
/// # Errors
/// If the two differ.
pub fn check_length(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::Length { what, expected, found }) }
}
