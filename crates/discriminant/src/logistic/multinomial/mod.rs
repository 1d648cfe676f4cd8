//! Multinomial logistic regression: a linear function for each class, all penalised alike.
//!
//! Two classes' slopes are opposite, so their penalty is doubled to equal that of the two-class
//! model. scikit-learn's C means the same in both cases.

mod newton;

use steelyard_linalg::{Affine, Variances};

use self::newton::{loss, minimise};
use super::l2::best_on_path;
use super::solver::Reduced;
use super::{L2Logistic, Logistic};
use crate::design::Design;
use crate::multiclass::Labelled;
use crate::{ClassScorer, ClassTraining, Error, SparseClassTraining};

impl Logistic {
    /// Fits the multinomial model.
    ///
    /// # Errors
    /// If the ridge is not above zero, or a value is not finite.
    pub fn fit_classes(&self, training: &ClassTraining<'_>) -> Result<ClassScorer, Error> {
        self.fit_labelled(training.joined())
    }

    /// The same fit, on sparse rows.
    ///
    /// # Errors
    /// As for [`fit_classes`](Self::fit_classes), and if a row is out of range.
    pub fn fit_sparse_classes(
        &self,
        training: &SparseClassTraining<'_>,
    ) -> Result<ClassScorer, Error> {
        self.fit_labelled(training.0.clone())
    }

    fn fit_labelled(&self, rows: Labelled<'_>) -> Result<ClassScorer, Error> {
        let variances = rows.design.variances(&rows.indices, &rows.weights)?;
        let functions = Solver::new(rows, &variances, self.penalties(&variances)?)?.solve(1.0)?;
        Ok(ClassScorer::of_log_probabilities(functions))
    }
}

impl L2Logistic {
    /// Fits the multinomial model. If no penalty is given, it is chosen on `rounds`, each of which
    /// is the rows to fit on and those to judge on.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit).
    pub fn fit_classes(
        &self,
        training: &ClassTraining<'_>,
        rounds: &[[ClassTraining<'_>; 2]],
    ) -> Result<ClassScorer, Error> {
        let rounds = rounds.iter().map(|round| round.each_ref().map(ClassTraining::joined));
        self.fit_labelled(training.joined(), rounds.collect())
    }

    /// The same fit, on sparse rows.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), and if a row is out of range.
    pub fn fit_sparse_classes(
        &self,
        training: &SparseClassTraining<'_>,
        rounds: Vec<[SparseClassTraining<'_>; 2]>,
    ) -> Result<ClassScorer, Error> {
        let rounds = rounds.into_iter().map(|round| round.map(|rows| rows.0));
        self.fit_labelled(training.0.clone(), rounds.collect())
    }

    fn fit_labelled(
        &self,
        rows: Labelled<'_>,
        rounds: Vec<[Labelled<'_>; 2]>,
    ) -> Result<ClassScorer, Error> {
        let l2 = self.l2.map_or_else(|| best_penalty(rounds), Ok)?;
        Error::require(l2 > 0.0 && l2.is_finite(), "l2", l2, "above 0")?;
        Ok(ClassScorer::of_log_probabilities(Solver::with_equal_penalties(rows)?.solve(l2)?))
    }
}

fn best_penalty(rounds: Vec<[Labelled<'_>; 2]>) -> Result<f64, Error> {
    let mut fits = Vec::new();
    for [fit_on, judge_on] in rounds {
        Error::check_length("classes", fit_on.count, judge_on.count)?;
        fit_on.check_each_class_has_rows()?;
        fits.push((Solver::with_equal_penalties(fit_on)?, judge_on));
    }
    best_on_path(fits.len(), &mut |round, l2| {
        let (solver, judge_on) = &mut fits[round];
        loss(&solver.solve(l2)?, judge_on)
    })
}

/// One set of rows, fitted under one penalty after another.
struct Solver<'a> {
    rows: Labelled<'a>,
    /// Each column's penalty, at a strength of 1.
    penalties: Vec<f64>,
    reduced: Option<Reduced>,
    /// The last solution, from which the next starts. It is in terms of `reduced`, if there is one.
    current: Vec<Affine>,
}

impl<'a> Solver<'a> {
    fn with_equal_penalties(rows: Labelled<'a>) -> Result<Self, Error> {
        let variances = rows.design.variances(&rows.indices, &rows.weights)?;
        Self::new(rows, &variances, vec![1.0; variances.mean.len()])
    }

    fn new(rows: Labelled<'a>, variances: &Variances, penalties: Vec<f64>) -> Result<Self, Error> {
        rows.check_each_class_has_rows()?;
        let reduced = Reduced::if_wide(rows.design, &rows.indices, variances, &penalties)?;
        let centre = match &reduced {
            Some(reduced) => vec![0.0; reduced.span.coordinates().columns()],
            None => rows.design.centre(&variances.mean),
        };
        let flat = |share: f64| Affine {
            slopes: vec![0.0; centre.len()],
            centre: centre.clone(),
            intercept: share.ln(),
        };
        let current = rows
            .class_weights()
            .into_iter()
            .map(|weight| flat(weight / variances.weight))
            .collect();
        Ok(Self { rows, penalties, reduced, current })
    }

    fn solve(&mut self, strength: f64) -> Result<Vec<Affine>, Error> {
        let strength = if self.rows.count == 2 { 2.0 * strength } else { strength };
        let Some(reduced) = &self.reduced else {
            let penalties = Vec::from_iter(self.penalties.iter().map(|penalty| strength * penalty));
            self.current = minimise(self.current.clone(), &self.rows, &penalties)?;
            return Ok(self.current.clone());
        };
        let coordinates = reduced.span.coordinates();
        let (design, indices) = (Design::Dense(coordinates), (0..coordinates.rows()).collect());
        let rows = Labelled { design, indices, ..self.rows.clone() };
        self.current =
            minimise(self.current.clone(), &rows, &vec![strength; coordinates.columns()])?;
        self.current.iter().map(|function| reduced.on_columns(function)).collect()
    }
}
