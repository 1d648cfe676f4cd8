//! The mends that change a table's rows or columns.
//!
//! A model from outside reads the user's own rows, and given splits name them by number. Where a mend
//! would matter to either and cannot be made, the run stops.

use steelyard_checks::{Copies, Finding, ends_in_totals, usual_spellings, written_out};
use steelyard_data::{Column, Table};
use steelyard_formats::{listed, natural_order, quoted};
use steelyard_metrics::auc;

use super::CowDataset;
use super::checking::Checked;
use crate::Error;

/// An ID tells of the class if its AUC is this many standard errors from one half.
const TELLING: f64 = 4.0;

impl CowDataset<'_> {
    fn table_so_far<'t>(&'t self, checked: &'t Checked) -> Option<&'t Table<'t>> {
        checked.table.as_ref().or(self.table())
    }

    /// Goes on with these `rows` alone, or stops with the `remedy` if the rows must stay as they are.
    fn take_rows(
        &self,
        rows: &[usize],
        checked: &mut Checked,
        found: &str,
        mend: &str,
        remedy: &str,
    ) -> bool {
        if self.has_outside_readers || !self.splits.is_empty() {
            checked.stops.push(format!("{found}; {remedy}{}", self.or_trust(&[])));
            return false;
        }
        fn taken<T: Copy>(all: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| all[row]).collect()
        }
        checked.test_rows = rows.iter().filter(|&&row| row >= checked.training_rows()).count();
        checked.table = self.table_so_far(checked).map(|table| table.select(rows));
        checked.labels = checked.labels.select(rows);
        checked.groups = checked.groups.as_deref().map(|all| taken(all, rows));
        checked.times = checked.times.as_deref().map(|all| taken(all, rows));
        checked.weights = checked.weights.as_deref().map(|all| taken(all, rows));
        checked.notices.push(format!("{found}, so {mend}"));
        true
    }

    /// A file's reader has done this already, since such a row seldom has a usable label.
    pub(super) fn leave_out_totals(&self, checked: &mut Checked) {
        let Some(table) = self.table().filter(|table| table.sparse_cells().is_none()) else {
            return;
        };
        let is_numeric = |column: usize| table.columns()[column].levels().is_none();
        if self.read_options.is_none()
            && checked.test_rows == 0
            && ends_in_totals(table.cells(), is_numeric)
        {
            let others: Vec<usize> = (0..table.rows() - 1).collect();
            self.take_rows(
                &others,
                checked,
                "the last row holds the totals of the others",
                "it is left out",
                "remove it",
            );
        }
    }

    pub(super) fn write_out_counts(&self, checked: &mut Checked) {
        let (Some(table), Some(weights)) = (self.table_so_far(checked), &checked.weights) else {
            return;
        };
        let Some((rows, weights)) =
            written_out(|| Copies::in_table(table), &checked.labels, weights)
        else {
            return;
        };
        let found = "the weights are counts of cases with the same features";
        if self.take_rows(
            &rows,
            checked,
            found,
            "the cases are split one by one",
            "give each case a row",
        ) {
            checked.weights = weights.iter().any(|&weight| weight != 1.0).then_some(weights);
            checked.is_written_out = true;
        }
    }

    /// Makes one level of each value's spellings, and puts the levels in the order of a file's.
    pub(super) fn join_spellings(&self, checked: &mut Checked) -> Result<(), Error> {
        let Some(table) = self.table_so_far(checked) else { return Ok(()) };
        let mut columns = table.columns().to_vec();
        let mut recodings = Vec::new();
        let mut notices = Vec::new();
        for (index, column) in table.columns().iter().enumerate() {
            let Some(levels) = column.categories() else { continue };
            let mut counts = vec![0; levels.len()];
            let cells = (0..checked.training_rows()).map(|row| table.cell(row, index));
            cells.filter(|cell| !cell.is_nan()).for_each(|cell| counts[cell as usize] += 1);
            let is_verbatim = self.trust.covers(column.name())
                || self.verbatim.iter().any(|name| name == column.name());
            let usual = if is_verbatim {
                (0..levels.len()).collect()
            } else {
                usual_spellings(levels, &counts)
            };
            if let Some(other) = (0..levels.len()).find(|&level| usual[level] != level) {
                let [name, from, to] =
                    [column.name(), &levels[other], &levels[usual[other]]].map(quoted);
                notices.push(format!(
                    "in column {name}, spellings such as {from} and {to} are read as one"
                ));
            }
            let order = |a: &usize, b: &usize| natural_order(&levels[*a], &levels[*b]);
            let mut kept: Vec<usize> =
                (0..levels.len()).filter(|&level| usual[level] == level).collect();
            kept.sort_by(order);
            if !kept.iter().copied().eq(0..levels.len()) {
                let code_of = |level: &usize| {
                    kept.partition_point(|other| order(other, level).is_lt()) as f64
                };
                recodings.push((index, Vec::from_iter(usual.iter().map(code_of))));
                columns[index] = Column::categorical(
                    column.name(),
                    kept.iter().map(|&level| levels[level].clone()).collect(),
                );
            }
        }
        if !recodings.is_empty() {
            let mut cells = table.cells().to_matrix();
            for row in cells.values_mut().chunks_mut(columns.len()) {
                for (column, codes) in recodings.iter() {
                    if !row[*column].is_nan() {
                        row[*column] = codes[row[*column] as usize];
                    }
                }
            }
            checked.table = Some(Table::new(columns, cells)?);
        }
        checked.notices.extend(notices);
        Ok(())
    }

    /// Leaves out the IDs, and makes gaps of the codes for them.
    pub(super) fn mend_columns(
        &self,
        findings: &[Finding],
        checked: &mut Checked,
    ) -> Result<(), Error> {
        let Some(table) = self.table_so_far(checked) else { return Ok(()) };
        let name = |column: usize| table.columns()[column].name();
        let mut kept: Vec<usize> = (0..table.columns().len()).collect();
        let (mut codes, mut notices, mut stops) = (Vec::new(), Vec::new(), Vec::new());
        for finding in findings {
            match *finding {
                Finding::LongNumbers { column } if tells_of_class(table, column, checked) => stops.push(format!(
                    "column {} tells of the class, and may hold IDs or amounts; if they are IDs, leave it out{}",
                    quoted(name(column)),
                    self.or_trust(&[name(column)])
                )),
                Finding::Identifier { column } | Finding::LongNumbers { column } => {
                    let subject = quoted(name(column));
                    if self.has_outside_readers && tells_of_class(table, column, checked) {
                        stops.push(format!(
                            "column {subject} holds IDs that follow the classes; leave it out{}",
                            self.or_trust(&[name(column)])
                        ));
                    }
                    // What is an ID to our own models may be a document to one from outside.
                    if kept.len() > 1 && !self.has_only_outside_readers {
                        kept.retain(|&other| other != column);
                        notices.push(format!("left out column {subject}, which holds IDs: (nearly) every row has its own"));
                    }
                }
                Finding::GapCode { column, value } if self.has_outside_readers => stops.push(format!(
                    "column {} holds {value}, far from its other values; if that stands for a missing value, make it NaN{}",
                    quoted(name(column)),
                    self.or_trust(&[name(column)])
                )),
                Finding::GapCode { column, value } => codes.push((column, value)),
                _ => {}
            }
        }
        if !codes.is_empty() {
            let places =
                codes.iter().map(|&(column, value)| format!("{value} in {}", quoted(name(column))));
            notices.push(format!(
                "read as missing, being far from the other values: {}; {} keeps such values",
                listed(places),
                if self.read_options.is_some() { "--trust" } else { "trust=" }
            ));
        }
        let gap_codes =
            codes.iter().map(|&(column, value)| (name(column).to_owned(), value)).collect();
        let mut mended = (!codes.is_empty()).then(|| table.with_gaps_for(&codes));
        if kept.len() < table.columns().len() {
            mended = Some(mended.as_ref().unwrap_or(table).with_only_columns(&kept));
        }
        checked.table = mended.or(checked.table.take());
        checked.gap_codes = gap_codes;
        checked.notices.extend(notices);
        checked.stops.extend(stops);
        Ok(())
    }
}

/// Whether a column of numbers ranks the classes beyond chance.
fn tells_of_class(table: &Table<'_>, column: usize, checked: &Checked) -> bool {
    let labels = &checked.labels;
    let values: Vec<f64> = (0..table.rows()).map(|row| table.cell(row, column)).collect();
    let error = (labels.rows() as f64
        / (12.0 * labels.positives() as f64 * labels.negatives() as f64))
        .sqrt();
    table.columns()[column].levels().is_none()
        && auc(&values, labels.is_positive()).is_ok_and(|auc| (auc - 0.5).abs() > TELLING * error)
}
