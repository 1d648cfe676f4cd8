//! One run of forward selection, by orthogonal updates.
//!
//! Each chosen column is made orthogonal to the earlier ones, under the rows' weights. One pass over
//! the candidates then updates what each of them could add, so nothing is ever fitted again.

use steelyard_data::Interrupt;
use steelyard_linalg::dot;

use super::columns::Columns;

/// A column with less than this share of its squares left follows from the chosen ones.
const DEPENDENT: f64 = 1e-9;

/// A class's indicator, and how well the chosen columns fit it.
struct Target {
    /// What is left of it in each row.
    residuals: Vec<f64>,
    /// The weighted product of those with each column.
    products: Vec<f64>,
}

pub(super) struct Path<'m> {
    columns: &'m Columns,
    /// They sum to 1. A row of weight 0 is predicted, but not fitted.
    weights: Vec<f64>,
    centre: Vec<f64>,
    /// For each column, the weighted squares that the chosen ones do not explain,
    unexplained: Vec<f64>,
    /// and the least of those with which it may be chosen.
    floors: Vec<f64>,
    /// The chosen columns, made orthonormal.
    basis: Vec<Vec<f64>>,
    targets: Vec<Target>,
}

impl<'m> Path<'m> {
    /// Each of `targets` has a value for each row.
    pub(super) fn new(columns: &'m Columns, weights: Vec<f64>, targets: Vec<Vec<f64>>) -> Self {
        let (centre, mut unexplained) = (columns.products(&weights), columns.squares(&weights));
        let floors = unexplained.iter().map(|squares| DEPENDENT * squares).collect();
        subtract_squares(&mut unexplained, &centre);
        let mut path = Self {
            columns,
            weights,
            centre,
            unexplained,
            floors,
            basis: Vec::new(),
            targets: Vec::new(),
        };
        for mut residuals in targets {
            let mean = dot(&path.weights, &residuals);
            residuals.iter_mut().for_each(|value| *value -= mean);
            path.targets
                .push(Target { products: path.products_with_columns(&residuals), residuals });
        }
        path
    }

    /// Keeps a column from being chosen.
    pub(super) fn exclude(&mut self, column: usize) {
        self.floors[column] = f64::INFINITY;
    }

    /// Adds the column that most lowers the error, and of equals that of least rank. `None` once
    /// every column follows from the chosen ones.
    pub(super) fn add_best(&mut self, ranks: &[usize]) -> Option<usize> {
        Interrupt::checkpoint();
        let open =
            (0..self.floors.len()).filter(|&column| self.unexplained[column] > self.floors[column]);
        let gains = open.map(|column| (column, self.gain(column)));
        let (best, _) =
            gains.max_by(|a, b| a.1.total_cmp(&b.1).then(ranks[b.0].cmp(&ranks[a.0])))?;

        let direction = self.orthonormalised(best);
        let along_direction = self.products_with_columns(&direction);
        subtract_squares(&mut self.unexplained, &along_direction);
        for target in &mut self.targets {
            let slope = weighted_product(&self.weights, &target.residuals, &direction);
            subtract(&mut target.residuals, slope, &direction);
            subtract(&mut target.products, slope, &along_direction);
        }
        self.basis.push(direction);
        self.exclude(best);
        Some(best)
    }

    /// What the present fit leaves of one target in one row.
    pub(super) fn residual(&self, target: usize, row: usize) -> f64 {
        self.targets[target].residuals[row]
    }

    /// How much a column would lower the weighted squared error.
    fn gain(&self, column: usize) -> f64 {
        let squares: f64 = self.targets.iter().map(|target| target.products[column].powi(2)).sum();
        squares / self.unexplained[column]
    }

    fn orthonormalised(&self, column: usize) -> Vec<f64> {
        let centred = |row: usize| self.columns.get(row, column) - self.centre[column];
        let mut direction: Vec<f64> = (0..self.weights.len()).map(centred).collect();
        // Columns of distances are nearly collinear, and one round of Gram–Schmidt loses digits.
        for earlier in self.basis.iter().chain(&self.basis) {
            let overlap = weighted_product(&self.weights, &direction, earlier);
            subtract(&mut direction, overlap, earlier);
        }
        let length = weighted_product(&self.weights, &direction, &direction).sqrt();
        direction.iter_mut().for_each(|value| *value /= length);
        direction
    }

    fn products_with_columns(&self, values: &[f64]) -> Vec<f64> {
        let weighted: Vec<f64> =
            values.iter().zip(&self.weights).map(|(value, weight)| value * weight).collect();
        let mut products = self.columns.products(&weighted);
        subtract(&mut products, weighted.iter().sum(), &self.centre);
        products
    }
}

fn weighted_product(weights: &[f64], left: &[f64], right: &[f64]) -> f64 {
    weights.iter().zip(left).zip(right).map(|((weight, left), right)| weight * left * right).sum()
}

fn subtract(from: &mut [f64], times: f64, values: &[f64]) {
    from.iter_mut().zip(values).for_each(|(from, value)| *from -= times * value);
}

fn subtract_squares(from: &mut [f64], values: &[f64]) {
    from.iter_mut().zip(values).for_each(|(from, value)| *from -= value * value);
}
