//! The last part of the page: every model with every method.

use steelyard_experiment::{Arm, Comparison, Metric};

use super::prototypes::with_prototypes;
use super::tables::{HOW_TO_READ, of_methods, of_models};
use super::{Part, figures, parts};
use crate::text::decimal;
use crate::{Background, Figure, Page, Table, p_value};

/// One line for each model, and then each one's details. Only the recommended model's are open.
pub(super) fn with_models(
    mut page: Page,
    comparison: &Comparison,
    background: &Background,
) -> Page {
    if comparison.recommendation.is_some() {
        page = page.table(&of_models(comparison));
    }
    page = with_prototypes(page, comparison);
    let mut parts: Vec<(usize, Part<'_>)> = parts(comparison).into_iter().enumerate().collect();
    parts.sort_by_key(|(_, part)| !part.has_won(comparison));
    for (place, part) in &parts {
        let command = background.fit_commands.get(*place).filter(|command| !command.is_empty());
        let write = |page: Page| with_model(page, part, comparison, command.map(String::as_str));
        page = match part.has_won(comparison) || part.arms.is_empty() {
            true => write(page.subsection(&part.verdict.model)),
            false => page.folded(&part.verdict.model, write),
        };
    }
    match background.map.as_ref().filter(|map| !map.selections.is_empty()) {
        Some(map) => page
            .subsection("Rows that were removed")
            .paragraph("Each selector applied to all the rows, on the first two principal components. At most 800 rows of each class are drawn.")
            .figures(figures::removals(map)),
        None => page,
    }
}

fn with_model(
    mut page: Page,
    part: &Part<'_>,
    comparison: &Comparison,
    command: Option<&str>,
) -> Page {
    let statements = &part.verdict.text;
    let absences = part.absences.iter().map(String::as_str);
    page = statements.advice.iter().fold(page, |page, advice| page.paragraph(advice));
    page = statements.answers().chain(absences).fold(page, Page::paragraph);
    page = command.into_iter().fold(page, Page::code);
    if part.arms.is_empty() {
        return page;
    }
    page = page.table(&of_methods(part, comparison));
    if part.arms.iter().any(|arm| !arm.versus_cut.is_empty()) {
        page = page.paragraph(HOW_TO_READ);
        page = explained(
            page,
            "Each line is a 95% interval for a mean difference. Where one crosses zero, no difference was detected, though there may be one as large as the interval allows. A gain or a harm is marked only after allowing for the number of methods tried (Holm), so a line that just clears zero may be unmarked.",
            figures::differences(part),
        );
    }
    if part.rebalanced().next().is_some() {
        page = page.table(&differences(part));
    }
    page = explained(
        page,
        "ROC and precision-recall curves show every possible cut, so a method that only moves the cut has the curve of none, and is not drawn again. Probabilities after over, under and weight are corrected back to the data's share of positives.",
        [figures::curves(part), figures::calibration(part, comparison.prevalence)].concat(),
    );
    page = explained(
        page,
        "Finding more of a rare class usually costs errors on the common one. A method's change from none has two steps: what merely moving the cut gives, and what training on other rows or weights adds to that.",
        [figures::trade(part), figures::cut_and_direction(part)].concat(),
    );
    page.paragraph("Every metric, as a mean over the splits where it is defined:")
        .table(&metrics(part))
}

fn explained(page: Page, text: &str, figures: Vec<Figure>) -> Page {
    if figures.is_empty() { page } else { page.paragraph(text).figures(figures) }
}

fn differences(part: &Part<'_>) -> Table {
    let metrics = [Metric::Auc, part.verdict.aim, Metric::Error];
    let mut header = vec!["less none"];
    for metric in metrics {
        header.extend([metric.in_words(), "95% interval", "p (Holm)"]);
    }
    let cells = |arm: &Arm, metric: &Metric| {
        let contrast = arm.versus_none.get(metric).cloned().unwrap_or_default();
        let signed = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:+.4}"));
        let interval = format!("{} to {}", signed(contrast.low), signed(contrast.high));
        [signed(contrast.difference), interval, contrast.p_holm.map_or("-".into(), p_value)]
    };
    let rows = part.rebalanced().map(|arm| {
        let cells = metrics.iter().flat_map(|metric| cells(arm, metric));
        [arm.method.clone()].into_iter().chain(cells).collect::<Vec<_>>()
    });
    Table::new(header).rows(rows)
}

fn metrics(part: &Part<'_>) -> Table {
    let metrics = || part.arms[0].metrics.keys().copied();
    let is_corrected = part.arms.iter().any(|arm| !arm.uncorrected.is_empty());
    let mut header = vec![part.verdict.model.as_str()];
    metrics().for_each(|metric| header.push(metric.in_words()));
    header.extend(is_corrected.then_some("Brier score, uncorrected"));
    Table::new(header).rows(part.arms.iter().map(|arm| {
        let mut row = vec![arm.method.clone()];
        row.extend(metrics().map(|metric| decimal(arm.mean(metric))));
        let uncorrected = arm.uncorrected.get(&Metric::Brier).and_then(|brier| brier.mean);
        row.extend(is_corrected.then(|| decimal(uncorrected)));
        row
    }))
}
