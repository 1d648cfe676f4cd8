use std::path::PathBuf;

use clap::Args;
use steelyard::{Source, Subgroups};

use crate::failure::{Failure, Outcome};
use crate::flags::Results;
use crate::input::Input;
use crate::retype::this_command;
use crate::terminal::{notify, progress, write_json, write_text};

/// Judge a saved model on labelled rows, such as an outside cohort
#[derive(Args)]
#[command(
    override_usage = "steelyard evaluate [OPTIONS] <MODEL> <FILE|--matrix FILE --labels FILE>"
)]
#[command(mut_arg("matrix", |flag| flag.help(
    "For a model fitted on a matrix: a row for each object, with its dissimilarities to the prototypes or to all the training objects"
)))]
#[command(after_help = "\
Rows that the model was fitted on give figures that are too good.

Examples:
  steelyard simulate normal-equ --seed 1 --out cohort.csv
  steelyard simulate normal-equ --seed 2 --out outside.csv
  steelyard fit cohort.csv --model logistic --aim recall=0.9 --out cohort.json
  steelyard evaluate cohort.json outside.csv --report outside.html")]
pub(crate) struct Evaluate {
    /// A file saved by fit, or by compare --save
    model: PathBuf,
    /// Also give the cost, where a missed positive costs this many false alarms
    #[arg(long, value_name = "R")]
    cost: Option<f64>,
    /// For a model of many classes: also give the cost under this matrix, true class by predicted
    /// [default: the costs by which it predicts]
    #[arg(long, value_name = "FILE", conflicts_with = "cost")]
    costs: Option<PathBuf>,
    /// The population's share of positives, where the file's is artificial; the classes are weighted
    /// to match it
    #[arg(long, value_name = "P")]
    prevalence: Option<f64>,
    /// Also give the figures for each value of this column, or for each quarter if it has many numbers
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Also write an HTML page with the figures
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    results: Results,
}

impl Evaluate {
    pub(crate) fn run(&self) -> Outcome {
        if self.report.is_some() && self.report == self.results.out {
            return Err(Failure::Input(
                "--report and --out name one file; give each its own".into(),
            ));
        }
        let model = self.input.open_model(&self.model)?;
        let inputs = [Some(self.model.as_path()), self.costs.as_deref()];
        let out = self.input.output(self.results.out.as_deref(), &inputs)?;
        let report = self.report.as_deref().map(|path| self.input.output(Some(path), &inputs));
        let report = report.transpose()?;
        let mut data = self.input.read_for(&model)?;
        if let Some(path) = &self.costs {
            data = data.with_costs_from(&Source::path(path))?;
        }

        let mut evaluate = steelyard::Evaluate::default();
        evaluate.cost = self.cost;
        evaluate.prevalence = self.prevalence;
        if let Some(column) = &self.by {
            evaluate.by = Some(Subgroups::read(column, &self.input.source()?, &data)?);
        }
        let judgement = evaluate.run(&model, &data)?;
        notify(&judgement.warnings);
        if let Some(report) = report {
            let _working = progress("drawing");
            write_text(report, &judgement.report(&model, &data, &this_command())?)?;
        }
        if self.results.json {
            write_json(out, &judgement.to_json())
        } else {
            write_text(out, &judgement.to_string())
        }
    }
}
