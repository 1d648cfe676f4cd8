//! The rule that chooses one arm. It reads only means, so that the bootstrap can replay it.

use std::cell::RefCell;
use std::collections::HashMap;

use steelyard_pipeline::{Complexity, Cut};

use crate::measure::Measures;
use crate::metric::Basis;
use crate::plan::{ArmPlan, Origin};
use crate::uncertainty::Uncertainty;
use crate::{Aim, Arm, Contrast, Guess, Metric, Prune, Rebalancing};

/// An arm within this many standard errors of the best is tied with it, and the simpler one wins.
const NEAR_TIE: f64 = 0.5;
/// The lead, in standard errors, by which a single model displaces the blend. Any lead will do
/// if it is on both the steady measure and the aim.
const LEAD_OVER_BLEND: f64 = 1.0;
/// People can read `additive`, so it displaces the blend unless it lags by this share of the blend's standard error.
const LAG_OF_ADDITIVE: f64 = 0.1;
/// The lead on the aim itself, in standard errors, that outweighs every other consideration.
const CLEAR_LEAD: f64 = 2.0;

/// Where columns are pruned, an arm that needs fewer prototypes wins unless it is this many standard
/// errors behind.
const LAG_FOR_FEWER_PROTOTYPES: f64 = 1.0;

/// An arm's mean on a metric; NaN if it has none.
pub(super) type Means<'m> = &'m dyn Fn(usize, Metric) -> f64;

/// The arms that can be chosen, and what they are judged on.
pub(crate) struct Candidates<'p> {
    pub(super) plans: &'p [ArmPlan],
    /// Each model's arms that have a value for the aim, simplest first. Models are so too.
    by_model: Vec<Vec<usize>>,
    /// What the methods of one model are judged on.
    pub(super) aim: Metric,
    /// What models are judged on. It is less noisy than a figure at one cut.
    steady: Metric,
    prefers_few_prototypes: bool,
}

impl<'p> Candidates<'p> {
    pub(crate) fn new(
        plans: &'p [ArmPlan],
        arms: &[Arm],
        measures: Measures,
        prune: Prune,
    ) -> Self {
        let aim = measures.judged_on();
        let mut places: Vec<usize> =
            (0..arms.len()).filter(|&place| arms[place].mean(aim).is_some()).collect();
        // An arm gives way to its calibrated form, which decides as it does.
        let ran = places.clone();
        places.retain(|&place| !ran.iter().any(|&other| plans[other].calibrates(&plans[place])));
        places.sort_by_key(|&place| {
            let plan = &plans[place];
            (
                plan.model.capabilities().complexity,
                plan.model_number,
                complexity(plan, measures.aim),
            )
        });
        let by_model = places.chunk_by(|&a, &b| plans[a].model_number == plans[b].model_number);
        Self {
            plans,
            by_model: by_model.map(<[_]>::to_vec).collect(),
            aim,
            steady: steady_measure(measures.aim),
            prefers_few_prototypes: prune == Prune::Columns,
        }
    }

    /// The contrast of an arm, or of the arm that it calibrates, with merely moving the cut.
    pub(super) fn versus_cut<'a>(&self, place: usize, arms: &'a [Arm]) -> Option<&'a Contrast> {
        let tested = self.plans.iter().position(|other| self.plans[place].calibrates(other));
        arms[tested.unwrap_or(place)]
            .versus_cut
            .get(&self.aim)
            .filter(|contrast| contrast.p.is_some())
    }

    /// Leaves out the arms that rebalance, were tested against a moved cut, and are not shown to
    /// beat it. Those that are there for their few prototypes stay.
    fn without_unshown_rebalancing(mut self, arms: &[Arm]) -> Self {
        let is_unshown = |&place: &usize| {
            let plan = &self.plans[place];
            plan.rebalancing == Rebalancing::ByMethod
                && plan.origin != Origin::FewPrototypes
                && self
                    .versus_cut(place, arms)
                    .is_some_and(|contrast| !contrast.shows_gain(self.aim))
        };
        let unshown: Vec<usize> = (0..arms.len()).filter(is_unshown).collect();
        self.by_model.iter_mut().for_each(|places| places.retain(|place| !unshown.contains(place)));
        self.by_model.retain(|places| !places.is_empty());
        self
    }

    /// The metrics whose means the rule reads.
    pub(crate) fn metrics_consulted(&self) -> Vec<Metric> {
        let reads_steady = self.by_model.len() > 1 || self.prefers_few_prototypes;
        if reads_steady && self.steady != self.aim {
            vec![self.aim, self.steady]
        } else {
            vec![self.aim]
        }
    }
}

/// The order of simplicity among one model's methods.
fn complexity(plan: &ArmPlan, aim: Aim) -> (usize, u8) {
    let of_cut = match plan.method.cut() {
        Cut::Natural => 0,
        cut if cut == plan.model.cut_for(aim).cut() => 1,
        _ => 2,
    };
    (plan.method.length(), of_cut)
}

fn steady_measure(aim: Aim) -> Metric {
    match aim {
        // These are decided among the highest scores, on which average precision dwells.
        Aim::Error
        | Aim::F1
        | Aim::Mcc
        | Aim::Precision(_)
        | Aim::Flag(_)
        | Aim::AveragePrecision => Metric::AveragePrecision,
        Aim::Brier => Metric::Brier,
        _ => Metric::Auc,
    }
}

/// An arm, the arm that it is set against if any, and a metric.
type Estimated = (usize, Option<usize>, Metric);

/// The rule, with the study's own standard errors as its margins.
pub(crate) struct Recommender<'r> {
    pub(super) candidates: Candidates<'r>,
    pub(super) arms: &'r [Arm],
    pub(super) guess: Guess,
    uncertainty: &'r Uncertainty<'r>,
    standard_errors: RefCell<HashMap<Estimated, f64>>,
}

impl<'r> Recommender<'r> {
    pub(crate) fn new(
        candidates: Candidates<'r>,
        arms: &'r [Arm],
        guess: Guess,
        uncertainty: &'r Uncertainty<'r>,
    ) -> Self {
        let candidates = candidates.without_unshown_rebalancing(arms);
        Self { candidates, arms, guess, uncertainty, standard_errors: RefCell::default() }
    }

    pub(super) fn mean(&self, place: usize, metric: Metric) -> f64 {
        self.arms[place].mean(metric).unwrap_or(f64::NAN)
    }

    /// The place of the arm that is recommended among one model's.
    pub(crate) fn best_of_model(&self, model_number: usize) -> Option<usize> {
        let Candidates { by_model, plans, .. } = &self.candidates;
        let places =
            by_model.iter().find(|places| plans[places[0]].model_number == model_number)?;
        let means = &|place, metric| self.mean(place, metric);
        let winner = self.choose(means).filter(|winner| places.contains(winner));
        winner.or_else(|| {
            Some(self.with_fewest_prototypes(self.choose_method(places, means)?, places, means))
        })
    }

    /// The place of the arm that is recommended among all.
    pub(super) fn choose(&self, means: Means<'_>) -> Option<usize> {
        let Candidates { by_model, plans, aim, steady, .. } = &self.candidates;
        let finalists: Vec<usize> =
            by_model.iter().flat_map(|places| self.choose_method(places, means)).collect();
        let preferred = self.following_the_aim(&finalists);
        let is_blend =
            |place: &&usize| plans[**place].model.capabilities().complexity == Complexity::Blend;
        let chosen = match preferred.iter().find(is_blend) {
            _ if preferred.len() == 1 => preferred[0],
            // Of many noisy figures the highest is often luck, and a blend is seldom far behind.
            Some(&blend) => {
                let displaces = |&place: &usize| {
                    let leads = |metric, margin| self.leads([place, blend], metric, margin, means);
                    let is_additive =
                        plans[place].model.capabilities().complexity == Complexity::Additive;
                    let lag = steady.sign() * (means(blend, *steady) - means(place, *steady));
                    let is_as_good =
                        || lag <= LAG_OF_ADDITIVE * self.standard_error((blend, None, *steady));
                    leads(*steady, LEAD_OVER_BLEND)
                        || (leads(*steady, 0.0) && leads(*aim, 0.0))
                        || (is_additive && is_as_good())
                };
                let ahead: Vec<usize> = preferred.iter().copied().filter(displaces).collect();
                self.simplest_near_best(&ahead, *steady, means).unwrap_or(blend)
            }
            None => self.simplest_near_best(&preferred, *steady, means)?,
        };
        let chosen = self.unless_clearly_beaten(chosen, &finalists, means);
        Some(self.with_fewest_prototypes(chosen, &by_model.concat(), means))
    }

    /// Where columns are pruned: of the arms that are about as good as `chosen`, the one that needs
    /// the fewest prototypes.
    fn with_fewest_prototypes(&self, chosen: usize, places: &[usize], means: Means<'_>) -> usize {
        let Candidates { aim, steady, prefers_few_prototypes, .. } = self.candidates;
        if !prefers_few_prototypes {
            return chosen;
        }
        let needs = |place: usize| self.arms[place].prototypes.unwrap_or(f64::INFINITY);
        let is_as_good = |&place: &usize| {
            [aim, steady].into_iter().all(|metric| {
                self.is_within([chosen, place], metric, LAG_FOR_FEWER_PROTOTYPES, means)
            })
        };
        let as_good = self.following_the_aim(places).into_iter().filter(is_as_good);
        as_good
            .fold(chosen, |fewest, place| if needs(place) < needs(fewest) { place } else { fewest })
    }

    fn choose_method(&self, places: &[usize], means: Means<'_>) -> Option<usize> {
        let (preferred, aim) = (self.following_the_aim(places), self.candidates.aim);
        let chosen = self.simplest_near_best(&preferred, aim, means)?;
        // Among methods that do no better than guessing, there is nothing to choose.
        let is_of_use = self.guess.is_beaten_by(means(chosen, aim), aim);
        Some(self.unless_clearly_beaten(
            if is_of_use { chosen } else { preferred[0] },
            places,
            means,
        ))
    }

    /// The arms whose cut is set for the aim, or all of them if there is no such arm.
    fn following_the_aim(&self, places: &[usize]) -> Vec<usize> {
        let follows = |place: &usize| self.candidates.plans[*place].follows_aim;
        let following: Vec<usize> = places.iter().copied().filter(follows).collect();
        if following.is_empty() { places.to_vec() } else { following }
    }

    /// `places` are in order of simplicity.
    fn simplest_near_best(
        &self,
        places: &[usize],
        metric: Metric,
        means: Means<'_>,
    ) -> Option<usize> {
        let best = best_of(places, metric, means)?;
        places.iter().copied().find(|&place| self.is_within([best, place], metric, NEAR_TIE, means))
    }

    /// Whether the second arm is at most `margin` standard errors behind the first.
    fn is_within(
        &self,
        [best, other]: [usize; 2],
        metric: Metric,
        margin: f64,
        means: Means<'_>,
    ) -> bool {
        // Two arms that are nearly the same differ steadily by amounts that are of no account
        // beside the uncertainty of either.
        let [of_gap, of_best] =
            [Some(other), None].map(|other| self.standard_error((best, other, metric)));
        metric.sign() * (means(best, metric) - means(other, metric)) <= margin * of_gap.max(of_best)
    }

    fn unless_clearly_beaten(&self, chosen: usize, places: &[usize], means: Means<'_>) -> usize {
        let aim = self.candidates.aim;
        // A figure at a matched point says nothing of the arm's own cut, which may miss the target.
        let mut ahead = if aim.basis() == Basis::MatchedPoint {
            self.following_the_aim(places)
        } else {
            places.to_vec()
        };
        ahead.retain(|&place| self.leads([place, chosen], aim, CLEAR_LEAD, means));
        self.simplest_near_best(&ahead, aim, means).unwrap_or(chosen)
    }

    /// Whether the first arm is better than the second by more than `margin` standard errors.
    fn leads(&self, pair: [usize; 2], metric: Metric, margin: f64, means: Means<'_>) -> bool {
        let lead = metric.sign() * (means(pair[0], metric) - means(pair[1], metric));
        lead > 0.0 && lead > margin * self.standard_error((pair[0], Some(pair[1]), metric))
    }

    fn standard_error(&self, estimated: Estimated) -> f64 {
        let (ours, theirs, metric) = estimated;
        let compute = || self.uncertainty.standard_error(self.arms, ours, theirs, metric);
        *self.standard_errors.borrow_mut().entry(estimated).or_insert_with(compute)
    }
}

/// The first of the arms with the best mean.
fn best_of(places: &[usize], metric: Metric, means: Means<'_>) -> Option<usize> {
    let merit = |place: usize| metric.sign() * means(place, metric);
    let defined = places.iter().copied().filter(|&place| !merit(place).is_nan());
    defined.reduce(|best, place| if merit(place) > merit(best) { place } else { best })
}
