/// Why trees were not grown, loaded or applied.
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
    /// A row index lies outside the matrix.
    #[error("there is no row {row} among {rows} rows")]
    NoSuchRow {
        /// The index given.
        row: usize,
        /// Rows in the matrix.
        rows: usize,
    },
    /// The training rows do not ascend.
    #[error(
        "training row {0} is repeated or out of order; sort the rows, and give copies as weights"
    )]
    RowOrder(usize),
    /// A cell is infinite.
    #[error("column {} is infinite in row {}; mend it or mark it missing", column + 1, row + 1)]
    Infinite {
        /// The row, from 0.
        row: usize,
        /// The column, from 0.
        column: usize,
    },
    /// A class code is not below the number of classes.
    #[error("there is no class {class} among {classes} classes")]
    NoSuchClass {
        /// The code given.
        class: usize,
        /// The number of classes.
        classes: usize,
    },
    /// Fewer than two classes have rows of any weight.
    #[error("trees need training rows of at least two classes")]
    OneClass,
    /// A weight is negative, NaN, or too large or small to compute with.
    #[error("row {} has the weight {weight:?}; give 0 or a number from 1e-100 to 1e100", row + 1)]
    Weight {
        /// The row, from 0.
        row: usize,
        /// The weight given.
        weight: f64,
    },
    /// A parameter or a size is out of its range.
    #[error("{name} must be {range}, not {value}")]
    Range {
        /// What is out of range.
        name: &'static str,
        /// The values allowed.
        range: &'static str,
        /// The value given.
        value: f64,
    },
    /// One score a row was asked of an ensemble with more than two classes.
    #[error("{0} classes have no single score; ask for their probabilities")]
    ManyClasses(usize),
    /// A saved ensemble contradicts itself.
    #[error("the saved trees are damaged ({0}); fit the model again")]
    Damaged(&'static str),
}

pub(crate) fn check_length(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::Length { what, expected, found }) }
}

pub(crate) fn check_rows(listed: &[usize], rows: usize) -> Result<(), Error> {
    listed
        .iter()
        .find(|&&row| row >= rows)
        .map_or(Ok(()), |&row| Err(Error::NoSuchRow { row, rows }))
}

pub(crate) fn check_finite(row: usize, cells: &[f64]) -> Result<(), Error> {
    let infinite = cells.iter().position(|cell| cell.is_infinite());
    infinite.map_or(Ok(()), |column| Err(Error::Infinite { row, column }))
}

pub(crate) fn check_trees(trees: usize) -> Result<(), Error> {
    if (1..=1_000_000).contains(&trees) {
        return Ok(());
    }
    Err(Error::Range { name: "trees", range: "from 1 to 1000000", value: trees as f64 })
}
