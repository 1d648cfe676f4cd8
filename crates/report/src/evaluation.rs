//! What `evaluate` and `metrics` found, as text.

use steelyard_experiment::{CutFigures, Evaluation, NetBenefit};

use crate::Table;
use crate::classes::ByClass;
use crate::text::{four_digits, paragraph, percent, whole};

/// The counts, every figure with its interval, the net benefit and a few cuts.
pub fn evaluation_text(evaluation: &Evaluation) -> String {
    let mut text =
        counts_in_words(evaluation).map_or(String::new(), |counts| paragraph(&counts) + "\n");
    text += &of_figures(evaluation).to_string();
    for (name, why) in undefined(evaluation) {
        text += &paragraph(&format!("{name} is undefined: {why}."));
    }
    if !evaluation.net_benefit.is_empty() {
        text += &format!("\n{}", of_net_benefit(&evaluation.net_benefit));
    }
    if !evaluation.cuts.is_empty() {
        text += &format!("\n{}", of_cuts(&evaluation.cuts));
    }
    let classes = by_class(evaluation);
    text + &classes.text()
        + &classes.hardly_caught().map_or(String::new(), |warning| paragraph(&warning))
}

pub(crate) fn by_class(evaluation: &Evaluation) -> ByClass<'_> {
    ByClass { classes: &evaluation.classes, confusion: &evaluation.class_confusion }
}

pub(crate) fn counts_in_words(evaluation: &Evaluation) -> Option<String> {
    let counts = evaluation.counts?;
    let (flagged, positives) = (
        counts.true_positives + counts.false_positives,
        counts.true_positives + counts.false_negatives,
    );
    Some(format!(
        "Of {} rows, {} are flagged, and {} of {} positives are caught; {} {} false.",
        whole(flagged + counts.true_negatives + counts.false_negatives),
        whole(flagged),
        whole(counts.true_positives),
        whole(positives),
        whole(counts.false_positives),
        if whole(counts.false_positives) == "1" { "alarm is" } else { "alarms are" },
    ))
}

fn is_end_of_interval(name: &str) -> bool {
    name.ends_with("_low") || name.ends_with("_high")
}

/// The figures that have no value, with the reasons.
pub(crate) fn undefined(evaluation: &Evaluation) -> impl Iterator<Item = (&str, String)> {
    let figures = evaluation.figures.iter().filter(|(name, _)| !is_end_of_interval(name));
    figures.flat_map(|(name, value)| Some((name.as_str(), value.err()?.to_string())))
}

fn cell(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-3 { format!("{value:.6}") } else { format!("{value:.4}") }
}

pub(crate) fn of_figures(evaluation: &Evaluation) -> Table {
    let figures = evaluation.figures.iter().filter(|(name, _)| !is_end_of_interval(name));
    Table::new(["metric", "value", "95% interval"]).rows(figures.map(|(name, value)| {
        let interval =
            evaluation.interval(name).map(|[low, high]| format!("{} to {}", cell(low), cell(high)));
        let label = match name.as_str() {
            "tpr" => "tpr (sensitivity)",
            "tnr" => "tnr (specificity)",
            other => other,
        };
        [label.to_owned(), value.map_or("-".into(), cell), interval.unwrap_or_default()]
    }))
}

fn of_net_benefit(points: &[NetBenefit]) -> Table {
    let row = |point: &NetBenefit| {
        let best = match point.value > point.treat_all.max(0.0) {
            true => "the model",
            false if point.treat_all > 0.0 => "treating all",
            false => "treating none",
        };
        [
            percent(point.threshold),
            cell(point.value),
            cell(point.treat_all),
            "0".into(),
            best.into(),
        ]
    };
    Table::new(["acting from a risk of", "net benefit", "treating all", "treating none", "best"])
        .rows(points.iter().map(row))
}

pub(crate) fn of_cuts(cuts: &[CutFigures]) -> Table {
    let has_risks = cuts.iter().any(|cut| cut.probability.is_some_and(|risk| risk != cut.cut));
    let header = ["flagging from score"].into_iter().chain(has_risks.then_some("risk"));
    let row = |cut: &CutFigures| {
        let shares = [cut.flagged, cut.tpr, cut.tnr, cut.precision];
        let shares = cut.probability.filter(|_| has_risks).into_iter().chain(shares);
        let mark = if cut.is_chosen { " (chosen)" } else { "" };
        Vec::from_iter([four_digits(cut.cut) + mark].into_iter().chain(shares.map(percent)))
    };
    Table::new(header.chain(["flagged", "caught", "specificity", "precision"]))
        .rows(cuts.iter().map(row))
}
