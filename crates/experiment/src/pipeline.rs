use crate::fold::Fold;
use crate::memory::Need;
use crate::settings::Context;
use crate::spec::check_pair;
use crate::{Error, Fitted, Method, Model, Predictions, Problem, Settings};

/// Encode, scale, represent, resample, fit and cut. Every stage learns from training rows alone.
///
/// ```
/// use steelyard_data::{Labels, Matrix, Table};
/// use steelyard_experiment::{Fitted, Pipeline, Problem, Settings};
///
/// let table = Table::numeric(Matrix::from_fn(9, 1, |row, _| row as f64))?;
/// let labels = Labels::new((0..9).map(|row| row >= 6).collect());
/// let pipeline = Pipeline::new("lda".parse()?, "threshold".parse()?, Settings::default());
/// let saved = pipeline.fit(&Problem::table(&table, &labels)?)?.to_json();
///
/// let new = Table::numeric(Matrix::from_rows(&[[4.7], [4.8]]))?;
/// assert_eq!(Fitted::from_json(saved.as_bytes())?.predict(&new)?.is_positive, [false, true]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Pipeline {
    model: Model,
    method: Method,
    settings: Settings,
}

impl Pipeline {
    /// A model, trained after a method.
    pub fn new(model: Model, method: Method, settings: Settings) -> Self {
        Self { model, method, settings }
    }

    fn on<'a>(&self, problem: &Problem<'a>) -> Result<Context<'a>, Error> {
        let context = self.settings.on(problem)?;
        check_pair(&self.model, &self.method, problem)?;
        Need::of(&context, Some(&self.model), &self.method, true).check(&context)?;
        Ok(context)
    }

    /// Fits on every row.
    ///
    /// # Errors
    /// Before any work, if the model, method and input do not go together or need too much memory;
    /// and if the method or the model fails on these rows.
    pub fn fit(&self, problem: &Problem<'_>) -> Result<Fitted, Error> {
        let (context, rows) = (self.on(problem)?, problem.all_rows());
        Fitted::new(&Fold::single(&context, &rows), &self.model, &self.method)
    }

    /// Fits on the rows `training`, and predicts the rows `test`.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit); and if a row is out of range, is listed twice for training or is
    /// on both sides, or the training rows lack a class.
    pub fn evaluate(
        &self,
        problem: &Problem<'_>,
        training: &[usize],
        test: &[usize],
    ) -> Result<Predictions, Error> {
        let context = self.on(problem)?;
        let mut training = training.to_vec();
        training.sort_unstable();
        if let Some(&row) = training.iter().chain(test).find(|&&row| row >= problem.rows()) {
            return Err(steelyard_data::Error::NoSuchRow { row, rows: problem.rows() }.into());
        }
        if !training.is_sorted_by(|a, b| a < b)
            || test.iter().any(|row| training.binary_search(row).is_ok())
            || problem.by_class(&training).iter().any(Vec::is_empty)
        {
            let rule = "training rows must be distinct, of both classes, and none of the test rows";
            return Err(Error::Unsuited(rule.into()));
        }
        let fold = Fold::single(&context, &training);
        let scored = fold.score(&self.model, &self.method, test)?;
        let decision = fold.decide(&self.model, &self.method, &scored.learned)?;
        let log_odds = scored.learned.log_odds(&scored.scores);
        Ok(Predictions::new(scored.scores, log_odds, decision))
    }
}
