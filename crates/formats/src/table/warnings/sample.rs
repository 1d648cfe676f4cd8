//! Choosing the rows on which a warning is tried.

/// More warnings of one kind than this would bury the rest of the output.
pub(super) const MAX_WARNINGS: usize = 10;

/// At most `most` places below `count`, evenly spread.
pub(super) fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let taken = count.min(most);
    (0..taken).map(move |place| place * count / taken)
}

/// The rows of the positive class, and those of the negative.
pub(super) fn rows_by_class(is_positive: &[bool]) -> [Vec<usize>; 2] {
    let (positives, negatives) = (0..is_positive.len()).partition(|&row| is_positive[row]);
    [positives, negatives]
}
