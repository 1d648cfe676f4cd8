//! What an encoder learns of each column.

use steelyard_linalg::SparseMatrix;

use crate::Table;

/// The rows to learn from. A weight counts as that many copies of its row.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub(super) table: &'a Table<'a>,
    pub(super) indices: &'a [usize],
    /// One for each row of the table.
    pub(super) weights: Option<&'a [f64]>,
}

impl<'a> Rows<'a> {
    fn weight(self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    fn iter(self) -> impl Iterator<Item = (&'a [f64], f64)> {
        self.indices.iter().map(move |&row| (self.table.cells().row(row), self.weight(row)))
    }

    pub(super) fn columns_with_gaps(self) -> Vec<bool> {
        let mut has_gaps = vec![false; self.table.columns().len()];
        for &row in self.indices.iter().filter(|_| self.table.missing() > 0) {
            let mut note = |(column, cell): (usize, f64)| has_gaps[column] |= cell.is_nan();
            match self.table.sparse_cells() {
                Some(cells) => cells.row(row).for_each(&mut note),
                None => self.table.cells().row(row).iter().copied().enumerate().for_each(&mut note),
            }
        }
        has_gaps
    }

    /// The levels that occur in a column, and the place of the commonest among them.
    pub(super) fn seen_levels(self, column: usize, levels: &[String]) -> (Vec<String>, usize) {
        let mut counts = vec![0.0; levels.len()];
        for (cells, weight) in self.iter().filter(|(cells, _)| !cells[column].is_nan()) {
            counts[cells[column] as usize] += weight;
        }
        let seen: Vec<usize> = (0..levels.len()).filter(|&level| counts[level] > 0.0).collect();
        // Reversed, so that the first of equally common levels wins.
        let places = (0..seen.len()).rev();
        let commonest = places.max_by(|&a, &b| counts[seen[a]].total_cmp(&counts[seen[b]]));
        (seen.iter().map(|&level| levels[level].clone()).collect(), commonest.unwrap_or(0))
    }
}

/// Each column's extremes and mean, over the cells that are present, and its standard deviation
/// once the gaps are filled with that mean.
pub(super) struct Summary {
    pub(super) least: Vec<f64>,
    pub(super) most: Vec<f64>,
    pub(super) mean: Vec<f64>,
    pub(super) spread: Vec<f64>,
}

impl Summary {
    pub(super) fn of(rows: Rows<'_>) -> Self {
        match rows.table.sparse_cells() {
            Some(cells) => Self::of_sparse(rows, cells),
            None => Self::of_dense(rows),
        }
    }

    fn of_sparse(rows: Rows<'_>, cells: &SparseMatrix) -> Self {
        let width = cells.columns();
        let entries = || {
            let weighted =
                |&row: &usize| cells.row(row).map(move |(j, x)| (j, x, rows.weight(row)));
            rows.indices.iter().flat_map(weighted)
        };
        let total: f64 = rows.indices.iter().map(|&row| rows.weight(row)).sum();
        let (mut least, mut most) = (vec![f64::INFINITY; width], vec![f64::NEG_INFINITY; width]);
        let [mut sums, mut of_numbers, mut of_zeros] = [0.0, 0.0, total].map(|x| vec![x; width]);
        let mut stored = vec![0; width];
        entries().for_each(|(j, x, weight)| {
            stored[j] += 1;
            of_zeros[j] -= weight;
            if !x.is_nan() {
                (least[j], most[j]) = (least[j].min(x), most[j].max(x));
                sums[j] += weight * x;
                of_numbers[j] += weight;
            }
        });
        for j in 0..width {
            if stored[j] < rows.indices.len() {
                (least[j], most[j]) = (least[j].min(0.0), most[j].max(0.0));
            }
            of_zeros[j] = if stored[j] < rows.indices.len() { of_zeros[j].max(0.0) } else { 0.0 };
        }
        let mean = |j: usize| clamped_mean(sums[j], of_numbers[j] + of_zeros[j], least[j], most[j]);
        let mean: Vec<f64> = (0..width).map(mean).collect();

        let mut squares: Vec<f64> = (0..width).map(|j| of_zeros[j] * mean[j] * mean[j]).collect();
        let numbers = entries().filter(|(_, x, _)| !x.is_nan());
        numbers.for_each(|(j, x, weight)| squares[j] += weight * (x - mean[j]) * (x - mean[j]));
        Self { least, most, mean, spread: spreads(squares, total) }
    }

    fn of_dense(rows: Rows<'_>) -> Self {
        let width = rows.table.columns().len();
        let (mut least, mut most) = (vec![f64::INFINITY; width], vec![f64::NEG_INFINITY; width]);
        let (mut sums, mut counts) = (vec![0.0; width], vec![0.0; width]);
        for (row, weight) in rows.iter() {
            let row = &row[..width];
            for j in 0..width {
                least[j] = if row[j] < least[j] { row[j] } else { least[j] };
                most[j] = if row[j] > most[j] { row[j] } else { most[j] };
                sums[j] += if row[j].is_nan() { 0.0 } else { weight * row[j] };
                counts[j] += if row[j].is_nan() { 0.0 } else { weight };
            }
        }
        let mean = |j: usize| clamped_mean(sums[j], counts[j], least[j], most[j]);
        let mean: Vec<f64> = (0..width).map(mean).collect();

        let (mut squares, mut total) = (vec![0.0; width], 0.0);
        for (row, weight) in rows.iter() {
            total += weight;
            for ((sum, cell), mean) in squares.iter_mut().zip(row).zip(&mean) {
                *sum += if cell.is_nan() { 0.0 } else { weight * (cell - mean) * (cell - mean) };
            }
        }
        Self { least, most, mean, spread: spreads(squares, total) }
    }
}

/// Clamping makes a constant column's mean exact.
fn clamped_mean(sum: f64, weight: f64, least: f64, most: f64) -> f64 {
    if weight > 0.0 { (sum / weight).max(least).min(most) } else { 0.0 }
}

fn spreads(squares: Vec<f64>, weight: f64) -> Vec<f64> {
    squares.into_iter().map(|sum| if weight > 0.0 { (sum / weight).sqrt() } else { 0.0 }).collect()
}
