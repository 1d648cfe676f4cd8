use std::collections::BTreeMap;

use steelyard_metrics::Undefined;
use steelyard_stats::{Summary, corrected_t, holm};

use super::run::{Outcome, Plan, Runner, SplitOutcome, Values};
use crate::spec::Cut;
use crate::verdict::Evidence;
use crate::{Arm, Comparison, Contrast, Error, Estimate, HeldOut, Method, Metric, Status};

/// An arm that ran, with its method.
pub(crate) type Entry<'a> = (&'a Method, &'a Arm);

impl Runner<'_> {
    pub(super) fn summarise(&self, mut splits: Vec<SplitOutcome>) -> Comparison {
        let ratio = splits.iter().map(|split| split.test_over_train).sum::<f64>();
        let ratio = ratio / splits.len() as f64;
        let (mut results, mut notices) = (Vec::new(), Vec::new());
        for (place, plan) in self.plans.iter().enumerate() {
            let outcomes = match &plan.refusal {
                Some(refusal) => Err(refusal.clone()),
                None => splits.iter_mut().flat_map(|split| split.arms[place].take()).collect(),
            };
            let told = outcomes.iter().flatten().map(|outcome: &Outcome| &outcome.notices);
            for notice in told.filter(|notices| !notices.is_empty()).take(1).flatten() {
                if !notices.contains(notice) {
                    notices.push(notice.clone());
                }
            }
            results.push(arm(plan, outcomes));
        }

        let settings = &self.context.settings;
        let (mut verdicts, mut rest) = (Vec::new(), &mut results[..]);
        for plans in self.plans.chunk_by(|a, b| a.group == b.group) {
            let arms = rest.split_off_mut(..plans.len()).unwrap_or_default();
            let model = &plans[0].model;
            let cut = if model.has_probabilities() { Cut::Threshold } else { Cut::Tuned };
            let versus_none = against(plans, arms, Cut::Natural, ratio);
            let versus_cut = against(plans, arms, cut, ratio);
            for ((arm, none), cut) in arms.iter_mut().zip(versus_none).zip(versus_cut) {
                (arm.versus_none, arm.versus_cut) = (none, cut);
            }
            let evidence = Evidence {
                model,
                arms: entries(plans, arms).into_iter().map(|(_, entry)| entry).collect(),
                cut,
                aim: if settings.cost.is_some() { Metric::Cost } else { Metric::BalancedAccuracy },
                test_over_train: ratio,
                scarcest: self.splitter.scarcest(),
                grouped: self.context.problem.groups.is_some(),
            };
            verdicts.push(evidence.verdict());
        }
        Comparison {
            data: self.context.problem.shape(),
            splitting: self.study.splitting,
            seed: settings.seed,
            cost: settings.cost,
            prevalence: settings.prevalence,
            results,
            verdicts,
            notices,
        }
    }
}

fn arm(plan: &Plan, outcomes: Result<Vec<Outcome>, Error>) -> Arm {
    let (status, reason) = match &outcomes {
        Ok(_) => (Status::Ok, None),
        Err(error @ Error::Unsuited(_)) => (Status::Skipped, Some(error.to_string())),
        Err(error) => (Status::Failed, Some(error.to_string())),
    };
    let outcomes = outcomes.unwrap_or_default();
    let has_probabilities = status == Status::Ok && plan.model.has_probabilities();
    // Where a split needed no correction, its probabilities are the uncorrected ones too.
    let is_corrected = outcomes.iter().any(|outcome| !outcome.uncorrected.is_empty());
    let mut uncorrected = estimates(outcomes.iter().filter(|_| is_corrected).map(|outcome| {
        if outcome.uncorrected.is_empty() { &outcome.values } else { &outcome.uncorrected }
    }));
    uncorrected.retain(|metric, _| matches!(metric, Metric::Brier | Metric::LogLoss));
    let metrics = estimates(outcomes.iter().map(|outcome| &outcome.values));

    let mut held_out = None;
    for part in outcomes.into_iter().flat_map(|outcome| outcome.held_out) {
        let all: &mut HeldOut = held_out.get_or_insert_default();
        if is_corrected {
            let is_same = part.uncorrected.is_empty();
            all.uncorrected.extend(if is_same { &part.probabilities } else { &part.uncorrected });
        }
        all.is_positive.extend(part.is_positive);
        all.scores.extend(part.scores);
        all.probabilities.extend(part.probabilities);
    }
    Arm {
        model: plan.model.to_string(),
        method: plan.method.to_string(),
        status,
        reason,
        metrics,
        versus_none: BTreeMap::new(),
        versus_cut: BTreeMap::new(),
        uncorrected,
        exact_correction: has_probabilities.then(|| plan.method.is_correctable()),
        held_out,
    }
}

fn estimates<'v>(splits: impl Iterator<Item = &'v Values>) -> BTreeMap<Metric, Estimate> {
    let mut columns: BTreeMap<Metric, Vec<Result<f64, Undefined>>> = BTreeMap::new();
    for (metric, value) in splits.flatten() {
        columns.entry(*metric).or_default().push(*value);
    }
    let estimate = |values: Vec<Result<f64, Undefined>>| {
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
    };
    columns.into_iter().map(|(metric, values)| (metric, estimate(values))).collect()
}

/// The arms that ran, with their places.
fn entries<'a>(plans: &'a [Plan], arms: &'a [Arm]) -> Vec<(usize, Entry<'a>)> {
    let entries = plans.iter().map(|plan| &plan.method).zip(arms).enumerate();
    entries.filter(|(_, (_, arm))| arm.status == Status::Ok).collect()
}

/// Each arm's contrasts with the method that only applies `cut`.
fn against(plans: &[Plan], arms: &[Arm], cut: Cut, ratio: f64) -> Vec<BTreeMap<Metric, Contrast>> {
    let mut found = vec![BTreeMap::new(); arms.len()];
    let mut entries = entries(plans, arms);
    let Some(&(_, (_, baseline))) = entries.iter().find(|(_, (method, _))| method.is_only(cut))
    else {
        return found;
    };
    if cut != Cut::Natural {
        entries.retain(|(_, (method, _))| !method.is_only(cut) && !method.is_only(Cut::Natural));
    }
    let (places, entries): (Vec<usize>, Vec<Entry<'_>>) = entries.into_iter().unzip();
    for &metric in baseline.metrics.keys() {
        for (&place, contrast) in places.iter().zip(contrasts(&entries, baseline, metric, ratio)) {
            found[place].insert(metric, contrast);
        }
    }
    found
}

/// Each entry less `baseline`. `weight` is the planned comparison and stands unadjusted; the
/// others share Holm's correction, but for those that cannot differ from the baseline.
pub(crate) fn contrasts(
    entries: &[Entry<'_>],
    baseline: &Arm,
    metric: Metric,
    ratio: f64,
) -> Vec<Contrast> {
    let mut contrasts: Vec<Contrast> =
        entries.iter().map(|(_, arm)| contrast(arm, baseline, metric, ratio)).collect();
    let in_family = |((method, arm), contrast): (&Entry<'_>, &Contrast)| {
        let stands_apart = method.is_only_weight()
            || std::ptr::eq(*arm, baseline)
            || (method.only_cuts() && !metric.depends_on_cut());
        contrast.p.filter(|_| !stands_apart).unwrap_or(f64::NAN)
    };
    let family: Vec<f64> = entries.iter().zip(&contrasts).map(in_family).collect();
    for (contrast, adjusted) in contrasts.iter_mut().zip(holm(&family)) {
        contrast.p_holm = if adjusted.is_nan() { contrast.p } else { Some(adjusted) };
    }
    contrasts
}

fn contrast(arm: &Arm, baseline: &Arm, metric: Metric, ratio: f64) -> Contrast {
    let [ours, theirs] =
        [arm, baseline].map(|arm| arm.metrics.get(&metric).into_iter().flat_map(|of| &of.values));
    let differences: Vec<f64> = ours.zip(theirs).flat_map(|(a, b)| Some((*a)? - (*b)?)).collect();
    match corrected_t(&differences, ratio) {
        Ok(test) => Contrast {
            difference: Some(test.difference),
            low: Some(test.low),
            high: Some(test.high),
            p: Some(test.p),
            ..Contrast::default()
        },
        Err(_) => Contrast {
            difference: differences.first().copied(),
            reason: Some("an interval needs two splits on which both values are defined".into()),
            ..Contrast::default()
        },
    }
}
