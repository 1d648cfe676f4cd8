use std::fmt;
use std::str::FromStr;

use super::modifiers::{MODIFIERS, Part};
use crate::resampler::{Action, Effect, OutsideSampler, STEPS, Step};
use crate::settings::Context;
use crate::syntax::{Options, parse};
use crate::{Conflict, Cut, Error, Problem, Prune, SpecHelp};

/// A way to rebalance, such as `wilson:k=5+hart`. It displays as it was typed.
///
/// Steps that change the rows run from left to right. `weight`, `bag`, `calibrate`, and then
/// `threshold` or `tuned`, come after them wherever they are written.
#[derive(Debug, Clone, PartialEq)]
pub struct Method {
    text: String,
    pub(crate) recipe: Recipe,
    pub(crate) calibrate: bool,
    pub(crate) cut: Cut,
}

/// The part of a method that shapes the fit. Methods with equal recipes share one.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Recipe {
    pub(crate) steps: Vec<Step>,
    pub(crate) weight: bool,
    /// How many fits are averaged.
    pub(crate) fits: usize,
    /// The name of its one step, if the caller applies that.
    outside_sampler: Option<String>,
}

impl Recipe {
    pub(crate) const AS_THEY_ARE: Self =
        Self { steps: Vec::new(), weight: false, fits: 1, outside_sampler: None };

    pub(crate) fn effects(&self) -> impl Iterator<Item = Effect> {
        self.steps.iter().map(|step| step.0.effect())
    }

    /// About how many copies become rows of their own, as they do for any step after `over`.
    pub(crate) fn copies_written_out(&self, context: &Context<'_>) -> f64 {
        let before_last = self.effects().take(self.steps.len().saturating_sub(1));
        let ratios = before_last.filter_map(|effect| match effect.action {
            Action::Copy { ratio } => Some(ratio),
            _ => None,
        });
        let problem = &context.problem;
        let raised_classes = problem.labels.class_count() - 1;
        ratios.fold(0.0, f64::max)
            * (raised_classes * (problem.rows() - problem.rare_rows())) as f64
    }
}

impl Method {
    /// Reads a list such as `none,wilson:k=5+hart,smote`.
    ///
    /// # Errors
    /// If it is empty, or a name or an option is unknown or out of range.
    pub fn list(text: &str) -> Result<Vec<Self>, Error> {
        super::list(text)
    }

    /// Every step that can be named.
    pub fn catalogue() -> impl Iterator<Item = SpecHelp> {
        MODIFIERS.iter().map(|entry| entry.help).chain(STEPS.iter().map(|entry| entry.help))
    }

    /// Whether it adds synthetic rows.
    pub fn synthesises(&self) -> bool {
        self.recipe.effects().any(|effect| matches!(effect.action, Action::Synthesise { .. }))
    }

    pub(crate) fn check_input(&self, problem: &Problem<'_>) -> Result<(), Conflict> {
        if self.synthesises() && problem.features().is_none() {
            return Err(Conflict::SyntheticRowsNeedFeatures);
        }
        Ok(())
    }
    /// `none`, `threshold` or `tuned`.
    pub fn only(cut: Cut) -> Self {
        let text = match cut {
            Cut::Natural => "none",
            Cut::Threshold => "threshold",
            Cut::Tuned => "tuned",
        };
        Self { text: text.into(), recipe: Recipe::AS_THEY_ARE, calibrate: false, cut }
    }

    /// A sampler that the caller applies itself.
    pub fn outside(name: String, evens_the_classes: bool) -> Self {
        let steps = vec![Step::new(OutsideSampler { name: name.clone(), evens_the_classes })];
        let recipe = Recipe { steps, outside_sampler: Some(name.clone()), ..Recipe::AS_THEY_ARE };
        Self { text: name, recipe, ..Self::only(Cut::Natural) }
    }

    /// The name of that sampler, if it has one.
    pub fn outside_sampler(&self) -> Option<&str> {
        self.recipe.outside_sampler.as_deref()
    }

    /// Whether any step measures distances, or may.
    pub fn reads_features(&self) -> bool {
        self.recipe.effects().any(|effect| effect.reads_features)
    }

    /// This method, which has no cut of its own, followed by `cut`.
    pub fn with_cut(&self, cut: Cut) -> Self {
        if self.is_only(Cut::Natural) {
            return Self::only(cut);
        }
        Self { text: format!("{self}+{}", Self::only(cut)), cut, ..self.clone() }
    }

    /// This method, followed by `calibrate`, which changes neither its scores nor its cut.
    pub fn calibrated(&self) -> Self {
        Self { text: format!("{self}+calibrate"), calibrate: true, ..self.clone() }
    }

    /// Its steps that change the rows, and nothing else.
    pub fn steps_alone(&self) -> Self {
        let recipe = Recipe { steps: self.recipe.steps.clone(), ..Recipe::AS_THEY_ARE };
        Self { text: self.text.clone(), recipe, ..Self::only(Cut::Natural) }
    }

    /// How its cut is chosen.
    pub fn cut(&self) -> Cut {
        self.cut
    }

    /// Whether it learns probabilities from inner folds.
    pub fn calibrates(&self) -> bool {
        self.calibrate
    }

    /// Whether it trains as `none` does.
    pub fn only_cuts(&self) -> bool {
        self.recipe == Recipe::AS_THEY_ARE
    }

    /// Whether it is `none`, `threshold` or `tuned`, according to `cut`.
    pub fn is_only(&self, cut: Cut) -> bool {
        self.only_cuts() && !self.calibrate && self.cut == cut
    }

    /// Whether it trains as `weight` does.
    pub fn only_weights(&self) -> bool {
        self.recipe == Recipe { weight: true, ..Recipe::AS_THEY_ARE }
    }

    /// Whether the two differ at most in their cut and calibration.
    pub fn trains_as(&self, other: &Self) -> bool {
        self.recipe == other.recipe
    }

    /// Whether the two differ at most in how they were typed.
    pub fn acts_as(&self, other: &Self) -> bool {
        self.trains_as(other) && (self.calibrate, self.cut) == (other.calibrate, other.cut)
    }

    /// Whether it changes the rows or their weights.
    pub fn rebalances(&self, prune: Prune) -> bool {
        self.recipe.weight || self.recipe.effects().any(|effect| effect.changes_rows(prune))
    }

    /// Whether any step removes rows or prototypes.
    pub fn selects(&self) -> bool {
        self.recipe.effects().any(Effect::selects)
    }

    /// Whether it leaves the classes equally heavy, so that a model's own cut is the balanced one.
    pub fn evens_the_classes(&self, prune: Prune) -> bool {
        let mut on_rows = self.recipe.effects().filter(|effect| effect.changes_rows(prune));
        self.recipe.weight || on_rows.any(Effect::evens_the_classes)
    }

    /// Whether it moves the odds of every row by one known factor, or not at all.
    pub fn is_correctable(&self, prune: Prune) -> bool {
        self.recipe.effects().all(|effect| !(effect.changes_rows(prune) && effect.reads_features))
    }

    /// How many things it does: the fewer, the simpler.
    pub fn length(&self) -> usize {
        let extras = [self.recipe.weight, self.recipe.fits > 1, self.calibrate];
        // Changing the rows takes more explaining than any of those.
        2 * self.recipe.steps.len() + extras.into_iter().filter(|&is_there| is_there).count()
    }
}

/// Builds the entry at `index` of the catalogue.
fn build_part(index: usize, options: &mut Options<'_>) -> Result<Part, Error> {
    match MODIFIERS.get(index) {
        Some(modifier) => (modifier.build)(options),
        None => (STEPS[index - MODIFIERS.len()].build)(options).map(Part::Step),
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self, Error> {
        let text = spec.trim().to_owned();
        let refuse =
            |problem: &str| Err(Error::Spec { spec: text.clone(), problem: problem.into() });
        let mut method = Self { text: text.clone(), ..Self::only(Cut::Natural) };
        for part in text.split('+') {
            match parse("method", part, Self::catalogue(), build_part)? {
                Part::None => {}
                Part::Weight => method.recipe.weight = true,
                Part::Calibrate => method.calibrate = true,
                Part::Bag(fits) if method.recipe.fits == 1 => method.recipe.fits = fits,
                Part::Bag(_) => return refuse("bag repeats the whole chain; keep one"),
                Part::Cut(cut) if method.cut == Cut::Natural => method.cut = cut,
                Part::Cut(_) => return refuse("there is one cut; keep threshold or tuned"),
                Part::Step(step) => {
                    let synthesises = matches!(step.0.effect().action, Action::Synthesise { .. });
                    if synthesises && method.synthesises() {
                        return refuse("synthetic rows grow from real ones; keep one such step");
                    }
                    method.recipe.steps.push(step);
                }
            }
        }
        Ok(method)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.text)
    }
}
