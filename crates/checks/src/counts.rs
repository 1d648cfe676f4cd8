//! Tables of counts, whose weights say how many cases each row stands for.

use steelyard_data::Labels;

use crate::Copies;

/// About the most rows that a table of counts is written out to. Past that, a row holds several cases.
const MOST_ROWS: f64 = 200_000.0;
/// Weights that give the positive class over this share make it the commoner one. Those that merely
/// even the classes do not.
const CLEARLY_COMMONER: f64 = 0.55;

/// If the table is one of counts: the row that each case comes from, and each one's weight.
///
/// It is one if the weights are whole, and most rows' features recur with another class.
pub fn written_out(
    copies: impl FnOnce() -> Copies,
    labels: &Labels,
    weights: &[f64],
) -> Option<(Vec<usize>, Vec<f64>)> {
    let are_counts =
        weights.iter().all(|weight| (0.0..=1e15).contains(weight) && weight.fract() == 0.0);
    if !are_counts || weights.iter().all(|&weight| weight <= 1.0) {
        return None;
    }
    if 2 * copies().rows_in_several_classes(labels) < labels.rows() {
        return None;
    }
    let cases_per_row = (weights.iter().sum::<f64>() / MOST_ROWS).ceil();
    // A small class keeps its single cases, on which the intervals rest.
    let mut totals = vec![0.0; labels.class_count()];
    (0..labels.rows()).for_each(|row| totals[labels.class_of(row)] += weights[row]);
    let (mut rows, mut new_weights) = (Vec::new(), Vec::new());
    for (row, &weight) in weights.iter().enumerate() {
        let of_class = (10.0 * totals[labels.class_of(row)] / MOST_ROWS).ceil();
        let pieces = (weight / cases_per_row.min(of_class).max(1.0)).ceil() as usize;
        rows.extend(std::iter::repeat_n(row, pieces));
        new_weights
            .extend((0..pieces).map(|piece| ((weight + piece as f64) / pieces as f64).floor()));
    }
    Some((rows, new_weights))
}

/// Whether the positive rows hold clearly more than half of the weight.
pub fn is_commoner_by_weight(is_positive: &[bool], weights: &[f64]) -> bool {
    let of_positives: f64 =
        weights.iter().zip(is_positive).filter(|(_, is)| **is).map(|(weight, _)| weight).sum();
    of_positives > CLEARLY_COMMONER * weights.iter().sum::<f64>()
}
