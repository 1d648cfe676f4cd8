//! Runs the splits on all threads.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use steelyard_data::{OverBudget, Progress};
use steelyard_pipeline::{Batch, OutsideFit, Remedy, Scored, Splitter};

use super::jobs::{self, SplitJob};
use super::outcome::{Outcome, SplitOutcome};
use super::{defaults, stopping};
use crate::bootstrap::{KeptArm, KeptFit, KeptSplit};
use crate::measure::Measures;
use crate::plan::ArmPlan;
use crate::test_rows::TestRows;
use crate::uncertainty::SplitFacts;
use crate::{ClassPredictions, Error, Finding, LearnedCut, Metric, Problem, Study, Validation};

/// The bootstrap is given whole passes of splits, until they hold about this many test rows.
const BOOTSTRAPPED_ROWS: usize = 50_000;

/// The memory of one arm's figures on one split, of a row that the bootstrap is given, and of one
/// arm's score of that row.
const BYTES_PER_OUTCOME: f64 = 3200.0;
const BYTES_PER_KEPT_ROW: f64 = 40.0;
const BYTES_PER_KEPT_SCORE: f64 = 24.0;

pub(super) struct Runner<'a> {
    pub(super) study: &'a Study,
    pub(super) problem: Problem<'a>,
    pub(super) splitter: Splitter,
    pub(super) plans: Vec<ArmPlan>,
    pub(super) batch: Batch<'a>,
    pub(super) measures: Measures,
    pub(super) validation: Validation,
    pub(super) left_out: Option<Finding>,
    /// For each arm, the earliest split on which it is known to fail. Later ones need not be tried.
    failed_at: Vec<AtomicUsize>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(study: &'a Study, problem: &Problem<'a>) -> Result<Self, Error> {
        study.settings.check(problem)?;
        let splitter = Splitter::new(study.splitting, problem, study.settings.seed)?;
        let (plans, left_out) = defaults::arms(study, problem)?;
        let arms = plans.iter().map(|plan| (plan.model.clone(), plan.method.clone())).collect();
        let result_bytes = bytes_of_results(study, problem, &splitter, plans.len())?;
        let batch = Batch::new(problem, &study.settings, arms, result_bytes)?;
        let mut refusals = batch.refusals().iter().flatten();
        if refusals.clone().count() == plans.len()
            && let Some(refusal) = refusals.find(|refusal| matches!(refusal, Error::Memory(..)))
        {
            return Err(refusal.clone());
        }
        let validation = match (problem.test_rows().is_empty(), problem.times()) {
            (false, _) => Validation::TestSet,
            (true, Some(_)) => Validation::Time,
            (true, None) if problem.splits().is_some_and(|given| given.len() == 1) => {
                Validation::TestSet
            }
            (true, None) => Validation::Random,
        };
        let failed_at = plans.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
        let measures = Measures::new(&study.settings, problem.labels());
        Ok(Self {
            study,
            problem: *problem,
            splitter,
            plans,
            batch,
            measures,
            validation,
            left_out,
            failed_at,
        })
    }

    /// Every split's outcome and, for each arm, why it was stopped, if it was.
    pub(super) fn run(&self) -> Result<(Vec<SplitOutcome>, Vec<Option<String>>), Error> {
        Progress::expect(self.splitter.count() as f64 * self.batch.seconds_per_split());
        let mut outcomes = self.run_splits(0..self.splits_of_all(), &self.runnable())?;
        let stopped = self.stopped(&outcomes);
        let going_on = self.going_on(&stopped);
        for fits in
            outcomes.iter_mut().flat_map(|outcome| &mut outcome.kept).map(|kept| &mut kept.fits)
        {
            fits.iter_mut().for_each(|fit| fit.arms.retain(|arm| going_on.contains(&arm.place)));
            fits.retain(|fit| !fit.arms.is_empty());
        }
        outcomes.extend(self.run_splits(self.splits_of_all()..self.splitter.count(), &going_on)?);
        Ok((outcomes, stopped))
    }

    /// The splits that can be run now, and have no results yet.
    pub(super) fn pending_jobs(&self) -> Result<Vec<SplitJob>, Error> {
        let pending = |numbers: Range<usize>, arms: Vec<usize>| -> Vec<SplitJob> {
            let numbers = numbers.filter(|number| !self.study.finished_jobs.contains_key(number));
            numbers.map(|number| SplitJob { number, arms: arms.clone() }).collect()
        };
        let (first, rest) = (0..self.splits_of_all(), self.splits_of_all()..self.splitter.count());
        let jobs = pending(first.clone(), self.runnable());
        if !jobs.is_empty() || rest.is_empty() {
            return Ok(jobs);
        }
        Ok(pending(rest, self.going_on(&self.stopped(&self.run_splits(first, &self.runnable())?))))
    }

    pub(super) fn run_job(&self, job: &SplitJob) -> Result<Vec<u8>, Error> {
        let runnable = self.runnable();
        if job.number >= self.splitter.count() || job.arms.iter().any(|arm| !runnable.contains(arm))
        {
            return Err(Error::Unsuited("the job is not one of this study's".into()));
        }
        let mut all = Vec::new();
        let keep = |place: usize, scored: Result<Scored, Error>| {
            all.extend(scored.map(|scored| (place, scored)))
        };
        self.batch.run(
            &self.splitter.split(job.number),
            job.number,
            &job.arms,
            &self.study.answers,
            keep,
        );
        jobs::encode(&all)
    }

    fn runnable(&self) -> Vec<usize> {
        (0..self.plans.len()).filter(|&place| self.batch.refusals()[place].is_none()).collect()
    }

    fn going_on(&self, stopped: &[Option<String>]) -> Vec<usize> {
        self.runnable().into_iter().filter(|&place| stopped[place].is_none()).collect()
    }

    /// The number of splits that every arm runs on. Only a large table's default arms may stop.
    fn splits_of_all(&self) -> usize {
        let may_stop = self.study.models.is_empty()
            && self.study.methods.is_empty()
            && self.validation == Validation::Random
            && defaults::is_large(&self.problem);
        if may_stop {
            self.splitter.count().min(stopping::FIRST_SPLITS)
        } else {
            self.splitter.count()
        }
    }

    fn stopped(&self, first: &[SplitOutcome]) -> Vec<Option<String>> {
        if first.len() == self.splitter.count() {
            return vec![None; self.plans.len()];
        }
        let tested = self.problem.rows_of_classes(&self.splitter.split(0).test);
        let rarest = tested.iter().map(Vec::len).filter(|&rows| rows > 0).min().unwrap_or(1);
        stopping::reasons(&self.plans, first, self.measures.judged_on(), rarest as f64)
    }

    fn run_splits(
        &self,
        numbers: Range<usize>,
        places: &[usize],
    ) -> Result<Vec<SplitOutcome>, Error> {
        let taken = AtomicUsize::new(numbers.start);
        let seconds = self.batch.seconds_per_split();
        let work = |_| {
            let next = std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
            let run = |number: usize| {
                (number, Progress::task(seconds, || self.run_split(number, places)))
            };
            next.take_while(|&number| number < numbers.end).map(run).collect::<Vec<_>>()
        };
        let workers = self.batch.splits_at_once().min(rayon::current_num_threads());
        let mut outcomes: Vec<_> =
            (0..workers).into_par_iter().with_max_len(1).flat_map_iter(work).collect();
        outcomes.sort_unstable_by_key(|(number, _)| *number);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }

    pub(super) fn outside_fits(&self) -> Vec<OutsideFit> {
        let numbers = (0..self.splitter.count()).filter(|_| self.batch.has_outside_fits());
        numbers
            .flat_map(|number| self.batch.outside_fits(self.splitter.split(number), number))
            .collect()
    }

    fn bootstrapped_splits(&self) -> usize {
        let passes = (BOOTSTRAPPED_ROWS / self.problem.labels().rows()).max(1);
        passes * self.splitter.one_pass()
    }

    fn run_split(&self, number: usize, places: &[usize]) -> Result<SplitOutcome, Error> {
        let split = self.splitter.split(number);
        let test = TestRows::new(&self.problem, split.test.clone());
        let mut places = places.to_vec();
        places.retain(|&place| self.failed_at[place].load(Ordering::Relaxed) >= number);
        let is_kept = number < self.bootstrapped_splits();

        let mut arms: Vec<_> = self.plans.iter().map(|_| None).collect();
        let mut fits: Vec<(Rc<Vec<f64>>, Vec<KeptArm>)> = Vec::new();
        let mut visit = |place: usize, scored: Result<Scored, Error>| {
            let outcome = scored.and_then(|scored| {
                let outcome = self.judge(&test, &scored, number)?;
                if is_kept {
                    self.keep(&mut fits, place, scored);
                }
                Ok(outcome)
            });
            if outcome.is_err() {
                self.failed_at[place].fetch_min(number, Ordering::Relaxed);
            }
            arms[place] = Some(outcome);
        };
        for (place, scored) in self
            .study
            .finished_jobs
            .get(&number)
            .map_or(Ok(Vec::new()), |bytes| jobs::decode(bytes))?
        {
            if let Some(index) = places.iter().position(|&wanted| wanted == place) {
                visit(places.remove(index), Ok(scored));
            }
        }
        if !places.is_empty() {
            self.batch.run(&split, number, &places, &self.study.answers, visit);
        }

        let fits = fits
            .into_iter()
            .map(|(scores, arms)| KeptFit { scores: Rc::unwrap_or_clone(scores), arms });
        Ok(SplitOutcome {
            facts: SplitFacts {
                test_over_train: split.test.len() as f64 / split.training.len() as f64,
                test_hash: self.problem.groups().map(|_| hash(&split.test)),
            },
            arms,
            kept: is_kept.then(|| KeptSplit { test, fits: fits.collect() }),
        })
    }

    fn judge(&self, test: &TestRows, scored: &Scored, number: usize) -> Result<Outcome, Error> {
        if let Some(predictions) = &scored.classes {
            return self.judge_classes(test, scored, predictions);
        }
        let mut values = test.judge_scores(scored, self.measures)?;
        let mut uncorrected = Vec::new();
        if let Some(log_odds) = &scored.log_odds {
            let mut losses = test.judge_probabilities(log_odds, self.measures)?;
            if scored.odds_shift != 0.0 {
                let corrected =
                    test.judge_probabilities(&shifted(log_odds, scored.odds_shift), self.measures)?;
                uncorrected = std::mem::replace(&mut losses, corrected);
            }
            values.extend(losses);
        }
        let is_shown = self.study.keep_scores && number < self.splitter.one_pass();
        let held_out = is_shown.then(|| test.held_out(scored));
        let cut = Some(LearnedCut { score: scored.cut, probability: scored.probability_at_cut });
        Ok(Outcome {
            values,
            uncorrected,
            held_out,
            cut,
            classes: None,
            rows: scored.rows,
            prototypes: scored.prototypes,
            notices: scored.notices.clone(),
        })
    }

    fn judge_classes(
        &self,
        test: &TestRows,
        scored: &Scored,
        predictions: &ClassPredictions,
    ) -> Result<Outcome, Error> {
        let judged = test.truth().judge(predictions)?;
        let value = |metric: Metric| (metric, judged.value(metric, self.problem.costs()));
        let values = self
            .measures
            .of_scores()
            .into_iter()
            .map(value)
            .chain(test.truth().losses(predictions))
            .collect();
        let uncorrected = scored
            .uncorrected_classes
            .iter()
            .flat_map(|before| test.truth().losses(before))
            .collect();
        let notices = scored.notices.clone();
        Ok(Outcome {
            values,
            uncorrected,
            held_out: None,
            cut: None,
            classes: Some(judged),
            rows: scored.rows,
            prototypes: scored.prototypes,
            notices,
        })
    }

    fn keep(&self, fits: &mut Vec<(Rc<Vec<f64>>, Vec<KeptArm>)>, place: usize, scored: Scored) {
        let needs_odds =
            self.validation != Validation::Random || self.measures.judged_on() == Metric::Brier;
        let log_odds =
            scored.log_odds.filter(|_| needs_odds).map(|odds| shifted(&odds, scored.odds_shift));
        let arm = KeptArm { place, cut: scored.cut, log_odds, classes: scored.classes };
        match fits.iter_mut().find(|(scores, _)| Rc::ptr_eq(scores, &scored.scores)) {
            Some((_, arms)) => arms.push(arm),
            None => fits.push((scored.scores, vec![arm])),
        }
    }
}

/// The memory that the results of so many `arms` will take.
fn bytes_of_results(
    study: &Study,
    problem: &Problem<'_>,
    splitter: &Splitter,
    arms: usize,
) -> Result<f64, Error> {
    let scores = problem.labels().scores_per_row() as f64;
    let of_outcome = BYTES_PER_OUTCOME + 8.0 * scores * (scores + 8.0);
    let of_splits = (splitter.count() * arms) as f64 * of_outcome;
    let allowed = study.settings.max_memory.unwrap_or(u64::MAX);
    let what = || format!("keeping the results of {} splits", splitter.count());
    OverBudget::check(of_splits, allowed, what)
        .map_err(|excess| Error::Memory(excess, Remedy::FewerRepeats))?;

    let rows = problem.labels().rows();
    let kept_rows = rows.max(BOOTSTRAPPED_ROWS.min(rows * splitter.count() / splitter.one_pass()));
    let of_row = BYTES_PER_KEPT_ROW + BYTES_PER_KEPT_SCORE * scores * arms as f64;
    Ok(of_splits + kept_rows as f64 * of_row)
}

fn shifted(log_odds: &[f64], shift: f64) -> Vec<f64> {
    log_odds.iter().map(|odds| odds + shift).collect()
}

fn hash(rows: &[usize]) -> u64 {
    let mut hasher = DefaultHasher::new();
    rows.hash(&mut hasher);
    hasher.finish()
}
