//! The texts that stand for each level of a category, once a database or a data frame has held it.

use std::collections::BTreeMap;

/// What a file's reader takes for a gap.
const GAPS: [&str; 9] = ["", "?", "NA", r"\N", "N/A", "NaN", "NULL", "<NA>", "#N/A"];
/// A database may have made any of these into a truth value.
const TRUTHS: [[&str; 4]; 2] = [["true", "yes", "t", "y"], ["false", "no", "f", "n"]];

/// Each text with the index of its level, or `None` if it is a gap. `forms` gives the ways in which a text
/// may be written in other letter cases. `stated` are further gaps.
pub(crate) fn spellings(
    levels: &[String],
    stated: &[String],
    forms: impl Fn(&str) -> Vec<String>,
) -> BTreeMap<String, Option<usize>> {
    let mut all = BTreeMap::new();
    // Earlier entries win: the levels as they are, then gaps, then other spellings.
    let own = || levels.iter().enumerate().map(|(index, level)| (level.trim(), Some(index)));
    let gaps = GAPS.into_iter().chain(stated.iter().map(String::as_str)).map(|gap| (gap, None));
    for (text, index) in own().chain(gaps) {
        for form in forms(text) {
            all.entry(form).or_insert(index);
        }
    }
    for (level, index) in own() {
        for form in other_types(level).iter().flat_map(|text| forms(text)) {
            all.entry(form).or_insert(index);
        }
    }
    all
}

/// A level as it reads after being stored as a number or a truth value.
fn other_types(level: &str) -> Vec<String> {
    let mut texts = Vec::new();
    let number = level.parse::<f64>().ok().filter(|number| number.is_finite());
    texts
        .extend(number.into_iter().flat_map(|number| [format!("{number}"), format!("{number:?}")]));
    for (words, value) in TRUTHS.iter().zip([1.0, 0.0]) {
        if number == Some(value) || words.contains(&level.to_lowercase().as_str()) {
            texts.push(words[0].to_owned());
        }
        if level.eq_ignore_ascii_case(words[0]) {
            texts.extend([format!("{value}"), format!("{value:?}")]);
        }
    }
    texts
}

/// Whether letter case tells some of the levels apart.
pub(crate) fn differ_by_case(levels: &[String]) -> bool {
    let folded: std::collections::BTreeSet<String> =
        levels.iter().map(|level| level.trim().to_lowercase()).collect();
    folded.len() < levels.len()
}
