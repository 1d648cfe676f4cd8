use std::path::PathBuf;

use clap::Args;
use steelyard::experiment::{Method, Model};

use crate::failure::Outcome;
use crate::fitting::{save, while_fitting};
use crate::flags::{Geometry, Goal};
use crate::input::Input;
use crate::vocabulary::vocabulary;

/// Fit a model on all the rows, and save the whole pipeline
#[derive(Args)]
#[command(after_help = format!("{}

Examples:
  steelyard fit --example haberman --model lda --method threshold --out model.json
  steelyard fit --example ecoli --model logistic --method tuned --cost 10 --out costly.json
  steelyard fit --example ecoli --model boost --aim recall=0.9 --out sensitive.json
  steelyard fit --example glass --multiclass --model blend --method threshold --out types.json", vocabulary()))]
pub(crate) struct Fit {
    /// The classifier
    #[arg(long)]
    model: Model,
    /// How to rebalance. With --aim or --cost, threshold or tuned is added if the cut needs moving
    #[arg(long, default_value = "none")]
    method: Method,
    /// Where to save it, as JSON
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    goal: Goal,
    #[command(flatten)]
    geometry: Geometry,
}

impl Fit {
    pub(crate) fn run(&self) -> Outcome {
        self.model.check(&self.method)?;
        let out = self.input.output(Some(&self.out), &[self.goal.costs.as_deref()])?;
        let data = self.input.load(&self.goal)?;
        let options = self.goal.added_to(self.geometry.options(self.input.memory_for_models()));
        let fit =
            steelyard::Fit::new(self.model.clone()).method(self.method.clone()).options(options);
        save(&while_fitting(|| fit.run(&data))?, &data, out, &self.out)
    }
}
