//! The parts of a page that a reader acts on. They are the same after `compare` and `evaluate`.

mod cohort;
mod figures;

use steelyard_experiment::{Effect, Explanation, Importance, LearnedCut, ScoredRows, SelectionMap};

pub use self::cohort::{class_evaluation_report, evaluation_report};
use crate::curves::{with_curves, with_effects};
use crate::explanation::{
    how_to_read, of_terms, pair_in_words, prototypes_in_words, telling_words,
};
use crate::text::{capitalised, percent, whole};
use crate::{Page, Subgroup, Table};

/// What a page can tell beyond the results themselves. Each part may be left empty.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Background {
    /// The name of the label column.
    pub outcome: Option<String>,
    /// What made the page.
    pub command: String,
    /// For each model of a comparison, the command that fits its best method.
    pub fit_commands: Vec<String>,
    /// The rows that selectors remove.
    pub map: Option<SelectionMap>,
    /// The cut of the model as it was fitted on all its rows.
    pub cut: Option<LearnedCut>,
    /// That model's coefficients or prototypes.
    pub explanation: Option<Explanation>,
    /// Each column's importance, on rows that were not fitted on.
    pub importance: Vec<Importance>,
    /// How the risk moves with the most important of them.
    pub effects: Vec<Effect>,
    /// The name of a column, and the figures for each of its values.
    pub subgroups: (String, Vec<Subgroup>),
    /// How the figures stand beside the model's aim and what was expected, as sentences.
    pub beside_goal: Vec<String>,
    /// What the checks have mended, as clauses.
    pub mends: Vec<String>,
    /// The command to suggest, in place of the one that fits the recommendation.
    pub next_command: String,
    /// The columns that have missing cells, with how many.
    pub gaps: Vec<(String, usize)>,
    /// What a reader must know before trusting the figures, as clauses.
    pub warnings: Vec<String>,
    /// What else was noticed or left out, as clauses.
    pub notices: Vec<String>,
}

impl Background {
    pub(crate) fn classes_in_words(&self, count: usize) -> String {
        match &self.outcome {
            Some(column) => format!("The {count} classes are the values of '{column}'."),
            None => format!("There are {count} classes."),
        }
    }

    pub(crate) fn outcome_in_words(&self, positive: &str) -> String {
        match &self.outcome {
            Some(column) => format!("A positive is a row whose '{column}' is '{positive}'."),
            None => format!("A positive is a row of class '{positive}'."),
        }
    }
}

/// The rows that the figures are drawn from.
pub(crate) struct Drawn<'a> {
    pub(crate) rows: ScoredRows<'a>,
    /// The share flagged and the share caught, at the chosen cut.
    pub(crate) chosen: Option<(f64, f64)>,
    /// The risk at that cut.
    pub(crate) risk: Option<f64>,
    /// Which rows these are, as a sentence.
    pub(crate) source: &'a str,
}

/// Flagged rows and passed ones by their true class.
pub(crate) fn of_counts([caught, missed, false_alarms, cleared]: [f64; 4]) -> Table {
    let row = |name: &str, positives: f64, negatives: f64| {
        let (positives, negatives) = (positives.round(), negatives.round());
        [name.to_owned(), whole(positives), whole(negatives), whole(positives + negatives)]
    };
    Table::new(["", "positive", "negative", "all"])
        .row(row("flagged", caught, false_alarms))
        .row(row("not flagged", missed, cleared))
}

/// Caught against flagged, calibration and the decision curve.
pub(crate) fn with_figures(mut page: Page, drawn: &Drawn<'_>) -> Page {
    page = page.section("What other cuts would do").paragraph(&format!(
        "Each point of the curve is one possible cut: flag more rows, and more positives are caught. The straight line is flagging at random. {}",
        drawn.source
    ));
    page = page.figures(figures::caught_against_flagged(drawn));
    if let Ok(evaluation) = drawn.rows.evaluate() {
        page = page.table(&crate::evaluation::of_cuts(&evaluation.cuts));
    }
    let Some(probabilities) = drawn.rows.probabilities else {
        return page.paragraph("This model has no probabilities, so there is no calibration and no decision curve. The method calibrate gives it some.");
    };
    page.section("Can the risks be believed?")
    .paragraph("In the first chart (calibration), rows are grouped by their predicted risk. The risks can be believed where the groups lie on the diagonal; each bar is a 95% interval.")
    .paragraph("The second (a decision curve) counts positives caught, less false alarms weighted by the odds of the risk from which one would act. At the risk that suits you, the highest line is the best policy.")
    .figures(figures::calibration(&drawn.rows, probabilities).into_iter().chain(figures::decision_curve(&drawn.rows, probabilities, drawn.risk)))
}

pub(crate) fn with_what_it_uses(mut page: Page, background: &Background) -> Page {
    if background.explanation.is_none() && background.importance.is_empty() {
        return page;
    }
    page = page.section("What the model uses");
    if !background.importance.is_empty() {
        page = page.paragraph("How far AUC falls when one column is shuffled among the rows, with a 95% interval. Columns that tell the same thing can each seem unimportant.");
        page = page.figures([figures::importance(&background.importance)]);
    }
    let Some(explanation) = &background.explanation else { return page };
    page = if explanation.curves.is_empty() {
        with_effects(page, &background.effects)
    } else {
        with_curves(page, &explanation.curves)
    };
    if !explanation.terms.is_empty() {
        page = page.paragraph(&how_to_read(explanation)).table(&of_terms(explanation));
    }
    if let Some(first) = explanation.classes.first().filter(|first| first.curves.is_empty()) {
        page = page.paragraph(&how_to_read(first));
    }
    for class in &explanation.classes {
        page = page.folded(&pair_in_words(class), |page| {
            if class.curves.is_empty() {
                page.table(&of_terms(class))
            } else {
                with_curves(page, &class.curves)
            }
        });
    }
    let notes = prototypes_in_words(explanation)
        .into_iter()
        .chain(telling_words(explanation))
        .chain(explanation.notes.iter().cloned());
    notes.fold(page, |page, note| page.paragraph(&note))
}

/// `rows` is how many the data has.
pub(crate) fn with_data(
    page: Page,
    description: &str,
    rows: usize,
    background: &Background,
) -> Page {
    let mut page = page.section("The data").paragraph(description);
    if !background.gaps.is_empty() {
        let row = |(name, gaps): &(String, usize)| {
            [name.clone(), whole(*gaps as f64), percent(*gaps as f64 / rows as f64)]
        };
        page = page
            .paragraph("Trees and curves take a missing value as it is. For every other model it is imputed, with the training rows' mean or commonest level.")
            .table(&Table::new(["column", "missing", "share"]).rows(background.gaps.iter().map(row)));
    }
    background
        .notices
        .iter()
        .fold(page, |page, notice| page.paragraph(&format!("{}.", capitalised(notice))))
}

pub(crate) fn with_origin(page: Page, background: &Background) -> Page {
    let version = concat!("Steelyard ", env!("CARGO_PKG_VERSION"), ".");
    page.section("How this was made").code(&background.command).paragraph(version)
}
