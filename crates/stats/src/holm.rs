/// Holm's adjustment of a family of p-values, returned in the order given.
///
/// The i-th smallest of m is multiplied by m − i + 1, raised to the largest before it, and capped
/// at 1. A NaN stays NaN and is no member of the family.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).filter(|&at| !p_values[at].is_nan()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut floor) = (p_values.to_vec(), 0.0f64);
    for (smaller, &at) in order.iter().enumerate() {
        floor = floor.max((order.len() - smaller) as f64 * p_values[at]);
        adjusted[at] = floor.min(1.0);
    }
    adjusted
}
