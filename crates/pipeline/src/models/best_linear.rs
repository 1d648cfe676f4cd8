use std::sync::Arc;

use steelyard_discriminant::BestLinear;

use super::kernels::{DenseRows, Functions};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training, gaps, joint_axes, joint_axes_seconds, prior,
};
use crate::encoder::{Encoding, Gaps};
use crate::{Conflict, Error, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "best-linear",
        options: "[:prior=P][:gaps]",
        summary: "the best line for classes of unequal spread",
        examples: &["best-linear"],
    },
    build: |options| {
        let mut parameters = BestLinear::default();
        parameters.prior = prior(options)?;
        Ok(Arc::new(BestLinearModel { parameters, gaps: gaps(options)? }))
    },
};

#[derive(Debug, PartialEq)]
struct BestLinearModel {
    parameters: BestLinear,
    gaps: Gaps,
}

impl Estimator for BestLinearModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Calibrated,
            takes_weights: true,
            takes_many_classes: false,
            balance: Balance::None,
            prior: self.parameters.prior,
            uses_moments: true,
            maximises_likelihood: false,
            can_be_monotone: false,
            complexity: Complexity::Linear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(Encoding::Unscaled(self.gaps))
    }

    fn memory(&self, size: Size) -> Memory {
        joint_axes(size)
    }

    fn seconds(&self, size: Size) -> f64 {
        joint_axes_seconds(size)
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        training.fit_dense(Encoding::Unscaled(self.gaps), &[], |rows| match rows {
            DenseRows::Two(rows, _) => {
                Ok(Functions::Two(self.parameters.fit(&training.with_moments(rows, self.gaps)?)?))
            }
            DenseRows::Many(..) => Err(Conflict::ModelOfTwoClasses(ENTRY.help.name.into()).into()),
        })
    }
}
