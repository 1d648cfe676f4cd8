//! Runs the checks on a data set, and puts what they find into words.

use steelyard_checks::{Copies, Finding, Ties, in_columns, is_text_identifier, may_have_copies};
use steelyard_data::{Labels, Table, check_length};
use steelyard_formats::{counted, listed, quoted};

use super::{CowDataset, Objects};
use crate::Error;

const OVER_SAMPLED: &str = "as in a file that is already over-sampled with SMOTE; a model is then tested on blends of its training rows and looks too good, so give the original rows, and over-sample within each split with the method smote";

/// What is taken as it is, whatever the checks would find.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Trust {
    /// These columns, by name.
    Columns(Vec<String>),
    /// All the columns and all the rows.
    All,
}

impl Default for Trust {
    fn default() -> Self {
        Self::Columns(Vec::new())
    }
}

/// What the checks changed, and what they have to tell.
#[derive(Debug, Clone, Default)]
pub(super) struct Checked {
    pub(super) table: Option<Table<'static>>,
    pub(super) groups: Option<Vec<usize>>,
    pub(super) notices: Vec<String>,
}

impl CowDataset<'_> {
    /// What was noticed in reading it and in checking it for what would fool the answer.
    ///
    /// # Errors
    /// If the labels, groups or times do not fit the rows.
    pub fn notices(&self) -> Result<Vec<String>, Error> {
        Ok([&self.notices[..], &self.checked()?.notices].concat())
    }

    /// A notice of the columns whose missing cells a model will fill in, if there are any.
    pub fn gaps_notice(&self) -> Option<String> {
        let gaps = self.gaps();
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

    pub(super) fn checked(&self) -> Result<&Checked, Error> {
        if let Some(checked) = self.checked.get() {
            return Ok(checked);
        }
        let checked = self.run_checks()?;
        Ok(self.checked.get_or_init(|| checked))
    }

    fn run_checks(&self) -> Result<Checked, Error> {
        let mut checked = Checked::default();
        self.check_lengths()?;
        if let Trust::Columns(names) = &self.trust {
            let columns = self.table().map_or(&[][..], Table::columns);
            if let Some(name) = names.iter().find(|&name| columns.iter().all(|column| column.name() != name)) {
                return Err(Error::input(format!("there is no column {} to trust", quoted(name))));
            }
        }
        if self.trust == Trust::All || !self.has_features() {
            return Ok(checked);
        }
        // A file's reader has already left out its columns of IDs, by the same rule.
        if let Objects::Table(table) = &self.objects {
            checked.table = self.without_identifiers(table, &mut checked.notices);
        }
        // A file's training rows were checked before its test rows joined them.
        if self.test_rows > 0 {
            return Ok(checked);
        }
        let table = checked.table.as_ref().or(self.table());
        let mut findings = Vec::new();
        if let Some(table) = table {
            let classes =
                self.table_file().map_or(self.labels.class_count(), |file| file.classes.len());
            findings = in_columns(table, Some((&self.labels, classes)));
        }
        let mut ids = self.table_file().into_iter().flat_map(|file| file.ids.iter().flatten());
        let is_known = findings.iter().any(|one| matches!(one, Finding::Interpolated { .. }));
        if !is_known && ids.any(|id| id == "synthetic-1") {
            checked.notices.push(format!("rows have IDs such as 'synthetic-1', {OVER_SAMPLED}"));
        }

        let copies = match table {
            Some(table) if self.groups_copies || may_have_copies(table, &self.labels) => {
                Some(Copies::in_table(table))
            }
            _ => self.matrix().map(Copies::in_matrix),
        };
        if let Some(copies) = copies.filter(|copies| copies.repeats() > 0) {
            if self.groups_copies {
                checked.groups = Some(copies.grouped(self.labels.rows(), self.groups()));
                let repeats = counted(copies.repeats(), "repeated row");
                checked.notices.push(format!("grouped {repeats} with the rows that they repeat"));
            } else {
                let ties = Ties { groups: self.groups(), times: self.times.as_deref() };
                findings.extend(copies.finding(&self.labels, ties));
            }
        }
        let words = findings.iter().map(|finding| self.in_words(finding, table));
        checked.notices.splice(..0, Vec::from_iter(words));
        Ok(checked)
    }

    fn check_lengths(&self) -> Result<(), Error> {
        let rows = self.table().map(Table::rows).or(self.matrix().map(|matrix| matrix.objects()));
        let rows = rows.unwrap_or(0);
        check_length("labels", rows, self.labels.rows())?;
        check_length("groups", rows, self.groups().map_or(rows, <[_]>::len))?;
        Ok(check_length("times", rows, self.times.as_ref().map_or(rows, Vec::len))?)
    }

    /// The table without its columns of text that name the rows; `None` if it has none.
    fn without_identifiers(
        &self,
        table: &Table<'_>,
        notices: &mut Vec<String>,
    ) -> Option<Table<'static>> {
        let training = 0..table.rows() - self.test_rows;
        let mut kept = Vec::new();
        for (index, column) in table.columns().iter().enumerate() {
            let is_trusted = matches!(&self.trust, Trust::Columns(names) if names.iter().any(|name| name == column.name()));
            if let (Some(levels), false, None) = (column.levels(), is_trusted, &self.read_options) {
                let mut counts = vec![0; levels.len()];
                let cells = training.clone().map(|row| table.cell(row, index));
                cells.filter(|cell| !cell.is_nan()).for_each(|cell| counts[cell as usize] += 1);
                let distinct = counts.iter().filter(|&&count| count > 0).count();
                if is_text_identifier(column.name(), distinct, counts.iter().sum()) {
                    let name = quoted(column.name());
                    notices.push(format!(
                        "left out column {name}, which holds IDs: (nearly) every row has its own"
                    ));
                    continue;
                }
            }
            kept.push(index);
        }
        (kept.len() < table.columns().len()).then(|| table.with_only_columns(&kept))
    }

    /// A row, as the user can find it.
    fn row_in_words(&self, row: usize) -> String {
        match (self.table_file(), self.matrix_file()) {
            (Some(file), _) => format!("line {}", file.line_of(row).unwrap_or_default()),
            (_, Some(file)) => format!("row {}", file.file_rows[row] + 1),
            _ => format!("row {row}"),
        }
    }

    fn in_words(&self, finding: &Finding, table: Option<&Table<'_>>) -> String {
        let subject = |column: usize| {
            format!("column {}", quoted(table.map_or("", |table| table.columns()[column].name())))
        };
        let flag = |flag: &str, column: usize| {
            let argument = self.table_file().and_then(|file| file.column_argument(column));
            argument.map_or(String::new(), |argument| format!(" with --{flag} {argument}"))
        };
        let unwanted = |column: usize, what: &str| {
            format!(
                "{} {what}, and is used as a feature; leave it out{}",
                subject(column),
                flag("drop", column)
            )
        };
        let is_file = self.read_options.is_some();
        match *finding {
            Finding::Dates { column } => {
                format!(
                    "{}, or split by it{}",
                    unwanted(column, "looks like dates"),
                    flag("time", column)
                )
            }
            Finding::Identifier { column } => unwanted(column, "looks like an ID"),
            Finding::GivesLabelAway { column } => {
                unwanted(column, "gives the label away: it alone tells the classes apart")
            }
            Finding::WildValue { value, ref columns, ref rows } => {
                let mut places = format!("on {}", self.row_in_words(rows[0]));
                if rows.len() > 1 {
                    places += &format!(" and {} more", rows.len() - 1);
                }
                if columns.len() > 1 {
                    places += &format!(
                        " (it is also in {})",
                        listed(columns[1..].iter().copied().map(subject))
                    );
                }
                let remedy = if is_file {
                    format!("add it to --na, as in --na NA,{value}")
                } else {
                    "make it NaN".into()
                };
                format!(
                    "{} holds {value} {places}, far from all its other values; if that stands for a missing value, {remedy}, and else check the row",
                    subject(columns[0])
                )
            }
            Finding::Totals { row } => format!(
                "{} holds the totals of the rows above it, and is used as a row; remove it",
                self.row_in_words(row)
            ),
            Finding::SquareMatrix => format!(
                "the table looks like a square matrix of dissimilarities, not a table of features; give it {}",
                if is_file { "with --matrix, and its classes with --labels" } else { "as one" }
            ),
            Finding::Interpolated { is_positive } => format!(
                "many rows of class {} lie exactly between two others, {OVER_SAMPLED}",
                quoted(self.labels.name(is_positive))
            ),
            Finding::Copies { repeats, is_positive, copy, original } => {
                let (among, cause) = rows_with_copies(&self.labels, is_positive);
                format!(
                    "{repeats} of the {among} are copies of others ({} repeats {}){cause}; a model is then tested on rows that it was trained on and looks too good, so remove the copies, or keep them on one side of every split with {}",
                    self.row_in_words(copy),
                    self.row_in_words(original),
                    if is_file { "--group-copies" } else { "groups" }
                )
            }
        }
    }
}

/// The rows among which there are copies, and a likely cause.
fn rows_with_copies(labels: &Labels, is_positive: Option<bool>) -> (String, &'static str) {
    let Some(is_positive) = is_positive else { return (format!("{} rows", labels.rows()), "") };
    let rows = if is_positive { labels.positives() } else { labels.negatives() };
    // Over-sampling stops once the classes are equal.
    let cause =
        if 2 * rows <= labels.rows() { ", as in a file that is already over-sampled" } else { "" };
    (format!("{rows} rows of class {}", quoted(labels.name(is_positive))), cause)
}
