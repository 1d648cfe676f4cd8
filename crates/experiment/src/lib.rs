//! Comparing pipelines: the parallel runner, the verdict and the recommendation.
//!
//! A [`Study`] runs every model with every method on the same splits. It says whether rebalancing
//! helps each model, and recommends one [`Pipeline`]. An arm's numbers depend on the input and the
//! seed alone: never on the number of threads, nor on which other arms were run.
//!
//! The types of `steelyard-pipeline`, which fits and saves one pipeline, are re-exported here.
//!
//! ```
//! use steelyard_data::{Labels, Matrix, Table};
//! use steelyard_experiment::{Method, Metric, Model, Problem, Study};
//!
//! // Every tenth row is positive, and lies a little higher.
//! let labels = Labels::new((0..300).map(|row| row % 10 == 0).collect());
//! let x = Matrix::from_fn(300, 1, |row, _| (row as f64).sin() + f64::from(row % 10 == 0));
//! let table = Table::numeric(x)?;
//!
//! let study = Study::new(Model::list("lda")?, Method::list("none,threshold,weight")?);
//! let comparison = study.run(&Problem::table(&table, &labels)?)?;
//! assert!(comparison.results[0].mean(Metric::Auc) > Some(0.7));
//! // With one feature, there is no direction for rebalancing to improve.
//! assert_eq!(comparison.verdicts[0].ranks_better, Some(vec![]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arm;
mod bootstrap;
mod classes;
mod compare;
mod evaluation;
mod finding;
mod group_sizes;
mod inspect;
mod measure;
mod metric;
mod numbers;
mod plan;
mod recommend;
mod selection_map;
mod test_rows;
mod uncertainty;
mod verdict;

pub use arm::{Arm, Contrast, Estimate, HeldOut, LearnedCut, Status};
pub use classes::ClassFigures;
pub use compare::{Comparison, SplitJob, Study, Validation};
pub use evaluation::{
    CutFigures, Effect, EffectPoint, Evaluation, Importance, NetBenefit, ScoredClasses, ScoredRows,
    effects, importance, importance_over_splits,
};
pub use finding::Finding;
pub use inspect::{ColumnFacts, Inspection, MatrixFacts, inspect};
pub use metric::Metric;
pub use numbers::significant;
pub use plan::Rebalancing;
pub use recommend::{Expected, Guess, Recommendation};
pub use selection_map::{MapPoint, Selection, SelectionMap, selection_map};
pub use steelyard_features::date_text;
pub use steelyard_model::{
    ClassPredictions, Coefficient, Curve, Explanation, Fitted, Goal, Predictions, Prototype,
};
pub use steelyard_pipeline::{
    Aim, ClassSize, Error, Learner, Method, Model, Pipeline, Problem, Prune, Resampled, Settings,
    Shape, Space, Split, Splitting, TrainingSet, resample,
};
pub use verdict::{Statements, Verdict};
