//! Fits that are made outside Steelyard, as Python's estimators and samplers are.
//!
//! The caller lists the [`OutsideFit`]s, carries them out in any order and anywhere, and hands their
//! [`Answers`] back with the problem. Cuts, calibration and metrics then follow as for any model.

mod answers;
mod draw;

use std::sync::Arc;

use steelyard_data::Seed;

pub(crate) use self::answers::Given;
pub use self::answers::{Answer, Answers, cut_giving};
pub use self::draw::{Drawn, Form, Priors, Representer, draw, with_dissimilarities};
use crate::fold::{Arm, grouped};
use crate::split::Splitter;
use crate::{Method, Model, Problem, Split};

/// Which training rows a fit is on. Its random choices follow from this and the user's seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct FoldId {
    /// The split of a study; `None` for a fit on all the rows.
    pub split: Option<usize>,
    /// The inner fold of that, if it is one.
    pub inner: Option<usize>,
}

impl FoldId {
    pub(crate) fn seed(self, root: u64) -> Seed {
        let outer = match self.split {
            Some(number) => Seed::new(root).named("fold").numbered(number),
            None => Seed::new(root).named("fit"),
        };
        self.inner.map_or(outer, |number| inner_seed(outer).numbered(number))
    }
}

/// The seed of a fold's inner splits.
pub(crate) fn inner_seed(outer: Seed) -> Seed {
    outer.named("tuned")
}

/// One model to be fitted after one method, and the rows that it must score.
#[derive(Debug, Clone)]
pub struct OutsideFit {
    /// The model.
    pub model: Model,
    /// The method. Its cut and calibration play no part.
    pub method: Method,
    /// Which rows these are.
    pub fold: FoldId,
    /// The rows to fit on and to score, which many fits share.
    pub rows: Arc<Split>,
}

pub(crate) fn is_outside((model, method): Arm<'_>) -> bool {
    model.is_outside || method.outside_sampler().is_some()
}

/// The fits that `arms` need on one split. Arms that differ only in their cut share theirs.
pub(crate) fn fits_on(
    problem: &Problem<'_>,
    root: u64,
    arms: &[Arm<'_>],
    split: Split,
    fold: FoldId,
) -> Vec<OutsideFit> {
    let outside = Vec::from_iter((0..arms.len()).filter(|&place| is_outside(arms[place])));
    let mut inner = Vec::new();
    if outside.iter().any(|&place| arms[place].1.needs_inner_folds()) {
        // If there can be no inner folds, the arms that need them say so when they are run.
        if let Ok(splitter) = Splitter::inner(problem, &split.training, inner_seed(fold.seed(root)))
        {
            inner.extend((0..splitter.count()).map(|number| Arc::new(splitter.split(number))));
        }
    }
    let (outer, mut fits) = (Arc::new(split), Vec::new());
    for sharing in
        grouped(&outside, |a, b| arms[a].0.is(arms[b].0) && arms[a].1.trains_as(arms[b].1))
    {
        let (model, method) = arms[sharing[0]];
        let fit = |fold, rows: &Arc<Split>| OutsideFit {
            model: model.clone(),
            method: method.clone(),
            fold,
            rows: rows.clone(),
        };
        fits.push(fit(fold, &outer));
        if sharing.iter().any(|&place| arms[place].1.needs_inner_folds()) {
            fits.extend(
                inner
                    .iter()
                    .enumerate()
                    .map(|(number, rows)| fit(FoldId { inner: Some(number), ..fold }, rows)),
            );
        }
    }
    fits
}
