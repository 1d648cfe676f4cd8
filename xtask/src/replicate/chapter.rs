//! What a study hands to the report, and the helpers that all studies share.

use std::fmt;

use steelyard::data::Seed;
use steelyard::experiment::{Arm, Comparison, Method, Metric, Model, Study};
use steelyard::formats::CsvWriter;
use steelyard::report::Page;

use crate::Result;

pub(super) struct Chapter {
    /// Of its command and its CSV file.
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    pub(super) findings: Vec<Finding>,
    pub(super) csv: Vec<u8>,
    /// Adds its tables and figures.
    pub(super) body: Box<dyn FnOnce(Page) -> Page>,
}

/// A sentence for the top of the report.
pub(super) struct Finding {
    pub(super) outcome: Outcome,
    pub(super) text: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Passed,
    /// The one outcome that fails the command: it means that a computation is wrong.
    Failed,
    Met,
    Missed,
    /// A target that cannot be judged, for want of data.
    Open,
    Holds,
    DoesNotHold,
    NotRun,
    /// An answer to a question of our own.
    Measured,
}

impl Finding {
    /// A comparison with figures that correct code must give.
    pub(super) fn check(passed: bool, text: String) -> Self {
        Self { outcome: if passed { Outcome::Passed } else { Outcome::Failed }, text }
    }

    /// A check of many cells, given those that are wrong.
    pub(super) fn cells(run: usize, all: usize, rule: &str, wrong: &[String]) -> Self {
        let mut text = format!("{} of {run} cells {rule}.", run - wrong.len());
        if run < all {
            text += &format!(" The other {} of {all} were not run.", all - run);
        }
        if !wrong.is_empty() {
            text += &format!(" Outside: {}.", wrong.join("; "));
        }
        Self::check(wrong.is_empty(), text)
    }

    /// An aim of Steelyard's own, which correct code can miss by chance.
    pub(super) fn target(met: bool, text: String) -> Self {
        Self { outcome: if met { Outcome::Met } else { Outcome::Missed }, text }
    }

    /// A paper's claim, judged on our figures.
    pub(super) fn claim(holds: bool, text: String) -> Self {
        Self { outcome: if holds { Outcome::Holds } else { Outcome::DoesNotHold }, text }
    }

    pub(super) fn measured(text: String) -> Self {
        Self { outcome: Outcome::Measured, text }
    }

    pub(super) fn write(&self, page: Page) -> Page {
        match self.outcome {
            Outcome::Passed | Outcome::Met | Outcome::Holds | Outcome::Measured => {
                page.paragraph(&self.to_string())
            }
            _ => page.finding(&self.to_string()),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = match self.outcome {
            Outcome::Passed => "passed",
            Outcome::Failed => "FAILED",
            Outcome::Met => "target met",
            Outcome::Missed => "target MISSED",
            Outcome::Open => "target not judged",
            Outcome::Holds => "holds",
            Outcome::DoesNotHold => "does not hold",
            Outcome::NotRun => "not run",
            Outcome::Measured => "measured",
        };
        write!(formatter, "[{word}] {}", self.text)
    }
}

/// A table of names that end in a value.
pub(super) fn csv<const NAMES: usize>(
    header: [&str; NAMES],
    rows: impl IntoIterator<Item = ([impl AsRef<str>; NAMES], f64)>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = CsvWriter::new(&mut bytes);
    writer.row(header.into_iter().chain(["value"]))?;
    for (names, value) in rows {
        names.iter().for_each(|name| _ = writer.text(name.as_ref()));
        writer.number(value).end_row()?;
    }
    Ok(bytes)
}

/// A study with the default splits and settings.
pub(super) fn study(models: &str, methods: &[&str], seed: u64) -> Result<Study> {
    let methods = methods.iter().map(|text| text.parse::<Method>());
    let mut study =
        Study::new(Model::list(models)?, methods.collect::<std::result::Result<_, _>>()?);
    study.settings.seed = seed;
    Ok(study)
}

/// A metric on each split, for an arm that must have run.
pub(super) fn values(
    comparison: &Comparison,
    model: &str,
    method: &str,
    metric: Metric,
) -> Result<Vec<f64>> {
    let arm = comparison.arm(model, method);
    arm.and_then(|arm| values_of(arm, metric)).ok_or_else(|| {
        let reason = arm.and_then(|arm| arm.reason.as_deref()).unwrap_or("it is undefined");
        format!("{model} with {method} has no {}: {reason}", metric.in_words()).into()
    })
}

pub(super) fn values_of(arm: &Arm, metric: Metric) -> Option<Vec<f64>> {
    arm.metrics.get(&metric)?.values.iter().copied().collect()
}

/// The seed of one simulated data set. Runs with neighbouring seeds share no draws.
pub(super) fn seed_of_draw(seed: u64, population: &str, draw: usize) -> u64 {
    rand::RngExt::random(&mut Seed::new(seed).named(population).numbered(draw).stream())
}

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub(super) fn median(values: &[f64]) -> f64 {
    steelyard::stats::median(values).unwrap_or(f64::NAN)
}

pub(super) fn differences(these: &[f64], less: &[f64]) -> Vec<f64> {
    these.iter().zip(less).map(|(this, less)| this - less).collect()
}

/// A row of a table: its name, and then its cells.
pub(super) fn line(name: &str, cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    std::iter::once(name.to_owned()).chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}
