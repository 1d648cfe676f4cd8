//! Random over-sampling.

use std::rc::Rc;

use steelyard_data::Seed;
use steelyard_oversample::copies;

use super::{Action, Effect, Resampler, Sample, ratio};
use crate::problem::POSITIVE;
use crate::spec::{Entry, Part};
use crate::{Refusal, SpecHelp};

pub(super) const OVER: Entry<Part> = Entry {
    help: SpecHelp {
        name: "over",
        options: "[:ratio=1]",
        summary: "copy positives at random",
        examples: &["over"],
    },
    build: |options| Ok(Part::step(Over { ratio: ratio(options)?.unwrap_or(1.0) })),
};

#[derive(Debug)]
struct Over {
    ratio: f64,
}

impl Resampler for Over {
    fn effect(&self) -> Effect {
        Effect { action: Action::Copy { ratio: self.ratio }, reads_features: false, neighbours: 0 }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Refusal> {
        let lacking = sample.positives_lacking(self.ratio);
        let positives = &mut sample.classes[POSITIVE];
        let drawn = copies(positives.rows.len(), lacking, seed.named("over"));
        let counts = positives.counted().zip(drawn).map(|((_, count), extra)| count + extra);
        positives.counts = Some(Rc::new(counts.collect()));
        Ok(())
    }
}
