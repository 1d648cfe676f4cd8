use std::sync::Arc;

use steelyard_discriminant::{Lda, Shrink};

use super::kernels::{DenseRows, Functions};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training, gaps, prior,
};
use crate::encoder::{Encoding, Gaps};
use crate::size::seconds_to_solve;
use crate::syntax::auto_or;
use crate::{Error, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "lda",
        options: "[:shrink=auto|X][:prior=P][:gaps]",
        summary: "linear discriminant analysis",
        examples: &["lda", "lda:shrink=auto:gaps"],
    },
    build: |options| {
        let mut parameters = Lda::default();
        parameters.prior = prior(options)?;
        let share = auto_or(|share| (0.0..=1.0).contains(&share));
        let shrink = options.value("shrink", "auto or a number from 0 to 1", share)?;
        parameters.shrink = shrink.map(|share| share.map_or(Shrink::Auto, Shrink::By));
        Ok(Arc::new(LdaModel { parameters, gaps: gaps(options)? }))
    },
};

#[derive(Debug, PartialEq)]
struct LdaModel {
    parameters: Lda,
    gaps: Gaps,
}

impl Estimator for LdaModel {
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
            complexity: Complexity::Linear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(Encoding::Unscaled(self.gaps))
    }

    fn memory(&self, size: Size) -> Memory {
        let is_wide = size.fitted < size.columns;
        let (systems, copy) = if is_wide { (6.0, size.fitted * size.columns) } else { (10.0, 0.0) };
        Memory::working(systems * size.side().powi(2) + copy + 16.0 * size.columns)
    }

    fn seconds(&self, size: Size) -> f64 {
        seconds_to_solve(size)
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
