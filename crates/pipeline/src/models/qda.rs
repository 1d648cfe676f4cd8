use std::sync::Arc;

use steelyard_discriminant::Qda;

use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, ModelEntry, Probabilities, Reads, Training,
    gaps, joint_axes, joint_axes_seconds, prior,
};
use crate::encoder::{Encoding, Gaps};
use crate::memory::Held;
use crate::plan::Size;
use crate::spec::number;
use crate::{Refusal, SpecHelp};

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

#[derive(Debug)]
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
            complexity: Complexity::Nonlinear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(Encoding::Unscaled(self.gaps))
    }

    fn numbers_held(&self, size: Size) -> Held {
        joint_axes(size)
    }

    fn seconds(&self, size: Size) -> f64 {
        joint_axes_seconds(size)
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        if training.sample.is_multiclass() {
            return training.fit_classes(Encoding::Unscaled(self.gaps), |rows| {
                Ok(self.parameters.fit_classes(rows)?)
            });
        }
        training.fit_on_moments(self.gaps, |rows| self.parameters.fit(rows))
    }
}
