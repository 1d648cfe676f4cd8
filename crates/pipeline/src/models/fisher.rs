use std::sync::Arc;

use steelyard_discriminant::{self as discriminant, Fisher, linalg};

use super::kernels::{DenseRows, Functions};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training, gaps,
};
use crate::encoder::{Encoding, Gaps};
use crate::size::seconds_to_solve;
use crate::syntax::auto_or;
use crate::{Error, Remedy, SpecHelp};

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

#[derive(Debug, PartialEq)]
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
            can_be_monotone: false,
            complexity: Complexity::Linear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(Encoding::Scaled(self.gaps))
    }

    fn memory(&self, size: Size) -> Memory {
        let own_gram = if size.fitted <= size.columns { size.fitted * size.columns } else { 0.0 };
        let working = match self.parameters.ridge {
            Some(_) if size.fitted <= size.columns => 2.0 * size.side().powi(2),
            Some(_) => 4.5 * size.side().powi(2),
            None => 6.0 * size.side().powi(2) + 40.0 * size.fitted,
        };
        Memory {
            asks_for_gram: true,
            ..Memory::working(working.max(own_gram + size.side().powi(2)) + 12.0 * size.fitted)
        }
    }

    fn seconds(&self, size: Size) -> f64 {
        if self.parameters.ridge.is_none() {
            4.0 * seconds_to_solve(size)
        } else {
            seconds_to_solve(size)
        }
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        let encoding = Encoding::Scaled(self.gaps);
        let needs_rounds = self.parameters.ridge.is_none() && training.has_related_rows();
        let rounds = if needs_rounds { training.rounds()? } else { Vec::new() };
        let matrix = training.representation().matrix(encoding)?;
        let gram = training.representation().gram()?;

        // Singular values take over from a singular system, and need the rows several times.
        let fitted = training.sample.distinct_count() as f64;
        let columns = matrix.columns() as f64;
        let numbers =
            (matrix.rows() as f64 + 4.0 * fitted) * columns + 8.0 * fitted.min(columns).powi(2);
        let what = "fisher on rows or columns that follow from others";
        let no_room =
            training.sample.objects().context.check_room(numbers, what, Remedy::Ridge).err();
        let mut parameters = self.parameters;
        parameters.without_svd = no_room.is_some();
        training.fit_dense(encoding, &rounds, |rows| {
            let functions = match rows {
                DenseRows::Two(rows, rounds) => {
                    parameters.fit_with(&rows, gram, &rounds).map(Functions::Two)
                }
                DenseRows::Many(rows, rounds) => parameters
                    .fit_classes(&rows, gram, &rounds)
                    .map(|(functions, _)| Functions::Many(functions)),
            };
            functions.map_err(|cause| match (cause, no_room) {
                (discriminant::Error::Linalg(linalg::Error::Singular), Some(no_room)) => no_room,
                (cause, _) => cause.into(),
            })
        })
    }
}
