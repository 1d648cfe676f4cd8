//! Reading a whole table, with or without its classes.

use steelyard_checks::{Trust, is_square_matrix};
use steelyard_data::{Dataset, MatrixView, Table};

use super::annotations::Annotations;
use super::classes::{Classes, LabelColumn};
use super::columns::{Roles, as_argument};
use super::features::Candidates;
use super::labels::{Joined, LabelsFile};
use super::spelled::Spelled;
use crate::columns::layout::Kind;
use crate::columns::scan::Scan;
use crate::columns::words::Words;
use crate::error::{Error, Result};
use crate::readers::file::TableFile;
use crate::{Format, ReadOptions, Source};

/// A table with its classes, and what was learned in reading it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// The features, labels, groups, times and weights. Missing cells are NaN, levels are in sorted
    /// order, and a date as a time is its days since 1970.
    pub dataset: Dataset<'static>,
    /// The label column's name.
    pub label_column: String,
    /// The name of the column of IDs, whether it was given or found.
    pub id_column: Option<String>,
    /// Each row's ID.
    pub ids: Option<Vec<String>>,
    /// Every class with its count, in sorted order.
    pub classes: Vec<(String, usize)>,
    /// For each row, its number from 0 among the file's rows of data.
    pub file_rows: Vec<usize>,
    /// What the user should be told: what was left out or merged.
    pub notices: Vec<String>,
    /// The name of each group, by its number.
    pub group_names: Vec<String>,
    /// What the options trust, with columns under the file's own names.
    pub trust: Trust,
    /// The columns that the options or the file declare as categories, spelled as they are.
    pub verbatim: Vec<String>,
    pub(crate) origin: Origin,
}

/// Where a data set's parts lie in its file, for writing the file again.
#[derive(Debug, Clone)]
pub(crate) struct Origin {
    pub(crate) file: TableFile,
    pub(crate) rows_in_file: usize,
    pub(crate) max_memory: u64,
    /// The label is absent from these if it came from another file.
    pub(crate) roles: Roles,
    /// For each feature, the file's column.
    pub(crate) features: Vec<usize>,
    /// Columns of row numbers, each with its highest.
    pub(crate) numberings: Vec<(usize, f64)>,
    /// For each feature, its cells if they were not plain numbers or categories.
    pub(crate) spelled: Vec<Option<Spelled>>,
    /// The names and cells of the group, time and weight, if they came with the labels.
    pub(crate) separate: Vec<(String, Vec<String>)>,
    /// For each row, its position in `classes`.
    pub(crate) class_of_row: Vec<u32>,
}

/// A table without its labels.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Features {
    /// The features. Missing cells are NaN.
    pub table: Table<'static>,
    /// Each row's ID.
    pub ids: Option<Vec<String>>,
    /// What the user should be told.
    pub notices: Vec<String>,
}

/// A table that is open, with the roles of its columns.
pub(crate) struct Opened {
    pub(crate) file: TableFile,
    pub(crate) roles: Roles,
    /// The labels, if they have a file of their own.
    pub(crate) labels: Option<LabelsFile>,
    pub(crate) notices: Vec<String>,
    max_memory: u64,
}

impl Opened {
    /// `expected` are names that the columns may have.
    pub(crate) fn new(
        source: &Source,
        labels: Option<&Source>,
        options: &ReadOptions,
        expected: &[&str],
    ) -> Result<Self> {
        Self::opening(|options| TableFile::open(source, options, expected), labels, options)
    }

    /// The same for a table of features, two of which may have one name.
    pub(crate) fn of_table(
        source: &Source,
        labels: Option<&Source>,
        options: &ReadOptions,
        expected: &[&str],
    ) -> Result<Self> {
        Self::opening(
            |options| Ok(TableFile::open(source, options, expected)?.with_distinct_names()),
            labels,
            options,
        )
    }

    fn opening(
        open: impl Fn(&ReadOptions) -> Result<TableFile>,
        labels: Option<&Source>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let (file, roles, labels) = match labels {
            Some(labels) => {
                let own = ReadOptions { label: None, group: None, ..options.clone() };
                let file = open(&own)?;
                let (labels, roles) = LabelsFile::beside(&file, labels, options)?;
                (file, roles, Some(labels))
            }
            None => {
                let file = open(options)?;
                let roles = Roles::find(&file, options)?;
                (file, roles, None)
            }
        };
        Ok(Self {
            notices: file.layout.notices.clone(),
            file,
            roles,
            labels,
            max_memory: options.max_memory,
        })
    }

    /// Each row's label, ID, group, time and weight, from a scan that read them as text.
    pub(crate) fn join(&mut self, scan: &mut Scan, ids: Option<(usize, Words)>) -> Result<Joined> {
        let (file, roles) = (&self.file, &mut self.roles);
        roles.id = ids.as_ref().map(|(field, _)| *field);
        let ids = ids.map(|(field, words)| (file.layout.fields[field].name.clone(), words));
        let annotations = Annotations::of(file, roles, scan);
        if let Some(labels) = self.labels.take() {
            let names = ids.as_ref().map(|(_, words)| words.to_strings());
            if names.is_none() {
                labels.refuse_unjoined_ids(file, scan)?;
            }
            let theirs = labels.join(scan.rows, names.as_deref(), &mut self.notices)?;
            let annotations = annotations.or(theirs.annotations);
            return Ok(Joined { labels: theirs.labels, ids: ids.or(theirs.ids), annotations });
        }
        let field = roles.choose_label(file, &mut self.notices)?;
        let verbatim = roles.categorical.contains(&field);
        let labels = LabelColumn::new(file, field, scan.take_words(field), verbatim);
        Ok(Joined { labels, ids, annotations })
    }
}

/// A table's rows, ready to be put together as [`Loaded`].
pub(crate) struct Parts {
    pub(crate) table: Table<'static>,
    /// For each feature, the file's column.
    pub(crate) features: Vec<usize>,
    pub(crate) numberings: Vec<(usize, f64)>,
    pub(crate) spelled: Vec<Option<Spelled>>,
    pub(crate) classes: Classes,
    pub(crate) rows: Vec<usize>,
    pub(crate) rows_in_file: usize,
}

impl Loaded {
    /// The line on which one of the data set's rows starts or, in a format without lines, its
    /// number from 1. It is found by reading the file again.
    pub fn line_of(&self, row: usize) -> Option<usize> {
        self.origin.file.line_of(*self.file_rows.get(row)?)
    }

    /// The first value of the column of this name as the file spells it, if it is an amount or a date.
    pub fn first_spelling(&self, name: &str) -> Option<String> {
        let spelled =
            self.origin.spelled.iter().flatten().find(|spelled| spelled.column.name() == name)?;
        spelled.first(&self.file_rows).map(str::to_owned)
    }

    /// One of the table's columns, as an option such as `drop` names it on a command line.
    pub fn column_argument(&self, column: usize) -> Option<String> {
        Some(as_argument(&self.origin.file, *self.origin.features.get(column)?))
    }

    pub(crate) fn new(opened: Opened, joined: Joined, parts: Parts) -> Result<Self> {
        let Opened { file, roles, notices, max_memory, .. } = opened;
        let Parts { table, features, numberings, spelled, classes, rows, rows_in_file } = parts;
        let values = joined.annotations.values(&rows)?;
        let mut dataset = Dataset::new(table, classes.labels)?;
        if let Some(groups) = values.groups {
            dataset = dataset.with_groups(groups)?;
        }
        if let Some(times) = values.times {
            dataset = dataset.with_times(times)?;
        }
        if let Some(weights) = values.weights {
            dataset = dataset.with_weights(weights)?;
        }
        let (id_column, ids) = joined.ids.map(|(name, ids)| (name, selected(ids, &rows))).unzip();
        let (separate, class_of_row) = (values.separate, classes.of_row);
        let fields = &file.layout.fields;
        let names = |is_listed: &dyn Fn(usize) -> bool| {
            (0..fields.len())
                .filter(|&field| is_listed(field))
                .map(|field| fields[field].name.clone())
                .collect()
        };
        let trust = match roles.trusted.len() == fields.len() {
            true => Trust::All,
            false => Trust::Columns(names(&|field| roles.trusted.contains(&field))),
        };
        let verbatim = names(&|field| {
            roles.categorical.contains(&field) || matches!(fields[field].kind, Kind::Nominal(_))
        });
        Ok(Self {
            group_names: values.group_names,
            trust,
            verbatim,
            dataset,
            label_column: joined.labels.name,
            id_column,
            ids,
            classes: classes.counts,
            file_rows: rows,
            notices,
            origin: Origin {
                file,
                rows_in_file,
                max_memory,
                roles,
                features,
                numberings,
                spelled,
                separate,
                class_of_row,
            },
        })
    }
}

/// Opens a table whose features are not yet known, and chooses its label.
fn open(source: &Source, options: &ReadOptions) -> Result<Opened> {
    let mut opened = Opened::of_table(source, options.labels.as_ref(), options, &[])?;
    let layout = &opened.file.layout;
    if layout.format == Format::Delimited && !layout.has_names() && options.header.is_none() {
        opened.notices.push(
            "the first row is read as data; give --header yes if it names the columns".to_owned(),
        );
    }
    if layout.format != Format::Npy && opened.labels.is_none() {
        opened.roles.choose_label(&opened.file, &mut opened.notices)?;
    }
    Ok(opened)
}

/// The error for a square matrix whose last column was taken for labels.
fn as_matrix_fault(file: &TableFile, scan: &Scan) -> Option<Error> {
    let cells = MatrixView::new(&scan.numbers, scan.rows, scan.width).ok()?;
    let problem = "it looks like a square matrix of dissimilarities, not a table of features; give it with --matrix, and its classes with --labels";
    is_square_matrix(cells).then(|| file.place().ambiguous(problem))
}

fn selected(mut words: Words, rows: &[usize]) -> Vec<String> {
    words.select(rows);
    words.to_strings()
}

/// Reads a table of features with a label for each row.
///
/// # Errors
/// If the file cannot be read, is ambiguous or beyond a limit, or has no two classes.
pub fn read_dataset(source: &Source, options: &ReadOptions) -> Result<Loaded> {
    let mut opened = open(source, options)?;
    if opened.roles.label.is_none() && opened.labels.is_none() {
        return Err(opened.file.place().invalid(
            "an array has no labels; give a file of them with --labels, or name their column with --label",
        ));
    }
    let file = opened.file.clone();
    let mut candidates = Candidates::read(&file, &opened.roles, options, &mut opened.notices)?;
    let rows_in_file = candidates.scan.rows + usize::from(candidates.had_totals);
    let mut joined = opened.join(&mut candidates.scan, candidates.id.take())?;
    let notices = &mut opened.notices;
    let rows = joined.labels.labelled_rows(notices)?;
    let rows = candidates.complete_rows(rows, options.missing, notices)?;
    let classes = joined.labels.classes(&rows, options, notices);
    let classes =
        classes.map_err(|error| as_matrix_fault(&file, &candidates.scan).unwrap_or(error))?;
    let numberings = std::mem::take(&mut candidates.numberings);
    let features = candidates.fields();
    let (table, spelled) = candidates.into_table(&rows)?;
    let parts = Parts { table, features, numberings, spelled, classes, rows, rows_in_file };
    Loaded::new(opened, joined, parts)
}

/// Reads a table's features as [`read_dataset`] does, leaving out the label column unread.
///
/// # Errors
/// If the file cannot be read, is ambiguous, or is beyond a limit.
pub fn read_features(source: &Source, options: &ReadOptions) -> Result<Features> {
    let Opened { file, roles, mut notices, .. } = open(source, options)?;
    let mut candidates = Candidates::read(&file, &roles, options, &mut notices)?;
    let all = (0..candidates.scan.rows).collect();
    let rows = candidates.complete_rows(all, options.missing, &mut notices)?;
    let ids = candidates.id.take().map(|(_, words)| selected(words, &rows));
    let (table, _) = candidates.into_table(&rows)?;
    Ok(Features { table, ids, notices })
}
