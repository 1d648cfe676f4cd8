use steelyard_data::Progress;

use crate::batch::check_arm;
use crate::decision::Decision;
use crate::fold::Fold;
use crate::models::Probabilities;
use crate::outside::{FoldId, OutsideFit, fits_on};
use crate::settings::Context;
use crate::spec::Cut;
use crate::{
    Aim, Error, Fitted, Method, Model, Notice, Predictions, Problem, Refusal, Settings, Split, work,
};

/// Encode, represent, resample, fit, calibrate and cut. Every stage learns from training rows alone.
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

    /// Fits on every row.
    ///
    /// # Errors
    /// Before any work, if the model, method and input do not go together or need too much memory;
    /// and if the method or the model fails on these rows.
    pub fn fit(&self, problem: &Problem<'_>) -> Result<Fitted, Error> {
        Ok(self.try_fit(problem)?.0)
    }

    /// As [`fit`](Self::fit), with the notices and any refusal as data.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit).
    pub fn try_fit(&self, problem: &Problem<'_>) -> Result<(Fitted, Vec<Notice>), Refusal> {
        self.fit_rows(problem, &problem.usable_rows())
    }

    /// Fits on `rows`, which must be the training part of a split.
    #[doc(hidden)]
    pub fn fit_rows(
        &self,
        problem: &Problem<'_>,
        rows: &[usize],
    ) -> Result<(Fitted, Vec<Notice>), Refusal> {
        let (is_tested, arm) = (self.method.needs_inner_folds(), (&self.model, &self.method));
        let context = Context { is_tested, ..self.settings.on(problem)? };
        check_arm(&context, arm)?;
        let fold = Fold::single(&context, rows);
        let seconds = work::of_one_fit(&context, arm);
        Progress::expect(seconds);
        let (trained, out_of_fold) = Progress::task(seconds, || {
            // The inner folds go first, so that they are not held beside the fit on all the rows.
            let out_of_fold = fold.out_of_fold(&[arm]).remove(0);
            Ok::<_, Refusal>((fold.train(arm)?, out_of_fold?))
        })?;
        let (mut trained, decision) =
            fold.decide(&self.model, &self.method, trained, &out_of_fold)?;
        trained.notices.extend(self.caveats());
        let (fitted, notices) =
            (Fitted::new(problem, arm, &trained, decision)?, trained.notices.clone());
        // Describing the fit encodes the rows again, so the fold's copies go first.
        drop((trained, fold));
        Ok((fitted.described(problem, rows, arm)?, notices))
    }

    /// The fits that the caller must make before [`try_fit`](Self::try_fit). The first is on all the rows.
    #[doc(hidden)]
    pub fn outside_fits(&self, problem: &Problem<'_>) -> Result<Vec<OutsideFit>, Refusal> {
        let arm = (&self.model, &self.method);
        check_arm(&self.settings.on(problem)?, arm)?;
        let all = Split { training: problem.usable_rows(), test: Vec::new() };
        Ok(fits_on(problem, self.settings.seed, &[arm], all, FoldId::default()))
    }

    /// What the user should know before relying on this pipeline's probabilities and classes.
    fn caveats(&self) -> impl Iterator<Item = Notice> {
        let (model, method, settings) = (&self.model, &self.method, &self.settings);
        let of_probabilities = match model.capabilities().probabilities {
            _ if method.calibrate => None,
            Probabilities::Absent => None,
            Probabilities::Uncalibrated => Some(Notice::UncalibratedModel(model.to_string())),
            Probabilities::Calibrated if method.is_correctable(settings.prune) => None,
            Probabilities::Calibrated => Some(Notice::DistortedProbabilities(method.to_string())),
        };
        let aim = settings.aim_in_force();
        let of_cut = (!aim.has_balanced_cut() && !self.cut_follows_aim()).then(|| {
            let instead = method.with_cut(model.cut_for(aim).cut).to_string();
            Notice::CutIgnoresAim { aim, instead }
        });
        of_probabilities.into_iter().chain(of_cut)
    }

    /// Whether the cut is set for the aim, and not left where the model puts it for another.
    #[doc(hidden)]
    pub fn cut_follows_aim(&self) -> bool {
        let (capabilities, settings) = (self.model.capabilities(), &self.settings);
        let is_balanced = capabilities.balance == crate::models::Balance::BuiltIn
            || capabilities
                .prior
                .map_or(self.method.evens_the_classes(settings.prune), |prior| prior == 0.5);
        match settings.aim_in_force() {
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
        check_arm(&context, (&self.model, &self.method))?;
        if let Some(&row) = training.iter().chain(test).find(|&&row| row >= problem.rows()) {
            return Err(steelyard_data::Error::NoSuchRow { row, rows: problem.rows() }.into());
        }
        let mut training = training.to_vec();
        training.retain(|&row| problem.weight(row) > 0.0);
        training.sort_unstable();
        let are_distinct = training.is_sorted_by(|a, b| a < b);
        let overlap = test.iter().any(|row| training.binary_search(row).is_ok());
        let lack_a_class =
            problem.rows_of_classes(&training).iter().filter(|rows| !rows.is_empty()).count() < 2;
        let rule = "training rows must be distinct, of both classes, and none of the test rows";
        let mut outcome = Err(Refusal::Other(Error::Unsuited(rule.into())));
        if are_distinct && !overlap && !lack_a_class {
            let fold = Fold::single(&context, &training);
            fold.score_each(&[(&self.model, &self.method)], test, |_, scored| outcome = scored);
        }
        let scored = outcome?;
        if let Some(classes) = scored.classes {
            return Ok(Predictions::of_classes(classes));
        }
        let decision = Decision { cut: scored.cut, odds_shift: scored.odds_shift, classes: None };
        Ok(Predictions::new(scored.scores.to_vec(), scored.log_odds, &decision))
    }
}
