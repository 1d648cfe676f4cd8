//! The vocabulary: `name[:option]...`, chained with `+` and listed with commas.

mod method;
mod model;
mod options;

pub use method::Method;
pub(crate) use method::{Cut, Selector, Step};
pub(crate) use model::Kind;
pub use model::Model;

use crate::{Error, Problem};

/// Refuses a pair that makes no sense on this input, and says what to use instead.
pub(crate) fn check_pair(model: &Model, method: &Method, on: &Problem<'_>) -> Result<(), Error> {
    method.check_input(on)?;
    model.check(method)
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
