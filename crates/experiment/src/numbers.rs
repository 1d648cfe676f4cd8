//! Numbers in intervals and in sentences.

/// The standard errors on each side of a normal 95% interval.
pub(crate) const NORMAL_MARGIN: f64 = 1.959_963_984_540_054;
/// The most decimals that a figure is given to.
const MOST_DECIMALS: usize = 9;

/// Three decimals, or as many as two significant digits take.
pub(crate) fn decimals_for(value: f64) -> usize {
    if value == 0.0 || !value.is_finite() {
        return 3;
    }
    let needed = 1.0 - value.abs().log10().floor();
    needed.clamp(3.0, MOST_DECIMALS as f64) as usize
}

/// A figure to three decimals, or to two significant digits if it is small.
pub fn significant(value: f64) -> String {
    format!("{value:.decimals$}", decimals = decimals_for(value))
}

/// Two figures, with up to two more decimals if that tells them apart.
pub(crate) fn told_apart(values: [f64; 2]) -> [String; 2] {
    let written = |decimals: usize| values.map(|value| format!("{value:.decimals$}"));
    let fewest = decimals_for(values[0]).max(decimals_for(values[1]));
    let differing = (fewest..=fewest + 2).map(written).find(|[one, other]| one != other);
    differing.unwrap_or_else(|| written(fewest))
}

/// Names as a list in a sentence.
pub(crate) fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
