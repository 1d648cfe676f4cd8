use rand::seq::IndexedRandom;
use steelyard_data::{Matrix, Seed};
use steelyard_linalg::{Eigen, Moments, WeightedRows, dot};
use steelyard_pipeline::coordinates;

use crate::{Error, Method, Problem, Settings, resample};

/// The most rows of each class that are drawn.
const MOST_POINTS: usize = 800;
/// Wide tables and matrices are projected from their dissimilarities to this many rows.
const LANDMARKS: usize = 200;

/// A sample of the rows on their first two principal components, with what each selector removes.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SelectionMap {
    /// The rows drawn.
    pub points: Vec<MapPoint>,
    /// One for each method that removes rows.
    pub selections: Vec<Selection>,
    /// The number of classes. Of more than two, the first counts as positive here.
    pub class_count: usize,
}

/// One row on the map.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MapPoint {
    /// Its place along the two components.
    pub at: (f64, f64),
    /// Its class.
    pub is_positive: bool,
}

/// What one method removes when it is applied to all the rows.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Selection {
    /// The method, as it was typed.
    pub method: String,
    /// How many rows it removes in all.
    pub removed: usize,
    /// For each point of the map, whether it is one of them.
    pub is_removed: Vec<bool>,
}

/// Maps the rows that each of `methods` removes. A method that removes none by design, or that
/// fails on the whole data, is left out.
///
/// # Errors
/// If a setting is out of range, or the features cannot be encoded.
pub fn selection_map(
    problem: &Problem<'_>,
    methods: &[Method],
    settings: &Settings,
) -> Result<SelectionMap, Error> {
    settings.check(problem)?;
    let all = problem.usable_rows();
    let mut random = Seed::new(settings.seed).named("map").stream();
    let mut draw =
        |rows: &[usize], most| rows.sample(&mut random, most).copied().collect::<Vec<_>>();
    let shown = problem.by_class(&all).map(|class| draw(&class, MOST_POINTS)).concat();

    let select = |method: &Method| {
        let kept = resample(problem, &method.steps_alone(), settings).ok()?.kept;
        let is_removed = shown.iter().map(|row| kept.binary_search(row).is_err()).collect();
        Some(Selection { method: method.to_string(), removed: all.len() - kept.len(), is_removed })
    };
    let removing = methods.iter().filter(|method| method.selects());
    let selections: Vec<Selection> = removing.flat_map(select).collect();
    if selections.is_empty() {
        return Ok(SelectionMap {
            points: Vec::new(),
            selections,
            class_count: problem.labels().class_count(),
        });
    }

    let rows = coordinates(problem, settings, &shown, &draw(&all, LANDMARKS))?;
    let is_positive = problem.labels().is_positive();
    let point = |(at, &row): ((f64, f64), &usize)| MapPoint { at, is_positive: is_positive[row] };
    let points = principal_components(&rows)?.into_iter().zip(&shown).map(point).collect();
    Ok(SelectionMap { points, selections, class_count: problem.labels().class_count() })
}

fn principal_components(rows: &Matrix) -> Result<Vec<(f64, f64)>, Error> {
    let all = Vec::from_iter(0..rows.rows());
    let moments = Moments::of(WeightedRows::new(rows.view(), &all, None)?);
    let axes = Eigen::of(moments.scatter())?.vectors;
    let along = |from_top: usize, row: usize| {
        let axis = axes.rows().checked_sub(from_top).map_or(&[][..], |axis| axes.row(axis));
        dot(axis, rows.row(row)) - dot(axis, moments.mean())
    };
    Ok(all.into_iter().map(|row| (along(1, row), along(2, row))).collect())
}
