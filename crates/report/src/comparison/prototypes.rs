//! What fewer prototypes cost.

use steelyard_experiment::{Arm, Comparison, Metric};

use crate::{Figure, Page};

/// Whether some of the arms need fewer prototypes than others.
pub(super) fn differ_in_prototypes<'a>(arms: impl IntoIterator<Item = &'a Arm>) -> bool {
    let mut counts = arms.into_iter().flat_map(|arm| arm.prototypes);
    let first = counts.next();
    counts.any(|count| Some(count) != first)
}

/// Adds each arm's scores against its number of prototypes, if those differ.
pub(super) fn with_prototypes(page: Page, comparison: &Comparison) -> Page {
    if !differ_in_prototypes(&comparison.results) {
        return page;
    }
    let mut metrics = vec![Metric::Auc, Metric::for_aim(comparison.aim)];
    metrics.dedup();
    page.subsection("How many prototypes")
        .paragraph("A prototype is a training object to which each new object's dissimilarity must be measured. A line joins the sizes of one selector; a single mark is a model's best method among those that keep that many.")
        .figures(metrics.into_iter().map(|metric| figure(comparison, metric)))
}

fn figure(comparison: &Comparison, metric: Metric) -> Figure {
    let mut series: Vec<(String, Vec<(f64, f64)>)> = Vec::new();
    for arm in &comparison.results {
        let Some(point) = arm.prototypes.zip(arm.mean(metric)) else { continue };
        let name = series_of(arm);
        match series.iter_mut().find(|(known, _)| *known == name) {
            Some((_, points)) => points.push(point),
            None => series.push((name, vec![point])),
        }
    }
    let title = format!("{} against the number of prototypes", metric.in_words());
    let mut figure = Figure::new(&title, "prototypes", metric.in_words()).logarithmic_across();
    let merit = |score: f64| if metric.higher_is_better() { score } else { -score };
    for (name, mut points) in series {
        points.sort_by(|a, b| a.0.total_cmp(&b.0).then(merit(b.1).total_cmp(&merit(a.1))));
        points.dedup_by_key(|point| point.0);
        figure = if name.contains(", ") {
            figure.line(&name, points)
        } else {
            figure.points(&name, points)
        };
    }
    figure
}

/// The model, and the first step of the method if that has options, which set a size.
fn series_of(arm: &Arm) -> String {
    let first_step = arm.method.split('+').next().unwrap_or_default();
    match first_step.split_once(':') {
        Some((selector, _)) => format!("{}, {selector}", arm.model),
        None => arm.model.clone(),
    }
}
