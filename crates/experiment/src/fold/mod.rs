//! The pipeline on one set of training rows. What several arms need is computed once.

mod cut;
mod learn;
mod messages;
mod rounds;
mod sample;
mod select;
mod world;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use steelyard_data::Seed;
use steelyard_linalg::Moments;

pub(crate) use self::cut::Decision;
pub(crate) use self::learn::{Learned, Rule, Scored};
pub(crate) use self::sample::Sample;
pub(crate) use self::world::World;
use crate::settings::Context;
use crate::spec::Step;
use crate::{Error, Method};

/// Training rows, with the samples drawn from them so far.
pub(crate) struct Fold<'a> {
    pub(crate) context: &'a Context<'a>,
    training: &'a [usize],
    seed: Seed,
    /// The training rows as they are.
    untouched: Rc<Sample<'a>>,
    samples: RefCell<Vec<Drawn<'a>>>,
    /// Each class's moments over all rows, and the rows that are not for training.
    whole: Option<(&'a [Moments; 2], &'a [usize])>,
    moments: [OnceCell<Result<Moments, Error>>; 2],
}

type Drawn<'a> = (Vec<Step>, Result<Rc<Sample<'a>>, Error>);

impl<'a> Fold<'a> {
    /// `training` must be distinct rows of the problem, in ascending order.
    pub(crate) fn new(context: &'a Context<'a>, training: &'a [usize], seed: Seed) -> Self {
        let world = World::new(context, training, seed);
        let untouched = Rc::new(Sample::new(world, context.problem.by_class(training)));
        let (samples, moments) = Default::default();
        Self { context, training, seed, untouched, samples, whole: None, moments }
    }

    /// The one fold of `fit` and `resample`.
    pub(crate) fn single(context: &'a Context<'a>, training: &'a [usize]) -> Self {
        Self::new(context, training, Seed::new(context.settings.seed).named("fit"))
    }

    /// Lets the training moments be had as the whole's less those of `rest`, all the other rows.
    pub(crate) fn within(self, whole: Option<&'a [Moments; 2]>, rest: &'a [usize]) -> Self {
        let pays = rest.len() < self.training.len();
        Self { whole: whole.filter(|_| pays).map(|whole| (whole, rest)), ..self }
    }

    pub(crate) fn sample(&self, method: &Method) -> Result<Rc<Sample<'a>>, Error> {
        self.after(&method.steps)
    }

    fn after(&self, steps: &[Step]) -> Result<Rc<Sample<'a>>, Error> {
        let Some((last, earlier)) = steps.split_last() else { return Ok(self.untouched.clone()) };
        if let Some((_, drawn)) = self.samples.borrow().iter().find(|(known, _)| known == steps) {
            return drawn.clone();
        }
        let seed = self.seed.named("step").numbered(earlier.len());
        let drawn = self.after(earlier).and_then(|sample| sample.then(*last, seed)).map(Rc::new);
        self.samples.borrow_mut().push((steps.to_vec(), drawn.clone()));
        drawn
    }

    /// Forgets the samples that hold matrices of their own.
    pub(crate) fn release(&self) {
        let is_heavy = |sample: &Rc<Sample<'_>>| sample.holds_matrices();
        self.samples.borrow_mut().retain(|(_, drawn)| !drawn.as_ref().is_ok_and(is_heavy));
    }
}

/// The value in `cell`, or the error, made at first need.
fn once<T>(
    cell: &OnceCell<Result<T, Error>>,
    make: impl FnOnce() -> Result<T, Error>,
) -> Result<&T, Error> {
    cell.get_or_init(make).as_ref().map_err(Error::clone)
}
