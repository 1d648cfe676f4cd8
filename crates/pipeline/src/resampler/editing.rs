//! Selectors that remove negatives from among the positives.

use steelyard_data::Seed;
use steelyard_select::Sides;

use super::{Action, Effect, Entry, Kept, Resampler, Sample, Step, sides};
use crate::{Error, SpecHelp};

pub(super) const WILSON: Entry<Step> = Entry {
    help: SpecHelp {
        name: "wilson",
        options: "[:k=3][:hard]",
        summary: "drop negatives that their neighbours outvote; with :hard, positives too",
        examples: &["wilson"],
    },
    build: |options| Ok(Step::new(Wilson { k: options.count("k", 3)?, sides: sides(options)? })),
};

pub(super) const TOMEK: Entry<Step> = Entry {
    help: SpecHelp {
        name: "tomek",
        options: "",
        summary: "drop negatives that are mutually nearest to a positive",
        examples: &["tomek"],
    },
    build: |_| Ok(Step::new(Tomek)),
};

pub(super) const NCR: Entry<Step> = Entry {
    help: SpecHelp {
        name: "ncr",
        options: "[:k=3]",
        summary: "as wilson, and drop the negatives that outvote a positive",
        examples: &["ncr"],
    },
    build: |options| Ok(Step::new(NeighbourhoodCleaning { k: options.count("k", 3)? })),
};

#[derive(Debug, PartialEq)]
struct Wilson {
    k: usize,
    sides: Sides,
}

impl Resampler for Wilson {
    fn effect(&self) -> Effect {
        Effect { action: Action::Select(Kept::Many), reads_features: true, neighbours: self.k }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        sample.select_by_distance(seed, |pool, _| pool.wilson(self.k, self.sides))
    }
}

#[derive(Debug, PartialEq)]
struct Tomek;

impl Resampler for Tomek {
    fn effect(&self) -> Effect {
        Effect { action: Action::Select(Kept::Many), reads_features: true, neighbours: 0 }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        sample.select_by_distance(seed, |pool, _| pool.tomek())
    }
}

#[derive(Debug, PartialEq)]
struct NeighbourhoodCleaning {
    k: usize,
}

impl Resampler for NeighbourhoodCleaning {
    fn effect(&self) -> Effect {
        Effect { action: Action::Select(Kept::Many), reads_features: true, neighbours: self.k }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        sample.select_by_distance(seed, |pool, _| pool.neighbourhood_cleaning(self.k))
    }
}
