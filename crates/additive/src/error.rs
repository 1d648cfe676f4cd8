/// Why curves were not fitted or applied.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Lists differ in length, or a row is out of range.
    #[error(transparent)]
    Data(#[from] steelyard_data::Error),
    /// A system could not be solved.
    #[error(transparent)]
    Linalg(#[from] steelyard_linalg::Error),
    /// The classes or their weights cannot be used.
    #[error("curves need rows of at least two of the classes, with finite weights above 0")]
    Classes,
    /// A direction was given where it has no meaning.
    #[error("only a column of numbers can be monotone, and only for two classes")]
    Monotone,
}

pub(crate) fn check_rows(listed: &[usize], rows: usize) -> Result<(), Error> {
    let stray = listed.iter().find(|&&row| row >= rows);
    stray.map_or(Ok(()), |&row| Err(steelyard_data::Error::NoSuchRow { row, rows }.into()))
}
