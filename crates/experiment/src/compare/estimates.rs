//! One arm's outcomes on all the splits, as an [`Arm`].

use std::collections::BTreeMap;

use steelyard_metrics::ClassConfusion;
use steelyard_stats::Summary;

use super::outcome::Outcome;
use crate::classes::{ClassRanking, Judged, over_all_tested_classes};
use crate::measure::Value;
use crate::numbers::{NORMAL_MARGIN, wilson};
use crate::plan::ArmPlan;
use crate::test_rows::Values;
use crate::{Arm, ClassFigures, Error, Estimate, HeldOut, LearnedCut, Metric, Status, Study};

/// An arm without its contrasts.
pub(super) fn arm(
    plan: &ArmPlan,
    outcomes: Result<Vec<Outcome>, Error>,
    study: &Study,
    tested: &[TestedClass],
) -> Arm {
    let reason = outcomes.as_ref().err().map(|error| error.in_words(study.wording));
    let status = match outcomes {
        Ok(_) => Status::Ok,
        Err(Error::Conflict(_) | Error::Unsuited(_)) => Status::Skipped,
        Err(_) => Status::Failed,
    };
    let mut outcomes = outcomes.unwrap_or_default();
    weigh_classes_equally(&mut outcomes);
    let has_probabilities = status == Status::Ok && plan.model.has_probabilities_with(&plan.method);
    let (classes, confusion) = by_class(&outcomes, tested).unwrap_or_default();
    Arm {
        classes,
        confusion,
        rebalancing: plan.rebalancing,
        rows: mean_count(outcomes.iter().map(|outcome| outcome.rows)),
        prototypes: mean_count(outcomes.iter().flat_map(|outcome| outcome.prototypes)),
        model: plan.model.to_string(),
        method: plan.method.to_string(),
        status,
        reason,
        metrics: estimates(outcomes.iter().map(|outcome| &outcome.values)),
        versus_none: BTreeMap::new(),
        versus_cut: BTreeMap::new(),
        uncorrected: uncorrected(&outcomes),
        exact_correction: has_probabilities
            .then(|| plan.model.is_corrected_exactly(&plan.method, study.settings.prune)),
        cut: median_cut(&outcomes),
        held_out: pooled(outcomes),
    }
}

/// Mends the means over many classes, where some splits lack some of them.
fn weigh_classes_equally(outcomes: &mut [Outcome]) {
    for place in 0..outcomes.first().map_or(0, |first| first.values.len()) {
        let judged: Vec<&Judged> = outcomes.iter().flat_map(|outcome| &outcome.classes).collect();
        let mended = over_all_tested_classes(outcomes[0].values[place].0, &judged);
        for (outcome, value) in outcomes.iter_mut().zip(mended.into_iter().flatten()) {
            outcome.values[place].1 = Ok(value);
        }
    }
}

/// What the splits test of one of many classes.
pub(super) struct TestedClass {
    pub(super) name: String,
    pub(super) rows: usize,
    /// The independent rows, or groups, that they are worth.
    pub(super) effective: f64,
}

/// Each class's figures and the summed confusion, if there are many classes.
fn by_class(
    outcomes: &[Outcome],
    tested: &[TestedClass],
) -> Option<(Vec<ClassFigures>, Vec<Vec<f64>>)> {
    let judged: Vec<&Judged> = outcomes.iter().flat_map(|outcome| &outcome.classes).collect();
    let mut confusion = ClassConfusion::empty(judged.first()?.rankings.len());
    for (truth, cells) in judged.iter().flat_map(|split| split.confusion.cells().iter().enumerate())
    {
        cells
            .iter()
            .enumerate()
            .for_each(|(predicted, &weight)| confusion.add(truth, predicted, weight));
    }
    let figures = |(class, tested): (usize, &TestedClass)| {
        let ranking = ClassRanking::mean(judged.iter().flat_map(|split| split.rankings[class]));
        let figures = ClassFigures::new(&tested.name, class, &confusion, ranking);
        let recall_interval =
            figures.recall.map(|recall| wilson(recall, tested.effective, NORMAL_MARGIN));
        ClassFigures { rows: tested.rows, recall_interval, ..figures }
    };
    Some((tested.iter().enumerate().map(figures).collect(), confusion.cells().to_vec()))
}

fn mean_count(counts: impl Iterator<Item = usize>) -> Option<f64> {
    Some(Summary::of(&Vec::from_iter(counts.map(|count| count as f64)))?.mean)
}

fn median_cut(outcomes: &[Outcome]) -> Option<LearnedCut> {
    let mut cuts: Vec<LearnedCut> = outcomes.iter().flat_map(|outcome| outcome.cut).collect();
    cuts.sort_by(|a, b| a.score.total_cmp(&b.score));
    cuts.get(cuts.len() / 2).copied()
}

fn is_corrected(outcomes: &[Outcome]) -> bool {
    outcomes.iter().any(|outcome| !outcome.uncorrected.is_empty())
}

fn uncorrected(outcomes: &[Outcome]) -> BTreeMap<Metric, Estimate> {
    if !is_corrected(outcomes) {
        return BTreeMap::new();
    }
    // Where a split needed no correction, its probabilities are the uncorrected ones too.
    let mut found = estimates(outcomes.iter().map(|outcome| {
        if outcome.uncorrected.is_empty() { &outcome.values } else { &outcome.uncorrected }
    }));
    found.retain(|metric, _| matches!(metric, Metric::Brier | Metric::LogLoss));
    found
}

fn pooled(outcomes: Vec<Outcome>) -> Option<HeldOut> {
    let (is_corrected, mut pooled) = (is_corrected(&outcomes), None);
    for part in outcomes.into_iter().flat_map(|outcome| outcome.held_out) {
        let all: &mut HeldOut = pooled.get_or_insert_default();
        if is_corrected {
            let is_same = part.uncorrected.is_empty();
            all.uncorrected.extend(if is_same { &part.probabilities } else { &part.uncorrected });
        }
        all.is_positive.extend(part.is_positive);
        all.scores.extend(part.scores);
        all.probabilities.extend(part.probabilities);
        all.rows.extend(part.rows);
        all.is_flagged.extend(part.is_flagged);
        all.weights.extend(part.weights);
    }
    pooled
}

fn estimates<'v>(splits: impl Iterator<Item = &'v Values>) -> BTreeMap<Metric, Estimate> {
    let mut columns: BTreeMap<Metric, Vec<Value>> = BTreeMap::new();
    for (metric, value) in splits.flatten() {
        columns.entry(*metric).or_default().push(*value);
    }
    columns.into_iter().map(|(metric, values)| (metric, estimate(values))).collect()
}

fn estimate(values: Vec<Value>) -> Estimate {
    let defined: Vec<f64> = values.iter().flatten().copied().collect();
    let summary = Summary::of(&defined);
    let undefined = values.iter().find_map(|value| value.err()).map(|why| why.to_string());
    let alone = || (defined.len() == 1).then(|| "one split has no spread".to_owned());
    Estimate {
        mean: summary.map(|summary| summary.mean),
        median: summary.map(|summary| summary.median),
        sd: summary.and_then(|summary| summary.sd),
        splits: defined.len(),
        reason: undefined.or_else(alone),
        values: values.into_iter().map(Result::ok).collect(),
    }
}
