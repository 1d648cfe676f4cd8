//! The vocabulary: `name[:option]...`, chained with `+` and listed with commas.

mod method;
mod model;
mod options;

pub use self::method::{Cut, Method};
pub(crate) use self::method::{Part, Recipe, Step};
pub use self::model::Model;
pub use self::options::SpecHelp;
pub(crate) use self::options::{Entry, Options, auto_or, number};
use crate::models::Reads;
use crate::resampler::{Action, Effect, Kept};
use crate::settings::Context;
use crate::{Conflict, Error, Prune, Space};

/// Refuses a pair that makes no sense on this input.
pub(crate) fn check_pair(
    model: &Model,
    method: &Method,
    context: &Context<'_>,
) -> Result<(), Conflict> {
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
    let is_for_two = !capabilities.takes_many_classes || capabilities.prior.is_some();
    if context.problem.is_multiclass() && is_for_two {
        return Err(Conflict::ModelOfTwoClasses(model.to_string()));
    }
    model.conflict_with(method)?;
    let aim = context.settings.aim_in_force();
    if method.cut == Cut::Threshold && !aim.has_formula() {
        return Err(Conflict::NoClosedForm(aim));
    }
    let mut weights = context.problem.weights.into_iter().flatten();
    if !capabilities.takes_weights && weights.any(|weight| weight.fract() != 0.0) {
        return Err(Conflict::FractionalWeights(model.to_string()));
    }
    Ok(())
}

/// The specs of a list, each once, in order.
fn list<T: std::str::FromStr<Err = Error>>(text: &str) -> Result<Vec<T>, Error> {
    let mut specs: Vec<&str> = Vec::new();
    for spec in text.split(',').map(str::trim).filter(|spec| !spec.is_empty()) {
        if !specs.contains(&spec) {
            specs.push(spec);
        }
    }
    if specs.is_empty() {
        return Err(Error::Spec { spec: text.into(), problem: "name at least one".into() });
    }
    specs.into_iter().map(str::parse).collect()
}
