//! The short tables of a comparison.

use steelyard_experiment::{Arm, Comparison, Contrast, Metric, Rebalancing, Verdict};

use super::prototypes::differ_in_prototypes;
use super::{Part, parts};
use crate::Table;
use crate::text::{decimal, whole};

pub(super) const HOW_TO_READ: &str =
    "'vs' is a difference with its 95% margin. Beyond noise, * marks a gain and ! a loss.";

fn heading(metric: Metric) -> &'static str {
    match metric {
        Metric::AveragePrecision => "avg.prec",
        Metric::BalancedAccuracy => "bal.acc",
        Metric::Error => "error",
        Metric::Tpr => "caught",
        Metric::Brier => "Brier",
        Metric::Flagged => "flagged",
        Metric::FalseAlarmsAtRecall => "false alarms",
        Metric::RecallAtPrecision | Metric::RecallAtFlagged => "caught at aim",
        Metric::NetBenefit => "benefit",
        other => other.in_words(),
    }
}

/// The metrics in order, each once.
fn distinct(metrics: &[Metric]) -> Vec<Metric> {
    let is_first = |(place, metric): &(usize, &Metric)| !metrics[..*place].contains(metric);
    metrics.iter().enumerate().filter(is_first).map(|(_, metric)| *metric).collect()
}

/// Each model with its best method.
pub(super) fn of_models(comparison: &Comparison) -> Table {
    let metrics =
        distinct(&[Metric::for_aim(comparison.aim), Metric::Auc, Metric::AveragePrecision]);
    let header = ["model", "best method"].into_iter().chain(metrics.iter().copied().map(heading));
    let row = |part: &Part<'_>| {
        let arm = part.recommended()?;
        let name = format!("{}{}", arm.model, if part.has_won(comparison) { " <-" } else { "" });
        let figures = metrics.iter().map(|&metric| decimal(arm.mean(metric)));
        let cells = [name, arm.method.clone()].into_iter().chain(figures);
        Some(Vec::from_iter(cells.chain([effect_of_rebalancing(part)])))
    };
    Table::new(header.chain(["rebalancing"])).rows(parts(comparison).iter().flat_map(row))
}

fn effect_of_rebalancing(part: &Part<'_>) -> String {
    let Verdict { ranks_better, decides_better, ranks_worse, decides_worse, .. } = part.verdict;
    let rebalancers = || part.arms.iter().filter(|arm| arm.rebalancing == Rebalancing::ByMethod);
    let was_tested =
        rebalancers().flat_map(|arm| arm.versus_cut.values()).any(|one| one.p.is_some());
    let has_any = |methods: &Option<Vec<String>>| {
        rebalancers().any(|arm| methods.iter().flatten().any(|method| *method == arm.method))
    };
    let is_built_in = part.arms.iter().any(|arm| arm.rebalancing == Rebalancing::InModel);
    match (has_any(ranks_better), has_any(decides_better)) {
        (true, true) => "ranks and decides better",
        (true, false) => "ranks better",
        (false, true) => "decides better",
        _ if has_any(ranks_worse) || has_any(decides_worse) => "no gain shown; some harm",
        _ if was_tested => "no gain shown",
        _ if is_built_in => "built in",
        _ => "not tested",
    }
    .into()
}

/// One model's methods. Rankings are set against `none`, and the aim against moving the cut.
pub(super) fn of_methods(part: &Part<'_>, comparison: &Comparison) -> Table {
    let aim = part.verdict.aim;
    let others = if aim == Metric::BalancedAccuracy { Metric::Error } else { Metric::Precision };
    let mut metrics = distinct(&[Metric::Auc, aim, Metric::Tpr, Metric::Flagged, others]);
    if !comparison.data.classes.is_empty() {
        metrics =
            distinct(&[Metric::Auc, aim, Metric::BalancedAccuracy, Metric::Error, Metric::F1]);
    }
    let shows_prototypes = differ_in_prototypes(part.arms.iter().copied());
    if shows_prototypes {
        // The methods' names are then long, and the table must fit the screen.
        metrics = distinct(&[Metric::Auc, aim]);
    }
    metrics.retain(|metric| part.arms.iter().any(|arm| arm.metrics.contains_key(metric)));
    let guess = comparison.recommendation.as_ref().map(|chosen| chosen.guess);

    let mut header = vec![part.verdict.model.as_str()];
    let mut rows: Vec<_> = part.arms.iter().map(|arm| vec![arm.method.clone()]).collect();
    let mut add_counts = |heading, count: fn(&Arm) -> Option<f64>| {
        header.push(heading);
        rows.iter_mut()
            .zip(&part.arms)
            .for_each(|(row, arm)| row.push(count(arm).map(whole).unwrap_or_default()));
    };
    if shows_prototypes || part.arms.iter().any(|arm| arm.rows != part.arms[0].rows) {
        add_counts("rows", |arm| arm.rows);
    }
    if shows_prototypes {
        add_counts("prototypes", |arm| arm.prototypes);
    }
    for metric in metrics {
        let contrast_of = |arm: &Arm| match metric {
            Metric::Auc => arm.versus_none.get(&metric).cloned(),
            _ => arm.versus_cut.get(&metric).filter(|_| metric == aim).cloned(),
        };
        let is_compared =
            part.arms.iter().flat_map(|arm| contrast_of(arm)).any(|one| one.high != Some(0.0));
        header.push(heading(metric));
        header.extend(is_compared.then_some(if metric == Metric::Auc {
            "vs none "
        } else {
            "vs cut "
        }));
        for (row, arm) in rows.iter_mut().zip(&part.arms) {
            row.push(decimal(shown(arm, metric, comparison)));
            // A gain that leaves an arm no better than guessing is not worth a mark.
            let is_of_use = metric != aim
                || guess
                    .zip(arm.mean(aim))
                    .is_none_or(|(guess, value)| guess.is_beaten_by(value, aim));
            let cell = |contrast: Contrast| match (
                contrast.shows_gain(metric),
                contrast.shows_harm(metric),
            ) {
                (true, _) if is_of_use => difference(&contrast, '*'),
                (_, true) => difference(&contrast, '!'),
                _ => difference(&contrast, ' '),
            };
            row.extend(is_compared.then(|| contrast_of(arm).map(cell).unwrap_or_default()));
        }
    }
    Table::new(header).rows(rows)
}

/// An arm's mean, but for the precision in a population. A split's few false alarms are multiplied
/// there, so the mean of the splits' ratios is far too high, and the ratio of the means is shown.
fn shown(arm: &Arm, metric: Metric, comparison: &Comparison) -> Option<f64> {
    match (metric, comparison.prevalence) {
        (Metric::Precision, Some(share)) => {
            let flagged = arm.mean(Metric::Flagged).filter(|&flagged| flagged > 0.0)?;
            Some(share * arm.mean(Metric::Tpr)? / flagged)
        }
        _ => arm.mean(metric),
    }
}

fn difference(contrast: &Contrast, mark: char) -> String {
    match (contrast.difference, contrast.high) {
        (Some(0.0), Some(0.0)) | (None, _) => String::new(),
        (Some(difference), Some(high)) => {
            let margin = high - difference;
            let digits = (-margin.max(difference.abs()).log10().floor()).clamp(3.0, 6.0) as usize;
            format!("{difference:+.digits$} ±{margin:.digits$}{mark}")
        }
        (Some(difference), None) => format!("{difference:+.3} "),
    }
}
