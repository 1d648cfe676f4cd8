//! Choosing the rows on which a warning is tried.

use std::cmp::Reverse;

use steelyard_data::{Matrix, Table};

/// The most columns of a sparse table that are looked at.
const FULLEST_COLUMNS: usize = 20;
/// More warnings of one kind than this would bury the rest of the output.
pub(crate) const MAX_WARNINGS: usize = 10;

/// At most `most` places below `count`, evenly spread.
pub(crate) fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let taken = count.min(most);
    (0..taken).map(move |place| place * count / taken)
}

/// The rows of the positive class, and those of the negative.
pub(crate) fn rows_by_class(is_positive: &[bool]) -> [Vec<usize>; 2] {
    let (positives, negatives) = (0..is_positive.len()).partition(|&row| is_positive[row]);
    [positives, negatives]
}

/// Of a sparse table, the columns with the most entries, written out, and their places. IDs, dates
/// and columns that give the label away are all well filled.
pub(crate) fn fullest_columns(table: &Table) -> Option<(Table<'static>, Vec<usize>)> {
    let cells = table.sparse_cells()?;
    let mut counts = vec![0_usize; cells.columns()];
    (0..cells.rows()).flat_map(|row| cells.row(row)).for_each(|(slot, _)| counts[slot] += 1);
    let mut slots: Vec<usize> = (0..cells.columns()).collect();
    slots.sort_by_key(|&slot| Reverse(counts[slot]));
    // The copy is no larger than the entries themselves.
    slots.truncate((cells.entries() / cells.rows().max(1)).clamp(1, FULLEST_COLUMNS));
    slots.sort_unstable();
    let columns = slots.iter().map(|&slot| table.columns()[slot].clone()).collect();
    let fullest = Matrix::from_fn(cells.rows(), slots.len(), |row, at| cells.get(row, slots[at]));
    Some((Table::new(columns, fullest).ok()?, slots))
}
