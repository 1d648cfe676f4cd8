//! The start of the first stage: dates and text become numbers and categories.

use steelyard_data::Table;
use steelyard_features::{Derivation, Training};

use crate::problem::Data;
use crate::settings::Context;
use crate::split::parts;
use crate::{Error, FoldId, Problem};

/// What one set of training rows makes of a table's dates and text, if it has any.
pub(crate) struct Derived(Option<(Derivation, Table<'static>)>);

impl Derived {
    pub(crate) fn learn(
        context: &Context<'_>,
        rows: &[usize],
        fold: FoldId,
    ) -> Result<Self, Error> {
        let Some(table) = context.given.filter(|table| Derivation::is_needed(table)) else {
            return Ok(Self(None));
        };
        let problem = &context.problem;
        let weights = problem.weights.map(|all| Vec::from_iter(rows.iter().map(|&row| all[row])));
        let training = Training {
            rows,
            classes: &Vec::from_iter(rows.iter().map(|&row| problem.class_of(row))),
            class_count: problem.labels.class_count(),
            weights: weights.as_deref(),
            parts: &parts(problem, rows, fold.seed(context.settings.seed)),
            min_rows: context.settings.min_rows(),
        };
        Ok(Self(Some(Derivation::learn(table, &training)?)))
    }

    /// The same context, whose problem has these features.
    pub(crate) fn within<'a>(&'a self, context: &Context<'a>) -> Context<'a> {
        match &self.0 {
            Some((_, table)) => Context {
                problem: Problem { input: Data::Table(table), ..context.problem },
                ..*context
            },
            None => *context,
        }
    }

    /// What a saved model needs in order to read new rows as the given ones were read.
    pub(crate) fn derivation(&self, context: &Context<'_>) -> Option<Derivation> {
        match &self.0 {
            Some((derivation, _)) => Some(derivation.clone()),
            None => Derivation::of_spellings(context.given?),
        }
    }
}
