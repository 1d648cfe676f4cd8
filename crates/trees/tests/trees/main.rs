//! The public interface, with every kind of ensemble.

mod behaviour;
mod refusals;
mod sparse;

use rand::RngExt;
use steelyard_trees::{Bins, Boost, Ensemble, Forest, Matrix, Seed, Training};

#[derive(Debug, Clone, Copy)]
enum Kind {
    Boost,
    Forest,
    BalancedForest,
}

const KINDS: [Kind; 3] = [Kind::Boost, Kind::Forest, Kind::BalancedForest];

#[derive(Clone)]
struct Data {
    cells: Matrix,
    levels: Vec<Option<usize>>,
    classes: Vec<usize>,
    class_count: usize,
    weights: Option<Vec<f64>>,
}

impl Data {
    /// Two correlated numbers, a number with gaps, and a category. The class is a step function of
    /// the first number, and the category's level 1 also makes it 1.
    fn mixed(rows: usize, class_count: usize) -> Self {
        let mut random = Seed::new(0).stream();
        let (mut cells, mut classes) = (Vec::new(), Vec::new());
        for _ in 0..rows {
            let [first, noise, third]: [f64; 3] = random.random();
            let level = random.random_range(0..6);
            let third = if third < 0.2 { f64::NAN } else { third };
            cells.push([first, first + noise / 2.0, third, f64::from(level)]);
            classes.push(if level == 1 {
                1
            } else {
                (first * first * class_count as f64) as usize
            });
        }
        let levels = vec![None, None, None, Some(7)];
        Self { cells: Matrix::from_rows(&cells), levels, classes, class_count, weights: None }
    }

    fn two_classes(
        cells: Matrix,
        levels: &[Option<usize>],
        is_positive: impl Fn(usize) -> bool,
    ) -> Self {
        let classes = (0..cells.rows()).map(|row| usize::from(is_positive(row))).collect();
        Self { cells, levels: levels.to_vec(), classes, class_count: 2, weights: None }
    }

    fn rows(&self) -> Vec<usize> {
        (0..self.cells.rows()).collect()
    }

    fn fit(&self, kind: Kind) -> Ensemble {
        self.fit_on(kind, &self.rows(), Seed::new(0))
    }

    fn fit_on(&self, kind: Kind, rows: &[usize], seed: Seed) -> Ensemble {
        let bins = Bins::fit(self.cells.view(), &self.levels, rows).unwrap();
        let binned = bins.apply(self.cells.view()).unwrap();
        let classes: Vec<_> = rows.iter().map(|&row| self.classes[row]).collect();
        let weights = self.weights.as_deref();
        let training = Training::new(&binned, rows, &classes, self.class_count, weights).unwrap();
        kind.fit(&training, seed)
    }
}

impl Kind {
    fn fit(self, training: &Training<'_>, seed: Seed) -> Ensemble {
        let mut forest = Forest::default();
        forest.trees = 40;
        forest.balanced = matches!(self, Self::BalancedForest);
        match self {
            Self::Boost => Boost::default().fit(training, seed).unwrap(),
            Self::Forest | Self::BalancedForest => forest.fit(training, seed).unwrap(),
        }
    }
}

fn scores(ensemble: &Ensemble, cells: &Matrix) -> Vec<f64> {
    ensemble.scores(cells.view(), &(0..cells.rows()).collect::<Vec<_>>()).unwrap()
}
