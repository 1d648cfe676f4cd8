//! The driver: it calls the five stages in order, on one set of training rows.
//!
//! A stage reads what the one before it gives, and knows nothing of later ones or of the driver.
//! Stages 1 and 2 compute each matrix at first need, so that all arms share it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use steelyard_data::{Progress, Seed};
use steelyard_model::parts::Decision;

use crate::calibration::OutOfFold;
use crate::decision::decide;
use crate::derived::Derived;
use crate::encoder::EncodedTable;
use crate::estimate::{Assume, MemoryEstimate, work};
use crate::models::{SharedMoments, SharedWork, Trained, Training, train};
use crate::outside::ask;
use crate::representation::{ProblemRows, represent};
use crate::resampler::{Effect, Samples};
use crate::settings::Context;
use crate::spec::{Arm, Fitter, Recipe, by_fit, by_recipe};
use crate::{Answer, Answers, Error, FoldId, Splitter};

/// Training rows, with the work that their arms share.
pub(crate) struct Fold<'a> {
    context: &'a Context<'a>,
    id: FoldId,
    pub(crate) samples: Samples<'a>,
    shared: SharedWork<'a>,
}

/// A fitted model with its scores of some test rows.
#[derive(Clone)]
pub(crate) struct Tested<'a> {
    pub(crate) trained: Trained<'a>,
    pub(crate) scores: Rc<Vec<f64>>,
    /// Where the scores come from, if the model is from outside.
    pub(crate) answer: Option<Arc<Answer>>,
}

impl<'a> Fold<'a> {
    /// Stages 1 and 2: encodes and represents. `training` are distinct rows in ascending order.
    pub(crate) fn new(context: &'a Context<'a>, training: &'a [usize], id: FoldId) -> Self {
        let seed = id.seed(context.settings.seed);
        let table = EncodedTable::of(context, training);
        let representation = represent(context, training, table, seed);
        let samples = Samples::new(representation, seed);
        let original = samples.original.clone();
        let shared = SharedWork {
            seed,
            original,
            moments: SharedMoments::default(),
            boost_sizes: RefCell::default(),
        };
        Self { context, id, samples, shared }
    }

    pub(crate) fn with_moments(mut self, moments: SharedMoments<'a>) -> Self {
        self.shared.moments = moments;
        self
    }

    /// Stage 3: resamples. There is one set of rows, or one for each fit of a bag.
    pub(crate) fn resample(&self, recipe: &Recipe) -> Result<Vec<Training<'_, 'a>>, Error> {
        let training = |sample, seed: Seed| {
            let plain = Training::new(&self.shared, sample, seed);
            if recipe.weight { plain.balanced() } else { plain }
        };
        let mut trainings = vec![training(self.samples.after(&recipe.steps)?, self.shared.seed)];
        for member in 1..recipe.fits {
            let seed = self.shared.seed.named("bag").numbered(member);
            trainings.push(training(self.samples.redrawn(&recipe.steps, seed)?, seed));
        }
        Ok(trainings)
    }

    /// Stage 4: fits the model, and scores the rows `test`.
    fn fit(
        &self,
        arm: Arm<'_>,
        trainings: &[Training<'_, 'a>],
        answers: &Answers,
        test: &[usize],
    ) -> Result<Tested<'a>, Error> {
        let answer = if arm.is_fitted_by_caller() {
            answers.of(arm, self.id)?
        } else if let Fitter::Learner(learner) = &arm.model.fitter {
            Arc::new(ask(&**learner, trainings, test)?)
        } else {
            self.check_memory(arm, trainings)?;
            let trained = train(&arm.model.estimator, trainings)?;
            let scores = if test.is_empty() {
                Vec::new()
            } else {
                trained.scorer.scores(&ProblemRows(test))?
            };
            return Ok(Tested { trained, scores: Rc::new(scores), answer: None });
        };
        Ok(Tested {
            trained: answer.trained(arm.model, &self.samples.original)?,
            scores: Rc::new(answer.scores.clone()),
            answer: Some(answer),
        })
    }

    /// Stages 3 and 4 for many arms. `visit` gets the indices of the arms that share each fit.
    ///
    /// It goes recipe by recipe, so that a sample serves every model and is then dropped.
    fn fit_each(
        &self,
        arms: &[Arm<'_>],
        answers: &Answers,
        test: &[usize],
        mut visit: impl FnMut(&[usize], Result<Tested<'a>, Error>),
    ) {
        let (outside, own): (Vec<usize>, Vec<usize>) =
            (0..arms.len()).partition(|&index| arms[index].is_fitted_by_caller());
        for same_fit in by_fit(arms, outside) {
            visit(&same_fit, self.fit(arms[same_fit[0]], &[], answers, test));
        }
        for same_recipe in by_recipe(arms, own) {
            let recipe = &arms[same_recipe[0]].method.recipe;
            let seconds = work::of_sampling(self.context, recipe);
            let trainings = Progress::subtask(seconds, || self.resample(recipe));
            for same_fit in by_fit(arms, same_recipe) {
                let arm = arms[same_fit[0]];
                let seconds = match test {
                    [] => work::of_fitting(self.context, arm.model, recipe),
                    _ => work::of_fitting_and_testing(self.context, arm.model, recipe),
                };
                let tested = Progress::subtask(seconds, || match &trainings {
                    Ok(trainings) => self.fit(arm, trainings, answers, test),
                    Err(error) => Err(error.clone()),
                });
                visit(&same_fit, tested);
            }
            self.samples.forget_large_ones();
        }
    }

    /// Stages 3 to 5 for many arms. `visit` gets each arm's index, and its fit with its decision.
    /// None of `test` may be a training row.
    pub(crate) fn run(
        &self,
        arms: &[Arm<'_>],
        answers: &Answers,
        test: &[usize],
        mut visit: impl FnMut(usize, Result<(Tested<'a>, Decision), Error>),
    ) {
        // The inner folds go first, so that they are not held beside the fits on all the rows.
        let out_of_fold = self.out_of_fold(arms, answers);
        self.fit_each(arms, answers, test, |sharing, tested| {
            for &index in sharing {
                let decided = tested.clone().and_then(|tested| {
                    let out_of_fold = out_of_fold[index].as_ref().map_err(Error::clone)?;
                    let shares = self.samples.original.log_prior();
                    let (trained, decision) =
                        decide(self.context, arms[index], shares, tested.trained, out_of_fold)?;
                    Ok((Tested { trained, ..tested }, decision))
                });
                visit(index, decided);
            }
        });
    }

    /// Each arm's scores in inner folds, where stages 1 to 4 run anew, so that only real and unseen
    /// rows are scored. They are empty for an arm that does not need them.
    fn out_of_fold(&self, arms: &[Arm<'_>], answers: &Answers) -> Vec<Result<OutOfFold, Error>> {
        let mut found = vec![Ok(OutOfFold::default()); arms.len()];
        let mut wanted: Vec<usize> = (0..arms.len()).collect();
        wanted.retain(|&index| arms[index].needs_inner_folds(self.context));
        if wanted.is_empty() {
            return found;
        }
        let problem = &self.context.problem;
        let seed = self.id.seed_of_inner_folds(self.context.settings.seed);
        let splitter =
            match Splitter::inner(problem, self.samples.original.objects().training, seed) {
                Ok(splitter) => splitter,
                Err(error) => {
                    wanted.iter().for_each(|&index| found[index] = Err(error.clone()));
                    return found;
                }
            };
        for number in 0..splitter.count() {
            wanted.retain(|&index| found[index].is_ok());
            let wanted_arms: Vec<Arm<'_>> = wanted.iter().map(|&index| arms[index]).collect();
            let split = splitter.split(number);
            let id = FoldId { inner: Some(number), ..self.id };
            let derived = match Derived::learn(self.context, &split.training, id) {
                Ok(derived) => derived,
                Err(error) => return vec![Err(error); arms.len()],
            };
            let context = derived.within(self.context);
            let inner = Fold::new(&context, &split.training, id);
            inner.fit_each(&wanted_arms, answers, &split.test, |sharing, tested| {
                for &among_wanted in sharing {
                    match (&mut found[wanted[among_wanted]], &tested) {
                        (Ok(so_far), Ok(tested)) => {
                            so_far.extend(problem, &split.test, &tested.scores)
                        }
                        (slot, Err(error)) => *slot = Err(error.clone()),
                        (Err(_), Ok(_)) => {}
                    }
                }
            });
        }
        found
    }

    /// How much a selector leaves is known only once it has run, so memory is checked again.
    fn check_memory(&self, arm: Arm<'_>, trainings: &[Training<'_, 'a>]) -> Result<(), Error> {
        let recipe = &arm.method.recipe;
        if !recipe.effects().any(Effect::selects) {
            return Ok(());
        }
        for sample in trainings.iter().map(|training| &training.sample) {
            let prototypes = sample.representation.prototypes().map(<[_]>::len);
            let left = Assume::Left { rows: sample.distinct_count(), prototypes };
            MemoryEstimate::of(self.context, Some(arm.model), recipe, left).check(self.context)?;
        }
        Ok(())
    }
}
