//! Backfitting: each column in turn takes a Newton step, given the others.

use steelyard_data::{Interrupt, Matrix, MatrixView, Progress, check_length};

use crate::curves::Position;
use crate::error::check_rows;
use crate::knots::knots;
use crate::smoothing::{Sums, make_monotone, of_curve, of_levels, roughness};
use crate::{Curves, Error, Term};

/// The passes over the columns.
const SWEEPS: usize = 12;
/// No value moves by more than this in one step. From a rare class's start, a full step would overshoot.
const LARGEST_STEP: f64 = 1.5;
/// Every penalty starts here.
const FIRST_PENALTY: f64 = 100.0;

/// The parameters of an additive model.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Additive {
    /// No knot tells of fewer training rows than this.
    pub min_rows: usize,
    /// For each column, 1 if its curve may only rise, −1 if it may only fall, and else 0. It may be empty.
    pub monotone: Vec<i8>,
}

impl Default for Additive {
    fn default() -> Self {
        Self { min_rows: 5, monotone: Vec::new() }
    }
}

/// The rows to learn from. `classes` and `weights` have an entry for each of `rows`.
#[derive(Debug, Clone, Copy)]
pub struct Training<'a> {
    /// NaN is a gap. A category's cell is the code of its level.
    pub cells: MatrixView<'a>,
    /// For each column, its number of levels; `None` for numbers.
    pub levels: &'a [Option<usize>],
    /// Rows of `cells`.
    pub rows: &'a [usize],
    /// Each one's class. Of two, class 1 is the positive.
    pub classes: &'a [usize],
    /// The number of classes.
    pub class_count: usize,
    /// Each one's weight, unless all are 1.
    pub weights: Option<&'a [f64]>,
}

impl Training<'_> {
    fn weight(&self, index: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[index])
    }

    /// Each class's total weight, once all is checked.
    fn class_weights(&self) -> Result<Vec<f64>, Error> {
        check_length("level counts", self.cells.columns(), self.levels.len())?;
        check_length("classes", self.rows.len(), self.classes.len())?;
        check_length("weights", self.rows.len(), self.weights.map_or(self.rows.len(), <[_]>::len))?;
        check_rows(self.rows, self.cells.rows())?;
        let mut totals = vec![0.0; self.class_count];
        for (index, &class) in self.classes.iter().enumerate() {
            let weight = Some(self.weight(index)).filter(|weight| (0.0..1e100).contains(weight));
            *totals.get_mut(class).ok_or(Error::Classes)? += weight.ok_or(Error::Classes)?;
        }
        let present = totals.iter().filter(|&&total| total > 0.0).count();
        if present < 2 { Err(Error::Classes) } else { Ok(totals) }
    }
}

/// One column while it is fitted.
struct Fitting {
    term: Term,
    /// Each training row's position, in half the memory of a [`Position`].
    positions: Vec<(u32, f32)>,
    roughness: Matrix,
    /// One for each score.
    penalties: Vec<f64>,
    direction: f64,
}

impl Fitting {
    fn positions(&self) -> impl Iterator<Item = Position> {
        self.positions
            .iter()
            .map(|&(index, fraction)| Position { index: index as usize, fraction: fraction.into() })
    }
}

/// The training rows' current odds.
struct Odds<'a> {
    training: &'a Training<'a>,
    /// The class of each score.
    classes: Vec<usize>,
    /// For each score, its exponential in each row.
    by_score: Vec<Vec<f64>>,
    /// Their sum in each row, with 1 for class 0 of two.
    totals: Vec<f64>,
    /// Weights do not add evidence: it is that of the rows, or less if a few are heavy.
    scale: f64,
}

impl Odds<'_> {
    fn sums(&self, score: usize, column: &Fitting) -> Sums {
        let mut sums = Sums::zeros(column.term.values[score].len() + 1);
        for (row, Position { index, fraction }) in column.positions().enumerate() {
            let (probability, weight) = (
                self.by_score[score][row] / self.totals[row],
                self.scale * self.training.weight(row),
            );
            let residual = weight
                * (f64::from(self.training.classes[row] == self.classes[score]) - probability);
            let (information, rest) = (weight * probability * (1.0 - probability), 1.0 - fraction);
            sums.gradient[index] += rest * residual;
            sums.gradient[index + 1] += fraction * residual;
            sums.diagonal[index] += rest * rest * information;
            sums.diagonal[index + 1] += fraction * fraction * information;
            sums.beside[index] += rest * fraction * information;
        }
        sums
    }

    fn add(&mut self, score: usize, column: &Fitting, steps: &[f64]) {
        let factors: Vec<f64> = steps.iter().map(|step| step.exp()).collect();
        for ((odds, total), position) in
            self.by_score[score].iter_mut().zip(&mut self.totals).zip(column.positions())
        {
            let factor = if position.fraction == 0.0 {
                factors[position.index]
            } else {
                position.value(steps).exp()
            };
            let new = (*odds * factor).clamp(1e-12, 1e12);
            *total = (*total + (new - *odds)).max(new);
            *odds = new;
        }
    }
}

impl Additive {
    /// Fits the curves.
    ///
    /// # Errors
    /// If the lists differ in length, a row or weight is out of range, fewer than two classes have rows, or
    /// a category or many classes are to be monotone.
    pub fn fit(&self, training: &Training<'_>) -> Result<Curves, Error> {
        let class_weights = training.class_weights()?;
        let is_pair = training.class_count == 2;
        let mut directed =
            self.monotone.iter().zip(training.levels).filter(|(direction, _)| **direction != 0);
        if directed.any(|(_, levels)| levels.is_some() || !is_pair) {
            return Err(Error::Monotone);
        }
        let classes: Vec<usize> = (usize::from(is_pair)..training.class_count).collect();
        let reference = if is_pair { class_weights[0] } else { class_weights.iter().sum() };
        let priors: Vec<f64> = classes
            .iter()
            .map(|&class| (class_weights[class] / reference).clamp(1e-12, 1e12))
            .collect();
        let rows = training.rows.len();
        let squares: f64 = (0..rows).map(|row| training.weight(row).powi(2)).sum();
        let mut odds = Odds {
            training,
            by_score: priors.iter().map(|&prior| vec![prior; rows]).collect(),
            totals: vec![f64::from(is_pair) + priors.iter().sum::<f64>(); rows],
            scale: class_weights.iter().sum::<f64>() / squares,
            classes,
        };
        let mut counts = vec![0; training.class_count];
        training.classes.iter().for_each(|&class| counts[class] += 1);
        let commonest = (0..counts.len()).max_by_key(|&class| counts[class]).unwrap_or(0);
        let mut columns: Vec<Fitting> = (0..training.levels.len())
            .map(|column| self.start(training, column, commonest, priors.len()))
            .collect();
        let mut intercepts: Vec<f64> = priors.iter().map(|prior| prior.ln()).collect();

        let progress = Progress::share(1.0);
        for _ in 0..SWEEPS {
            progress.advance(1.0 / SWEEPS as f64);
            for column in &mut columns {
                Interrupt::checkpoint();
                for (score, intercept) in intercepts.iter_mut().enumerate() {
                    *intercept += step(column, score, &mut odds)?;
                }
            }
        }
        Ok(Curves { intercepts, terms: columns.into_iter().map(|column| column.term).collect() })
    }

    fn start(
        &self,
        training: &Training<'_>,
        column: usize,
        commonest: usize,
        scores: usize,
    ) -> Fitting {
        let cells: Vec<f64> =
            training.rows.iter().map(|&row| training.cells.row(row)[column]).collect();
        let rare = cells
            .iter()
            .zip(training.classes)
            .filter(|(_, class)| **class != commonest)
            .map(|(&cell, _)| cell);
        let knots = training.levels[column]
            .is_none()
            .then(|| knots(cells.iter().copied(), rare, self.min_rows.max(1)));
        let count = knots.as_ref().map_or(training.levels[column].unwrap_or(0), Vec::len);
        let position = |&cell: &f64| {
            let Position { index, fraction } = Position::of(cell, knots.as_deref(), count);
            (index as u32, fraction as f32)
        };
        Fitting {
            positions: cells.iter().map(position).collect(),
            roughness: roughness(knots.as_ref().map_or(0, Vec::len)),
            penalties: vec![FIRST_PENALTY; scores],
            direction: self.monotone.get(column).copied().unwrap_or(0).into(),
            term: Term { knots, values: vec![vec![0.0; count + 1]; scores] },
        }
    }
}

/// Moves one column's values for one score, and gives their mean, which goes to the intercept.
fn step(column: &mut Fitting, score: usize, odds: &mut Odds<'_>) -> Result<f64, Error> {
    let sums = odds.sums(score, column);
    let (old, penalty) = (&column.term.values[score], &mut column.penalties[score]);
    let mut new = match column.term.knots {
        Some(_) => of_curve(old, &sums, &column.roughness, penalty)?,
        None => of_levels(old, &sums, penalty),
    };
    new.iter_mut()
        .zip(old)
        .for_each(|(new, old)| *new = new.clamp(old - LARGEST_STEP, old + LARGEST_STEP));
    let weights = sums.weights();
    if column.direction != 0.0 {
        make_monotone(&mut new[..old.len() - 1], &weights, column.direction);
    }
    let steps: Vec<f64> = new.iter().zip(old).map(|(new, old)| new - old).collect();
    odds.add(score, column, &steps);
    let mean = new.iter().zip(&weights).map(|(value, weight)| value * weight).sum::<f64>()
        / weights.iter().sum::<f64>().max(1e-300);
    new.iter_mut().for_each(|value| *value -= mean);
    // A gap that training never had is like the usual row.
    let gap = new.len() - 1;
    if weights[gap] == 0.0 {
        new[gap] = 0.0;
    }
    column.term.values[score] = new;
    Ok(mean)
}
