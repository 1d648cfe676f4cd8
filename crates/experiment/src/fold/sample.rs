use std::cell::OnceCell;
use std::rc::Rc;

use steelyard_data::Seed;
use steelyard_dissimilarity::Space;
use steelyard_oversample::{Smote, Variant, copies};

use super::{World, once};
use crate::Error;
use crate::spec::Step;

/// One class's distinct rows, in ascending order. Copies are counted, not written out.
#[derive(Debug, Clone)]
pub(crate) struct Class {
    pub(crate) rows: Rc<Vec<usize>>,
    /// How often each row is there, unless each is there once.
    pub(super) counts: Option<Rc<Vec<usize>>>,
}

impl Class {
    pub(super) fn new(rows: Vec<usize>) -> Self {
        Self { rows: Rc::new(rows), counts: None }
    }

    /// From ascending rows, in which a copy is a repeat.
    pub(super) fn with_repeats(repeated: Vec<usize>) -> Self {
        if repeated.is_sorted_by(|a, b| a < b) {
            return Self::new(repeated);
        }
        let (rows, counts) =
            repeated.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).unzip();
        Self { rows: Rc::new(rows), counts: Some(Rc::new(counts)) }
    }

    /// Each row with its number of copies.
    pub(crate) fn counted(&self) -> impl Iterator<Item = (usize, usize)> {
        let count = |place: usize| self.counts.as_ref().map_or(1, |counts| counts[place]);
        self.rows.iter().enumerate().map(move |(place, &row)| (row, count(place)))
    }

    pub(super) fn repeated(&self) -> impl Iterator<Item = usize> {
        self.counted().flat_map(|(row, count)| std::iter::repeat_n(row, count))
    }

    pub(super) fn size(&self) -> usize {
        self.counts.as_ref().map_or(self.rows.len(), |counts| counts.iter().sum())
    }
}

/// The training rows after some steps of a method.
pub(crate) struct Sample<'a> {
    pub(crate) world: Rc<World<'a>>,
    /// The positives and the negatives.
    pub(crate) classes: [Class; 2],
    /// The representation set, once a selector has pruned it.
    pub(super) pruned: Option<Vec<usize>>,
    /// How far the steps that ignore the features have raised the log-odds.
    pub(super) blind_shift: f64,
    pub(crate) notices: Vec<String>,
    pruned_space: OnceCell<Result<Space, Error>>,
}

impl<'a> Sample<'a> {
    pub(super) fn new(world: World<'a>, classes: [Vec<usize>; 2]) -> Self {
        Self {
            world: Rc::new(world),
            classes: classes.map(Class::new),
            pruned: None,
            blind_shift: 0.0,
            notices: Vec::new(),
            pruned_space: OnceCell::new(),
        }
    }

    pub(super) fn then(&self, step: Step, seed: Seed) -> Result<Self, Error> {
        let mut next = Self {
            world: self.world.clone(),
            classes: self.classes.clone(),
            pruned: self.pruned.clone(),
            blind_shift: self.blind_shift,
            notices: self.notices.clone(),
            pruned_space: OnceCell::new(),
        };
        match step {
            Step::Over { ratio } => next.copy(ratio, seed.named("over")),
            Step::Synthesise { variant, k, ratio } => {
                next.synthesise(variant, k, ratio, seed.named("synthesise"))?;
            }
            Step::Select(selector) => {
                next.select(selector, seed.named("select")).map_err(|error| self.naming(error))?;
            }
        }
        if step.is_blind() {
            next.blind_shift += next.log_odds() - self.log_odds();
        }
        Ok(next)
    }

    pub(super) fn log_odds(&self) -> f64 {
        (self.classes[0].size() as f64 / self.classes[1].size() as f64).ln()
    }

    /// The positives to add for them to be `ratio` times the negatives.
    fn lacking(&mut self, ratio: f64) -> usize {
        let wanted = (ratio * self.classes[1].size() as f64).round() as usize;
        if wanted < self.classes[0].size() {
            let notice = "the positives already exceed the ratio asked for, so none were added";
            self.notices.push(notice.into());
        }
        wanted.saturating_sub(self.classes[0].size())
    }

    fn copy(&mut self, ratio: f64, seed: Seed) {
        let lacking = self.lacking(ratio);
        let positives = &mut self.classes[0];
        let drawn = copies(positives.rows.len(), lacking, seed);
        let counts = positives.counted().zip(drawn).map(|((_, count), extra)| count + extra);
        positives.counts = Some(Rc::new(counts.collect()));
    }

    fn synthesise(&mut self, kind: Variant, k: usize, ratio: f64, seed: Seed) -> Result<(), Error> {
        let (lacking, world) = (self.lacking(ratio), self.world.clone());
        let synthesis = Smote::new(kind, k).draw(
            &*world.source()?,
            &world.is_positive,
            &self.distinct_rows(),
            world.ties(),
            lacking,
            seed,
        )?;
        if synthesis.k < k {
            let used = synthesis.k;
            self.notices.push(format!("there are too few positives for k = {k}; using k = {used}"));
        }
        if synthesis.found_no_border {
            let notice = "no positive lies on the border, so new rows are spread evenly over all";
            self.notices.push(notice.into());
        }
        let new = world.real()..world.real() + lacking;
        self.classes[0] = Class::with_repeats(self.classes[0].repeated().chain(new).collect());
        self.world = Rc::new(world.extended_by(synthesis));
        Ok(())
    }

    pub(crate) fn distinct_rows(&self) -> Vec<usize> {
        let count = self.classes[0].rows.len() + self.classes[1].rows.len();
        if self.world.synthesis.is_none() && count == self.world.training().len() {
            return self.world.training().to_vec();
        }
        let mut rows = [&self.classes[0].rows[..], &self.classes[1].rows[..]].concat();
        // The stable sort merges the two runs in linear time.
        rows.sort();
        rows
    }

    /// The objects to which the others' dissimilarities are taken.
    pub(crate) fn prototypes(&self) -> &[usize] {
        self.pruned.as_deref().unwrap_or(self.world.training())
    }

    /// Every object's dissimilarities to the prototypes.
    pub(crate) fn space(&self) -> Result<&Space, Error> {
        let Some(prototypes) = &self.pruned else { return self.world.space() };
        once(&self.pruned_space, || {
            Ok(Space::new(&*self.world.source()?, prototypes, &self.distinct_rows())?)
        })
    }

    pub(super) fn holds_matrices(&self) -> bool {
        self.world.synthesis.is_some() || self.pruned_space.get().is_some()
    }
}
