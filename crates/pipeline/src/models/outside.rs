//! What the stages know of a classifier from outside Steelyard, whose fits
//! [stand in for](crate::outside) this stage.

use super::{Balance, Capabilities, Complexity, Estimator, Fit, Probabilities, Reads, Training};
use crate::Error;
use crate::encoder::{Encoding, Gaps};
use crate::size::{Memory, Size};

pub(crate) const OUTSIDE_ENCODING: Encoding = Encoding::Scaled(Gaps::Filled);

#[derive(Debug, PartialEq)]
pub(crate) struct OutsideModel {
    pub(crate) has_probabilities: bool,
    pub(crate) takes_weights: bool,
    pub(crate) takes_many_classes: bool,
}

impl Estimator for OutsideModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: match self.has_probabilities {
                true => Probabilities::Uncalibrated,
                false => Probabilities::Absent,
            },
            takes_weights: self.takes_weights,
            takes_many_classes: self.takes_many_classes,
            balance: Balance::None,
            prior: None,
            uses_moments: false,
            maximises_likelihood: false,
            can_be_monotone: false,
            complexity: Complexity::Nonlinear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(OUTSIDE_ENCODING)
    }

    fn memory(&self, _: Size) -> Memory {
        Memory::working(0.0)
    }

    fn seconds(&self, _: Size) -> f64 {
        0.0
    }

    fn fit<'a>(&self, _: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        Err(Error::Outside("its fits are made outside Steelyard".into()))
    }
}
