//! Reading new rows for a fitted model, a batch at a time.

use std::sync::Arc;

use steelyard_data::{Column, Table};

use super::columns::Names;
use super::dataset::Opened;
use super::selection::Selection;
use crate::columns::request::Request;
use crate::columns::scan::{Feed, Scan};
use crate::error::{Result, counted};
use crate::readers::file::TableFile;
use crate::{ReadOptions, Source};

/// Consecutive rows of a file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Batch {
    /// The columns asked for, in the order asked. Missing cells are NaN. A categorical column has
    /// the levels given, followed by any others that this batch holds.
    pub table: Table<'static>,
    /// Each row's ID.
    pub ids: Option<Vec<String>>,
    /// For each of [`Batches::kept_columns`], its cells as the file spells them.
    pub kept: Vec<Vec<String>>,
}

/// A file's rows in batches, in memory that does not grow with the file. It ends at an error.
pub struct Batches {
    file: TableFile,
    /// It is gone after the last row, or an error.
    feed: Option<Feed>,
    request: Arc<Request>,
    selection: Selection,
    id: Option<usize>,
    kept: Vec<usize>,
    rows_read: usize,
    empty_rows: usize,
    notices: Vec<String>,
}

/// Reads the rows of a table for a model that was fitted on `columns`.
///
/// Columns are matched by name or, in a file without names, by position; others are ignored. `id`
/// is the model's ID column, used if the file has it; `options.id` overrides it. Every row of data
/// is given, so [`Missing::Drop`](crate::Missing::Drop) fills in gaps too.
///
/// # Errors
/// If the file cannot be opened or lacks a column. Faults in rows come from the iterator.
pub fn stream_table(
    source: &Source,
    columns: &[Column],
    id: Option<&str>,
    options: &ReadOptions,
) -> Result<Batches> {
    let expected: Vec<&str> = columns.iter().map(Column::name).collect();
    let mut opened = Opened::of_table(source, None, options, &expected)?;
    let Opened { file, roles, notices, .. } = &mut opened;
    let selection = Selection::of_table(file, roles, columns, options.missing, notices)?;
    let known_id = id.map(|name| Names::of(file).named(name)).transpose()?.flatten();
    roles.id = roles.id.or(known_id.filter(|&id| selection.fields().all(|field| field != id)));
    Batches::new(opened, selection, options)
}

impl Batches {
    pub(crate) fn new(opened: Opened, selection: Selection, options: &ReadOptions) -> Result<Self> {
        let Opened { file, roles, notices, .. } = opened;
        let id = roles.id;
        if let Some(id) = id.filter(|&id| selection.fields().any(|field| field == id)) {
            let problem = "the model needs this column, so it cannot be the ID; give --id another";
            return Err(file.column_place(id).invalid(problem));
        }
        let kept = Names::of(&file).find_each(&options.keep)?;
        let plan = selection.plan(&file, kept.iter().copied().chain(id));
        let feed = Some(file.feed()?);
        let request =
            Arc::new(file.request(&plan, options.max_memory)?.for_model(selection.takes_amounts()));
        let empty_rows = file.layout.empty_rows;
        Ok(Self { file, feed, request, selection, id, kept, rows_read: 0, empty_rows, notices })
    }

    /// The names of the columns that `options.keep` asked for, in its order.
    pub fn kept_columns(&self) -> Vec<&str> {
        self.kept.iter().map(|&field| self.file.layout.fields[field].name.as_str()).collect()
    }

    /// The name of the column from which each batch's IDs come.
    pub fn id_column(&self) -> Option<&str> {
        let field = &self.file.layout.fields[self.id?];
        Some(if field.named { &field.name } else { "id" })
    }

    /// What the user should be told.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    fn batch(&mut self) -> Result<Option<Batch>> {
        let Some(feed) = &mut self.feed else { return Ok(None) };
        let mut scan = Scan::new(&self.request);
        while scan.rows == 0 && feed(&mut scan)? {}
        self.empty_rows += scan.empty_rows;
        if scan.rows == 0 {
            if self.empty_rows > 0 {
                self.notices.push(format!(
                    "skipped {} without any value, so the output has fewer rows than the file; match them by an ID, with --id",
                    counted(self.empty_rows, "row")
                ));
            }
            return if self.rows_read == 0 { Err(self.file.no_rows()) } else { Ok(None) };
        }
        let rows: Vec<usize> = (0..scan.rows).collect();
        let table = self.selection.table(&self.file, &mut scan, &rows, self.rows_read)?;
        self.rows_read += scan.rows;
        let ids = self.id.map(|field| scan.words(field).to_strings());
        let kept = self.kept.iter().map(|&field| scan.words(field).to_strings()).collect();
        Ok(Some(Batch { table, ids, kept }))
    }
}

impl Iterator for Batches {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        let batch = self.batch().transpose();
        if !matches!(batch, Some(Ok(_))) {
            self.feed = None;
        }
        batch
    }
}

impl std::fmt::Debug for Batches {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Batches({:?}, {} rows read)", self.file.name(), self.rows_read)
    }
}
