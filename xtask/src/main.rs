//! Tasks for people who work on Steelyard: `cargo xtask --help`.

mod bench;
mod ci;
mod data;
mod replicate;

use std::path::Path;
use std::process::{Command, ExitCode};

use clap::Parser;
use steelyard::data::Dataset;
use steelyard::formats::{ReadOptions, Source, read_dataset};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
#[command(name = "cargo xtask", about = "Tasks for people who work on Steelyard")]
enum Task {
    /// Time Steelyard beside its peers.
    Bench(bench::Bench),
    /// Check formatting and lints, and run the tests.
    Ci,
    /// Download the data sets that are not bundled, and check their content.
    Data(data::Options),
    /// Repeat the published studies, and write a report.
    Replicate(replicate::Options),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Bench(bench) => bench.run(),
        Task::Ci => ci::run(),
        Task::Data(options) => data::run(&options),
        Task::Replicate(options) => replicate::run(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// The top of the checkout.
fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Runs a program from the top of the checkout, and fails if it does.
fn execute(command: &mut Command) -> Result<()> {
    let status = command.current_dir(root()).status();
    match status.map_err(|error| format!("cannot start {command:?}: {error}"))? {
        status if status.success() => Ok(()),
        status => Err(format!("{command:?} ended with {status}").into()),
    }
}

/// Writes a whole file or nothing.
fn save(path: &Path, content: &[u8]) -> Result<()> {
    let mut output = steelyard::formats::Output::create(Some(path), &[])?;
    std::io::Write::write_all(&mut output, content)?;
    Ok(output.finish()?)
}

fn read_many_classes(source: &Source) -> Result<Dataset<'static>> {
    let mut options = ReadOptions::default();
    options.multiclass = true;
    Ok(read_dataset(source, &options)?.dataset)
}
