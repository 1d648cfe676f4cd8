//! Reading the tree that was grown last.

use super::{Grower, Growing, is_up_to, mark};
use crate::bins::{Code, Column};
use crate::split::Test;
use crate::tree::{Node, Tree};

impl Grower<'_> {
    /// The last tree with raw thresholds. `value` turns a leaf's gradient and hessian into its value.
    pub(crate) fn tree(&self, value: impl Fn(f64, f64) -> f64) -> Tree {
        let units = self.splitter.units;
        let own_value =
            |node: &Growing| value(units.gradient(node.total), units.hessian(node.total));
        let bounds = self.bounds(own_value);
        let finish = |(node, [low, high]): (&Growing, [f64; 2])| {
            let (Some(left), Some(split)) = (node.left, &node.split) else {
                return Node::leaf(own_value(node).clamp(low, high));
            };
            let (column, left) = (split.column as u32, left as u32);
            match (&split.test, &self.binned.bins.columns[split.column]) {
                (&Test::UpTo { last, gaps }, Column::Numeric(edges)) => {
                    let threshold = edges.get(usize::from(last) - 1).copied().unwrap_or(f64::MAX);
                    Node::Threshold(column, threshold, gaps, left)
                }
                (Test::Among(listed), Column::Categorical(levels)) => {
                    let codes = self.splitter.listed[listed.clone()].iter();
                    Node::Levels(
                        column,
                        codes.map(|&code| levels[usize::from(code) - 1]).collect(),
                        left,
                    )
                }
                _ => unreachable!("a test is made for its kind of column"),
            }
        };
        let left_share = |node: &Growing| {
            node.left.map_or(0, |left| {
                (1000 * units.rows(self.nodes[left].total) / units.rows(node.total).max(1))
                    .clamp(1, 999) as u16
            })
        };
        Tree {
            nodes: self.nodes.iter().zip(bounds).map(finish).collect(),
            left_shares: self.nodes.iter().map(left_share).collect(),
        }
    }

    /// The values that each node's leaves may have. Below a split on a monotone column, each side keeps to
    /// its own side of the mean of the two children's values.
    fn bounds(&self, value: impl Fn(&Growing) -> f64) -> Vec<[f64; 2]> {
        let mut bounds = vec![[f64::MIN, f64::MAX]; self.nodes.len()];
        for (parent, node) in
            self.nodes.iter().enumerate().filter(|_| !self.splitter.monotone.is_empty())
        {
            let (Some(left), Some(split)) = (node.left, &node.split) else { continue };
            let [low, high] = bounds[parent];
            let middle =
                value(&self.nodes[left]).midpoint(value(&self.nodes[left + 1])).clamp(low, high);
            [bounds[left], bounds[left + 1]] = match self.splitter.direction(split.column) {
                1.0 => [[low, middle], [middle, high]],
                -1.0 => [[middle, high], [low, middle]],
                _ => [[low, high]; 2],
            };
        }
        bounds
    }

    /// Writes the leaf of the last tree for the rows from `first` on, whether it grew on them or not.
    ///
    /// One vectorised pass for each split is faster than walking a small tree row by row.
    pub(crate) fn find_leaves(&self, first: usize, nodes: &mut [u16]) {
        nodes.fill(0);
        let mut is_listed = Vec::new();
        for (parent, node) in self.nodes.iter().enumerate() {
            let (Some(left), Some(split)) = (node.left, &node.split) else { continue };
            let (parent, left) = (parent as u16, left as u16);
            let (all, own);
            let codes = match self.binned.sparse() {
                Some(sparse) => {
                    own = sparse.of_column(split.column, first..first + nodes.len());
                    &own[..]
                }
                None => {
                    all = self.binned.codes(split.column);
                    &all[first..]
                }
            };
            match split.test {
                Test::UpTo { last, gaps } => {
                    descend(nodes, codes, parent, left, |code| is_up_to(code, last, gaps));
                }
                Test::Among(ref listed) => {
                    let bins = self.binned.bins.columns[split.column].bins();
                    let is_listed =
                        mark(&mut is_listed, bins, &self.splitter.listed[listed.clone()]);
                    descend(nodes, codes, parent, left, |code| is_listed[usize::from(code)]);
                }
            }
        }
    }
}

/// Moves the rows that are at `parent` to its child `left` or the one after.
fn descend(
    nodes: &mut [u16],
    codes: &[Code],
    parent: u16,
    left: u16,
    goes_left: impl Fn(Code) -> bool,
) {
    for (node, &code) in nodes.iter_mut().zip(codes) {
        let child = left.wrapping_add(u16::from(!goes_left(code)));
        *node = std::hint::select_unpredictable(*node == parent, child, *node);
    }
}
