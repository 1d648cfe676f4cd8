mod compare;
mod distances;
mod evaluate;
mod explain;
mod export;
mod fit;
mod inspect;
mod metrics;
mod predict;
mod rank;
mod resample;
mod simulate;
mod update;

use clap::{ArgMatches, CommandFactory, Subcommand};
use steelyard::formats::Output;

use crate::Cli;
use crate::failure::Outcome;
use crate::terminal::write_text;

#[derive(Subcommand)]
pub(crate) enum Command {
    Compare(compare::Compare),
    Resample(resample::Resample),
    Fit(fit::Fit),
    Predict(predict::Predict),
    Evaluate(evaluate::Evaluate),
    Explain(explain::Explain),
    Update(update::Update),
    Export(export::Export),
    Inspect(inspect::Inspect),
    Metrics(metrics::Metrics),
    Rank(rank::Rank),
    Simulate(simulate::Simulate),
    Distances(distances::Distances),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Examples:\n  steelyard completions bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub(crate) fn run(&self, typed: &ArgMatches) -> Outcome {
        match self {
            Self::Compare(command) => command.run(typed),
            Self::Resample(command) => command.run(),
            Self::Fit(command) => command.run(),
            Self::Predict(command) => command.run(),
            Self::Evaluate(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Update(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Metrics(command) => command.run(),
            Self::Rank(command) => command.run(),
            Self::Simulate(command) => command.run(),
            Self::Distances(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "steelyard", &mut script);
                write_text(Output::create(None, &[])?, &String::from_utf8_lossy(&script))
            }
        }
    }
}
