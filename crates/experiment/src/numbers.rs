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

/// The same for classes' names, which are quoted.
pub(crate) fn listed_classes(names: &[impl std::fmt::Display]) -> String {
    let quoted = Vec::from_iter(names.iter().map(|name| format!("'{name}'")));
    listed(quoted.iter().map(String::as_str))
}

/// Wilson's interval for a share of so many rows, at so many standard errors.
pub(crate) fn wilson(share: f64, rows: f64, margin: f64) -> [f64; 2] {
    let pull = margin * margin / rows;
    let half = margin * (share * (1.0 - share) / rows + pull / (4.0 * rows)).sqrt();
    [-half, half].map(|step| ((share + pull / 2.0 + step) / (1.0 + pull)).clamp(0.0, 1.0))
}
