use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use steelyard_data::{Interrupt, Matrix, MatrixView};

use crate::difference::Difference;
use crate::error::{check_finite, check_length, check_rows};
use crate::levels::LevelStatistics;
use crate::predict::Block;
use crate::tree::{Node, Tree};
use crate::{Error, PARALLEL_ROWS, Training};

/// What the trees' values are.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Output {
    /// Terms of the log-odds or, with more than two classes, of the softmax's inputs.
    LogOdds,
    /// Shares of a vote, from 0 to 1.
    Votes,
    /// Probabilities, which are averaged.
    Shares,
}

/// Fitted trees. They hold raw thresholds, and score each row on its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Ensemble {
    pub(crate) columns: usize,
    /// Further columns, which splits number after those of the cells.
    pub(crate) differences: Vec<Difference>,
    /// Yet further ones: for each, a count and then a leaning towards each modelled class.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) statistics: Vec<LevelStatistics>,
    pub(crate) output: Output,
    /// For each modelled class, the value to which its trees are added.
    pub(crate) start: Vec<f64>,
    /// Round after round, one tree for each modelled class.
    pub(crate) trees: Vec<Tree>,
    /// For each node of each tree, the thousandths of its training rows that went left. Older files have none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) left_shares: Vec<Vec<u16>>,
}

#[derive(Deserialize)]
struct Unchecked {
    columns: usize,
    differences: Vec<Difference>,
    #[serde(default)]
    statistics: Vec<LevelStatistics>,
    output: Output,
    start: Vec<f64>,
    trees: Vec<Tree>,
    #[serde(default)]
    left_shares: Vec<Vec<u16>>,
}

impl TryFrom<Unchecked> for Ensemble {
    type Error = Error;

    fn try_from(saved: Unchecked) -> Result<Self, Error> {
        let Unchecked { columns, differences, statistics, output, start, trees, left_shares } =
            saved;
        if matches!(start.len(), 0 | 2) || trees.is_empty() || trees.len() % start.len() != 0 {
            return Err(Error::Damaged("the number of trees does not suit the classes"));
        }
        if differences.iter().any(|pair| pair.first.max(pair.second) >= columns) {
            return Err(Error::Damaged("a difference names a column that does not exist"));
        }
        let is_whole = |one: &LevelStatistics| {
            one.columns.iter().all(|&column| column < columns)
                && one.values.len() == one.keys.len() * (1 + start.len())
        };
        if !statistics.iter().all(is_whole) {
            return Err(Error::Damaged(
                "a level's statistics do not suit the columns or the classes",
            ));
        }
        let further = differences.len() + statistics.len() * (1 + start.len());
        trees.iter().try_for_each(|tree| tree.check(columns.saturating_add(further)))?;
        let allowed = match output {
            Output::LogOdds => -1e6..=1e6,
            Output::Votes | Output::Shares => 0.0..=1.0,
        };
        if !left_shares.is_empty()
            && !left_shares.iter().map(Vec::len).eq(trees.iter().map(|tree| tree.nodes.len()))
        {
            return Err(Error::Damaged("the shares of rows do not suit the trees"));
        }
        let leaves = trees.iter().flat_map(|tree| &tree.nodes).filter_map(Node::value);
        if !leaves.chain(start.iter().copied()).all(|value| allowed.contains(&value)) {
            return Err(Error::Damaged("a value is out of range"));
        }
        if output != Output::LogOdds && start.iter().any(|&votes| votes != 0.0) {
            return Err(Error::Damaged("votes do not start at zero"));
        }
        Ok(Self { columns, differences, statistics, output, start, trees, left_shares })
    }
}

impl Ensemble {
    pub(crate) fn of(
        training: &Training<'_>,
        output: Output,
        start: Vec<f64>,
        mut trees: Vec<Tree>,
    ) -> Self {
        let bins = &training.binned.bins;
        let left_shares =
            trees.iter_mut().map(|tree| std::mem::take(&mut tree.left_shares)).collect();
        Self {
            columns: bins.cell_columns,
            differences: bins.differences.to_vec(),
            statistics: Vec::new(),
            output,
            start,
            trees,
            left_shares,
        }
    }

    /// What is added to the votes of each class, so that no probability is 0; `None` unless it is a forest.
    pub fn added_votes(&self) -> Option<f64> {
        match self.output {
            Output::LogOdds => None,
            Output::Votes => Some(1.0 / self.class_count() as f64),
            Output::Shares => Some(1e-9),
        }
    }

    /// The log-odds of two classes at a sum of the trees.
    pub fn log_odds(&self, total: f64) -> f64 {
        self.added_votes().map_or(total, |added| {
            ((total + added) / (self.trees.len() as f64 - total + added)).ln()
        })
    }
    /// The number of columns that a row must have.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The further columns that splits number after those of the cells: the differences, and then for each
    /// of the statistics a count and a leaning for each sum.
    pub fn further_columns(&self) -> (&[Difference], &[LevelStatistics]) {
        (&self.differences, &self.statistics)
    }

    /// The value at which each sum starts. Two classes have one sum, and more have one each.
    pub fn starts(&self) -> &[f64] {
        &self.start
    }

    /// The trees of one sum, each as its nodes from the root on.
    pub fn trees_of(&self, sum: usize) -> impl Iterator<Item = &[Node]> {
        self.trees.iter().skip(sum).step_by(self.start.len()).map(|tree| &tree.nodes[..])
    }

    /// The number of classes.
    pub fn class_count(&self) -> usize {
        self.start.len().max(2)
    }

    /// The finite log-odds of class 1 for each of `rows`. A forest adds half a vote to each class.
    ///
    /// NaN is a gap, and a level that training never saw goes where gaps go.
    ///
    /// # Errors
    /// If there are more than two classes, the columns are not those of the fit, or a row is out of
    /// range or has an infinite cell.
    pub fn scores(&self, cells: MatrixView<'_>, rows: &[usize]) -> Result<Vec<f64>, Error> {
        if self.class_count() > 2 {
            return Err(Error::ManyClasses(self.class_count()));
        }
        Ok(self.totals(cells, rows)?.into_iter().map(|total| self.log_odds(total)).collect())
    }

    /// For each of `rows`, the probability of each class.
    ///
    /// # Errors
    /// If the columns are not those of the fit, or a row is out of range or has an infinite cell.
    pub fn probabilities(&self, cells: MatrixView<'_>, rows: &[usize]) -> Result<Matrix, Error> {
        let classes = self.class_count();
        if classes == 2 {
            let scores = self.scores(cells, rows)?;
            let log_odds = |row: usize, class: usize| [-scores[row], scores[row]][class];
            let probability = |row, class| 1.0 / (1.0 + (-log_odds(row, class)).exp());
            return Ok(Matrix::from_fn(rows.len(), 2, probability));
        }
        let mut totals = self.totals(cells, rows)?;
        for row in totals.chunks_mut(classes) {
            let largest = row.iter().copied().fold(f64::MIN, f64::max);
            match self.added_votes() {
                None => row.iter_mut().for_each(|score| *score = (*score - largest).exp()),
                Some(added) => row.iter_mut().for_each(|votes| *votes += added),
            }
            let sum: f64 = row.iter().sum();
            row.iter_mut().for_each(|share| *share /= sum);
        }
        Ok(Matrix::from_fn(rows.len(), classes, |row, class| totals[row * classes + class]))
    }

    /// For each of `rows`, the logarithm of each class's probability, but for a constant.
    ///
    /// # Errors
    /// As for [`probabilities`](Self::probabilities).
    pub fn class_scores(&self, cells: MatrixView<'_>, rows: &[usize]) -> Result<Matrix, Error> {
        let classes = self.class_count();
        if classes == 2 {
            let log_odds = self.scores(cells, rows)?;
            return Ok(Matrix::from_fn(rows.len(), 2, |row, class| class as f64 * log_odds[row]));
        }
        let totals = self.totals(cells, rows)?;
        let score = |total: f64| self.added_votes().map_or(total, |added| (total + added).ln());
        Ok(Matrix::from_fn(rows.len(), classes, |row, class| score(totals[row * classes + class])))
    }

    /// A row's value in every column that a split can name.
    pub(crate) fn extended(&self, cells: &[f64]) -> Vec<f64> {
        let differences = self.differences.iter().map(|difference| difference.of(cells));
        let statistics = self
            .statistics
            .iter()
            .flat_map(|statistics| statistics.of(cells, 1 + self.start.len()));
        cells.iter().copied().chain(differences).chain(statistics).collect()
    }

    /// Row after row, the sum of the trees of each modelled class.
    fn totals(&self, cells: MatrixView<'_>, rows: &[usize]) -> Result<Vec<f64>, Error> {
        /// Rows that go through a tree together, while both are in the cache.
        const BLOCK: usize = 512;

        check_length("columns", self.columns, cells.columns())?;
        check_rows(rows, cells.rows())?;
        rows.iter().try_for_each(|&row| check_finite(row, cells.row(row)))?;

        let width = self.start.len();
        let mut totals = self.start.repeat(rows.len());
        let add_trees = |(totals, rows): (&mut [f64], &[usize])| {
            Interrupt::checkpoint();
            let extended: Vec<Vec<f64>> = match self.statistics.is_empty() {
                true => Vec::new(),
                false => rows.iter().map(|&row| self.extended(cells.row(row))).collect(),
            };
            let mut block = match self.statistics.is_empty() {
                true => {
                    Block::new(rows.iter().map(|&row| cells.row(row)).collect(), &self.differences)
                }
                false => Block::new(extended.iter().map(Vec::as_slice).collect(), &[]),
            };
            for (tree, class) in self.trees.iter().zip((0..width).cycle()) {
                block.visit(tree, |place, value| totals[place * width + class] += value);
            }
        };
        if rows.len() < PARALLEL_ROWS {
            totals.chunks_mut(BLOCK * width).zip(rows.chunks(BLOCK)).for_each(add_trees);
        } else {
            totals.par_chunks_mut(BLOCK * width).zip(rows.par_chunks(BLOCK)).for_each(add_trees);
        }
        Ok(totals)
    }
}
