/// Why dissimilarities were refused. Messages count rows and columns from 1.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The entries do not fill a square matrix.
    #[error(
        "{entries} entries do not make a square matrix of {objects} objects; give one row and one column for each object"
    )]
    NotSquare {
        /// Entries given.
        entries: usize,
        /// Objects claimed.
        objects: usize,
    },
    /// An entry is missing or infinite.
    #[error("the entry in row {}, column {} is {value}; every dissimilarity must be a finite number, so fill it in or leave that object out", row + 1, column + 1)]
    NotFinite {
        /// The row, from 0.
        row: usize,
        /// The column, from 0.
        column: usize,
        /// The entry.
        value: f64,
    },
    /// An entry is below zero.
    #[error("the entry in row {}, column {} is negative ({value}); dissimilarities are 0 or more, so convert correlations or scores first, as by 1 - r", row + 1, column + 1)]
    Negative {
        /// The row, from 0.
        row: usize,
        /// The column, from 0.
        column: usize,
        /// The entry.
        value: f64,
    },
    /// Objects are farther from themselves than from others.
    #[error(
        "the matrix looks like similarities: in {rows} of {objects} rows the diagonal is above the row's mean; convert it first, as by 1 - s"
    )]
    Similarities {
        /// Rows whose diagonal entry exceeds their mean.
        rows: usize,
        /// Objects in the matrix.
        objects: usize,
    },
    /// An object's index lies outside the source.
    #[error("there is no object {object} among {objects} objects")]
    NoSuchObject {
        /// The index given.
        object: usize,
        /// Objects in the source.
        objects: usize,
    },
    /// A feature is missing, infinite or too large to square.
    #[error("row {}, column {} is {value}; distances need finite features of moderate size, so impute or rescale first", row + 1, column + 1)]
    Feature {
        /// The row, from 0.
        row: usize,
        /// The column, from 0.
        column: usize,
        /// The value.
        value: f64,
    },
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
    /// Bray–Curtis or Jaccard was given a negative value.
    #[error(
        "column '{column}' has the negative value {value}; braycurtis and jaccard need counts or abundances, so give those, or use another distance"
    )]
    #[non_exhaustive]
    NotAbundance {
        /// The column's name, or its number from 1.
        column: String,
        /// The value.
        value: f64,
    },
}

impl Error {
    pub(crate) fn not_abundance(column: usize, value: f64) -> Self {
        Self::NotAbundance { column: (column + 1).to_string(), value }
    }

    pub(crate) fn check_objects(indices: &[usize], objects: usize) -> Result<(), Self> {
        // A pass without an early exit vectorises.
        if indices.iter().fold(true, |all, &object| all & (object < objects)) {
            return Ok(());
        }
        let stray = indices.iter().find(|&&object| object >= objects);
        stray.map_or(Ok(()), |&object| Err(Self::NoSuchObject { object, objects }))
    }
}
