//! One tree with raw thresholds, as it is saved.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The child to which gaps go.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Side {
    /// The left one.
    #[serde(rename = "l")]
    Left,
    /// The right one.
    #[serde(rename = "r")]
    Right,
}

/// A node. A split ends with the place of its left child, and the right child is the next node.
///
/// The variants have no names in a saved model, which is mostly nodes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Node {
    /// The value.
    Leaf(f64),
    /// The column, the largest value that goes left, the side of gaps, and the left child.
    Threshold(u32, f64, Side, u32),
    /// The column, the ascending levels that go left, and the left child. All else goes right.
    Levels(u32, Box<[u32]>, u32),
}

impl Node {
    /// A leaf, rounded to nine decimals to keep saved models short.
    pub(crate) fn leaf(value: f64) -> Self {
        Self::Leaf((value * 1e9).round() / 1e9)
    }

    /// The column that a split reads.
    pub fn column(&self) -> Option<usize> {
        match *self {
            Self::Leaf(_) => None,
            Self::Threshold(column, ..) | Self::Levels(column, ..) => Some(column as usize),
        }
    }

    /// A split's left child.
    pub fn left(&self) -> Option<usize> {
        match *self {
            Self::Leaf(_) => None,
            Self::Threshold(.., left) | Self::Levels(.., left) => Some(left as usize),
        }
    }

    pub(crate) fn sends_left(&self, cells: &[f64]) -> bool {
        match self {
            Self::Leaf(_) => false,
            Self::Threshold(column, threshold, gaps, _) => {
                let cell = cells[*column as usize];
                cell <= *threshold || (cell.is_nan() && *gaps == Side::Left)
            }
            Self::Levels(column, levels, _) => level_of(cells[*column as usize])
                .is_some_and(|level| levels.binary_search(&level).is_ok()),
        }
    }

    /// A leaf's value.
    pub(crate) fn value(&self) -> Option<f64> {
        if let Self::Leaf(value) = *self { Some(value) } else { None }
    }
}

/// The level that a categorical cell stands for, if any.
pub(crate) fn level_of(cell: f64) -> Option<u32> {
    let level = cell as u32;
    (f64::from(level) == cell).then_some(level)
}

/// The nodes of a tree: the root first, and children after their parent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    /// While it is grown: for each node, the thousandths of its rows that go left. An ensemble keeps these apart.
    #[serde(skip)]
    pub(crate) left_shares: Vec<u16>,
}

impl Tree {
    /// Checks that every row of `columns` cells reaches a leaf.
    pub(crate) fn check(&self, columns: usize) -> Result<(), Error> {
        if self.nodes.is_empty() {
            return Err(Error::Damaged("a tree is empty"));
        }
        let mut has_parent = vec![false; self.nodes.len()];
        for (place, node) in self.nodes.iter().enumerate() {
            let (column, left) = match *node {
                Node::Leaf(_) => continue,
                Node::Levels(_, ref levels, _) if !levels.is_sorted() => {
                    return Err(Error::Damaged("a split's levels are out of order"));
                }
                Node::Threshold(column, _, _, left) | Node::Levels(column, _, left) => {
                    (column, left)
                }
            };
            if column as usize >= columns {
                return Err(Error::Damaged("a split names a column that does not exist"));
            }
            if !(place + 1..self.nodes.len() - 1).contains(&(left as usize)) {
                return Err(Error::Damaged("a split's children do not follow it"));
            }
            if has_parent[left as usize..][..2].iter_mut().any(|has| std::mem::replace(has, true)) {
                return Err(Error::Damaged("two splits share a child"));
            }
        }
        Ok(())
    }
}
