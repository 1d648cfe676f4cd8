use rayon::prelude::*;
use steelyard_data::{Interrupt, Matrix};

use crate::StoredMatrix;
use crate::search::Search;

/// Rows of a block that one task fills.
pub(crate) const BAND: usize = 64;

/// A source of dissimilarities among numbered objects.
///
/// Like indexing, the methods may panic on an object past the end; [`nearest`](crate::nearest)
/// and the selectors check their indices first.
pub trait Dissimilarities: Sync {
    /// The number of objects.
    fn objects(&self) -> usize;

    /// The dissimilarity from one object to another: finite, and not negative.
    fn between(&self, from: usize, to: usize) -> f64;

    /// A lower bound on [`between`](Self::between), where one is much cheaper than the value.
    fn at_least(&self, _from: usize, _to: usize) -> f64 {
        0.0
    }

    /// One row for each of `from` and one column for each of `to`, bit for bit as `between` gives.
    fn block(&self, from: &[usize], to: &[usize]) -> Matrix {
        by_bands(from, to.len(), |band, out| {
            for (&from, row) in band.iter().zip(out.chunks_exact_mut(to.len())) {
                row.iter_mut().zip(to).for_each(|(entry, &to)| *entry = self.between(from, to));
            }
        })
    }

    /// How this crate's own sources search faster. Others cannot name its argument.
    #[doc(hidden)]
    fn search(&self, search: &mut Search<'_>) {
        search.by_blocks(|from, to| self.block(from, to));
    }
}

/// A matrix with a row for each of `from`, filled a band of rows at a time on all threads.
pub(crate) fn by_bands(
    from: &[usize],
    columns: usize,
    fill: impl Fn(&[usize], &mut [f64]) + Sync,
) -> Matrix {
    let mut block = Matrix::zeros(from.len(), columns);
    if columns > 0 {
        let bands = from.par_chunks(BAND).zip(block.values_mut().par_chunks_mut(BAND * columns));
        // A small block is not worth waking another thread for.
        bands.with_min_len(1024_usize.div_ceil(columns)).for_each(|(band, out)| {
            Interrupt::checkpoint();
            fill(band, out);
        });
    }
    block
}

impl Dissimilarities for StoredMatrix<'_> {
    fn objects(&self) -> usize {
        StoredMatrix::objects(self)
    }

    #[inline]
    fn between(&self, from: usize, to: usize) -> f64 {
        self.get(from, to)
    }

    fn block(&self, from: &[usize], to: &[usize]) -> Matrix {
        by_bands(from, to.len(), |band, out| {
            for (&from, row) in band.iter().zip(out.chunks_exact_mut(to.len())) {
                self.gather(from, to, row);
            }
        })
    }
}
