use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use steelyard::report::explanation_text;

use crate::failure::Outcome;
use crate::flags::Results;
use crate::input::Input;
use crate::terminal::{notify, progress, tell, write_json, write_text};

/// Show a saved model's coefficients by name and, on labelled rows, each column's importance
#[derive(Args)]
#[command(mut_group("data", |group| group.required(false)))]
#[command(
    override_usage = "steelyard explain [OPTIONS] <MODEL> [FILE|--matrix FILE --labels FILE]"
)]
#[command(after_help = "\
Importance is best measured on rows that the model was not fitted on.

Examples:
  steelyard fit --example haberman --model logistic --out plain.json
  steelyard explain plain.json
  steelyard explain plain.json --example haberman")]
pub(crate) struct Explain {
    /// A file saved by fit, or by compare --save
    model: PathBuf,
    /// The root of the shuffles
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    results: Results,
}

impl Explain {
    pub(crate) fn run(&self) -> Outcome {
        let model = self.input.open_model(&self.model)?;
        let out = self.input.output(self.results.out.as_deref(), &[Some(&self.model)])?;
        let explanation = model.explain()?;
        let mut measured = Vec::new();
        if self.input.is_given() {
            let data = self.input.read_for(&model)?;
            notify(&model.drift(&data)?);
            let _working = progress("shuffling");
            measured = model.importance(&data, self.seed)?;
        } else if explanation.terms.is_empty() && explanation.classes.is_empty() {
            tell("note: give a file of labelled rows to see each column's importance");
        }
        if !self.results.json {
            return write_text(out, &explanation_text(&explanation, &measured));
        }
        let mut body = serde_json::to_value(&explanation)?;
        body["importance"] = json!(measured);
        write_json(out, &body)
    }
}
