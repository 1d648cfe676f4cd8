//! Each arm against its model's baselines, allowing for the number of methods tried.

use std::collections::BTreeMap;

use steelyard_pipeline::Cut;
use steelyard_stats::holm;

use crate::plan::{ArmPlan, Origin};
use crate::uncertainty::Uncertainty;
use crate::{Aim, Arm, Contrast, Metric};

/// Fills in `versus_none` and `versus_cut` of the arms at `places`: those of one model that ran.
pub(super) fn add_contrasts(
    arms: &mut [Arm],
    plans: &[ArmPlan],
    places: &[usize],
    aim: Aim,
    uncertainty: &Uncertainty<'_>,
) {
    let only = |cut: Cut| places.iter().copied().find(|&place| plans[place].method.is_only(cut));
    if let Some(none) = only(Cut::Natural) {
        for (place, contrasts) in against(arms, plans, places, none, uncertainty) {
            arms[place].versus_none = contrasts;
        }
    }
    let Some(&first) = places.first() else { return };
    // Where the proper baseline is `tuned` and was not run, `threshold` gives figures but no claim.
    if let Some(moved) = only(plans[first].model.cut_for(aim).cut()).or(only(Cut::Threshold)) {
        let is_other =
            |&place: &usize| place != moved && !plans[place].method.is_only(Cut::Natural);
        let others: Vec<usize> = places.iter().copied().filter(is_other).collect();
        for (place, contrasts) in against(arms, plans, &others, moved, uncertainty) {
            arms[place].versus_cut = contrasts;
        }
    }
}

fn against(
    arms: &[Arm],
    plans: &[ArmPlan],
    places: &[usize],
    baseline: usize,
    uncertainty: &Uncertainty<'_>,
) -> BTreeMap<usize, BTreeMap<Metric, Contrast>> {
    let mut found: BTreeMap<usize, BTreeMap<Metric, Contrast>> = BTreeMap::new();
    for &metric in arms[baseline].metrics.keys() {
        // The added arms are judged in place of the listed ones, so each kind is a family.
        for origin in [Origin::Listed, Origin::AddedForCut, Origin::FewPrototypes] {
            let family: Vec<usize> =
                places.iter().copied().filter(|&place| plans[place].origin == origin).collect();
            let contrasts: Vec<Contrast> = family
                .iter()
                .map(|&place| uncertainty.contrast(arms, [place, baseline], metric))
                .collect();
            let shared_p = |(&place, contrast): (&usize, &Contrast)| {
                let stands_apart = place == baseline || needs_no_correction(&plans[place], metric);
                contrast.p.filter(|_| !stands_apart).unwrap_or(f64::NAN)
            };
            let adjusted = holm(&Vec::from_iter(family.iter().zip(&contrasts).map(shared_p)));
            for ((place, mut contrast), adjusted) in family.into_iter().zip(contrasts).zip(adjusted)
            {
                contrast.p_holm = if adjusted.is_nan() { contrast.p } else { Some(adjusted) };
                found.entry(place).or_default().insert(metric, contrast);
            }
        }
    }
    found
}

/// Whether it is `weight`, the planned comparison, or cannot differ from the baseline.
fn needs_no_correction(plan: &ArmPlan, metric: Metric) -> bool {
    let method = &plan.method;
    let has_no_cut_of_its_own = method.cut() == Cut::Natural || plan.origin == Origin::AddedForCut;
    let is_planned = method.only_weights() && !method.calibrates() && has_no_cut_of_its_own;
    is_planned || (method.only_cuts() && !method.calibrates() && !metric.depends_on_cut())
}
