//! Encoding into sparse rows.

use steelyard_linalg::SparseMatrix;

use super::Encoder;
use crate::{Error, Table};

impl Encoder {
    /// As [`encode`](Self::encode), in memory that grows neither with the number of levels nor
    /// with the zeros of a sparse table. Centring only moves the base.
    ///
    /// # Errors
    /// As for [`encode`](Self::encode).
    pub fn encode_sparse(&self, table: &Table<'_>) -> Result<SparseMatrix, Error> {
        let slots = self.slots(table)?;
        let starts = self.starts();
        if let Some(cells) = table.sparse_cells() {
            return self.encode_entries(cells, &starts);
        }
        let (mut base, mut most_levels) = (vec![0.0; self.width()], 0..0);
        for (coding, &start) in self.codings.iter().zip(&starts) {
            if let Some(centre) = coding.centre() {
                base[start] = centre;
            }
            if coding.indicators() > most_levels.len() {
                most_levels = start..start + coding.indicators();
            }
        }
        let (mut matrix, mut entries) = (SparseMatrix::new(base, most_levels)?, Vec::new());
        matrix.reserve(table.rows() * self.codings.len() + table.missing());
        for row in 0..table.rows() {
            entries.clear();
            for (place, &cell) in table.cells().row(row).iter().enumerate() {
                self.codings[place].push_entries(cell, &slots[place], starts[place], &mut entries);
            }
            matrix.push_row(&entries)?;
        }
        Ok(matrix)
    }

    /// Where each column's own encoded columns begin.
    fn starts(&self) -> Vec<usize> {
        let next = |end: &mut usize, width: usize| Some(std::mem::replace(end, *end + width));
        self.codings.iter().map(|coding| coding.width()).scan(0, next).collect()
    }

    /// The base is an encoded row of zeros.
    fn encode_entries(
        &self,
        cells: &SparseMatrix,
        starts: &[usize],
    ) -> Result<SparseMatrix, Error> {
        let mut base = vec![0.0; self.width()];
        for (coding, &start) in self.codings.iter().zip(starts) {
            coding.write(0.0, &[], &mut base[start..]);
        }
        let (mut matrix, mut entries) = (SparseMatrix::new(base, 0..0)?, Vec::new());
        matrix.reserve(cells.entries());
        for row in 0..cells.rows() {
            entries.clear();
            for (column, cell) in cells.row(row) {
                self.codings[column].push_changes_from_zero(cell, starts[column], &mut entries);
            }
            matrix.push_row(&entries)?;
        }
        Ok(matrix)
    }
}
