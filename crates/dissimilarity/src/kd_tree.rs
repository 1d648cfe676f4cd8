//! Exact search in few dimensions, through nested boxes.

use steelyard_data::{Matrix, MatrixView};

use crate::Measure;
use crate::kernel::distance;
use crate::search::{Query, Search};

/// The most columns. With more, nearly every box is near every query.
const MOST_COLUMNS: usize = 10;
/// The most candidates in a leaf.
const LEAF: usize = 16;
/// With fewer queries, building takes longer than measuring every distance.
const FEWEST_QUERIES: usize = 512;
/// A tree pays from this many candidates, times 3 for each column: a box has 3^columns - 1 neighbours.
const FEWEST_CANDIDATES: usize = 32;
/// A branch with more candidates than this is built on another thread.
const PARALLEL: usize = 4096;
/// The candidates on which the column to split is chosen.
const SAMPLE: usize = 32;

/// A balanced tree. A branch holds a run of the candidates, and each child half of it.
pub(crate) struct KdTree<'a> {
    features: MatrixView<'a>,
    measure: Measure,
    candidates: Vec<usize>,
    /// The candidates' features, in that order.
    rows: Matrix,
    /// For each node, its least and then its greatest value in each column. A node is followed by
    /// all of its first child's, and then its second's.
    boxes: Vec<f64>,
    /// For each node, the value that parts its children, and its column.
    splits: Vec<(f64, usize)>,
    height: u32,
}

/// A candidate, and its value in the column that is being split.
type Entry = (f64, usize);

#[derive(Clone, Copy)]
struct Node {
    number: usize,
    /// 0 for a leaf.
    height: u32,
    start: usize,
    end: usize,
}

impl Node {
    fn children(self) -> [Self; 2] {
        let (height, middle) = (self.height - 1, self.start.midpoint(self.end));
        [
            Self { number: self.number + 1, height, end: middle, ..self },
            Self { number: self.number + 1 + nodes(height), height, start: middle, ..self },
        ]
    }
}

/// The number of nodes in a branch.
fn nodes(height: u32) -> usize {
    (2 << height) - 1
}

impl<'a> KdTree<'a> {
    /// `None` where a tree would not pay.
    pub(crate) fn new(
        features: MatrixView<'a>,
        measure: Measure,
        search: &Search<'_>,
    ) -> Option<Self> {
        let (width, count) = (features.columns(), search.candidates.len());
        let pays = (1..=MOST_COLUMNS).contains(&width)
            && count >= FEWEST_CANDIDATES * 3_usize.pow(width as u32)
            && search.queries.len() >= FEWEST_QUERIES;
        // A box bounds a sum of gaps, but not its share of the rows' totals.
        if !pays || measure.needs_abundances() {
            return None;
        }
        let height = count.div_ceil(LEAF).next_power_of_two().ilog2();
        let mut entries: Vec<Entry> =
            search.candidates.iter().map(|&object| (0.0, object)).collect();
        let mut boxes = vec![0.0; nodes(height) * 2 * width];
        let mut splits = vec![(0.0, 0); nodes(height)];
        build(features, &mut entries, &mut boxes, &mut splits);
        let candidates: Vec<usize> = entries.into_iter().map(|(_, object)| object).collect();
        Some(Self {
            features,
            measure,
            rows: features.select(&candidates),
            candidates,
            boxes,
            splits,
            height,
        })
    }

    pub(crate) fn answer(&self, query: &mut Query<'_>) {
        let root = Node { number: 0, height: self.height, start: 0, end: self.candidates.len() };
        self.visit(root, self.features.row(query.object), query);
    }

    fn visit(&self, node: Node, point: &[f64], query: &mut Query<'_>) {
        if node.height == 0 {
            for place in node.start..node.end {
                query.offer(
                    self.candidates[place],
                    distance(self.measure, point, self.rows.row(place)),
                );
            }
            return;
        }
        let ([first, second], (value, column)) = (node.children(), self.splits[node.number]);
        let (near, far) = if point[column] < value { (first, second) } else { (second, first) };
        self.visit(near, point, query);
        // At an equal distance, a candidate may still win by the tie order.
        let to_split = distance(self.measure, &[point[column]], &[value]);
        if to_split <= query.bound()
            && !query.is_done()
            && self.distance_to_box(far, point) <= query.bound()
        {
            self.visit(far, point, query);
        }
    }

    /// Rounding never reverses an order, so no candidate in the box is measured as nearer.
    #[inline]
    fn distance_to_box(&self, node: Node, point: &[f64]) -> f64 {
        let width = point.len();
        let (least, most) = self.boxes[node.number * 2 * width..][..2 * width].split_at(width);
        let mut nearest = [0.0; MOST_COLUMNS];
        for (((nearest, &x), &least), &most) in nearest.iter_mut().zip(point).zip(least).zip(most) {
            let raised = if x < least { least } else { x };
            *nearest = if raised > most { most } else { raised };
        }
        distance(self.measure, point, &nearest[..width])
    }
}

/// Orders a branch's `entries`, and fills in its nodes' `boxes` and `splits`.
fn build(
    features: MatrixView<'_>,
    entries: &mut [Entry],
    boxes: &mut [f64],
    splits: &mut [(f64, usize)],
) {
    let width = features.columns();
    let (own, below) = boxes.split_at_mut(2 * width);
    let (least, most) = own.split_at_mut(width);
    least.fill(f64::INFINITY);
    most.fill(f64::NEG_INFINITY);
    let mut include = |point: &[f64]| {
        for ((least, most), &x) in least.iter_mut().zip(most.iter_mut()).zip(point) {
            (*least, *most) = (least.min(x), most.max(x));
        }
    };
    if splits.len() == 1 {
        entries.iter().for_each(|&(_, object)| include(features.row(object)));
        return;
    }
    let (column, count) = (widest_column(features, entries), entries.len());
    entries.iter_mut().for_each(|(value, object)| *value = features.row(*object)[column]);
    let (_, median, _) = entries.select_nth_unstable_by(count / 2, |a, b| a.0.total_cmp(&b.0));
    splits[0] = (median.0, column);
    let middle = splits.len() / 2;
    let (first_splits, second_splits) = splits[1..].split_at_mut(middle);
    let (first, second) = entries.split_at_mut(count / 2);
    let (first_boxes, second_boxes) = below.split_at_mut(below.len() / 2);
    let mut build_first = || build(features, first, first_boxes, first_splits);
    let mut build_second = || build(features, second, second_boxes, second_splits);
    if count > PARALLEL {
        rayon::join(build_first, build_second);
    } else {
        build_first();
        build_second();
    }
    for child in [first_boxes, second_boxes] {
        child[..2 * width].chunks_exact(width).for_each(&mut include);
    }
}

/// By the mean deviation, since a few outliers, or the last of a tie, would decide the range.
fn widest_column(features: MatrixView<'_>, entries: &[Entry]) -> usize {
    let sample = || {
        entries.iter().step_by(entries.len().div_ceil(SAMPLE)).map(|entry| features.row(entry.1))
    };
    let deviation = |column: usize| {
        let mean = sample().map(|row| row[column]).sum::<f64>() / sample().len() as f64;
        sample().map(|row| (row[column] - mean).abs()).sum::<f64>()
    };
    let deviations = (0..features.columns()).map(|column| (deviation(column), column));
    deviations.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, column)| column)
}
