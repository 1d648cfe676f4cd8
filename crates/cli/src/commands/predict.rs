use std::path::PathBuf;

use clap::Args;
use steelyard::formats::{CsvWriter, Output};
use steelyard::{Cells, Listing, Reasons};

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
Columns are matched by name, and others are ignored. A model of many classes writes the class, and
then probability_NAME or score_NAME for each.

Examples:
  steelyard predict model.json --example haberman --out predictions.csv
  steelyard predict model.json --example haberman --top 10 --reasons 2")]
pub(crate) struct Predict {
    /// A file saved by fit, or by compare --save
    model: PathBuf,
    /// Add the N columns that raise each row's score most or, with all, what every column adds. For a matrix,
    /// the nearest prototypes
    #[arg(long, value_name = "N|all")]
    reasons: Option<Reasons>,
    /// Write only the N rows of highest score, in that order, each with its row in the input
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Write to this CSV file and not to standard output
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
        let ending = self
            .out
            .as_ref()
            .and_then(|path| path.extension())
            .map(|ending| ending.to_ascii_lowercase());
        if ending
            .is_some_and(|ending| ["parquet", "xlsx", "npy"].iter().any(|other| ending == *other))
        {
            return Err(Failure::Input(
                "predict writes CSV; give --out a name that ends in .csv".into(),
            ));
        }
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
            notify(batches.notices());
            let mut predict = steelyard::Predict::default();
            (predict.reasons, predict.top) = (self.reasons, self.top);
            let mut is_first = true;
            notify(&predict.stream(&model, batches, |listing| {
                write(listing, std::mem::take(&mut is_first), &mut out)
            })?);
        }
        Ok(out.finish()?)
    }
}

fn write(listing: &Listing, has_header: bool, out: &mut Output) -> Result<(), steelyard::Error> {
    let mut csv = CsvWriter::new(out);
    if has_header {
        csv.row(listing.0.iter().map(|(name, _)| name.as_str()))?;
    }
    for row in 0..listing.rows() {
        for (_, cells) in &listing.0 {
            match cells {
                Cells::Numbers(numbers) => csv.number(numbers[row]),
                Cells::Texts(texts) => csv.text(&texts[row]),
            };
        }
        csv.end_row()?;
    }
    Ok(())
}
