use std::sync::Arc;

use steelyard_discriminant::Fisher;

use super::rounds::validations;
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, ModelEntry, Probabilities, Reads, Training,
    gaps,
};
use crate::encoder::{Encoding, Gaps};
use crate::memory::Size;
use crate::spec::auto_or;
use crate::{Refusal, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "fisher",
        options: "[:ridge=auto|X][:gaps]",
        summary: "least squares on the labels; no probabilities",
        examples: &["fisher", "fisher:ridge=auto"],
    },
    build: |options| {
        let mut parameters = Fisher::default();
        let ridge = options.value("ridge", "auto, or 0 or more", auto_or(|ridge| ridge >= 0.0))?;
        parameters.ridge = ridge.unwrap_or(parameters.ridge);
        Ok(Arc::new(FisherModel { parameters, gaps: gaps(options)? }))
    },
};

#[derive(Debug)]
struct FisherModel {
    parameters: Fisher,
    gaps: Gaps,
}

impl Estimator for FisherModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Absent,
            takes_weights: true,
            balance: Balance::None,
            prior: None,
            uses_moments: false,
            maximises_likelihood: false,
            complexity: Complexity::Linear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(Encoding::Scaled(self.gaps))
    }

    fn numbers_held(&self, size: Size) -> f64 {
        4.0 * size.rows.min(size.columns).powi(2)
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        let (encoding, representation) = (Encoding::Scaled(self.gaps), training.representation());
        training.fit_classifier(encoding, |rows| {
            let needs_rounds = self.parameters.ridge.is_none() && training.has_related_rows();
            let rounds = if needs_rounds { training.rounds()? } else { Vec::new() };
            let rounds = validations(&rounds, representation.matrix(encoding)?)?;
            Ok(self.parameters.fit_with(rows, representation.gram()?, &rounds)?)
        })
    }
}
