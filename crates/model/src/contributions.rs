//! Parting a rule's score among the columns that it reads.

use steelyard_additive::Curves;
use steelyard_data::{Encoder, Matrix, Table, TermKind};
use steelyard_linalg::{Affine, dot};
use steelyard_trees::Ensemble;

use crate::Error;
use crate::parts::{Input, Kernel, NewObjects, Rule};

/// The approximation changes the columns in at most this many steps.
const MOST_STEPS: usize = 64;

/// The score of a typical row, and for each row what each column adds to that.
pub(crate) struct Parted {
    pub(crate) base: f64,
    pub(crate) values: Matrix,
}

impl Parted {
    /// The same on another scale. Each row's values keep their proportions.
    fn through(mut self, scale: impl Fn(f64) -> f64) -> Self {
        let base = scale(self.base);
        for row in 0..self.values.rows() {
            let sum: f64 = self.values.row(row).iter().sum();
            let step = if sum.abs() > 1e-9 { sum } else { 1e-9 };
            let slope = (scale(self.base + step) - base) / step;
            self.values.row_mut(row).iter_mut().for_each(|value| *value *= slope);
        }
        Self { base, ..self }
    }
}

/// The parts of a rule's score or, of many classes, of its score for one `class`.
pub(crate) fn parted(
    rule: &Rule<Input>,
    input: &Input,
    table: &Table<'_>,
    class: usize,
) -> Result<Parted, Error> {
    let encoder = match input {
        Input::Table { encoder, distances_to: None } => Some(encoder),
        _ => None,
    };
    match (rule, encoder) {
        (Rule::Calibrated { rule, .. } | Rule::Softmax { rule, .. }, _) => {
            return parted(rule, input, table, class);
        }
        (Rule::Mean { .. }, _) => return of_mean(rule, table, class),
        (Rule::Trees(trees), Some(encoder)) => {
            return Ok(of_trees(trees, encoder, table, 0)?.through(|total| trees.log_odds(total)));
        }
        (Rule::Curves(curves), Some(encoder)) => return of_curves(curves, encoder, table, 0),
        (Rule::Classifier(classifier), Some(encoder)) => {
            if let Some(function) = classifier.linear() {
                return of_function(function, encoder, table);
            }
        }
        (Rule::Classes(rule), Some(encoder)) => {
            match (&rule.kernel, rule.classes.iter().position(|&known| known == class)) {
                (Kernel::Trees(trees), Some(index)) if trees.starts().len() > 1 => {
                    let score = |total: f64| {
                        trees.added_votes().map_or(total, |added| (total.max(0.0) + added).ln())
                    };
                    return Ok(of_trees(trees, encoder, table, index)?.through(score));
                }
                (Kernel::Curves(curves), Some(index)) if curves.intercepts.len() > 1 => {
                    return of_curves(curves, encoder, table, index);
                }
                (Kernel::Functions(functions), Some(index)) => {
                    if let Some(function) = functions.linear().and_then(|all| all.get(index)) {
                        return of_function(function, encoder, table);
                    }
                }
                _ => {}
            }
        }
        _ => {}
    }
    approximately(rule, input, table, class)
}

fn of_mean(rule: &Rule<Input>, table: &Table<'_>, class: usize) -> Result<Parted, Error> {
    let mut mean = Parted { base: 0.0, values: Matrix::zeros(table.rows(), table.columns().len()) };
    for (member, share) in rule.members() {
        let log_odds = |score: f64| match &member.rule {
            Rule::Softmax { map, .. } => map.slope * score + map.intercepts[class],
            rule => rule.log_odds(&[score]).map_or(score, |log_odds| log_odds[0]),
        };
        let own = parted(&member.rule, &member.input, table, class)?.through(log_odds);
        mean.base += share * own.base;
        mean.values
            .values_mut()
            .iter_mut()
            .zip(own.values.values())
            .for_each(|(mean, value)| *mean += share * value);
    }
    Ok(mean)
}

fn of_trees(
    trees: &Ensemble,
    encoder: &Encoder,
    table: &Table<'_>,
    sum: usize,
) -> Result<Parted, Error> {
    let (base, values) = trees.shapley_values(
        encoder.encode(table)?.view(),
        &Vec::from_iter(0..table.rows()),
        sum,
    )?;
    steelyard_data::check_length("columns", table.columns().len(), values.columns())?;
    Ok(Parted { base, values })
}

fn of_curves(
    curves: &Curves,
    encoder: &Encoder,
    table: &Table<'_>,
    score: usize,
) -> Result<Parted, Error> {
    let cells = encoder.encode(table)?;
    let value = |row: usize, column: usize| {
        curves.terms[column].value(score, cells.view().row(row)[column])
    };
    Ok(Parted {
        base: curves.intercepts[score],
        values: Matrix::from_fn(table.rows(), table.columns().len(), value),
    })
}

/// A row that has only gaps, which an encoder fills with each column's mean or commonest level.
fn typical_row(table: &Table<'_>) -> Result<Table<'static>, Error> {
    Ok(Table::new(
        table.columns().to_vec(),
        Matrix::from_fn(1, table.columns().len(), |_, _| f64::NAN),
    )?)
}

fn of_function(function: &Affine, encoder: &Encoder, table: &Table<'_>) -> Result<Parted, Error> {
    let terms = encoder.terms();
    let mut typical = encoder.encode(&typical_row(table)?)?.view().row(0).to_vec();
    typical
        .iter_mut()
        .zip(&terms)
        .filter(|(_, term)| term.kind == TermKind::Gap)
        .for_each(|(value, _)| *value = 0.0);
    let cells = encoder.encode(table)?;
    let mut values = Matrix::zeros(table.rows(), table.columns().len());
    for row in 0..table.rows() {
        for (((cell, typical), slope), term) in
            cells.view().row(row).iter().zip(&typical).zip(&function.slopes).zip(&terms)
        {
            values.row_mut(row)[term.column] += slope * (cell - typical);
        }
    }
    let from_centre: Vec<f64> =
        typical.iter().zip(&function.centre).map(|(value, centre)| value - centre).collect();
    Ok(Parted { base: function.intercept + dot(&function.slopes, &from_centre), values })
}

/// The mean of two orders in which the typical row's cells become the row's own: from the first column on,
/// and from the last. That is exact where columns interact only in pairs. Columns that change in one step
/// share it equally.
fn approximately(
    rule: &Rule<Input>,
    input: &Input,
    table: &Table<'_>,
    class: usize,
) -> Result<Parted, Error> {
    let score = |table: &Table<'_>| -> Result<Vec<f64>, Error> {
        let scores = rule.scores(input, &NewObjects::Table(table))?;
        let width = (scores.len() / table.rows().max(1)).max(1);
        Ok(scores.into_iter().skip(class.min(width - 1)).step_by(width).collect())
    };
    let base = score(&typical_row(table)?)?[0];
    let (rows, columns) = (table.rows(), table.columns().len());
    let size = columns.div_ceil(MOST_STEPS);
    let steps: Vec<_> =
        (0..columns).step_by(size).map(|first| first..columns.min(first + size)).collect();
    let mut values = Matrix::zeros(rows, columns);
    for order in [steps.clone(), steps.into_iter().rev().collect()] {
        let mut cells = Matrix::from_fn(rows, columns, |_, _| f64::NAN);
        let mut before = vec![base; rows];
        for step in order {
            for row in 0..rows {
                step.clone()
                    .for_each(|column| cells.row_mut(row)[column] = table.cell(row, column));
            }
            let after = score(&Table::new(table.columns().to_vec(), cells.view())?)?;
            for row in 0..rows {
                let each = (after[row] - before[row]) / (2 * step.len()) as f64;
                values.row_mut(row)[step.clone()].iter_mut().for_each(|value| *value += each);
            }
            before = after;
        }
    }
    Ok(Parted { base, values })
}
