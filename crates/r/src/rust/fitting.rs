//! The jobs that learn from labelled rows.

use std::collections::HashMap;

use steelyard::model::Figure;
use steelyard::{Compare, CowDataset, Error, Fit, Keywords, Method, Model};

use crate::arguments::Arguments;
use crate::rows;
use crate::using::described;
use crate::value::Value;

pub(crate) fn compare(arguments: &Arguments<'_>) -> Result<Value, Error> {
    let (mut models, mut methods) = (Vec::new(), Vec::new());
    for spec in arguments.texts("models")? {
        models.extend(Model::list(spec)?);
    }
    for spec in arguments.texts("methods")? {
        methods.extend(Method::list(spec)?);
    }
    let mut job = Compare::new().models(models).methods(methods).options(arguments.options()?);
    if let Some(folds) = arguments.count("folds")? {
        job = job.folds(folds);
    }
    if let Some(share) = arguments.number("holdout")? {
        job = job.holdout(share);
    }
    if let Some(repeats) = arguments.count("repeats")? {
        job = job.repeats(repeats);
    }
    let data = rows::training(arguments)?;
    let comparison = job.keep_scores().wording(&Keywords).run(&data)?;
    comparison.require_results()?;
    Ok(Value::list([
        ("details", (&comparison.to_json()).into()),
        ("text", Value::text(comparison.text(false, "", &[]))),
        ("full_text", Value::text(comparison.text(true, "", &[]))),
        ("html", Value::text(comparison.report(&data, None, arguments.required("call")?, &[])?)),
        ("notices", notices(&data.notices()?)),
    ]))
}

fn notices(notices: &[String]) -> Value {
    Value::texts(notices.iter().map(|notice| Keywords::reworded(notice)))
}

pub(crate) fn fit(arguments: &Arguments<'_>) -> Result<Value, Error> {
    let job = Fit::new(arguments.required("model")?.parse()?)
        .method(arguments.required("method")?.parse()?)
        .options(arguments.options()?);
    let data = rows::training(arguments)?;
    let figure = |(metric, figure): (&str, Arguments<'_>)| {
        let [estimate, low, high] =
            ["estimate", "low", "high"].map(|part| figure.number(part).ok().flatten());
        Some((metric.to_owned(), Figure { estimate: estimate?, low: low?, high: high? }))
    };
    let model =
        job.run(&data)?.expecting(arguments.within("expected").each().filter_map(figure).collect());
    let of_data = if arguments.is_true("is_checked") { Vec::new() } else { data.notices()? };
    Ok(described(&model, &[&of_data, model.notices()].concat()))
}

/// The real `rows` that stay, the `origins` of synthetic ones, and those rows' `cells` by column.
pub(crate) fn resample(arguments: &Arguments<'_>) -> Result<Value, Error> {
    let data = rows::training(arguments)?;
    let result =
        steelyard::resample(&data, &arguments.required("method")?.parse()?, &arguments.options()?)?;
    let cells_of = |(index, (_, given)): (usize, (&str, Arguments<'_>))| {
        let cells = (0..result.synthetic.rows()).map(|row| result.synthetic.row(row)[index]);
        match given.has("levels") {
            true => ("", Value::indices(rows_holding(&data, index, cells, &result.origins))),
            false => ("", Value::Numbers(cells.collect())),
        }
    };
    Ok(Value::list([
        ("rows", Value::indices(result.kept.iter().chain(&result.copies).copied())),
        ("origins", Value::indices(result.origins.iter().copied())),
        (
            "cells",
            Value::list(arguments.within("x").within("columns").each().enumerate().map(cells_of)),
        ),
        ("notices", notices(&Vec::from_iter(result.notices.iter().map(ToString::to_string)))),
    ]))
}

/// For each synthetic cell, a real row with the same one in that column, or else the row it grew from.
/// R copies from those, which keeps a column's own class.
fn rows_holding(
    data: &CowDataset<'_>,
    column: usize,
    cells: impl Iterator<Item = f64>,
    origins: &[usize],
) -> Vec<usize> {
    let Some(table) = data.table() else { return origins.to_vec() };
    let row_with: HashMap<u64, usize> =
        (0..table.rows()).map(|row| (table.cell(row, column).to_bits(), row)).collect();
    cells
        .zip(origins)
        .map(|(cell, &origin)| row_with.get(&cell.to_bits()).copied().unwrap_or(origin))
        .collect()
}
