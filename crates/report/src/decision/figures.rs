use steelyard_experiment::{Importance, ScoredRows};
use steelyard_metrics::OperatingCurve;

use super::Drawn;
use crate::Figure;

/// A group of the calibration figure should expect about this many positives.
const POSITIVES_PER_GROUP: usize = 15;
const MOST_GROUPS: usize = 10;
/// Below this share of positives, calibration has logarithmic axes.
const RARE: f64 = 0.1;
/// The points of the decision curve.
const STEPS: usize = 100;
/// The most columns whose importance is drawn.
const MOST_COLUMNS: usize = 12;

pub(super) fn caught_against_flagged(drawn: &Drawn<'_>) -> Vec<Figure> {
    let Ok(curve) = drawn.rows.curve() else { return Vec::new() };
    let points =
        curve.cuts().flat_map(|(_, counts)| Some((counts.flagged().ok()?, counts.tpr().ok()?)));
    let points: Vec<(f64, f64)> = points.collect();
    let share = curve.at_cut(f64::MIN).precision().unwrap_or(f64::NAN);
    let in_percent = |(flagged, caught): (f64, f64)| (100.0 * flagged, 100.0 * caught);
    let up_to = |title: &str, most: f64| {
        let shown = points.iter().copied().take_while(|point| point.0 <= most);
        Figure::new(title, "rows flagged, %", "positives caught, %")
            .guide((0.0, 0.0), in_percent((most, most)))
            .curve("every cut", shown.map(in_percent))
            .points("the chosen cut", drawn.chosen.map(in_percent))
    };
    let mut figures = vec![up_to("How many positives are caught", 1.0)];
    // A cut that flags few rows is lost against the left edge.
    let near =
        drawn.chosen.map(|(flagged, _)| 3.0 * flagged).filter(|&most| most > 0.0 && most < 0.3);
    figures.extend(near.map(|most| up_to("Near the chosen cut", most)));
    let at = |(flagged, caught): (f64, f64)| in_percent((flagged, caught * share / flagged));
    // The first few rows make the share jump about.
    let steady = points
        .iter()
        .copied()
        .filter(|(flagged, _)| flagged * drawn.rows.scores.len() as f64 >= 10.0);
    let precision =
        Figure::new("How many alarms are true", "rows flagged, %", "positives among them, %");
    figures.extend(near.is_none().then(|| {
        precision.curve("every cut", steady.map(at)).points("the chosen cut", drawn.chosen.map(at))
    }));
    figures
}

/// Rows of similar risk. All but `positive_rows` are sums of weight.
#[derive(Clone, Copy, Default)]
struct RiskGroup {
    weight: f64,
    predicted: f64,
    observed: f64,
    positive_rows: usize,
}

/// Groups that expect equally many positives, so that the low risks do not get most of them. One
/// without a positive joins the next, since 0 has no place on a logarithmic axis.
fn risk_groups(rows: &ScoredRows<'_>, probabilities: &[f64]) -> Vec<RiskGroup> {
    let weight = |row: usize| rows.weights.map_or(1.0, |weights| weights[row]);
    let mut order: Vec<usize> = (0..probabilities.len()).collect();
    order.sort_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]));
    let positives = rows.is_positive.iter().filter(|&&is| is).count();
    let count = (positives / POSITIVES_PER_GROUP).clamp(3, MOST_GROUPS);
    let each =
        order.iter().map(|&row| weight(row) * probabilities[row]).sum::<f64>() / count as f64;

    let mut groups = vec![RiskGroup::default()];
    let mut expected = 0.0;
    for tied in order.chunk_by(|&a, &b| probabilities[a] == probabilities[b]) {
        let last = groups.len() - 1;
        if expected >= each * groups.len() as f64 && groups[last].positive_rows > 0 {
            groups.push(RiskGroup::default());
        }
        let last = groups.len() - 1;
        for &row in tied {
            expected += weight(row) * probabilities[row];
            groups[last].weight += weight(row);
            groups[last].predicted += weight(row) * probabilities[row];
            groups[last].observed += weight(row) * f64::from(rows.is_positive[row]);
            groups[last].positive_rows += usize::from(rows.is_positive[row]);
        }
    }
    groups
}

pub(super) fn calibration(rows: &ScoredRows<'_>, probabilities: &[f64]) -> Option<Figure> {
    let groups = risk_groups(rows, probabilities);
    let total = |of: fn(&RiskGroup) -> f64| groups.iter().map(of).sum::<f64>();
    let share = total(|group| group.observed) / total(|group| group.weight);
    let is_logarithmic =
        share < RARE && groups.iter().all(|group| group.observed > 0.0 && group.predicted > 0.0);
    let mut figure = Figure::new(
        "What happened, against the predicted risk",
        "predicted risk, %",
        "observed share, %",
    );
    if is_logarithmic {
        figure = figure.logarithmic();
    }
    let at = |group: &RiskGroup| {
        (100.0 * group.predicted / group.weight, 100.0 * group.observed / group.weight)
    };
    for group in groups.iter().filter(|group| group.observed > 0.0) {
        // The normal interval of the log-odds, whose variance is 1 / (positives × (1 − share)).
        let ((predicted, _), observed) = (
            at(group),
            (group.observed / group.weight).min(1.0 - 0.5 / group.positive_rows as f64),
        );
        let factor = (1.96 / (group.positive_rows as f64 * (1.0 - observed)).sqrt()).exp();
        let end = |factor: f64| 100.0 * observed * factor / (1.0 - observed + observed * factor);
        figure =
            figure.bar((predicted, end(factor.recip())), (predicted, end(factor).max(at(group).1)));
    }
    (share > 0.0).then(|| figure.points("", groups.iter().map(at)).diagonal())
}

pub(super) fn decision_curve(
    rows: &ScoredRows<'_>,
    probabilities: &[f64],
    risk: Option<f64>,
) -> Option<Figure> {
    let curve = OperatingCurve::new(probabilities, rows.is_positive, rows.weights).ok()?;
    let all = curve.at_cut(0.0);
    let share = all.precision().ok().filter(|&share| share > 0.0)?;
    let risk = risk.filter(|&risk| risk > 0.0 && risk < 0.95);
    let most = (8.0 * share).min(0.6).max(1.5 * risk.unwrap_or(0.0)).min(0.95);
    let risks = || (0..=STEPS).map(|step| most * step as f64 / STEPS as f64);
    // Far below zero, a line says nothing more, and would flatten the others.
    let point = |risk: f64, benefit: Option<f64>| {
        Some((100.0 * risk, 1000.0 * benefit.filter(|&value| value > -0.25 * share)?))
    };
    let of_model = |risk: f64| point(risk, curve.at_cut(risk).net_benefit(risk).ok());
    let figure = Figure::new(
        "What acting on the model gains",
        "acting from a risk of, %",
        "net positives per 1,000 rows",
    )
    .curve("the model", risks().flat_map(of_model))
    .points("the chosen cut", risk.and_then(of_model))
    .curve("treating none", [(0.0, 0.0), (100.0 * most, 0.0)])
    .curve("treating all", risks().flat_map(|risk| point(risk, all.net_benefit(risk).ok())));
    Some(figure)
}

pub(super) fn importance(importance: &[Importance]) -> Figure {
    let title = match importance.len() {
        ..=MOST_COLUMNS => "The columns that matter most".into(),
        all => format!("The {MOST_COLUMNS} of {all} columns that matter most"),
    };
    let empty = Figure::of_rows(&title, "fall in AUC").upright_guide(0.0);
    let shown = importance.iter().take(MOST_COLUMNS);
    shown.fold(empty, |figure, one| figure.interval(&one.column, "", [one.low, one.drop, one.high]))
}
