//! Steelyard and a peer, on the same data and threads.

use std::process::Command;

use serde_json::Value;
use steelyard::datasets::Example;
use steelyard::experiment::{Problem, Splitting};
use steelyard::formats::{ReadOptions, Source, read_dataset};

use super::workshop::{Run, Size, Workshop, fastest, once};
use crate::Result;

struct Contest {
    name: &'static str,
    work: Work,
    /// How far the two answers may differ; `None` where the algorithms do.
    tolerance: Option<f64>,
    /// The floating-point operations of the main kernel, where there is one.
    operations: Option<f64>,
}

enum Work {
    /// `compare` against a script on the same splits: both whole processes.
    Study { example: &'static str, splitting: Splitting, flags: &'static str, peer: &'static str },
    /// `resample` from a CSV, whole process, against a call on data in memory.
    Selection { method: &'static str, size: Size, peer: &'static str },
    /// `fit` from an npy file, whole process, against a call on data in memory.
    Fit { model: &'static str, size: Size, peer: &'static str },
    /// A call on data in memory, on both sides.
    Call { job: &'static str, size: Size },
    /// A call that reads 1,000,000 x 50 from a file of this kind, on both sides.
    Reading { kind: &'static str, peer: &'static str },
}

const TALL: Size = Size(100_000, 32, 0.02);
const PLANE: Size = Size(100_000, 2, 0.3);
const SPACE: Size = Size(100_000, 3, 0.3);

fn contests() -> Vec<Contest> {
    let contest = |name, tolerance, operations, work| Contest { name, work, tolerance, operations };
    let select = |method, size, peer| Work::Selection { method, size, peer };
    let call = |job, size| Work::Call { job, size };
    let read = |kind, peer| Work::Reading { kind, peer };
    let across_classes = |features: f64| Some(2.0 * features * 2000.0 * 98_000.0);
    let letter = Work::Study {
        example: "letter",
        splitting: Splitting::Holdout { holdout: 0.25, repeats: 200 },
        flags: "--models lda --methods none,over,under --holdout 0.25 --repeats 200",
        peer: "lda",
    };
    let yeast = Work::Study {
        example: "yeast",
        splitting: Splitting::Folds { folds: 5, repeats: 10 },
        flags: "--scale none --space dissimilarity --models knn,fisher --methods none,under,under:hard,hart,hart:hard,wilson,wilson:hard,wilson+hart,wilson:hard+hart:hard",
        peer: "selection",
    };
    // In each fold: the Gram matrix of 1187 training and 297 test rows, and one full Cholesky.
    let gram = 50.0 * 1187.0 * 1187.0 * (1187.0 + 2.0 * 297.0 + 1187.0 / 3.0);
    let exact = Some(0.0);
    let defaults = Work::Study {
        example: "yeast",
        splitting: Splitting::Folds { folds: 5, repeats: 10 },
        flags: "",
        peer: "defaults",
    };
    let boost = Work::Fit {
        model: "boost:trees=200:leaves=16:rate=0.05",
        size: Size(250_000, 30, 0.02),
        peer: "boost",
    };
    vec![
        contest("Default compare on Yeast", Some(1e-6), None, defaults),
        contest("boost, 250,000 x 30", None, None, boost),
        contest("Letter, 200 hold-outs", Some(1e-9), None, letter),
        // Yeast has tied distances, which the two sides break differently.
        contest("Study 2 on Yeast", Some(1e-3), Some(gram), yeast),
        contest(
            "wilson, 100,000 x 32",
            exact,
            across_classes(32.0),
            select("wilson", TALL, "wilson"),
        ),
        contest(
            "wilson against faiss",
            exact,
            across_classes(32.0),
            select("wilson", TALL, "faiss"),
        ),
        contest(
            "wilson, 100,000 x 8",
            exact,
            across_classes(8.0),
            select("wilson", Size(100_000, 8, 0.02), "wilson"),
        ),
        contest("tomek, 100,000 x 32", exact, across_classes(32.0), select("tomek", TALL, "tomek")),
        contest("hart, 5,000 x 16", None, None, select("hart", Size(5000, 16, 0.05), "hart")),
        contest("smote, 100,000 x 32", None, None, call("smote", TALL)),
        contest(
            "LDA fit, 1,000,000 x 50",
            Some(1e-9),
            Some(1e6 * 50.0 * 51.0),
            call("lda", Size(1_000_000, 50, 0.02)),
        ),
        contest("AUC, 1,000,000 scores", Some(1e-12), None, call("auc", Size(1_000_000, 1, 0.02))),
        contest(
            "Manhattan, 10,000 x 64",
            Some(1e-10),
            Some(1e8 * 64.0),
            call("manhattan", Size(10_000, 64, 0.02)),
        ),
        contest(
            "logistic, 10,000 rows, 2,000 levels",
            Some(1e-2),
            None,
            call("levels", Size(10_000, 6, 0.1)),
        ),
        contest("logistic, 500 x 3,000", Some(1e-2), None, call("logistic", Size(500, 3000, 0.1))),
        contest(
            "logistic, 5,000 x 1,000",
            Some(1e-2),
            None,
            call("logistic", Size(5000, 1000, 0.1)),
        ),
        contest("LDA, 100 x 2,000", Some(1e-6), None, call("wide-lda", Size(100, 2000, 0.1))),
        contest("LDA, 500 x 3,000", Some(1e-6), None, call("wide-lda", Size(500, 3000, 0.1))),
        contest("wilson, 100,000 x 2", exact, None, select("wilson", PLANE, "wilson")),
        contest("tomek, 100,000 x 2", exact, None, select("tomek", PLANE, "tomek")),
        contest("nearmiss, 100,000 x 2", exact, None, select("nearmiss", PLANE, "nearmiss")),
        contest("knn, 100,000 x 2", exact, None, call("knn", PLANE)),
        contest("smote, 100,000 x 3", None, None, call("smote", SPACE)),
        contest("adasyn, 100,000 x 3", None, None, call("adasyn", SPACE)),
        contest("borderline-smote, 100,000 x 3", None, None, call("borderline-smote", SPACE)),
        contest("Reading npy, 1,000,000 x 50", exact, None, read("npy", "numpy")),
        contest("Reading Parquet, 1,000,000 x 50", exact, None, read("parquet", "pandas")),
        contest("Reading Parquet, against no copy", exact, None, read("parquet", "arrow")),
    ]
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
        let array = |job: &str, size| {
            workshop.data(size, if job == "levels" { "levels.npy" } else { "npy" })
        };
        let library = |job: &str, size: Size| {
            let arguments = format!("{job} {}", array(job, size)?);
            Entry::reported(&mut workshop.python("calls.py", &arguments))
        };
        Ok(match *self {
            Self::Study { example, splitting, flags, peer } => {
                let positive = write_study(workshop, example, splitting)?;
                let ours = format!("compare study.csv --positive {positive} {flags} --json");
                let run = fastest(&mut workshop.steelyard(&ours))?;
                let answer = steady_means(&serde_json::from_str(&run.output)?, peer);
                let theirs = format!("{peer} study.csv {positive} tests.json");
                [
                    Entry { run, answer },
                    Entry::reported(&mut workshop.python("studies.py", &theirs))?,
                ]
            }
            Self::Selection { method, size, peer } => {
                let file = workshop.data(size, "csv")?;
                let ours = format!("resample {file} --method {method} --scale none --indices");
                let run = fastest(&mut workshop.steelyard(&ours))?;
                let answer = run.output.lines().flat_map(str::parse).collect();
                [Entry { run, answer }, library(peer, size)?]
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
                    library(peer, size)?,
                ]
            }
            Self::Call { job, size } => {
                let mut ours = workshop.call(job, &array(job, size)?)?;
                [Entry::reported(&mut ours)?, library(job, size)?]
            }
        })
    }
}

/// Writes a bundled table and the test rows of its splits, and gives its positive class.
fn write_study(workshop: &Workshop, name: &str, splitting: Splitting) -> Result<&'static str> {
    let (example, path) = (Example::named(name)?, workshop.folder.join("study.csv"));
    std::fs::write(&path, example.csv()?)?;
    let mut options = ReadOptions::default();
    options.positive = Some(example.positive.into());
    let dataset = read_dataset(&Source::path(path), &options)?.dataset;
    let problem = Problem::dataset(&dataset)?;
    let file = std::fs::File::create(workshop.folder.join("tests.json"))?;
    let tests = splitting.splits(&problem, 0)?.map(|split| split.test);
    let mut json = serde_json::Serializer::new(std::io::BufWriter::new(file));
    serde::Serializer::collect_seq(&mut json, tests)?;
    Ok(example.positive)
}

/// The means of the arms in which nothing is random.
fn steady_means(comparison: &Value, study: &str) -> Vec<f64> {
    let metric = if study == "selection" { "balanced_accuracy" } else { "auc" };
    let arms = comparison["results"].as_array().into_iter().flatten();
    let steady = arms.filter(|arm| arm["method"] == "none" || arm["method"] == "wilson");
    // The other default models are not the peers' to the last digit.
    let steady = steady.filter(|arm| study != "defaults" || arm["model"] == "lda");
    steady.flat_map(|arm| arm["metrics"][metric]["mean"].as_f64()).collect()
}

pub(super) fn run(workshop: &Workshop, filter: &str) -> Result<()> {
    let product = Entry::reported(&mut workshop.call("multiply", "none")?)?;
    let rate = product.answer[0] / product.run.seconds;
    println!("Matrix multiplication in f64: {:.0} GFLOP/s\n", rate / 1e9);
    println!("| Work | Ours, s | Peer, s | Ratio | Our MB | Peer's MB | Share | Answers |");
    println!("|---|--:|--:|--:|--:|--:|--:|---|");
    let mut differing = Vec::new();
    for contest in contests().iter().filter(|contest| contest.name.contains(filter)) {
        let [ours, peer] = contest.work.run(workshop)?;
        let answers = match contest.tolerance {
            None => "not comparable",
            Some(tolerance) if ours.agrees_with(&peer, tolerance) => "agree",
            Some(_) => {
                differing.push(contest.name);
                "DIFFER"
            }
        };
        let (ours, peer) = (ours.run, peer.run);
        let share = |count: f64| format!("{:.0}%", 100.0 * count / ours.seconds / rate);
        println!(
            "| {} | {:.3} | {:.2} | {:.1} | {:.0} | {:.0} | {} | {answers} |",
            contest.name,
            ours.seconds,
            peer.seconds,
            peer.seconds / ours.seconds,
            ours.megabytes,
            peer.megabytes,
            contest.operations.map(share).unwrap_or_default(),
        );
    }
    match &differing[..] {
        [] => Ok(()),
        names => Err(format!("the answers differ on: {}", names.join("; ")).into()),
    }
}
