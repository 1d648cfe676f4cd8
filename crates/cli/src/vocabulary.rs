//! The help on models and methods, written from their registries.

use steelyard::experiment::{Method, Model};
use steelyard::pipeline::SpecHelp;

/// The width of the column of specs.
const SPEC_WIDTH: usize = 30;

pub(crate) fn vocabulary() -> String {
    format!(
        "Models:\n{}\nMethods (chain them with +, as in wilson:k=5+hart):\n{}",
        String::from_iter(Model::catalogue().map(entry)),
        String::from_iter(Method::catalogue().map(entry)).trim_end(),
    )
}

fn entry(help: SpecHelp) -> String {
    let spec = format!("{}{}", help.name, help.options);
    if spec.len() < SPEC_WIDTH {
        format!("  {spec:SPEC_WIDTH$}{}\n", help.summary)
    } else {
        format!("  {spec}\n  {:SPEC_WIDTH$}{}\n", "", help.summary)
    }
}
