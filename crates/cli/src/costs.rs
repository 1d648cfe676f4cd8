//! The file of `--costs`.

use std::path::Path;

use steelyard::data::Labels;
use steelyard::experiment::Problem;
use steelyard::formats::{Source, read_costs};
use steelyard::metrics::Costs;

use crate::failure::{Failure, Outcome};

/// The costs of the classes of `labels`, if a file of them was named.
pub(crate) fn read(path: Option<&Path>, labels: &Labels) -> Outcome<Option<Costs>> {
    let Some(path) = path else { return Ok(None) };
    if !labels.is_multiclass() {
        return Err(Failure::Input(
            "--costs is for a model fitted with --multiclass; for two classes, give --cost".into(),
        ));
    }
    let costs = Costs::new(read_costs(&Source::path(path), &labels.class_names())?);
    costs.map(Some).map_err(|cause| Failure::Input(format!("{}: {cause}", path.display())))
}

pub(crate) fn added_to<'a>(problem: Problem<'a>, costs: Option<&'a Costs>) -> Outcome<Problem<'a>> {
    Ok(costs.map_or(Ok(problem), |costs| problem.with_costs(costs))?)
}
