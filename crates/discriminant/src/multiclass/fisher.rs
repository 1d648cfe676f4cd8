//! Least squares of each class against the rest, on targets of ±1, with one ridge for all.

use steelyard_data::Interrupt;
use steelyard_linalg::{Affine, Gram, LeastSquares, Matrix, WeightedRows};

use super::Labelled;
use super::scorer::Rule;
use crate::fisher::ridges;
use crate::{ClassScorer, ClassTraining, Error, Fisher};

/// Training rows, each scored by a fit that had neither it nor a related row.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ClassesLeftOut {
    /// The rows of the matrix.
    pub rows: Vec<usize>,
    /// Row after row, the score of each class.
    pub scores: Vec<f64>,
}

/// The problems of all classes, which share their rows.
struct Problems<'a> {
    rows: WeightedRows<'a>,
    targets: Vec<Vec<f64>>,
    problem: LeastSquares<'a>,
}

fn targets(rows: &Labelled<'_>) -> Vec<Vec<f64>> {
    let of_class = |class: usize| {
        rows.classes.iter().map(|&own| if own == class { 1.0 } else { -1.0 }).collect()
    };
    (0..rows.count).map(of_class).collect()
}

impl<'a> Problems<'a> {
    fn new(
        training: &ClassTraining<'a>,
        joined: &'a Labelled<'_>,
        gram: Option<&'a Gram>,
    ) -> Result<Self, Error> {
        let rows = WeightedRows::new(
            training.classes[0].matrix(),
            &joined.indices,
            Some(&joined.weights),
        )?;
        let targets = targets(joined);
        Ok(Self { rows, problem: LeastSquares::new(rows, &targets[0], gram)?, targets })
    }

    fn solve(&mut self, ridge: f64, without_svd: bool) -> Result<ClassScorer, Error> {
        let mut functions: Vec<Affine> = Vec::new();
        for targets in &self.targets {
            Interrupt::checkpoint();
            self.problem.set_targets(self.rows, targets)?;
            functions.push(if without_svd {
                self.problem.solve_by_cholesky(ridge)?.ok_or(steelyard_linalg::Error::Singular)?
            } else {
                self.problem.solve(ridge)?
            });
        }
        Ok(ClassScorer {
            rule: Rule::Linear(functions),
            has_probabilities: false,
            notes: Vec::new(),
        })
    }

    fn best_ridge(
        &self,
        gram: Option<&Gram>,
        rounds: &[[ClassTraining<'_>; 2]],
    ) -> Result<(f64, ClassesLeftOut), Error> {
        let (scale, rows, count) =
            (self.problem.ridge_scale()?, self.rows.indices().to_vec(), self.targets.len());
        if scale == 0.0 {
            return Ok((0.0, ClassesLeftOut { scores: vec![0.0; rows.len() * count], rows }));
        }
        if rounds.is_empty() {
            let (ridge, values) =
                self.problem.best_leave_one_out_for(&ridges(scale, 4), self.rows, &self.targets)?;
            let scores =
                Matrix::from_fn(rows.len(), count, |row, class| values[class][row]).into_values();
            return Ok((ridge, ClassesLeftOut { rows, scores }));
        }
        let ridges = ridges(scale, 1);
        let mut trials = vec![(0.0, ClassesLeftOut::default()); ridges.len()];
        for [fit_on, judge_on] in rounds {
            let (fitted, judged) = (fit_on.joined(), judge_on.joined());
            Error::check_length("classes", count, fitted.count.min(judged.count))?;
            let (mut problems, truths) = (Problems::new(fit_on, &fitted, gram)?, targets(&judged));
            for (&ridge, (error, left_out)) in ridges.iter().zip(&mut trials) {
                let scores =
                    problems.solve(ridge, false)?.scores(self.rows.matrix(), &judged.indices)?;
                for (row, weight) in judged.weights.iter().enumerate() {
                    let squares = scores
                        .row(row)
                        .iter()
                        .zip(&truths)
                        .map(|(score, truth)| (score - truth[row]).powi(2));
                    *error += weight * squares.sum::<f64>();
                }
                left_out.rows.extend(&judged.indices);
                left_out.scores.extend(scores.values());
            }
        }
        let finite = ridges.into_iter().zip(trials).filter(|(_, (error, _))| error.is_finite());
        let best =
            finite.min_by(|(_, (a, _)), (_, (b, _))| a.total_cmp(b)).ok_or(Error::NotFinite)?;
        Ok((best.0, best.1.1))
    }
}

impl Fisher {
    /// Fits any number of classes. If it chooses the ridge, it does so on `rounds` of rows to fit
    /// on and rows to judge on, or by leave-one-out, and gives the left-out rows' scores too.
    ///
    /// # Errors
    /// If the ridge is negative, a class has no rows, or a value is not finite.
    pub fn fit_classes(
        &self,
        training: &ClassTraining<'_>,
        gram: Option<&Gram>,
        rounds: &[[ClassTraining<'_>; 2]],
    ) -> Result<(ClassScorer, ClassesLeftOut), Error> {
        let joined = training.joined();
        joined.check_each_class_has_rows()?;
        let mut problems = Problems::new(training, &joined, gram)?;
        let (ridge, left_out) = match self.ridge {
            Some(ridge) => (ridge, ClassesLeftOut::default()),
            None => problems.best_ridge(gram, rounds)?,
        };
        Ok((problems.solve(ridge, self.without_svd)?, left_out))
    }
}
