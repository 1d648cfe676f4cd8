use steelyard_experiment::{Arm, HeldOut, Metric, Selection, SelectionMap};
use steelyard_metrics::{self as metrics, precision_recall_curve, roc_curve};

use super::Part;
use crate::Figure;

const BINS: usize = 8;
const GAIN: &str = "gain";
const HARM: &str = "harm";
const UNCLEAR: &str = "not detected";

impl<'a> Part<'a> {
    /// The arms that were compared with `none`, less that arm itself.
    pub(super) fn rebalanced(&self) -> impl Iterator<Item = &'a Arm> {
        let is_other = |arm: &&Arm| !arm.method.eq_ignore_ascii_case("none");
        self.arms.iter().copied().filter(|arm| !arm.versus_none.is_empty()).filter(is_other)
    }

    fn title(&self, subject: &str) -> String {
        format!("{}: {subject}", self.verdict.model)
    }

    fn figure(&self, subject: &str, x_label: &str, y_label: &str) -> Figure {
        let methods = self.arms.iter().map(|arm| &arm.method);
        Figure::new(&self.title(subject), x_label, y_label).ordered(methods)
    }

    /// The arms with scores of their own.
    fn scored(&self) -> Vec<(&'a Arm, &'a HeldOut)> {
        let mut scored: Vec<(&Arm, &HeldOut)> = Vec::new();
        for (arm, held) in self.arms.iter().flat_map(|&arm| Some((arm, arm.held_out.as_ref()?))) {
            if scored.iter().all(|(_, other)| other.scores != held.scores) {
                scored.push((arm, held));
            }
        }
        scored
    }
}

/// AUC against `none`, and the aim against merely moving the cut.
pub(super) fn differences(part: &Part<'_>) -> Vec<Figure> {
    let figure = |metric: Metric| {
        let baseline = if metric == Metric::Auc { "none" } else { &part.verdict.baseline };
        let better = if metric.higher_is_better() { "right" } else { "left" };
        let axis = format!("difference from {baseline} ({better} is better)");
        let empty = Figure::of_rows(&part.title(metric.in_words()), &axis);
        let retrained = part.arms.iter().filter(|arm| !arm.versus_cut.is_empty());
        retrained.fold(
            empty.ordered([UNCLEAR, HARM, "", GAIN]).upright_guide(0.0),
            |figure, arm| {
                let contrasts =
                    if metric == Metric::Auc { &arm.versus_none } else { &arm.versus_cut };
                let found = contrasts.get(&metric).cloned().unwrap_or_default();
                let ends =
                    [found.low, found.difference, found.high].map(|end| end.unwrap_or(f64::NAN));
                let series = match (found.shows_gain(metric), found.shows_harm(metric)) {
                    (true, _) => GAIN,
                    (_, true) => HARM,
                    _ => UNCLEAR,
                };
                figure.interval(&arm.method, series, ends)
            },
        )
    };
    let mut metrics = vec![Metric::Auc, part.verdict.aim];
    metrics.dedup();
    metrics.into_iter().map(figure).collect()
}

pub(super) fn curves(part: &Part<'_>) -> Vec<Figure> {
    let scored = part.scored();
    let Some((_, first)) = scored.first() else { return Vec::new() };
    let share = share_of_positives(first);
    let mut roc = part.figure(
        "positives caught against false alarms (ROC)",
        "share of negatives flagged",
        "share of positives caught",
    );
    let mut precision = part.figure(
        "true alarms against positives caught (precision and recall)",
        "share of positives caught",
        "share of alarms that are true",
    );
    (roc, precision) =
        (roc.guide((0.0, 0.0), (1.0, 1.0)), precision.guide((0.0, share), (1.0, share)));
    for (arm, HeldOut { scores, is_positive, .. }) in scored {
        let points = roc_curve(scores, is_positive).unwrap_or_default();
        roc = roc.curve(&arm.method, points.iter().map(|point| (point.fpr, point.tpr)));
        let points = precision_recall_curve(scores, is_positive).unwrap_or_default();
        precision = precision.curve(&arm.method, points.iter().map(|at| (at.recall, at.precision)));
    }
    vec![roc, precision]
}

fn share_of_positives(held: &HeldOut) -> f64 {
    held.is_positive.iter().filter(|&&is| is).count() as f64 / held.is_positive.len() as f64
}

pub(super) fn calibration(part: &Part<'_>, prevalence: Option<f64>) -> Vec<Figure> {
    let figure = |subject: &str, probabilities: fn(&HeldOut) -> &[f64]| {
        let mut scored = part.scored();
        scored.retain(|(_, held)| !probabilities(held).is_empty());
        let empty = part.figure(subject, "predicted probability", "observed share of positives");
        let draw = |figure: Figure, (arm, held): &(&Arm, &HeldOut)| {
            // Observed shares are moved to the population's prevalence, as the probabilities are.
            let shift = prevalence.map_or(0.0, |share| {
                metrics::log_odds(share) - metrics::log_odds(share_of_positives(held))
            });
            let moved = |share: f64| metrics::probability(metrics::log_odds(share) + shift);
            let bins = metrics::calibration(probabilities(held), &held.is_positive, BINS);
            let points = bins.into_iter().flatten().map(|bin| (bin.predicted, moved(bin.observed)));
            figure.line(&arm.method, points)
        };
        (!scored.is_empty()).then(|| scored.iter().fold(empty, draw).diagonal())
    };
    let reported = figure("probabilities as reported", |held| &held.probabilities);
    reported
        .into_iter()
        .chain(figure("probabilities before correction", |held| &held.uncorrected))
        .collect()
}

pub(super) fn trade(part: &Part<'_>) -> Vec<Figure> {
    let empty =
        part.figure("what catching more costs in errors", "error rate", "balanced accuracy");
    vec![part.arms.iter().fold(empty, |figure, arm| {
        figure.points(&arm.method, arm.mean(Metric::Error).zip(arm.mean(Metric::BalancedAccuracy)))
    })]
}

pub(super) fn cut_and_direction(part: &Part<'_>) -> Vec<Figure> {
    let aim = part.verdict.aim;
    let effects = |arm: &'_ Arm| {
        let whole = arm.versus_none.get(&aim)?.difference?;
        let direction = arm.versus_cut.get(&aim)?.difference?;
        Some((
            arm.method.clone(),
            [("moving the cut", whole - direction), ("training differently", direction)],
        ))
    };
    let rows: Vec<_> = part.arms.iter().flat_map(|arm| effects(arm)).collect();
    let axis = format!("change in {} from none", aim.in_words());
    let empty = Figure::of_rows(&part.title("where each method's change comes from"), &axis)
        .upright_guide(0.0);
    let figure = rows.iter().fold(empty, |figure, (method, steps)| figure.steps(method, steps));
    Vec::from_iter((!rows.is_empty()).then_some(figure))
}

pub(super) fn removals(map: &SelectionMap) -> Vec<Figure> {
    let figure = |selection: &Selection| {
        let title = format!("{}: {} rows removed", selection.method, selection.removed);
        let [rest, rare] = if map.class_count > 2 {
            ["other classes", "rarest class"]
        } else {
            ["negative", "positive"]
        };
        let kinds = [
            (format!("{rest}, kept"), false, false),
            (format!("{rest}, removed"), false, true),
            (format!("{rare}, kept"), true, false),
            (format!("{rare}, removed"), true, true),
        ];
        let mut groups = kinds.clone().map(|(name, positive, removed)| {
            let points = map.points.iter().zip(&selection.is_removed);
            let of_kind = points.filter(|(at, is)| (at.is_positive, **is) == (positive, removed));
            (name, Vec::from_iter(of_kind.map(|(point, _)| point.at)))
        });
        // Small groups are drawn last, so that large ones do not hide them.
        groups.sort_by_key(|(_, points)| std::cmp::Reverse(points.len()));
        let empty = Figure::new(&title, "first component", "second component");
        let empty = empty.ordered(kinds.map(|kind| kind.0));
        groups.into_iter().fold(empty, |figure, (name, points)| figure.points(&name, points))
    };
    map.selections.iter().map(figure).collect()
}
