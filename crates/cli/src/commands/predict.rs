use std::path::PathBuf;

use clap::Args;
use steelyard::experiment::Fitted;
use steelyard::formats::{
    Batches, CsvWriter, Output, Prototype, stream_dissimilarities, stream_table,
};

use crate::failure::{Failure, Outcome};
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
Columns are matched by name, and others are ignored.

Examples:
  steelyard predict model.json --example haberman --out predictions.csv")]
pub(crate) struct Predict {
    /// A file saved by fit
    model: PathBuf,
    /// Write to this file and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Only list the training objects that a model fitted on a matrix needs
    #[arg(long)]
    prototypes: bool,
    #[command(flatten)]
    input: Input,
}

impl Predict {
    pub(crate) fn run(&self) -> Outcome {
        let about_model = |problem: &dyn std::fmt::Display| {
            Failure::Input(format!("{}: {problem}", self.model.display()))
        };
        let json = std::fs::read(&self.model).map_err(|cause| about_model(&cause))?;
        let fitted = Fitted::from_json(&json).map_err(|cause| about_model(&cause))?;
        let mut out = self.input.output(self.out.as_deref(), Some(&self.model))?;
        let (source, options) = (self.input.source()?, self.input.options());
        let as_matrix = self.prototypes || self.input.matrix.is_some();
        match (fitted.columns(), fitted.prototypes()) {
            (Some(columns), _) if !as_matrix => {
                let batches = stream_table(&source, &columns, fitted.id_column(), &options)?;
                write_predictions(&fitted, batches, &mut out)?;
            }
            (_, Some((prototypes, _))) if self.prototypes => {
                let mut csv = CsvWriter::new(&mut out);
                csv.row(["index", "id"])?;
                for one in prototypes {
                    csv.row([&one.index.to_string(), one.id.as_deref().unwrap_or_default()])?;
                }
            }
            (_, Some((prototypes, objects))) if as_matrix => {
                let prototypes: Vec<_> = prototypes
                    .iter()
                    .map(|one| Prototype { index: one.index, id: one.id.clone() })
                    .collect();
                let batches = stream_dissimilarities(&source, &prototypes, objects, &options)?;
                write_predictions(&fitted, batches, &mut out)?;
            }
            (Some(_), _) => {
                return Err(about_model(&"it was fitted on a table; give a table as FILE"));
            }
            (None, _) => {
                let problem = "it was fitted on a matrix; give the new objects' dissimilarities to its prototypes with --matrix";
                return Err(about_model(&problem));
            }
        }
        Ok(out.finish()?)
    }
}

fn write_predictions(fitted: &Fitted, mut batches: Batches, out: &mut Output) -> Outcome {
    notify(batches.notices());
    let told = batches.notices().len();
    let known = fitted.columns();
    let mut unseen = vec![false; known.as_ref().map_or(0, Vec::len)];
    let mut csv = CsvWriter::new(out);
    csv.row(batches.id_column().into_iter().chain(["score", "probability", "class"]))?;
    for batch in &mut batches {
        let batch = batch?;
        let predictions = match &known {
            Some(_) => fitted.predict(&batch.table)?,
            None => fitted.predict_dissimilarities(batch.table.cells())?,
        };
        let columns = known.iter().flatten().zip(batch.table.columns());
        for (unseen, (known, found)) in unseen.iter_mut().zip(columns) {
            *unseen |= found.levels().map(<[_]>::len) > known.levels().map(<[_]>::len);
        }
        for (row, &score) in predictions.scores.iter().enumerate() {
            if let Some(ids) = &batch.ids {
                csv.text(&ids[row]);
            }
            let probability = predictions.probabilities.as_ref().map_or(f64::NAN, |all| all[row]);
            let class = fitted.class_name(predictions.is_positive[row]);
            csv.number(score).number(probability).text(class).end_row()?;
        }
    }
    notify(&batches.notices()[told..]);
    let strange = known.iter().flatten().zip(unseen).filter(|(_, unseen)| *unseen);
    notify(&Vec::from_iter(strange.map(|(column, _)| {
        let name = column.name();
        format!("column '{name}' has categories that the model never saw; they count as none of the known ones")
    })));
    Ok(())
}
