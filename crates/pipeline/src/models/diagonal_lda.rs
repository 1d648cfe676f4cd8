use std::sync::Arc;

use steelyard_discriminant::DiagonalLda;

use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, ModelEntry, Probabilities, Reads, Training,
    gaps, prior,
};
use crate::encoder::{Encoding, Gaps};
use crate::memory::Held;
use crate::plan::Size;
use crate::work::PASS_RATE;
use crate::{Refusal, SpecHelp};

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

#[derive(Debug)]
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
            complexity: Complexity::Linear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(Encoding::Unscaled(self.gaps))
    }

    fn numbers_held(&self, size: Size) -> Held {
        Held::working(16.0 * size.columns)
    }

    fn seconds(&self, size: Size) -> f64 {
        2.0 * size.fitted * size.columns / PASS_RATE
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        if training.sample.is_multiclass() {
            return training.fit_classes(Encoding::Unscaled(self.gaps), |rows| {
                Ok(self.parameters.fit_classes(rows)?)
            });
        }
        training
            .fit_classifier(Encoding::Unscaled(self.gaps), |rows| Ok(self.parameters.fit(rows)?))
    }
}
