//! The fits that a caller makes beforehand.

use std::collections::HashMap;
use std::sync::Arc;

use super::Answer;
use crate::settings::Context;
use crate::spec::{Arm, by_fit};
use crate::{Error, FoldId, Method, Model, Split, Splitter};

/// One model to be fitted after one method, and the rows that it must score.
#[derive(Debug, Clone)]
pub struct OutsideFit {
    /// The model.
    pub model: Model,
    /// The method. Its cut and calibration play no part.
    pub method: Method,
    /// Which rows these are.
    pub fold: FoldId,
    /// The rows to fit on and to score, which many fits share.
    pub rows: Arc<Split>,
}

/// The fits that `arms` need on one split. Arms that differ only in their cut share theirs.
pub(crate) fn fits_on(
    context: &Context<'_>,
    arms: &[Arm<'_>],
    split: Split,
    fold: FoldId,
) -> Vec<OutsideFit> {
    let seed = fold.seed_of_inner_folds(context.settings.seed);
    // If there can be no inner folds, the arms that need them say so when they are run.
    let mut inner = Vec::new();
    if let Ok(splitter) = Splitter::inner(&context.problem, &split.training, seed) {
        inner.extend((0..splitter.count()).map(|number| Arc::new(splitter.split(number))));
    }
    let outer = Arc::new(split);

    let mut fits = Vec::new();
    let outside = (0..arms.len()).filter(|&index| arms[index].is_fitted_by_caller());
    for sharing in by_fit(arms, outside) {
        let Arm { model, method } = arms[sharing[0]];
        let fit = |fold: FoldId, rows: &Arc<Split>| OutsideFit {
            model: model.clone(),
            method: method.clone(),
            fold,
            rows: rows.clone(),
        };
        fits.push(fit(fold, &outer));
        if sharing.iter().any(|&index| arms[index].needs_inner_folds(context)) {
            for (number, rows) in inner.iter().enumerate() {
                fits.push(fit(FoldId { inner: Some(number), ..fold }, rows));
            }
        }
    }
    fits
}

/// The outcome of every outside fit.
#[derive(Debug, Clone, Default)]
pub struct Answers(HashMap<FoldId, Vec<Outcome>>);

#[derive(Debug, Clone)]
struct Outcome {
    model: String,
    method: Method,
    answer: Result<Arc<Answer>, String>,
}

impl Answers {
    /// Pairs each fit with its answer, or with why it failed.
    pub fn new(fits: &[OutsideFit], answers: Vec<Result<Answer, String>>) -> Self {
        let mut by_fold: HashMap<FoldId, Vec<Outcome>> = HashMap::new();
        for (fit, answer) in fits.iter().zip(answers) {
            by_fold.entry(fit.fold).or_default().push(Outcome {
                model: fit.model.to_string(),
                method: fit.method.clone(),
                answer: answer.map(Arc::new),
            });
        }
        Self(by_fold)
    }

    pub(crate) fn of(&self, arm: Arm<'_>, fold: FoldId) -> Result<Arc<Answer>, Error> {
        let model = arm.model.to_string();
        let mut outcomes = self.0.get(&fold).into_iter().flatten();
        match outcomes.find(|one| one.model == model && one.method.trains_as(arm.method)) {
            Some(outcome) => outcome.answer.clone().map_err(Error::Outside),
            None => Err(Error::Outside(format!("{model} was not fitted"))),
        }
    }
}
