use std::path::PathBuf;

use clap::Args;
use steelyard::Aim;
use steelyard::experiment::LearnedCut;
use steelyard::report::cut_in_words;

use crate::failure::Outcome;
use crate::input::Input;
use crate::terminal::{notify, tell};

/// Recalibrate a saved model on labelled rows, and set its cut again
#[derive(Args)]
#[command(
    override_usage = "steelyard update [OPTIONS] <MODEL> <FILE|--matrix FILE --labels FILE> --out <NEW>"
)]
#[command(after_help = "\
The scores stay as they are. The rows must be others than the model was fitted on.

Examples:
  steelyard simulate normal-equ --seed 3 --out first.csv
  steelyard simulate normal-equ --seed 4 --out later.csv
  steelyard fit first.csv --model logistic --aim flag=0.1 --out first.json
  steelyard update first.json later.csv --aim flag=0.05 --out later.json")]
pub(crate) struct Update {
    /// A file saved by fit, or by compare --save
    model: PathBuf,
    /// Where to save the updated model
    #[arg(long, value_name = "NEW")]
    out: PathBuf,
    /// What the cut should achieve, as in compare [default: the model's own aim]
    #[arg(long, conflicts_with = "cost")]
    aim: Option<Aim>,
    /// Aim at the least cost, where a missed positive costs this many false alarms
    #[arg(long, value_name = "R")]
    cost: Option<f64>,
    /// The population's share of positives, where the file's is artificial
    #[arg(long, value_name = "P")]
    prevalence: Option<f64>,
    #[command(flatten)]
    input: Input,
}

impl Update {
    pub(crate) fn run(&self) -> Outcome {
        let model = self.input.open_model(&self.model)?;
        let out = self.input.output(Some(&self.out), &[Some(&self.model)])?;
        let data = self.input.read_for(&model)?;
        let mut update = steelyard::Update::default();
        update.aim = self.aim.or(self.cost.map(Aim::Cost));
        update.prevalence = self.prevalence;
        let (updated, notices) = update.run(&model, &data)?;
        notify(&notices);
        updated.save_to(out)?;
        let [now, before] = [&updated, &model].map(|model| cut_in_words(LearnedCut::of(model)));
        let cut = if model.classes().is_empty() {
            format!("; it {now}, where the old model {before}")
        } else {
            String::new()
        };
        tell(&format!(
            "saved {}, recalibrated on {} rows{cut}",
            self.out.display(),
            data.labels().rows()
        ));
        Ok(())
    }
}
