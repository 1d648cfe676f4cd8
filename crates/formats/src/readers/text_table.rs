//! The rows of a table in any text format.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::cells::{Cells, Grammar, Syntax};
use super::{arff, delimited, libsvm};
use steelyard_data::SparseMatrix;

use crate::columns::cell::Cell;
use crate::columns::layout::{Field, Layout};
use crate::columns::request::{Reading, Request};
use crate::columns::scan::{Feed, Scan};
use crate::error::Result;
use crate::text::blocks::{self, Block, Blocks, Record, records};
use crate::text::stream::Text;
use crate::{Decimal, Delimiter, Format, ReadOptions};

/// Blocks of text in a batch: about a mebibyte.
const BLOCKS_PER_BATCH: usize = 16;

#[derive(Debug, Clone)]
pub(crate) struct TextTable {
    pub(crate) text: Text,
    pub(crate) syntax: Syntax,
    width: usize,
}

impl TextTable {
    /// Finds the format and the layout. `expected` are names that the columns may have.
    pub(super) fn open(
        text: Text,
        options: &ReadOptions,
        expected: &[&str],
    ) -> Result<(Self, Layout)> {
        let head = blocks::head(&text)?;
        let recognised = || match () {
            () if arff::recognise(&head) => Format::Arff,
            () if libsvm::recognise(&head) => Format::Libsvm,
            () => Format::Delimited,
        };
        let (mut layout, syntax) = match options.format.unwrap_or_else(recognised) {
            format @ (Format::Arff | Format::Keel) => arff::layout(&text, format)?,
            Format::Libsvm => libsvm::layout(&text, options, expected)?,
            _ => delimited::layout(&head, &text.source.place(), options, expected)?,
        };
        let table = Self { text, syntax, width: layout.fields.len() };
        if options.keep_sparse && matches!(table.syntax.grammar, Grammar::Arff(_)) {
            layout.is_sparse = table.starts_sparse(&layout.fields)?;
        }
        Ok((table, layout))
    }

    /// Whether the first rows list few enough of their cells, and the text is long enough.
    fn starts_sparse(&self, fields: &[Field]) -> Result<bool> {
        let Some(block) = self.blocks()?.next().transpose()? else { return Ok(false) };
        let (mut rows, mut entries) = (0, 0);
        for record in self.rows(&block)? {
            rows += 1;
            entries += match self.split(fields, record.text) {
                Ok(Cells::Sparse { entries, .. }) => entries.len(),
                _ => self.width,
            };
        }
        let blocks =
            self.text.length().map_or(1, |length| length as usize / block.length().max(1)).max(1);
        Ok(SparseMatrix::suits(rows * blocks, self.width, entries * blocks))
    }

    pub(crate) fn blocks(&self) -> Result<Blocks> {
        Blocks::new(&self.text, self.syntax.start, self.syntax.dialect)
    }

    /// A block's rows of data.
    pub(crate) fn rows<'a>(&'a self, block: &'a Block) -> Result<impl Iterator<Item = Record<'a>>> {
        let all = records(block.text(&self.text.source)?, block.start, self.syntax.dialect);
        Ok(all.filter(|record| self.is_row(record.text)))
    }

    /// Whether a record is a row of data, and neither blank nor a comment.
    #[inline]
    fn is_row(&self, record: &str) -> bool {
        let dialect = self.syntax.dialect;
        match self.syntax.grammar {
            Grammar::Arff(_) => arff::is_row(record),
            Grammar::Libsvm => libsvm::is_row(record),
            Grammar::Qiime => {
                !dialect.is_blank(record) && !record.trim_start_matches([' ', '"']).starts_with('#')
            }
            Grammar::Delimited => !dialect.is_blank(record) && !self.is_comment(record),
        }
    }

    fn is_comment(&self, record: &str) -> bool {
        // A row may start with #, as in #N/A or an ID, so it takes more to make a comment.
        let dialect = self.syntax.dialect;
        delimited::is_remark(record)
            && (dialect.delimiter == Delimiter::Space
                || dialect.split(record).count() != self.width)
    }

    /// A row's cells, or what is wrong with it.
    #[inline]
    fn split<'a>(&self, fields: &'a [Field], record: &'a str) -> Result<Cells<'a>, String> {
        let dialect = self.syntax.dialect;
        match self.syntax.grammar {
            Grammar::Arff(comments) => arff::cells(fields, dialect, comments, record),
            Grammar::Libsvm => libsvm::cells(fields, record),
            Grammar::Qiime => Ok(Cells::Ragged(dialect.split(record))),
            Grammar::Delimited => Ok(Cells::Dense(dialect.split(record))),
        }
    }

    /// All of a row's cells.
    pub(crate) fn cells<'a>(&self, fields: &'a [Field], record: &'a str) -> Result<Vec<Cell<'a>>> {
        let all = || {
            let mut cells = self.split(fields, record)?;
            (0..self.width)
                .map(|place| cells.take(place, self.width))
                .collect::<Result<_, String>>()
        };
        all().map_err(|problem| self.text.source.place().invalid(problem))
    }

    /// The line of a row. Lines are needed only for messages, so they are found by reading again.
    pub(super) fn line_of(&self, row: usize) -> Option<usize> {
        let mut rows_before = row;
        for block in self.blocks().ok()? {
            for record in self.rows(&block.ok()?).ok()? {
                if rows_before == 0 {
                    return Some(record.start.line);
                }
                rows_before -= 1;
            }
        }
        None
    }

    /// Reads every row, on all threads.
    pub(super) fn read_all(&self, whole: &mut Scan) -> Result<()> {
        let (request, length) = (whole.request.clone(), self.text.length());
        let rows_begun = AtomicUsize::new(0);
        self.blocks()?.parse_all(
            |block| self.read_block(&request, block, &rows_begun),
            |part| whole.append(part, length),
        )
    }

    pub(super) fn feed(&self) -> Result<Feed> {
        let (table, mut blocks) = (self.clone(), self.blocks()?);
        Ok(Box::new(move |scan| {
            let wave: Vec<_> = blocks.by_ref().take(BLOCKS_PER_BATCH).collect();
            let (has_more, rows_begun) = (!wave.is_empty(), AtomicUsize::new(0));
            let read = |block: Result<Block>| table.read_block(&scan.request, &block?, &rows_begun);
            for part in wave.into_par_iter().map(read).collect::<Vec<_>>() {
                scan.append(part?, None)?;
            }
            Ok(has_more)
        }))
    }

    /// `rows_begun` counts the rows of all blocks that share the memory.
    fn read_block(
        &self,
        request: &Arc<Request>,
        block: &Block,
        rows_begun: &AtomicUsize,
    ) -> Result<Scan> {
        let mut scan = Scan::new(request);
        scan.text_bytes = block.length();
        let (text, dialect) = (block.text(&self.text.source)?, self.syntax.dialect);
        let (records, others): (Vec<_>, Vec<_>) =
            records(text, block.start, dialect).partition(|record| self.is_row(record.text));
        let has_empty_cells =
            |line: &str| dialect.is_blank(line) && dialect.split(line).count() > 1;
        scan.empty_rows = others.iter().filter(|record| has_empty_cells(record.text)).count();
        // A few bytes of a sparse format can stand for any amount of memory.
        scan.check_room(rows_begun.fetch_add(records.len(), Ordering::Relaxed) + records.len())?;
        let cells = records.len() * scan.dense_width();
        request.budget().reserve(&mut scan.numbers, cells)?;
        for record in records {
            self.read_row(request, record, &mut scan)
                .map_err(|problem| request.place().line(record.start.line).invalid(problem))?;
        }
        Ok(scan)
    }

    fn read_row(&self, request: &Request, record: Record, scan: &mut Scan) -> Result<(), String> {
        let has_points = request.layout.notation.decimal == Decimal::Point;
        let mut cells = self.split(&request.layout.fields, record.text)?;
        if scan.sparse.is_some() {
            return self.read_sparse_row(request, cells, record.start.line, scan);
        }
        for (field, &reading) in request.readings.iter().enumerate() {
            if reading == Reading::Number
                && has_points
                && let Some(value) = cells.plain_number(field)
            {
                scan.numbers.push(value);
            } else {
                scan.push(field, &cells.take(field, self.width)?, record.start.line);
            }
        }
        scan.end_row();
        cells.finish(self.width)
    }

    /// Visits only the cells that a row lists, and those that are wanted as text.
    fn read_sparse_row(
        &self,
        request: &Request,
        mut cells: Cells,
        line: usize,
        scan: &mut Scan,
    ) -> Result<(), String> {
        let (mut as_text, mut place) = (request.text_fields.iter().copied().peekable(), 0);
        while let Some(field) = [cells.next_listed(place, self.width), as_text.peek().copied()]
            .into_iter()
            .flatten()
            .min()
        {
            as_text.next_if_eq(&field);
            scan.push(field, &cells.take(field, self.width)?, line);
            place = field + 1;
        }
        scan.end_row();
        cells.finish(self.width)
    }
}
