//! Selectors of a small representation set.

use steelyard_data::Seed;

use super::{Action, Effect, Entry, Kept, Resampler, Sample, Step};
use crate::{Error, SpecHelp};

pub(super) const KCENTRES: Entry<Step> = Entry {
    help: SpecHelp {
        name: "kcentres",
        options: "[:n=50]",
        summary: "keep n rows of each class, spread to lie near all the others",
        examples: &["kcentres:n=20"],
    },
    build: |options| Ok(Step::new(KCentres { n: options.count("n", 50)? })),
};

pub(super) const MODESEEK: Entry<Step> = Entry {
    help: SpecHelp {
        name: "modeseek",
        options: "[:k=5]",
        summary: "keep the rows where their class is densest",
        examples: &["modeseek"],
    },
    build: |options| Ok(Step::new(ModeSeek { k: options.count("k", 5)? })),
};

#[derive(Debug, PartialEq)]
struct KCentres {
    n: usize,
}

impl Resampler for KCentres {
    fn effect(&self) -> Effect {
        Effect {
            action: Action::Select(Kept::PerClass(self.n)),
            reads_features: true,
            neighbours: 0,
        }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        sample.select_by_distance(seed, |pool, among| pool.k_centres(self.n, among.seed))
    }
}

#[derive(Debug, PartialEq)]
struct ModeSeek {
    k: usize,
}

impl Resampler for ModeSeek {
    fn effect(&self) -> Effect {
        Effect {
            action: Action::Select(Kept::PerhapsFew),
            reads_features: true,
            neighbours: self.k,
        }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        sample.select_by_distance(seed, |pool, _| pool.mode_seek(self.k))
    }
}
