//! A sampler that the caller [applies itself](crate::outside).

use steelyard_data::Seed;

use super::{Action, Effect, Kept, Resampler, Sample};
use crate::Error;

#[derive(Debug, PartialEq)]
pub(crate) struct OutsideSampler {
    pub(crate) name: String,
    pub(crate) evens_the_classes: bool,
}

impl Resampler for OutsideSampler {
    fn effect(&self) -> Effect {
        // Nothing is known of what it does to the odds.
        let action = if self.evens_the_classes {
            Action::Copy { ratio: 1.0 }
        } else {
            Action::Select(Kept::Many)
        };
        Effect { action, reads_features: true, neighbours: 0 }
    }

    fn apply(&self, _: &mut Sample<'_>, _: Seed) -> Result<(), Error> {
        Err(Error::Outside(format!("{} is applied by the caller", self.name)))
    }
}
