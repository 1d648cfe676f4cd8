use std::sync::Arc;

use steelyard_discriminant::{L2Logistic, Logistic};

use super::rounds::{sparse_validations, validations};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, ModelEntry, Probabilities, Reads, Training,
    gaps, smaller_systems,
};
use crate::encoder::{Encoding, Gaps};
use crate::memory::Size;
use crate::scorer::Rule;
use crate::spec::{auto_or, number};
use crate::{Refusal, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "logistic",
        options: "[:l2=auto|X][:ridge=X][:gaps]",
        summary: "logistic regression; l2 is scikit-learn's 1/C",
        examples: &["logistic", "logistic:l2=auto"],
    },
    build: |options| {
        let ridge = options.value("ridge", "above 0", number(|ridge| ridge > 0.0))?;
        let l2 = options.value("l2", "auto, or above 0", auto_or(|l2| l2 > 0.0))?;
        let penalty = match (ridge, l2) {
            (Some(_), Some(_)) => {
                return Err(options.error("there is one penalty; keep l2 or ridge"));
            }
            (_, Some(l2)) => {
                let mut parameters = L2Logistic::default();
                parameters.l2 = l2;
                Penalty::AsScaled(parameters)
            }
            (_, None) => {
                let mut parameters = Logistic::default();
                parameters.ridge = ridge.unwrap_or(parameters.ridge);
                Penalty::Standardised(parameters)
            }
        };
        Ok(Arc::new(LogisticModel { penalty, gaps: gaps(options)? }))
    },
};

#[derive(Debug)]
struct LogisticModel {
    penalty: Penalty,
    gaps: Gaps,
}

#[derive(Debug, PartialEq)]
enum Penalty {
    /// On standardised slopes, so that scaling changes nothing.
    Standardised(Logistic),
    /// On the slopes of the columns as the settings scale them.
    AsScaled(L2Logistic),
}

impl LogisticModel {
    fn is_tuned(&self) -> bool {
        matches!(self.penalty, Penalty::AsScaled(L2Logistic { l2: None, .. }))
    }

    fn encoding(&self) -> Encoding {
        match self.penalty {
            Penalty::Standardised(_) => Encoding::Unscaled(self.gaps),
            Penalty::AsScaled(_) => Encoding::Scaled(self.gaps),
        }
    }
}

impl Estimator for LogisticModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Calibrated,
            takes_weights: true,
            balance: Balance::None,
            prior: None,
            uses_moments: false,
            maximises_likelihood: self.penalty == Penalty::Standardised(Logistic::default()),
            complexity: Complexity::Linear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::SparseColumns(self.encoding())
    }

    fn numbers_held(&self, size: Size) -> f64 {
        // Each inner fold of `l2=auto` keeps its own rows.
        let copies = if self.is_tuned() { 6.0 } else { 1.0 };
        let dense_columns = size.columns - size.exclusive;
        smaller_systems(Size { columns: dense_columns, ..size }, copies)
            + size.exclusive * dense_columns
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        let rounds = if self.is_tuned() { training.rounds()? } else { Vec::new() };
        if let Some(matrix) = training.representation().sparse_matrix(self.encoding())? {
            let rows = training.sparse_classes(matrix)?;
            let classifier = match self.penalty {
                Penalty::Standardised(parameters) => parameters.fit_sparse(&rows)?,
                Penalty::AsScaled(parameters) => {
                    parameters.fit_sparse(&rows, sparse_validations(&rounds, matrix)?)?
                }
            };
            return Ok(training.fitted(self.encoding(), Rule::Classifier(classifier)));
        }
        training.fit_classifier(self.encoding(), |rows| match self.penalty {
            Penalty::Standardised(parameters) => Ok(parameters.fit(rows)?),
            Penalty::AsScaled(parameters) => {
                let matrix = training.representation().matrix(self.encoding())?;
                Ok(parameters.fit(rows, &validations(&rounds, matrix)?)?)
            }
        })
    }
}
