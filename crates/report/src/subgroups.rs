//! A model's figures for each value of a column.

use steelyard_data::Labels;
use steelyard_experiment::Evaluation;

use crate::text::whole;
use crate::{Figure, Page, Table};

/// The rows that have one value in a column.
#[derive(Debug, Clone)]
pub struct Subgroup {
    /// That value, or a range of them.
    pub value: String,
    /// Their classes.
    pub labels: Labels,
    /// How the model does on them.
    pub evaluation: Evaluation,
}

/// The figures that are shown, each with its heading and the title of its chart.
const OF_TWO_CLASSES: [[&str; 3]; 3] = [
    ["auc", "AUC", "How well it ranks the rows"],
    ["tpr", "caught", "The share of positives that it catches"],
    ["flagged", "flagged", "The share of rows that it flags"],
];
const OF_MANY_CLASSES: [[&str; 3]; 3] = [
    ["auc", "AUC", "How well it ranks the rows"],
    ["balanced_accuracy", "caught", "The mean share of each class that it catches"],
    ["error", "error", "The share of rows that it gets wrong"],
];

fn shown(subgroups: &[Subgroup]) -> [[&'static str; 3]; 3] {
    if subgroups.iter().any(|one| one.labels.is_multiclass()) {
        OF_MANY_CLASSES
    } else {
        OF_TWO_CLASSES
    }
}

/// A line for each subgroup of a `column`, with 95% intervals.
pub fn of_subgroups(column: &str, subgroups: &[Subgroup]) -> Table {
    let has_risks =
        subgroups.iter().any(|one| one.evaluation.figure("observed_over_expected").is_some());
    let row = |Subgroup { value, labels, evaluation }: &Subgroup| {
        let cell = |name: &str| match (evaluation.figure(name), evaluation.interval(name)) {
            (Some(value), Some([low, high])) => format!("{value:.2} ({low:.2}-{high:.2})"),
            (value, _) => value.map_or("-".into(), |value| format!("{value:.2}")),
        };
        let mut cells =
            vec![value.clone(), whole(labels.rows() as f64), whole(labels.positives() as f64)];
        cells.extend(shown(subgroups).map(|[name, ..]| cell(name)));
        cells.extend(has_risks.then(|| cell("observed_over_expected")));
        cells
    };
    let header = [column, "rows", "positives"]
        .into_iter()
        .chain(shown(subgroups).map(|[_, heading, _]| heading));
    Table::new(header.chain(has_risks.then_some("seen/predicted"))).rows(subgroups.iter().map(row))
}

pub(crate) fn with_subgroups(page: Page, (column, subgroups): &(String, Vec<Subgroup>)) -> Page {
    if subgroups.is_empty() {
        return page;
    }
    let figure = |[name, heading, title]: [&str; 3]| {
        subgroups.iter().fold(
            Figure::of_rows(title, heading),
            |figure, Subgroup { value, evaluation, .. }| {
                let middle = evaluation.figure(name).unwrap_or(f64::NAN);
                let [low, high] = evaluation.interval(name).unwrap_or([middle; 2]);
                figure.interval(value, "", [low, middle, high])
            },
        )
    };
    page.section(&format!("How it does for each {column}"))
        .paragraph("Ranges are 95% intervals. Where two overlap widely, these rows do not show the groups to differ.")
        .table(&of_subgroups(column, subgroups))
        .figures(shown(subgroups).map(figure))
}
