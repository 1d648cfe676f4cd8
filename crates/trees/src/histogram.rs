//! Histograms: the sums of a node's rows in each bin of each column.
//!
//! They are cumulative: a bin's entry includes the column's earlier bins. So one entry is the left
//! side of a threshold, and a search can try a few thresholds without adding up the others.

use std::ops::Range;

use rayon::prelude::*;

use crate::sparse_codes::SparseCodes;
use crate::sums::Sums;
use crate::{Binned, PARALLEL_ROWS};

/// Numbered histograms over one binned matrix. Their memory is reused from tree to tree.
pub(crate) struct Histograms<'a> {
    binned: &'a Binned,
    /// Where each column's bins start in a histogram, and where the last one's end.
    starts: Vec<usize>,
    slots: Vec<Vec<Sums>>,
}

impl<'a> Histograms<'a> {
    pub(crate) fn new(binned: &'a Binned) -> Self {
        let mut starts = vec![0];
        for (place, column) in binned.bins.columns.iter().enumerate() {
            starts.push(starts[place] + column.bins());
        }
        Self { binned, starts, slots: Vec::new() }
    }

    /// One column's cumulative sums in the histogram `slot`.
    pub(crate) fn bins(&self, slot: usize, column: usize) -> &[Sums] {
        &self.slots[slot][self.span(column)]
    }

    /// The sums of all the rows in the histogram `slot`, read from a column that was built.
    pub(crate) fn total(&self, slot: usize, column: usize) -> Sums {
        self.slots[slot][self.span(column).end - 1]
    }

    /// Makes `slot` the histogram of `rows` in `columns`. Its other columns are left stale.
    pub(crate) fn build(&mut self, slot: usize, columns: &[usize], rows: &[u32], sums: &[Sums]) {
        let size = self.starts[self.starts.len() - 1];
        if self.slots.len() <= slot {
            self.slots.resize_with(slot + 1, || vec![Sums::default(); size]);
        }
        let mut histogram = std::mem::take(&mut self.slots[slot]);
        if let Some(sparse) = self.binned.sparse() {
            self.build_sparse(sparse, &mut histogram, columns, rows, sums);
            self.slots[slot] = histogram;
            return;
        }
        for &column in columns {
            histogram[self.span(column)].fill(Sums::default());
        }

        let threads = self.useful_threads(rows.len() * columns.len(), size);
        if threads <= 1 {
            self.add_rows(&mut histogram, columns, rows, sums);
        } else {
            let share = rows.len().div_ceil(threads);
            let histogram_of = |rows: &[u32]| {
                let mut part = vec![Sums::default(); size];
                self.add_rows(&mut part, columns, rows, sums);
                part
            };
            let parts: Vec<_> = rows.par_chunks(share).map(histogram_of).collect();
            for part in parts {
                histogram.iter_mut().zip(part).for_each(|(total, bin)| *total += bin);
            }
        }

        for &column in columns {
            let mut running = Sums::default();
            for bin in &mut histogram[self.span(column)] {
                running += *bin;
                *bin = running;
            }
        }
        self.slots[slot] = histogram;
    }

    /// Only the entries are added up. A column's zeros have what its entries lack of the total.
    fn build_sparse(
        &self,
        codes: &SparseCodes,
        histogram: &mut [Sums],
        columns: &[usize],
        rows: &[u32],
        sums: &[Sums],
    ) {
        histogram.fill(Sums::default());
        let mut total = Sums::default();
        for &row in rows {
            let of_row = sums[row as usize];
            total += of_row;
            codes
                .bins_of_row(row as usize)
                .iter()
                .for_each(|&bin| histogram[bin as usize] += of_row);
        }
        for &column in columns {
            let bins = &mut histogram[self.span(column)];
            let mut running = Sums::default();
            for bin in bins.iter_mut() {
                running += *bin;
                *bin = running;
            }
            bins[usize::from(codes.of_zero[column])..]
                .iter_mut()
                .for_each(|bin| *bin += total - running);
        }
    }

    /// Turns a parent's histogram into one child's, by taking away that of the `sibling`.
    pub(crate) fn subtract(&mut self, parent: usize, sibling: usize, columns: &[usize]) {
        let mut histogram = std::mem::take(&mut self.slots[parent]);
        for &column in columns {
            let bins = histogram[self.span(column)].iter_mut();
            bins.zip(self.bins(sibling, column)).for_each(|(bin, &taken)| *bin = *bin - taken);
        }
        self.slots[parent] = histogram;
    }

    /// How many threads to use for so many `additions`, when each needs a histogram of `size` bins.
    fn useful_threads(&self, additions: usize, size: usize) -> usize {
        if self.binned.rows < PARALLEL_ROWS {
            return 1;
        }
        rayon::current_num_threads().min(additions / size.max(10_000))
    }

    fn span(&self, column: usize) -> Range<usize> {
        self.starts[column]..self.starts[column + 1]
    }

    fn add_rows(&self, histogram: &mut [Sums], columns: &[usize], rows: &[u32], sums: &[Sums]) {
        for group in columns.chunks(4) {
            match *group {
                [a, b, c, d] => self.add_group(histogram, [a, b, c, d], rows, sums),
                [a, b, c] => self.add_group(histogram, [a, b, c], rows, sums),
                [a, b] => self.add_group(histogram, [a, b], rows, sums),
                _ => self.add_group(histogram, [group[0]], rows, sums),
            }
        }
    }

    /// Several columns in one pass share the load of a row's sums, and their additions overlap.
    #[inline(never)]
    fn add_group<const N: usize>(
        &self,
        histogram: &mut [Sums],
        columns: [usize; N],
        rows: &[u32],
        sums: &[Sums],
    ) {
        // A plain loop, unlike `map`, lets the compiler see that one bounds check serves all the codes.
        let (mut codes, mut starts) = ([&[][..]; N], [0; N]);
        let whole = columns.map(|column| self.binned.codes(column));
        for place in 0..N {
            codes[place] = &whole[place][..sums.len()];
            starts[place] = self.starts[columns[place]];
        }
        for &row in rows {
            let row = row as usize;
            let of_row = sums[row];
            for place in 0..N {
                histogram[starts[place] + usize::from(codes[place][row])] += of_row;
            }
        }
    }
}
