//! The passes over the encoded training rows that inference makes.

use steelyard_linalg::{Affine, Moments, WeightedRows};
use steelyard_model::parts::Features;

use crate::Error;

/// Sparse rows that are made dense at one time.
const BATCH: usize = 4096;

pub(super) fn values(
    features: Features<'_>,
    function: &Affine,
    rows: &[usize],
) -> Result<Vec<f64>, Error> {
    Ok(match features {
        Features::Dense(matrix) => function.values(matrix, rows)?,
        Features::Sparse(matrix) => matrix.values_of(function, rows)?,
    })
}

pub(super) fn moments(
    features: Features<'_>,
    rows: &[usize],
    weights: &[f64],
) -> Result<Moments, Error> {
    let matrix = match features {
        Features::Dense(matrix) => {
            return Ok(Moments::of(WeightedRows::new(matrix, rows, Some(weights))?));
        }
        Features::Sparse(matrix) => matrix,
    };
    let of_batch = |rows: &[usize], weights: &[f64]| {
        let dense = matrix.to_dense(rows);
        WeightedRows::new(dense.view(), &Vec::from_iter(0..rows.len()), Some(weights))
            .map(Moments::of)
    };
    let mut moments = of_batch(&[], &[])?;
    for (rows, weights) in rows.chunks(BATCH).zip(weights.chunks(BATCH)) {
        moments = moments.merged(&of_batch(rows, weights)?)?;
    }
    Ok(moments)
}

/// Each column's least and greatest value among `rows`, from an origin that is the same for any.
pub(super) fn ranges(features: Features<'_>, rows: &[usize]) -> (Vec<f64>, Vec<f64>) {
    match features {
        Features::Dense(matrix) => {
            let width = matrix.columns();
            let (mut least, mut most) = (vec![f64::MAX; width], vec![f64::MIN; width]);
            for &row in rows {
                for (term, &value) in matrix.row(row)[..width].iter().enumerate() {
                    least[term] = if value < least[term] { value } else { least[term] };
                    most[term] = if value > most[term] { value } else { most[term] };
                }
            }
            (least, most)
        }
        Features::Sparse(matrix) => {
            let width = matrix.columns();
            let (mut least, mut most) = (vec![f64::MAX; width], vec![f64::MIN; width]);
            let mut stored = vec![0; width];
            for (term, value) in rows.iter().flat_map(|&row| matrix.row(row)) {
                (least[term], most[term]) = (least[term].min(value), most[term].max(value));
                stored[term] += 1;
            }
            for term in (0..width).filter(|&term| stored[term] < rows.len()) {
                (least[term], most[term]) = (least[term].min(0.0), most[term].max(0.0));
            }
            (least, most)
        }
    }
}
