use steelyard_experiment::{LearnedCut, Shape, significant};

const SCREEN: usize = 100;

/// The text with its control characters spelled out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || reorders(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// A p-value to three decimals, or `<0.001`.
pub fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
}

/// A paragraph wrapped to the screen, with its line end.
pub fn paragraph(text: &str) -> String {
    let whole_words = textwrap::WordSplitter::NoHyphenation;
    let options = textwrap::Options::new(SCREEN).subsequent_indent("  ").word_splitter(whole_words);
    textwrap::fill(&printable(text), options) + "\n"
}

/// A figure with enough digits to be read, or a dash for one that is undefined.
pub(crate) fn decimal(value: Option<f64>) -> String {
    value.map_or("-".into(), significant)
}

/// A number rounded to a whole one, with commas between the thousands.
pub(crate) fn whole(value: f64) -> String {
    let digits = format!("{:.0}", value.abs());
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A share as a percentage, to one decimal or two significant digits.
pub(crate) fn percent(share: f64) -> String {
    let decimals = if share > 0.0 { (-1.0 - share.log10().floor()).clamp(1.0, 6.0) } else { 1.0 };
    format!("{:.decimals$}%", 100.0 * share, decimals = decimals as usize)
}

/// A value to four significant digits, whatever its size.
pub(crate) fn four_digits(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-4..1e7 => {
            let decimals = (3.0 - size.log10().floor()).max(0.0) as usize;
            format!("{value:.decimals$}")
        }
        _ => format!("{value:.3e}"),
    }
}

/// The text with a capital first letter.
pub(crate) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

pub(crate) fn describe(data: &Shape) -> String {
    let Shape { rows, features, positive, positives, .. } = data;
    let share = percent(*positives as f64 / *rows as f64);
    let size = match features {
        _ if data.is_matrix => format!("{rows} objects"),
        1 => format!("{rows} rows, 1 feature"),
        _ => format!("{rows} rows, {features} features"),
    };
    let present = || data.classes.iter().filter(|class| class.rows > 0);
    if let (Some(least), Some(most)) =
        (present().min_by_key(|class| class.rows), present().max_by_key(|class| class.rows))
    {
        let count = present().count();
        return format!(
            "{size}; {count} classes, from '{}' ({}) to '{}' ({}).",
            least.name, least.rows, most.name, most.rows
        );
    }
    format!("{size}; {positives} positives (class '{positive}', {share}).")
}

/// From where a model flags a row, as the end of a sentence.
pub fn cut_in_words(cut: LearnedCut) -> String {
    match (cut.score, cut.probability) {
        (f64::MAX, _) => "flags no row".into(),
        (f64::MIN, _) => "flags every row".into(),
        (_, Some(risk)) => format!("flags a row from a risk of {}", percent(risk)),
        (score, None) => format!("flags a row from a score of {}", four_digits(score)),
    }
}
