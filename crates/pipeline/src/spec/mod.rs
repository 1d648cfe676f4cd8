//! The vocabulary: `name[:option]...`, chained with `+` and listed with commas.

mod arm;
mod method;
mod model;
mod modifiers;

pub(crate) use self::arm::{Arm, Calibrating, by_fit, by_recipe};
pub use self::method::Method;
pub(crate) use self::method::Recipe;
pub(crate) use self::model::Fitter;
pub use self::model::Model;
pub use self::modifiers::Cut;
use crate::Error;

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
