//! The samples that one fold has drawn, so that chains share their first steps.

use std::cell::RefCell;
use std::rc::Rc;

use steelyard_data::Seed;

use super::{Sample, Step};
use crate::Error;
use crate::representation::Shared;

type Drawn<'a> = Result<Rc<Sample<'a>>, Error>;

pub(crate) struct Samples<'a> {
    /// The training rows as they are.
    pub(crate) original: Rc<Sample<'a>>,
    seed: Seed,
    /// By the steps that drew them.
    drawn: RefCell<Vec<(Vec<Step>, Drawn<'a>)>>,
}

impl<'a> Samples<'a> {
    pub(crate) fn new(representation: Shared<'a>, seed: Seed) -> Self {
        Self { original: Rc::new(Sample::new(representation)), seed, drawn: RefCell::default() }
    }

    /// The training rows after some steps.
    pub(crate) fn after(&self, steps: &[Step]) -> Drawn<'a> {
        let Some((last, earlier)) = steps.split_last() else { return Ok(self.original.clone()) };
        if let Some((_, drawn)) = self.drawn.borrow().iter().find(|(known, _)| known == steps) {
            return drawn.clone();
        }
        let seed = Self::seed_of_step(self.seed, earlier.len());
        let drawn = self.after(earlier).and_then(|sample| sample.after(last, seed)).map(Rc::new);
        self.drawn.borrow_mut().push((steps.to_vec(), drawn.clone()));
        drawn
    }

    /// The same, drawn anew from another seed, as for a further fit of a bag.
    pub(crate) fn redrawn(&self, steps: &[Step], seed: Seed) -> Drawn<'a> {
        let mut sample = self.original.clone();
        for (index, step) in steps.iter().enumerate() {
            sample = Rc::new(sample.after(step, Self::seed_of_step(seed, index))?);
        }
        Ok(sample)
    }

    pub(crate) fn seed_of_step(seed: Seed, index: usize) -> Seed {
        seed.named("step").numbered(index)
    }

    /// Samples that share the fold's representation hold only lists of rows, and are kept.
    pub(crate) fn forget_large_ones(&self) {
        let has_own_matrices = |sample: &Rc<Sample<'a>>| {
            !Rc::ptr_eq(&sample.representation, &self.original.representation)
        };
        self.drawn.borrow_mut().retain(|(_, drawn)| !drawn.as_ref().is_ok_and(has_own_matrices));
    }
}
