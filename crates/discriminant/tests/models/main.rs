//! The models against R, scikit-learn, hand cases and their own mathematics.

mod cases;
mod classes;
mod properties;
mod references;
mod shapes;
mod tuning;

use steelyard_discriminant::linalg::Matrix;
use steelyard_discriminant::{Classifier, Error, Training};

/// Rows of which the first `positives` are positive.
#[derive(Debug, Clone)]
struct Data {
    x: Matrix,
    rows: Vec<usize>,
    positives: usize,
}

impl Data {
    fn new(x: Matrix, positives: usize) -> Self {
        Self { rows: (0..x.rows()).collect(), x, positives }
    }

    fn training(&self) -> Training<'_> {
        Training::of(self.x.view(), &self.rows[..self.positives], &self.rows[self.positives..])
            .unwrap()
    }

    fn scores(&self, model: Result<Classifier, Error>) -> Vec<f64> {
        model.unwrap().scores(self.x.view(), &self.rows).unwrap()
    }
}

fn probabilities(log_odds: Vec<f64>) -> Vec<f64> {
    log_odds.into_iter().map(|odds| 1.0 / (1.0 + (-odds).exp())).collect()
}

/// The default of a parameter type, changed.
fn with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut parameters = T::default();
    change(&mut parameters);
    parameters
}
