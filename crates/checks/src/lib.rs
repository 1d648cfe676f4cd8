//! Finding what would fool the estimate of a classifier, in data that is already in memory.
//!
//! A [`Finding`] is data: it names rows and columns by their indices, and has no words.
//!
//! ```
//! use steelyard_checks::{Finding, Trust, in_columns};
//! use steelyard_data::{Labels, Matrix, Table};
//!
//! // The second column is 1 in the positive rows alone.
//! let labels = Labels::new((0..40).map(|row| row % 4 == 0).collect());
//! let cell = |row: usize, column| [(row as f64).sin(), f64::from(row % 4 == 0)][column];
//! let table = Table::numeric(Matrix::from_fn(40, 2, cell))?;
//! let findings = in_columns(&table, &labels, &Trust::default());
//! assert_eq!(findings, [Finding::GivesLabelAway { columns: vec![1] }]);
//! # Ok::<(), steelyard_data::Error>(())
//! ```

mod copies;
mod counts;
mod derived;
mod finding;
mod identifiers;
mod interpolated;
mod leaks;
mod near_copies;
mod sample;
mod sentinels;
mod spellings;
mod square;
mod totals;

use steelyard_data::{ColumnKind, Labels, Table};

pub use crate::copies::{Copies, Ties, may_have_copies};
pub use crate::counts::{is_commoner_by_weight, written_out};
pub use crate::finding::{Finding, Trust};
pub use crate::identifiers::{is_id_name, is_text_identifier, name_words};
pub use crate::near_copies::near_copies;
use crate::sample::telling_columns;
pub use crate::spellings::usual_spellings;
pub use crate::square::is_square_matrix;
pub use crate::totals::ends_in_totals;

/// What the columns of a table show, apart from those that are trusted.
pub fn in_columns(table: &Table<'_>, labels: &Labels, trust: &Trust) -> Vec<Finding> {
    if let Some((dense, indices)) = telling_columns(table, labels) {
        let findings = in_columns(&dense, labels, trust).into_iter();
        return findings.map(|finding| finding.with_columns_at(&indices)).collect();
    }
    if table.columns().is_empty() {
        return Vec::new();
    }
    let mut columns: Vec<usize> = (0..table.columns().len()).collect();
    columns.retain(|&index| {
        let column = &table.columns()[index];
        column.kind() != ColumnKind::Time && !trust.covers(column.name())
    });
    let mut findings = Vec::new();
    // A table's only column is plainly meant as a feature.
    if table.columns().len() > 1 {
        findings
            .extend(columns.iter().filter_map(|&column| identifiers::find(table, labels, column)));
        columns.retain(|&column| findings.iter().all(|finding| finding.columns() != [column]));
    }
    let wild = sentinels::find(table, &columns);
    let leak = leaks::find(table, labels, &columns, &wild);
    findings.extend(leak.or_else(|| derived::leak(table, labels, &columns)));
    let code = |finding: &Finding| match *finding {
        Finding::GapCode { column, value } => Some((column, value)),
        _ => None,
    };
    let codes: Vec<(usize, f64)> = wild.iter().filter_map(code).collect();
    let mended = (!codes.is_empty()).then(|| table.with_gaps_for(&codes));
    findings.extend(wild);
    if is_square_matrix(table.cells()) {
        findings.push(Finding::SquareMatrix);
    }
    findings.extend(interpolated::find(mended.as_ref().unwrap_or(table), labels));
    findings
}
