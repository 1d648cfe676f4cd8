use steelyard_experiment::{Arm, Comparison, Metric, SelectionMap};

use super::{Part, figures, parts, setting};
use crate::text::decimal;
use crate::{Figure, Page, Table, p_value};

/// The whole report as one offline HTML page, with the verdict first.
///
/// Curves need a study that kept its scores. `command` is what made the comparison, and
/// `fit_commands`, which may be empty, has the command that ends each model's verdict.
pub fn comparison_page(
    comparison: &Comparison,
    map: Option<&SelectionMap>,
    command: &str,
    fit_commands: &[String],
) -> String {
    let parts = parts(comparison);
    let mut page = Page::new("Should you rebalance?").paragraph(&setting(comparison));
    page = page.section("Verdict");
    for (place, part) in parts.iter().enumerate() {
        let mut lines = part.verdict.text.lines();
        let recommendation = lines.next_back().unwrap_or_default();
        page = page.subsection(&part.verdict.model).finding(recommendation);
        page = lines.chain(part.absences.iter().map(String::as_str)).fold(page, Page::paragraph);
        if let Some(command) = fit_commands.get(place).filter(|command| !command.is_empty()) {
            page = page.code(command);
        }
    }

    let parts: Vec<_> = parts.iter().filter(|part| !part.arms.is_empty()).collect();
    let draw = |figures: &dyn Fn(&Part<'_>) -> Vec<Figure>| -> Vec<Figure> {
        parts.iter().flat_map(|part| figures(part)).collect()
    };
    page = section(
        page,
        "Differences from no rebalancing",
        "Each line is a 95% interval for the mean difference from none, widened for the overlap between splits. Where one crosses zero, no difference was detected, though there may be one as large as the interval allows. A difference is marked as more than noise only after allowing for the number of methods tried (Holm), so a line that just clears zero may be unmarked.",
        draw(&figures::differences),
    );
    let compared = parts.iter().filter(|part| part.rebalanced().next().is_some());
    page = compared.fold(page, |page, part| page.table(&differences(part)));
    page = section(
        page,
        "ROC and precision-recall curves",
        "Test rows of the first splits, pooled. A curve shows every possible cut, so a method that only moves the cut has the curve of none, and is not drawn again.",
        draw(&figures::curves),
    );
    page = section(
        page,
        "Calibration",
        "Probabilities can be believed where they follow the diagonal. Those of over, under and weight are corrected back to the data's share of positives, and are shown uncorrected beside that. Editing and synthetic rows have no exact correction, and fisher and knn have no probabilities.",
        draw(&|part| figures::calibration(part, comparison.prevalence)),
    );
    page = section(
        page,
        "Error against balanced accuracy",
        "Up and to the left is better. Finding more of a rare class usually costs errors on the common one.",
        draw(&figures::trade),
    );
    page = section(
        page,
        "The cut and the direction",
        "Each method's change from none, in two steps: what merely moving the cut gives, and what training on other rows or weights, which turns the rule's direction, adds to that.",
        draw(&figures::cut_and_direction),
    );
    if let Some(map) = map.filter(|map| !map.selections.is_empty()) {
        let text = "Each selector applied to all the rows, on the first two principal components. At most 800 rows of each class are drawn.";
        page = section(page, "Rows that were removed", text, figures::removals(map));
    }
    page = page.section("All metrics").paragraph("Means over the splits where each is defined.");
    page = parts.iter().fold(page, |page, part| page.table(&metrics(part)));

    let version = env!("CARGO_PKG_VERSION");
    page = page.section("How this was made").code(command);
    page = page.paragraph(&format!("Steelyard {version}, seed {}.", comparison.seed));
    comparison
        .notices
        .iter()
        .fold(page, |page, note| page.paragraph(&format!("Note: {note}.")))
        .to_string()
}

fn section(page: Page, heading: &str, text: &str, figures: Vec<Figure>) -> Page {
    if figures.is_empty() { page } else { page.section(heading).paragraph(text).figures(figures) }
}

fn differences(part: &Part<'_>) -> Table {
    let metrics = [Metric::Auc, part.verdict.aim, Metric::Error];
    let mut header = vec![part.verdict.model.as_str()];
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
