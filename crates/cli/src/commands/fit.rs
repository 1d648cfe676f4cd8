use std::path::PathBuf;

use clap::Args;
use steelyard::experiment::{Method, Model, Pipeline};

use crate::costs;
use crate::failure::Outcome;
use crate::fitting::{fit, save};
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
    /// How to rebalance [default: none; with --aim, threshold or tuned, which move the cut to it]
    #[arg(long)]
    method: Option<Method>,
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
        let method = match (&self.method, self.goal.aim()) {
            (Some(method), _) => method.clone(),
            (None, Some(aim)) => self.model.cut_for(aim),
            (None, None) => "none".parse()?,
        };
        self.model.check(&method)?;
        let out = self.input.output(Some(&self.out), &[self.goal.costs.as_deref()])?;
        let (data, memory) = self.input.load(&self.goal)?;
        let costs = costs::read(self.goal.costs.as_deref(), data.labels())?;
        let settings = self.goal.added_to(self.geometry.settings(memory)?);
        let fitted = fit(
            &self.input,
            &data,
            costs.as_ref(),
            &Pipeline::new(self.model.clone(), method, settings),
        )?;
        save(&fitted, &data, out, &self.out)
    }
}
