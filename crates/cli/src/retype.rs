//! Commands written out for the user to run.

use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory};

use crate::Cli;

fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=+,@".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// The command that is running.
pub(crate) fn this_command() -> String {
    let words = std::env::args_os().skip(1).map(|word| quoted(&word.to_string_lossy()));
    ["steelyard".to_owned()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
}

/// The `fit` command for a model and method, with every flag of `compare` that `fit` shares.
pub(crate) fn fit_command(compare: &ArgMatches, model: &str, method: &str) -> String {
    let (cli, mut words) = (Cli::command(), vec!["steelyard".to_owned(), "fit".to_owned()]);
    for flag in cli.find_subcommand("fit").into_iter().flat_map(clap::Command::get_arguments) {
        let id = flag.get_id().as_str();
        let Ok(Some(values)) = compare.try_get_raw(id) else { continue };
        if id == "out" || compare.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        let value = values.map(|value| value.to_string_lossy()).collect::<Vec<_>>().join(",");
        words.push(match flag.get_long() {
            Some(long) if value.starts_with('-') => format!("--{long}={}", quoted(&value)),
            Some(long) => format!("--{long} {}", quoted(&value)),
            None => quoted(&value),
        });
    }
    let (model, method) = (quoted(model), quoted(method));
    format!("{} --model {model} --method {method} --out model.json", words.join(" "))
}
