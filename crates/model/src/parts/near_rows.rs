//! The remembered rows that can matter to one new row, found without measuring them all.

use std::sync::OnceLock;

use steelyard_data::MatrixView;
use steelyard_discriminant::Knn;
use steelyard_dissimilarity::{Dissimilarities, FewNewPoints, Measure, TieOrder};

use super::saved_rows::{Rows, SavedRows};

/// In more columns than this, the first one rules out too few rows.
const MOST_COLUMNS: usize = 3;
/// Fewer rows than this are as quickly measured.
const FEWEST_ROWS: usize = 500;

/// Each class's rows in the order of their first column, with that value. It is made at first need.
#[derive(Debug, Clone, Default)]
pub struct RowOrder(OnceLock<[Vec<(f64, usize)>; 2]>);

/// It follows from the rows, so it tells no two models apart.
impl PartialEq for RowOrder {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl RowOrder {
    /// What `knn` gives an encoded `row` among all the `saved` ones; `None` where this way does not apply.
    pub(super) fn score(
        &self,
        knn: &Knn,
        saved: &SavedRows,
        tie_ranks: &[usize],
        row: &[f64],
    ) -> Option<f64> {
        let Rows::Dense(rows) = &saved.rows else { return None };
        let applies =
            matches!(saved.measure, Measure::Euclidean | Measure::Manhattan | Measure::Chebyshev)
                && (1..=MOST_COLUMNS).contains(&rows.columns())
                && rows.rows() >= FEWEST_ROWS
                && tie_ranks.len() == rows.rows()
                && knn.last_object() < Some(rows.rows());
        let new = MatrixView::new(row, 1, row.len()).ok().filter(|_| applies)?;
        let all = FewNewPoints::new(rows.view(), new, saved.measure).ok()??;
        let in_order = |objects: &[usize]| {
            let mut order =
                Vec::from_iter(objects.iter().map(|&object| (rows.row(object)[0], object)));
            order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            order
        };
        let classes = self.0.get_or_init(|| knn.classes().map(in_order));
        let near = |class: &Vec<(f64, usize)>| {
            nearest(class, row[0], knn.majority(), |object| all.between(rows.rows(), object))
        };
        let mut objects: Vec<usize> = classes.iter().flat_map(near).collect();
        objects.sort_unstable();
        objects.dedup();

        let near_rows = rows.view().select(&objects);
        let source = FewNewPoints::new(near_rows.view(), new, saved.measure).ok()??;
        let ties = TieOrder::from_ranks(
            objects.iter().map(|&object| tie_ranks[object]).chain([0]).collect(),
        );
        knn.among(&objects).scores(&source, &ties, &[objects.len()]).ok()?.pop()
    }
}

/// Some of the objects in `order`, among them the `count` nearest to a row whose first cell is `first`, and
/// all that tie with those.
fn nearest(
    order: &[(f64, usize)],
    first: f64,
    count: usize,
    distance: impl Fn(usize) -> f64,
) -> Vec<usize> {
    let (below, above) = order.split_at(order.partition_point(|&(cell, _)| cell < first));
    let mut sides =
        [Box::new(below.iter().rev()) as Box<dyn Iterator<Item = _>>, Box::new(above.iter())]
            .map(Iterator::peekable);
    let (mut found, mut least): (Vec<usize>, Vec<f64>) = (Vec::new(), Vec::new());
    for turn in 0.. {
        let bound =
            count.checked_sub(1).and_then(|last| least.get(last)).copied().unwrap_or(f64::INFINITY);
        // No distance is less than the gap in one column, but for rounding and underflow.
        let is_within =
            |&&(cell, _): &&(f64, usize)| (cell - first).abs() <= bound * (1.0 + 1e-9) + 1e-150;
        let next =
            sides[turn % 2].next_if(is_within).or_else(|| sides[1 - turn % 2].next_if(is_within));
        let Some(&(_, object)) = next else { break };
        let away = distance(object);
        if away <= bound {
            found.push(object);
            least.insert(least.partition_point(|&other| other < away), away);
            least.truncate(count);
        }
    }
    found
}
