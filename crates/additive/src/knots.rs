//! Where a curve may bend.

use steelyard_data::rounded_quantile;

/// Rounded quantiles of `all` the values and of the `rare` class's, so that a tail of the latter has knots.
/// None tells of fewer than `min_rows` rows.
pub(crate) fn knots(
    all: impl Iterator<Item = f64>,
    rare: impl Iterator<Item = f64>,
    min_rows: usize,
) -> Vec<f64> {
    let (all, rare) = (sorted(all), sorted(rare));
    let count = ((1.5 * (rare.len() as f64).cbrt()) as usize).clamp(4, 20);
    let mut knots = Vec::new();
    for values in [&all, &rare].into_iter().filter(|values| values.len() + 1 >= 2 * min_rows) {
        let quantile =
            |step: usize| rounded_quantile(values, step * (values.len() - 1) / count, min_rows);
        knots.extend((0..=count).map(quantile));
    }
    // A value that few rows share may lie between two quantiles, as a count's higher ones do.
    let recurring: Vec<f64> =
        all.chunk_by(|a, b| a == b).filter(|run| run.len() >= min_rows).map(|run| run[0]).collect();
    if recurring.len() <= count {
        knots.extend(recurring);
    }
    let mut knots = sorted(knots.into_iter());
    knots.dedup();
    // Knots with next to no row between them would only stiffen the curve there.
    let rank = |knot: f64| {
        all.partition_point(|&value| value < knot) + all.partition_point(|&value| value <= knot)
    };
    let rare_rank = |knot: f64| {
        rare.partition_point(|&value| value < knot) + rare.partition_point(|&value| value <= knot)
    };
    let is_value = |knot: f64| {
        all.partition_point(|&value| value <= knot) - all.partition_point(|&value| value < knot)
            >= min_rows
    };
    let are_few = knots.len() <= count + 1;
    knots.dedup_by(|later, earlier| {
        let is_close = count * (rank(*later) - rank(*earlier)) < all.len()
            && count * (rare_rank(*later) - rare_rank(*earlier)) < rare.len();
        is_close && !(are_few && is_value(*later))
    });
    knots
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> =
        values.filter(|value| !value.is_nan()).map(|value| value + 0.0).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}
