use std::sync::Arc;

use steelyard_discriminant::{Error, Fisher, linalg};

use super::rounds::{class_validations, validations};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, ModelEntry, Probabilities, Reads, Training,
    gaps,
};
use crate::encoder::{Encoding, Gaps};
use crate::memory::{Held, check_further};
use crate::plan::Size;
use crate::spec::auto_or;
use crate::work::of_solving;
use crate::{Refusal, Remedy, SpecHelp};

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
            takes_many_classes: true,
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

    fn numbers_held(&self, size: Size) -> Held {
        let own_gram = if size.fitted <= size.columns { size.fitted * size.columns } else { 0.0 };
        let working = match self.parameters.ridge {
            Some(_) if size.fitted <= size.columns => 2.0 * size.side().powi(2),
            Some(_) => 4.5 * size.side().powi(2),
            None => 6.0 * size.side().powi(2) + 40.0 * size.fitted,
        };
        Held {
            asks_for_gram: true,
            ..Held::working(working.max(own_gram + size.side().powi(2)) + 12.0 * size.fitted)
        }
    }

    fn seconds(&self, size: Size) -> f64 {
        if self.parameters.ridge.is_none() { 4.0 * of_solving(size) } else { of_solving(size) }
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        let (encoding, representation) = (Encoding::Scaled(self.gaps), training.representation());
        let needs_rounds = self.parameters.ridge.is_none() && training.has_related_rows();
        let rounds = if needs_rounds { training.rounds()? } else { Vec::new() };
        // Singular values take over from a singular system, and need the rows several times.
        let (matrix, gram) = (representation.matrix(encoding)?, representation.gram()?);
        let (fitted, columns) = (training.sample.distinct_count() as f64, matrix.columns() as f64);
        let numbers =
            (matrix.rows() as f64 + 4.0 * fitted) * columns + 8.0 * fitted.min(columns).powi(2);
        let what = "fisher on rows or columns that follow from others";
        let no_room = check_further(training.fold.context, numbers, what, Remedy::Ridge).err();
        let mut parameters = self.parameters;
        parameters.without_svd = no_room.is_some();
        let refusal = |cause: Error| match (cause, no_room) {
            (Error::Linalg(linalg::Error::Singular), Some(refusal)) => refusal,
            (cause, _) => cause.into(),
        };
        if training.sample.is_multiclass() {
            let rounds = class_validations(&rounds, matrix)?;
            return training.fit_classes(encoding, |rows| {
                Ok(parameters.fit_classes(rows, gram, &rounds).map_err(refusal)?.0)
            });
        }
        let rounds = validations(&rounds, matrix)?;
        training.fit_classifier(encoding, |rows| {
            parameters.fit_with(rows, gram, &rounds).map_err(refusal)
        })
    }
}
