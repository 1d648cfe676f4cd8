//! A model's errors and notes, in the user's own names for classes and columns.

use std::ptr;

use steelyard_discriminant::{self as discriminant, Note};

use super::{Fold, Sample};
use crate::{Error, Space};

impl Fold<'_> {
    fn column_name(&self, column: usize, sample: &Sample<'_>) -> String {
        let name = match self.context.space {
            Space::Features => sample
                .world
                .encoder(false)
                .ok()
                .and_then(|encoder| encoder.names().into_iter().nth(column)),
            _ => sample.prototypes().get(column).map(|row| format!("distance to row {}", row + 1)),
        };
        name.unwrap_or_else(|| (column + 1).to_string())
    }

    pub(super) fn with_names(&self, error: Error, sample: &Sample<'_>) -> Error {
        let class = |positive| self.context.problem.labels.name(positive).to_owned();
        match error {
            Error::Model(discriminant::Error::SingularClass { positive, column }) => {
                let column = self.column_name(column, sample);
                Error::SingularClass { class: class(positive), column }
            }
            Error::Model(discriminant::Error::TooFewRows { positive, found, needed }) => {
                Error::TooFew {
                    class: class(positive),
                    found: found as usize,
                    unit: if found == 1.0 { "training row" } else { "training rows" },
                    purpose: format!("this model, which needs {needed}"),
                    remedy: "add rows, or use lda".into(),
                }
            }
            other => other,
        }
    }

    pub(super) fn tell(&self, note: &Note, sample: &Sample<'_>) -> Option<String> {
        let in_features = self.context.space == Space::Features;
        match *note {
            // The rank of a resample would say the same again, with another number.
            Note::Rank { rank, columns } if in_features && ptr::eq(sample, &*self.untouched) => {
                // Each category's indicators sum to 1, which is no news.
                let table = sample.world.real_table().ok()?;
                let categorical = table.columns().iter().filter(|c| c.levels().is_some()).count();
                let columns = columns.saturating_sub(categorical);
                (rank < columns).then(|| format!(
                    "the training rows have rank {rank} of {columns}: some columns are constant or follow from others, which does no harm"
                ))
            }
            Note::UnusedSeparator(column) if in_features => Some(format!(
                "column '{}' is constant in each class but differs between them, and went unused; if it gives the label away, leave it out with --drop",
                self.column_name(column, sample)
            )),
            Note::AlwaysPredicts(positive) => Some(format!(
                "best-linear found no cut that beats calling every row '{}'; its scores still rank the rows, so use threshold or weight",
                self.context.problem.labels.name(positive)
            )),
            _ => None,
        }
    }
}
