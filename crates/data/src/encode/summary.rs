//! What an encoder learns of each column.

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
    fn iter(self) -> impl Iterator<Item = (&'a [f64], f64)> {
        let weight = move |row: usize| self.weights.map_or(1.0, |weights| weights[row]);
        self.indices.iter().map(move |&row| (self.table.cells().row(row), weight(row)))
    }

    pub(super) fn has_gap(self, column: usize) -> bool {
        self.table.missing() > 0 && self.iter().any(|(cells, _)| cells[column].is_nan())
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
        // Clamping makes a constant column's mean exact.
        let mean = |j: usize| {
            if counts[j] > 0.0 { (sums[j] / counts[j]).max(least[j]).min(most[j]) } else { 0.0 }
        };
        let mean: Vec<f64> = (0..width).map(mean).collect();

        let (mut squares, mut total) = (vec![0.0; width], 0.0);
        for (row, weight) in rows.iter() {
            total += weight;
            for ((sum, cell), mean) in squares.iter_mut().zip(row).zip(&mean) {
                *sum += if cell.is_nan() { 0.0 } else { weight * (cell - mean) * (cell - mean) };
            }
        }
        let spread = |squares: f64| if total > 0.0 { (squares / total).sqrt() } else { 0.0 };
        Self { least, most, mean, spread: squares.into_iter().map(spread).collect() }
    }
}
