//! The study's protocol: 200 stratified hold-outs, two forms of LDA, and the ways to rebalance.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rayon::prelude::*;
use steelyard::data::{Dataset, Scale, Seed};
use steelyard::discriminant::{DiagonalLda, Lda, Training};
use steelyard::experiment::{Metric, Problem, Split, Splitting};
use steelyard::linalg::WeightedRows;
use steelyard::metrics::{Confusion, auc};
use steelyard::simulate::Population;
use steelyard::stats::{Method, Tail, corrected_t, feature_tests, wilcoxon_signed_rank};

use crate::Result;
use crate::replicate::chapter::{differences, median, seed_of_draw, study, values};

pub(super) const MODELS: [&str; 2] = ["lda", "diagonal-lda"];
pub(super) const METRICS: [Metric; 2] = [Metric::Auc, Metric::Error];
pub(super) const ARMS: [&str; 4] = ["original", "over", "under", "over-leaky"];
pub(super) const REBALANCED: [&str; 2] = ["over", "under"];
pub(in crate::replicate) const SIMULATED: [&str; 4] =
    ["Normal-equ", "Normal-unequ", "Mixture-equ", "Mixture-unequ"];
pub(super) const DRAWS: usize = 30;
const SPLITTING: Splitting = Splitting::Holdout { holdout: 0.25, repeats: 200 };

/// One data set's value on each split, by model, metric and arm.
pub(super) struct Run {
    pub(super) name: &'static str,
    pub(super) values: BTreeMap<(&'static str, Metric, &'static str), Vec<f64>>,
    test_over_train: f64,
}

/// A rebalanced arm less the original.
pub(super) struct Effect {
    /// The difference of the medians, which is what the paper discusses.
    pub(super) shift: f64,
    pub(super) mean: f64,
    pub(super) wilcoxon_p: f64,
    pub(super) corrected_p: f64,
}

impl Run {
    pub(super) fn new(name: &'static str, dataset: &Dataset<'_>, seed: u64) -> Result<Self> {
        let methods = ["none", "over", "under"];
        let mut study = study(&MODELS.join(","), &methods, seed)?;
        (study.splitting, study.settings.scale) = (SPLITTING, Scale::MinMax);
        let problem = Problem::dataset(dataset)?;
        let comparison = study.run(&problem)?;
        let mut all = BTreeMap::new();
        for (model, metric) in
            MODELS.into_iter().flat_map(|model| METRICS.map(|metric| (model, metric)))
        {
            for (arm, method) in ARMS.into_iter().zip(methods) {
                all.insert((model, metric, arm), values(&comparison, model, method, metric)?);
            }
        }
        let split = SPLITTING.splits(&problem, seed)?.next().ok_or("there are no splits")?;
        Ok(Self {
            name,
            values: all,
            test_over_train: split.test.len() as f64 / split.training.len() as f64,
        })
    }

    /// Adds the arm that copies test rows into training, on the same splits.
    pub(super) fn with_leak(mut self, dataset: &Dataset<'_>, seed: u64) -> Result<Self> {
        let splits: Vec<Split> = SPLITTING.splits(&Problem::dataset(dataset)?, seed)?.collect();
        let seed = Seed::new(seed).named("leak");
        let leak = |(number, split)| leaky_scores(dataset, split, seed.numbered(number));
        for by_model in splits.par_iter().enumerate().map(leak).collect::<Result<Vec<_>>>()? {
            for (model, by_metric) in MODELS.into_iter().zip(by_model) {
                for (metric, value) in METRICS.into_iter().zip(by_metric) {
                    self.values.entry((model, metric, "over-leaky")).or_default().push(value);
                }
            }
        }
        Ok(self)
    }

    pub(super) fn median(&self, model: &'static str, metric: Metric, arm: &'static str) -> f64 {
        median(&self.values[&(model, metric, arm)])
    }

    pub(super) fn effect(
        &self,
        model: &'static str,
        metric: Metric,
        arm: &'static str,
    ) -> Result<Effect> {
        let gaps = differences(
            &self.values[&(model, metric, arm)],
            &self.values[&(model, metric, "original")],
        );
        let corrected = corrected_t(&gaps, self.test_over_train)?;
        Ok(Effect {
            shift: self.median(model, metric, arm) - self.median(model, metric, "original"),
            mean: corrected.difference,
            // R, which the paper used, takes the normal approximation where there are ties.
            wilcoxon_p: wilcoxon_signed_rank(&gaps, Tail::TwoSided, Method::Asymptotic)?.p,
            corrected_p: corrected.p,
        })
    }
}

/// Each model's metrics when the added positives are drawn from all positives, test rows included.
/// This is the mistake that the paper appears to have made, and the library has no way to make it.
fn leaky_scores(dataset: &Dataset<'_>, split: &Split, seed: Seed) -> Result<Vec<[f64; 2]>> {
    let (cells, is_positive) = (dataset.table().cells(), dataset.labels().is_positive());
    let (own, negatives): (Vec<usize>, Vec<usize>) =
        split.training.iter().partition(|&&row| is_positive[row]);
    let pool: Vec<usize> = (0..cells.rows()).filter(|&row| is_positive[row]).collect();
    let (mut copies, mut random) = (vec![0.0; cells.rows()], seed.stream());
    let added = (own.len()..negatives.len()).flat_map(|_| pool.choose(&mut random));
    own.iter().chain(added).for_each(|&row| copies[row] += 1.0);
    let weights: Vec<f64> = pool.iter().map(|&row| copies[row]).collect();
    let training = Training::new(
        WeightedRows::new(cells, &pool, Some(&weights))?,
        WeightedRows::new(cells, &negatives, None)?,
    )?;

    let truth: Vec<bool> = split.test.iter().map(|&row| is_positive[row]).collect();
    let classifiers = [Lda::default().fit(&training)?, DiagonalLda::default().fit(&training)?];
    classifiers
        .iter()
        .map(|classifier| {
            let scores = classifier.scores(cells, &split.test)?;
            Ok([
                auc(&scores, &truth)?,
                Confusion::at_cut(&scores, &truth, classifier.cut())?.error()?,
            ])
        })
        .collect()
}

/// One draw of a simulated set, and the seed for its splits.
pub(in crate::replicate) fn simulated(
    name: &str,
    draw: usize,
    seed: u64,
) -> Result<(Dataset<'static>, u64)> {
    let seed = seed_of_draw(seed, name, draw);
    Ok((Population::named(&name.to_lowercase())?.sample(200, 800, seed)?, seed))
}

/// The protocol on fresh draws of a simulated set.
pub(super) fn draws(name: &'static str, seed: u64) -> Result<Vec<Run>> {
    (0..DRAWS)
        .map(|draw| {
            let (dataset, seed) = simulated(name, draw, seed)?;
            Run::new(name, &dataset, seed)
        })
        .collect()
}

/// A line of Table 2.
pub(super) fn assumptions(dataset: &Dataset<'_>) -> [usize; 3] {
    let (cells, is_positive) = (dataset.table().cells(), dataset.labels().is_positive());
    let mut counts = [cells.columns(), 0, 0];
    for column in 0..cells.columns() {
        let class = |positive: bool| -> Vec<f64> {
            let rows = (0..cells.rows()).filter(|&row| is_positive[row] == positive);
            rows.map(|row| cells.row(row)[column]).collect()
        };
        let tests = feature_tests(&class(true), &class(false));
        counts[1] += usize::from(tests.normality_rejected);
        counts[2] += usize::from(tests.equal_variance_rejected);
    }
    counts
}
