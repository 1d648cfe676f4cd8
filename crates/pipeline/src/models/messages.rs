//! A model's errors and notes, in the user's own names for classes and columns.

use std::rc::Rc;

use steelyard_discriminant::{self as discriminant, Note};

use super::Training;
use crate::encoder::Encoding;
use crate::problem::class_code;
use crate::{Error, Notice, Remedy};

/// A value this many times farther from the median than nearly all others swamps their spread.
const EXTREME: f64 = 1e4;

impl Training<'_, '_> {
    fn column_name(&self, encoding: Encoding, column: usize) -> String {
        let name = self.representation().column_name(encoding, column);
        name.unwrap_or_else(|| (column + 1).to_string())
    }

    fn class_name(&self, is_positive: bool) -> String {
        self.sample.problem().class_name(class_code(is_positive)).to_owned()
    }

    pub(super) fn with_names(&self, error: Error, encoding: Encoding) -> Error {
        let Error::Discriminant(cause) = &error else { return error };
        let name_of = |place: usize| {
            self.sample.problem().class_name(self.sample.present_classes()[place]).to_owned()
        };
        match *cause {
            discriminant::Error::SingularClass { positive, column } => {
                self.singular(self.class_name(positive), encoding, column)
            }
            discriminant::Error::SingularInClass { class, column, .. } => {
                self.singular(name_of(class), encoding, column)
            }
            discriminant::Error::TooFewRows { positive, found, needed } => {
                too_few(self.class_name(positive), found, needed)
            }
            discriminant::Error::TooFewRowsInClass { class, found, needed, .. } => {
                too_few(name_of(class), found, needed)
            }
            _ => error,
        }
    }

    fn singular(&self, class: String, encoding: Encoding, column: usize) -> Error {
        let name = self.column_name(encoding, column);
        match self.outlier(encoding, column) {
            Some((row, value)) => Error::Outlier { row, column: name, value },
            None => Error::SingularClass { class, column: name },
        }
    }

    /// The row of a column's farthest value, with that value, if it swamps the others.
    fn outlier(&self, encoding: Encoding, column: usize) -> Option<(usize, f64)> {
        let matrix = self.representation().matrix(encoding).ok()?;
        let rows = self.sample.real_rows().into_iter();
        let mut cells: Vec<(usize, f64)> = rows.map(|row| (row, matrix.row(row)[column])).collect();
        cells.sort_by(|a, b| a.1.total_cmp(&b.1));
        let median = cells.get(cells.len() / 2)?.1;
        let distance = |cell: &(usize, f64)| (cell.1 - median).abs();
        cells.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let (usual, farthest) = (distance(&cells[(cells.len() - 1) * 9 / 10]), cells.last()?);
        (usual > 0.0 && distance(farthest) > EXTREME * usual).then_some(*farthest)
    }

    pub(super) fn notice(&self, note: &Note, encoding: Encoding) -> Option<Notice> {
        let problem = self.sample.problem();
        // Distances to prototypes are nearly always collinear, and are not the user's own columns.
        let own_columns =
            problem.features().filter(|_| self.representation().prototypes().is_none());
        match *note {
            // The rank of a resample would say the same again, with another number.
            Note::Rank { rank, columns } if Rc::ptr_eq(&self.sample, &self.shared.original) => {
                // Each category's indicators sum to 1, which is no news.
                let categorical = own_columns?.columns().iter().flat_map(|column| column.levels());
                let columns = columns.saturating_sub(categorical.count());
                let rows = self.sample.objects().training.len();
                (rank < columns).then_some(Notice::LowRank { rank, columns, rows })
            }
            Note::UnusedSeparator(column) => {
                own_columns.map(|_| Notice::UnusedSeparator(self.column_name(encoding, column)))
            }
            Note::AlwaysPredicts(positive) => {
                Some(Notice::AlwaysPredicts(self.class_name(positive)))
            }
            _ => None,
        }
    }
}

fn too_few(class: String, found: f64, needed: usize) -> Error {
    Error::TooFew {
        class,
        found: found as usize,
        unit: if found == 1.0 { "training row" } else { "training rows" },
        purpose: format!("this model, which needs {needed}"),
        remedy: Some(Remedy::SimplerModel),
    }
}
