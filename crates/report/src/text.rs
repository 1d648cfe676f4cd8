use steelyard_experiment::Shape;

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
pub(crate) fn paragraph(text: &str) -> String {
    let whole_words = textwrap::WordSplitter::NoHyphenation;
    let options = textwrap::Options::new(SCREEN).subsequent_indent("  ").word_splitter(whole_words);
    textwrap::fill(&printable(text), options) + "\n"
}

/// Three decimals, or a dash for a value that is undefined.
pub(crate) fn decimal(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.3}"))
}

pub(crate) fn describe(data: &Shape) -> String {
    let Shape { rows, features, positive, positives, .. } = data;
    let share = 100.0 * *positives as f64 / *rows as f64;
    let size = match features {
        _ if data.is_matrix => format!("{rows} objects"),
        1 => format!("{rows} rows, 1 feature"),
        _ => format!("{rows} rows, {features} features"),
    };
    format!("{size}; {positives} positives (class '{positive}', {share:.1}%).")
}
