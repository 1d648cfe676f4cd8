//! How the predicted risk moves with each column: its partial dependence.

use serde::Serialize;
use serde_json::Value;
use steelyard_data::{ColumnKind, Table, rounded_quantile};
use steelyard_features::date_text;

use crate::{Error, Fitted};

/// The rows over which the risk is averaged, and the most values at which it is.
const AVERAGED_ROWS: usize = 300;
const QUANTILES: usize = 11;
const MOST_LEVELS: usize = 12;

/// The mean risk of some rows if one column had each of some values, and the others were as they are.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The column's name.
    pub column: String,
    /// At its quantiles in ascending order, or at its commonest levels.
    pub points: Vec<EffectPoint>,
}

/// One point of an [`Effect`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EffectPoint {
    /// A number, or the text of a level or a date.
    pub value: Value,
    /// The mean probability of the positive class or, of many, of the first.
    pub risk: f64,
}

/// The effects of some `columns` of a table that has the model's. A model without probabilities has none,
/// nor has a model of a matrix, or a column of text.
///
/// # Errors
/// If the table's columns are not the model's.
pub fn effects(
    fitted: &Fitted,
    table: &Table<'_>,
    columns: &[usize],
) -> Result<Vec<Effect>, Error> {
    if !fitted.has_probabilities() || fitted.prototypes().is_some() {
        return Ok(Vec::new());
    }
    let table = &table.with_gaps_for(fitted.gap_codes());
    let rows: Vec<usize> =
        (0..table.rows()).step_by(table.rows().div_ceil(AVERAGED_ROWS).max(1)).collect();
    let sample =
        steelyard_data::Matrix::from_fn(rows.len(), table.columns().len(), |index, column| {
            table.cell(rows[index], column)
        });
    let mut found = Vec::new();
    for &column in columns {
        let mut cells = sample.clone();
        let mut points = Vec::new();
        for (cell, value) in grid(table, column) {
            (0..rows.len()).for_each(|row| cells.row_mut(row)[column] = cell);
            let risks =
                fitted.predict(&Table::new(table.columns().to_vec(), cells.view())?)?.probabilities;
            points.push(EffectPoint {
                value,
                risk: risks.iter().flatten().sum::<f64>() / rows.len() as f64,
            });
        }
        found.extend(
            (!points.is_empty())
                .then(|| Effect { column: table.columns()[column].name().to_owned(), points }),
        );
    }
    Ok(found)
}

/// The cells to try in a column, each with what it stands for.
fn grid(table: &Table<'_>, index: usize) -> Vec<(f64, Value)> {
    let column = &table.columns()[index];
    let mut cells: Vec<f64> =
        (0..table.rows()).map(|row| table.cell(row, index)).filter(|cell| !cell.is_nan()).collect();
    cells.sort_unstable_by(f64::total_cmp);
    let mut runs: Vec<&[f64]> = cells.chunk_by(|a, b| a == b).collect();
    let mut chosen: Vec<f64> = match column.kind() {
        ColumnKind::Text => Vec::new(),
        _ if runs.len() <= MOST_LEVELS || column.levels().is_some() => {
            runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
            runs.iter().take(MOST_LEVELS).map(|run| run[0]).collect()
        }
        _ => {
            let share = |step: usize| (step as f64 / (QUANTILES - 1) as f64).clamp(0.02, 0.98);
            (0..QUANTILES)
                .map(|step| {
                    rounded_quantile(&cells, (share(step) * (cells.len() - 1) as f64) as usize, 5)
                })
                .collect()
        }
    };
    chosen.sort_by(f64::total_cmp);
    chosen.dedup();
    let named = |cell: f64| match column.levels() {
        Some(levels) => levels[cell as usize].as_str().into(),
        None if column.kind().is_date() => date_text(cell).into(),
        None => cell.into(),
    };
    chosen.into_iter().map(|cell| (cell, named(cell))).collect()
}
