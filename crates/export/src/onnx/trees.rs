//! Trees as the operator `TreeEnsembleRegressor`.

use steelyard_trees::{Node, Side};

use super::proto::{Attribute, Graph};

/// The operator gives single precision, so it gives this many small partial sums, which are added in double.
const PARTIAL_SUMS: usize = 64;

/// A node as the operator takes it.
struct Entry {
    tree: usize,
    id: usize,
    mode: &'static str,
    column: u32,
    value: f64,
    gaps_pass: bool,
    /// Where a row goes if it passes the test, and if it fails.
    children: [usize; 2],
}

/// A split on levels becomes a chain of tests for equality, whose further links are numbered after the nodes.
fn entries(tree: usize, nodes: &[Node]) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut links = Vec::new();
    for (id, node) in nodes.iter().enumerate() {
        let entry = Entry {
            tree,
            id,
            mode: "LEAF",
            column: 0,
            value: 0.0,
            gaps_pass: false,
            children: [0; 2],
        };
        let left = node.left().unwrap_or(0);
        match *node {
            Node::Leaf(value) => entries.push(Entry { value, ..entry }),
            Node::Threshold(column, value, gaps, _) => {
                entries.push(Entry {
                    mode: "BRANCH_LEQ",
                    column,
                    value,
                    gaps_pass: gaps == Side::Left,
                    children: [left, left + 1],
                    ..entry
                });
            }
            Node::Levels(column, ref levels, _) => {
                let first_link = nodes.len() + links.len();
                for (index, &level) in levels.iter().enumerate() {
                    let next =
                        if index + 1 == levels.len() { left + 1 } else { first_link + index };
                    let test = Entry {
                        mode: "BRANCH_EQ",
                        column,
                        value: level.into(),
                        children: [left, next],
                        ..entry
                    };
                    if index == 0 {
                        entries.push(test)
                    } else {
                        links.push(Entry { id: first_link + index - 1, ..test })
                    }
                }
            }
        }
    }
    entries.extend(links);
    entries
}

impl Graph {
    /// The sum of `trees` on rows of the columns that they read.
    pub(super) fn trees(&mut self, rows: &str, trees: &[Vec<Node>]) -> String {
        let all: Vec<Entry> =
            trees.iter().enumerate().flat_map(|(tree, nodes)| entries(tree, nodes)).collect();
        let leaves: Vec<&Entry> = all.iter().filter(|entry| entry.mode == "LEAF").collect();
        let of_nodes = |name: &str, field: fn(&Entry) -> usize| {
            Attribute::integers(name, all.iter().map(|entry| field(entry) as i64).collect())
        };
        let of_leaves = |name: &str, field: fn(&Entry) -> usize| {
            Attribute::integers(name, leaves.iter().map(|entry| field(entry) as i64).collect())
        };
        let attributes = vec![
            Attribute::integer("n_targets", PARTIAL_SUMS.min(trees.len()) as i64),
            of_nodes("nodes_treeids", |entry| entry.tree),
            of_nodes("nodes_nodeids", |entry| entry.id),
            of_nodes("nodes_featureids", |entry| entry.column as usize),
            of_nodes("nodes_truenodeids", |entry| entry.children[0]),
            of_nodes("nodes_falsenodeids", |entry| entry.children[1]),
            of_nodes("nodes_missing_value_tracks_true", |entry| entry.gaps_pass.into()),
            Attribute::texts(
                "nodes_modes",
                all.iter().map(|entry| entry.mode.to_owned()).collect(),
            ),
            Attribute::doubles(
                "nodes_values_as_tensor",
                all.iter().map(|entry| entry.value).collect(),
            ),
            of_leaves("target_treeids", |entry| entry.tree),
            of_leaves("target_nodeids", |entry| entry.id),
            of_leaves("target_ids", |entry| entry.tree % PARTIAL_SUMS),
            Attribute::doubles(
                "target_weights_as_tensor",
                leaves.iter().map(|entry| entry.value).collect(),
            ),
        ];
        let sums = self.call_with("TreeEnsembleRegressor", &[rows], attributes);
        let sums = self.as_double(&sums);
        self.summed(&sums)
    }
}
