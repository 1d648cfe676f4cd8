//! A model with a method.

use super::{Cut, Fitter, Method, Model};
use crate::models::Reads;
use crate::resampler::{Action, Effect, Kept};
use crate::settings::Context;
use crate::{Conflict, Prune, Space};

#[derive(Clone, Copy)]
pub(crate) struct Arm<'m> {
    pub(crate) model: &'m Model,
    pub(crate) method: &'m Method,
}

/// When an arm's scores are mapped to probabilities on inner folds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Calibrating {
    Never,
    /// The method asks for it, or the cut rests on the probabilities.
    BeforeCut,
    /// Only the probabilities that are reported need it.
    AfterCut,
}

impl Arm<'_> {
    pub(crate) fn calibrating(self, context: &Context<'_>) -> Calibrating {
        let Self { model, method } = self;
        let settings = &context.settings;
        // An outside model's own probabilities are for its user to judge, unless we bend them.
        let is_left_alone =
            !matches!(model.fitter, Fitter::Steelyard) && !method.rebalances(settings.prune);
        let are_true = !model.has_probabilities()
            || is_left_alone
            || model.is_corrected_exactly(method, settings.prune);
        let decide = match method.cut {
            Cut::Threshold => !settings.aim.has_balanced_cut(),
            Cut::Natural => context.problem.costs.is_some(),
            Cut::Tuned => false,
        };
        if method.calibrate || (!are_true && decide) {
            Calibrating::BeforeCut
        } else if !are_true && context.is_saved {
            Calibrating::AfterCut
        } else {
            Calibrating::Never
        }
    }

    pub(crate) fn needs_inner_folds(self, context: &Context<'_>) -> bool {
        self.method.cut == Cut::Tuned || self.calibrating(context) != Calibrating::Never
    }
    /// Whether the caller makes its fits.
    pub(crate) fn is_fitted_by_caller(self) -> bool {
        matches!(self.model.fitter, Fitter::Caller) || self.method.outside_sampler().is_some()
    }

    /// Refuses a pair that makes no sense on this input.
    pub(crate) fn check(self, context: &Context<'_>) -> Result<(), Conflict> {
        let Self { model, method } = self;
        method.check_input(&context.problem)?;
        let is_for_columns =
            |effect: Effect| matches!(effect.action, Action::Select(Kept::Prototypes(_)));
        if method.recipe.effects().any(is_for_columns) {
            if context.settings.prune != Prune::Columns {
                return Err(Conflict::ChoosesOnlyPrototypes);
            }
            if context.space == Space::Direct && model.estimator.reads() == Reads::Neighbours {
                return Err(Conflict::PrototypesAreNoVoters);
            }
        }
        let capabilities = model.capabilities();
        if context.problem.is_monotone()
            && !(capabilities.can_be_monotone && context.space == Space::Features)
        {
            return Err(Conflict::NotMonotone(model.to_string()));
        }
        let is_for_two = !capabilities.takes_many_classes || capabilities.prior.is_some();
        if context.problem.labels.is_multiclass() && is_for_two {
            return Err(Conflict::ModelOfTwoClasses(model.to_string()));
        }
        model.conflict_with(method)?;
        let aim = context.settings.aim;
        if method.cut == Cut::Threshold && !aim.has_formula() {
            return Err(Conflict::NoClosedForm(aim.to_string()));
        }
        let mut weights = context.problem.weights.into_iter().flatten();
        if !capabilities.takes_weights && weights.any(|weight| weight.fract() != 0.0) {
            return Err(Conflict::FractionalWeights(model.to_string()));
        }
        Ok(())
    }
}

/// Some `indices` of `arms`, in groups that are trained on the same rows.
pub(crate) fn by_recipe(
    arms: &[Arm<'_>],
    indices: impl IntoIterator<Item = usize>,
) -> Vec<Vec<usize>> {
    grouped(indices, |a, b| arms[a].method.trains_as(arms[b].method))
}

/// The same, in groups that differ only in their cut or calibration, and so share a fit.
pub(crate) fn by_fit(
    arms: &[Arm<'_>],
    indices: impl IntoIterator<Item = usize>,
) -> Vec<Vec<usize>> {
    grouped(indices, |a, b| {
        arms[a].model.is(arms[b].model) && arms[a].method.trains_as(arms[b].method)
    })
}

/// Groups of like indices, in the order of their first members.
fn grouped(
    indices: impl IntoIterator<Item = usize>,
    are_alike: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in indices {
        match groups.iter_mut().find(|group| are_alike(group[0], index)) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}
