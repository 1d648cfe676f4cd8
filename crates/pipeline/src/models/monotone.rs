//! Holding the risk monotone in some columns.

use steelyard_data::TermKind;
use steelyard_model::parts::Rule;

use super::kernels::{DenseRows, Functions};
use super::rounds::Round;
use super::{Fit, Training};
use crate::Error;
use crate::encoder::Encoding;

impl<'a> Training<'_, 'a> {
    /// For each of the table's columns, the direction in which the risk must go, or 0; empty if none has one.
    pub(super) fn directions(&self) -> Result<Vec<i8>, Error> {
        let problem = self.sample.problem();
        problem
            .monotone
            .zip(problem.features())
            .map_or(Ok(Vec::new()), |(monotone, table)| monotone.directions(table))
    }

    /// Fits a linear function again and again, each time without the column whose slope is furthest on
    /// the wrong side of 0, until none is.
    pub(super) fn fit_monotone_function(
        &self,
        encoding: Encoding,
        rounds: &[Round],
        fit: impl Fn(DenseRows<'_>) -> Result<Functions, Error>,
    ) -> Result<Fit<'a>, Error> {
        let directions = self.directions()?;
        let terms = self.sample.objects().encoder(encoding)?.terms();
        let mut matrix = self.representation().matrix(encoding)?.to_matrix();
        let mut open: Vec<usize> =
            (0..terms.len()).filter(|&index| terms[index].kind == TermKind::Value).collect();
        let rows = self.sample.distinct_rows();
        loop {
            let functions = self
                .dense_rows(matrix.view(), rounds)
                .and_then(&fit)
                .map_err(|error| self.with_names(error, encoding))?;
            let fitted = self.fitted_functions(encoding, functions);
            let Rule::Classifier(classifier) = &fitted.scorer.rule else { return Ok(fitted) };
            let slopes = classifier.linear().map_or(&[][..], |function| &function.slopes);
            let violation = |&index: &usize| {
                let values = || rows.iter().map(|&row| matrix.row(row)[index]);
                let mean = values().sum::<f64>() / rows.len() as f64;
                -f64::from(directions[terms[index].column])
                    * slopes[index]
                    * values().map(|value| (value - mean).abs()).sum::<f64>()
            };
            open.retain(|&index| directions[terms[index].column] != 0);
            let worst = open.iter().copied().max_by(|a, b| violation(a).total_cmp(&violation(b)));
            let Some(worst) = worst.filter(|index| violation(index) > 0.0) else {
                return Ok(fitted);
            };
            open.retain(|&index| index != worst);
            // A constant column gets the slope 0.
            (0..matrix.rows()).for_each(|row| matrix.row_mut(row)[worst] = 0.0);
        }
    }
}
