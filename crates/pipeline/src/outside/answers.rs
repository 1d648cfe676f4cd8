//! What outside fits found, and how the stages take it in.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use steelyard_data::{Encoder, Matrix, Seed, Table};

use super::{OutsideFit, Priors};
use crate::batch::Scored;
use crate::encoder::Encoding;
use crate::fitted::Input;
use crate::fold::{Arm, Fold, Trained, View};
use crate::priors::LogPrior;
use crate::problem::POSITIVE;
use crate::scorer::{Queries, Rule, Scorer, Scores};
use crate::{Error, Method, Notice, Refusal};

/// What one outside fit says of its test rows. Of many classes, a row has a number for each.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    /// Log-odds, or scores if the model has no probabilities.
    pub scores: Vec<f64>,
    /// What the model itself ranks two classes by, if that is something else.
    pub ranking: Option<Vec<f64>>,
    /// The code of the class that the model itself gives each row.
    pub predicted: Vec<usize>,
    /// The classes' shares in what it was fitted on.
    pub priors: Priors,
    /// The training rows that were kept.
    pub rows: usize,
    /// The prototypes, in a dissimilarity space.
    pub prototypes: Option<usize>,
    /// What the user should know.
    pub notices: Vec<String>,
}

/// A model's name, a recipe as it prints, and a fold's seed.
type Key = (String, String, Seed);

fn key((model, method): Arm<'_>, seed: Seed) -> Key {
    (model.to_string(), format!("{:?}", method.recipe), seed)
}

/// The outcome of every outside fit.
#[derive(Debug, Default)]
pub struct Answers(HashMap<Key, Result<Arc<Answer>, String>>);

impl Answers {
    /// Pairs each fit with its answer, or with why it failed. `root` is the user's seed.
    pub fn new(fits: &[OutsideFit], outcomes: Vec<Result<Answer, String>>, root: u64) -> Self {
        let keys = fits.iter().map(|fit| key((&fit.model, &fit.method), fit.fold.seed(root)));
        Self(keys.zip(outcomes.into_iter().map(|outcome| outcome.map(Arc::new))).collect())
    }
}

/// The rule of an outside model. Once saved, it reads that model's scores as a table's columns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Given {
    pub(crate) has_probabilities: bool,
    /// The number of classes, if there are many.
    pub(crate) classes: Option<usize>,
    /// Within a split.
    #[serde(skip)]
    answer: Option<Arc<Answer>>,
}

impl Given {
    pub(crate) fn scores<I>(&self, input: &I, queries: &dyn Queries<I>) -> Scores {
        match &self.answer {
            Some(answer) => Ok(answer.scores.clone()),
            None => queries.as_rows(input, &|matrix, rows| Ok(matrix.select(rows).into_values())),
        }
    }

    pub(crate) fn saved(&self) -> Result<Scorer<Input>, Refusal> {
        let scores = Table::numeric(Matrix::zeros(1, self.classes.unwrap_or(1)))?;
        let input =
            Input::Table { encoder: Encoder::fit_codes(&scores, &[0])?, distances_to: None };
        Ok(Scorer { input, rule: Rule::Given(Self { answer: None, ..*self }) })
    }
}

impl<'a> Fold<'a> {
    fn answer(&self, arm: Arm<'_>) -> Result<&'a Arc<Answer>, Refusal> {
        match self.context.problem.answers.and_then(|answers| answers.0.get(&key(arm, self.seed))) {
            Some(Ok(answer)) => Ok(answer),
            Some(Err(cause)) => Err(Error::Learner(cause.clone()).into()),
            None => Err(Error::Learner(format!("{} was not fitted", arm.0)).into()),
        }
    }

    pub(crate) fn trained_outside(&self, arm: Arm<'_>) -> Result<Trained<'a>, Refusal> {
        let (answer, problem) = (self.answer(arm)?, &self.context.problem);
        let width = problem.scores_per_row();
        Error::check_length("scores", answer.predicted.len() * width, answer.scores.len())?;
        let given = Given {
            has_probabilities: arm.0.has_probabilities(),
            classes: problem.is_multiclass().then_some(width),
            answer: Some(answer.clone()),
        };
        let input = View {
            representation: self.original.representation.clone(),
            encoding: Encoding::Codes,
        };
        let assumed = arm
            .0
            .capabilities()
            .prior
            .map_or_else(|| LogPrior(answer.priors.assumed.clone()), LogPrior::of_positives);
        Ok(Trained {
            scorer: Scorer { input, rule: Rule::Given(given) },
            assumed,
            correction: LogPrior(answer.priors.correction.clone()),
            own_offsets: LogPrior::even(width),
            rows: answer.rows,
            notices: answer.notices.iter().cloned().map(Notice::Outside).collect(),
        })
    }

    /// Where the method sets no cut, an outside model is judged on its own ranking and decisions.
    pub(crate) fn as_judged_outside(
        &self,
        arm: Arm<'_>,
        mut scored: Scored,
    ) -> Result<Scored, Refusal> {
        let (answer, method): (_, &Method) = (self.answer(arm)?, arm.1);
        scored.prototypes = answer.prototypes;
        if method.cut != crate::spec::Cut::Natural {
            return Ok(scored);
        }
        if let Some(classes) = &mut scored.classes {
            classes.predicted.clone_from(&answer.predicted);
            if scored.uncorrected_classes.is_none() && !method.calibrate {
                // Normalising them again would break ties by rounding.
                classes.scores.values_mut().copy_from_slice(&answer.scores);
            }
            return Ok(scored);
        }
        let is_flagged: Vec<bool> =
            answer.predicted.iter().map(|&class| class == POSITIVE).collect();
        if let Some(log_odds) =
            scored.log_odds.as_ref().filter(|_| cut_giving(&answer.scores, &is_flagged) != 0.0)
        {
            let at_cut = cut_giving(log_odds, &is_flagged) + scored.odds_shift;
            scored.probability_at_cut = Some(steelyard_metrics::probability(at_cut));
        }
        if let Some(ranking) = &answer.ranking {
            scored.scores = Rc::new(ranking.clone());
        }
        scored.cut = cut_giving(&scored.scores, &is_flagged);
        scored.is_flagged = Some(is_flagged);
        Ok(scored)
    }
}

/// The cut that flags as many rows as `is_flagged` does, and so the same rows if any cut can. It is
/// 0 where that will do.
pub fn cut_giving(scores: &[f64], is_flagged: &[bool]) -> f64 {
    let count = is_flagged.iter().filter(|&&is| is).count().min(scores.len());
    let mut descending = scores.to_vec();
    descending.sort_unstable_by(|a, b| b.total_cmp(a));
    match (count.checked_sub(1).map(|last| descending[last]), descending.get(count)) {
        (least, next)
            if least.is_none_or(|least| least >= 0.0) && next.is_none_or(|&next| next < 0.0) =>
        {
            0.0
        }
        (Some(least), _) => least,
        (None, _) => f64::MAX,
    }
}
