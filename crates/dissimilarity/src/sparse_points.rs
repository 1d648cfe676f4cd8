//! Distances between sparse rows, from the columns that they share.
//!
//! A distance follows from each row's own size and one sum over the columns in which both have an
//! entry. An index of the candidates by column gives those sums for all candidates at once.

use std::borrow::Cow;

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
    rows: Cow<'a, SparseMatrix>,
    measure: Measure,
    /// Each row's sum of squared, or of absolute, differences from the base. For the cosine, its
    /// whole length.
    sizes: Vec<f64>,
    /// For the cosine: each row's product with the base, less half the base's own.
    along_base: Vec<f64>,
    /// Each row's sum, for Bray–Curtis and Jaccard; otherwise empty.
    totals: Vec<f64>,
}

impl<'a> SparsePoints<'a> {
    /// Wraps rows, which are not copied (except for Jaccard).
    ///
    /// # Errors
    /// If a feature is missing, infinite or above 1e150 in size, or is negative where the measure
    /// needs abundances.
    pub fn new(rows: &'a SparseMatrix, measure: Measure) -> Result<Self, Error> {
        if measure.needs_abundances() {
            check_abundances(rows)?;
        }
        let rows = match measure {
            Measure::Jaccard => Cow::Owned(presences(rows)?),
            _ => Cow::Borrowed(rows),
        };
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
        let base_total: f64 = base.iter().sum();
        let total = |row: usize| base_total + rows.row(row).map(|(_, x)| x).sum::<f64>();
        let totals = (0..rows.rows()).filter(|_| measure.needs_abundances()).map(total).collect();
        Ok(Self { rows, measure, sizes, along_base, totals })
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
        let manhattan = || {
            let total = sizes - shared;
            if total < CANCELLED * sizes { self.directly(from, to) } else { total }
        };
        match self.measure {
            Measure::Euclidean => {
                let square = sizes - 2.0 * shared;
                if square < CANCELLED * sizes { self.directly(from, to) } else { square.sqrt() }
            }
            Measure::Manhattan | Measure::Gower => manhattan(),
            Measure::BrayCurtis | Measure::Jaccard => {
                self.measure.as_share(manhattan(), self.totals[from] + self.totals[to])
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

fn check_abundances(rows: &SparseMatrix) -> Result<(), Error> {
    let base = rows.base();
    let entries = (0..rows.rows()).flat_map(|row| rows.row(row));
    let values = entries.map(|(column, x)| (column, base[column] + x));
    let negative = base.iter().copied().enumerate().chain(values).find(|&(_, value)| value < 0.0);
    negative.map_or(Ok(()), |(column, value)| Err(Error::not_abundance(column, value)))
}

/// The rows with 1 for every value that is not 0.
fn presences(rows: &SparseMatrix) -> Result<SparseMatrix, Error> {
    let base = rows.base();
    // A value that is not finite stays so, to be refused.
    let presence = |value: f64| if value.is_finite() { f64::from(value != 0.0) } else { value };
    let misfit = |_| Error::Length { what: "columns", expected: rows.columns(), found: base.len() };
    let mut present =
        SparseMatrix::new(base.iter().copied().map(presence).collect(), 0..0).map_err(misfit)?;
    for row in 0..rows.rows() {
        let entry = |(column, x): (usize, f64)| {
            (column, presence(base[column] + x) - presence(base[column]))
        };
        present.push_row(&Vec::from_iter(rows.row(row).map(entry))).map_err(misfit)?;
    }
    Ok(present)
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
