//! How much a model's AUC falls when one column is shuffled among the rows.

use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;
use serde::Serialize;
use steelyard_data::{Seed, Table};
use steelyard_pipeline::Splitter;
use steelyard_stats::CorrectedT;

use super::{ScoredClasses, ScoredRows};
use crate::{Error, Fitted, Pipeline, Problem, Splitting};

/// The shuffles of each column.
const SHUFFLES: usize = 5;
/// The most rows of each class that are used. AUC does not depend on the classes' sizes.
const MOST_ROWS: usize = 2000;

/// The widest sparse table whose rows are written out.
const MOST_SPARSE_COLUMNS: usize = 2000;

/// The fall in AUC when one column is shuffled, with its 95% interval.
///
/// Columns that tell the same thing can each seem unimportant, as the model has the others.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Importance {
    /// The column's name.
    pub column: String,
    /// The mean fall.
    pub drop: f64,
    /// The lower end of the interval, which allows for the luck of the rows and of the shuffles.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// One column's fall on one set of rows.
struct Fall {
    drop: f64,
    standard_error: f64,
    degrees: usize,
}

/// Each column's importance to a model, greatest first, on rows that it was not fitted on. For a
/// model fitted on a matrix, the problem is a table of dissimilarities to its prototypes.
///
/// # Errors
/// If the problem is not a table with the model's columns.
pub fn importance(
    fitted: &Fitted,
    problem: &Problem<'_>,
    seed: u64,
) -> Result<Vec<Importance>, Error> {
    let falls = falls(fitted, problem, &problem.usable_rows(), MOST_ROWS, Seed::new(seed))?;
    Ok(averaged(problem, &[falls]))
}

/// Each column's importance to a pipeline, over splits that together test each row about once.
///
/// # Errors
/// If the problem is not a table, cannot be split so, or the pipeline cannot be fitted and saved.
pub fn importance_over_splits(
    pipeline: &Pipeline,
    problem: &Problem<'_>,
    splitting: Splitting,
    seed: u64,
) -> Result<Vec<Importance>, Error> {
    let splitter = Splitter::new(splitting, problem, seed)?;
    let of_split = |number: usize| {
        let split = splitter.split(number);
        let fitted = pipeline.fit_split(problem, &split)?;
        let most_rows = MOST_ROWS.div_ceil(splitter.one_pass());
        falls(&fitted, problem, &split.test, most_rows, Seed::new(seed).numbered(number))
    };
    let by_split: Vec<Vec<Fall>> =
        (0..splitter.one_pass()).map(of_split).collect::<Result<_, _>>()?;
    Ok(averaged(problem, &by_split))
}

fn falls(
    fitted: &Fitted,
    problem: &Problem<'_>,
    rows: &[usize],
    most_rows: usize,
    seed: Seed,
) -> Result<Vec<Fall>, Error> {
    let table =
        problem.features().ok_or_else(|| Error::Unsuited("importance needs a table".into()))?;
    if table.sparse_cells().is_some() && table.columns().len() > MOST_SPARSE_COLUMNS {
        return Err(Error::Unsuited(format!(
            "importance predicts the rows anew for each column, and is measured for at most {MOST_SPARSE_COLUMNS} sparse ones; read the coefficients of logistic instead"
        )));
    }
    let labels = problem.labels();
    if labels.codes().map_or(Vec::new(), |_| labels.class_names()) != fitted.classes() {
        return Err(Error::Unsuited(
            "importance needs labels with the model's classes, in its order".into(),
        ));
    }
    let (seed, classes) = (seed.named("importance"), problem.rows_of_classes(rows));
    let mut random = seed.stream();
    let drawn: Vec<usize> = classes
        .iter()
        .flat_map(|class| Vec::from_iter(class.sample(&mut random, most_rows).copied()))
        .collect();
    let is_positive: Vec<bool> =
        drawn.iter().map(|&row| problem.labels().is_positive()[row]).collect();
    // One class's AUC against several others depends on their sizes, which the draw has changed.
    let stands_for =
        |row: usize| (classes[labels.class_of(row)].len() as f64 / most_rows as f64).max(1.0);
    let is_weighted =
        problem.weights().is_some() || (classes.len() > 2 && drawn.len() < rows.len());
    let weight = |&row: &usize| stands_for(row) * problem.weights().map_or(1.0, |all| all[row]);
    let weights = is_weighted.then(|| Vec::from_iter(drawn.iter().map(weight)));
    let groups = problem.groups().map(|all| Vec::from_iter(drawn.iter().map(|&row| all[row])));
    let truth: Vec<usize> = drawn.iter().map(|&row| problem.labels().class_of(row)).collect();
    let cells = table.select(&drawn).cells().to_matrix();
    let unscored = ScoredRows {
        weights: weights.as_deref(),
        groups: groups.as_deref(),
        ..ScoredRows::new(&[], &is_positive)
    };
    let judge = |cells: steelyard_data::Matrix| -> Result<(f64, Vec<f64>), Error> {
        let predictions = match fitted.prototypes() {
            Some(_) => fitted.predict_dissimilarities(cells.view())?,
            None => fitted.predict(&Table::new(table.columns().to_vec(), cells)?)?,
        };
        let ScoredRows { weights, groups, .. } = unscored;
        Ok(match &predictions.classes {
            Some(classes) => {
                ScoredClasses { weights, groups, ..ScoredClasses::new(classes, &truth) }
                    .auc_with_influences()?
            }
            None => ScoredRows { scores: &predictions.scores, ..unscored }.auc_with_influences()?,
        })
    };

    let intact = judge(cells.clone())?;
    let of_column = |column: usize| {
        let (mut drop, mut influences) = intact.clone();
        // Values come from all the rows, and not only from the drawn ones, which have more positives.
        let (mut donors, mut random) = (rows.to_vec(), seed.numbered(column).stream());
        for _ in 0..SHUFFLES {
            let mut shuffled = cells.clone();
            for (row, &donor) in
                donors.partial_shuffle(&mut random, drawn.len()).0.iter().enumerate()
            {
                shuffled.row_mut(row)[column] = table.cell(donor, column);
            }
            let (auc, theirs) = judge(shuffled)?;
            drop -= auc / SHUFFLES as f64;
            influences
                .iter_mut()
                .zip(theirs)
                .for_each(|(ours, theirs)| *ours -= theirs / SHUFFLES as f64);
        }
        let (standard_error, degrees) = unscored.standard_error(influences.into_iter());
        Ok(Fall { drop, standard_error, degrees })
    };
    (0..table.columns().len()).into_par_iter().map(of_column).collect()
}

/// The sets of rows are independent of each other.
fn averaged(problem: &Problem<'_>, by_set: &[Vec<Fall>]) -> Vec<Importance> {
    let columns = problem.features().map_or(&[][..], Table::columns);
    let of_column = |(place, column): (usize, &steelyard_data::Column)| {
        let (falls, sets) = (|| by_set.iter().map(|falls| &falls[place]), by_set.len() as f64);
        let drop = falls().map(|fall| fall.drop).sum::<f64>() / sets;
        let standard_error =
            falls().map(|fall| fall.standard_error.powi(2)).sum::<f64>().sqrt() / sets;
        let CorrectedT { low, high, .. } =
            CorrectedT::of_estimate(drop, standard_error, falls().map(|fall| fall.degrees).sum());
        Importance { column: column.name().to_owned(), drop, low, high }
    };
    let mut all: Vec<Importance> = columns.iter().enumerate().map(of_column).collect();
    all.sort_by(|a, b| b.drop.total_cmp(&a.drop));
    all
}
