//! The answer of a [`Learner`].

use steelyard_data::check_length;

use super::{Answer, Drawn, Form, Priors};
use crate::models::{OUTSIDE_ENCODING, Training};
use crate::priors::LogPrior;
use crate::problem::class_code;
use crate::{Error, Learner, Notice, TrainingSet};

/// Has a learner fit on each of `trainings`, and averages its scores of the rows `test`.
pub(crate) fn ask(
    learner: &dyn Learner,
    trainings: &[Training<'_, '_>],
    test: &[usize],
) -> Result<Answer, Error> {
    let form = Form { takes_weights: learner.takes_weights(), is_encoded: true };
    let mut means = vec![0.0; test.len()];
    for training in trainings {
        let drawn = Drawn::of(training, form)?;
        let Some((features, _)) = &drawn.encoded else { continue };
        let labels = training.sample.problem().labels.select(&drawn.rows);
        let training_set = TrainingSet {
            features: features.view(),
            is_positive: labels.is_positive(),
            weights: drawn.weights.as_deref(),
            seed: drawn.seed,
        };
        let new = training.sample.representation.matrix(OUTSIDE_ENCODING)?.select(test);
        let scores = learner.fit_and_score(training_set, new.view()).map_err(Error::Outside)?;
        check_length("scores", test.len(), scores.len())?;
        for (mean, score) in means.iter_mut().zip(scores) {
            *mean += score / trainings.len() as f64;
        }
    }
    let assumed: Vec<LogPrior> = trainings.iter().map(Training::log_prior).collect();
    let corrections: Vec<LogPrior> = trainings.iter().map(Training::correction).collect();
    let first = &trainings[0].sample;
    Ok(Answer {
        predicted: means.iter().map(|&score| class_code(score >= 0.0)).collect(),
        scores: means,
        ranking: None,
        priors: Priors {
            assumed: LogPrior::mean(&Vec::from_iter(&assumed)).0,
            correction: LogPrior::mean(&Vec::from_iter(&corrections)).0,
        },
        rows: first.real_count(),
        prototypes: first.representation.prototypes().map(<[_]>::len),
        notices: first.notices.iter().map(Notice::to_string).collect(),
    })
}
