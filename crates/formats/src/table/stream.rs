//! Reading new rows for a fitted model, a batch at a time.

use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;
use steelyard_data::{Column, Table};

use super::columns::Names;
use super::dataset::Opened;
use super::file::TableFile;
use super::scan::{Reading, Scan};
use super::selection::Selection;
use crate::error::Result;
use crate::memory::Budget;
use crate::text::blocks::Blocks;
use crate::{ReadOptions, Source};

/// Blocks of text in a batch: about a mebibyte.
const BLOCKS_PER_BATCH: usize = 16;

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
    blocks: Option<Blocks>,
    plan: Vec<Reading>,
    selection: Selection,
    id: Option<usize>,
    kept: Vec<usize>,
    max_memory: u64,
    rows_read: usize,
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
    let mut opened = Opened::new(source, None, options, &expected)?;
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
        let names = Names::of(&file);
        let kept: Vec<usize> =
            options.keep.iter().map(|name| names.find(name)).collect::<Result<_>>()?;
        let plan = selection.plan(&file, kept.iter().copied().chain(id));
        let (blocks, max_memory) = (Some(file.blocks()?), options.max_memory);
        Ok(Self { file, blocks, plan, selection, id, kept, max_memory, rows_read: 0, notices })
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

    /// The next rows; none at the end of the file.
    fn scan(&mut self) -> Result<Scan> {
        let mut scan = Scan::new(&self.plan);
        let rows_begun = AtomicUsize::new(0);
        let budget = Budget { file: self.file.name(), limit: self.max_memory };
        while scan.rows == 0
            && let Some(blocks) = &mut self.blocks
        {
            let wave: Vec<_> = blocks.take(BLOCKS_PER_BATCH).collect();
            if wave.is_empty() {
                self.blocks = None;
            }
            let parts = wave
                .into_par_iter()
                .map(|block| Scan::block(&self.file, &self.plan, &block?, budget, &rows_begun));
            for part in parts.collect::<Vec<_>>() {
                scan.append(part?, None, budget)?;
            }
        }
        Ok(scan)
    }

    fn batch(&mut self) -> Result<Option<Batch>> {
        let mut scan = self.scan()?;
        if scan.rows == 0 {
            let problem = "it has no rows of data; check that it was saved in full";
            return if self.rows_read == 0 {
                Err(self.file.place().invalid(problem))
            } else {
                Ok(None)
            };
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
        self.blocks.as_ref()?;
        let batch = self.batch().transpose();
        if !matches!(batch, Some(Ok(_))) {
            self.blocks = None;
        }
        batch
    }
}

impl std::fmt::Debug for Batches {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Batches({:?}, {} rows read)", self.file.name(), self.rows_read)
    }
}
