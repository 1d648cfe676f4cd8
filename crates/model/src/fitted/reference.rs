//! Setting a category's levels against another one than its commonest.

use super::{Coefficient, Explanation};
use crate::Error;

impl Explanation {
    /// The same, with the coefficients and odds ratios of a `column`'s levels against this `level`.
    ///
    /// # Errors
    /// If the model has no coefficients for that column's levels, or not for that level.
    pub fn with_reference(mut self, column: &str, level: &str) -> Result<Self, Error> {
        if !self.classes.is_empty() {
            self.classes = self
                .classes
                .into_iter()
                .map(|class| class.with_reference(column, level))
                .collect::<Result<_, _>>()?;
            return Ok(self);
        }
        let mut terms: Vec<&mut Coefficient> = self
            .terms
            .iter_mut()
            .filter(|term| term.column == column && term.reference.is_some())
            .collect();
        let old_level = terms.first().and_then(|term| term.reference.clone());
        if old_level.as_deref() == Some(level) {
            return Ok(self);
        }
        let unknown = || Error::NoSuchLevel { column: column.to_owned(), level: level.to_owned() };
        let index = terms
            .iter()
            .position(|term| term.level.as_deref() == Some(level))
            .ok_or_else(unknown)?;
        let new = terms[index].clone();
        // The standard error of an estimate plus `sign` times the new reference's coefficient.
        let joint_error = |se: Option<f64>, covariance: Option<&f64>, sign: f64| {
            Some((se?.powi(2) + new.se?.powi(2) + 2.0 * sign * covariance?).sqrt())
        };
        self.intercept = self.intercept.map(|intercept| intercept + new.coefficient);
        self.intercept_se = joint_error(self.intercept_se, new.covariances.first(), 1.0);
        for (other, term) in terms.iter_mut().enumerate() {
            if other == index {
                (term.level, term.coefficient) = (old_level.clone(), -new.coefficient);
            } else {
                term.coefficient -= new.coefficient;
                term.se = joint_error(term.se, new.covariances.get(1 + other), -1.0);
                term.separates |= new.separates;
            }
            term.covariances.clear();
            term.reference = Some(level.to_owned());
            term.odds_ratio =
                term.odds_ratio.map(|_| term.coefficient.exp()).filter(|ratio| ratio.is_finite());
        }
        // The intercept has moved, and with it its covariance with the other columns' levels.
        self.terms
            .iter_mut()
            .filter_map(|term| term.covariances.first_mut())
            .for_each(|covariance| *covariance = f64::NAN);
        self.intercept_se = self.intercept_se.filter(|se| se.is_finite());
        Ok(self)
    }
}
