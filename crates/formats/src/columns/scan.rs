//! The cells that have been read: numbers in one matrix, and text by column.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use steelyard_data::Matrix;

use super::cell::Cell;
use super::request::{Reading, Request};
use super::sparse::SparseNumbers;
use super::words::Words;
use crate::error::{Error, Result};
use crate::text::amount::Amount;
use crate::text::number::{is_missing, number_text};

/// What a loaded row takes besides its cells: its number, its class and their working copies.
const ROW_OVERHEAD: usize = 24;
/// About how many cells one thread fills at a time, so that they stay in cache.
const TILE_CELLS: usize = 16 << 10;
/// The cells in a page of 2 MiB.
const HUGE_PAGE_CELLS: usize = 1 << 18;
const PAGES_AHEAD: usize = 7;
/// The most values of a column whose spellings are remembered.
const REMEMBERED_CELLS: usize = 4;

/// Adds a file's next rows to a scan, and tells whether there were any left.
pub(crate) type Feed = Box<dyn FnMut(&mut Scan) -> Result<bool> + Send>;

/// Words in a numeric column: how many there are, and the first.
#[derive(Debug, Clone)]
pub(crate) struct Occurrences {
    pub(crate) count: usize,
    pub(crate) line: usize,
    pub(crate) first: String,
}

/// Such words by the file's column.
type Tally = BTreeMap<usize, Occurrences>;

fn note(tally: &mut Tally, field: usize, line: usize, word: &str) {
    let first = || Occurrences { count: 0, line, first: word.to_owned() };
    tally.entry(field).or_insert_with(first).count += 1;
}

fn merge(tally: &mut Tally, later: Tally) {
    for (field, more) in later {
        tally.entry(field).and_modify(|all| all.count += more.count).or_insert(more);
    }
}

/// Rows that have been read.
#[derive(Debug)]
pub(crate) struct Scan {
    pub(crate) request: Arc<Request>,
    pub(crate) rows: usize,
    /// The matrix's width: the number of columns read as numbers or categories.
    pub(crate) width: usize,
    /// The matrix, row after row; empty if it is `sparse`.
    pub(crate) numbers: Vec<f64>,
    pub(crate) sparse: Option<SparseNumbers>,
    /// The cells of numeric columns that are neither numbers nor missing.
    pub(crate) strays: Tally,
    /// Those that were taken for gaps and could mean more, as `none` and `-` can.
    pub(crate) doubtful_gaps: Tally,
    /// The length of the text that the rows came from.
    pub(crate) text_bytes: usize,
    /// The lines in it that had delimiters and no value, and were skipped.
    pub(crate) empty_rows: usize,
    /// The formats in which its columns of dates have been read.
    pub(crate) date_formats: Vec<String>,
    words: Vec<Words>,
    /// The cells of `numbers` whose pages have been written to.
    touched: usize,
}

impl Scan {
    pub(crate) fn new(request: &Arc<Request>) -> Self {
        Self {
            request: request.clone(),
            rows: 0,
            width: request.matrix_fields.len(),
            numbers: Vec::new(),
            sparse: request.sparse_slots.is_some().then(SparseNumbers::default),
            strays: Tally::new(),
            doubtful_gaps: Tally::new(),
            text_bytes: 0,
            empty_rows: 0,
            date_formats: Vec::new(),
            words: vec![Words::default(); request.text_fields.len()],
            touched: 0,
        }
    }

    fn row_bytes(&self) -> f64 {
        (size_of::<f64>() * self.dense_width() + ROW_OVERHEAD) as f64
    }

    /// The cells that a row takes in `numbers`.
    pub(crate) fn dense_width(&self) -> usize {
        if self.sparse.is_some() { 0 } else { self.width }
    }

    /// Refuses more rows than the memory allows.
    pub(crate) fn check_room(&self, rows: usize) -> Result<()> {
        let word_bytes: usize = self.words.iter().map(Words::bytes).sum();
        let other_bytes = word_bytes + self.sparse.as_ref().map_or(0, SparseNumbers::peak_bytes);
        self.request.budget().check(rows as f64 * self.row_bytes() + other_bytes as f64, || {
            format!("reading its first {rows} rows of {} features", self.width)
        })
    }

    /// Makes the whole matrix at once, for a file that knows how many rows it has.
    pub(crate) fn expect_rows(&mut self, rows: usize) -> Result<()> {
        let (budget, width) = (self.request.budget(), self.width);
        budget.check(rows as f64 * self.row_bytes(), || {
            format!("reading its {rows} rows of {width} features")
        })?;
        // Asking first turns the system's refusal into an error.
        budget.reserve(&mut Vec::<f64>::new(), rows * width)?;
        self.numbers = Matrix::zeros(rows, width).into_values();
        Ok(())
    }

    /// Adds the next cell of a row that is read from left to right.
    #[inline]
    pub(crate) fn push(&mut self, field: usize, cell: &Cell, line: usize) {
        let value = self.record(field, cell, line);
        if !self.request.readings[field].in_matrix() {
            return;
        }
        match (&mut self.sparse, &self.request.sparse_slots) {
            (Some(sparse), Some(slots)) => {
                let mut value = [value];
                self.request.layout.gaps.blank(&mut value);
                sparse.push(slots[field], value[0]);
            }
            _ => self.numbers.push(value),
        }
    }

    /// Ends the row that [`push`](Self::push) has filled.
    #[inline]
    pub(crate) fn end_row(&mut self) {
        match &mut self.sparse {
            Some(sparse) => sparse.end_row(),
            None => self.request.layout.gaps.blank(&mut self.numbers[self.rows * self.width..]),
        }
        self.rows += 1;
    }

    /// Adds `count` rows of typed numbers, the first of them from `line`. `fill` is given a row's
    /// place among them, and room for it and some that follow.
    pub(crate) fn add_rows(
        &mut self,
        count: usize,
        line: usize,
        fill: impl Fn(usize, &mut [f64]) + Sync,
    ) -> Result<()> {
        let (width, start) = (self.width, self.rows * self.width);
        self.rows += count;
        self.check_room(self.rows)?;
        if width == 0 {
            return Ok(());
        }
        self.numbers.resize(self.numbers.len().max(self.rows * width), 0.0);
        self.touch_pages(start, self.rows * width);
        let (added, gaps) =
            (&mut self.numbers[start..][..count * width], &self.request.layout.gaps);
        let tile_rows = TILE_CELLS.div_ceil(width);
        let fill_and_check = |(place, tile): (usize, &mut [f64])| {
            fill(place * tile_rows, tile);
            gaps.blank(tile);
            tile.iter().fold(false, |found, value| found | value.is_infinite())
        };
        let tiles = added.par_chunks_mut(tile_rows * width).enumerate();
        let has_infinite = tiles.map(fill_and_check).reduce(|| false, |a, b| a || b);
        if has_infinite {
            for (at, value) in added.iter_mut().enumerate().filter(|(_, value)| value.is_infinite())
            {
                let (field, text) = (self.request.matrix_fields[at % width], number_text(*value));
                if self.request.takes_amounts && !gaps.states(&text) {
                    continue;
                }
                if self.request.readings[field] == Reading::Number && !gaps.states(&text) {
                    note(&mut self.strays, field, line + at / width, &text);
                }
                *value = f64::NAN;
            }
        }
        Ok(())
    }

    /// The system clears a page at its first write, and threads that fill one page would all wait
    /// for that. So they first write to pages that lie apart, from cell `start` until past `end`.
    fn touch_pages(&mut self, start: usize, end: usize) {
        if end > self.touched {
            let from = self.touched.max(start);
            self.touched = self.numbers.len().min(end + PAGES_AHEAD * HUGE_PAGE_CELLS);
            let pages = self.numbers[from..self.touched].par_chunks_mut(HUGE_PAGE_CELLS);
            pages.for_each(|page| page[0] = 0.0);
        }
    }

    /// Gives the rows just added their cells in a column that holds more than typed numbers.
    pub(crate) fn fill_column<'a>(
        &mut self,
        field: usize,
        first_line: usize,
        cells: impl ExactSizeIterator<Item = Cell<'a>>,
    ) {
        let first_row = self.rows - cells.len();
        let slot = self.request.matrix_fields.binary_search(&field);
        if self.request.readings[field] == Reading::Text {
            return self.add_texts(field, cells);
        }
        for (offset, cell) in cells.enumerate() {
            let mut value = [self.record(field, &cell, first_line + offset)];
            if let Ok(slot) = slot {
                self.request.layout.gaps.blank(&mut value);
                self.numbers[(first_row + offset) * self.width + slot] = value[0];
            }
        }
    }

    /// Adds cells that are wanted only as text. Labels have few values, which are spelled once.
    fn add_texts<'a>(&mut self, field: usize, cells: impl Iterator<Item = Cell<'a>>) {
        let place = self.request.text_fields.partition_point(|&other| other < field);
        let (words, mut known) = (&mut self.words[place], Vec::<(Cell, u32)>::new());
        for cell in cells {
            if let Some(&(_, code)) = known.iter().find(|(other, _)| *other == cell) {
                words.codes.push(code);
                continue;
            }
            let (text, meaning) = self.request.layout.spell(field, &cell);
            let code = words.push(&text, meaning);
            if known.len() < REMEMBERED_CELLS {
                known.push((cell, code));
            }
        }
    }

    /// Keeps a cell's text if that is wanted, and gives its number if that is.
    #[inline]
    fn record(&mut self, field: usize, cell: &Cell, line: usize) -> f64 {
        let reading = self.request.readings[field];
        if reading.has_text() {
            let (text, meaning) = self.request.layout.spell(field, cell);
            let place = self.request.text_fields.partition_point(|&other| other < field);
            self.words[place].push(&text, meaning);
        }
        match reading {
            Reading::Number | Reading::SpelledNumber => self.number(field, cell, line),
            Reading::Skip | Reading::Category | Reading::Text => f64::NAN,
        }
    }

    fn number(&mut self, field: usize, cell: &Cell, line: usize) -> f64 {
        let layout = &self.request.layout;
        let text = match cell {
            Cell::Null => return f64::NAN,
            Cell::Whole(value) => return *value as f64,
            Cell::Number(value) if !value.is_infinite() => return *value,
            Cell::Number(value) => Cow::Owned(number_text(*value)),
            Cell::Text(text) | Cell::Bare(text) => Cow::Borrowed(&**text),
        };
        if let Some(value) = layout.notation.parse(&text) {
            return value;
        }
        if self.request.takes_booleans
            && let Ok(is_true) = text.to_ascii_lowercase().parse::<bool>()
        {
            return f64::from(is_true);
        }
        if !layout.gaps.is_gap_among_numbers(&text) {
            let amount = || Amount::of(&text).among_plain_numbers(layout.notation.decimal);
            if let Some(value) = self.request.takes_amounts.then(amount).flatten() {
                return value;
            }
            note(&mut self.strays, field, line, &text);
        } else if !layout.gaps.are_stated() && !is_missing(&text) {
            note(&mut self.doubtful_gaps, field, line, &text);
        }
        f64::NAN
    }

    /// Adds the rows that follow. `length` is that of the whole text, where it is known.
    pub(crate) fn append(&mut self, part: Self, length: Option<u64>) -> Result<()> {
        self.empty_rows += part.empty_rows;
        let budget = part.request.budget();
        self.rows += part.rows;
        self.text_bytes += part.text_bytes;
        if let (Some(sparse), Some(more)) = (&mut self.sparse, &part.sparse) {
            sparse.append(more, budget)?;
        }
        let (rows, width) = (self.rows, self.width);
        let row_bytes = self.row_bytes();
        self.check_room(rows)?;
        let growth = length.map_or(1.0, |length| length as f64 / self.text_bytes.max(1) as f64);
        let likely_rows = rows as f64 * growth.max(1.0);
        // Later rows may be longer than the first, so only a clear excess is refused early.
        if likely_rows * row_bytes > 2.0 * budget.limit as f64 {
            budget.check(likely_rows * row_bytes, || {
                format!("reading its roughly {likely_rows:.0} rows of {width} features")
            })?;
        }
        if self.numbers.is_empty() && growth > 1.0 {
            // Only a guess: if the system refuses it, the matrix grows as it is filled.
            let likely_cells = (likely_rows * 1.05) as usize * self.dense_width();
            let _ = self.numbers.try_reserve_exact(likely_cells);
        }
        budget.reserve(&mut self.numbers, part.numbers.len())?;
        self.numbers.extend_from_slice(&part.numbers);
        for (words, more) in self.words.iter_mut().zip(&part.words) {
            budget.reserve(&mut words.codes, more.codes.len())?;
            words.append(more);
        }
        merge(&mut self.strays, part.strays);
        merge(&mut self.doubtful_gaps, part.doubtful_gaps);
        Ok(())
    }

    /// Forgets the last row of a dense scan, which is on `line`.
    pub(crate) fn remove_last_row(&mut self, line: Option<usize>) {
        self.rows -= 1;
        self.numbers.truncate(self.rows * self.width);
        self.words.iter_mut().for_each(Words::remove_last_row);
        self.strays.retain(|_, strays| Some(strays.line) != line);
    }

    /// A column that was read as text.
    pub(crate) fn words(&self, field: usize) -> &Words {
        &self.words[self.request.text_fields.partition_point(|&other| other < field)]
    }

    pub(crate) fn take_words(&mut self, field: usize) -> Words {
        std::mem::take(
            &mut self.words[self.request.text_fields.partition_point(|&other| other < field)],
        )
    }

    /// Fills a column of the matrix with the value that `values` gives each row's spelling.
    pub(crate) fn set_column(&mut self, slot: usize, words: &Words, values: &[f64]) {
        let cells = self.numbers.iter_mut().skip(slot).step_by(self.width);
        cells.zip(&words.codes).for_each(|(cell, &code)| *cell = values[code as usize]);
    }

    pub(crate) fn into_matrix(mut self) -> Result<Matrix> {
        self.numbers.shrink_to_fit();
        Matrix::new(self.numbers, self.rows, self.width).map_err(|e| Error::Argument(e.to_string()))
    }

    /// The values in one column of the matrix.
    pub(crate) fn column(&self, slot: usize) -> impl Iterator<Item = f64> + Clone {
        (0..self.rows).map(move |row| self.number_at(row, slot))
    }

    #[inline]
    pub(crate) fn number_at(&self, row: usize, slot: usize) -> f64 {
        match &self.sparse {
            Some(sparse) => sparse.get(row, slot),
            None => self.numbers[row * self.width + slot],
        }
    }

    /// Keeps the given rows and columns of the matrix, both ascending, without a second matrix.
    pub(crate) fn retain(&mut self, rows: &[usize], slots: &[usize]) {
        if (rows.len(), slots.len()) != (self.rows, self.width) {
            let mut length = 0;
            for row in rows {
                for slot in slots {
                    self.numbers[length] = self.numbers[row * self.width + slot];
                    length += 1;
                }
            }
            self.numbers.truncate(length);
        }
        (self.rows, self.width) = (rows.len(), slots.len());
    }
}
