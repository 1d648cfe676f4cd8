use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, MatrixView, WeightedRows};

/// Rows that are read side by side, so that their trips to memory overlap.
const ABREAST: usize = 4;

/// Cells given to one thread. It is fixed, so that rounding does not depend on thread count.
const TASK_CELLS: usize = 1 << 19;

/// The inner product of two vectors, over the length of the shorter.
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

/// The function f(x) = `slopes` · (x − `centre`) + `intercept`.
///
/// Keeping the centre apart preserves the digits of columns with a large offset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Affine {
    /// The point from which rows are measured.
    pub centre: Vec<f64>,
    /// One slope for each column.
    pub slopes: Vec<f64>,
    /// The value at the centre.
    pub intercept: f64,
}

impl Affine {
    /// The function's value on each of `rows`. A row's value does not depend on the other rows.
    ///
    /// # Errors
    /// If the widths differ or a row is out of range.
    pub fn values(&self, matrix: MatrixView<'_>, rows: &[usize]) -> Result<Vec<f64>, Error> {
        Error::check_length("columns", self.slopes.len(), matrix.columns())?;
        Error::check_length("columns", self.centre.len(), matrix.columns())?;
        let rows = WeightedRows::new(matrix, rows, None)?;
        Ok(rows.tasks().into_par_iter().map(|task| self.on(task)).collect::<Vec<_>>().concat())
    }

    pub(crate) fn on(&self, rows: WeightedRows<'_>) -> Vec<f64> {
        Arch::new().dispatch(Evaluate { function: self, rows })
    }
}

struct Evaluate<'a> {
    function: &'a Affine,
    rows: WeightedRows<'a>,
}

impl WithSimd for Evaluate<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f64> {
        let (centre, centre_tail) = S::as_simd_f64s(&self.function.centre);
        let (slopes, slopes_tail) = S::as_simd_f64s(&self.function.slopes);
        let centre_tail = simd.partial_load_f64s(centre_tail);
        let slopes_tail = simd.partial_load_f64s(slopes_tail);
        let count = self.rows.indices().len();
        let mut values = vec![0.0; count];
        for (group, values) in values.chunks_mut(ABREAST).enumerate() {
            let mut rows = [(centre, &[][..]); ABREAST];
            for (member, row) in rows.iter_mut().enumerate() {
                *row = S::as_simd_f64s(self.rows.row((group * ABREAST + member).min(count - 1)));
                row.0 = &row.0[..centre.len()];
            }
            let mut sums = [simd.splat_f64s(0.0); ABREAST];
            for (at, (&centre, &slope)) in centre.iter().zip(slopes).enumerate() {
                for (sum, (row, _)) in sums.iter_mut().zip(&rows) {
                    *sum = simd.mul_add_e_f64s(simd.sub_f64s(row[at], centre), slope, *sum);
                }
            }
            for ((value, mut sum), (_, tail)) in values.iter_mut().zip(sums).zip(rows) {
                if !tail.is_empty() {
                    let tail = simd.sub_f64s(simd.partial_load_f64s(tail), centre_tail);
                    sum = simd.mul_add_e_f64s(tail, slopes_tail, sum);
                }
                *value = simd.reduce_sum_f64s(sum) + self.function.intercept;
            }
        }
        values
    }
}

/// Runs plain loops compiled for the best vector instructions that this CPU has. Without the
/// `FnOnce` bound, a closure is called through a shim that is compiled for the baseline CPU.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

impl WeightedRows<'_> {
    /// Σ `factors[i]` (xᵢ − `centre`) over the chosen rows, whose own weights play no part.
    pub fn combination(self, centre: &[f64], factors: &[f64]) -> Vec<f64> {
        let width = centre.len().min(self.matrix().columns());
        let factors = &factors[..factors.len().min(self.indices().len())];
        let mut sum = vec![0.0; centre.len()];
        vectorised(
            #[inline(always)]
            || {
                let (sum, centre) = (&mut sum[..width], &centre[..width]);
                for (group, given) in factors.chunks(ABREAST).enumerate() {
                    // The centre itself, which adds nothing, fills up the last group.
                    let (mut rows, mut factors) = ([centre; ABREAST], [0.0; ABREAST]);
                    for (member, &factor) in given.iter().enumerate() {
                        rows[member] = &self.row(group * ABREAST + member)[..width];
                        factors[member] = factor;
                    }
                    let [a, b, c, d] = rows.map(|row| &row[..width]);
                    for at in 0..width {
                        let term =
                            |row: &[f64], member: usize| factors[member] * (row[at] - centre[at]);
                        sum[at] += (term(a, 0) + term(b, 1)) + (term(c, 2) + term(d, 3));
                    }
                }
            },
        );
        sum
    }

    /// As [`combination`](Self::combination), on all threads. The sums are taken in another order.
    pub fn combination_in_parallel(self, centre: &[f64], factors: &[f64]) -> Vec<f64> {
        let tasks = self.tasks().into_par_iter().zip(factors.par_chunks(self.rows_per_task()));
        let mut sum = vec![0.0; centre.len()];
        for part in
            tasks.map(|(task, factors)| task.combination(centre, factors)).collect::<Vec<_>>()
        {
            sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        }
        sum
    }

    fn rows_per_task(self) -> usize {
        TASK_CELLS.div_ceil(self.matrix().columns().max(1))
    }

    fn tasks(self) -> Vec<Self> {
        self.chunks(self.rows_per_task()).collect()
    }

    /// The weighted mean, which is exact in a constant column, and zero if there is no weight.
    pub fn mean(self) -> Vec<f64> {
        let Some((first, _)) = self.iter().find(|(_, weight)| *weight > 0.0) else {
            return vec![0.0; self.matrix().columns()];
        };
        let weights: Vec<f64> = self.iter().map(|(_, weight)| weight).collect();
        let total = self.total_weight();
        let sums = self.combination(first, &weights);
        first.iter().zip(sums).map(|(first, sum)| first + sum / total).collect()
    }
}
