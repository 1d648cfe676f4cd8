//! The one pass over a table's cells.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;
use steelyard_data::Matrix;

use super::file::TableFile;
use super::words::Words;
use crate::Decimal;
use crate::binary::npy::Array;
use crate::error::{Error, Result, listed, quoted};
use crate::memory::Budget;
use crate::syntax::Kind;
use crate::text::View;
use crate::text::blocks::Block;
use crate::text::number::{is_missing, is_missing_number};
use crate::text::spelling::unguarded;

/// What a loaded row takes besides its cells: its number, its class and their working copies.
const ROW_OVERHEAD: usize = 24;

/// How a column is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    Skip,
    /// Into the matrix.
    Number,
    /// Into the matrix, and as text too.
    SpelledNumber,
    /// As text, with a place kept in the matrix for its code.
    Category,
    /// As text alone.
    Text,
}

impl Reading {
    pub(crate) fn in_matrix(self) -> bool {
        matches!(self, Self::Number | Self::SpelledNumber | Self::Category)
    }

    /// This reading, with the cells' text kept too.
    pub(crate) fn with_text(self) -> Self {
        match self {
            Self::Skip | Self::Text => Self::Text,
            Self::Number | Self::SpelledNumber => Self::SpelledNumber,
            Self::Category => Self::Category,
        }
    }
}

/// The cells of a numeric column that are neither numbers nor missing.
#[derive(Debug, Clone)]
pub(crate) struct Strays {
    pub(crate) count: usize,
    line: usize,
    first: String,
}

/// Rows that have been read. `words` and `strays` are keyed by the file's column.
#[derive(Debug, Default)]
pub(crate) struct Scan {
    pub(crate) rows: usize,
    /// The matrix's width: the number of columns read as numbers or categories.
    pub(crate) width: usize,
    pub(crate) numbers: Vec<f64>,
    words: Vec<(usize, Words)>,
    strays: BTreeMap<usize, Strays>,
    text_bytes: usize,
}

impl Scan {
    pub(crate) fn new(plan: &[Reading]) -> Self {
        let as_text = |field: &usize| plan[*field] == plan[*field].with_text();
        Self {
            width: plan.iter().filter(|reading| reading.in_matrix()).count(),
            words: (0..plan.len()).filter(as_text).map(|field| (field, Words::default())).collect(),
            ..Self::default()
        }
    }

    /// Reads every row, each column as `plan` says.
    pub(crate) fn all(file: &TableFile, plan: &[Reading], max_memory: u64) -> Result<Self> {
        let budget = Budget { file: file.name(), limit: max_memory };
        if let View::Array(array) = &file.text.view
            && let Some(scan) = Self::array(array, plan, budget)?
        {
            return Ok(scan);
        }
        let (length, rows_begun) = (file.text.length(), AtomicUsize::new(0));
        let mut whole = Self::new(plan);
        file.blocks()?.parse_all(
            |block| Self::block(file, plan, block, budget, &rows_begun),
            |part| whole.append(part, length, budget),
        )?;
        if whole.rows == 0 {
            return Err(file
                .place()
                .invalid("it has no rows of data; check that it was saved in full"));
        }
        whole.refuse_undeclared(file)?;
        Ok(whole)
    }

    /// Copies an array's numbers directly. Any array that needs a closer look is read as text.
    fn array(array: &Array, plan: &[Reading], budget: Budget) -> Result<Option<Self>> {
        if !array.is_numeric() || plan.contains(&Reading::Category) {
            return Ok(None);
        }
        let mut scan = Self { rows: array.rows, ..Self::new(plan) };
        let bytes = scan.rows as f64 * scan.row_bytes();
        budget.check(bytes, || format!("its {} rows of {} features", scan.rows, scan.width))?;
        budget.reserve(&mut scan.numbers, scan.rows * scan.width)?;
        let numeric: Vec<usize> =
            (0..plan.len()).filter(|&field| plan[field].in_matrix()).collect();
        let mut cell = String::new();
        for row in 0..array.rows {
            scan.numbers.extend(array.numbers(row, numeric.iter().copied()));
            for (field, words) in &mut scan.words {
                cell.clear();
                array.render(row, *field, &mut cell);
                words.push(&cell);
            }
        }
        Ok((!scan.numbers.iter().any(|value| value.is_infinite())).then_some(scan))
    }

    fn row_bytes(&self) -> f64 {
        (size_of::<f64>() * self.width + ROW_OVERHEAD) as f64
    }

    /// Reads one block. `rows_begun` counts the rows of all blocks that share the `budget`.
    pub(crate) fn block(
        file: &TableFile,
        plan: &[Reading],
        block: &Block,
        budget: Budget,
        rows_begun: &AtomicUsize,
    ) -> Result<Self> {
        let mut scan = Self { text_bytes: block.length(), ..Self::new(plan) };
        let records: Vec<_> = file.rows(block)?.collect();
        // A few bytes of a sparse format can stand for any amount of memory.
        let rows = rows_begun.fetch_add(records.len(), Ordering::Relaxed) + records.len();
        budget.check(rows as f64 * scan.row_bytes(), || {
            format!("its first {rows} rows of {} features", scan.width)
        })?;
        budget.reserve(&mut scan.numbers, records.len() * scan.width)?;
        for record in records {
            let line = record.start.line;
            scan.push_row(file, plan, record.text, line)
                .map_err(|problem| file.place().line(line).invalid(problem))?;
        }
        Ok(scan)
    }

    /// Refuses a value that its nominal attribute does not list.
    fn refuse_undeclared(&self, file: &TableFile) -> Result<()> {
        for (field, words) in &self.words {
            let Kind::Nominal(levels) = &file.layout.fields[*field].kind else { continue };
            let declared: HashSet<&str> = levels.iter().map(|level| unguarded(level)).collect();
            if let Some(code) =
                words.spellings().position(|text| !declared.contains(text) && !is_missing(text))
            {
                return Err(file.cell_place(words.first_row(code), *field).invalid(format!(
                    "{} is not among the attribute's values ({}); mend it, or add it to the @attribute line",
                    quoted(words.spelling(code)),
                    listed(levels.iter().map(|level| quoted(level)))
                )));
            }
        }
        Ok(())
    }

    fn push_row(
        &mut self,
        file: &TableFile,
        plan: &[Reading],
        record: &str,
        line: usize,
    ) -> Result<(), String> {
        let notation = file.layout.notation;
        let has_points = notation.decimal == Decimal::Point;
        let mut cells = file.layout.cells(record)?;
        let mut words = self.words.iter_mut();
        for (field, &reading) in plan.iter().enumerate() {
            if reading == Reading::Number
                && has_points
                && let Some(value) = cells.plain_number(field)
            {
                self.numbers.push(value);
                continue;
            }
            let cell = cells.take(field, plan.len())?;
            if reading == reading.with_text()
                && let Some((_, words)) = words.next()
            {
                words.push(&cell);
            }
            if matches!(reading, Reading::Number | Reading::SpelledNumber) {
                let value = notation.parse(&cell);
                if value.is_none() && !is_missing_number(&cell) {
                    let first = || Strays { count: 0, line, first: cell.into_owned() };
                    self.strays.entry(field).or_insert_with(first).count += 1;
                }
                self.numbers.push(value.unwrap_or(f64::NAN));
            } else if reading == Reading::Category {
                self.numbers.push(f64::NAN);
            }
        }
        self.rows += 1;
        cells.finish(plan.len())
    }

    /// Adds the rows that follow. `length` is that of the whole text, where it is known.
    pub(crate) fn append(&mut self, part: Self, length: Option<u64>, budget: Budget) -> Result<()> {
        self.rows += part.rows;
        self.text_bytes += part.text_bytes;
        let (rows, width) = (self.rows, self.width);
        let row_bytes = self.row_bytes();
        let word_bytes: usize = self.words.iter().map(|(_, words)| words.bytes()).sum();
        budget.check(rows as f64 * row_bytes + word_bytes as f64, || {
            format!("its first {rows} rows of {width} features")
        })?;
        let growth = length.map_or(1.0, |length| length as f64 / self.text_bytes.max(1) as f64);
        let likely_rows = rows as f64 * growth.max(1.0);
        // Later rows may be longer than the first, so only a clear excess is refused early.
        if likely_rows * row_bytes > 2.0 * budget.limit as f64 {
            budget.check(likely_rows * row_bytes, || {
                format!("its roughly {likely_rows:.0} rows of {width} features")
            })?;
        }
        if self.numbers.is_empty() && growth > 1.0 {
            // Only a guess: if the system refuses it, the matrix grows as it is filled.
            let _ = self.numbers.try_reserve_exact((likely_rows * 1.05) as usize * width);
        }
        budget.reserve(&mut self.numbers, part.numbers.len())?;
        self.numbers.extend_from_slice(&part.numbers);
        for ((_, words), (_, more)) in self.words.iter_mut().zip(&part.words) {
            budget.reserve(&mut words.codes, more.codes.len())?;
            words.append(more);
        }
        for (field, more) in part.strays {
            self.strays.entry(field).and_modify(|all| all.count += more.count).or_insert(more);
        }
        Ok(())
    }

    /// A column that the plan read as text.
    pub(crate) fn words(&mut self, field: usize) -> &mut Words {
        let place = self.words.partition_point(|(other, _)| *other < field);
        &mut self.words[place].1
    }

    pub(crate) fn take_words(&mut self, field: usize) -> Words {
        std::mem::take(self.words(field))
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

    /// The numeric columns that hold words.
    pub(crate) fn strays(&self) -> impl Iterator<Item = (usize, &Strays)> {
        self.strays.iter().map(|(field, strays)| (*field, strays))
    }

    /// Refuses the first word in a numeric column. `remedy` words any further way out.
    pub(crate) fn refuse_strays(
        &self,
        file: &TableFile,
        remedy: impl Fn(usize) -> String,
    ) -> Result<(), Error> {
        let Some((field, strays)) = self.strays().min_by_key(|(_, strays)| strays.line) else {
            return Ok(());
        };
        let others = match strays.count {
            1 => String::new(),
            count => format!(" ({count} cells of this column are not numbers)"),
        };
        let problem = file.layout.notation.complaint(&strays.first) + &others + &remedy(field);
        Err(file.column_place(field).line(strays.line).invalid(problem))
    }

    /// The values in one column of the matrix.
    pub(crate) fn column(&self, slot: usize) -> impl Iterator<Item = f64> + Clone {
        self.numbers.iter().skip(slot).step_by(self.width).copied()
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
