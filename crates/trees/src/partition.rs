//! Sending rows left and right, without a branch that could be mispredicted.

use crate::PARALLEL_ROWS;

/// Puts the rows that go left first, keeps the order of both sides, and counts the left one.
///
/// `spare` is scratch space, at least as long as `rows`.
#[inline(never)]
pub(crate) fn partition(
    rows: &mut [u32],
    spare: &mut [u32],
    goes_left: impl Fn(usize) -> bool,
) -> usize {
    let mut lefts = 0;
    for place in 0..rows.len() {
        // The row is written to both sides, and one side keeps it.
        let row = rows[place];
        rows[lefts] = row;
        spare[place - lefts] = row;
        lefts += usize::from(goes_left(row as usize));
    }
    let rights = rows.len() - lefts;
    rows[lefts..].copy_from_slice(&spare[..rights]);
    lefts
}

/// The same as [`partition`], on up to `threads` threads.
pub(crate) fn partition_on(
    threads: usize,
    rows: &mut [u32],
    spare: &mut [u32],
    goes_left: impl Fn(usize) -> bool + Copy + Send,
) -> usize {
    if threads == 1 || rows.len() < PARALLEL_ROWS {
        return partition(rows, spare, goes_left);
    }
    let half = rows.len() / 2;
    let (early, late) = rows.split_at_mut(half);
    let (early_spare, late_spare) = spare.split_at_mut(half);
    let (early_lefts, late_lefts) = rayon::join(
        move || partition_on(threads / 2, early, early_spare, goes_left),
        move || partition_on(threads - threads / 2, late, late_spare, goes_left),
    );
    // Swap the first half's right side with the second half's left side.
    rows[early_lefts..half + late_lefts].rotate_right(late_lefts);
    early_lefts + late_lefts
}
