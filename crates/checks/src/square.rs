//! Knowing a square matrix that was given as a table.

use steelyard_data::MatrixView;

/// Fewer objects than this are symmetric by chance.
const MIN_OBJECTS: usize = 4;
/// The side of the corner that is looked at.
const CORNER: usize = 30;
/// The difference that rounding may leave.
const NOISE: f64 = 1e-6;

/// Whether the cells are a square that is symmetric or has a zero diagonal. It may follow a column
/// of names, and lack the last column, which was taken for the labels.
pub fn is_square_matrix(cells: MatrixView) -> bool {
    let objects = cells.rows();
    let fits = |names: &usize| (objects..=objects + 1).contains(&(cells.columns() + 1 - names));
    let is_matrix_after = |names: usize| {
        let side = (objects - 1).min(CORNER);
        let entry = |row: usize, column: usize| cells.row(row)[names + column];
        let pairs = || (0..side).flat_map(|row| (0..row).map(move |column| (row, column)));
        let is_symmetric = pairs().all(|(a, b)| (entry(a, b) - entry(b, a)).abs() < NOISE);
        let is_hollow = (0..side).all(|row| entry(row, row).abs() < NOISE);
        // A sparse table has a zero diagonal too, but zeros elsewhere as well.
        let filled = pairs().filter(|&(a, b)| entry(a, b) > 0.0 || entry(b, a) > 0.0).count();
        (is_symmetric || is_hollow) && 10 * filled >= 9 * pairs().count()
    };
    objects >= MIN_OBJECTS && [0, 1].into_iter().filter(fits).any(is_matrix_after)
}
