//! Newton's steps by conjugate gradients, which never form the Hessian.
//!
//! The gradient is exact, so a rough Hessian slows Newton's method a little and does not move its
//! result. Dense rows are read in single precision, and rows of next to no curvature not at all.

use steelyard_data::Interrupt;
use steelyard_linalg::{NarrowRows, SparseMatrix, WeightedRows, dot};

use super::cases::Cases;
use super::step::{Expansion, Step};
use crate::Error;
use crate::design::Design;

/// With fewer columns than this to factor, factoring is always quicker.
const MANY_COLUMNS: usize = 200;
/// With more than this, sparse rows are never factored.
const MOST_FACTORED_COLUMNS: usize = 2000;
/// The most passes for one step, where factoring is no way out.
pub(super) const MOST_PASSES: usize = 1000;
/// Forming and factoring a dense Hessian costs about one pass for this many columns.
const COLUMNS_PER_PASS: usize = 4;
/// A pass over one sparse entry takes about as long as this many dense multiplications.
const ENTRY_COST: f64 = 30.0;
/// A row is left out if it curves the loss by less than this share of what the penalty does.
const NEGLIGIBLE: f64 = 0.01;
/// The share of the rows' own curvature in the preconditioner of sparse rows.
const DIAGONAL_SHARE: f64 = 0.01;

/// The rows, in the form in which passes are made over them.
pub(super) struct Passes<'a> {
    cases: &'a Cases<'a>,
    rows: Rows<'a>,
    /// Each row's squared length, in units of the penalties.
    lengths: Vec<f64>,
    /// The passes after which factoring would have been quicker; `None` if it is out of reach.
    worth_factoring: Option<usize>,
}

enum Rows<'a> {
    Dense { exact: WeightedRows<'a>, narrow: NarrowRows },
    Sparse(&'a SparseMatrix),
}

impl<'a> Passes<'a> {
    /// `None` where factoring is surely quicker. `centre` is that of the function.
    pub(super) fn new(
        cases: &'a Cases<'a>,
        centre: &[f64],
        penalties: &[f64],
    ) -> Result<Option<Self>, Error> {
        Ok(match cases.design {
            Design::Dense(matrix) if matrix.columns() >= MANY_COLUMNS => {
                let exact = WeightedRows::new(matrix, &cases.indices, None)?;
                let narrow = NarrowRows::new(exact, centre)?;
                let lengths = narrow.squared_lengths(penalties);
                let worth_factoring = Some(matrix.columns() / COLUMNS_PER_PASS);
                Some(Self { cases, rows: Rows::Dense { exact, narrow }, lengths, worth_factoring })
            }
            Design::Sparse(matrix) if matrix.dense_side() >= MANY_COLUMNS => {
                let length =
                    |&row: &usize| matrix.row(row).map(|(j, x)| x * x / penalties[j]).sum();
                let lengths = cases.indices.iter().map(length).collect();
                let worth_factoring = passes_to_factor(matrix, cases.indices.len());
                Some(Self { cases, rows: Rows::Sparse(matrix), lengths, worth_factoring })
            }
            _ => None,
        })
    }

    /// A step whose residual has fallen to the share `accuracy`; `None` if factoring is quicker.
    pub(super) fn step(&self, at: &Expansion<'_>, accuracy: f64) -> Result<Option<Step>, Error> {
        let (places, weights) = self.curved_rows(&at.curvatures);
        let (centre, curvature) = (&at.function.centre, weights.iter().sum::<f64>());
        let indices: Vec<usize> = places.iter().map(|&place| self.cases.indices[place]).collect();

        // The mean is measured from the centre.
        let (mut mean, from_centre, preconditioner) = match &self.rows {
            Rows::Dense { exact, narrow } => (
                narrow.weighted_sum(&places, &weights, &vec![0.0; centre.len()], 1.0)?,
                exact.combination_in_parallel(centre, &at.residuals),
                // With this, the slopes never leave the directions that the rows determine.
                at.penalties.to_vec(),
            ),
            Rows::Sparse(matrix) => {
                let diagonal = matrix.variances(&indices, &weights)?.scatter;
                (
                    matrix.combination(&indices, &weights)?,
                    matrix.combination(&self.cases.indices, &at.residuals)?,
                    with_multiple(at.penalties, DIAGONAL_SHARE, &diagonal),
                )
            }
        };
        mean.iter_mut().for_each(|sum| *sum /= curvature);
        let gradient =
            at.penalised(with_multiple(&from_centre, -at.residuals.iter().sum::<f64>(), &mean));

        let hessian_times = |direction: &[f64]| -> Result<Vec<f64>, Error> {
            let mut image = match &self.rows {
                Rows::Dense { narrow, .. } => {
                    narrow.weighted_sum(&places, &weights, direction, -dot(&mean, direction))?
                }
                Rows::Sparse(matrix) => {
                    matrix.scatter_times(&indices, &weights, &mean, direction)?
                }
            };
            for ((entry, penalty), along) in image.iter_mut().zip(at.penalties).zip(direction) {
                *entry += penalty * along;
            }
            Ok(image)
        };
        let most_passes = self.worth_factoring.unwrap_or(MOST_PASSES);
        let (slopes, has_converged) =
            conjugate_gradients(&hessian_times, &gradient, &preconditioner, accuracy, most_passes)?;
        // An unfinished solution still leads downhill.
        let is_usable = has_converged || self.worth_factoring.is_none();
        let mean = with_multiple(centre, 1.0, &mean);
        Ok(is_usable.then(|| at.with_intercept(slopes, &gradient, &mean, curvature)))
    }

    /// The places and curvatures of the rows that matter to the Hessian.
    fn curved_rows(&self, curvatures: &[f64]) -> (Vec<usize>, Vec<f64>) {
        // The intercept has no penalty, so rows that carry it stay too.
        let mean = curvatures.iter().sum::<f64>() / curvatures.len() as f64;
        let matters = |&(place, curvature): &(usize, f64)| {
            curvature * self.lengths[place] > NEGLIGIBLE || curvature >= NEGLIGIBLE * mean
        };
        curvatures.iter().copied().enumerate().filter(matters).unzip()
    }
}

/// How many passes over `rows` sparse rows take as long as one direct solve.
fn passes_to_factor(matrix: &SparseMatrix, rows: usize) -> Option<usize> {
    let (side, columns) = (matrix.dense_side() as f64, matrix.columns() as f64);
    let per_row = matrix.entries() as f64 / matrix.rows() as f64;
    let forming = ENTRY_COST * rows as f64 * per_row * per_row / 4.0;
    let pass = ENTRY_COST * (rows as f64 * per_row + 2.0 * columns);
    let passes = (forming + side * side * columns / 2.0) / pass;
    (matrix.dense_side() <= MOST_FACTORED_COLUMNS).then_some(passes as usize)
}

/// `base` + `factor` × `other`.
pub(super) fn with_multiple(base: &[f64], factor: f64, other: &[f64]) -> Vec<f64> {
    base.iter().zip(other).map(|(base, other)| base + factor * other).collect()
}

type Product<'p> = &'p dyn Fn(&[f64]) -> Result<Vec<f64>, Error>;

/// Solves A x = `right` with a diagonal preconditioner, and tells whether it converged.
pub(super) fn conjugate_gradients(
    times_a: Product<'_>,
    right: &[f64],
    preconditioner: &[f64],
    accuracy: f64,
    most_passes: usize,
) -> Result<(Vec<f64>, bool), Error> {
    let preconditioned =
        |x: &[f64]| Vec::from_iter(x.iter().zip(preconditioner).map(|(x, by)| x / by));
    let (mut solution, mut residual) = (vec![0.0; right.len()], right.to_vec());
    let mut direction = preconditioned(&residual);
    let mut size = dot(&residual, &direction);
    let small_enough = accuracy * accuracy * size;
    for _ in 0..most_passes {
        if size <= small_enough {
            break;
        }
        Interrupt::checkpoint();
        let image = times_a(&direction)?;
        let length = size / dot(&direction, &image);
        if !(length > 0.0 && length.is_finite()) {
            break;
        }
        solution.iter_mut().zip(&direction).for_each(|(x, along)| *x += length * along);
        residual.iter_mut().zip(&image).for_each(|(entry, image)| *entry -= length * image);
        let next = preconditioned(&residual);
        let previous_size = std::mem::replace(&mut size, dot(&residual, &next));
        direction = with_multiple(&next, size / previous_size, &direction);
    }
    Ok((solution, size <= small_enough))
}
