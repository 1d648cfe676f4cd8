//! What a model uses, and how.

use std::fmt;

use serde_json::{Value, json};
use steelyard_experiment::{Effect, Explanation, Importance};
use steelyard_report::explanation_text;

use crate::{CowDataset, Error, FittedModel};

/// How a model is to be explained.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Explain {
    /// Columns of categories, each with the level that its odds ratios are to be set against.
    pub references: Vec<(String, String)>,
    /// The root of the shuffles.
    pub seed: u64,
}

/// What was found. It displays as `steelyard explain` prints it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Explained {
    /// The model's own parts.
    pub explanation: Explanation,
    /// On labelled rows, how much each column matters.
    pub importance: Vec<Importance>,
    /// On such rows, how the risk moves with each column, from the most important.
    pub effects: Vec<Effect>,
}

impl Explain {
    /// Explains a model by itself or, with labelled rows, by what it does on those too.
    ///
    /// # Errors
    /// If a reference is none of the model's levels, or the rows lack a column or a class.
    pub fn run(
        &self,
        model: &FittedModel,
        data: Option<&CowDataset<'_>>,
    ) -> Result<Explained, Error> {
        let explanation =
            self.references.iter().try_fold(model.explain()?, |so_far, (column, level)| {
                so_far.with_reference(column, level)
            })?;
        let importance = data.map_or(Ok(Vec::new()), |data| model.importance(data, self.seed))?;
        let effects = data.map_or(Ok(Vec::new()), |data| model.effects(data, &importance))?;
        Ok(Explained { explanation, importance, effects })
    }
}

impl Explained {
    /// Everything that was found, under the keys of `steelyard explain --json`.
    pub fn to_json(&self) -> Value {
        let mut body = json!(self.explanation);
        body["importance"] = json!(self.importance);
        body["effects"] = json!(self.effects);
        body
    }
}

impl fmt::Display for Explained {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&explanation_text(&self.explanation, &self.importance, &self.effects))
    }
}
