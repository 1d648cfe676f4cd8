//! Reading a whole table, with or without its classes.

use steelyard_data::{Dataset, Table};

use super::classes::{LabelColumn, group_numbers};
use super::columns::Roles;
use super::features::Candidates;
use super::file::TableFile;
use super::labels::{self, Joined};
use super::suspects::warnings;
use super::words::Words;
use crate::error::Result;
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
    /// The label is absent from these if it came from another file.
    pub(crate) roles: Roles,
    /// For each feature, the file's column.
    pub(crate) features: Vec<usize>,
    /// Columns of row numbers, each with its highest.
    pub(crate) numberings: Vec<(usize, f64)>,
    /// Each row's group as written, if it came with the labels.
    pub(crate) separate_groups: Option<Vec<String>>,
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

/// Opens a table and finds its columns' parts. Its label is chosen only if it `needs_label`.
fn open(
    source: &Source,
    options: &ReadOptions,
    needs_label: bool,
) -> Result<(TableFile, Roles, Vec<String>)> {
    let own = match options.labels {
        Some(_) => &ReadOptions { label: None, group: None, id: None, ..options.clone() },
        None => options,
    };
    let file = TableFile::open(source, own, &[])?;
    let mut notices = file.layout.notices.clone();
    let mut roles = Roles::find(&file, own)?;
    if file.layout.format == Format::Delimited
        && !file.layout.has_names()
        && options.header.is_none()
    {
        notices.push(
            "the first row is read as data; give --header yes if it names the columns".to_owned(),
        );
    }
    if file.layout.format == Format::Npy && roles.label.is_none() {
        if needs_label && options.labels.is_none() {
            return Err(file.place().invalid(
                "an array has no labels; give a file of them with --labels, or name their column with --label",
            ));
        }
    } else if options.labels.is_none() {
        roles.choose_label(&file, &mut notices)?;
    }
    Ok((file, roles, notices))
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
    let (file, mut roles, mut notices) = open(source, options, true)?;
    let mut candidates = Candidates::read(&file, &roles, options, &mut notices)?;
    let rows_in_file = candidates.scan.rows;
    let own_ids = candidates.id.take();
    roles.id = own_ids.as_ref().map(|(field, _)| *field);
    let own_ids = own_ids.map(|(field, words)| (file.layout.fields[field].name.clone(), words));

    let Joined { labels, ids, groups } = match (roles.label, &options.labels) {
        (Some(field), _) => {
            let (words, verbatim) =
                (candidates.scan.take_words(field), roles.categorical.contains(&field));
            Joined {
                labels: LabelColumn::new(&file, field, words, verbatim),
                ids: None,
                groups: None,
            }
        }
        (None, labels) => {
            let names = own_ids.as_ref().map(|(_, words)| words.to_strings());
            let theirs =
                ReadOptions { drop: Vec::new(), categorical: Vec::new(), ..options.clone() };
            let labels = labels.as_ref().unwrap_or(source);
            labels::join(labels, &theirs, rows_in_file, names.as_deref(), &mut notices)?
        }
    };
    let rows = labels.labelled_rows(&mut notices)?;
    let rows = candidates.complete_rows(rows, options.missing, &mut notices)?;
    let label_column = labels.name.clone();
    let classes = labels.classes(&rows, options.positive.as_deref(), &mut notices)?;
    let separate_groups = groups.as_ref().map(|groups| selected(groups.words().clone(), &rows));
    let groups = match roles.group {
        Some(field) => {
            let words = candidates.scan.take_words(field);
            let missing = words.missing(&file.layout.fields[field]);
            Some(group_numbers(words, &missing, &rows, |row| file.cell_place(row, field))?)
        }
        None => groups.map(|groups| groups.numbers(&rows)).transpose()?,
    };
    let numberings = std::mem::take(&mut candidates.numberings);
    let (table, features) = candidates.into_table(&rows)?;
    notices.extend(warnings(&file, &table, &features, Some(&classes)));

    let mut dataset = Dataset::new(table, classes.labels)?;
    if let Some(groups) = groups {
        dataset = dataset.with_groups(groups)?;
    }
    let (id_column, ids) =
        own_ids.or(ids).map(|(name, words)| (name, selected(words, &rows))).unzip();
    let class_of_row = classes.of_row;
    let origin =
        Origin { file, rows_in_file, roles, features, numberings, separate_groups, class_of_row };
    let classes = classes.counts;
    Ok(Loaded { dataset, label_column, id_column, ids, classes, file_rows: rows, notices, origin })
}

/// Reads a table's features as [`read_dataset`] does, leaving out the label column unread.
///
/// # Errors
/// If the file cannot be read, is ambiguous, or is beyond a limit.
pub fn read_features(source: &Source, options: &ReadOptions) -> Result<Features> {
    let (file, roles, mut notices) = open(source, options, false)?;
    let mut candidates = Candidates::read(&file, &roles, options, &mut notices)?;
    let all = (0..candidates.scan.rows).collect();
    let rows = candidates.complete_rows(all, options.missing, &mut notices)?;
    let ids = candidates.id.take().map(|(_, words)| selected(words, &rows));
    let (table, fields) = candidates.into_table(&rows)?;
    notices.extend(warnings(&file, &table, &fields, None));
    Ok(Features { table, ids, notices })
}
