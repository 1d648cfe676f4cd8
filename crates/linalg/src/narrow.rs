//! Rows in single precision, for products that need only a few digits.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::{Error, WeightedRows};

/// Rows are padded to a multiple of this, so that no vector instruction has a remainder.
const LANES: usize = 16;
/// Rows that are read side by side.
const ABREAST: usize = 4;
/// Cells given to one thread. It is fixed, so that rounding does not depend on thread count.
const TASK_CELLS: usize = 1 << 17;

/// A centred copy of some rows. A pass over it moves half the bytes, and is good to about 1e-6.
#[derive(Debug, Clone)]
pub struct NarrowRows {
    columns: usize,
    stride: usize,
    cells: Vec<f32>,
}

impl NarrowRows {
    /// Copies `rows`, less `centre`.
    ///
    /// # Errors
    /// If the centre has another width.
    pub fn new(rows: WeightedRows<'_>, centre: &[f64]) -> Result<Self, Error> {
        let columns = rows.matrix().columns();
        Error::check_length("columns", columns, centre.len())?;
        let stride = columns.max(1).next_multiple_of(LANES);
        let mut cells = vec![0.0; rows.indices().len() * stride];
        let outs = cells.par_chunks_mut(stride).with_min_len(TASK_CELLS.div_ceil(stride));
        outs.enumerate().for_each(|(place, out)| {
            for ((out, x), centre) in out.iter_mut().zip(rows.row(place)).zip(centre) {
                *out = (x - centre) as f32;
            }
        });
        Ok(Self { columns, stride, cells })
    }

    /// Σ zⱼ² / `divisors[j]` of each centred row.
    pub fn squared_lengths(&self, divisors: &[f64]) -> Vec<f64> {
        let mut factors: Vec<f32> = divisors.iter().map(|divisor| divisor.recip() as f32).collect();
        factors.resize(self.stride, 0.0);
        let length = |row: &[f32]| {
            let mut sums = [0.0; LANES];
            for (cells, factors) in
                row.as_chunks::<LANES>().0.iter().zip(factors.as_chunks::<LANES>().0)
            {
                (0..LANES).for_each(|lane| sums[lane] += cells[lane] * cells[lane] * factors[lane]);
            }
            f64::from(sums.iter().sum::<f32>())
        };
        self.cells.chunks(self.stride).map(length).collect()
    }

    /// Σ wᵢ (zᵢ · `direction` + `offset`) zᵢ, over the centred rows zᵢ at `places` with `weights`.
    ///
    /// # Errors
    /// If the lengths differ or a place is out of range.
    pub fn weighted_sum(
        &self,
        places: &[usize],
        weights: &[f64],
        direction: &[f64],
        offset: f64,
    ) -> Result<Vec<f64>, Error> {
        Error::check_length("weights", places.len(), weights.len())?;
        Error::check_length("columns", self.columns, direction.len())?;
        let rows = self.cells.len() / self.stride;
        if let Some(&row) = places.iter().find(|&&place| place >= rows) {
            return Err(Error::NoSuchRow { row, rows });
        }
        let mut direction: Vec<f32> = direction.iter().map(|&x| x as f32).collect();
        direction.resize(self.stride, 0.0);
        let size = TASK_CELLS.div_ceil(self.stride).next_multiple_of(ABREAST);
        let of_task = |(places, weights)| {
            Arch::new().dispatch(Pass {
                rows: self,
                places,
                weights,
                direction: &direction,
                offset,
            })
        };
        let tasks = places.par_chunks(size).zip(weights.par_chunks(size));
        let mut sum = vec![0.0; self.columns];
        for part in tasks.map(of_task).collect::<Vec<Vec<f32>>>() {
            sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += f64::from(part));
        }
        Ok(sum)
    }
}

/// One task of [`NarrowRows::weighted_sum`].
struct Pass<'a> {
    rows: &'a NarrowRows,
    places: &'a [usize],
    weights: &'a [f64],
    direction: &'a [f32],
    offset: f64,
}

impl WithSimd for Pass<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f32> {
        let NarrowRows { stride, ref cells, .. } = *self.rows;
        let mut sum = vec![0.0; stride];
        let (direction, total) =
            (S::as_simd_f32s(self.direction).0, S::as_mut_simd_f32s(&mut sum).0);
        let total = &mut total[..direction.len()];
        for (places, weights) in self.places.chunks(ABREAST).zip(self.weights.chunks(ABREAST)) {
            // The last row, without weight, fills up the last group.
            let mut rows = [direction; ABREAST];
            for (member, row) in rows.iter_mut().enumerate() {
                let start = places[member.min(places.len() - 1)] * stride;
                *row = &S::as_simd_f32s(&cells[start..][..stride]).0[..direction.len()];
            }
            let mut products = [simd.splat_f32s(0.0); ABREAST];
            for (at, &along) in direction.iter().enumerate() {
                for (product, row) in products.iter_mut().zip(&rows) {
                    *product = simd.mul_add_e_f32s(row[at], along, *product);
                }
            }
            let mut factors = [simd.splat_f32s(0.0); ABREAST];
            for ((factor, product), weight) in factors.iter_mut().zip(products).zip(weights) {
                let value = f64::from(simd.reduce_sum_f32s(product)) + self.offset;
                *factor = simd.splat_f32s((weight * value) as f32);
            }
            for (at, total) in total.iter_mut().enumerate() {
                for (&factor, row) in factors.iter().zip(&rows) {
                    *total = simd.mul_add_e_f32s(factor, row[at], *total);
                }
            }
        }
        sum
    }
}
