//! Sums of gradients and hessians, held as integers.
//!
//! Integer sums are exact. So they are the same in any order and on any number of threads, and a
//! parent's sums less one child's are exactly the other child's.

use std::ops::{Add, AddAssign, Sub};

/// The total gradient, hessian and count of some rows, in [`Units`].
///
/// The count shares a word with the hessian, so that adding a row is one vector instruction.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(16))]
pub(crate) struct Sums {
    gradient: i64,
    hessian_and_rows: i64,
}

impl Sums {
    pub(crate) fn is_empty(self) -> bool {
        self.hessian_and_rows == 0
    }

    /// Whether these are the sums of fewer rows than `other`, when one set of rows holds the other.
    pub(crate) fn is_less_than(self, other: Self) -> bool {
        self.hessian_and_rows < other.hessian_and_rows
    }
}

impl Add for Sums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            gradient: self.gradient.wrapping_add(other.gradient),
            hessian_and_rows: self.hessian_and_rows.wrapping_add(other.hessian_and_rows),
        }
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Sums {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            gradient: self.gradient.wrapping_sub(other.gradient),
            hessian_and_rows: self.hessian_and_rows.wrapping_sub(other.hessian_and_rows),
        }
    }
}

/// The fixed-point scale of one fit's [`Sums`]: the finest at which no sum overflows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Units {
    /// How many low bits hold the count of rows.
    row_bits: u32,
    /// The integer that stands for 1. It is a power of two, so scaling loses nothing.
    one: f64,
    /// The reciprocal of `one`.
    step: f64,
}

impl Units {
    /// For `rows` rows whose absolute gradients, and whose hessians, sum to at most `total`.
    pub(crate) fn new(rows: usize, total: f64) -> Self {
        let row_bits = rows.max(1).ilog2() + 1;
        let value_bits = (61 - row_bits as i32).min(50);
        let one = 2f64.powi(value_bits - total.log2().ceil() as i32);
        Self { row_bits, one, step: 1.0 / one }
    }

    /// The sums of one row.
    pub(crate) fn row(self, gradient: f64, hessian: f64) -> Sums {
        // At least one unit, so that no set of rows has a hessian of zero to divide by.
        let hessian = round((hessian * self.one).max(1.0));
        Sums {
            gradient: round(gradient * self.one),
            hessian_and_rows: hessian << self.row_bits | 1,
        }
    }

    pub(crate) fn gradient(self, sums: Sums) -> f64 {
        sums.gradient as f64 * self.step
    }

    pub(crate) fn hessian(self, sums: Sums) -> f64 {
        (sums.hessian_and_rows >> self.row_bits) as f64 * self.step
    }

    pub(crate) fn rows(self, sums: Sums) -> usize {
        (sums.hessian_and_rows & ((1 << self.row_bits) - 1)) as usize
    }
}

/// The nearest integer to a value of less than 2⁵¹ in size. Unlike a cast, this vectorises.
fn round(value: f64) -> i64 {
    // Floats around this one are consecutive integers, with consecutive bit patterns.
    const SHIFT: f64 = (3u64 << 51) as f64;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i64
}
