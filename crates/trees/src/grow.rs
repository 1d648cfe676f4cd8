//! Growing: one tree, always splitting the leaf that gains most.

mod grown;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::bins::{Code, GAP};
use crate::histogram::Histograms;
use crate::partition::partition_on;
use crate::split::{Search, Split, Splitter, Test};
use crate::sums::Sums;
use crate::tree::Side;
use crate::{Binned, PARALLEL_ROWS};

/// How many columns are drawn at random, and when.
#[derive(Debug, Clone, Copy)]
pub(crate) enum ColumnDraw {
    /// Once for the tree, so a child's histogram can be its parent's less its sibling's.
    PerTree(usize),
    /// At each node, until this many are found in which its rows differ.
    PerNode(usize),
}

/// A node of the tree being grown.
struct Growing {
    /// Its places in [`Grower::rows`].
    rows: Range<usize>,
    total: Sums,
    /// The slot of its histogram.
    slot: usize,
    /// Its best split, whether made or not.
    split: Option<Split>,
    /// Its left child, once it is split. The right child is the next node.
    left: Option<usize>,
}

/// Grows tree after tree in the same buffers.
pub(crate) struct Grower<'a> {
    binned: &'a Binned,
    most_leaves: usize,
    draw: ColumnDraw,
    splitter: Splitter,
    histograms: Histograms<'a>,
    /// The columns that have more than one bin in use, with those drawn at the front.
    columns: Vec<usize>,
    /// The tree's rows, those of each node together.
    rows: Vec<u32>,
    /// Scratch space for the rows that go right.
    right_rows: Vec<u32>,
    /// Scratch space for whether each bin of a categorical column goes left.
    is_listed: Vec<bool>,
    nodes: Vec<Growing>,
    /// The leaves that can be split, by gain. Positive floats have the order of their bits.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
}

/// The columns in which the rows differ.
pub(crate) fn varying_columns(binned: &Binned) -> Vec<usize> {
    (0..binned.bins.columns.len()).filter(|&column| binned.varies(column)).collect()
}

impl<'a> Grower<'a> {
    pub(crate) fn new(
        binned: &'a Binned,
        columns: Vec<usize>,
        draw: ColumnDraw,
        most_leaves: usize,
        splitter: Splitter,
    ) -> Self {
        Self {
            binned,
            most_leaves,
            draw,
            splitter,
            histograms: Histograms::new(binned),
            columns,
            rows: Vec::new(),
            right_rows: vec![0; binned.rows],
            is_listed: Vec::new(),
            nodes: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    /// Grows a tree on `rows`. `sums` has an entry for every row of the binned matrix.
    pub(crate) fn grow(&mut self, rows: &[u32], sums: &[Sums], random: &mut Xoshiro256PlusPlus) {
        self.rows.clear();
        self.rows.extend_from_slice(rows);
        self.nodes.clear();
        self.queue.clear();
        self.splitter.listed.clear();
        // A tree must not depend on the order in which earlier trees left the columns.
        self.columns.sort_unstable();

        let total = match self.draw {
            ColumnDraw::PerTree(count) if count > 0 => {
                self.draw_columns(0..count, random);
                // Histograms are read faster in the order in which they are stored.
                self.columns[..count].sort_unstable();
                self.histograms.build(0, &self.columns[..count], rows, sums);
                self.histograms.total(0, self.columns[0])
            }
            _ => rows.iter().fold(Sums::default(), |total, &row| total + sums[row as usize]),
        };
        self.add_node(0..rows.len(), total);
        self.find_split(0, sums, random);

        for leaves in 2..=self.most_leaves {
            let Some((_, Reverse(parent))) = self.queue.pop() else { break };
            let children = self.divide(parent);
            if leaves < self.most_leaves && children.iter().any(|&child| self.can_split(child)) {
                self.derive_histograms(parent, children, sums);
                children.into_iter().for_each(|child| self.find_split(child, sums, random));
            }
        }
    }

    fn add_node(&mut self, rows: Range<usize>, total: Sums) -> usize {
        self.nodes.push(Growing { rows, total, slot: 0, split: None, left: None });
        self.nodes.len() - 1
    }

    /// Fills these places of the columns with a random choice of those from there on.
    fn draw_columns(&mut self, places: Range<usize>, random: &mut Xoshiro256PlusPlus) {
        for place in places {
            let drawn = random.random_range(place..self.columns.len());
            self.columns.swap(place, drawn);
        }
    }

    fn can_split(&self, node: usize) -> bool {
        let Growing { ref rows, total, .. } = self.nodes[node];
        let units = self.splitter.units;
        // A forest's node is pure when its share of the class is 0 or 1.
        let is_pure = matches!(self.draw, ColumnDraw::PerNode(_))
            && [0.0, units.hessian(total)].contains(&units.gradient(total));
        rows.len() >= 2 * self.splitter.rules.least_rows && !is_pure
    }

    /// Builds the smaller child's histogram, and turns the parent's into the larger child's.
    fn derive_histograms(&mut self, parent: usize, mut children: [usize; 2], sums: &[Sums]) {
        let ColumnDraw::PerTree(count) = self.draw else { return };
        children.sort_by_key(|&child| self.nodes[child].rows.len());
        let [smaller, larger] = children;
        let (parent_slot, new_slot) = (self.nodes[parent].slot, self.nodes.len() / 2);
        let rows = &self.rows[self.nodes[smaller].rows.clone()];
        self.histograms.build(new_slot, &self.columns[..count], rows, sums);
        self.histograms.subtract(parent_slot, new_slot, &self.columns[..count]);
        self.nodes[smaller].slot = new_slot;
        self.nodes[larger].slot = parent_slot;
    }

    /// Finds the best split of a leaf, and queues the leaf if it has one.
    fn find_split(&mut self, node: usize, sums: &[Sums], random: &mut Xoshiro256PlusPlus) {
        if !self.can_split(node) {
            return;
        }
        let Growing { total, slot, .. } = self.nodes[node];
        let mut search = self.splitter.search(total);
        match self.draw {
            ColumnDraw::PerTree(count) => _ = self.try_columns(&mut search, slot, 0..count, random),
            ColumnDraw::PerNode(count) => {
                let (mut drawn, mut varying) = (0, 0);
                while varying < count && drawn < self.columns.len() {
                    let places = drawn..self.columns.len().min(drawn + count - varying);
                    drawn = places.end;
                    self.draw_columns(places.clone(), random);
                    let rows = &self.rows[self.nodes[node].rows.clone()];
                    self.histograms.build(slot, &self.columns[places.clone()], rows, sums);
                    varying += self.try_columns(&mut search, slot, places, random);
                }
            }
        }
        self.nodes[node].split = self.splitter.finish(search);
        if let Some(split) = &self.nodes[node].split {
            self.queue.push((split.gain.to_bits(), Reverse(node)));
        }
    }

    /// Tries the columns at `places`, and counts those in which the node's rows differ.
    fn try_columns(
        &mut self,
        search: &mut Search,
        slot: usize,
        places: Range<usize>,
        random: &mut Xoshiro256PlusPlus,
    ) -> usize {
        let mut varying = 0;
        for &column in &self.columns[places] {
            let (kind, bins) =
                (&self.binned.bins.columns[column], self.histograms.bins(slot, column));
            varying += usize::from(self.splitter.try_column(search, column, kind, bins, random));
        }
        varying
    }

    /// Makes the split of a queued leaf, and gives its two children.
    fn divide(&mut self, parent: usize) -> [usize; 2] {
        let Growing { rows, total, split, .. } = &self.nodes[parent];
        let (places, total) = (rows.clone(), *total);
        let split = split.clone().expect("only leaves with a split are queued");
        let codes = &*self.binned.codes(split.column);
        let (rows, spare) = (&mut self.rows[places.clone()], &mut self.right_rows);
        let threads = if rows.len() < PARALLEL_ROWS { 1 } else { rayon::current_num_threads() };
        match split.test {
            Test::UpTo { last, gaps } => {
                partition_on(threads, rows, spare, move |row| is_up_to(codes[row], last, gaps));
            }
            Test::Among(listed) => {
                let bins = self.binned.bins.columns[split.column].bins();
                let is_listed = mark(&mut self.is_listed, bins, &self.splitter.listed[listed]);
                partition_on(threads, rows, spare, move |row| is_listed[usize::from(codes[row])]);
            }
        }
        let middle = places.start + self.splitter.units.rows(split.left);
        let left = self.add_node(places.start..middle, split.left);
        let right = self.add_node(middle..places.end, total - split.left);
        self.nodes[parent].left = Some(left);
        [left, right]
    }
}

fn is_up_to(code: Code, last: Code, gaps: Side) -> bool {
    (code <= last) & ((code != GAP) | (gaps == Side::Left))
}

fn mark<'a>(is_listed: &'a mut Vec<bool>, bins: usize, listed: &[Code]) -> &'a [bool] {
    is_listed.clear();
    is_listed.resize(bins, false);
    listed.iter().for_each(|&code| is_listed[usize::from(code)] = true);
    is_listed
}
