//! Fitting on all the rows and saving, for `fit` and `compare --save`.

use std::path::Path;

use steelyard::experiment::Prototype;
use steelyard::formats::Output;
use steelyard::{Dataset, FittedModel};

use crate::failure::Outcome;
use crate::terminal::{notify, tell};
use crate::time_left::while_showing;

/// The most prototypes that are named on the terminal.
const NAMED: usize = 12;

pub(crate) fn while_fitting(
    fit: impl FnOnce() -> Result<FittedModel, steelyard::Error>,
) -> Outcome<FittedModel> {
    let advice = "a linear model, or a method without tuned, calibrate or bag, would be quicker";
    Ok(while_showing("fitting", advice, fit)?)
}

/// Writes the model to `out`, which was opened on `path`, and tells the user about it.
pub(crate) fn save(fitted: &FittedModel, data: &Dataset, out: Output, path: &Path) -> Outcome {
    notify(fitted.notices());
    fitted.save_to(out)?;

    let shape = data.problem()?.shape();
    let file = path.display();
    let classes = match shape.classes.len() {
        0 => format!("with {} of class '{}'", shape.positives, shape.positive),
        count => format!("of {count} classes"),
    };
    tell(&format!(
        "saved {} with {} to {file}, fitted on {} rows {classes}",
        fitted.model(),
        fitted.method(),
        shape.rows
    ));
    if let Some((prototypes, objects)) = fitted.prototypes() {
        let names = prototypes.iter().take(NAMED).map(Prototype::name);
        let names: Vec<_> = names.chain((prototypes.len() > NAMED).then(|| "...".into())).collect();
        let entries =
            if fitted.conversion().is_some() { "similarities" } else { "dissimilarities" };
        tell(&format!(
            "it needs each new object's {entries} to {} of the {objects} objects ({}); list them with: steelyard predict {file} --prototypes",
            prototypes.len(),
            names.join(", ")
        ));
    }
    Ok(())
}
