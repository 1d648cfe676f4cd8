//! Steelyard and a peer, on the same data and threads.

use std::process::Command;

use flate2::read::GzDecoder;
use serde_json::Value;
use steelyard::datasets::Example;
use steelyard::experiment::{Problem, Splitting};
use steelyard::formats::{ReadOptions, Source, read_dataset};

use super::workshop::{Run, Size, Workshop, fastest, once};
use crate::Result;

pub(super) struct Contest {
    pub(super) name: String,
    pub(super) work: Work,
    /// How far the two answers may differ; `None` where the algorithms do.
    pub(super) tolerance: Option<f64>,
    /// The floating-point operations of the main kernel, where there is one.
    pub(super) operations: Option<f64>,
}

/// The table of a study.
#[derive(Clone, Copy)]
pub(super) enum Studied {
    Example(&'static str),
    /// New York's flights of 2013, from the folder that `--data` names.
    Flights,
}

#[derive(Clone, Copy)]
pub(super) enum Work {
    /// `compare` against a script on the same splits: both whole processes.
    Study { table: Studied, splitting: Splitting, flags: &'static str, peer: &'static str },
    /// `compare --save` with no flag, against one default CatBoost fit, both in CPU time.
    WholeAnswer(Studied),
    /// `resample` from a CSV, whole process, against a call on data in memory.
    Selection { method: &'static str, size: Size, peer: &'static str },
    /// `fit` from an npy file, whole process, against a call on data in memory.
    Fit { model: &'static str, size: Size, peer: &'static str },
    /// A call on data in memory, on both sides. `kind` is that of `synthetic.py`.
    Call { job: &'static str, size: Size, kind: &'static str },
    /// One of our calls on data of this kind, against the same on normal rows.
    AgainstNormal { job: &'static str, size: Size, kind: &'static str },
    /// A call that reads 1,000,000 x 50 from a file of this kind, on both sides.
    Reading { kind: &'static str, peer: &'static str },
}

/// A run with the numbers that the other side's are checked against.
struct Entry {
    run: Run,
    answer: Vec<f64>,
}

impl Entry {
    /// Of a program that prints its answer and, unless the whole process counts, its time.
    fn reported(command: &mut Command) -> Result<Self> {
        let mut run = once(command)?;
        let mut report: Value = serde_json::from_str(&run.output)?;
        run.seconds = report["seconds"].as_f64().unwrap_or(run.seconds);
        Ok(Self { run, answer: serde_json::from_value(report["answer"].take())? })
    }

    fn agrees_with(&self, other: &Self, tolerance: f64) -> bool {
        !self.answer.is_empty()
            && self.answer.len() == other.answer.len()
            && self.answer.iter().zip(&other.answer).all(|(a, b)| (a - b).abs() <= tolerance)
    }
}

impl Work {
    /// Our entry and the peer's.
    fn run(&self, workshop: &Workshop) -> Result<[Entry; 2]> {
        let library = |job: &str, size: Size, kind: &str| {
            let arguments = format!("{job} {}", workshop.data(size, kind)?);
            Entry::reported(&mut workshop.python("calls.py", &arguments))
        };
        let call = |job: &str, size: Size, kind: &str| {
            Entry::reported(&mut workshop.call(job, &workshop.data(size, kind)?)?)
        };
        Ok(match *self {
            Self::Study { table, splitting, flags, peer } => {
                let positive = write_table(workshop, table)?;
                write_splits(workshop, positive, splitting)?;
                let ours = format!("compare study.csv --positive {positive} {flags} --json");
                let run = fastest(&mut workshop.steelyard(&ours))?;
                let answer = steady_means(&serde_json::from_str(&run.output)?, peer);
                let theirs = format!("{peer} study.csv {positive} tests.json");
                [
                    Entry { run, answer },
                    Entry::reported(&mut workshop.python("studies.py", &theirs))?,
                ]
            }
            Self::WholeAnswer(table) => {
                let positive = write_table(workshop, table)?;
                let mut run = once(&mut workshop.steelyard(&format!(
                    "compare study.csv --positive {positive} --save model.json"
                )))?;
                run.seconds = run.cpu_seconds;
                let theirs = Entry::reported(
                    &mut workshop.python("arena.py", &format!("study.csv {positive}")),
                )?;
                [Entry { run, answer: Vec::new() }, theirs]
            }
            Self::Selection { method, size, peer } => {
                let file = workshop.data(size, "csv")?;
                let ours = format!("resample {file} --method {method} --scale none --indices");
                let run = fastest(&mut workshop.steelyard(&ours))?;
                let answer = run.output.lines().flat_map(str::parse).collect();
                [Entry { run, answer }, library(peer, size, "npy")?]
            }
            Self::Reading { kind, peer } => {
                let file = workshop.data(Size(1_000_000, 50, 0.02), kind)?;
                let ours = Entry::reported(&mut workshop.call("read", &file)?)?;
                [
                    ours,
                    Entry::reported(&mut workshop.python("reading.py", &format!("{peer} {file}")))?,
                ]
            }
            Self::Fit { model, size, peer } => {
                let (file, label) = (workshop.data(size, "npy")?, size.1 + 1);
                let ours = format!("fit {file} --label {label} --model {model} --out model.json");
                [
                    Entry { run: fastest(&mut workshop.steelyard(&ours))?, answer: Vec::new() },
                    library(peer, size, "npy")?,
                ]
            }
            Self::Call { job, size, kind } => [call(job, size, kind)?, library(job, size, kind)?],
            Self::AgainstNormal { job, size, kind } => {
                [call(job, size, kind)?, call(job, size, "npy")?]
            }
        })
    }

    /// The same work on ten times the rows; `None` if its data is of one size, or already huge.
    pub(super) fn tenfold(mut self) -> Option<Self> {
        let size = match &mut self {
            Self::Study { .. } | Self::WholeAnswer(_) | Self::Reading { .. } => return None,
            Self::Selection { size, .. } | Self::Fit { size, .. } => size,
            Self::Call { size, .. } | Self::AgainstNormal { size, .. } => size,
        };
        size.0 *= 10;
        Some(self)
    }
}

/// Writes a study's table, and gives its positive class.
fn write_table(workshop: &Workshop, table: Studied) -> Result<&'static str> {
    let path = workshop.folder.join("study.csv");
    Ok(match table {
        Studied::Example(name) => {
            let example = Example::named(name)?;
            std::fs::write(&path, example.csv()?)?;
            example.positive
        }
        Studied::Flights => {
            let packed = std::fs::File::open(workshop.flights().ok_or("there are no flights")?)?;
            std::io::copy(&mut GzDecoder::new(packed), &mut std::fs::File::create(&path)?)?;
            "1"
        }
    })
}

/// Writes the test rows of each split of that table.
fn write_splits(workshop: &Workshop, positive: &str, splitting: Splitting) -> Result<()> {
    let (path, options) =
        (workshop.folder.join("study.csv"), ReadOptions::default().positive(&[positive]));
    let dataset = read_dataset(&Source::path(path), &options)?.dataset;
    let problem = Problem::dataset(&dataset)?;
    let file = std::fs::File::create(workshop.folder.join("tests.json"))?;
    let tests = splitting.splits(&problem, 0)?.map(|split| split.test);
    let mut json = serde_json::Serializer::new(std::io::BufWriter::new(file));
    serde::Serializer::collect_seq(&mut json, tests)?;
    Ok(())
}

/// The means of the arms in which nothing is random.
fn steady_means(comparison: &Value, study: &str) -> Vec<f64> {
    let metric = if study == "selection" { "balanced_accuracy" } else { "auc" };
    let arms = comparison["results"].as_array().into_iter().flatten();
    let steady = arms.filter(|arm| arm["method"] == "none" || arm["method"] == "wilson");
    steady.flat_map(|arm| arm["metrics"][metric]["mean"].as_f64()).collect()
}

/// Prints a row for each contest, and then those that we lose.
pub(super) fn run(workshop: &Workshop, contests: &[Contest]) -> Result<()> {
    let product = Entry::reported(&mut workshop.call("multiply", "none")?)?;
    let rate = product.answer[0] / product.run.seconds;
    println!("Matrix multiplication in f64: {:.0} GFLOP/s\n", rate / 1e9);
    println!("| Work | Ours, s | Peer, s | Ratio | Our MB | Peer's MB | Share | Answers |");
    println!("|---|--:|--:|--:|--:|--:|--:|---|");
    let (mut differing, mut lost) = (Vec::new(), Vec::new());
    for contest in contests {
        if matches!(contest.work, Work::WholeAnswer(Studied::Flights))
            && workshop.flights().is_none()
        {
            println!(
                "| {} | not run: give --data a folder with large/flights.csv.gz |",
                contest.name
            );
            continue;
        }
        let [ours, peer] = contest.work.run(workshop)?;
        let answers = match contest.tolerance {
            None => "not comparable",
            Some(tolerance) if ours.agrees_with(&peer, tolerance) => "agree",
            Some(_) => {
                differing.push(contest.name.as_str());
                "DIFFER"
            }
        };
        let (ours, peer) = (ours.run, peer.run);
        if ours.seconds > peer.seconds && !matches!(contest.work, Work::AgainstNormal { .. }) {
            lost.push(format!("{} ({:.2})", contest.name, peer.seconds / ours.seconds));
        }
        let share = |count: f64| format!("{:.0}%", 100.0 * count / ours.seconds / rate);
        println!(
            "| {} | {:.4} | {:.4} | {:.1} | {:.0} | {:.0} | {} | {answers} |",
            contest.name,
            ours.seconds,
            peer.seconds,
            peer.seconds / ours.seconds,
            ours.megabytes,
            peer.megabytes,
            contest.operations.map(share).unwrap_or_default(),
        );
    }
    println!("\nSlower than the peer in {} of {}: {}", lost.len(), contests.len(), lost.join("; "));
    match &differing[..] {
        [] => Ok(()),
        names => Err(format!("the answers differ on: {}", names.join("; ")).into()),
    }
}
