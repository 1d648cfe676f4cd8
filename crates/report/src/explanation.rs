//! What `explain` found, as text and tables.

use steelyard_experiment::{Coefficient, Effect, Explanation, Importance, significant};

use crate::Table;
use crate::curves::{curves_text, effects_text};
use crate::text::{four_digits, paragraph};

/// Of many prototypes, only this many are listed: those of the greatest coefficients.
const MOST_PROTOTYPES: usize = 20;
/// The normal quantile of a 95% interval.
const MARGIN: f64 = 1.959_963_984_540_054;

/// A model's coefficients or prototypes and, if any was measured, each column's importance and effect.
pub fn explanation_text(
    explanation: &Explanation,
    importance: &[Importance],
    effects: &[Effect],
) -> String {
    let Explanation { model, method, positive, .. } = explanation;
    let subject = if explanation.reference.is_some() {
        "many classes".to_owned()
    } else {
        format!("class '{positive}'")
    };
    let mut text = paragraph(&format!("{model} with {method}, for {subject}."));
    let first_linear = explanation.classes.first().filter(|first| first.curves.is_empty());
    text.extend(first_linear.map(|first| paragraph(&how_to_read(first))));
    for class in &explanation.classes {
        let parts = if class.curves.is_empty() {
            of_terms(class).to_string()
        } else {
            curves_text(&class.curves, class.intercept)
        };
        text += &format!("\n{}{parts}", paragraph(&pair_in_words(class)));
    }
    text += &curves_text(&explanation.curves, explanation.intercept);
    if !explanation.terms.is_empty() {
        text += &paragraph(&how_to_read(explanation));
        text += &format!("\n{}", of_terms(explanation));
    }
    text.extend(
        prototypes_in_words(explanation)
            .iter()
            .chain(&telling_words(explanation))
            .chain(&explanation.notes)
            .map(|note| paragraph(note)),
    );
    if !importance.is_empty() {
        let shown =
            if explanation.prototypes.is_empty() { importance.len() } else { MOST_PROTOTYPES };
        let row = |one: &Importance| {
            [
                one.column.clone(),
                signed(one.drop),
                format!("{} to {}", signed(one.low), signed(one.high)),
            ]
        };
        let table = Table::new(["shuffling", "lowers AUC by", "95% interval"]);
        text += &format!("\n{}", table.rows(importance.iter().take(shown).map(row)));
    }
    text + &effects_text(effects)
}

/// A sentence on each column of text.
pub(crate) fn telling_words(explanation: &Explanation) -> Vec<String> {
    let listed = |terms: &[String]| terms.join(", ");
    let told = explanation.words.iter().filter(|words| !words.raising.is_empty());
    told.map(|words| {
        format!(
            "In {}, these speak most for class '{}': {}. These speak most against it: {}.",
            words.column,
            words.class,
            listed(&words.raising),
            listed(&words.lowering)
        )
    })
    .collect()
}

/// One of many classes, and the class that its coefficients set it against.
pub(crate) fn pair_in_words(class: &Explanation) -> String {
    format!(
        "Class '{}' against '{}'",
        class.positive,
        class.reference.as_deref().unwrap_or_default()
    )
}

fn signed(value: f64) -> String {
    // Rounding leaves a trace where a column is not used at all.
    if value.abs() < 5e-5 { significant(0.0) } else { significant(value) }
}

pub(crate) fn how_to_read(explanation: &Explanation) -> String {
    let scale = if explanation.is_log_odds { "log-odds" } else { "score" };
    format!(
        "A coefficient is the change in the {scale} for one unit of a column, or for a level against its reference, with the other columns held fixed."
    )
}

pub(crate) fn prototypes_in_words(explanation: &Explanation) -> Option<String> {
    let (names, count) = (&explanation.prototypes, explanation.prototypes.len());
    let shown = names[..count.min(MOST_PROTOTYPES)].join(", ");
    match (count, explanation.terms.is_empty() && explanation.classes.is_empty()) {
        (0, _) | (..=MOST_PROTOTYPES, false) => None,
        (_, false) => Some(format!(
            "These are the {MOST_PROTOTYPES} of its {count} prototypes with the greatest coefficients."
        )),
        (..=MOST_PROTOTYPES, true) => {
            Some(format!("It measures against {count} prototypes: {shown}."))
        }
        (_, true) => Some(format!(
            "It measures against {count} prototypes: {shown} and {} more.",
            count - MOST_PROTOTYPES
        )),
    }
}

pub(crate) fn of_terms(explanation: &Explanation) -> Table {
    let mut terms: Vec<&Coefficient> = explanation.terms.iter().collect();
    let is_of_prototypes = !explanation.prototypes.is_empty();
    if is_of_prototypes {
        terms.sort_by(|a, b| b.coefficient.abs().total_cmp(&a.coefficient.abs()));
        terms.truncate(MOST_PROTOTYPES);
    }
    let (has_ratios, has_errors) = (
        explanation.is_log_odds,
        explanation.terms.iter().any(|term| term.se.is_some())
            || explanation.intercept_se.is_some(),
    );
    let row = |name: String, coefficient: f64, se: Option<f64>, odds_ratio: Option<f64>| {
        let cell = |value: Option<f64>| value.map(four_digits).unwrap_or_default();
        let end = |step: f64| four_digits((coefficient + step).exp());
        let interval =
            odds_ratio.and(se).map(|se| format!("{} to {}", end(-MARGIN * se), end(MARGIN * se)));
        let mut cells = vec![name, four_digits(coefficient)];
        cells.extend(has_errors.then(|| cell(se)));
        cells.extend(has_ratios.then(|| cell(odds_ratio)));
        cells.extend(has_errors.then(|| interval.unwrap_or_default()));
        cells
    };
    let mut header = vec![if is_of_prototypes { "prototype" } else { "term" }, "coefficient"];
    header.extend(
        [
            has_errors.then_some("SE"),
            has_ratios.then_some("odds ratio"),
            has_errors.then_some("95% interval"),
        ]
        .into_iter()
        .flatten(),
    );
    let intercept = explanation
        .intercept
        .map(|value| row("(intercept)".into(), value, explanation.intercept_se, None));
    let rows = terms
        .into_iter()
        .map(|term| row(name_of(term), term.coefficient, term.se, term.odds_ratio));
    Table::new(header).rows(rows.chain(intercept))
}

fn name_of(term: &Coefficient) -> String {
    let name = match (&term.level, &term.reference) {
        (Some(level), Some(reference)) => format!("{}: {level} against {reference}", term.column),
        (Some(level), None) => format!("{} {level}", term.column),
        (None, _) => term.column.clone(),
    };
    if term.separates { name + " (separates)" } else { name }
}
