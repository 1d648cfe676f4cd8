//! The jobs that use a fitted model. R keeps one as the bytes of its model file.

use steelyard::formats::Output;
use steelyard::model::{DriftCheck, Fitted};
use steelyard::{
    Cells, Error, Evaluate, Explain, FittedModel, Keywords, Predict, Subgroups, Table, Update,
    export,
};

use crate::arguments::Arguments;
use crate::rows;
use crate::value::Value;

fn model_in(arguments: &Arguments<'_>) -> Result<FittedModel, Error> {
    Ok(Fitted::from_json(arguments.bytes("file"))?.into())
}

/// The model's file, and what R needs to know of it.
pub(crate) fn described(model: &FittedModel, notices: &[String]) -> Value {
    let columns = model.columns().unwrap_or_default();
    let with_levels = (0..columns.len()).filter(|&index| columns[index].levels().is_some());
    let (prototypes, objects) = model.prototypes().unwrap_or_default();
    Value::list([
        ("file", Value::Bytes(model.to_json().into_bytes())),
        ("model", Value::text(model.model())),
        ("method", Value::text(model.method())),
        ("classes", Value::texts(model.class_names())),
        ("label", model.label_column().map_or(Value::Null, Value::text)),
        ("cut", Value::Numbers(Vec::from_iter(model.probability_at_cut()))),
        ("columns", Value::texts(columns.iter().map(|column| column.name()))),
        ("categorical", Value::indices(with_levels)),
        ("prototypes", Value::indices(prototypes.iter().map(|prototype| prototype.index))),
        ("objects", Value::Numbers(vec![objects as f64])),
        ("notices", Value::texts(notices.iter().map(|notice| Keywords::reworded(notice)))),
    ])
}

pub(crate) fn load(arguments: &Arguments<'_>) -> Result<Value, Error> {
    Ok(described(&FittedModel::load(arguments.required("path")?)?, &[]))
}

pub(crate) fn save(arguments: &Arguments<'_>) -> Result<Value, Error> {
    model_in(arguments)?.save(arguments.required("path")?)?;
    Ok(Value::Null)
}

fn drift(model: &FittedModel, rows: &Table<'_>) -> Value {
    let mut check = DriftCheck::new(model);
    check.observe(rows);
    Value::texts(check.findings())
}

/// Each row's class and, row after row, each class's probability.
pub(crate) fn predict(arguments: &Arguments<'_>) -> Result<Value, Error> {
    let model = model_in(arguments)?;
    let rows = rows::new_rows(&model, arguments)?;
    let (rows, _) = model.matched(&rows)?;
    let found = model.predict_rows(&rows)?;
    Ok(Value::list([
        ("classes", Value::indices(found.predicted.iter().copied())),
        (
            "probabilities",
            found
                .class_probabilities()
                .map_or(Value::Null, |all| Value::Numbers(all.into_values())),
        ),
        ("notices", drift(&model, &rows)),
    ]))
}

/// The columns that the command's `predict` writes.
pub(crate) fn list(arguments: &Arguments<'_>) -> Result<Value, Error> {
    let model = model_in(arguments)?;
    let rows = rows::new_rows(&model, arguments)?;
    let (rows, _) = model.matched(&rows)?;
    let mut job = Predict::default();
    (job.reasons, job.top) = (arguments.parsed("reasons")?, arguments.count("top")?);
    let column = |(name, cells): (String, Cells)| match cells {
        Cells::Numbers(numbers) => (name, Value::Numbers(numbers)),
        Cells::Texts(texts) => (name, Value::Texts(texts)),
    };
    let columns = Value::list(job.of_rows(&model, &rows)?.0.into_iter().map(column));
    Ok(Value::list([("columns", columns), ("notices", drift(&model, &rows))]))
}

pub(crate) fn evaluate(arguments: &Arguments<'_>) -> Result<Value, Error> {
    let model = model_in(arguments)?;
    let data = rows::labelled(&model, arguments)?;
    let mut job = Evaluate::default();
    (job.cost, job.prevalence) = (arguments.number("cost")?, arguments.number("prevalence")?);
    if let Some(column) = arguments.text("by")? {
        job.by = Some(Subgroups {
            column: column.to_owned(),
            values: arguments.texts("subgroups")?.to_vec(),
        });
    }
    let judgement = job.run(&model, &data)?;
    if let Some(path) = arguments.text("report")? {
        let page = judgement.report(&model, &data, "evaluate(model, data)")?;
        Output::write_whole(path.as_ref(), page.as_bytes())?;
    }
    Ok(Value::list([
        ("details", (&judgement.to_json()).into()),
        ("text", Value::text(&judgement)),
        ("notices", Value::texts(&judgement.warnings)),
    ]))
}

pub(crate) fn explain(arguments: &Arguments<'_>) -> Result<Value, Error> {
    let model = model_in(arguments)?;
    let data = arguments.has("x").then(|| rows::labelled(&model, arguments)).transpose()?;
    let mut job = Explain::default();
    (job.references, job.seed) = (arguments.pairs("reference")?, arguments.options()?.seed);
    let explained = job.run(&model, data.as_ref())?;
    Ok(Value::list([("details", (&explained.to_json()).into()), ("text", Value::text(explained))]))
}

pub(crate) fn update(arguments: &Arguments<'_>) -> Result<Value, Error> {
    let (model, options) = (model_in(arguments)?, arguments.options()?);
    let mut job = Update::default();
    (job.aim, job.prevalence) = (options.aim, options.prevalence);
    let (updated, notices) = job.run(&model, &rows::labelled(&model, arguments)?)?;
    Ok(described(&updated, &notices))
}

pub(crate) fn export(arguments: &Arguments<'_>) -> Result<Value, Error> {
    let model = model_in(arguments)?;
    let bytes = match arguments.required("format")? {
        "onnx" => export::to_onnx(&model)?,
        "sql" => {
            let dialect = arguments.required("dialect")?.parse()?;
            export::to_sql(&model, arguments.required("table")?, dialect, arguments.texts("keep")?)?
                .into_bytes()
        }
        _ => return Err(Error::Input("`format` must be \"sql\" or \"onnx\"".into())),
    };
    if let Some(path) = arguments.text("path")? {
        Output::write_whole(path.as_ref(), &bytes)?;
    }
    Ok(Value::list([("bytes", Value::Bytes(bytes))]))
}

pub(crate) fn write(arguments: &Arguments<'_>) -> Result<Value, Error> {
    Output::write_whole(
        arguments.required("path")?.as_ref(),
        arguments.required("text")?.as_bytes(),
    )?;
    Ok(Value::Null)
}
