use std::sync::Arc;

use steelyard_discriminant::Qda;

use super::kernels::{DenseRows, Functions};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training, gaps, joint_axes, joint_axes_seconds, number, prior,
};
use crate::encoder::{Encoding, Gaps};
use crate::{Error, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "qda",
        options: "[:ridge=X][:prior=P][:gaps]",
        summary: "a covariance for each class",
        examples: &["qda:ridge=0.01"],
    },
    build: |options| {
        let mut parameters = Qda::default();
        parameters.prior = prior(options)?;
        let ridge = options.value("ridge", "0 or more", number(|ridge| ridge >= 0.0))?;
        parameters.ridge = ridge.unwrap_or(parameters.ridge);
        Ok(Arc::new(QdaModel { parameters, gaps: gaps(options)? }))
    },
};

#[derive(Debug, PartialEq)]
struct QdaModel {
    parameters: Qda,
    gaps: Gaps,
}

impl Estimator for QdaModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Calibrated,
            takes_weights: true,
            takes_many_classes: true,
            balance: Balance::None,
            prior: self.parameters.prior,
            uses_moments: true,
            maximises_likelihood: false,
            can_be_monotone: false,
            complexity: Complexity::Nonlinear,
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
            DenseRows::Many(rows, _) => Ok(Functions::Many(self.parameters.fit_classes(&rows)?)),
        })
    }
}
