use std::sync::Arc;

use steelyard_discriminant::DiagonalLda;

use super::kernels::{DenseRows, Functions};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training, gaps, prior,
};
use crate::encoder::{Encoding, Gaps};
use crate::size::PASS_RATE;
use crate::{Error, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "diagonal-lda",
        options: "[:prior=P][:gaps]",
        summary: "the same, ignoring correlations",
        examples: &["diagonal-lda"],
    },
    build: |options| {
        let mut parameters = DiagonalLda::default();
        parameters.prior = prior(options)?;
        Ok(Arc::new(DiagonalLdaModel { parameters, gaps: gaps(options)? }))
    },
};

#[derive(Debug, PartialEq)]
struct DiagonalLdaModel {
    parameters: DiagonalLda,
    gaps: Gaps,
}

impl Estimator for DiagonalLdaModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Calibrated,
            takes_weights: true,
            takes_many_classes: true,
            balance: Balance::None,
            prior: self.parameters.prior,
            uses_moments: false,
            maximises_likelihood: false,
            can_be_monotone: false,
            complexity: Complexity::Linear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(Encoding::Unscaled(self.gaps))
    }

    fn memory(&self, size: Size) -> Memory {
        Memory::working(16.0 * size.columns)
    }

    fn seconds(&self, size: Size) -> f64 {
        2.0 * size.fitted * size.columns / PASS_RATE
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        training.fit_dense(Encoding::Unscaled(self.gaps), &[], |rows| match rows {
            DenseRows::Two(rows, _) => Ok(Functions::Two(self.parameters.fit(&rows)?)),
            DenseRows::Many(rows, _) => Ok(Functions::Many(self.parameters.fit_classes(&rows)?)),
        })
    }
}
