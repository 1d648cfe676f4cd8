//! Suiting a saved model to later rows, or to another place, without fitting it again.

use steelyard_pipeline::{Aim, updated};

use crate::{CowDataset, Error, Evaluate, FittedModel};

/// A class of fewer rows than this cannot show the slope of the risks, nor where to cut.
const FEWEST_ROWS: usize = 10;

/// How a model is to be calibrated on labelled rows, and cut again. Its scores stay as they are.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Update {
    /// What the cut should achieve. By default the model's own aim or, if it has none, to flag from the same risk.
    pub aim: Option<Aim>,
    /// The population's share of positives, where that of the rows is artificial.
    pub prevalence: Option<f64>,
}

impl Update {
    /// The updated model, and what the user should know.
    ///
    /// # Errors
    /// If the rows lack a column, have too few of a class, or show the model to be no better than guessing.
    pub fn run(
        &self,
        model: &FittedModel,
        data: &CowDataset<'_>,
    ) -> Result<(FittedModel, Vec<String>), Error> {
        let (rows, labels) = (model.rows_of(data)?, model.labels_of(data)?);
        let least = if labels.is_multiclass() { 1 } else { FEWEST_ROWS };
        if let Some((name, count)) = labels
            .class_names()
            .into_iter()
            .zip(labels.class_sizes())
            .find(|&(_, count)| count < least)
        {
            return Err(Error::input(format!(
                "class '{name}' has {count} rows, too few to calibrate on; give at least {least} of each class"
            )));
        }
        if model.is_trained_on(&rows) == Some(true) {
            return Err(Error::input(
                "these are the model's training rows, on which its scores are too good; update it on other rows, or fit it again with the new aim",
            ));
        }
        let goal = model.goal();
        if let (Some(share), None) = (goal.prevalence, self.prevalence) {
            return Err(Error::input(format!(
                "the model was fitted for a prevalence of {share}, so these rows' share of positives may be artificial too; give the population's share with --prevalence, even if it is theirs"
            )));
        }
        let aim = self.aim.map(Ok).or(goal.aim.map(|aim| aim.parse())).transpose()?;
        let mut problem = data.problem_of(&rows, &labels)?;
        if let Some(costs) = data.costs().or(model.costs()).filter(|_| aim == Some(Aim::Costs)) {
            problem = problem.with_costs(costs)?;
        }
        let (fitted, notice) = updated(model, &problem, aim, self.prevalence)?;
        let before =
            Evaluate { prevalence: self.prevalence, ..Evaluate::default() }.run(model, data)?;
        let fitted = fitted.with_goal(|goal| {
            goal.observed_over_expected_before = before.evaluation.figure("observed_over_expected");
            (goal.aim, goal.prevalence) = (aim.map(|aim| aim.to_string()), self.prevalence);
            goal.updated_on = Some(model.fingerprint_of(&rows));
            // The others were expected of another cut, or of other risks.
            goal.expected.retain(|metric, _| metric == "auc");
        });
        let mut notices = model.drift(data)?;
        notices.extend(notice.map(|notice| notice.to_string()));
        Ok((fitted.into(), notices))
    }
}
