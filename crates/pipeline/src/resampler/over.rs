//! Random over-sampling.

use steelyard_data::Seed;
use steelyard_oversample::copies;

use super::{Action, Effect, Entry, Resampler, Sample, Step, ratio};
use crate::problem::POSITIVE;
use crate::{Error, SpecHelp};

pub(super) const OVER: Entry<Step> = Entry {
    help: SpecHelp {
        name: "over",
        options: "[:ratio=1]",
        summary: "copy positives at random",
        examples: &["over"],
    },
    build: |options| Ok(Step::new(Over { ratio: ratio(options)?.unwrap_or(1.0) })),
};

#[derive(Debug, PartialEq)]
struct Over {
    ratio: f64,
}

impl Resampler for Over {
    fn effect(&self) -> Effect {
        Effect { action: Action::Copy { ratio: self.ratio }, reads_features: false, neighbours: 0 }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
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
