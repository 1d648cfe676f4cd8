//! Reading new rows for a fitted model, a batch at a time.

use std::sync::atomic::AtomicUsize;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use steelyard_data::{Column, Matrix, Table};

use super::columns::{Names, Roles};
use super::file::TableFile;
use super::scan::{Reading, Scan};
use super::words::Words;
use crate::error::{Result, counted};
use crate::memory::Budget;
use crate::text::blocks::Blocks;
use crate::text::number::Notation;
use crate::text::spelling::value_key;
use crate::{Missing, ReadOptions, Source};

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
}

/// A file's rows in batches, in memory that does not grow with the file. It ends at an error.
pub struct Batches {
    file: TableFile,
    blocks: Option<Blocks>,
    plan: Vec<Reading>,
    /// The columns wanted, each with its column in the file.
    wanted: Vec<(Column, usize)>,
    id: Option<usize>,
    demand: Demand,
    max_memory: u64,
    rows_read: usize,
    notices: Vec<String>,
}

/// What every cell must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Demand {
    Nothing,
    Present,
    Dissimilarity,
}

/// Reads the rows of a table for a model that was fitted on `columns`.
///
/// Columns are matched by name or, in a file without names, by position; others are ignored. `id`
/// is the model's ID column, used if the file has it; `options.id` overrides it. Every row of data
/// is given, so [`Missing::Drop`] acts as [`Missing::Impute`].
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
    let file = TableFile::open(source, options, &expected)?;
    let (names, mut roles) = (Names::of(&file), Roles::find(&file, options)?);
    let mut notices = file.layout.notices.clone();
    let found: Vec<_> = expected.iter().map(|name| names.named(name)).collect::<Result<_>>()?;
    let by_name: Option<Vec<usize>> = found.iter().copied().collect();
    let fields = if file.layout.has_names() {
        let absent = expected.iter().zip(&found).filter(|(_, found)| found.is_none());
        let absent: Vec<&str> = absent.map(|(name, _)| *name).collect();
        let distinct =
            |fields: &Vec<usize>| fields.iter().collect::<HashSet<_>>().len() == fields.len();
        by_name.filter(distinct).ok_or_else(|| {
            // Two of the model's names can be spellings of one name in the file.
            let inexact = expected.iter().filter(|name| matches!(names.exactly(name), Ok(None)));
            names.absent(&if absent.is_empty() { inexact.copied().collect() } else { absent })
        })?
    } else {
        roles.label = roles.label.or(file.layout.own_label);
        by_position(&file, &roles, by_name, columns.len(), &mut notices)?
    };
    let known_id = id.map(|name| names.named(name)).transpose()?.flatten();
    let id = roles.id.or(known_id.filter(|field| !fields.contains(field)));
    let demand = if options.missing == Missing::Error { Demand::Present } else { Demand::Nothing };
    let wanted = columns.iter().cloned().zip(fields).collect();
    Batches::new(file, wanted, id, demand, options, notices)
}

/// The columns of a file without names. `by_name` are those at the places that the model's own
/// made-up names, such as `x2`, point to.
fn by_position(
    file: &TableFile,
    roles: &Roles,
    by_name: Option<Vec<usize>>,
    needed: usize,
    notices: &mut Vec<String>,
) -> Result<Vec<usize>> {
    let mut free: Vec<usize> =
        (0..file.layout.fields.len()).filter(|&f| roles.is_free(f)).collect();
    if free.len() == needed {
        return Ok(free);
    }
    if let Some(fields) = by_name.filter(|fields| fields.iter().all(|&field| roles.is_free(field)))
    {
        return Ok(fields);
    }
    if free.len() == needed + 1 && roles.label.is_none() {
        free.pop();
        notices.push("the file has no header, so its last column is taken for the label and ignored; --label names another".to_owned());
        return Ok(free);
    }
    Err(file.place().ambiguous(format!(
        "it has no header and {}, while the model needs {needed}; add a header, or give the model's columns in order and --drop any others",
        counted(free.len(), "column")
    )))
}

impl Batches {
    pub(crate) fn new(
        file: TableFile,
        wanted: Vec<(Column, usize)>,
        id: Option<usize>,
        demand: Demand,
        options: &ReadOptions,
        notices: Vec<String>,
    ) -> Result<Self> {
        let mut plan = vec![Reading::Skip; file.layout.fields.len()];
        for (column, field) in &wanted {
            plan[*field] =
                if column.levels().is_some() { Reading::Category } else { Reading::Number };
        }
        if let Some(id) = id {
            if plan[id] != Reading::Skip {
                let problem =
                    "the model needs this column, so it cannot be the ID; give --id another";
                return Err(file.column_place(id).invalid(problem));
            }
            plan[id] = Reading::Text;
        }
        let (blocks, max_memory) = (Some(file.blocks()?), options.max_memory);
        Ok(Self { file, blocks, plan, wanted, id, demand, max_memory, rows_read: 0, notices })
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
        scan.refuse_strays(&self.file, |_| String::new())?;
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
        let in_matrix: Vec<usize> =
            (0..self.plan.len()).filter(|&f| self.plan[f].in_matrix()).collect();
        let (mut columns, mut slots) = (Vec::new(), Vec::new());
        for (column, field) in &self.wanted {
            let slot = in_matrix.partition_point(|other| other < field);
            slots.push(slot);
            columns.push(match column.levels() {
                None => column.clone(),
                Some(known) => {
                    let words = scan.take_words(*field);
                    let missing = words.missing(&self.file.layout.fields[*field]);
                    let (levels, positions) =
                        recode(known, &words, &missing, self.file.layout.notation);
                    scan.set_column(slot, &words, &positions);
                    Column::categorical(column.name(), levels)
                }
            });
        }
        let cell = |row: usize, column: usize| scan.numbers[row * scan.width + slots[column]];
        let cells = Matrix::from_fn(scan.rows, slots.len(), cell);
        self.check(&cells)?;
        self.rows_read += scan.rows;
        let ids = self.id.map(|field| scan.words(field).to_strings());
        Ok(Some(Batch { table: Table::new(columns, cells)?, ids }))
    }

    fn check(&self, cells: &Matrix) -> Result<()> {
        let (fault, problem) = match self.demand {
            Demand::Nothing => return Ok(()),
            Demand::Present => (
                cells.values().iter().position(|value| value.is_nan()),
                "the value is missing; fill it in, or give --missing impute",
            ),
            Demand::Dissimilarity => (
                cells.values().iter().position(|value| value.is_nan() || *value < 0.0),
                "the dissimilarity is missing or negative; give a number that is 0 or more",
            ),
        };
        fault.map_or(Ok(()), |at| {
            let (row, column) = (at / cells.columns(), at % cells.columns());
            Err(self.file.cell_place(self.rows_read + row, self.wanted[column].1).invalid(problem))
        })
    }
}

/// The `known` levels followed by any others in `words`, and each spelling's position among them.
fn recode(
    known: &[String],
    words: &Words,
    missing: &[bool],
    notation: Notation,
) -> (Vec<String>, Vec<f64>) {
    let exact: HashMap<&str, usize> = known.iter().map(String::as_str).zip(0..).collect();
    // Another tool may write TRUE for True, or 1.0 for 1; that counts where one level alone fits.
    let mut loose = HashMap::<String, Option<usize>>::default();
    for (place, level) in known.iter().enumerate() {
        loose
            .entry(value_key(level, notation))
            .and_modify(|only| *only = None)
            .or_insert(Some(place));
    }
    let mut levels = known.to_vec();
    let position = |(text, &missing): (&str, &bool)| match exact.get(text) {
        Some(&place) => place as f64,
        None if missing => f64::NAN,
        None => loose.get(&value_key(text, notation)).copied().flatten().unwrap_or_else(|| {
            levels.push(text.to_owned());
            levels.len() - 1
        }) as f64,
    };
    let positions = words.spellings().zip(missing).map(position).collect();
    (levels, positions)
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
