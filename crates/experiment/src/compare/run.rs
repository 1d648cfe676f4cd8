use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use steelyard_data::Seed;
use steelyard_linalg::{Moments, WeightedRows};
use steelyard_metrics::{Confusion, ProbabilityLoss, Ranking, Undefined, probability};

use crate::fold::{Fold, Scored};
use crate::memory::Need;
use crate::settings::Context;
use crate::spec::{Cut, check_pair};
use crate::split::Splitter;
use crate::{Error, HeldOut, Method, Metric, Model, Problem, Space, Study};

pub(super) type Values = Vec<(Metric, Result<f64, Undefined>)>;

/// One arm on one split.
pub(super) struct Outcome {
    pub(super) values: Values,
    pub(super) uncorrected: Values,
    pub(super) held_out: Option<HeldOut>,
    pub(super) notices: Vec<String>,
}

/// Every arm on one split; `None` for an arm that was not tried.
pub(super) struct SplitOutcome {
    pub(super) test_over_train: f64,
    pub(super) arms: Vec<Option<Result<Outcome, Error>>>,
}

pub(super) struct Plan {
    /// The model's place in the list.
    pub(super) group: usize,
    /// The method's place in that model's list.
    turn: usize,
    pub(super) model: Model,
    pub(super) method: Method,
    /// Why it is not run.
    pub(super) refusal: Option<Error>,
    /// The earliest split on which it is known to fail. Later ones need not be tried.
    failed_at: AtomicUsize,
}

pub(super) struct Runner<'a> {
    pub(super) study: &'a Study,
    pub(super) context: Context<'a>,
    pub(super) splitter: Splitter,
    pub(super) plans: Vec<Plan>,
    /// Each class's moments over all rows, where training moments can be derived from them.
    whole: Option<[Moments; 2]>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(study: &'a Study, problem: &Problem<'a>) -> Result<Self, Error> {
        let context = study.settings.on(problem)?;
        let splitter = Splitter::new(study.splitting, problem, study.settings.seed)?;
        let mut plans = Vec::new();
        for (group, (model, methods)) in study.arms(problem)?.into_iter().enumerate() {
            for (turn, method) in methods.into_iter().enumerate() {
                let fits = || Need::of(&context, Some(&model), &method, true).check(&context);
                let refusal = check_pair(&model, &method, problem).and_then(|()| fits()).err();
                let (model, failed_at) = (model.clone(), AtomicUsize::new(usize::MAX));
                plans.push(Plan { group, turn, model, method, refusal, failed_at });
            }
        }
        let mut refusals = plans.iter().flat_map(|plan| &plan.refusal);
        if refusals.clone().count() == plans.len()
            && let Some(error) = refusals.find(|error| matches!(error, Error::Memory { .. }))
        {
            return Err(error.clone());
        }

        // Imputed values and seen categories differ from split to split, so only plain tables do.
        let plain = problem.features().filter(|table| table.is_plain());
        let wanted = context.space == Space::Features
            && plans.iter().any(|plan| plan.refusal.is_none() && plan.model.uses_moments());
        let mut whole = None;
        if let Some(table) = plain.filter(|_| wanted) {
            let of = |rows: &[usize]| WeightedRows::new(table.cells(), rows, None).map(Moments::of);
            let [positives, negatives] = problem.by_class(&problem.all_rows());
            whole = Some([of(&positives)?, of(&negatives)?]);
        }
        Ok(Self { study, context, splitter, plans, whole })
    }

    /// As many splits run at once as there are threads, or as fit in memory.
    fn workers(&self) -> usize {
        let need = |plan: &Plan| {
            // An inner fold is held beside its outer one.
            let folds = if plan.method.cut == Cut::Tuned { 2.0 } else { 1.0 };
            folds * Need::of(&self.context, Some(&plan.model), &plan.method, false).bytes
        };
        let running = self.plans.iter().filter(|plan| plan.refusal.is_none());
        let largest = running.map(need).fold(1.0, f64::max);
        let allowed = self.context.settings.max_memory.unwrap_or(u64::MAX) as f64;
        ((allowed / largest) as usize).clamp(1, rayon::current_num_threads())
    }

    pub(super) fn run(&self, progress: &(dyn Fn(usize, usize) + Sync)) -> Vec<SplitOutcome> {
        let (count, taken, done) =
            (self.splitter.count(), AtomicUsize::new(0), AtomicUsize::new(0));
        progress(0, count);
        let work = |_| {
            let numbers = std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
            let run = |number: usize| {
                let outcome = self.run_split(number);
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, count);
                (number, outcome)
            };
            numbers.take_while(|&number| number < count).map(run).collect::<Vec<_>>()
        };
        let workers = (0..self.workers()).into_par_iter().with_max_len(1);
        let mut outcomes: Vec<_> = workers.flat_map_iter(work).collect();
        outcomes.sort_unstable_by_key(|(number, _)| *number);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }

    fn run_split(&self, number: usize) -> SplitOutcome {
        let split = self.splitter.split(number);
        let seed = Seed::new(self.context.settings.seed).named("fold").numbered(number);
        let fold = Fold::new(&self.context, &split.training, seed)
            .within(self.whole.as_ref(), &split.test);
        let labels = self.context.problem.labels.is_positive();
        let truth: Vec<bool> = split.test.iter().map(|&row| labels[row]).collect();
        let keep = self.study.keep_scores && number < self.splitter.one_pass();

        let mut arms: Vec<_> = self.plans.iter().map(|_| None).collect();
        // Methods that only move the cut share one fit.
        let mut as_they_are: Vec<Option<Scored>> = self.plans.iter().map(|_| None).collect();
        // Method by method, so that each sample serves every model and can then be dropped.
        for turn in 0..=self.plans.iter().map(|plan| plan.turn).max().unwrap_or(0) {
            for (plan, arm) in self.plans.iter().zip(&mut arms) {
                let is_lost = plan.failed_at.load(Ordering::Relaxed) < number;
                if plan.turn != turn || plan.refusal.is_some() || is_lost {
                    continue;
                }
                let mut own = None;
                let slot =
                    if plan.method.only_cuts() { &mut as_they_are[plan.group] } else { &mut own };
                let mut run = || {
                    let scored = match slot {
                        Some(scored) => scored,
                        None => slot.insert(fold.score(&plan.model, &plan.method, &split.test)?),
                    };
                    self.judge(&fold, plan, scored, &truth, keep)
                };
                if arm.insert(run()).is_err() {
                    plan.failed_at.fetch_min(number, Ordering::Relaxed);
                }
            }
            fold.release();
        }
        SplitOutcome {
            test_over_train: split.test.len() as f64 / split.training.len() as f64,
            arms,
        }
    }

    fn judge(
        &self,
        fold: &Fold<'_>,
        plan: &Plan,
        Scored { learned, scores }: &Scored,
        truth: &[bool],
        keep: bool,
    ) -> Result<Outcome, Error> {
        let settings = &self.context.settings;
        let decision = fold.decide(&plan.model, &plan.method, learned)?;
        let ranking = Ranking::new(scores, truth)?;
        let counts = Confusion::at_cut(scores, truth, decision.cut)?;
        let mut values = vec![
            (Metric::Auc, ranking.auc()),
            (Metric::AveragePrecision, ranking.average_precision()),
        ];
        values.extend(Metric::of_decisions(&counts));
        values.extend(settings.cost.map(|cost| (Metric::Cost, counts.cost(cost))));

        let mut held_out = keep.then(|| HeldOut {
            is_positive: truth.to_vec(),
            scores: scores.clone(),
            ..HeldOut::default()
        });
        let mut uncorrected = Vec::new();
        if let Some(mut log_odds) = learned.log_odds(scores) {
            let losses = |log_odds: &[f64]| {
                ProbabilityLoss::from_log_odds(log_odds, truth).map(|loss| {
                    let share = settings.prevalence;
                    [(Metric::Brier, loss.brier(share)), (Metric::LogLoss, loss.log_loss(share))]
                })
            };
            let chances = |log_odds: &[f64]| log_odds.iter().copied().map(probability).collect();
            if decision.odds_shift != 0.0 {
                uncorrected.extend(losses(&log_odds)?);
                held_out.iter_mut().for_each(|kept| kept.uncorrected = chances(&log_odds));
                log_odds.iter_mut().for_each(|odds| *odds += decision.odds_shift);
            }
            values.extend(losses(&log_odds)?);
            held_out.iter_mut().for_each(|kept| kept.probabilities = chances(&log_odds));
        }
        Ok(Outcome { values, uncorrected, held_out, notices: learned.notices.clone() })
    }
}
