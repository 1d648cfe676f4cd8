//! The third stage: training rows in, other training rows out. Copies are counts, and synthetic
//! rows are appended to the objects. It alone knows whether the odds move by a known factor.

mod condensing;
mod editing;
mod forward;
mod outside;
mod over;
mod prototypes;
mod sample;
mod selection;
mod synthetic;
mod under;

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use steelyard_data::Seed;
use steelyard_select::Sides;

pub(crate) use self::outside::OutsideSampler;
pub(crate) use self::sample::{ClassRows, Sample};
use crate::spec::{Cut, Entry, Options, Part, number};
use crate::{Error, Prune, Refusal, SpecHelp};

/// Every step that a method can name.
pub(crate) const METHODS: &[Entry<Part>] = &[
    NONE,
    THRESHOLD,
    TUNED,
    WEIGHT,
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
    BAG,
    CALIBRATE,
];

/// A step that changes the training rows. Its `Debug` must print every parameter.
pub(crate) trait Resampler: Debug + Send + Sync + RefUnwindSafe {
    fn effect(&self) -> Effect;

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Refusal>;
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

// The steps that leave the rows alone. `fold` and `decision` carry them out.

const NONE: Entry<Part> = Entry {
    help: SpecHelp {
        name: "none",
        options: "",
        summary: "train on the rows as they are",
        examples: &["none"],
    },
    build: |_| Ok(Part::None),
};

const THRESHOLD: Entry<Part> = Entry {
    help: SpecHelp {
        name: "threshold",
        options: "",
        summary: "only move the cut, by a formula for the aim",
        examples: &["threshold"],
    },
    build: |_| Ok(Part::Cut(Cut::Threshold)),
};

const TUNED: Entry<Part> = Entry {
    help: SpecHelp {
        name: "tuned",
        options: "",
        summary: "only move the cut, to where inner folds meet the aim",
        examples: &["tuned", "smote+wilson+tuned"],
    },
    build: |_| Ok(Part::Cut(Cut::Tuned)),
};

const WEIGHT: Entry<Part> = Entry {
    help: SpecHelp {
        name: "weight",
        options: "",
        summary: "give each class an equal share of the weight",
        examples: &["weight"],
    },
    build: |_| Ok(Part::Weight),
};

const BAG: Entry<Part> = Entry {
    help: SpecHelp {
        name: "bag",
        options: "[:n=10]",
        summary: "repeat the chain's random steps n times, and average the fits",
        examples: &["under+bag:n=2"],
    },
    build: |options| Ok(Part::Bag(options.count("n", 10)?)),
};

const CALIBRATE: Entry<Part> = Entry {
    help: SpecHelp {
        name: "calibrate",
        options: "",
        summary: "learn probabilities from the scores of inner folds",
        examples: &["calibrate+threshold"],
    },
    build: |_| Ok(Part::Calibrate),
};
