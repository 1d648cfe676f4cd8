//! The `steelyard` command: flags and glue.

mod address_space;
mod commands;
mod failure;
mod fitting;
mod flags;
mod input;
mod reading;
mod retype;
mod terminal;
mod time_left;
mod vocabulary;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use steelyard::data::Progress;

use crate::commands::Command;
use crate::failure::{Failure, Outcome};

/// Classification with a rare class: should you rebalance, which model and cut, and how good?
#[derive(Parser)]
#[command(
    name = "steelyard",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  steelyard compare --example haberman
  steelyard compare --example haberman --aim recall=0.9 --save model.json
  steelyard explain model.json --example haberman
  steelyard predict model.json --example haberman --out predictions.csv"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", display_order = 90)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn run() -> Outcome {
    let matches = Cli::command().try_get_matches()?;
    let cli = Cli::from_arg_matches(&matches)?;
    let progress = Progress::new(time_left::show);
    progress.watch_this_thread();
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or_else(address_space::default_threads, usize::from))
        .use_current_thread()
        .start_handler(move |_| progress.watch_this_thread())
        .build_global()
        .map_err(|cause| {
            Failure::Machine(format!("cannot start threads ({cause}); lower --threads"))
        })?;
    cli.command.run(matches.subcommand().map_or(&matches, |(_, own)| own))
}

fn main() -> ExitCode {
    run().map_or_else(terminal::report, |()| ExitCode::SUCCESS)
}
