//! The third stage: training rows in, other training rows out. Copies are counts, and synthetic
//! rows are appended to the objects. It alone knows whether the odds move by a known factor.

mod condensing;
mod editing;
mod forward;
mod outside;
mod over;
mod prototypes;
mod sample;
mod samples;
mod selection;
mod synthetic;
mod under;

use std::fmt::Debug;
use std::sync::Arc;

use steelyard_data::Seed;
use steelyard_select::Sides;

pub(crate) use self::outside::OutsideSampler;
pub(crate) use self::sample::{ClassRows, Sample};
pub(crate) use self::samples::Samples;
use crate::syntax::{DynEq, Entry, Options, number};
use crate::{Error, Prune};

/// Every step that changes the training rows. The parser, the help and the tests all read this list.
pub(crate) const STEPS: &[Entry<Step>] = &[
    over::OVER,
    under::UNDER,
    editing::WILSON,
    condensing::HART,
    editing::TOMEK,
    editing::NCR,
    under::NEARMISS,
    prototypes::KCENTRES,
    prototypes::MODESEEK,
    forward::FORWARD,
    synthetic::SMOTE,
    synthetic::BORDERLINE_SMOTE,
    synthetic::ADASYN,
];

/// A way to change the training rows, with its options. Equal ones share their sample.
pub(crate) trait Resampler: DynEq + Debug + Send + Sync {
    fn effect(&self) -> Effect;

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error>;
}

/// Any [`Resampler`].
#[derive(Debug, Clone)]
pub(crate) struct Step(pub(crate) Arc<dyn Resampler>);

impl Step {
    pub(crate) fn new(resampler: impl Resampler) -> Self {
        Self(Arc::new(resampler))
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        DynEq::equals(&*self.0, &*other.0)
    }
}

/// What is known of a step before it runs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effect {
    pub(crate) action: Action,
    /// If it does not, it moves the odds of every row alike.
    pub(crate) reads_features: bool,
    /// How many neighbours of each row it lists.
    pub(crate) neighbours: usize,
}

/// A ratio is of positives to negatives or, of many classes, of the smaller to the larger.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Action {
    Copy { ratio: f64 },
    Synthesise { ratio: f64 },
    Select(Kept),
}

/// How many rows a selector keeps.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Kept {
    AtRatio(f64),
    PerClass(usize),
    /// At most so many in all, which are of use only as prototypes.
    Prototypes(usize),
    Half,
    PerhapsFew,
    Many,
}

impl Effect {
    pub(crate) fn selects(self) -> bool {
        matches!(self.action, Action::Select(_))
    }

    /// A selector that prunes only prototypes leaves the training rows as they are.
    pub(crate) fn changes_rows(self, prune: Prune) -> bool {
        !(self.selects() && prune == Prune::Columns)
    }

    pub(crate) fn evens_the_classes(self) -> bool {
        match self.action {
            Action::Copy { ratio }
            | Action::Synthesise { ratio }
            | Action::Select(Kept::AtRatio(ratio)) => ratio == 1.0,
            Action::Select(_) => false,
        }
    }
}

fn ratio(options: &mut Options<'_>) -> Result<Option<f64>, Error> {
    let allowed = "positives over negatives: above 0, up to 10";
    options.value("ratio", allowed, number(|ratio| ratio > 0.0 && ratio <= 10.0))
}

fn sides(options: &mut Options<'_>) -> Result<Sides, Error> {
    Ok(if options.flag("hard")? { Sides::Both } else { Sides::One })
}
