use std::sync::Arc;

use steelyard_discriminant::{L2Logistic, Logistic};
use steelyard_model::parts::Features;

use super::kernels::{DenseRows, Functions, SparseRows};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training, gaps, number,
};
use crate::encoder::{Encoding, Gaps};
use crate::size::{PASS_RATE, seconds_to_solve};
use crate::syntax::auto_or;
use crate::{Error, SpecHelp};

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

/// From this many dense columns on, the solver keeps a copy in single precision.
const MANY_COLUMNS: f64 = 200.0;
/// Past this many sparse columns, it never forms the Hessian.
const MOST_FACTORED: f64 = 2000.0;

#[derive(Debug, PartialEq)]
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

    /// The larger need of the two solvers that folds of these rows may call for.
    fn numbers_on_dense_rows(&self, size: Size) -> f64 {
        // Each of five inner folds keeps its own four fifths of the rows.
        let (solvers, share) = if self.is_tuned() { (5.0, 0.8) } else { (1.0, 1.0) };
        let fewest_rows = share * size.fitted * if size.is_tested { 0.5 } else { 1.0 };
        let rows = (share * size.fitted).min(size.columns);
        let wide = solvers * rows * (size.columns + rows) + 2.0 * size.side().powi(2);
        let narrow_copy =
            if size.columns >= MANY_COLUMNS { 0.5 * size.fitted * size.columns } else { 0.0 };
        let tall = narrow_copy.max(1.5 * size.side().powi(2));
        if fewest_rows < size.columns { wide.max(tall) } else { tall }
    }

    fn fit_dense(&self, rows: DenseRows<'_>) -> Result<Functions, Error> {
        Ok(match (&self.penalty, rows) {
            (Penalty::Standardised(model), DenseRows::Two(rows, _)) => {
                Functions::Two(model.fit(&rows)?)
            }
            (Penalty::Standardised(model), DenseRows::Many(rows, _)) => {
                Functions::Many(model.fit_classes(&rows)?)
            }
            (Penalty::AsScaled(model), DenseRows::Two(rows, rounds)) => {
                Functions::Two(model.fit(&rows, &rounds)?)
            }
            (Penalty::AsScaled(model), DenseRows::Many(rows, rounds)) => {
                Functions::Many(model.fit_classes(&rows, &rounds)?)
            }
        })
    }

    fn fit_sparse(&self, rows: SparseRows<'_>) -> Result<Functions, Error> {
        Ok(match (&self.penalty, rows) {
            (Penalty::Standardised(model), SparseRows::Two(rows, _)) => {
                Functions::Two(model.fit_sparse(&rows)?)
            }
            (Penalty::Standardised(model), SparseRows::Many(rows, _)) => {
                Functions::Many(model.fit_sparse_classes(&rows)?)
            }
            (Penalty::AsScaled(model), SparseRows::Two(rows, rounds)) => {
                Functions::Two(model.fit_sparse(&rows, rounds)?)
            }
            (Penalty::AsScaled(model), SparseRows::Many(rows, rounds)) => {
                Functions::Many(model.fit_sparse_classes(&rows, rounds)?)
            }
        })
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
            takes_many_classes: true,
            balance: Balance::None,
            prior: None,
            uses_moments: false,
            maximises_likelihood: self.penalty == Penalty::Standardised(Logistic::default()),
            can_be_monotone: true,
            complexity: Complexity::Linear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::SparseColumns(self.encoding())
    }

    fn memory(&self, size: Size) -> Memory {
        let (solvers, row_vectors) = if self.is_tuned() { (5.0, 36.0) } else { (1.0, 6.0) };
        let vectors = (12.0 + 6.0 * solvers) * size.columns + row_vectors * size.fitted;
        let dense_columns = size.columns - size.exclusive;
        Memory::working(
            vectors
                + match size.entries {
                    Some(_) if dense_columns > MOST_FACTORED => 0.0,
                    Some(_) => (2.0 * dense_columns + size.exclusive) * dense_columns,
                    None => self.numbers_on_dense_rows(size),
                },
        )
    }

    fn seconds(&self, size: Size) -> f64 {
        let passes = 100.0 * size.fitted * size.cells_per_row() / PASS_RATE;
        let once = match size.entries {
            Some(_) => 2.0 * passes,
            None if size.fitted < size.columns => 2.0 * seconds_to_solve(size),
            None => (10.0 * seconds_to_solve(size)).min(0.5 * passes),
        } + 300.0 * size.fitted / PASS_RATE;
        if self.is_tuned() { 12.0 * once } else { once }
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        let rounds = if self.is_tuned() { training.rounds()? } else { Vec::new() };
        let encoding = self.encoding();
        if training.sample.problem().is_monotone() {
            return training.fit_monotone_function(encoding, &rounds, |rows| self.fit_dense(rows));
        }
        match training.representation().features(encoding)? {
            Features::Dense(_) => {
                training.fit_dense(encoding, &rounds, |rows| self.fit_dense(rows))
            }
            Features::Sparse(matrix) => {
                let functions = self.fit_sparse(training.sparse_rows(matrix, &rounds)?)?;
                Ok(training.fitted_functions(encoding, functions))
            }
        }
    }
}
