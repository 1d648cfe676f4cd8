//! Choosing a ridge where rows are related, so that leaving out one at a time would not be fair.

use std::collections::HashSet;

use steelyard_data::MatrixView;
use steelyard_discriminant::{Training, Validation};
use steelyard_linalg::WeightedRows;

use super::learn::Weighted;
use super::{Fold, Sample};
use crate::Error;
use crate::split::Splitter;

impl<'a> Fold<'a> {
    /// Inner folds in which no row is judged by a fit on its group, its copies or its children.
    pub(super) fn rounds(
        &self,
        sample: &Sample<'a>,
        classes: &[Weighted<'_>; 2],
    ) -> Result<Vec<Round>, Error> {
        let world = &sample.world;
        let mut real = sample.distinct_rows();
        real.retain(|&row| row < world.real());
        let splitter = Splitter::inner(&self.context.problem, &real, self.seed.named("ridge"))?;
        let round = |number: usize| {
            let mut is_judged = vec![false; world.real()];
            let test = splitter.split(number).test;
            test.iter().for_each(|&row| is_judged[row] = true);
            if let Some(groups) = self.context.problem.groups {
                // A parent that a selector has since removed still belongs to its group.
                let judged: HashSet<_> = test.iter().map(|&row| groups[row]).collect();
                self.training
                    .iter()
                    .for_each(|&row| is_judged[row] = judged.contains(&groups[row]));
            }
            let mut round = Round::default();
            for (class, weighted) in classes.iter().enumerate() {
                let rows = || weighted.class.counted();
                // Real rows are judged on behalf of the synthetic ones too.
                let real: usize = rows().filter(|row| row.0 < world.real()).map(|row| row.1).sum();
                let for_all = weighted.class.size() as f64 / real as f64;
                for (row, count) in rows() {
                    let weight = weighted.factor * count as f64;
                    match world.parents_of(row) {
                        None if is_judged[row] => round.judge_on[class].push(row, weight * for_all),
                        Some(from) if is_judged[from.base] || is_judged[from.neighbour] => {}
                        _ => round.fit_on[class].push(row, weight),
                    }
                }
            }
            round
        };
        Ok((0..splitter.count()).map(round).collect())
    }
}

#[derive(Default)]
struct Part {
    rows: Vec<usize>,
    weights: Vec<f64>,
}

impl Part {
    fn push(&mut self, row: usize, weight: f64) {
        self.rows.push(row);
        self.weights.push(weight);
    }
}

/// One round of choosing a ridge: the positives and negatives on each side.
#[derive(Default)]
pub(super) struct Round {
    fit_on: [Part; 2],
    judge_on: [Part; 2],
}

impl Round {
    pub(super) fn on<'m>(&'m self, matrix: MatrixView<'m>) -> Result<Validation<'m>, Error> {
        let training = |parts: &'m [Part; 2]| -> Result<Training<'m>, Error> {
            let rows = |part: &'m Part| WeightedRows::new(matrix, &part.rows, Some(&part.weights));
            Ok(Training::new(rows(&parts[0])?, rows(&parts[1])?)?)
        };
        Ok(Validation::new(training(&self.fit_on)?, training(&self.judge_on)?))
    }
}
