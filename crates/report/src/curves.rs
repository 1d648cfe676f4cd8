//! How the risk moves with each column: an additive model's own curves, and any model's effects.

use serde_json::Value;
use steelyard_experiment::{Curve, Effect};

use crate::text::{paragraph, percent};
use crate::{Figure, Page};

/// The most columns that are drawn or whose effects are printed, and the most levels of one.
const MOST_COLUMNS: usize = 12;
const MOST_LEVELS: usize = 12;
/// A curve that moves the log-odds by less than this is flat.
const LEAST_SPAN: f64 = 0.02;

const OF_CURVES: &str = "Each column adds to the log-odds by its own curve, which is straight between its points and flat beyond them. Adding 0.7 doubles the odds.";
const OF_EFFECTS: &str = "The mean risk of these rows if one column had each value, and the others stayed as they are. It tells what the model does, and not what causes the outcome.";

type Points<'p> = Vec<(&'p Value, f64)>;

fn label(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        number => {
            let five_digits = format!("{:.4e}", number.as_f64().unwrap_or(f64::NAN));
            five_digits.parse().unwrap_or(f64::NAN).to_string()
        }
    }
}

fn span(curve: &Curve) -> f64 {
    let values = || curve.points.iter().map(|point| point.log_odds).chain([curve.gap]);
    values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
}

/// The curves from the one that spans most, and the names of those that are flat.
fn by_span(curves: &[Curve]) -> (Vec<&Curve>, Option<String>) {
    let (mut moving, flat): (Vec<&Curve>, Vec<&Curve>) =
        curves.iter().partition(|curve| span(curve) >= LEAST_SPAN);
    moving.sort_by(|a, b| span(b).total_cmp(&span(a)));
    let names: Vec<&str> = flat.iter().map(|curve| curve.column.as_str()).collect();
    (
        moving,
        (!names.is_empty()).then(|| format!("These add next to nothing: {}.", names.join(", "))),
    )
}

/// Its points; of many levels, those that add most and least, in their own order.
fn points_of(curve: &Curve) -> Points<'_> {
    let mut points: Points<'_> =
        curve.points.iter().map(|point| (&point.value, point.log_odds)).collect();
    if points.len() > MOST_LEVELS && points[0].0.is_string() {
        let mut places: Vec<usize> = (0..points.len()).collect();
        places.sort_by(|&a, &b| points[a].1.total_cmp(&points[b].1));
        places.drain(MOST_LEVELS / 2..points.len() - MOST_LEVELS / 2);
        places.sort_unstable();
        points = places.into_iter().map(|place| points[place]).collect();
    }
    points
}

/// Its column's name, which tells if some points are left out.
fn title(curve: &Curve) -> String {
    match (points_of(curve).len(), curve.points.len()) {
        (shown, all) if shown < all => {
            format!("{} (the {shown} strongest of {all} values)", curve.column)
        }
        _ => curve.column.clone(),
    }
}

pub(crate) fn curves_text(curves: &[Curve], intercept: Option<f64>) -> String {
    let Some(intercept) = intercept.filter(|_| !curves.is_empty()) else { return String::new() };
    let (moving, flat) = by_span(curves);
    let line = |curve: &Curve| {
        let points = points_of(curve)
            .into_iter()
            .map(|(value, log_odds)| format!("{log_odds:+.2} at {}", label(value)));
        let gap = (curve.gap.abs() >= 0.005).then(|| format!("{:+.2} if missing", curve.gap));
        paragraph(&format!("{}: {}", title(curve), Vec::from_iter(points.chain(gap)).join(", ")))
    };
    let heading = paragraph(&format!("{OF_CURVES} The sum starts at {intercept:.2}."));
    format!(
        "{heading}\n{}{}",
        String::from_iter(moving.into_iter().map(line)),
        flat.as_deref().map(paragraph).unwrap_or_default()
    )
}

pub(crate) fn effects_text(effects: &[Effect]) -> String {
    let line = |effect: &Effect| {
        let points = effect
            .points
            .iter()
            .map(|point| format!("{} at {}", percent(point.risk), label(&point.value)));
        paragraph(&format!("{}: {}", effect.column, Vec::from_iter(points).join(", ")))
    };
    if effects.is_empty() {
        String::new()
    } else {
        format!(
            "\n{}\n{}",
            paragraph(OF_EFFECTS),
            String::from_iter(effects.iter().take(MOST_COLUMNS).map(line))
        )
    }
}

fn figure(column: &str, axis: &str, points: Points<'_>) -> Figure {
    let numbers: Option<Vec<(f64, f64)>> =
        points.iter().map(|(value, height)| Some((value.as_f64()?, *height))).collect();
    match numbers.filter(|numbers| numbers.len() > 2) {
        Some(numbers) => Figure::new(column, "value", axis).line("", numbers),
        None => {
            points.into_iter().fold(Figure::of_rows(column, axis), |figure, (value, height)| {
                figure.interval(&label(value), "", [height.min(0.0), height, height.max(0.0)])
            })
        }
    }
}

pub(crate) fn with_curves(page: Page, curves: &[Curve]) -> Page {
    if curves.is_empty() {
        return page;
    }
    let (moving, flat) = by_span(curves);
    let draw = |curve: &Curve| {
        let gap = if curve.gap.abs() >= 0.005 {
            format!(" ({:+.2} if missing)", curve.gap)
        } else {
            String::new()
        };
        figure(&format!("{}{gap}", title(curve)), "added to the log-odds", points_of(curve))
    };
    let page = page
        .subsection("The model's curves")
        .paragraph(OF_CURVES)
        .figures(moving.into_iter().take(4 * MOST_COLUMNS).map(draw));
    flat.iter().fold(page, |page, flat| page.paragraph(flat))
}

pub(crate) fn with_effects(page: Page, effects: &[Effect]) -> Page {
    if effects.is_empty() {
        return page;
    }
    let draw = |effect: &Effect| {
        figure(
            &effect.column,
            "risk, %",
            effect.points.iter().map(|point| (&point.value, 100.0 * point.risk)).collect(),
        )
    };
    page.subsection("How the risk moves with each column")
        .paragraph(OF_EFFECTS)
        .figures(effects.iter().take(MOST_COLUMNS / 2).map(draw))
}
