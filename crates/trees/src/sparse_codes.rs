//! The bin codes of a matrix that is mostly zeros.

use std::ops::Range;

use crate::bins::Code;

/// The codes that differ from their column's code for zero.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SparseCodes {
    pub(crate) of_zero: Vec<Code>,
    /// Where each column's bins start in a histogram, and where the last one's end.
    bin_starts: Vec<u32>,
    /// For each row, its entries' bins in a histogram.
    by_row: Vec<Box<[u32]>>,
    /// For each column, its entries' ascending rows with their codes.
    by_column: Vec<Vec<(u32, Code)>>,
}

impl SparseCodes {
    pub(crate) fn new(of_zero: Vec<Code>, bin_starts: Vec<u32>, by_row: Vec<Box<[u32]>>) -> Self {
        let bins = |(column, ends): (u32, &[u32])| {
            std::iter::repeat_n(column, (ends[1] - ends[0]) as usize)
        };
        let column_of_bin: Vec<u32> = (0..).zip(bin_starts.windows(2)).flat_map(bins).collect();
        let mut by_column = vec![Vec::new(); of_zero.len()];
        for (row, bins) in (0..).zip(&by_row) {
            for &bin in bins {
                let column = column_of_bin[bin as usize] as usize;
                by_column[column].push((row, (bin - bin_starts[column]) as Code));
            }
        }
        Self { of_zero, bin_starts, by_row, by_column }
    }

    pub(crate) fn bins_of_row(&self, row: usize) -> &[u32] {
        &self.by_row[row]
    }

    pub(crate) fn has_entries(&self, column: usize) -> bool {
        !self.by_column[column].is_empty()
    }

    /// Every code of some `rows` in a column.
    pub(crate) fn of_column(&self, column: usize, rows: Range<usize>) -> Vec<Code> {
        let entries = &self.by_column[column];
        let [first, end] = [rows.start, rows.end]
            .map(|limit| entries.partition_point(|&(row, _)| (row as usize) < limit));
        let mut codes = vec![self.of_zero[column]; rows.len()];
        entries[first..end].iter().for_each(|&(row, code)| codes[row as usize - rows.start] = code);
        codes
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self::new(
            self.of_zero.clone(),
            self.bin_starts.clone(),
            rows.iter().map(|&row| self.by_row[row].clone()).collect(),
        )
    }
}
