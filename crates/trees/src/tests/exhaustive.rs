//! Every node of a grown tree, against a search of all splits of the raw cells.

use proptest::collection::vec;
use proptest::prelude::*;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::grow::{ColumnDraw, Grower, varying_columns};
use crate::predict::Block;
use crate::split::{Rules, Splitter};
use crate::sums::Units;
use crate::tree::{Node, Side, Tree};
use crate::{Bins, Matrix};

const LEVELS: usize = 5;

#[derive(Debug, Clone)]
struct Row {
    cells: Vec<f64>,
    gradient: f64,
    hessian: f64,
    is_sampled: bool,
}

/// Few enough rows that every distinct value has its own bin.
fn rows() -> impl Strategy<Value = Vec<Row>> {
    let cell = prop_oneof![1 => Just(f64::NAN), 6 => (0..LEVELS).prop_map(|value| value as f64)];
    let weight = prop::sample::select(vec![0.5, 1.0, 1.0, 3.0, 500.0]);
    let row = (vec(cell, 5), -4..=4, 1..=4, weight, prop::bool::weighted(0.8)).prop_map(
        |(cells, gradient, hessian, weight, is_sampled)| Row {
            cells,
            gradient: weight * f64::from(gradient) / 4.0,
            hessian: weight * f64::from(hessian) / 4.0,
            is_sampled,
        },
    );
    (vec(row, 1..24), 0..8usize).prop_map(|(mut rows, copies)| {
        rows.extend_from_within(..copies.min(rows.len()));
        rows[0].is_sampled = true;
        rows
    })
}

fn totals(rows: &[&Row]) -> (f64, f64) {
    (rows.iter().map(|row| row.gradient).sum(), rows.iter().map(|row| row.hessian).sum())
}

fn gain(rows: &[&Row], rules: Rules, goes_left: impl Fn(&Row) -> bool) -> f64 {
    let merit = |rows: &[&Row]| totals(rows).0.powi(2) / (totals(rows).1 + rules.l2);
    let (left, right): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| goes_left(row));
    if left.len().min(right.len()) < rules.least_rows {
        return f64::MIN;
    }
    merit(&left) + merit(&right) - merit(rows)
}

fn best_gain(rows: &[&Row], levels: &[Option<usize>], rules: Rules) -> f64 {
    let mut best = 0.0f64;
    for column in 0..rows[0].cells.len() {
        if let Some(Some(_)) = levels.get(column) {
            for subset in 0..1 << LEVELS {
                let is_in = |cell: f64| !cell.is_nan() && subset >> cell as usize & 1 == 1;
                best = best.max(gain(rows, rules, |row| is_in(row.cells[column])));
            }
            continue;
        }
        for threshold in rows.iter().map(|row| row.cells[column]) {
            let is_low = |row: &Row| row.cells[column] <= threshold;
            best = best.max(gain(rows, rules, is_low));
            best = best.max(gain(rows, rules, |row| is_low(row) || row.cells[column].is_nan()));
        }
    }
    best
}

/// The child that a row goes to, or `None` at a leaf.
fn child(node: &Node, row: &Row) -> Option<usize> {
    let (goes_left, left) = match node {
        Node::Leaf(_) => return None,
        &Node::Threshold(column, threshold, gaps, left) => {
            let cell = row.cells[column as usize];
            (if cell.is_nan() { gaps == Side::Left } else { cell <= threshold }, left)
        }
        Node::Levels(column, levels, left) => {
            (levels.iter().any(|&level| f64::from(level) == row.cells[*column as usize]), *left)
        }
    };
    Some(left as usize + usize::from(!goes_left))
}

fn path(tree: &Tree, row: &Row) -> Vec<usize> {
    std::iter::successors(Some(0), |&place| child(&tree.nodes[place], row)).collect()
}

fn check(
    mut rows: Vec<Row>,
    levels: &[Option<usize>],
    rules: Rules,
    draw: fn(usize) -> ColumnDraw,
) {
    let cells = Matrix::from_fn(rows.len(), levels.len(), |row, column| rows[row].cells[column]);
    let all: Vec<usize> = (0..rows.len()).collect();
    let bins = Bins::fit(cells.view(), levels, &all).unwrap();
    let binned = bins.apply(cells.view()).unwrap();
    for row in &mut rows {
        for pair in bins.differences.iter() {
            row.cells.push(row.cells[pair.first] - pair.slope * row.cells[pair.second]);
        }
    }

    let units = Units::new(rows.len(), 500.0 * rows.len() as f64);
    let sums: Vec<_> = rows.iter().map(|row| units.row(row.gradient, row.hessian)).collect();
    let sample: Vec<_> =
        (0..rows.len() as u32).filter(|&row| rows[row as usize].is_sampled).collect();
    let columns = varying_columns(&binned);
    let draw = draw(columns.len());
    let mut grower = Grower::new(&binned, columns, draw, 64, Splitter::new(rules, units));
    // The first tree leaves the buffers dirty.
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    grower.grow(&sample[sample.len() / 2..], &sums, &mut random);
    grower.grow(&sample, &sums, &mut random);
    let tree = grower.tree(|gradient, hessian| gradient / hessian);

    for (place, node) in tree.nodes.iter().enumerate() {
        let here: Vec<&Row> =
            rows.iter().filter(|row| row.is_sampled && path(&tree, row).contains(&place)).collect();
        let gained = match *node {
            Node::Leaf(value) => {
                assert!((value - totals(&here).0 / totals(&here).1).abs() < 1e-8);
                0.0
            }
            Node::Threshold(.., left) | Node::Levels(.., left) => {
                gain(&here, rules, |row| child(node, row) == Some(left as usize))
            }
        };
        let best = best_gain(&here, levels, rules);
        assert!((gained - best).abs() < 1e-7, "node {place} gains {gained}, not {best}");
    }

    let leaves: Vec<usize> = rows.iter().map(|row| *path(&tree, row).last().unwrap()).collect();
    let mut by_codes = vec![0; rows.len()];
    grower.find_leaves(0, &mut by_codes);
    assert!(by_codes.into_iter().map(usize::from).eq(leaves.iter().copied()));
    let mut values = vec![None; rows.len()];
    Block::new(all.iter().map(|&row| cells.row(row)).collect(), &bins.differences)
        .visit(&tree, |row, value| values[row] = Some(value));
    assert!(values.into_iter().eq(leaves.iter().map(|&leaf| tree.nodes[leaf].value())));
}

/// Ordering the levels finds the best subset only without penalties or a least size.
const PLAIN: Rules = Rules { least_rows: 1, l2: 0.0, thresholds: 255, level_cost: 0.0 };
const MIXED: [Option<usize>; 5] = [None, Some(LEVELS), None, Some(LEVELS), None];

proptest! {
    #[test]
    fn thresholds_are_the_best(rows in rows(), least_rows in 1..4usize, l2 in 0.0..3.0) {
        check(rows, &[None; 5], Rules { least_rows, l2, ..PLAIN }, ColumnDraw::PerTree);
    }

    #[test]
    fn subsets_of_levels_are_the_best(rows in rows()) {
        check(rows, &MIXED, PLAIN, ColumnDraw::PerTree);
    }

    #[test]
    fn a_forests_splits_are_the_best(mut rows in rows()) {
        for row in &mut rows {
            row.gradient = if row.gradient > 0.0 { row.hessian } else { 0.0 };
        }
        check(rows, &MIXED, PLAIN, ColumnDraw::PerNode);
    }
}
