//! Finding what would fool the estimate of a classifier, in data that is already in memory.
//!
//! A [`Finding`] is data: it names rows and columns by their indices, and has no words.
//!
//! ```
//! use steelyard_checks::{Finding, in_columns};
//! use steelyard_data::{Labels, Matrix, Table};
//!
//! // The second column is 1 in the positive rows alone.
//! let labels = Labels::new((0..40).map(|row| row % 4 == 0).collect());
//! let cell = |row: usize, column| [(row as f64).sin(), f64::from(row % 4 == 0)][column];
//! let table = Table::numeric(Matrix::from_fn(40, 2, cell))?;
//! assert_eq!(in_columns(&table, Some((&labels, 2))), [Finding::GivesLabelAway { column: 1 }]);
//! # Ok::<(), steelyard_data::Error>(())
//! ```

mod copies;
mod finding;
mod identifiers;
mod interpolated;
mod sample;
mod sentinels;
mod square;
mod suspects;
mod totals;

use steelyard_data::{Labels, Table};

pub use crate::copies::{Copies, Ties, may_have_copies};
pub use crate::finding::Finding;
pub use crate::identifiers::{is_id_name, is_text_identifier};
use crate::sample::fullest_columns;
pub use crate::square::is_square_matrix;

/// What a table's columns show. `classes` are its labels, and how many classes there were before
/// any were pooled.
pub fn in_columns(table: &Table<'_>, classes: Option<(&Labels, usize)>) -> Vec<Finding> {
    if let Some((fullest, indices)) = fullest_columns(table) {
        let findings = in_columns(&fullest, classes).into_iter();
        return findings.map(|finding| finding.with_columns_at(&indices)).collect();
    }
    let mut findings = suspects::find(table, classes);
    findings.extend(sentinels::find(table));
    findings.extend(totals::find(table));
    if is_square_matrix(table.cells()) {
        findings.push(Finding::SquareMatrix);
    }
    findings.extend(classes.and_then(|(labels, _)| interpolated::find(table, labels)));
    findings
}
