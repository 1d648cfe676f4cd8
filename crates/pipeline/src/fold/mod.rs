//! The stages in order, on one set of training rows. What several arms need is computed once.

mod moments;
mod view;

use std::cell::RefCell;
use std::rc::Rc;

use steelyard_data::{Interrupt, Progress, Seed};

pub(crate) use self::moments::{SharedMoments, WholeMoments};
pub(crate) use self::view::{ProblemRows, View};
use crate::decision::OutOfFold;
use crate::memory::MemoryEstimate;
use crate::models::{Fit, Training};
use crate::outside::{FoldId, inner_seed, is_outside};
use crate::plan::Assume;
use crate::priors::LogPrior;
use crate::representation::represent;
use crate::resampler::{Effect, Sample};
use crate::scorer::{Rule, Scorer};
use crate::settings::Context;
use crate::spec::{Recipe, Step};
use crate::split::Splitter;
use crate::{Method, Model, Notice, Refusal, work};

/// A model with a method.
pub(crate) type Arm<'m> = (&'m Model, &'m Method);

/// Training rows, with the samples drawn from them so far.
pub(crate) struct Fold<'a> {
    pub(crate) context: &'a Context<'a>,
    pub(crate) seed: Seed,
    /// The training rows as they are.
    pub(crate) original: Rc<Sample<'a>>,
    pub(crate) moments: SharedMoments<'a>,
    /// Samples by the steps that drew them, so that chains share their first steps.
    samples: RefCell<Vec<(Vec<Step>, Drawn<'a>)>>,
}

type Drawn<'a> = Result<Rc<Sample<'a>>, Refusal>;

/// A fitted model, before its cut is chosen.
#[derive(Clone)]
pub(crate) struct Trained<'a> {
    pub(crate) scorer: Scorer<View<'a>>,
    /// The prior that its probabilities assume.
    pub(crate) assumed: LogPrior,
    /// What to add to its log-odds to undo the weights and the steps that ignore the features.
    pub(crate) correction: LogPrior,
    /// For many classes: what to add to its log-odds for the highest to be the model's own choice.
    pub(crate) own_offsets: LogPrior,
    /// The real training rows that it was fitted on; of a bag, those of its first fit.
    pub(crate) rows: usize,
    pub(crate) notices: Vec<Notice>,
}

impl<'a> Fold<'a> {
    /// `training` must be distinct rows of the problem, in ascending order.
    pub(crate) fn new(context: &'a Context<'a>, training: &'a [usize], seed: Seed) -> Self {
        let original = Rc::new(Sample::new(represent(context, training, seed)));
        let (moments, samples) = Default::default();
        Self { context, seed, original, moments, samples }
    }

    /// The one fold of `fit` and `resample`.
    pub(crate) fn single(context: &'a Context<'a>, training: &'a [usize]) -> Self {
        Self::new(context, training, FoldId::default().seed(context.settings.seed))
    }

    /// The training rows after some steps.
    pub(crate) fn sample(&self, steps: &[Step]) -> Drawn<'a> {
        let Some((last, earlier)) = steps.split_last() else { return Ok(self.original.clone()) };
        if let Some((_, drawn)) = self.samples.borrow().iter().find(|(known, _)| known == steps) {
            return drawn.clone();
        }
        let seed = self.seed.named("step").numbered(earlier.len());
        let drawn =
            self.sample(earlier).and_then(|sample| sample.after(&*last.0, seed)).map(Rc::new);
        self.samples.borrow_mut().push((steps.to_vec(), drawn.clone()));
        drawn
    }

    /// What a model is given under a recipe: one set of rows, or one for each fit of a bag.
    pub(crate) fn trainings(&self, recipe: &Recipe) -> Result<Vec<Training<'_, 'a>>, Refusal> {
        let mut trainings =
            vec![Training::new(self, self.sample(&recipe.steps)?, recipe, self.seed)];
        for member in 1..recipe.fits {
            let (seed, mut sample) =
                (self.seed.named("bag").numbered(member), self.original.clone());
            for (place, step) in recipe.steps.iter().enumerate() {
                sample = Rc::new(sample.after(&*step.0, seed.named("step").numbered(place))?);
            }
            trainings.push(Training::new(self, sample, recipe, seed));
        }
        Ok(trainings)
    }

    pub(crate) fn train(&self, (model, method): Arm<'_>) -> Result<Trained<'a>, Refusal> {
        if is_outside((model, method)) {
            return self.trained_outside((model, method));
        }
        let (context, recipe) = (self.context, &method.recipe);
        let trainings =
            Progress::subtask(work::of_sampling(context, recipe), || self.trainings(recipe))?;
        Progress::subtask(work::of_fitting(context, model, recipe), || {
            self.train_on(&trainings, model, recipe)
        })
    }

    /// Fits each model once for each recipe, and gives `visit` the places of the arms that share
    /// that fit. It goes recipe by recipe, so that a sample serves every model and is then dropped.
    pub(crate) fn train_each(
        &self,
        arms: &[Arm<'_>],
        mut visit: impl FnMut(&[usize], Result<Trained<'a>, Refusal>),
    ) {
        let (outside, own): (Vec<usize>, Vec<usize>) =
            (0..arms.len()).partition(|&place| is_outside(arms[place]));
        for place in outside {
            visit(&[place], self.trained_outside(arms[place]));
        }
        for same_recipe in grouped(&own, |a, b| arms[a].1.trains_as(arms[b].1)) {
            let recipe = &arms[same_recipe[0]].1.recipe;
            let sampling = work::of_sampling(self.context, recipe);
            let trainings = Progress::subtask(sampling, || self.trainings(recipe));
            for same_fit in grouped(&same_recipe, |a, b| arms[a].0.is(arms[b].0)) {
                let trainings = trainings.as_deref().map_err(Refusal::clone);
                let model = arms[same_fit[0]].0;
                Progress::subtask(
                    work::of_fitting_and_testing(self.context, model, recipe),
                    || {
                        visit(
                            &same_fit,
                            trainings.and_then(|all| self.train_on(all, model, recipe)),
                        );
                    },
                );
            }
            self.forget_large_samples();
        }
    }

    fn train_on(
        &self,
        trainings: &[Training<'_, 'a>],
        model: &Model,
        recipe: &Recipe,
    ) -> Result<Trained<'a>, Refusal> {
        let train = |training: &Training<'_, 'a>| {
            Interrupt::checkpoint();
            let sample = &training.sample;
            if recipe.effects().any(Effect::selects) {
                let prototypes = sample.representation.prototypes().map(<[_]>::len);
                let left = Assume::Left { rows: sample.distinct_count(), prototypes };
                MemoryEstimate::of(self.context, Some(model), recipe, left).check(self.context)?;
            }
            let Fit { scorer, notices } = training.fit(&*model.estimator)?;
            let width = self.context.problem.scores_per_row();

            let (assumed, correction) = match model.capabilities().prior {
                Some(prior) => (LogPrior::of_positives(prior), LogPrior::even(width)),
                None => (training.log_prior(), training.correction()),
            };
            let own_offsets = match &scorer.rule {
                // Such a model balances the classes. Least squares can mask one that lies between
                // two others, which its probabilities make up for; two classes need no such help.
                Rule::Softmax { .. } if width > 2 => -assumed.clone(),
                Rule::Softmax { map, .. } => -LogPrior(map.intercepts.clone()),
                _ => LogPrior::even(width),
            };
            Ok::<_, Refusal>(Trained {
                scorer,
                assumed,
                correction,
                own_offsets,
                rows: sample.real_count(),
                notices: [sample.notices.clone(), notices].concat(),
            })
        };
        let mut fits = Vec::new();
        for (done, training) in trainings.iter().enumerate() {
            fits.push(Progress::part(1.0 / (trainings.len() - done) as f64, || train(training))?);
        }
        Ok(if fits.len() == 1 { fits.remove(0) } else { averaged(fits) })
    }

    /// Samples that share the fold's representation hold only lists of rows, and are kept.
    fn forget_large_samples(&self) {
        let has_own_matrices = |sample: &Rc<Sample<'a>>| {
            !Rc::ptr_eq(&sample.representation, &self.original.representation)
        };
        self.samples.borrow_mut().retain(|(_, drawn)| !drawn.as_ref().is_ok_and(has_own_matrices));
    }

    /// Each arm's scores in inner folds, where the whole pipeline is fitted anew, so that only real
    /// and unseen rows are scored. They are empty for an arm that does not need them.
    pub(crate) fn out_of_fold(&self, arms: &[Arm<'_>]) -> Vec<Result<OutOfFold, Refusal>> {
        let mut found = vec![Ok(OutOfFold::default()); arms.len()];
        let mut places: Vec<usize> = (0..arms.len()).collect();
        places.retain(|&place| arms[place].1.needs_inner_folds());
        if places.is_empty() {
            return found;
        }
        let (problem, seed) = (&self.context.problem, inner_seed(self.seed));
        let splitter = match Splitter::inner(problem, self.original.objects().training, seed) {
            Ok(splitter) => splitter,
            Err(refusal) => {
                places.iter().for_each(|&place| found[place] = Err(refusal.clone()));
                return found;
            }
        };
        for number in 0..splitter.count() {
            places.retain(|&place| found[place].is_ok());
            let wanted: Vec<Arm<'_>> = places.iter().map(|&place| arms[place]).collect();
            let split = splitter.split(number);
            let inner = Fold::new(self.context, &split.training, seed.numbered(number));
            inner.train_each(&wanted, |sharing, trained| {
                let scores =
                    trained.and_then(|trained| trained.scorer.scores(&ProblemRows(&split.test)));
                for place in sharing.iter().map(|&among_wanted| places[among_wanted]) {
                    match (&mut found[place], &scores) {
                        (Ok(so_far), Ok(scores)) => self.append(so_far, &split.test, scores),
                        (slot, Err(refusal)) => *slot = Err(refusal.clone()),
                        (Err(_), Ok(_)) => {}
                    }
                }
            });
        }
        found
    }

    fn append(&self, out_of_fold: &mut OutOfFold, rows: &[usize], scores: &[f64]) {
        let problem = &self.context.problem;
        out_of_fold.scores.extend(scores);
        out_of_fold.classes.extend(rows.iter().map(|&row| problem.class_of(row)));
        if let Some(weights) = problem.weights {
            out_of_fold
                .weights
                .get_or_insert_default()
                .extend(rows.iter().map(|&row| weights[row]));
        }
    }
}

/// The mean of a bag's fits, of which there is at least one.
fn averaged(fits: Vec<Trained<'_>>) -> Trained<'_> {
    let mean = |of: fn(&Trained<'_>) -> f64| fits.iter().map(of).sum::<f64>() / fits.len() as f64;
    // Members are averaged as log-odds, so a cut that is not at even odds is averaged so too.
    let cut = mean(|fit| match &fit.scorer.rule {
        Rule::Calibrated { rule, line } => line.log_odds(rule.own_cut()),
        _ => 0.0,
    });
    let assumed = LogPrior::mean(&Vec::from_iter(fits.iter().map(|fit| &fit.assumed)));
    let correction = LogPrior::mean(&Vec::from_iter(fits.iter().map(|fit| &fit.correction)));
    let own_offsets = LogPrior::mean(&Vec::from_iter(fits.iter().map(|fit| &fit.own_offsets)));
    let (input, notices) = (fits[0].scorer.input.clone(), fits[0].notices.clone());
    let rows = fits[0].rows;
    let members = fits.into_iter().map(|fit| fit.scorer).collect();
    Trained {
        scorer: Scorer { input, rule: Rule::Mean { members, cut } },
        assumed,
        correction,
        own_offsets,
        rows,
        notices,
    }
}

/// The places in groups of like ones, in the order of their first members.
pub(crate) fn grouped(
    places: &[usize],
    are_alike: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for &place in places {
        match groups.iter_mut().find(|group| are_alike(group[0], place)) {
            Some(group) => group.push(place),
            None => groups.push(vec![place]),
        }
    }
    groups
}
