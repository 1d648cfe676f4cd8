//! Many pipelines on the same splits, sharing their work.

use std::rc::Rc;

use steelyard_data::{Encoder, Scale};

use crate::fold::{Arm, Fold, ProblemRows, SharedMoments, WholeMoments, grouped};
use crate::memory::{MemoryEstimate, held_bytes};
use crate::outside::{FoldId, OutsideFit, fits_on, is_outside};
use crate::plan::Assume;
use crate::settings::Context;
use crate::spec::check_pair;
use crate::{ClassPredictions, Method, Model, Notice, Problem, Refusal, Settings, Split, work};

/// Models with methods, checked against a problem.
pub struct Batch<'a> {
    context: Context<'a>,
    arms: Vec<(Model, Method)>,
    /// For each arm, why it cannot be run.
    refusals: Vec<Option<Refusal>>,
    whole: Option<WholeMoments>,
    /// How many splits fit in memory at once; 0 if not even one does with all its arms' caches.
    splits_with_room: usize,
}

/// What one arm says of one split's test rows.
pub struct Scored {
    /// Arms that differ only in their cut or calibration share these.
    pub scores: Rc<Vec<f64>>,
    /// The score from which a row is called positive.
    pub cut: f64,
    /// An outside model's own decisions, which that cut may only approach.
    pub is_flagged: Option<Vec<bool>>,
    /// The probability that is reported for that score, if the model has any.
    pub probability_at_cut: Option<f64>,
    /// The model's own log-odds, if it has probabilities.
    pub log_odds: Option<Vec<f64>>,
    /// What is added to them before they are reported.
    pub odds_shift: f64,
    /// With many classes, these take the place of the cut and the log-odds.
    pub classes: Option<ClassPredictions>,
    /// The same before the probabilities were corrected, if they were.
    pub uncorrected_classes: Option<ClassPredictions>,
    /// The training rows that it kept, without copies and synthetic ones.
    pub rows: usize,
    /// The training objects to which a new one's dissimilarity is needed, if it reads any.
    pub prototypes: Option<usize>,
    /// What the user should know about the fit.
    pub notices: Vec<Notice>,
}

/// Refuses an arm that makes no sense on the problem, or that cannot fit in memory.
pub(crate) fn check_arm(context: &Context<'_>, (model, method): Arm<'_>) -> Result<(), Refusal> {
    check_pair(model, method, context)?;
    estimate(context, (model, method), Assume::FewKept).check(context)
}

fn estimate(context: &Context<'_>, (model, method): Arm<'_>, assume: Assume) -> MemoryEstimate {
    if is_outside((model, method)) {
        return MemoryEstimate::default();
    }
    // Inner folds run before the outer one fills its caches, so they add nothing.
    MemoryEstimate::of(context, Some(model), &method.recipe, assume)
}

impl<'a> Batch<'a> {
    /// Checks the settings and each arm, beside results that take `result_bytes`.
    ///
    /// # Errors
    /// If a setting is out of range, or a column's values are too large or too small to square.
    pub fn new(
        problem: &Problem<'a>,
        settings: &Settings,
        arms: Vec<(Model, Method)>,
        result_bytes: f64,
    ) -> Result<Self, Refusal> {
        let context = Context { result_bytes, ..settings.on(problem)? };
        if let Some(table) = problem.features() {
            // A model that needs no encoding would otherwise compute with such values unawares.
            Encoder::fit(table, &problem.usable_rows(), Scale::None)?;
        }
        let refusal =
            |(model, method): &(Model, Method)| check_arm(&context, (model, method)).err();
        let refusals: Vec<Option<Refusal>> = arms.iter().map(refusal).collect();
        let mut batch = Self { context, arms, refusals, whole: None, splits_with_room: 0 };
        let estimates: Vec<_> =
            batch.running().map(|arm| estimate(&context, arm, Assume::AllKept)).collect();
        let room = settings.max_memory.unwrap_or(u64::MAX) as f64 - held_bytes(&context);
        batch.splits_with_room =
            (room / MemoryEstimate::bytes_together(&estimates).max(1.0)) as usize;
        if batch.running().any(|(model, _)| model.capabilities().uses_moments) {
            batch.whole = WholeMoments::of(&context)?;
        }
        Ok(batch)
    }

    fn running(&self) -> impl Iterator<Item = Arm<'_>> {
        let running = self.arms.iter().zip(&self.refusals).filter(|(_, refusal)| refusal.is_none());
        running.map(|((model, method), _)| (model, method))
    }

    /// The models with their methods.
    pub fn arms(&self) -> &[(Model, Method)] {
        &self.arms
    }

    /// For each arm, why it cannot be run.
    pub fn refusals(&self) -> &[Option<Refusal>] {
        &self.refusals
    }

    /// How many splits fit in memory at once: at least 1.
    pub fn splits_at_once(&self) -> usize {
        self.splits_with_room.max(1)
    }

    /// Rough seconds on one core for one split.
    pub fn seconds_per_split(&self) -> f64 {
        work::of_arms(&self.context, &Vec::from_iter(self.running()))
    }

    /// Whether the caller must make some of the fits.
    pub fn has_outside_fits(&self) -> bool {
        self.running().any(is_outside)
    }

    /// Those fits, on split `number` of a study.
    pub fn outside_fits(&self, split: Split, number: usize) -> Vec<OutsideFit> {
        let (arms, fold) =
            (Vec::from_iter(self.running()), FoldId { split: Some(number), inner: None });
        fits_on(&self.context.problem, self.context.settings.seed, &arms, split, fold)
    }

    /// Runs the arms at `places` on split `number` of a study, and gives each result to `visit`.
    pub fn run(
        &self,
        split: &Split,
        number: usize,
        places: &[usize],
        mut visit: impl FnMut(usize, Result<Scored, Refusal>),
    ) {
        let seed = FoldId { split: Some(number), inner: None }.seed(self.context.settings.seed);
        let arm = |place: usize| (&self.arms[place].0, &self.arms[place].1);
        // Where memory is short, only arms with the same fit share a fold. No result changes.
        let share_a_fold = |a: usize, b: usize| {
            self.splits_with_room > 0 || (arm(a).0.is(arm(b).0) && arm(a).1.trains_as(arm(b).1))
        };
        for places in grouped(places, share_a_fold) {
            let mut fold = Fold::new(&self.context, &split.training, seed);
            fold.moments = SharedMoments::within(self.whole.as_ref(), split, &self.context);
            let arms: Vec<Arm<'_>> = places.iter().copied().map(arm).collect();
            fold.score_each(&arms, &split.test, |among, scored| visit(places[among], scored));
        }
    }
}

impl Fold<'_> {
    /// Fits every arm, and scores the rows `test`, none of which is a training row.
    pub(crate) fn score_each(
        &self,
        arms: &[Arm<'_>],
        test: &[usize],
        mut visit: impl FnMut(usize, Result<Scored, Refusal>),
    ) {
        let out_of_fold = self.out_of_fold(arms);
        self.train_each(arms, |sharing, trained| {
            let shared = trained.and_then(|trained| {
                Ok((Rc::new(trained.scorer.scores(&ProblemRows(test))?), trained))
            });
            for &place in sharing {
                let score = || {
                    let (scores, trained) = shared.clone()?;
                    let out_of_fold = out_of_fold[place].as_ref().map_err(Refusal::clone)?;
                    let (model, method) = arms[place];
                    let (trained, decision) = self.decide(model, method, trained, out_of_fold)?;
                    let (rule, classes) = (&trained.scorer.rule, decision.classes.as_ref());
                    let uncorrected = classes.and_then(|decision| decision.uncorrected());
                    let scored = Scored {
                        is_flagged: None,
                        log_odds: classes.map_or_else(|| rule.log_odds(&scores), |_| None),
                        classes: classes.map(|decision| decision.predict(rule, &scores)),
                        uncorrected_classes: uncorrected
                            .map(|decision| decision.predict(rule, &scores)),
                        scores,
                        cut: decision.cut,
                        probability_at_cut: decision.probability_at_cut(rule),
                        odds_shift: decision.odds_shift,
                        rows: trained.rows,
                        prototypes: trained.scorer.prototypes().map(|all| all.len()),
                        notices: trained.notices,
                    };
                    if is_outside(arms[place]) {
                        self.as_judged_outside(arms[place], scored)
                    } else {
                        Ok(scored)
                    }
                };
                visit(place, score());
            }
        });
    }
}
