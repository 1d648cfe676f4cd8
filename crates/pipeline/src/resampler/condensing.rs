//! Hart's condensing.

use steelyard_data::Seed;
use steelyard_select::Sides;

use super::{Action, Effect, Entry, Kept, Resampler, Sample, Step, sides};
use crate::{Error, SpecHelp};

pub(super) const HART: Entry<Step> = Entry {
    help: SpecHelp {
        name: "hart",
        options: "[:hard]",
        summary: "keep only the negatives that 1-NN needs; with :hard, positives too",
        examples: &["hart", "wilson:hard+hart:hard"],
    },
    build: |options| Ok(Step::new(Hart { sides: sides(options)? })),
};

#[derive(Debug, PartialEq)]
struct Hart {
    sides: Sides,
}

impl Resampler for Hart {
    fn effect(&self) -> Effect {
        Effect { action: Action::Select(Kept::PerhapsFew), reads_features: true, neighbours: 0 }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        sample.select_by_distance(seed, |pool, among| pool.hart(self.sides, among.seed))
    }
}
