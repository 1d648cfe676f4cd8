//! Converting a square of similarities.

use steelyard_dissimilarity::{Conversion, Similarity, StoredMatrix};

use super::repair::copied;
use crate::error::{Place, Result};
use crate::memory::Budget;
use crate::table::selection::SIMILARITY_REMEDY;

/// The dissimilarities, and how new objects' are found. `rows` are the objects' places in the file.
pub(super) fn converted(
    matrix: &StoredMatrix<'static>,
    similarity: Similarity,
    rows: &[usize],
    budget: Budget,
) -> Result<(StoredMatrix<'static>, Conversion)> {
    let file = Place::file(budget.file);
    let diagonal: Vec<f64> =
        (0..matrix.objects()).map(|object| matrix.get(object, object)).collect();
    if diagonal.iter().all(|&own| own == 0.0) {
        return Err(file.invalid(
            "its diagonal is 0 or absent, and --similarity needs each object's similarity to itself; fill that in or, if these are dissimilarities, leave the flag out",
        ));
    }
    let entry = |row: usize, column: usize| {
        let own = [diagonal[row], diagonal[column]];
        similarity.dissimilarity(matrix.get(row, column), own).unwrap_or(f64::NAN)
    };
    let dissimilarities = copied(matrix, budget, entry)?;
    if let Err(steelyard_dissimilarity::Error::NotFinite { row, column, .. }) =
        dissimilarities.check_finite()
    {
        return Err(file.invalid(format!(
            "the similarity in row {}, column {} is {}, and those objects' similarities to themselves are {} and {}; {SIMILARITY_REMEDY}",
            rows[row] + 1,
            rows[column] + 1,
            matrix.get(row, column),
            diagonal[row],
            diagonal[column]
        )));
    }
    Ok((dissimilarities, Conversion::new(similarity, diagonal)))
}
