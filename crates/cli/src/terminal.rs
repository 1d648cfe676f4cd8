//! Standard error, and the writing of results.

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use steelyard::formats::Output;
use steelyard::report::printable;

use crate::failure::{Failure, Outcome};

/// Writes a line to standard error. Should that fail, there is nobody left to tell.
pub(crate) fn tell(line: &str) {
    _ = writeln!(std::io::stderr(), "{}", printable(line));
}

pub(crate) fn notify(notices: &[impl std::fmt::Display]) {
    notices.iter().for_each(|notice| tell(&format!("note: {notice}")));
}

/// A bar that shows on a terminal only, and goes when it is dropped. Until it is given a length,
/// it shows only that work is going on.
pub(crate) fn progress(doing: &'static str) -> ProgressBar {
    let bar = styled(ProgressBar::no_length(), "{spinner} {msg} {elapsed}");
    let bar = bar.with_message(doing).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

pub(crate) fn advance(bar: &ProgressBar, done: usize, all: usize) {
    if bar.length().is_none() {
        styled(bar.clone(), "{msg} {wide_bar} {pos}/{len}, {eta} left").set_length(all as u64);
    }
    bar.set_position(done as u64);
}

pub(crate) fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    bar.with_style(ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()))
}

pub(crate) fn write_text(mut out: Output, text: &str) -> Outcome {
    out.write_all(text.as_bytes())?;
    Ok(out.finish()?)
}

/// One object, which opens with the version of its layout.
pub(crate) fn write_json(out: Output, body: &impl Serialize) -> Outcome {
    #[derive(Serialize)]
    struct Versioned<T> {
        format: u32,
        #[serde(flatten)]
        body: T,
    }
    let json = serde_json::to_string_pretty(&Versioned { format: 1, body })?;
    // JSON escapes only the first 32 control characters; terminals obey some others too.
    let mut text = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\u{7f}'..='\u{9f}' => text += &format!("\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    write_text(out, &(text + "\n"))
}

/// Tells why the command ended, and gives its exit status.
pub(crate) fn report(failure: Failure) -> ExitCode {
    let (status, message) = match failure {
        Failure::Usage(help) if !help.use_stderr() => {
            _ = help.print();
            return ExitCode::SUCCESS;
        }
        Failure::Usage(error) => {
            error.render().to_string().lines().for_each(tell);
            return ExitCode::from(2);
        }
        Failure::ClosedPipe => return ExitCode::SUCCESS,
        Failure::Input(message) => (2, message),
        Failure::Machine(message) => (1, message),
    };
    tell(&format!("error: {message}"));
    ExitCode::from(status)
}
