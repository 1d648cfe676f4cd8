use std::path::PathBuf;

use clap::Args;
use steelyard::experiment::{Fitted, Method, Model, Pipeline, Prototype};

use super::VOCABULARY;
use crate::failure::Outcome;
use crate::flags::{Geometry, Stakes};
use crate::input::{Data, Input};
use crate::terminal::{notify, progress, tell, write_text};

/// The most prototypes that are named on the terminal.
const NAMED: usize = 12;

/// Fit a model on all the rows, and save the whole pipeline
#[derive(Args)]
#[command(after_help = format!("{VOCABULARY}

Examples:
  steelyard fit --example haberman --model lda --method threshold --out model.json
  steelyard fit --example ecoli --model logistic --method tuned --cost 10 --out costly.json"))]
pub(crate) struct Fit {
    /// The classifier
    #[arg(long)]
    model: Model,
    /// How to rebalance
    #[arg(long, default_value = "none")]
    method: Method,
    /// Where to save it, as JSON
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    stakes: Stakes,
    #[command(flatten)]
    geometry: Geometry,
}

impl Fit {
    pub(crate) fn run(&self) -> Outcome {
        self.model.check(&self.method)?;
        let out = self.input.output(Some(&self.out), None)?;
        let (data, memory) = self.input.load()?;
        let settings = self.stakes.added_to(self.geometry.settings(memory));
        let (problem, working) = (data.problem()?, progress("fitting"));
        let fitted =
            Pipeline::new(self.model.clone(), self.method.clone(), settings).fit(&problem)?;
        drop(working);
        let fitted = match &data {
            Data::Table(loaded) => loaded.id_column.iter().fold(fitted, Fitted::with_id_column),
            Data::Matrix(loaded) => {
                fitted.within_matrix(&loaded.file_rows, loaded.objects_in_file)?
            }
        };
        notify(fitted.notices());
        write_text(out, &fitted.to_json())?;

        let (shape, file) = (problem.shape(), self.out.display());
        tell(&format!(
            "saved {} with {} to {file}, fitted on {} rows with {} of class '{}'",
            self.model, self.method, shape.rows, shape.positives, shape.positive
        ));
        if let Some((prototypes, objects)) = fitted.prototypes() {
            let name = |one: &Prototype| one.id.clone().unwrap_or_else(|| one.index.to_string());
            let names = prototypes.iter().take(NAMED).map(name);
            let names: Vec<_> =
                names.chain((prototypes.len() > NAMED).then(|| "...".into())).collect();
            tell(&format!(
                "it needs each new object's dissimilarities to {} of the {objects} objects ({}); list them with: steelyard predict {file} --prototypes",
                prototypes.len(),
                names.join(", ")
            ));
        }
        Ok(())
    }
}
