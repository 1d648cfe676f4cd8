//! Random over-sampling.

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
        let lacking = sample.rows_lacking(self.ratio);
        for (class, rows) in sample.classes.iter_mut().enumerate() {
            // Class 0 draws as the positives of two classes do.
            let seed = if class == POSITIVE {
                seed.named("over")
            } else {
                seed.named("over").numbered(class)
            };
            if class == POSITIVE || lacking[class] > 0 {
                rows.add_copies(copies(rows.rows.len(), lacking[class], seed));
            }
        }
        Ok(())
    }
}
