//! Selectors that keep a given number of rows.

use steelyard_data::Seed;
use steelyard_select::{Sides, halve, halve_classes, under, under_classes};

use super::{Action, Effect, Entry, Kept, Resampler, Sample, Step, ratio, sides};
use crate::problem::NEGATIVE;
use crate::{Error, SpecHelp};

pub(super) const UNDER: Entry<Step> = Entry {
    help: SpecHelp {
        name: "under",
        options: "[:ratio=1][:hard]",
        summary: "keep negatives at random; with :hard, half of each class",
        examples: &["under", "under:hard"],
    },
    build: |options| match (sides(options)?, ratio(options)?) {
        (Sides::One, ratio) => Ok(Step::new(Under { ratio: ratio.unwrap_or(1.0) })),
        (Sides::Both, None) => Ok(Step::new(Halve)),
        (Sides::Both, Some(_)) => Err(options.error("hard halves each class, so it has no ratio")),
    },
};

pub(super) const NEARMISS: Entry<Step> = Entry {
    help: SpecHelp {
        name: "nearmiss",
        options: "[:k=3][:ratio=1]",
        summary: "keep the negatives that are nearest to the positives",
        examples: &["nearmiss"],
    },
    build: |options| {
        let ratio = ratio(options)?.unwrap_or(1.0);
        Ok(Step::new(NearMiss { k: options.count("k", 3)?, ratio }))
    },
};

#[derive(Debug, PartialEq)]
struct Under {
    ratio: f64,
}

impl Resampler for Under {
    fn effect(&self) -> Effect {
        Effect {
            action: Action::Select(Kept::AtRatio(self.ratio)),
            reads_features: false,
            neighbours: 0,
        }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        sample.note_tiny_class();
        sample.select_at_random(seed, |among| {
            let most = |class: usize| among.rows_for(class, self.ratio);
            match among.codes {
                Some(codes) => under_classes(codes, among.rows, &most, among.seed),
                None => under(among.is_positive, among.rows, most(NEGATIVE), among.seed),
            }
        })
    }
}

#[derive(Debug, PartialEq)]
struct Halve;

impl Resampler for Halve {
    fn effect(&self) -> Effect {
        Effect { action: Action::Select(Kept::Half), reads_features: false, neighbours: 0 }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        sample.select_at_random(seed, |among| match among.codes {
            Some(codes) => halve_classes(codes, among.rows, among.seed),
            None => halve(among.is_positive, among.rows, among.seed),
        })
    }
}

#[derive(Debug, PartialEq)]
struct NearMiss {
    k: usize,
    ratio: f64,
}

impl Resampler for NearMiss {
    fn effect(&self) -> Effect {
        Effect {
            action: Action::Select(Kept::AtRatio(self.ratio)),
            reads_features: true,
            neighbours: self.k,
        }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        sample.note_tiny_class();
        sample.select_by_distance(seed, |pool, among| {
            pool.near_miss_by_class(self.k, &|class| among.rows_for(class, self.ratio))
        })
    }
}
