use super::{Costs, check_codes};
use crate::Undefined;
use crate::input::check_weights;

/// The weight of the rows of each true class that were predicted as each class.
///
/// Means over classes take those that have rows.
///
/// ```
/// use steelyard_metrics::ClassConfusion;
///
/// let confusion = ClassConfusion::of(&[0, 1, 1, 2, 2, 2], &[0, 1, 2, 2, 2, 2], 3, None)?;
/// assert_eq!(confusion.recall(1)?, 0.5);
/// assert_eq!(confusion.balanced_accuracy()?, 2.5 / 3.0);
/// # Ok::<(), steelyard_metrics::Undefined>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct ClassConfusion {
    cells: Vec<Vec<f64>>,
    /// The sums of the rows, and of the columns.
    actual: Vec<f64>,
    predicted: Vec<f64>,
}

impl ClassConfusion {
    /// No rows yet, of so many classes.
    pub fn empty(count: usize) -> Self {
        let zeros = vec![0.0; count];
        Self { cells: vec![zeros.clone(); count], actual: zeros.clone(), predicted: zeros }
    }

    /// Counts rows by their true and their predicted class, of `count` classes.
    ///
    /// # Errors
    /// If the lengths differ, a code is out of range, or a weight is negative.
    pub fn of(
        truth: &[usize],
        predicted: &[usize],
        count: usize,
        weights: Option<&[f64]>,
    ) -> Result<Self, Undefined> {
        if truth.len() != predicted.len() {
            return Err(Undefined::Length { scores: predicted.len(), labels: truth.len() });
        }
        check_codes(truth, count)?;
        check_codes(predicted, count)?;
        check_weights(weights, truth.len())?;
        let mut confusion = Self::empty(count);
        for row in 0..truth.len() {
            confusion.add(truth[row], predicted[row], weights.map_or(1.0, |weights| weights[row]));
        }
        Ok(confusion)
    }

    /// Adds some weight to a cell. Like indexing, it panics past the end.
    pub fn add(&mut self, truth: usize, predicted: usize, weight: f64) {
        self.cells[truth][predicted] += weight;
        self.actual[truth] += weight;
        self.predicted[predicted] += weight;
    }

    /// A row for each true class, with an entry for each predicted one.
    pub fn cells(&self) -> &[Vec<f64>] {
        &self.cells
    }

    /// The weight of each true class.
    pub fn class_weights(&self) -> &[f64] {
        &self.actual
    }

    fn total(&self) -> Result<f64, Undefined> {
        Some(self.actual.iter().sum()).filter(|&total| total > 0.0).ok_or(Undefined::NoRows)
    }

    fn hits(&self) -> f64 {
        self.cells.iter().enumerate().map(|(class, row)| row[class]).sum()
    }

    fn has_rows(&self, class: usize) -> bool {
        self.actual.get(class).is_some_and(|&weight| weight > 0.0)
    }

    /// The share of a class's rows that are predicted as it.
    ///
    /// # Errors
    /// If it has no rows.
    pub fn recall(&self, class: usize) -> Result<f64, Undefined> {
        let share = || self.cells[class][class] / self.actual[class];
        self.has_rows(class).then(share).ok_or(Undefined::NoPositives)
    }

    /// The share of the rows that are predicted as a class that are of it.
    ///
    /// # Errors
    /// If none is predicted as it.
    pub fn precision(&self, class: usize) -> Result<f64, Undefined> {
        let predicted = self.predicted.get(class).filter(|&&weight| weight > 0.0);
        Ok(self.cells[class][class] / predicted.ok_or(Undefined::NoPredictedPositives)?)
    }

    /// The harmonic mean of a class's recall and precision; 0 if it is never predicted.
    ///
    /// # Errors
    /// If it has no rows.
    pub fn f1_of(&self, class: usize) -> Result<f64, Undefined> {
        let f1 = || 2.0 * self.cells[class][class] / (self.actual[class] + self.predicted[class]);
        self.has_rows(class).then(f1).ok_or(Undefined::NoPositives)
    }

    fn mean(&self, of_class: impl Fn(usize) -> Result<f64, Undefined>) -> Result<f64, Undefined> {
        let values = (0..self.cells.len()).flat_map(of_class);
        let (sum, count) =
            values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        if count > 0.0 { Ok(sum / count) } else { Err(Undefined::NoRows) }
    }

    /// The mean recall.
    ///
    /// # Errors
    /// If there are no rows.
    pub fn balanced_accuracy(&self) -> Result<f64, Undefined> {
        self.mean(|class| self.recall(class))
    }

    /// The geometric mean of the recalls.
    ///
    /// # Errors
    /// If there are no rows.
    pub fn gmean(&self) -> Result<f64, Undefined> {
        self.mean(|class| self.recall(class).map(f64::ln)).map(f64::exp)
    }

    /// The mean of the classes' F1.
    ///
    /// # Errors
    /// If there are no rows.
    pub fn f1(&self) -> Result<f64, Undefined> {
        self.mean(|class| self.f1_of(class))
    }

    /// The share of wrong predictions.
    ///
    /// # Errors
    /// If there are no rows.
    pub fn error(&self) -> Result<f64, Undefined> {
        Ok((self.total()? - self.hits()) / self.total()?)
    }

    /// Matthews' correlation: (c s − Σ pₖtₖ) / √((s² − Σ pₖ²)(s² − Σ tₖ²)), where s is the weight
    /// of all rows, c of the right ones, tₖ of class k and pₖ of those predicted as k.
    ///
    /// # Errors
    /// If all rows are of one class, or are predicted as one.
    pub fn mcc(&self) -> Result<f64, Undefined> {
        let total = self.total()?;
        let product = |a: &[f64], b: &[f64]| {
            a.iter().zip(b).map(|(a, b)| (a / total) * (b / total)).sum::<f64>()
        };
        let spreads = [&self.actual, &self.predicted].map(|sums| 1.0 - product(sums, sums));
        if spreads.iter().any(|&spread| spread < 1e-14) {
            return Err(Undefined::OneClass);
        }
        let agreement = self.hits() / total - product(&self.actual, &self.predicted);
        Ok(agreement / (spreads[0] * spreads[1]).sqrt())
    }

    /// The mean cost of a row.
    ///
    /// # Errors
    /// If there are no rows, or the costs are of another number of classes.
    pub fn cost(&self, costs: &Costs) -> Result<f64, Undefined> {
        self.check_costs(costs)?;
        let of_class = |(truth, row): (usize, &Vec<f64>)| -> f64 {
            row.iter()
                .enumerate()
                .map(|(predicted, weight)| weight * costs.of(truth, predicted))
                .sum()
        };
        Ok(self.cells.iter().enumerate().map(of_class).sum::<f64>() / self.total()?)
    }

    pub(super) fn check_costs(&self, costs: &Costs) -> Result<(), Undefined> {
        if costs.class_count() == self.cells.len() {
            return Ok(());
        }
        let (what, allowed) = ("the number of rows of costs", "that of the classes");
        Err(Undefined::OutOfRange { what, allowed, value: costs.class_count() as f64 })
    }
}
