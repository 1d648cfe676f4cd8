use std::borrow::Cow;

use steelyard_data::{MatrixView, Table, check_length};
use steelyard_dissimilarity as dissimilarity;

use super::{Fitted, Input};
use crate::parts::NewObjects;
use crate::{Error, Predictions};

impl Fitted {
    /// Predicts rows that have the [`columns`](Self::columns), in that order. A row's result does
    /// not depend on the other rows.
    ///
    /// # Errors
    /// If it was fitted on a matrix, the columns differ, or a score is not finite.
    pub fn predict(&self, table: &Table<'_>) -> Result<Predictions, Error> {
        self.predictions(&NewObjects::Table(&*self.features_of(table)?))
    }

    /// Such rows as its rule reads them.
    pub(crate) fn features_of<'t>(
        &self,
        table: &'t Table<'t>,
    ) -> Result<Cow<'t, Table<'t>>, Error> {
        let Input::Table { .. } = &self.0.input else {
            return Err(Error::NeedsMatrix);
        };
        let mut table = Cow::Borrowed(table);
        if !self.0.gap_codes.is_empty() {
            table = Cow::Owned(table.with_gaps_for(&self.0.gap_codes));
        }
        if let Some(derivation) = &self.0.derivation {
            table = Cow::Owned(derivation.apply(&table)?);
        }
        Ok(table)
    }

    /// Predicts objects from their dissimilarities to the [`prototypes`](Self::prototypes): one
    /// row for each object, and one column for each prototype, in that order.
    ///
    /// # Errors
    /// If it was fitted on a table, the width differs, or an entry is negative or not finite.
    pub fn predict_dissimilarities(&self, rows: MatrixView<'_>) -> Result<Predictions, Error> {
        let Input::Matrix { prototypes, .. } = &self.0.input else {
            return Err(Error::NeedsTable);
        };
        check_length("dissimilarities for each object", prototypes.len(), rows.columns())?;
        if let Some(at) = rows.values().iter().position(|x| !(0.0..f64::INFINITY).contains(x)) {
            let (row, column, value) =
                (at / rows.columns(), at % rows.columns(), rows.values()[at]);
            return Err(Error::Dissimilarity(match value.is_finite() {
                true => dissimilarity::Error::Negative { row, column, value },
                false => dissimilarity::Error::NotFinite { row, column, value },
            }));
        }
        self.predictions(&NewObjects::Dissimilarities { rows, to: prototypes })
    }

    /// The rule's own scores of such rows or, for a model of a matrix, of a table of such dissimilarities: one
    /// a row, or one for each of many classes.
    ///
    /// # Errors
    /// If the columns differ.
    pub fn scores(&self, rows: &Table<'_>) -> Result<Vec<f64>, Error> {
        match self.prototypes() {
            Some((to, _)) => {
                check_length("dissimilarities for each object", to.len(), rows.columns().len())?;
                self.0
                    .rule
                    .scores(&self.0.input, &NewObjects::Dissimilarities { rows: rows.cells(), to })
            }
            None => {
                self.0.rule.scores(&self.0.input, &NewObjects::Table(&*self.features_of(rows)?))
            }
        }
    }

    fn predictions(&self, objects: &NewObjects<'_>) -> Result<Predictions, Error> {
        let scores = self.0.rule.scores(&self.0.input, objects)?;
        check_length("scores", objects.count() * self.0.classes.len().max(1), scores.len())?;
        Ok(self.0.decision.predict(&self.0.rule, scores))
    }
}
