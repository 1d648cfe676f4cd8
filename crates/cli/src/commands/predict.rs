use std::path::PathBuf;

use clap::Args;
use steelyard::FittedModel;
use steelyard::experiment::Fitted;
use steelyard::formats::{Batch, Batches, CsvWriter, Output, natural_order};
use steelyard::model::DriftCheck;

use crate::failure::Outcome;
use crate::input::Input;
use crate::terminal::notify;

/// Apply a saved model to new rows, and write each one's score, probability and class
#[derive(Args)]
#[command(mut_group("data", |group| group.arg("prototypes")))]
#[command(override_usage = "steelyard predict [OPTIONS] <MODEL> <FILE|--matrix FILE|--prototypes>")]
#[command(mut_arg("matrix", |flag| flag.help(
    "For a model fitted on a matrix: a row for each new object, with its dissimilarities to the prototypes or to all the training objects"
)))]
#[command(after_help = "\
Columns are matched by name, and others are ignored. A model of many classes writes the class, and
then probability_NAME or score_NAME for each.

Examples:
  steelyard predict model.json --example haberman --out predictions.csv")]
pub(crate) struct Predict {
    /// A file saved by fit, or by compare --save
    model: PathBuf,
    /// Write to this file and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Columns to carry into the output; one named like a written column gets the prefix true_
    #[arg(long, value_name = "COLUMNS")]
    keep: Vec<String>,
    /// Only list the training objects that a model fitted on a matrix needs
    #[arg(long)]
    prototypes: bool,
    #[command(flatten)]
    input: Input,
}

impl Predict {
    pub(crate) fn run(&self) -> Outcome {
        let model = self.input.open_model(&self.model)?;
        let mut out = self.input.output(self.out.as_deref(), &[Some(&self.model)])?;
        if self.prototypes {
            model.require_kind(true)?;
            let mut csv = CsvWriter::new(&mut out);
            csv.row(["index", "id"])?;
            for one in model.prototypes().into_iter().flat_map(|(prototypes, _)| prototypes) {
                csv.row([&one.index.to_string(), one.id.as_deref().unwrap_or_default()])?;
            }
        } else {
            let mut options = self.input.options();
            options.keep.clone_from(&self.keep);
            let (batches, notices) = model.stream(&self.input.source()?, &options)?;
            notify(&notices);
            write_predictions(&model, batches, &mut out)?;
        }
        Ok(out.finish()?)
    }
}

fn write_predictions(model: &FittedModel, mut batches: Batches, out: &mut Output) -> Outcome {
    notify(batches.notices());
    let told = batches.notices().len();
    let mut check = DriftCheck::new(model);
    let written = written_columns(model);
    let unclashing = |name: &str| {
        if written.iter().any(|own| own == name) { format!("true_{name}") } else { name.to_owned() }
    };
    let kept: Vec<String> = batches.kept_columns().into_iter().map(unclashing).collect();
    let names = batches.id_column().into_iter().chain(kept.iter().map(String::as_str));
    CsvWriter::new(&mut *out).row(names.chain(written.iter().map(String::as_str)))?;
    let mut next = batches.next();
    while let Some(batch) = next.transpose()? {
        // The next batch is read while this one is checked, scored and written.
        let write = || write_batch(model, &batch, out);
        let (read, ((), written)) =
            rayon::join(|| batches.next(), || rayon::join(|| check.observe(&batch.table), write));
        written?;
        next = read;
    }
    notify(&batches.notices()[told..]);
    notify(&check.findings());
    Ok(())
}

/// The codes of many classes, in the order of their names.
fn in_sorted_order(fitted: &Fitted) -> Vec<usize> {
    let mut codes: Vec<usize> = (0..fitted.classes().len()).collect();
    codes.sort_by(|&a, &b| natural_order(&fitted.classes()[a], &fitted.classes()[b]));
    codes
}

/// The columns that are written for every row.
fn written_columns(fitted: &Fitted) -> Vec<String> {
    if fitted.classes().is_empty() {
        return ["score", "probability", "class"].map(String::from).into();
    }
    let kind = if fitted.has_probabilities() { "probability" } else { "score" };
    let of_classes = in_sorted_order(fitted)
        .into_iter()
        .map(|code| format!("{kind}_{}", fitted.classes()[code]));
    ["class".to_owned()].into_iter().chain(of_classes).collect()
}

fn write_batch(model: &FittedModel, batch: &Batch, out: &mut Output) -> Outcome {
    let predictions = model.predict_rows(&batch.table)?;
    let mut csv = CsvWriter::new(out);
    let codes = in_sorted_order(model);
    for (row, &score) in predictions.scores.iter().enumerate() {
        for cells in batch.ids.iter().chain(&batch.kept) {
            csv.text(&cells[row]);
        }
        if let Some(classes) = &predictions.classes {
            csv.text(&model.classes()[classes.predicted[row]]);
            for score in codes.iter().map(|&code| classes.scores.row(row)[code]) {
                csv.number(if classes.has_probabilities { score.exp() } else { score });
            }
            csv.end_row()?;
            continue;
        }
        let probability = predictions.probabilities.as_ref().map_or(f64::NAN, |all| all[row]);
        let class = model.class_name(predictions.is_positive[row]);
        csv.number(score).number(probability).text(class).end_row()?;
    }
    Ok(())
}
