//! Completing a square that holds only one triangle, and clearing rounding noise.

use steelyard_dissimilarity::{Layout, StoredMatrix};

use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::table::selection::ROUNDING;

type Matrix = StoredMatrix<'static>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Side {
    Above,
    Below,
}

impl Side {
    fn holds(self, row: usize, column: usize) -> bool {
        if self == Self::Above { row < column } else { row > column }
    }

    fn is_all(self, matrix: &Matrix, test: impl Fn(f64) -> bool) -> bool {
        let mut pairs =
            (0..matrix.objects()).flat_map(|high| (0..high).map(move |low| (low, high)));
        pairs.all(|(low, high)| {
            test(if self == Self::Above { matrix.get(low, high) } else { matrix.get(high, low) })
        })
    }
}

/// Mirrors a triangle whose other side is all empty or all zeros, and makes 0 of an empty diagonal.
pub(super) fn complete(
    matrix: Matrix,
    budget: Budget,
    notices: &mut Vec<String>,
) -> Result<Matrix> {
    let only_side = |test: fn(f64) -> bool| match (
        Side::Above.is_all(&matrix, test),
        Side::Below.is_all(&matrix, test),
    ) {
        (true, false) => Some(Side::Above),
        (false, true) => Some(Side::Below),
        _ => None,
    };
    let (empty, zeros) = (only_side(f64::is_nan), only_side(|value| value == 0.0));
    let lacks_diagonal = (0..matrix.objects()).all(|object| matrix.get(object, object).is_nan());
    if let (None, Some(side)) = (empty, zeros) {
        let (unused, used) =
            if side == Side::Above { ("above", "below") } else { ("below", "above") };
        notices.push(format!(
            "every entry {unused} the diagonal is 0, so those {used} it are mirrored"
        ));
    }
    let unused = empty.or(zeros);
    if unused.is_none() && !lacks_diagonal {
        return Ok(matrix);
    }
    copied(&matrix, budget, |row, column| match unused {
        _ if row == column && lacks_diagonal => 0.0,
        Some(side) if side.holds(row, column) => matrix.get(column, row),
        _ => matrix.get(row, column),
    })
}

/// Makes 0 of the entries that are negative, or on the diagonal, only by rounding.
pub(super) fn clear_rounding_noise(matrix: Matrix, budget: Budget) -> Result<Matrix> {
    let objects = 0..matrix.objects();
    let entries =
        || objects.clone().flat_map(|row| objects.clone().map(move |column| (row, column)));
    let finite =
        entries().map(|(row, column)| matrix.get(row, column)).filter(|value| value.is_finite());
    let noise = ROUNDING * finite.fold(0.0, f64::max);
    if !entries().any(|(row, column)| (-noise..0.0).contains(&matrix.get(row, column))) {
        return Ok(matrix);
    }
    copied(&matrix, budget, |row, column| match matrix.get(row, column) {
        value if value.abs() <= noise && (value < 0.0 || row == column) => 0.0,
        value => value,
    })
}

pub(super) fn copied(
    matrix: &Matrix,
    budget: Budget,
    entry: impl Fn(usize, usize) -> f64,
) -> Result<Matrix> {
    let (objects, mut values) = (matrix.objects(), Vec::new());
    let bytes = (objects as f64).powi(2) * size_of::<f64>() as f64;
    budget.check(bytes, || format!("a copy of its {objects} objects"))?;
    budget.reserve(&mut values, objects * objects)?;
    for row in 0..objects {
        values.extend((0..objects).map(|column| entry(row, column)));
    }
    StoredMatrix::new(values, objects, Layout::Rows)
        .map_err(|cause| Error::Dissimilarities { file: budget.file.to_owned(), cause })
}
