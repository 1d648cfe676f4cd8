use serde::{Deserialize, Serialize};

use super::class_of_scores;
use crate::Undefined;

/// What it costs to predict each class for a row of each true class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<f64>>", into = "Vec<Vec<f64>>")]
pub struct Costs(Vec<Vec<f64>>);

impl TryFrom<Vec<Vec<f64>>> for Costs {
    type Error = Undefined;

    fn try_from(rows: Vec<Vec<f64>>) -> Result<Self, Undefined> {
        Self::new(rows)
    }
}

impl From<Costs> for Vec<Vec<f64>> {
    fn from(costs: Costs) -> Self {
        costs.0
    }
}

impl Costs {
    /// From a row for each true class, with an entry for each predicted one.
    ///
    /// # Errors
    /// If the rows are not square, or a cost is not from 0 to 1e12.
    pub fn new(rows: Vec<Vec<f64>>) -> Result<Self, Undefined> {
        if let Some(row) = rows.iter().find(|row| row.len() != rows.len()) {
            let (what, allowed) = ("the length of a row of costs", "the number of rows");
            return Err(Undefined::OutOfRange { what, allowed, value: row.len() as f64 });
        }
        if let Some(&value) = rows.iter().flatten().find(|cost| !(0.0..=1e12).contains(*cost)) {
            return Err(Undefined::OutOfRange { what: "a cost", allowed: "from 0 to 1e12", value });
        }
        Ok(Self(rows))
    }

    /// The number of classes.
    pub fn class_count(&self) -> usize {
        self.0.len()
    }

    /// One cost. Like indexing, it panics past the end.
    pub fn of(&self, truth: usize, predicted: usize) -> f64 {
        self.0[truth][predicted]
    }

    /// The cost of predicting a class, averaged over the true classes' `probabilities`.
    pub fn expected(&self, probabilities: &[f64], predicted: usize) -> f64 {
        self.0.iter().zip(probabilities).map(|(row, chance)| chance * row[predicted]).sum()
    }

    /// The class of least expected cost; of equal ones, the first.
    pub fn cheapest(&self, probabilities: &[f64]) -> usize {
        let gains = (0..self.class_count()).map(|class| -self.expected(probabilities, class));
        class_of_scores(&Vec::from_iter(gains), &vec![0.0; self.class_count()])
    }
}
