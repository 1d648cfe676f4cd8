//! Reading a whole table, with or without its classes.

use steelyard_data::{Dataset, MatrixView, Table};

use super::annotations::Annotations;
use super::classes::{Classes, LabelColumn};
use super::columns::Roles;
use super::features::Candidates;
use super::gaps::filled_gaps;
use super::labels::{Joined, LabelsFile};
use super::warnings::copies::{Copies, Ties, may_have_copies};
use super::warnings::sample::fullest_columns;
use super::warnings::{interpolated, sentinels, square, suspects, totals};
use crate::columns::scan::Scan;
use crate::columns::words::Words;
use crate::error::{Error, Result};
use crate::readers::file::TableFile;
use crate::{Format, ReadOptions, Source};

/// A table with its classes, and what was learned in reading it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// The features, labels and groups. Missing cells are NaN, and levels are in sorted order.
    pub dataset: Dataset<'static>,
    /// The label column's name.
    pub label_column: String,
    /// The name of the column of IDs, whether it was given or found.
    pub id_column: Option<String>,
    /// Each row's ID.
    pub ids: Option<Vec<String>>,
    /// Each row's time, if a column was named: its number, or its date as days since 1970.
    pub times: Option<Vec<f64>>,
    /// Each row's weight, if a column was named. All are finite and 0 or more.
    pub weights: Option<Vec<f64>>,
    /// Every class with its count, in sorted order.
    pub classes: Vec<(String, usize)>,
    /// For each row, its number from 0 among the file's rows of data.
    pub file_rows: Vec<usize>,
    /// What the user should be told: what was left out, merged or found suspect.
    pub notices: Vec<String>,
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
        let (file, roles, labels) = match labels {
            Some(labels) => {
                let own = ReadOptions { label: None, group: None, ..options.clone() };
                let file = TableFile::open(source, &own, expected)?;
                let (labels, roles) = LabelsFile::beside(&file, labels, options)?;
                (file, roles, Some(labels))
            }
            None => {
                let file = TableFile::open(source, options, expected)?;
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
    pub(crate) classes: Classes,
    pub(crate) rows: Vec<usize>,
    pub(crate) rows_in_file: usize,
}

impl Loaded {
    /// The line on which one of the data set's rows starts or, in a format without lines, its
    /// number from 1. It is found by reading the file again.
    pub(crate) fn line_of(&self, row: usize) -> Option<usize> {
        self.origin.file.line_of(*self.file_rows.get(row)?)
    }

    /// A notice of the columns that have missing cells, for callers that fit a model to them.
    #[doc(hidden)]
    pub fn gaps_notice(&self) -> Option<String> {
        filled_gaps(self.dataset.table())
    }

    pub(crate) fn new(opened: Opened, joined: Joined, parts: Parts) -> Result<Self> {
        let Opened { file, roles, notices, max_memory, .. } = opened;
        let Parts { table, features, numberings, classes, rows, rows_in_file } = parts;
        let values = joined.annotations.values(&rows)?;
        let mut dataset = Dataset::new(table, classes.labels)?;
        if let Some(groups) = values.groups {
            dataset = dataset.with_groups(groups)?;
        }
        let (id_column, ids) = joined.ids.map(|(name, ids)| (name, selected(ids, &rows))).unzip();
        let (separate, class_of_row) = (values.separate, classes.of_row);
        Ok(Self {
            dataset,
            label_column: joined.labels.name,
            id_column,
            ids,
            times: values.times,
            weights: values.weights,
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
                separate,
                class_of_row,
            },
        })
    }
}

/// Opens a table whose features are not yet known, and chooses its label.
fn open(source: &Source, options: &ReadOptions) -> Result<Opened> {
    let mut opened = Opened::new(source, options.labels.as_ref(), options, &[])?;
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
    square::is_square_matrix(cells)
        .then(|| file.place().ambiguous(format!("it {}", square::FINDING)))
}

/// The warnings that need no more than a table's columns. `rows` and `fields` are their places in
/// the file.
fn column_warnings(
    file: &TableFile,
    table: &Table,
    rows: &[usize],
    fields: &[usize],
    classes: Option<&Classes>,
) -> Vec<String> {
    if let Some((fullest, slots)) = fullest_columns(table) {
        let fields: Vec<usize> = slots.into_iter().map(|slot| fields[slot]).collect();
        return column_warnings(file, &fullest, rows, &fields, classes);
    }
    let mut warnings = suspects::warnings(file, table, fields, classes);
    warnings.extend(sentinels::warnings(file, table, rows, fields));
    warnings.extend(totals::warning(file, table, rows));
    if square::is_square_matrix(table.cells()) {
        warnings.push(format!("{} {}", file.name(), square::FINDING));
    }
    warnings
}

/// Warns of rows that were made from others or, if that is asked, groups the copies.
fn check_rows(mut loaded: Loaded, options: &ReadOptions) -> Result<Loaded> {
    let (dataset, table) = (&loaded.dataset, loaded.dataset.table());
    let is_ours = loaded.ids.iter().flatten().any(|id| id == "synthetic-1");
    let synthetic = is_ours.then(|| interpolated::describe("rows have IDs such as 'synthetic-1'"));
    let fullest = fullest_columns(table);
    let sampled = fullest.as_ref().map_or(table, |(fullest, _)| fullest);
    loaded.notices.extend(interpolated::warning(sampled, dataset.labels()).or(synthetic));
    let copies = match table.sparse_cells() {
        Some(cells) => Copies::in_sparse(cells),
        None if options.group_copies || may_have_copies(table.cells(), dataset.labels()) => {
            Copies::in_table(table.cells())
        }
        None => return Ok(loaded),
    };
    if !options.group_copies {
        let ties = Ties { groups: dataset.groups(), times: loaded.times.as_deref() };
        let name = |row| format!("line {}", loaded.line_of(row).unwrap_or_default());
        let warning = copies.warning(dataset.labels(), ties, name);
        loaded.notices.extend(warning);
    } else if let Some((groups, notice)) = copies.grouped(table.rows(), dataset.groups()) {
        loaded.dataset = loaded.dataset.with_groups(groups)?;
        loaded.notices.push(notice);
    }
    Ok(loaded)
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
    let rows_in_file = candidates.scan.rows;
    let mut joined = opened.join(&mut candidates.scan, candidates.id.take())?;
    let notices = &mut opened.notices;
    let rows = joined.labels.labelled_rows(notices)?;
    let rows = candidates.complete_rows(rows, options.missing, notices)?;
    let classes = joined.labels.classes(&rows, options, notices);
    let classes =
        classes.map_err(|error| as_matrix_fault(&file, &candidates.scan).unwrap_or(error))?;
    let numberings = std::mem::take(&mut candidates.numberings);
    let (table, features) = candidates.into_table(&rows)?;
    notices.extend(column_warnings(&file, &table, &rows, &features, Some(&classes)));
    let parts = Parts { table, features, numberings, classes, rows, rows_in_file };
    check_rows(Loaded::new(opened, joined, parts)?, options)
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
    let (table, fields) = candidates.into_table(&rows)?;
    notices.extend(column_warnings(&file, &table, &rows, &fields, None));
    Ok(Features { table, ids, notices })
}
