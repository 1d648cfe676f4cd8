use crate::cut::between;
use crate::input::{Classes, check_weights};
use crate::{Undefined, WeightedConfusion};

/// The decisions at every cut of some scores, from flagging no row to flagging all.
///
/// ```
/// use steelyard_metrics::OperatingCurve;
///
/// let (scores, positive) = ([4.0, 3.0, 2.0, 1.0], [true, false, true, false]);
/// let curve = OperatingCurve::new(&scores, &positive, Some(&[1.0, 1.0, 3.0, 1.0]))?;
/// assert_eq!(curve.auc()?, 5.0 / 8.0);
/// assert_eq!(curve.at_cut(2.5).tpr()?, 0.25);
/// # Ok::<(), steelyard_metrics::Undefined>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct OperatingCurve {
    /// It starts with no row flagged, and has one more point for each distinct score.
    points: Vec<Point>,
}

/// The weight of the positives, and of the negatives, that score at least `score`.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Point {
    score: f64,
    hits: f64,
    false_alarms: f64,
}

const ORIGIN: Point = Point { score: f64::INFINITY, hits: 0.0, false_alarms: 0.0 };

impl OperatingCurve {
    /// The curve of some rows. A weight counts as that many copies of its row.
    ///
    /// # Errors
    /// If there are no rows, a score is NaN, a weight is negative, or the lengths differ.
    pub fn new(
        scores: &[f64],
        positive: &[bool],
        weights: Option<&[f64]>,
    ) -> Result<Self, Undefined> {
        Classes::checked(scores, positive)?;
        check_weights(weights, scores.len())?;
        let row = |row: usize| (scores[row], positive[row], weights.map_or(1.0, |all| all[row]));
        let mut rows: Vec<(f64, bool, f64)> = (0..scores.len()).map(row).collect();
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        let steps = rows.chunk_by(|a, b| a.0 == b.0).map(|tied| {
            let of_class = |class| tied.iter().filter(|row| row.1 == class).map(|row| row.2).sum();
            (tied[0].0, of_class(true), of_class(false))
        });
        Ok(Self::from_steps(steps))
    }

    /// The curve of falling scores, each with the weight of its positives and of its negatives.
    pub fn from_steps(steps: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let steps = steps.into_iter();
        let mut points = Vec::with_capacity(steps.size_hint().0 + 1);
        let mut last = ORIGIN;
        points.push(last);
        for (score, positives, negatives) in steps.filter(|step| step.1 + step.2 > 0.0) {
            let (hits, false_alarms) = (last.hits + positives, last.false_alarms + negatives);
            last = Point { score, hits, false_alarms };
            points.push(last);
        }
        Self { points }
    }

    fn end(&self) -> Point {
        self.points[self.points.len() - 1]
    }

    fn with_both_classes(&self) -> Result<Point, Undefined> {
        match self.end() {
            Point { hits: 0.0, .. } => Err(Undefined::NoPositives),
            Point { false_alarms: 0.0, .. } => Err(Undefined::NoNegatives),
            end => Ok(end),
        }
    }

    fn decisions(&self, hits: f64, false_alarms: f64) -> WeightedConfusion {
        WeightedConfusion {
            true_positives: hits,
            false_positives: false_alarms,
            true_negatives: self.end().false_alarms - false_alarms,
            false_negatives: self.end().hits - hits,
        }
    }

    /// The same curve in a population whose share of positives is `prevalence`.
    ///
    /// # Errors
    /// If a class is empty.
    pub fn at_prevalence(&self, prevalence: f64) -> Result<Self, Undefined> {
        let end = self.with_both_classes()?;
        let moved = |point: &Point| Point {
            score: point.score,
            hits: prevalence * (point.hits / end.hits),
            false_alarms: (1.0 - prevalence) * (point.false_alarms / end.false_alarms),
        };
        Ok(Self { points: self.points.iter().map(moved).collect() })
    }

    /// The area under the ROC curve, as [`auc`](crate::auc) has it.
    ///
    /// # Errors
    /// If a class is empty.
    pub fn auc(&self) -> Result<f64, Undefined> {
        let end = self.with_both_classes()?;
        let trapezium = |pair: &[Point]| {
            (pair[1].false_alarms - pair[0].false_alarms) * (pair[0].hits + pair[1].hits) / 2.0
        };
        Ok(self.points.windows(2).map(trapezium).sum::<f64>() / (end.hits * end.false_alarms))
    }

    /// As [`average_precision`](crate::average_precision) has it.
    ///
    /// # Errors
    /// If there are no positives.
    pub fn average_precision(&self) -> Result<f64, Undefined> {
        let step = |pair: &[Point]| {
            (pair[1].hits - pair[0].hits) * pair[1].hits / (pair[1].hits + pair[1].false_alarms)
        };
        match self.end().hits {
            0.0 => Err(Undefined::NoPositives),
            positives => Ok(self.points.windows(2).map(step).sum::<f64>() / positives),
        }
    }

    /// The decisions of predicting positive when `score >= cut`.
    pub fn at_cut(&self, cut: f64) -> WeightedConfusion {
        let reached = self.points[1..].partition_point(|point| point.score >= cut);
        self.decisions(self.points[reached].hits, self.points[reached].false_alarms)
    }

    /// Each cut with its decisions, highest first. A cut lies midway between two scores; the first
    /// is `f64::MAX`, for no row, and the last `f64::MIN`, for all.
    pub fn cuts(&self) -> impl Iterator<Item = (f64, WeightedConfusion)> {
        self.points.iter().enumerate().map(|(place, point)| {
            let cut = match self.points.get(place + 1) {
                _ if place == 0 => f64::MAX,
                Some(lower) => between(lower.score, point.score),
                None => f64::MIN,
            };
            (cut, self.decisions(point.hits, point.false_alarms))
        })
    }

    /// The decisions that catch exactly this share of the positives. Between two cuts, they are
    /// those of choosing one or the other at random.
    ///
    /// # Errors
    /// If a class is empty.
    pub fn at_recall(&self, recall: f64) -> Result<WeightedConfusion, Undefined> {
        let wanted = recall * self.with_both_classes()?.hits;
        Ok(self.where_it_reaches(wanted, |point| point.hits))
    }

    /// The decisions that flag exactly this share of the rows, found as for
    /// [`at_recall`](Self::at_recall).
    ///
    /// # Errors
    /// If a class is empty.
    pub fn at_share_flagged(&self, share: f64) -> Result<WeightedConfusion, Undefined> {
        let flagged = |point: &Point| point.hits + point.false_alarms;
        Ok(self.where_it_reaches(share * flagged(&self.with_both_classes()?), flagged))
    }

    fn where_it_reaches(&self, wanted: f64, amount: impl Fn(&Point) -> f64) -> WeightedConfusion {
        // Rounding must not carry a whole number of rows over to the next step.
        let place = self.points.partition_point(|point| amount(point) < wanted * (1.0 - 1e-12));
        let place = place.clamp(1, self.points.len() - 1);
        let (before, after) = (self.points[place - 1], self.points[place]);
        let step = amount(&after) - amount(&before);
        let part =
            if step > 0.0 { ((wanted - amount(&before)) / step).clamp(0.0, 1.0) } else { 0.0 };
        self.decisions(
            before.hits + part * (after.hits - before.hits),
            before.false_alarms + part * (after.false_alarms - before.false_alarms),
        )
    }

    /// The highest recall of any cut that has this precision or more; 0 if there is none.
    ///
    /// # Errors
    /// If a class is empty.
    pub fn recall_at_precision(&self, precision: f64) -> Result<f64, Undefined> {
        let positives = self.with_both_classes()?.hits;
        let is_precise = |point: &&Point| {
            point.hits >= precision * (point.hits + point.false_alarms) * (1.0 - 1e-12)
        };
        Ok(self.points.iter().rev().find(is_precise).map_or(0.0, |point| point.hits / positives))
    }
}
