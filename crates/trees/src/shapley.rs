//! Each column's Shapley value in a sum of trees, as in TreeSHAP (Lundberg, Erion and Lee, 2018).
//!
//! Without a column, a row goes down both sides of its splits in the training rows' shares. A leaf's weight
//! is then a polynomial in the chance that each column is known, and a Shapley value is an integral over that
//! chance, which a few Gauss–Legendre points give exactly. So one pass over a tree is enough.

use rayon::prelude::*;
use steelyard_data::{Interrupt, Matrix, MatrixView};

use crate::error::{check_finite, check_length, check_rows};
use crate::tree::Node;
use crate::{Ensemble, Error};

/// Deeper trees than this come only from a damaged file.
const MOST_DEPTH: usize = 1024;

/// Points in (0, 1) with their weights. They integrate polynomials of a degree below 2 N.
struct Quadrature<const N: usize> {
    points: [f64; N],
    weights: [f64; N],
}

impl<const N: usize> Quadrature<N> {
    /// The roots of Legendre's polynomial, by Newton's method.
    fn new() -> Self {
        let (mut points, mut weights, degree) = ([0.0; N], [0.0; N], N as f64);
        for index in 0..N {
            let mut x = (std::f64::consts::PI * (index as f64 + 0.75) / (degree + 0.5)).cos();
            let mut slope = 1.0;
            for _ in 0..8 {
                let next = |(before, value): (f64, f64), k: usize| {
                    (value, ((2 * k - 1) as f64 * x * value - (k - 1) as f64 * before) / k as f64)
                };
                let (before, value) = (2..=N).fold((1.0, x), next);
                slope = degree * (x * value - before) / (x * x - 1.0);
                x -= value / slope;
            }
            (points[index], weights[index]) =
                ((1.0 - x) / 2.0, 1.0 / ((1.0 - x * x) * slope * slope));
        }
        Self { points, weights }
    }
}

/// The part of a leaf's weight that one player's splits give: if it is unknown, and if it is known.
#[derive(Clone, Copy)]
struct Factor {
    unknown: f64,
    known: f64,
}

/// One row on its way through trees.
struct Walk<'w, const N: usize> {
    quadrature: &'w Quadrature<N>,
    cells: Vec<f64>,
    /// For each column that a split can name, whose it is.
    players: &'w [usize],
    /// For each player, on the path so far.
    factors: Vec<Factor>,
    values: Vec<f64>,
}

impl<const N: usize> Walk<'_, N> {
    /// The sum of the leaves below a node at each point, given the `weight` of the path to it.
    fn visit(&mut self, tree: &ExplainedTree<'_>, index: usize, weight: &[f64; N]) -> [f64; N] {
        let node = &tree.nodes[index];
        let (Some(column), Some(left)) = (node.column(), node.left()) else {
            return weight.map(|weight| weight * node.value().unwrap_or(0.0));
        };
        let Quadrature { points, weights } = self.quadrature;
        let (player, goes_left, share) =
            (self.players[column], node.sends_left(&self.cells), tree.left_share(index));
        let before = self.factors[player];
        let inverse_before =
            points.map(|point| (before.unknown + point * (before.known - before.unknown)).recip());
        let mut total = [0.0; N];
        for (child, share, is_taken) in
            [(left, share, goes_left), (left + 1, 1.0 - share, !goes_left)]
        {
            let after = Factor {
                unknown: before.unknown * share,
                known: before.known * f64::from(is_taken),
            };
            let at_points =
                points.map(|point| after.unknown + point * (after.known - after.unknown));
            self.factors[player] = after;
            let below = self.visit(
                tree,
                child,
                &std::array::from_fn(|at| weight[at] * at_points[at] * inverse_before[at]),
            );
            // An earlier split of this player has counted these leaves with its own factor, which is taken back.
            let term = |at: usize| {
                weights[at]
                    * below[at]
                    * ((after.known - after.unknown) / at_points[at]
                        - (before.known - before.unknown) * inverse_before[at])
            };
            self.values[player] += std::array::from_fn::<_, N, _>(term).iter().sum::<f64>();
            (0..N).for_each(|at| total[at] += below[at]);
        }
        self.factors[player] = before;
        total
    }
}

struct ExplainedTree<'t> {
    nodes: &'t [Node],
    left_shares: &'t [u16],
}

impl ExplainedTree<'_> {
    /// A file without the shares has each side count alike.
    fn left_share(&self, index: usize) -> f64 {
        self.left_shares.get(index).map_or(0.5, |&share| f64::from(share.clamp(1, 999)) / 1000.0)
    }

    /// Its mean over the training rows, and its depth.
    fn mean_and_depth(&self) -> (f64, usize) {
        let mut below = vec![(0.0, 0); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            below[index] = node.left().map_or((node.value().unwrap_or(0.0), 0), |left| {
                let (share, [left, right]) =
                    (self.left_share(index), [below[left], below[left + 1]]);
                (share * left.0 + (1.0 - share) * right.0, 1 + left.1.max(right.1))
            });
        }
        below[0]
    }
}

impl Ensemble {
    /// The mean of one [sum](Self::starts) over the training rows, and for each of `rows` what each column
    /// adds to that. What a difference or a pair of categories adds is shared equally by its two columns.
    ///
    /// # Errors
    /// If the columns are not those of the fit, the sum or a row is out of range, or a cell is infinite.
    pub fn shapley_values(
        &self,
        cells: MatrixView<'_>,
        rows: &[usize],
        sum: usize,
    ) -> Result<(f64, Matrix), Error> {
        check_length("columns", self.columns, cells.columns())?;
        check_rows(rows, cells.rows())?;
        rows.iter().try_for_each(|&row| check_finite(row, cells.row(row)))?;
        let start = self
            .start
            .get(sum)
            .ok_or(Error::NoSuchClass { class: sum, classes: self.start.len() })?;
        let explained = |index: usize| ExplainedTree {
            nodes: &self.trees[index].nodes,
            left_shares: self.left_shares.get(index).map_or(&[], Vec::as_slice),
        };
        let trees: Vec<ExplainedTree<'_>> =
            (sum..self.trees.len()).step_by(self.start.len()).map(explained).collect();
        let (means, depths): (Vec<f64>, Vec<usize>) =
            trees.iter().map(ExplainedTree::mean_and_depth).unzip();
        if depths.iter().any(|&depth| depth > MOST_DEPTH) {
            return Err(Error::Damaged("a tree is too deep"));
        }

        let (players, pairs) = self.players();
        let (small, medium, large, huge) = (
            Quadrature::<4>::new(),
            Quadrature::<8>::new(),
            Quadrature::<16>::new(),
            Quadrature::<128>::new(),
        );
        let count = self.columns + pairs.len();
        let mut groups: [Vec<&ExplainedTree<'_>>; 4] = Default::default();
        for (tree, depth) in trees.iter().zip(depths) {
            groups[[8, 16, 32].partition_point(|&most| most < depth.min(count))].push(tree);
        }
        let mut values = Matrix::zeros(rows.len(), self.columns);
        values.values_mut().par_chunks_mut(self.columns.max(1)).zip(rows).for_each(
            |(of_row, &row)| {
                Interrupt::checkpoint();
                let cells = self.extended(cells.row(row));
                let mut of_players = walked(&small, &groups[0], &cells, &players, vec![0.0; count]);
                of_players = walked(&medium, &groups[1], &cells, &players, of_players);
                of_players = walked(&large, &groups[2], &cells, &players, of_players);
                of_players = walked(&huge, &groups[3], &cells, &players, of_players);
                of_row.copy_from_slice(&of_players[..self.columns]);
                for (pair, value) in pairs.iter().zip(&of_players[self.columns..]) {
                    pair.iter().for_each(|&column| of_row[column] += value / 2.0);
                }
            },
        );
        Ok((start + means.iter().sum::<f64>(), values))
    }

    /// The player of each column that a split can name, and the two columns of each player after the cells' own.
    fn players(&self) -> (Vec<usize>, Vec<[usize; 2]>) {
        let mut pairs: Vec<[usize; 2]> = self
            .differences
            .iter()
            .map(|difference| [difference.first, difference.second])
            .collect();
        let mut players: Vec<usize> = (0..self.columns + pairs.len()).collect();
        for statistics in &self.statistics {
            let [first, second] = statistics.columns;
            let player = if first == second { first } else { self.columns + pairs.len() };
            pairs.extend((first != second).then_some(statistics.columns));
            players.extend(std::iter::repeat_n(player, 1 + self.start.len()));
        }
        (players, pairs)
    }
}

/// Adds one row's values in some `trees` to each player's `values`.
fn walked<const N: usize>(
    quadrature: &Quadrature<N>,
    trees: &[&ExplainedTree<'_>],
    cells: &[f64],
    players: &[usize],
    values: Vec<f64>,
) -> Vec<f64> {
    if trees.is_empty() {
        return values;
    }
    let factors = vec![Factor { unknown: 1.0, known: 1.0 }; values.len()];
    let mut walk = Walk { quadrature, cells: cells.to_vec(), players, factors, values };
    for tree in trees {
        walk.visit(tree, 0, &[1.0; N]);
    }
    walk.values
}
