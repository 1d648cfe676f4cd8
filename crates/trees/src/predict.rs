//! Predicting: a block of rows in, the values of their leaves out.

use std::ops::Range;

use crate::difference::Difference;
use crate::partition::partition;
use crate::tree::{Node, Side, Tree, level_of};

/// Rows that go through each tree together, which is faster than one by one.
pub(crate) struct Block<'a> {
    rows: Vec<&'a [f64]>,
    /// The columns that are numbered after the rows' own.
    differences: &'a [Difference],
    /// Places in `rows`, those at each node together.
    order: Vec<u32>,
    spare: Vec<u32>,
    /// The nodes still to visit, each with its part of `order`.
    pending: Vec<(usize, Range<usize>)>,
}

impl<'a> Block<'a> {
    pub(crate) fn new(rows: Vec<&'a [f64]>, differences: &'a [Difference]) -> Self {
        let order: Vec<u32> = (0..rows.len() as u32).collect();
        Self { rows, differences, spare: order.clone(), order, pending: Vec::new() }
    }

    /// Calls `reached` with the place of each row and the value of its leaf.
    pub(crate) fn visit(&mut self, tree: &Tree, mut reached: impl FnMut(usize, f64)) {
        self.pending.push((0, 0..self.rows.len()));
        while let Some((node, part)) = self.pending.pop() {
            if part.is_empty() {
                continue;
            }
            let (middle, left) = match tree.nodes[node] {
                Node::Leaf(value) => {
                    self.order[part].iter().for_each(|&place| reached(place as usize, value));
                    continue;
                }
                Node::Threshold(column, threshold, Side::Right, left) => {
                    (self.divide(&part, column, |cell| cell <= threshold), left)
                }
                Node::Threshold(column, threshold, Side::Left, left) => {
                    (self.divide(&part, column, |cell| (cell <= threshold) | cell.is_nan()), left)
                }
                Node::Levels(column, ref levels, left) => {
                    let is_listed = |level| levels.binary_search(&level).is_ok();
                    (self.divide(&part, column, |cell| level_of(cell).is_some_and(is_listed)), left)
                }
            };
            self.pending.push((left as usize, part.start..middle));
            self.pending.push((left as usize + 1, middle..part.end));
        }
    }

    /// Partitions a part of the order, and gives the place where its right side starts.
    fn divide(
        &mut self,
        part: &Range<usize>,
        column: u32,
        goes_left: impl Fn(f64) -> bool,
    ) -> usize {
        let (column, rows) = (column as usize, self.rows.as_slice());
        let (order, spare) = (&mut self.order[part.clone()], &mut self.spare);
        let lefts = match column.checked_sub(rows[0].len()) {
            None => partition(order, spare, move |place| goes_left(rows[place][column])),
            Some(extra) => {
                let difference = self.differences[extra];
                partition(order, spare, move |place| goes_left(difference.of(rows[place])))
            }
        };
        part.start + lefts
    }
}
