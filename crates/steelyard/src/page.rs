//! What the HTML pages are told beyond the results.

use steelyard_experiment::LearnedCut;
use steelyard_report::Background;

use crate::{CowDataset, Error, FittedModel};

/// Importance takes a prediction for each column, so wider tables go without on a page.
const MOST_COLUMNS: usize = 200;

/// `command` is what made the page.
pub(crate) fn background(
    model: Option<&FittedModel>,
    data: &CowDataset<'_>,
    command: &str,
) -> Result<Background, Error> {
    let mut background = Background::default();
    background.command = command.to_owned();
    background.outcome = data.label_column().map(str::to_owned);
    background.gaps = data.gaps();
    if let Some(model) = model {
        background.cut = Some(LearnedCut::of(model));
        background.explanation = Some(model.explain()?);
    }
    Ok(background)
}

pub(crate) fn suits_importance(data: &CowDataset<'_>) -> bool {
    data.table().is_some_and(|table| table.columns().len() <= MOST_COLUMNS)
}
