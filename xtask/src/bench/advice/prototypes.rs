//! What a few prototypes achieve, on the suite's fixed folds.

use std::path::Path;

use steelyard::data::Dataset;
use steelyard::experiment::{Pipeline, Problem, Prune, Settings};
use steelyard::metrics::auc;

use super::{mean, on_each_fold, read_with_folds, suite_in};
use crate::Result;

/// Larger sets are left out, since every row as a prototype takes too long on them.
const MOST_ROWS: usize = 2400;
const ARMS: [(&str, &str); 6] = [
    ("fisher:ridge=auto", "forward:n=10+weight"),
    ("fisher:ridge=auto", "forward:n=auto+weight"),
    ("fisher:ridge=auto", "kcentres:n=5+weight"),
    ("distance-ridge:n=10", "none"),
    ("distance-ridge", "none"),
    ("fisher:ridge=auto", "weight"),
];

pub(super) fn run(data: &Path) -> Result<()> {
    let mut sets: Vec<Dataset<'_>> =
        suite_in(data)?.iter().map(|file| read_with_folds(file)).collect::<Result<_>>()?;
    sets.retain(|set| set.table().rows() <= MOST_ROWS);
    let mut settings = Settings::default();
    settings.prune = Prune::Columns;
    println!("| Model | Method | Mean AUC on {} sets |\n|---|---|--:|", sets.len());
    for (model, method) in ARMS {
        let pipeline = Pipeline::new(model.parse()?, method.parse()?, settings);
        let judge = |training: &Dataset<'_>, test: &Dataset<'_>| {
            let scores = pipeline.fit(&Problem::dataset(training)?)?.predict(test.table())?.scores;
            Ok(auc(&scores, test.labels().is_positive())?)
        };
        let by_set = sets.iter().map(|set| Ok(mean(on_each_fold(set, judge)?.into_iter())));
        println!(
            "| {model} | {method} | {:.4} |",
            mean(by_set.collect::<Result<Vec<_>>>()?.into_iter())
        );
    }
    Ok(())
}
