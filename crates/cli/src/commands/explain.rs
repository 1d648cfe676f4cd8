use std::path::PathBuf;

use clap::Args;

use crate::failure::Outcome;
use crate::flags::Results;
use crate::input::Input;
use crate::terminal::{notify, progress, tell, write_json, write_text};

/// Show a saved model's coefficients or curves and, on labelled rows, each column's importance and effect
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
    /// Set a category's odds ratios against this level, and not against its commonest
    #[arg(long, value_name = "COLUMN=LEVEL", value_parser = column_and_level)]
    reference: Vec<(String, String)>,
    /// The root of the shuffles
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    results: Results,
}

fn column_and_level(text: &str) -> Result<(String, String), &'static str> {
    let (column, level) = text.split_once('=').ok_or("write it as in region=north")?;
    Ok((column.to_owned(), level.to_owned()))
}

impl Explain {
    pub(crate) fn run(&self) -> Outcome {
        let model = self.input.open_model(&self.model)?;
        let out = self.input.output(self.results.out.as_deref(), &[Some(&self.model)])?;
        let data = self.input.is_given().then(|| self.input.read_for(&model)).transpose()?;
        notify(&data.as_ref().map_or(Ok(Vec::new()), |data| model.drift(data))?);
        let mut explain = steelyard::Explain::default();
        (explain.references, explain.seed) = (self.reference.clone(), self.seed);
        let working = progress("shuffling");
        let explained = explain.run(&model, data.as_ref())?;
        drop(working);
        let own = &explained.explanation;
        if data.is_none() && own.terms.is_empty() && own.curves.is_empty() && own.classes.is_empty()
        {
            tell("note: give a file of labelled rows to see each column's importance");
        }
        if self.results.json {
            write_json(out, &explained.to_json())
        } else {
            write_text(out, &explained.to_string())
        }
    }
}
