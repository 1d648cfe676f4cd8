//! Distances between sparse rows, from the columns that they share.
//!
//! A distance follows from each row's own size and one sum over the columns in which both have an
//! entry. An index of the candidates by column gives those sums for all candidates at once.

use steelyard_data::{Interrupt, Matrix, SparseMatrix};
use steelyard_linalg::dot;

use crate::points::LARGEST_FEATURE;
use crate::search::Search;
use crate::source::by_bands;
use crate::{Dissimilarities, Error, Measure};

/// A total below this share of the two rows' sizes has lost digits, and is summed directly.
const CANCELLED: f64 = 1e-4;
/// A cosine distance below this may be that of equal rows, which is made exactly zero.
const NEARLY_EQUAL: f64 = 1e-9;

/// Sparse rows of features. Their distances are those of [`Points`](crate::Points), to rounding.
#[derive(Debug, Clone)]
pub struct SparsePoints<'a> {
    rows: &'a SparseMatrix,
    measure: Measure,
    /// Each row's sum of squared, or of absolute, differences from the base. For the cosine, its
    /// whole length.
    sizes: Vec<f64>,
    /// For the cosine: each row's product with the base, less half the base's own.
    along_base: Vec<f64>,
}

impl<'a> SparsePoints<'a> {
    /// Wraps rows, which are not copied.
    ///
    /// # Errors
    /// If a feature is missing, infinite or above 1e150 in size.
    pub fn new(rows: &'a SparseMatrix, measure: Measure) -> Result<Self, Error> {
        let base = rows.base();
        let base_square = dot(base, base);
        let (mut sizes, mut along_base) = (Vec::new(), Vec::new());
        for row in 0..rows.rows() {
            let is_unusable = |&(_, x): &(usize, f64)| x.is_nan() || x.abs() > LARGEST_FEATURE;
            if let Some((column, value)) = rows.row(row).find(is_unusable) {
                return Err(Error::Feature { row, column, value });
            }
            let squares: f64 = rows.row(row).map(|(_, x)| x * x).sum();
            sizes.push(match measure {
                Measure::Euclidean => squares,
                Measure::Cosine => {
                    let product: f64 = rows.row(row).map(|(column, x)| x * base[column]).sum();
                    along_base.push(product + 0.5 * base_square);
                    (base_square + 2.0 * product + squares).max(0.0).sqrt()
                }
                _ => rows.row(row).map(|(_, x)| x.abs()).sum(),
            });
        }
        Ok(Self { rows, measure, sizes, along_base })
    }

    /// What a column in which both rows have an entry adds to their shared sum.
    #[inline(always)]
    fn shared_term(&self, a: f64, b: f64) -> f64 {
        match self.measure {
            Measure::Euclidean | Measure::Cosine => a * b,
            _ => a.abs() + b.abs() - (a - b).abs(),
        }
    }

    fn gaps(&self, from: usize, to: usize) -> impl Iterator<Item = f64> {
        self.rows.row_pair(from, to).map(|(_, a, b)| (a - b).abs())
    }

    #[inline(always)]
    fn distance(&self, from: usize, to: usize, shared: f64) -> f64 {
        let sizes = self.sizes[from] + self.sizes[to];
        match self.measure {
            Measure::Euclidean => {
                let square = sizes - 2.0 * shared;
                if square < CANCELLED * sizes { self.directly(from, to) } else { square.sqrt() }
            }
            Measure::Manhattan | Measure::Gower => {
                let total = sizes - shared;
                if total < CANCELLED * sizes { self.directly(from, to) } else { total }
            }
            Measure::Cosine => self.cosine(from, to, shared),
            Measure::Chebyshev => self.directly(from, to),
        }
    }

    #[inline(never)]
    fn directly(&self, from: usize, to: usize) -> f64 {
        match self.measure {
            Measure::Euclidean => self.gaps(from, to).fold(0.0, |sum, gap| sum + gap * gap).sqrt(),
            Measure::Chebyshev => self.gaps(from, to).fold(0.0, f64::max),
            _ => self.gaps(from, to).fold(0.0, |sum, gap| sum + gap),
        }
    }

    #[inline]
    fn cosine(&self, from: usize, to: usize, shared: f64) -> f64 {
        let lengths = self.sizes[from] * self.sizes[to];
        if lengths == 0.0 {
            return f64::from(self.sizes[from] != self.sizes[to]);
        }
        let distance = 1.0 - (self.along_base[from] + self.along_base[to] + shared) / lengths;
        let are_equal = distance < NEARLY_EQUAL && self.gaps(from, to).all(|gap| gap == 0.0);
        if are_equal { 0.0 } else { distance.max(0.0) }
    }

    /// Writes the distances from one object to `candidates`, of which `index` is the transpose.
    fn measure_all(
        &self,
        from: usize,
        candidates: &[usize],
        index: &SparseMatrix,
        out: &mut [f64],
    ) {
        out.fill(0.0);
        for (column, a) in self.rows.row(from) {
            index.row(column).for_each(|(place, b)| out[place] += self.shared_term(a, b));
        }
        for (entry, &to) in out.iter_mut().zip(candidates) {
            *entry = self.distance(from, to, *entry);
        }
    }
}

impl Dissimilarities for SparsePoints<'_> {
    fn objects(&self) -> usize {
        self.rows.rows()
    }

    fn between(&self, from: usize, to: usize) -> f64 {
        let terms = self.rows.row_pair(from, to).map(|(_, a, b)| self.shared_term(a, b));
        self.distance(from, to, terms.fold(0.0, |sum, term| sum + term))
    }

    fn block(&self, from: &[usize], to: &[usize]) -> Matrix {
        let index = self.rows.transposed(to);
        by_bands(from, to.len(), |band, out| {
            for (&from, out) in band.iter().zip(out.chunks_exact_mut(to.len())) {
                self.measure_all(from, to, &index, out);
            }
        })
    }

    fn search(&self, search: &mut Search<'_>) {
        let candidates = search.candidates.clone();
        let index = self.rows.transposed(&candidates);
        search.in_batches(256, |queries| {
            let mut distances = vec![0.0; candidates.len()];
            for mut query in queries {
                Interrupt::checkpoint();
                self.measure_all(query.object, &candidates, &index, &mut distances);
                for (&candidate, &distance) in candidates.iter().zip(&distances) {
                    query.offer(candidate, distance);
                }
            }
        });
    }
}
