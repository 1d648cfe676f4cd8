//! A fitted model of many classes.

use serde::{Deserialize, Serialize};
use steelyard_additive::Curves;
use steelyard_data::{Matrix, check_length};
use steelyard_discriminant::{ClassKnn, ClassScorer};
use steelyard_trees::Ensemble;

use super::features::mixed_layouts;
use super::{Features, Layout, Neighbours, Queries};
use crate::Error;

/// The score of a class that had no training row. It never wins, and its probability is 0.
pub const UNSEEN: f64 = -1e100;

/// A score for each of many classes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClassRule {
    /// What scores the classes that had training rows.
    pub kernel: Kernel,
    /// The code of each class that the kernel scores.
    pub classes: Vec<usize>,
    /// The number of classes in the problem.
    pub count: usize,
}

/// The kinds of [`ClassRule`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kernel {
    /// A linear or quadratic function for each class.
    Functions(ClassScorer),
    /// Trees.
    Trees(Ensemble),
    /// Additive curves.
    Curves(Curves),
    /// A vote of the nearest neighbours.
    Neighbours(Neighbours<ClassKnn>),
}

impl ClassRule {
    pub(super) fn scores<I, Q: Queries<I>>(
        &self,
        input: &I,
        queries: &Q,
    ) -> Result<Vec<f64>, Q::Error> {
        let for_all = |scores: Matrix| {
            check_length("classes", self.classes.len(), scores.columns())?;
            spread(scores.values(), &self.classes, self.count)
        };
        match &self.kernel {
            Kernel::Functions(functions) => {
                let layout = Layout::for_function(functions.linear().is_some());
                queries.by_features(input, layout, &|features, rows| match features {
                    Features::Dense(matrix) => for_all(functions.scores(matrix, rows)?),
                    Features::Sparse(matrix) => {
                        for_all(functions.sparse_scores(matrix, rows)?.ok_or_else(mixed_layouts)?)
                    }
                })
            }
            Kernel::Trees(trees) => queries.by_features(input, Layout::Any, &|features, rows| {
                let scores = features.by_trees(trees, rows, |trees, cells, rows| {
                    Ok(trees.class_scores(cells, rows)?.into_values())
                })?;
                for_all(Matrix::new(scores, rows.len(), trees.class_count())?)
            }),
            Kernel::Curves(curves) => {
                queries.by_features(input, Layout::Dense, &|features, rows| {
                    let scores = curves.scores(features.dense()?, rows)?;
                    for_all(match curves.intercepts.len() {
                        1 => {
                            Matrix::from_fn(rows.len(), 2, |row, class| class as f64 * scores[row])
                        }
                        count => Matrix::new(scores, rows.len(), count)?,
                    })
                })
            }
            Kernel::Neighbours(neighbours) => {
                let remembered = neighbours.remembered(neighbours.knn.last_object());
                queries.by_dissimilarities(input, remembered, &|source, ties, objects| {
                    for_all(neighbours.knn.scores(source, ties, objects)?)
                })
            }
        }
    }

    pub(super) fn has_probabilities(&self) -> bool {
        match &self.kernel {
            Kernel::Functions(functions) => functions.has_probabilities(),
            Kernel::Trees(_) | Kernel::Curves(_) => true,
            Kernel::Neighbours(_) => false,
        }
    }
}

/// Rows of scores for all `count` classes, from rows of scores for `classes`.
pub fn spread(scores: &[f64], classes: &[usize], count: usize) -> Result<Vec<f64>, Error> {
    if classes.is_empty() || classes.iter().any(|&class| class >= count) {
        return Err(Error::Damaged("a class is not listed".into()));
    }
    let mut all = vec![UNSEEN; scores.len() / classes.len() * count];
    for (all, scores) in all.chunks_mut(count).zip(scores.chunks(classes.len())) {
        classes.iter().zip(scores).for_each(|(&class, &score)| all[class] = score);
    }
    Ok(all)
}
