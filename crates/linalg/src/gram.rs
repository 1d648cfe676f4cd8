use faer::{MatMut, MatRef};
use rayon::prelude::*;

use crate::dense::{add_square, mirror_lower, multiply};
use crate::pages::zeros;
use crate::{Affine, Error, MatrixView, WeightedRows};

/// Rows of the product given to one thread. It is fixed, so rounding is too.
const PANEL: usize = 384;
const ABSENT: usize = usize::MAX;

/// Inner products of rows with a set of basis rows, all measured from the basis rows' mean.
///
/// It is computed once and then serves every neighbour search and least-squares fit on any
/// subset of the basis.
#[derive(Debug, Clone)]
pub struct Gram {
    centre: Vec<f64>,
    basis: usize,
    /// For each row of the matrix, its place among the basis rows and then the others.
    places: Vec<usize>,
    products: Vec<f64>,
    squares: Vec<f64>,
    /// For each basis row's place, the place of the first basis row equal to it.
    twins: Vec<usize>,
}

impl Gram {
    /// The products of the rows `basis` and `others` with the rows `basis`.
    ///
    /// # Errors
    /// If a row is out of range, or its square is not finite.
    pub fn new(matrix: MatrixView<'_>, basis: &[usize], others: &[usize]) -> Result<Self, Error> {
        let order = [basis, others].concat();
        let all = WeightedRows::new(matrix, &order, None)?;
        let basis = WeightedRows::new(matrix, basis, None)?;
        let centre = basis.mean();
        let (width, count) = (matrix.columns(), basis.indices().len());
        let mut centred = zeros(order.len() * width);
        for (out, (row, _)) in centred.chunks_exact_mut(width.max(1)).zip(all.iter()) {
            out.iter_mut().zip(row).zip(&centre).for_each(|((out, x), centre)| *out = x - centre);
        }
        let rows = MatRef::from_column_major_slice(&centred, width, order.len()).transpose();
        let squares: Vec<f64> = rows.row_iter().map(|row| row.squared_norm_l2()).collect();
        Error::check_finite(&squares)?;

        let mut places = vec![ABSENT; matrix.rows()];
        for (place, &row) in order.iter().enumerate().rev() {
            places[row] = place;
        }
        let products = products(rows, count);
        Ok(Self { centre, basis: count, places, products, squares, twins: first_equal(basis) })
    }

    /// Where a basis row stands in every row of [`products`](Self::products).
    #[inline]
    pub fn place(&self, row: usize) -> Option<usize> {
        self.places.get(row).copied().filter(|&place| place < self.basis)
    }

    /// A row's squared length, and its products with the basis rows.
    #[inline]
    pub fn products(&self, row: usize) -> Option<(f64, &[f64])> {
        let place = self.places.get(row).copied().filter(|&place| place != ABSENT)?;
        Some((self.squares[place], self.at(place)))
    }

    #[inline]
    pub(crate) fn at(&self, place: usize) -> &[f64] {
        &self.products[place * self.basis..][..self.basis]
    }

    pub(crate) fn centre(&self) -> &[f64] {
        &self.centre
    }

    pub(crate) fn twin(&self, place: usize) -> usize {
        self.twins[place]
    }
}

/// The products of all `rows` with the first `basis` of them; the symmetric part is done once.
fn products(rows: MatRef<'_, f64>, basis: usize) -> Vec<f64> {
    let mut products = zeros(rows.nrows() * basis);
    if basis == 0 {
        return products;
    }
    let (square, rest) = products.split_at_mut(basis * basis);
    square.par_chunks_mut(PANEL * basis).enumerate().for_each(|(panel, out)| {
        let (start, count) = (panel * PANEL, out.len() / basis);
        let out = MatMut::from_column_major_slice_mut(out, basis, count);
        let (diagonal, below) = out.subrows_mut(start, basis - start).split_at_row_mut(count);
        let own = rows.subrows(start, count);
        add_square(diagonal, own);
        multiply(below, rows.subrows(start + count, basis - start - count), own.transpose());
    });
    mirror_lower(square, basis);
    rest.par_chunks_mut(PANEL * basis).enumerate().for_each(|(panel, out)| {
        let count = out.len() / basis;
        let own = rows.subrows(basis + panel * PANEL, count);
        let out = MatMut::from_column_major_slice_mut(out, basis, count);
        multiply(out, rows.subrows(0, basis), own.transpose());
    });
    products
}

/// For each of `rows`, the place of the first that is equal to it.
pub(crate) fn first_equal(rows: WeightedRows<'_>) -> Vec<usize> {
    let mut twins: Vec<usize> = (0..rows.indices().len()).collect();
    let Some((first, _)) = rows.iter().next() else { return twins };
    // Equal rows project equally on any direction, and unequal ones seldom do on an irregular one.
    let slopes = (1..=first.len()).map(|j| 2.0 + (j as f64).sin()).collect();
    let keys = Affine { centre: first.to_vec(), slopes, intercept: 0.0 }.on(rows);
    let mut order = twins.clone();
    order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    for run in order.chunk_by(|&a, &b| keys[a] == keys[b]) {
        for (seen, &place) in run.iter().enumerate() {
            let equal = run[..seen].iter().find(|&&other| rows.row(other) == rows.row(place));
            twins[place] = equal.map_or(place, |&other| other);
        }
    }
    twins
}
