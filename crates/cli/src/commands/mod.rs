mod compare;
mod distances;
mod fit;
mod inspect;
mod metrics;
mod predict;
mod rank;
mod resample;
mod simulate;

use clap::{ArgMatches, CommandFactory, Subcommand};
use steelyard::formats::Output;

use crate::Cli;
use crate::failure::Outcome;
use crate::terminal::write_text;

const VOCABULARY: &str = "\
Models:
  lda[:prior=P][:shrink=auto|X]   diagonal-lda   qda[:ridge=X]   best-linear   logistic
  fisher[:ridge=auto|X]   knn[:k=1]

Methods (chain them with +, as in wilson:k=5+hart):
  none                            train on the rows as they are
  threshold, tuned                only move the cut: to equal priors, or by cross-validation
  weight                          give each class half the total weight
  over, under[:ratio=1]           copy positives, or drop negatives, at random
  wilson[:k=3], hart              edit, or condense, the negatives; with :hard, both classes
  tomek, ncr, nearmiss            other ways to drop negatives
  kcentres[:n=50], modeseek       choose a small representation set
  smote, borderline-smote, adasyn add synthetic positives";

#[derive(Subcommand)]
pub(crate) enum Command {
    Compare(compare::Compare),
    Resample(resample::Resample),
    Fit(fit::Fit),
    Predict(predict::Predict),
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
