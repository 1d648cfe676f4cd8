//! Commands written out for the user to run.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory};
use steelyard::report::printable;

use crate::Cli;

/// A word as a POSIX shell needs it.
fn quoted(word: impl AsRef<OsStr>) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=+,@".contains(c);
    let is_printable = |text: &&str| printable(text) == *text && !text.contains(char::is_control);
    match word.as_ref().to_str().filter(is_printable) {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) => shlex::try_quote(text).unwrap_or_default().into_owned(),
        None => through_printf(word.as_ref().as_encoded_bytes()),
    }
}

/// A word with control characters, or with bytes that are no UTF-8, which cannot be shown.
fn through_printf(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'.' | b'/' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"$(printf '{}')\"", bytes.iter().map(escape).collect::<String>())
}

/// The command that is running.
pub(crate) fn this_command() -> String {
    let words = std::env::args_os().skip(1).map(quoted);
    ["steelyard".to_owned()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
}

/// The command that applies a saved model.
pub(crate) fn predict_command(model: &Path) -> String {
    format!("steelyard predict {} new.csv --reasons 3", quoted(model))
}

/// A flag with one of its values, or a file that is given without a flag.
fn retyped(flag: &Arg, value: &OsStr) -> String {
    let looks_like_flag = value.as_encoded_bytes().starts_with(b"-") && value != "-";
    match flag.get_long() {
        Some(long) if !flag.get_action().takes_values() => format!("--{long}"),
        Some(long) if looks_like_flag => format!("--{long}={}", quoted(value)),
        Some(long) => format!("--{long} {}", quoted(value)),
        None if looks_like_flag => quoted(Path::new(".").join(value)),
        None => quoted(value),
    }
}

/// The `fit` command for a model and method, with every flag of `compare` that `fit` shares.
pub(crate) fn fit_command(compare: &ArgMatches, model: &str, method: &str) -> String {
    let (cli, mut words) = (Cli::command(), vec!["steelyard".to_owned(), "fit".to_owned()]);
    let mut out = "model.json";
    for flag in cli.find_subcommand("fit").into_iter().flat_map(clap::Command::get_arguments) {
        let id = flag.get_id().as_str();
        let Ok(Some(occurrences)) = compare.try_get_raw_occurrences(id) else { continue };
        if id == "out" || compare.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for values in occurrences {
            let value: OsString = values.collect::<Vec<_>>().join(OsStr::new(","));
            // An input is never overwritten.
            if Path::new(&value).ends_with("model.json") {
                out = "fitted.json";
            }
            words.push(retyped(flag, &value));
        }
    }
    let (model, method) = (quoted(model), quoted(method));
    format!("{} --model {model} --method {method} --out {out}", words.join(" "))
}
