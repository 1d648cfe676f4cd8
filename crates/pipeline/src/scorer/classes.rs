//! A fitted model of many classes.

use serde::{Deserialize, Serialize};
use steelyard_data::Matrix;
use steelyard_discriminant::{ClassKnn, ClassScorer};
use steelyard_trees::Ensemble;

use super::{Neighbours, Queries, Scores};
use crate::Error;

/// The score of a class that had no training row. It never wins, and its probability is 0.
pub const UNSEEN: f64 = -1e100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ClassRule {
    pub(crate) kernel: Kernel,
    /// The code of each class that the kernel scores.
    pub(crate) classes: Vec<usize>,
    /// The number of classes in the problem.
    pub(crate) count: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kernel {
    Functions(ClassScorer),
    Trees(Ensemble),
    Neighbours(Neighbours<ClassKnn>),
}

impl ClassRule {
    pub(super) fn scores<I>(&self, input: &I, queries: &dyn Queries<I>) -> Scores {
        let for_all = |scores: Matrix| {
            Error::check_length("classes", self.classes.len(), scores.columns())?;
            spread(scores.values(), &self.classes, self.count)
        };
        match &self.kernel {
            Kernel::Functions(functions) => {
                let sparse = queries.as_sparse_rows(input, &|matrix, rows| {
                    functions.sparse_scores(matrix, rows)?.map(for_all).transpose()
                })?;
                let dense = || {
                    queries.as_rows(input, &|matrix, rows| for_all(functions.scores(matrix, rows)?))
                };
                sparse.map_or_else(dense, Ok)
            }
            Kernel::Trees(trees) => {
                queries.as_rows(input, &|matrix, rows| for_all(trees.class_scores(matrix, rows)?))
            }
            Kernel::Neighbours(neighbours) => {
                let (knn, remembered) =
                    (&neighbours.knn, neighbours.remembered(neighbours.knn.last_object()));
                queries.beside(input, remembered, &|source, ties, objects| {
                    for_all(knn.scores(source, ties, objects)?)
                })
            }
        }
    }

    pub(super) fn has_probabilities(&self) -> bool {
        match &self.kernel {
            Kernel::Functions(functions) => functions.has_probabilities(),
            Kernel::Trees(_) => true,
            Kernel::Neighbours(_) => false,
        }
    }
}

/// Rows of scores for all `count` classes, from rows of scores for `classes`.
pub(crate) fn spread(scores: &[f64], classes: &[usize], count: usize) -> Scores {
    if classes.is_empty() || classes.iter().any(|&class| class >= count) {
        return Err(Error::DamagedModel("a class is not listed".into()).into());
    }
    let mut all = vec![UNSEEN; scores.len() / classes.len() * count];
    for (all, scores) in all.chunks_mut(count).zip(scores.chunks(classes.len())) {
        classes.iter().zip(scores).for_each(|(&class, &score)| all[class] = score);
    }
    Ok(all)
}
