//! Choosing the rows on which a check is tried.

use std::cmp::Reverse;

use steelyard_data::{Labels, Matrix, Table};

/// The most columns of a sparse table that are looked at.
const FULLEST_COLUMNS: usize = 20;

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

/// Of a sparse table, the columns that fill the most of either class, written out, and their
/// indices. IDs and columns that give the label away are among them.
pub(crate) fn telling_columns(
    table: &Table,
    labels: &Labels,
) -> Option<(Table<'static>, Vec<usize>)> {
    let cells = table.sparse_cells()?;
    let mut slots = Vec::new();
    for rows in rows_by_class(labels.is_positive()) {
        let mut counts = vec![0_usize; cells.columns()];
        rows.iter().flat_map(|&row| cells.row(row)).for_each(|(slot, _)| counts[slot] += 1);
        // A word that is found in a part of one class alone is no leak.
        let mut filled: Vec<usize> =
            (0..counts.len()).filter(|&slot| 10 * counts[slot] >= 9 * rows.len()).collect();
        filled.sort_by_key(|&slot| Reverse(counts[slot]));
        slots.extend(filled.into_iter().take(FULLEST_COLUMNS / 2));
    }
    slots.sort_unstable();
    slots.dedup();
    let columns = slots.iter().map(|&slot| table.columns()[slot].clone()).collect();
    let fullest = Matrix::from_fn(cells.rows(), slots.len(), |row, at| cells.get(row, slots[at]));
    Some((Table::new(columns, fullest).ok()?, slots))
}
