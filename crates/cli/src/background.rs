//! What the pages are told beyond the results.

use steelyard::data::Table;
use steelyard::experiment::{Fitted, LearnedCut};
use steelyard::report::Background;

use crate::failure::Outcome;
use crate::retype::this_command;

/// Importance takes a prediction for each column, so wider tables go without on a page.
const MOST_COLUMNS: usize = 200;

pub(crate) fn background(
    fitted: Option<&Fitted>,
    table: Option<&Table<'_>>,
    outcome: Option<&str>,
) -> Outcome<Background> {
    let mut background = Background::default();
    background.command = this_command();
    background.outcome = outcome.map(str::to_owned);
    background.cut = fitted.map(LearnedCut::of);
    background.explanation = fitted.map(Fitted::explain).transpose()?;
    background.gaps = table.map(gaps).unwrap_or_default();
    Ok(background)
}

pub(crate) fn suits_importance(table: &Table<'_>) -> bool {
    table.columns().len() <= MOST_COLUMNS
}

fn gaps(table: &Table<'_>) -> Vec<(String, usize)> {
    let counts = table.missing_by_column();
    let named = table.columns().iter().map(|column| column.name().to_owned()).zip(counts);
    named.filter(|(_, count)| *count > 0).collect()
}
