//! Fitting on all the rows and saving, for `fit` and `compare --save`.

use std::path::Path;

use steelyard::experiment::{Fitted, Pipeline, Prototype};
use steelyard::formats::Output;
use steelyard::metrics::Costs;

use crate::costs;
use crate::failure::Outcome;
use crate::input::{Data, Input};
use crate::terminal::{notify, tell};
use crate::time_left::while_showing;

/// The most prototypes that are named on the terminal.
const NAMED: usize = 12;

pub(crate) fn fit(
    input: &Input,
    data: &Data,
    costs: Option<&Costs>,
    pipeline: &Pipeline,
) -> Outcome<Fitted> {
    let problem = costs::added_to(data.problem()?, costs)?;
    let advice = "a linear model, or a method without tuned, calibrate or bag, would be quicker";
    let fitted = while_showing("fitting", advice, || pipeline.fit(&problem))?;
    let options = input.options();
    let mut fitted = options.na.into_iter().fold(fitted, Fitted::with_missing_values);
    if !options.also_positive.is_empty() {
        fitted = fitted.with_pooled_classes(
            options.positive.into_iter().chain(options.also_positive).collect(),
        );
    }
    Ok(match data {
        Data::Table(loaded) => {
            let label = (!input.has_file_of_labels()).then_some(&loaded.label_column);
            let fitted = label.into_iter().fold(fitted, Fitted::with_label_column);
            loaded.id_column.iter().fold(fitted, Fitted::with_id_column)
        }
        Data::Matrix(loaded) => {
            let prototypes = fitted.prototypes().into_iter().flat_map(|(all, _)| all);
            let places: Vec<usize> = prototypes.map(|prototype| prototype.index).collect();
            let conversion = loaded.conversion.iter().map(|of_all| of_all.select(&places));
            conversion
                .fold(fitted, Fitted::with_conversion)
                .within_matrix(&loaded.file_rows, loaded.objects_in_file)?
        }
    })
}

/// Writes the model to `out`, which was opened on `path`, and tells the user about it.
pub(crate) fn save(fitted: &Fitted, data: &Data, mut out: Output, path: &Path) -> Outcome {
    notify(fitted.notices());
    fitted.write_json(&mut out)?;
    out.finish()?;

    let (shape, file) = (data.problem()?.shape(), path.display());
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
