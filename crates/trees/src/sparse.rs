//! Binning and scoring a matrix that is mostly zeros, without writing the zeros out.

use rayon::prelude::*;
use steelyard_data::{Matrix, MatrixView, SparseMatrix};

use crate::binned::{Binned, Codes};
use crate::bins::{Code, Column, edges, numeric_bins, sorted};
use crate::error::{check_length, check_rows};
use crate::sparse_codes::SparseCodes;
use crate::tree::Node;
use crate::{Bins, Ensemble, Error};

/// A column needs this many entries to be split on, and gets a further bin for each of this many.
const LEAST_ENTRIES: usize = 5;
const ENTRIES_PER_BIN: usize = 40;
/// The cells that are written out at one time for scoring.
const SCORED_CELLS: usize = 1 << 17;

impl Binned {
    /// Learns bins from some `rows` of a sparse matrix of numbers, and bins all its rows.
    ///
    /// # Errors
    /// If a row is out of range, or a cell is infinite.
    pub fn of_sparse(cells: &SparseMatrix, rows: &[usize]) -> Result<Self, Error> {
        check_rows(rows, cells.rows())?;
        for row in 0..cells.rows() {
            if let Some((column, _)) = cells.row(row).find(|(_, value)| value.is_infinite()) {
                return Err(Error::Infinite { row, column });
            }
        }
        let (by_column, base) = (cells.transposed(rows), cells.base());
        let learn = |column: usize| {
            let entries = by_column.row(column).len();
            // A value that is as common as all the others together has a bin to itself.
            let zeros = std::iter::repeat_n(0.0, (rows.len() - entries).min(entries));
            let values = by_column
                .row(column)
                .map(|(_, value)| value)
                .chain(zeros)
                .map(|value| base[column] + value);
            let most_bins = (2 + entries / ENTRIES_PER_BIN).min(numeric_bins(rows.len()));
            Column::Numeric(if entries < LEAST_ENTRIES {
                Vec::new()
            } else {
                edges(sorted(values), &[], most_bins)
            })
        };
        let columns: Vec<Column> = (0..cells.columns()).into_par_iter().map(learn).collect();
        drop(by_column);

        let of_zero: Vec<Code> =
            columns.iter().zip(base).map(|(column, &zero)| column.code(zero)).collect();
        let mut bin_starts = vec![0];
        columns
            .iter()
            .enumerate()
            .for_each(|(index, column)| bin_starts.push(bin_starts[index] + column.bins() as u32));
        let bin = |(column, value): (usize, f64)| {
            let code = columns[column].code(base[column] + value);
            (code != of_zero[column]).then(|| bin_starts[column] + u32::from(code))
        };
        let by_row = (0..cells.rows())
            .into_par_iter()
            .map(|row| cells.row(row).filter_map(bin).collect())
            .collect();
        Ok(Self {
            bins: Bins {
                columns: columns.into(),
                differences: [].into(),
                cell_columns: cells.columns(),
            },
            rows: cells.rows(),
            codes: Codes::Sparse(SparseCodes::new(of_zero, bin_starts, by_row)),
        })
    }
}

impl Ensemble {
    /// What `score`, such as [`scores`](Self::scores), gives for `rows` of a sparse matrix. It is called on a
    /// few at a time, with only the columns that the trees read.
    ///
    /// # Errors
    /// As for `score`.
    pub fn on_sparse(
        &self,
        cells: &SparseMatrix,
        rows: &[usize],
        score: impl Fn(&Self, MatrixView<'_>, &[usize]) -> Result<Vec<f64>, Error> + Sync,
    ) -> Result<Vec<f64>, Error> {
        check_length("columns", self.columns, cells.columns())?;
        check_rows(rows, cells.rows())?;
        let (read, narrow) = self.narrowed();
        let mut index_of = vec![None; self.columns];
        read.iter().enumerate().for_each(|(index, &column)| index_of[column] = Some(index));
        let of_batch = |rows: &[usize]| {
            let mut dense =
                Matrix::from_fn(rows.len(), read.len(), |_, index| cells.base()[read[index]]);
            for (place, &row) in rows.iter().enumerate() {
                for (index, value) in
                    cells.row(row).filter_map(|(column, value)| Some((index_of[column]?, value)))
                {
                    dense.row_mut(place)[index] += value;
                }
            }
            score(&narrow, dense.view(), &Vec::from_iter(0..rows.len()))
        };
        let batches: Result<Vec<_>, _> =
            rows.par_chunks((SCORED_CELLS / read.len().max(1)).max(64)).map(of_batch).collect();
        Ok(batches?.concat())
    }

    /// The columns that it reads, and the same trees for a matrix of those alone.
    fn narrowed(&self) -> (Vec<usize>, Self) {
        let mut narrow = Self { left_shares: Vec::new(), ..self.clone() };
        if !self.differences.is_empty() || !self.statistics.is_empty() {
            return ((0..self.columns).collect(), narrow);
        }
        let nodes = self.trees.iter().flat_map(|tree| &tree.nodes);
        let mut read: Vec<usize> =
            nodes.filter_map(Node::column).chain((self.columns > 0).then_some(0)).collect();
        read.sort_unstable();
        read.dedup();
        for node in narrow.trees.iter_mut().flat_map(|tree| &mut tree.nodes) {
            if let Node::Threshold(column, ..) | Node::Levels(column, ..) = node {
                *column = read.partition_point(|&other| other < *column as usize) as u32;
            }
        }
        narrow.columns = read.len();
        (read, narrow)
    }
}
