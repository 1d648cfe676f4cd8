//! Knowing a table that SMOTE or one of its relatives has already over-sampled.
//!
//! Such a row lies on the line between two near rows of its class, as measurements never do.

use rayon::prelude::*;
use steelyard_data::{Labels, Table};

use crate::Finding;
use crate::sample::{rows_by_class, spread};

/// The rows of each class that are tested.
const PROBES: usize = 32;
/// The nearest rows among which a row's two parents are looked for.
const NEIGHBOURS: usize = 30;
/// The most columns that are used.
const COLUMNS: usize = 6;
/// Larger classes are not searched, since that would take longer than reading them.
const MAX_ROWS: usize = 100_000;
/// How far from the line a row may lie, as a share of the line's length. It allows for rounding.
const TOLERANCE: f64 = 1e-4;
/// Rounded measurements lie on a grid, where a row can be halfway between two others, or at
/// another fraction with at most this denominator.
const GRID_STEPS: u32 = 50;

/// Chance puts rows on a line too, above all in two columns. It is measured by those that miss one by up to
/// this many times the tolerance, which in two columns are that many times as common.
const NEAR_MISS: f64 = 100.0;

/// A finding, if many rows of one class are interpolated and hardly any of the other.
pub(crate) fn find(table: &Table, labels: &Labels) -> Option<Finding> {
    let classes = rows_by_class(labels.is_positive());
    let found = classes.map(|rows| interpolated_probes(table, &rows));
    // What puts the rows of both classes on lines is no over-sampling.
    let stands_out = |class: usize| found[class].len() >= 4 * found[1 - class].len().max(1);
    let class = (0..2).find(|&class| stands_out(class))?;
    let is_positive = labels.is_positive()[found[class][0]];
    Some(Finding::Interpolated { is_positive })
}

/// Those of a sample of `rows` that lie between two others; none, unless they are beyond chance.
fn interpolated_probes(table: &Table, rows: &[usize]) -> Vec<usize> {
    let probes = spread(rows.len(), PROBES);
    let cell = |place: usize, slot: usize| table.cells().row(rows[place])[slot];
    // Whole numbers may have been rounded, which moves a row off its line.
    let has_fractions =
        |slot: &usize| probes.clone().any(|place| cell(place, *slot).fract().abs() > 0.0);
    let slots: Vec<usize> =
        (0..table.columns().len()).filter(has_fractions).take(COLUMNS).collect();
    if slots.len() < 2 || rows.len() > MAX_ROWS {
        return Vec::new();
    }
    let spread_of = |&slot: &usize| {
        let values = probes.clone().map(|place| cell(place, slot));
        let range = values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min);
        if range > 0.0 { range } else { 1.0 }
    };
    let scales: Vec<f64> = slots.iter().map(spread_of).collect();
    let point = |place: usize| {
        let mut point = [0.0; COLUMNS];
        for ((coordinate, &slot), scale) in point.iter_mut().zip(&slots).zip(&scales) {
            *coordinate = cell(place, slot) / scale;
        }
        point
    };
    let points: Vec<Point> = (0..rows.len()).map(point).collect();
    let probe = |place: usize| {
        let near = offsets_of_nearest(&points, &points[place]);
        let pairs_within = |tolerance: f64| {
            let pairs =
                near.iter().enumerate().flat_map(|(at, a)| near[..at].iter().map(move |b| (a, b)));
            pairs.filter(|(a, b)| are_opposite(a, b, tolerance)).count()
        };
        let (hits, with_near_misses) =
            (pairs_within(TOLERANCE), pairs_within(NEAR_MISS * TOLERANCE));
        ((hits > 0 && !are_on_one_line(&near)).then_some(rows[place]), with_near_misses - hits)
    };
    let (found, near_misses): (Vec<Option<usize>>, Vec<usize>) =
        Vec::from_iter(probes.clone()).into_par_iter().map(probe).unzip();
    let found: Vec<usize> = found.into_iter().flatten().collect();
    let by_chance = near_misses.iter().sum::<usize>() as f64 / NEAR_MISS;
    if found.len() as f64 >= 3.0 + by_chance + 5.0 * by_chance.sqrt() { found } else { Vec::new() }
}

type Point = [f64; COLUMNS];

fn length(offset: &Point) -> f64 {
    offset.iter().map(|value| value * value).sum::<f64>().sqrt()
}

/// Where the nearest other points lie, seen from `centre`. Points with a gap are passed over.
fn offsets_of_nearest(points: &[Point], centre: &Point) -> Vec<Point> {
    let offset = |point: &Point| -> Point { std::array::from_fn(|at| point[at] - centre[at]) };
    let distances = points.iter().map(|point| (length(&offset(point)), point));
    let mut others: Vec<(f64, &Point)> = distances.filter(|(length, _)| *length > 0.0).collect();
    if others.len() > NEIGHBOURS {
        others.select_nth_unstable_by(NEIGHBOURS, |a, b| a.0.total_cmp(&b.0));
        others.truncate(NEIGHBOURS);
    }
    others.into_iter().map(|(_, point)| offset(point)).collect()
}

/// Whether all the offsets point along one line, as where columns are computed from each other.
fn are_on_one_line(offsets: &[Point]) -> bool {
    offsets.windows(2).all(|pair| {
        let product: f64 = pair[0].iter().zip(&pair[1]).map(|(a, b)| a * b).sum();
        product.abs() > (1.0 - TOLERANCE) * length(&pair[0]) * length(&pair[1])
    })
}

/// Whether the origin lies on the line from `a` to `b`, for another reason than a grid.
fn are_opposite(a: &Point, b: &Point, tolerance: f64) -> bool {
    let span = length(a) + length(b);
    let step = length(a) / span;
    let miss: Point = std::array::from_fn(|at| a[at] + step * (b[at] - a[at]));
    // Rows that differ in one column only are always on a line.
    let moving = a.iter().zip(b).filter(|(a, b)| **a != 0.0 && **b != 0.0).count();
    let is_on_grid = |steps: u32| {
        let position = step * f64::from(steps);
        (position - position.round()).abs() < TOLERANCE
    };
    moving >= 2
        && length(&miss) < tolerance * span * step.min(1.0 - step)
        && !(1..=GRID_STEPS).any(is_on_grid)
}
