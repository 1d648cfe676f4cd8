//! The study's protocol: 10 × 5 folds in the dissimilarity space of unscaled features.

use rand::seq::SliceRandom;
use rayon::prelude::*;
use steelyard::data::{Dataset, Scale, Seed};
use steelyard::experiment::{Metric, Pipeline, Problem, Space, Split, Study};
use steelyard::report::Figure;

use super::published::Row;
use crate::Result;
use crate::replicate::chapter::{mean, study, values};

/// Each arm's name in the CSV file, its heading, and Steelyard's name for it.
pub(super) const ARMS: [(&str, &str, &str); 9] = [
    ("original", "original", "none"),
    ("rs-one", "RS one-sided", "under"),
    ("rs-hard", "RS hard", "under:hard"),
    ("cnn-one", "CNN one-sided", "hart"),
    ("cnn-hard", "CNN hard", "hart:hard"),
    ("we-one", "WE one-sided", "wilson"),
    ("we-hard", "WE hard", "wilson:hard"),
    ("wecnn-one", "WE+CNN one-sided", "wilson+hart"),
    ("wecnn-hard", "WE+CNN hard", "wilson:hard+hart:hard"),
];
/// The same three names for each classifier.
pub(super) const CLASSIFIERS: [(&str, &str, &str); 2] =
    [("1nn", "1-NN", "knn"), ("fisher", "Fisher", "fisher")];
/// The points of Figure 1.
const STEPS: usize = 10;

fn protocol(seed: u64) -> Result<Study> {
    let mut study =
        study(&CLASSIFIERS.map(|names| names.2).join(","), &ARMS.map(|names| names.2), seed)?;
    (study.settings.scale, study.settings.space) = (Scale::None, Some(Space::Dissimilarity));
    Ok(study)
}

/// Mean balanced accuracies: a row of Table 3 and a row of Table 4.
pub(super) fn rows(dataset: &Dataset<'_>, seed: u64) -> Result<[Row; 2]> {
    let comparison = protocol(seed)?.run(&Problem::dataset(dataset)?)?;
    let mut rows = [Row::default(); 2];
    for (row, (.., model)) in rows.iter_mut().zip(CLASSIFIERS) {
        for (cell, (.., method)) in row.iter_mut().zip(ARMS) {
            *cell = mean(values(&comparison, model, method, Metric::BalancedAccuracy)?);
        }
    }
    Ok(rows)
}

/// Figure 1: Fisher as the training positives grow to their full number.
pub(super) struct Growth {
    pub(super) name: &'static str,
    /// The positives, TPr and TNr, as means over the folds.
    pub(super) points: [[f64; 3]; STEPS],
}

impl Growth {
    pub(super) fn new(name: &'static str, dataset: &Dataset<'_>, seed: u64) -> Result<Self> {
        let (study, problem) = (protocol(seed)?, Problem::dataset(dataset)?);
        let pipeline = Pipeline::new("fisher".parse()?, "none".parse()?, study.settings);
        let is_positive = dataset.labels().is_positive();
        let grow = |(number, split): (usize, &Split)| -> Result<Vec<[f64; 3]>> {
            let (mut positives, negatives): (Vec<usize>, Vec<usize>) =
                split.training.iter().partition(|&&row| is_positive[row]);
            positives.shuffle(&mut Seed::new(seed).named("growth").numbered(number).stream());
            let point = |step: usize| {
                let kept = &positives[..positives.len() * step / STEPS];
                let called = pipeline
                    .evaluate(&problem, &[kept, &negatives].concat(), &split.test)?
                    .is_positive;
                let rate = |class: bool| {
                    let members = split
                        .test
                        .iter()
                        .zip(&called)
                        .filter(|(row, _)| is_positive[**row] == class);
                    mean(members.map(|(_, &called)| f64::from(called == class)))
                };
                Ok([kept.len() as f64, rate(true), rate(false)])
            };
            (1..=STEPS).map(point).collect()
        };
        let splits: Vec<Split> = study.splitting.splits(&problem, seed)?.collect();
        let folds = splits.par_iter().enumerate().map(grow).collect::<Result<Vec<_>>>()?;
        let points = std::array::from_fn(|step| {
            [0, 1, 2].map(|part| mean(folds.iter().map(|fold| fold[step][part])))
        });
        Ok(Self { name, points })
    }

    pub(super) fn figure(&self) -> Figure {
        Figure::new(self.name, "training positives", "share classified rightly")
            .line("TPr", self.points.map(|[positives, tpr, _]| (positives, tpr)))
            .line("TNr", self.points.map(|[positives, _, tnr]| (positives, tnr)))
    }
}
