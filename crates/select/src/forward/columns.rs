//! The candidates' columns of dissimilarities, in single precision, since each step reads them all.

use rayon::prelude::*;
use steelyard_dissimilarity::Dissimilarities;
use steelyard_linalg::vectorised;

/// Rows given to one thread. It is fixed, so that rounding does not depend on the threads.
const BAND: usize = 256;
/// Rows that are measured at one time, so that they are narrowed while still in cache.
const MEASURED: usize = 32;
/// Rows that are added side by side, which spares most reads and writes of the sums.
const ABREAST: usize = 4;

/// Each column is moved and all are scaled alike, which changes no linear fit.
#[derive(Debug)]
pub(super) struct Columns {
    bands: Vec<Vec<f32>>,
    width: usize,
}

impl Columns {
    /// Neither list may be empty.
    pub(super) fn new(source: &dyn Dissimilarities, rows: &[usize], candidates: &[usize]) -> Self {
        let origin = source.block(&rows[..1], candidates).into_values();
        let largest = origin.iter().copied().fold(0.0, f64::max);
        let scale = if largest > 0.0 { largest.recip() } else { 1.0 };
        let narrowed = |band: &[usize]| {
            let mut values = Vec::with_capacity(band.len() * candidates.len());
            for rows in band.chunks(MEASURED) {
                for row in source.block(rows, candidates).values().chunks_exact(candidates.len()) {
                    values.extend(
                        row.iter()
                            .zip(&origin)
                            .map(|(value, origin)| ((value - origin) * scale) as f32),
                    );
                }
            }
            values
        };
        Self { bands: rows.par_chunks(BAND).map(narrowed).collect(), width: candidates.len() }
    }

    pub(super) fn get(&self, row: usize, column: usize) -> f64 {
        self.bands[row / BAND][row % BAND * self.width + column].into()
    }

    /// For each column, the sum over the rows of its value times their factor.
    pub(super) fn products(&self, factors: &[f64]) -> Vec<f64> {
        self.sums(factors, f64::from)
    }

    /// The same, of its squares.
    pub(super) fn squares(&self, factors: &[f64]) -> Vec<f64> {
        self.sums(factors, |value| f64::from(value).powi(2))
    }

    fn sums(&self, factors: &[f64], term: impl Fn(f32) -> f64 + Copy + Sync) -> Vec<f64> {
        let of_band = |(band, factors): (&Vec<f32>, &[f64])| {
            vectorised(
                #[inline(always)]
                || sums_in_band(band, factors, self.width, term),
            )
        };
        let by_band: Vec<Vec<f64>> =
            self.bands.par_iter().zip(factors.par_chunks(BAND)).map(of_band).collect();
        let mut sums = vec![0.0; self.width];
        for part in by_band {
            sums.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        }
        sums
    }
}

#[inline(always)]
fn sums_in_band(
    band: &[f32],
    factors: &[f64],
    width: usize,
    term: impl Fn(f32) -> f64,
) -> Vec<f64> {
    let mut sums = vec![0.0; width];
    for (rows, factors) in band.chunks(ABREAST * width).zip(factors.chunks(ABREAST)) {
        // A short last group is filled up with its first row, at a factor of 0.
        let member = |place: usize| match factors.get(place) {
            Some(&factor) => (factor, &rows[place * width..][..width]),
            None => (0.0, &rows[..width]),
        };
        let (a, b, c, d) = (member(0), member(1), member(2), member(3));
        for ((((sum, &w), &x), &y), &z) in sums.iter_mut().zip(a.1).zip(b.1).zip(c.1).zip(d.1) {
            *sum += (a.0 * term(w) + b.0 * term(x)) + (c.0 * term(y) + d.0 * term(z));
        }
    }
    sums
}
