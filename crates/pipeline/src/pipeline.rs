use steelyard_data::Progress;
use steelyard_model::fingerprint;
use steelyard_model::parts::Decision;

use crate::derived::Derived;
use crate::estimate::{check_arm, work};
use crate::fold::{Fold, Tested};
use crate::outside::{OutsideFit, fits_on};
use crate::saving::{described, detached, rows_held};
use crate::settings::Context;
use crate::spec::{Arm, Cut, Fitter};
use crate::{
    Aim, Answers, Balance, Error, Fitted, FoldId, Method, Model, Predictions, Problem, Settings,
    Split,
};

/// Encode, represent, resample, fit, calibrate and cut. Every stage learns from training rows alone.
#[derive(Debug, Clone)]
pub struct Pipeline {
    model: Model,
    method: Method,
    settings: Settings,
    answers: Answers,
}

impl Pipeline {
    /// A model, trained after a method.
    pub fn new(model: Model, method: Method, settings: Settings) -> Self {
        Self { model, method, settings, answers: Answers::default() }
    }

    /// The fits that the caller must make before [`fit`](Self::fit), if the model or the method is
    /// from outside. The first is on all the rows.
    ///
    /// # Errors
    /// If the model, method and input do not go together.
    pub fn outside_fits(&self, problem: &Problem<'_>) -> Result<Vec<OutsideFit>, Error> {
        let context = self.to_save(problem)?;
        let all = Split { training: problem.usable_rows(), test: Vec::new() };
        Ok(fits_on(&context, &[self.arm()], all, FoldId::default()))
    }

    /// Hands in the answers of those fits.
    #[must_use]
    pub fn with_answers(self, answers: Answers) -> Self {
        Self { answers, ..self }
    }

    fn arm(&self) -> Arm<'_> {
        Arm { model: &self.model, method: &self.method }
    }

    /// Fits on every row.
    ///
    /// # Errors
    /// Before any work, if the model, method and input do not go together or need too much memory;
    /// and if the method or the model fails on these rows.
    pub fn fit(&self, problem: &Problem<'_>) -> Result<Fitted, Error> {
        self.fit_rows(problem, &problem.usable_rows())
    }

    /// Fits on the training part of a split.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit).
    pub fn fit_split(&self, problem: &Problem<'_>, split: &Split) -> Result<Fitted, Error> {
        self.fit_rows(problem, &split.training)
    }

    fn fit_rows(&self, problem: &Problem<'_>, rows: &[usize]) -> Result<Fitted, Error> {
        let context = self.to_save(problem)?;
        if let Fitter::Learner(_) = self.model.fitter {
            return Err(Error::Unsuited(format!("{} is not Steelyard's to save", self.model)));
        }
        let seconds = work::of_one_fit(&context, self.arm());
        Progress::expect(seconds);
        let derived = Derived::learn(&context, rows, FoldId::default())?;
        let context = derived.within(&context);
        // Describing the fit encodes the rows again, so the fold's copies are dropped first.
        let fitted = {
            let fold = Fold::new(&context, rows, FoldId::default());
            let (Tested { trained, .. }, decision) =
                Progress::task(seconds, || self.run(&fold, &[]))?;
            let scorer = detached(&trained.scorer.input, &trained.scorer.rule)?;
            let notices =
                trained.notices.iter().cloned().chain(rows_held(&context, &trained.scorer));
            Fitted::new(
                self.model.to_string(),
                self.method.to_string(),
                problem.labels,
                scorer,
                decision,
            )
            .with_notices(notices.map(|notice| notice.to_string()))
        };
        let derivation = derived.derivation(&context).filter(|_| !fitted.is_outside());
        let fitted = fitted.with_derivation(derivation).with_goal(|goal| {
            goal.aim = self.cut_follows_aim().then(|| self.settings.aim.to_string());
            goal.prevalence = self.settings.prevalence;
            goal.trained_on = problem.features().map(|table| fingerprint(table, rows));
        });
        described(fitted, &context, rows, self.arm())
    }

    fn run<'a>(&self, fold: &Fold<'a>, test: &[usize]) -> Result<(Tested<'a>, Decision), Error> {
        let mut outcomes = Vec::new();
        fold.run(&[self.arm()], &self.answers, test, |_, outcome| outcomes.push(outcome));
        outcomes.remove(0)
    }

    /// The context of a fit whose model the user gets.
    fn to_save<'p>(&self, problem: &Problem<'p>) -> Result<Context<'p>, Error> {
        let mut context = Context { is_saved: true, ..self.settings.on(problem)? };
        context.is_tested = self.arm().needs_inner_folds(&context);
        check_arm(&context, self.arm())?;
        Ok(context)
    }

    /// Whether the cut is set for the aim, and not left where the model puts it for another.
    pub fn cut_follows_aim(&self) -> bool {
        let capabilities = self.model.capabilities();
        let settings = &self.settings;
        let is_balanced = capabilities.balance == Balance::BuiltIn
            || capabilities
                .prior
                .map_or(self.method.evens_the_classes(settings.prune), |prior| prior == 0.5);
        match settings.aim {
            _ if self.method.cut != Cut::Natural => true,
            Aim::Costs => self.model.has_probabilities_with(&self.method),
            Aim::Error => {
                !is_balanced
                    && !self.method.rebalances(settings.prune)
                    && settings.prevalence.is_none()
            }
            aim => aim.has_balanced_cut() && is_balanced,
        }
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
        let context = self.settings.on(problem)?;
        check_arm(&context, self.arm())?;
        if let Some(&row) = training.iter().chain(test).find(|&&row| row >= problem.rows()) {
            return Err(steelyard_data::Error::NoSuchRow { row, rows: problem.rows() }.into());
        }
        let mut training = training.to_vec();
        training.retain(|&row| problem.weight(row) > 0.0);
        training.sort_unstable();
        let are_distinct = training.is_sorted_by(|a, b| a < b);
        let overlap = test.iter().any(|row| training.binary_search(row).is_ok());
        let classes =
            problem.rows_of_classes(&training).iter().filter(|rows| !rows.is_empty()).count();
        if !are_distinct || overlap || classes < 2 {
            let rule = "training rows must be distinct, of both classes, and none of the test rows";
            return Err(Error::Unsuited(rule.into()));
        }
        let derived = Derived::learn(&context, &training, FoldId::default())?;
        let context = derived.within(&context);
        let fold = Fold::new(&context, &training, FoldId::default());
        let (tested, decision) = self.run(&fold, test)?;
        Ok(decision.predict(&tested.trained.scorer.rule, tested.scores.to_vec()))
    }
}
