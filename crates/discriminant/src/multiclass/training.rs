use std::cell::OnceCell;

use steelyard_linalg::{Moments, SparseMatrix, WeightedRows};

use crate::Error;
use crate::design::Design;

/// The weighted rows of each of two or more classes. A class that is only judged on may have none.
///
/// ```
/// use steelyard_discriminant::linalg::{Matrix, WeightedRows};
/// use steelyard_discriminant::{ClassTraining, Lda};
///
/// let x = Matrix::from_fn(9, 1, |row, _| row as f64);
/// let rows = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
/// let classes = rows.iter().map(|rows| WeightedRows::new(x.view(), rows, None));
/// let model = Lda::default().fit_classes(&ClassTraining::new(classes.collect::<Result<_, _>>()?)?)?;
/// let scores = model.scores(x.view(), &[4])?;
/// assert!(scores.row(0)[1] > scores.row(0)[0].max(scores.row(0)[2]));
/// # Ok::<(), steelyard_discriminant::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct ClassTraining<'a> {
    pub(super) classes: Vec<WeightedRows<'a>>,
    moments: OnceCell<Vec<Moments>>,
}

/// The same, for the rows of a sparse matrix.
#[derive(Debug, Clone)]
pub struct SparseClassTraining<'a>(pub(crate) Labelled<'a>);

/// The rows of all classes in one list.
#[derive(Debug, Clone)]
pub(crate) struct Labelled<'a> {
    pub(crate) design: Design<'a>,
    pub(crate) indices: Vec<usize>,
    pub(crate) weights: Vec<f64>,
    pub(crate) classes: Vec<usize>,
    /// The number of classes.
    pub(crate) count: usize,
}

pub(super) fn check_count(count: usize) -> Result<(), Error> {
    Error::require(count >= 2, "the number of classes", count as f64, "at least 2")
}

fn check_weights(class_weights: &[f64]) -> Result<(), Error> {
    let empty = class_weights.iter().position(|&weight| weight == 0.0);
    empty.map_or(Ok(()), |class| Err(Error::TooFewRowsInClass { class, found: 0.0, needed: 1 }))
}

impl<'a> ClassTraining<'a> {
    /// Each class's rows, from one matrix.
    ///
    /// # Errors
    /// If there are fewer than two classes, or they are from different matrices.
    pub fn new(classes: Vec<WeightedRows<'a>>) -> Result<Self, Error> {
        check_count(classes.len())?;
        let first = classes[0].matrix();
        let is_same = |rows: &WeightedRows<'_>| {
            std::ptr::eq(rows.matrix().values(), first.values())
                && rows.matrix().columns() == first.columns()
        };
        Error::require(classes.iter().all(is_same), "the number of matrices", 2.0, "1")?;
        Ok(Self { classes, moments: OnceCell::new() })
    }

    pub(super) fn moments(&self) -> &[Moments] {
        self.moments.get_or_init(|| self.classes.iter().copied().map(Moments::of).collect())
    }

    /// Each class's weight, all of which must be above zero.
    pub(super) fn class_weights(&self) -> Result<Vec<f64>, Error> {
        let weights: Vec<f64> = self.classes.iter().map(|rows| rows.total_weight()).collect();
        check_weights(&weights).map(|()| weights)
    }

    pub(crate) fn joined(&self) -> Labelled<'a> {
        let weighted = |rows: &WeightedRows<'a>| {
            Vec::from_iter(
                rows.indices().iter().copied().zip(rows.iter().map(|(_, weight)| weight)),
            )
        };
        Labelled::new(
            Design::Dense(self.classes[0].matrix()),
            &Vec::from_iter(self.classes.iter().map(weighted)),
        )
    }
}

impl<'a> SparseClassTraining<'a> {
    /// Each class is its rows with their weights.
    ///
    /// # Errors
    /// If there are fewer than two classes, or a weight is negative or not finite.
    pub fn new(matrix: &'a SparseMatrix, classes: &[Vec<(usize, f64)>]) -> Result<Self, Error> {
        check_count(classes.len())?;
        let rows = Labelled::new(Design::Sparse(matrix), classes);
        match rows.weights.iter().find(|weight| !(0.0..f64::INFINITY).contains(*weight)) {
            Some(&weight) => Err(steelyard_linalg::Error::Weight(weight).into()),
            None => Ok(Self(rows)),
        }
    }
}

impl<'a> Labelled<'a> {
    fn new(design: Design<'a>, classes: &[Vec<(usize, f64)>]) -> Self {
        let (indices, weights) = classes.iter().flatten().copied().unzip();
        let codes = classes.iter().enumerate().flat_map(|(class, rows)| vec![class; rows.len()]);
        Self { design, indices, weights, classes: codes.collect(), count: classes.len() }
    }

    pub(crate) fn class_weights(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.count];
        self.classes.iter().zip(&self.weights).for_each(|(&class, weight)| sums[class] += weight);
        sums
    }

    pub(crate) fn check_each_class_has_rows(&self) -> Result<(), Error> {
        check_weights(&self.class_weights())
    }
}
