use std::sync::Arc;

use steelyard_discriminant::{L2Logistic, Logistic};

use super::rounds::{
    Round, class_validations, sparse_class_validations, sparse_validations, validations,
};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, ModelEntry, Probabilities, Reads, Training,
    gaps,
};
use crate::encoder::{Encoding, Gaps};
use crate::memory::Held;
use crate::plan::Size;
use crate::scorer::Rule;
use crate::spec::{auto_or, number};
use crate::work::{PASS_RATE, of_solving};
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

/// From this many dense columns on, the solver keeps a copy in single precision.
const MANY_COLUMNS: f64 = 200.0;
/// Past this many sparse columns, it never forms the Hessian.
const MOST_FACTORED: f64 = 2000.0;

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

    fn fit_multinomial<'a>(
        &self,
        training: &Training<'_, 'a>,
        rounds: &[Round],
    ) -> Result<Fit<'a>, Refusal> {
        if let Some(matrix) = training.representation().sparse_matrix(self.encoding())? {
            let rows = training.many_sparse_classes(matrix)?;
            let functions = match self.penalty {
                Penalty::Standardised(parameters) => parameters.fit_sparse_classes(&rows)?,
                Penalty::AsScaled(parameters) => parameters
                    .fit_sparse_classes(&rows, sparse_class_validations(rounds, matrix)?)?,
            };
            return Ok(training.fitted_functions(self.encoding(), functions));
        }
        training.fit_classes(self.encoding(), |rows| match self.penalty {
            Penalty::Standardised(parameters) => Ok(parameters.fit_classes(rows)?),
            Penalty::AsScaled(parameters) => {
                let matrix = training.representation().matrix(self.encoding())?;
                Ok(parameters.fit_classes(rows, &class_validations(rounds, matrix)?)?)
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
            complexity: Complexity::Linear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::SparseColumns(self.encoding())
    }

    fn numbers_held(&self, size: Size) -> Held {
        let (solvers, row_vectors) = if self.is_tuned() { (5.0, 36.0) } else { (1.0, 6.0) };
        let vectors = (12.0 + 6.0 * solvers) * size.columns + row_vectors * size.fitted;
        let dense_columns = size.columns - size.exclusive;
        Held::working(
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
            None if size.fitted < size.columns => 2.0 * of_solving(size),
            None => (10.0 * of_solving(size)).min(0.5 * passes),
        } + 300.0 * size.fitted / PASS_RATE;
        if self.is_tuned() { 12.0 * once } else { once }
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        let rounds = if self.is_tuned() { training.rounds()? } else { Vec::new() };
        if training.sample.is_multiclass() {
            return self.fit_multinomial(training, &rounds);
        }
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
