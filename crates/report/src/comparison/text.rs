use steelyard_experiment::{Arm, Comparison, Metric};

use super::{Part, parts, setting};
use crate::text::{decimal, paragraph};
use crate::{Table, printable};

/// A table and a verdict for each model, for a screen of 100 columns.
///
/// `fit_commands`, which may be empty, has the command that ends each model's verdict.
pub fn comparison_text(comparison: &Comparison, fit_commands: &[String]) -> String {
    let mut text = paragraph(&setting(comparison));
    if comparison.results.iter().any(|arm| !arm.versus_none.is_empty()) {
        text += "'vs none' is the difference with its 95% margin; * is beyond noise, allowing for the methods tried.\n";
    }
    for (place, part) in parts(comparison).iter().enumerate() {
        text += &format!("\n{}", table(part));
        for line in part.absences.iter().map(String::as_str).chain(part.verdict.text.lines()) {
            text += &paragraph(line);
        }
        if let Some(command) = fit_commands.get(place).filter(|command| !command.is_empty()) {
            text += &folded(&printable(command));
        }
    }
    text
}

/// A command on as many lines as it needs, broken before flags as a shell allows.
fn folded(command: &str) -> String {
    let (mut text, mut line) = (String::new(), String::from("  "));
    for (place, piece) in command.split(" --").enumerate() {
        let is_quoted = [&text, &line].iter().any(|done| done.contains(['\'', '"']));
        if place > 0 && !is_quoted && line.chars().count() + piece.chars().count() > 95 {
            text += &(std::mem::replace(&mut line, "   ".into()) + " \\\n");
        }
        line += if place > 0 { " --" } else { "" };
        line += piece;
    }
    text + &line + "\n"
}

fn table(part: &Part<'_>) -> Table {
    let aim = part.verdict.aim;
    let columns = [
        (Metric::Auc, "AUC"),
        (Metric::Cost, "cost"),
        (Metric::BalancedAccuracy, "bal.acc"),
        (Metric::Error, "error"),
        (Metric::Tpr, "TPR"),
        (Metric::Tnr, "TNR"),
        (Metric::Brier, "Brier"),
    ];
    let is_shown = |(metric, _): &(Metric, &str)| {
        part.arms.iter().any(|arm| arm.metrics.contains_key(metric))
            && (*metric, aim) != (Metric::Tnr, Metric::Cost)
    };
    let mut header = vec![part.verdict.model.as_str()];
    let mut rows: Vec<_> = part.arms.iter().map(|arm| vec![arm.method.clone()]).collect();
    for (metric, name) in columns.into_iter().filter(is_shown) {
        let is_compared = [Metric::Auc, aim].contains(&metric)
            && part.arms.iter().any(|arm| !arm.versus_none.is_empty());
        header.push(name);
        header.extend(is_compared.then_some("vs none "));
        for (row, arm) in rows.iter_mut().zip(&part.arms) {
            row.push(decimal(arm.mean(metric)));
            row.extend(is_compared.then(|| versus_none(arm, metric)));
        }
    }
    Table::new(header).rows(rows)
}

fn versus_none(arm: &Arm, metric: Metric) -> String {
    let Some(contrast) = arm.versus_none.get(&metric) else { return String::new() };
    let mark = if contrast.is_clear() { '*' } else { ' ' };
    match (contrast.difference, contrast.high) {
        (Some(0.0), Some(0.0)) | (None, _) => String::new(),
        (Some(difference), Some(high)) => {
            format!("{difference:+.3} ±{:.3}{mark}", high - difference)
        }
        (Some(difference), None) => format!("{difference:+.3} "),
    }
}
