//! The numbers of a scan that stores only those that are not zero.

use steelyard_data::SparseMatrix;

use crate::error::{Error, Result};
use crate::memory::Budget;

/// An entry here, and in the matrix that is made of it.
const ENTRY_BYTES: usize = 2 * (size_of::<u32>() + size_of::<f64>());

#[derive(Debug, Default)]
pub(crate) struct SparseNumbers {
    /// Where each row's entries end.
    ends: Vec<usize>,
    slots: Vec<u32>,
    values: Vec<f64>,
}

impl SparseNumbers {
    /// Adds a cell to the current row, to the right of its others.
    #[inline]
    pub(crate) fn push(&mut self, slot: usize, value: f64) {
        if value != 0.0 {
            self.slots.push(slot as u32);
            self.values.push(value);
        }
    }

    pub(crate) fn end_row(&mut self) {
        self.ends.push(self.values.len());
    }

    pub(crate) fn peak_bytes(&self) -> usize {
        ENTRY_BYTES * self.values.len()
    }

    pub(crate) fn append(&mut self, part: &Self, budget: Budget<'_>) -> Result<()> {
        budget.reserve(&mut self.slots, part.slots.len())?;
        budget.reserve(&mut self.values, part.values.len())?;
        let before = self.values.len();
        self.ends.extend(part.ends.iter().map(|end| before + end));
        self.slots.extend_from_slice(&part.slots);
        self.values.extend_from_slice(&part.values);
        Ok(())
    }

    /// A row's slots with their values.
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let span = row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row];
        let slots = self.slots[span.clone()].iter().map(|&slot| slot as usize);
        slots.zip(self.values[span].iter().copied())
    }

    pub(crate) fn get(&self, row: usize, slot: usize) -> f64 {
        self.row(row)
            .find(|&(other, _)| other >= slot)
            .filter(|entry| entry.0 == slot)
            .map_or(0.0, |entry| entry.1)
    }

    /// The matrix of `rows`, whose columns are `slots`, out of `width`.
    pub(crate) fn select(
        &self,
        rows: &[usize],
        slots: &[usize],
        width: usize,
    ) -> Result<SparseMatrix> {
        let mut columns = vec![None; width];
        slots.iter().enumerate().for_each(|(column, &slot)| columns[slot] = Some(column));
        let (mut matrix, mut entries) = (SparseMatrix::of_width(slots.len()), Vec::new());
        matrix.reserve(self.values.len());
        for &row in rows {
            entries.clear();
            entries.extend(self.row(row).filter_map(|(slot, value)| Some((columns[slot]?, value))));
            entries.sort_unstable_by_key(|&(column, _)| column);
            matrix.push_row(&entries).map_err(|cause| Error::Argument(cause.to_string()))?;
        }
        Ok(matrix)
    }
}
