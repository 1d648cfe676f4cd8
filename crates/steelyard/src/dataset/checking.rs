//! Runs the checks on a data set. What they find is mended where one reading is plainly right, and
//! is otherwise a reason to stop.

use steelyard_checks::{Finding, Trust, in_columns};
use steelyard_data::{Column, ColumnKind, Labels, Table, check_length};
use steelyard_formats::{counted, listed, quoted};

use super::CowDataset;
use crate::Error;

const OVER_SAMPLED: &str = "as in a file that is already over-sampled with SMOTE, so a model would be tested on blends of its training rows; give the original rows, and over-sample within each split with the method smote";

/// A data set after the checks.
#[derive(Debug, Clone)]
pub(crate) struct Checked {
    /// `None` if the table is as it was given.
    pub(super) table: Option<Table<'static>>,
    pub(super) labels: Labels,
    pub(super) groups: Option<Vec<usize>>,
    pub(super) times: Option<Vec<f64>>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) test_rows: usize,
    /// The numbers that stand for gaps, each after its column's name.
    pub(crate) gap_codes: Vec<(String, f64)>,
    /// What was mended.
    pub(crate) notices: Vec<String>,
    /// Why no answer can be given.
    pub(super) stops: Vec<String>,
    /// Whether a table of counts was written out, so that equal rows are no copies.
    pub(super) is_written_out: bool,
}

impl Checked {
    pub(super) fn training_rows(&self) -> usize {
        self.labels.rows() - self.test_rows
    }
}

impl CowDataset<'_> {
    /// What was noticed in reading it, and what the checks have mended.
    ///
    /// # Errors
    /// If the labels, groups, times or weights do not fit the rows.
    pub fn notices(&self) -> Result<Vec<String>, Error> {
        Ok([&self.notices[..], &self.checked()?.notices].concat())
    }

    /// Why a comparison or a fit would stop; empty if they can go on.
    ///
    /// # Errors
    /// As for [`notices`](Self::notices).
    pub fn obstacles(&self) -> Result<&[String], Error> {
        Ok(&self.checked()?.stops)
    }

    /// Its table and labels as the checks have mended them; no table if it is a matrix.
    ///
    /// # Errors
    /// As for [`notices`](Self::notices).
    pub fn mended(&self) -> Result<(Option<&Table<'_>>, &Labels), Error> {
        let checked = self.checked()?;
        Ok((checked.table.as_ref().or(self.table()), &checked.labels))
    }

    /// A notice of the columns whose missing cells a model will fill in, if there are any.
    pub fn gaps_notice(&self) -> Option<String> {
        let mut gaps = self.gaps();
        // A missing text is an empty one.
        let columns = self.table().map_or(&[][..], Table::columns);
        let texts: Vec<&str> = columns
            .iter()
            .filter(|column| column.kind() == ColumnKind::Text)
            .map(Column::name)
            .collect();
        gaps.retain(|(name, _)| !texts.contains(&name.as_str()));
        let columns =
            gaps.iter().map(|(name, rows)| format!("{} ({})", quoted(name), counted(*rows, "row")));
        let remedy =
            if self.read_options.is_some() { "; --missing drop leaves such rows out" } else { "" };
        (!gaps.is_empty()).then(|| {
            format!(
                "missing values in {} are filled in from the training rows, for models that need that{remedy}",
                listed(columns)
            )
        })
    }

    /// The columns that have missing cells, with how many.
    pub(crate) fn gaps(&self) -> Vec<(String, usize)> {
        let Some(table) = self.table() else { return Vec::new() };
        let names = table.columns().iter().map(|column| column.name().to_owned());
        names.zip(table.missing_by_column()).filter(|(_, rows)| *rows > 0).collect()
    }

    pub(crate) fn checked(&self) -> Result<&Checked, Error> {
        if let Some(checked) = self.checked.get() {
            return Ok(checked);
        }
        let checked = self.run_checks()?;
        Ok(self.checked.get_or_init(|| checked))
    }

    fn run_checks(&self) -> Result<Checked, Error> {
        self.check_arguments()?;
        let mut checked = Checked {
            table: None,
            labels: self.labels.clone(),
            groups: self.groups.clone(),
            times: self.times.clone(),
            weights: self.weights().map(on_the_scale_of_rows),
            test_rows: self.test_rows,
            gap_codes: Vec::new(),
            notices: Vec::new(),
            stops: Vec::new(),
            is_written_out: false,
        };
        let is_checked = self.trust != Trust::All;
        if is_checked && self.has_features() && self.table().is_some() {
            self.leave_out_totals(&mut checked);
            self.join_spellings(&mut checked)?;
            self.check_columns(&mut checked)?;
            self.write_out_counts(&mut checked);
        }
        if self.has_features() && !checked.is_written_out && (is_checked || self.groups_copies) {
            self.check_copies(&mut checked);
        }
        if is_checked {
            self.check_classes(&mut checked);
            self.check_sides(&mut checked);
        }
        if is_checked && self.has_features() && !checked.is_written_out {
            self.check_near_copies(&mut checked);
        }
        Ok(checked)
    }

    fn check_arguments(&self) -> Result<(), Error> {
        let rows = self
            .table()
            .map(Table::rows)
            .or(self.matrix().map(|matrix| matrix.objects()))
            .unwrap_or(0);
        check_length("labels", rows, self.labels.rows())?;
        check_length("groups", rows, self.groups().map_or(rows, <[_]>::len))?;
        check_length("times", rows, self.times.as_ref().map_or(rows, Vec::len))?;
        check_length("weights", rows, self.weights().map_or(rows, <[_]>::len))?;
        // A file's reader has found the names itself.
        if let (Trust::Columns(names), None) = (&self.trust, &self.read_options) {
            let columns = self.table().map_or(&[][..], Table::columns);
            if let Some(name) =
                names.iter().find(|&name| columns.iter().all(|column| column.name() != name))
            {
                return Err(Error::input(format!("there is no column {} to trust", quoted(name))));
            }
        }
        Ok(())
    }

    fn check_columns(&self, checked: &mut Checked) -> Result<(), Error> {
        let Some(table) = checked.table.as_ref().or(self.table()) else { return Ok(()) };
        let findings = if checked.test_rows == 0 {
            in_columns(table, &checked.labels, &self.trust)
        } else {
            let training: Vec<usize> = (0..checked.training_rows()).collect();
            in_columns(&table.select(&training), &checked.labels.select(&training), &self.trust)
        };
        let mut stops: Vec<String> =
            findings.iter().flat_map(|one| self.reason_to_stop(one, table)).collect();
        let mut ids = self.table_file().into_iter().flat_map(|file| file.ids.iter().flatten());
        if stops.is_empty() && ids.any(|id| id == "synthetic-1") {
            stops.push(format!(
                "rows have IDs such as 'synthetic-1', {OVER_SAMPLED}{}",
                self.or_trust(&[])
            ));
        }
        checked.stops.extend(stops);
        self.mend_columns(&findings, checked)
    }

    fn reason_to_stop(&self, finding: &Finding, table: &Table<'_>) -> Option<String> {
        let names: Vec<&str> =
            finding.columns().iter().map(|&column| table.columns()[column].name()).collect();
        let subject = listed(names.iter().map(|name| quoted(name)));
        let is_file = self.read_options.is_some();
        let cause = match *finding {
            Finding::GivesLabelAway { .. } => {
                let (columns, it) = if names.len() == 1 {
                    (format!("column {subject} gives"), "it")
                } else {
                    (format!("columns {subject} give"), "them")
                };
                let flag = if is_file {
                    format!(" with --drop {}", as_argument(&names))
                } else {
                    String::new()
                };
                format!(
                    "{columns} the label away, as what is recorded after the outcome does, or what names a group of rows; leave {it} out{flag}"
                )
            }
            Finding::WildValue { column, row } => {
                let value = table.cell(row, column);
                let remedy = if is_file {
                    format!("name it with --na NA,{value}")
                } else {
                    "make it NaN".into()
                };
                format!(
                    "column {subject} holds {value} on {}, over 1,000 times the range of its other values away; if that stands for a missing value, {remedy}",
                    self.row_in_words(row)
                )
            }
            Finding::SquareMatrix => format!(
                "the table looks like a square matrix of dissimilarities, not a table of features; give it {}",
                if is_file { "with --matrix, and its classes with --labels" } else { "as one" }
            ),
            Finding::Interpolated { is_positive } => format!(
                "many rows of class {} lie exactly between two others, {OVER_SAMPLED}",
                quoted(self.labels.name(is_positive))
            ),
            Finding::Identifier { .. } | Finding::LongNumbers { .. } | Finding::GapCode { .. } => {
                return None;
            }
        };
        Some(cause + &self.or_trust(&names))
    }

    /// A row, as the user can find it.
    fn row_in_words(&self, row: usize) -> String {
        match self.table_file() {
            Some(file) => format!("line {}", file.line_of(row).unwrap_or_default()),
            None => format!("row {row}"),
        }
    }

    /// The other way on from a stop: to trust these columns or, without any, everything.
    pub(super) fn or_trust(&self, columns: &[&str]) -> String {
        let (it, flag, keyword) = match columns {
            [] => ("the data as they are", "all".to_owned(), "'all'".to_owned()),
            [_] => ("it as it is", as_argument(columns), format!("{columns:?}")),
            _ => ("them as they are", as_argument(columns), format!("{columns:?}")),
        };
        match self.read_options {
            Some(_) => format!("; or take {it} with --trust {flag}"),
            None => format!("; or take {it} with trust={keyword}"),
        }
    }
}

/// Names as they are typed after a flag.
fn as_argument(names: &[&str]) -> String {
    let list = names.join(",");
    let is_plain = list.chars().all(|c| c.is_alphanumeric() || "_-.,".contains(c));
    if is_plain { list } else { format!("'{}'", list.replace('\'', r"'\''")) }
}

/// Whole weights count copies. Any others are relative, and are scaled to a mean of 1 among the rows
/// that have any.
fn on_the_scale_of_rows(weights: &[f64]) -> Vec<f64> {
    let mean =
        weights.iter().sum::<f64>() / weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
    let are_usable = weights.iter().all(|weight| (0.0..=1e15).contains(weight));
    let are_relative = are_usable && weights.iter().any(|weight| weight.fract() != 0.0);
    weights.iter().map(|weight| if are_relative { weight / mean } else { *weight }).collect()
}
