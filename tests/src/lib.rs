//! Runs the `steelyard` binary in a scratch folder, for the end-to-end tests.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;
use steelyard::data::Dataset;
use steelyard::simulate::{Normal, Population};
use tempfile::TempDir;

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let build = escargot::CargoBuild::new().manifest_path(root().join("Cargo.toml"));
    // Naming a test selects the features of `cargo test --workspace`, so its libraries are reused.
    let build = build.arg("--workspace").arg("--test=all");
    build.bin("steelyard").run().expect("the binary builds").path().into()
});

/// An empty folder in which shell commands run, with `steelyard` on the path.
pub struct Desk(TempDir);

impl Default for Desk {
    fn default() -> Self {
        Self(TempDir::new().unwrap())
    }
}

impl Desk {
    /// Where a file of this name would be.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    /// Reads a file.
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of the files here, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A command line, not yet started.
    pub fn command(&self, line: &str) -> Command {
        let mut path = vec![BINARY.parent().unwrap().to_owned()];
        path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.0.path());
        command.env("PATH", std::env::join_paths(path).unwrap());
        command
    }

    /// Standard output and standard error of a command that must end with `status`.
    #[track_caller]
    pub fn expect(&self, status: i32, line: &str) -> (String, String) {
        let Output { status: found, stdout, stderr } = self.command(line).output().unwrap();
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(found.code(), Some(status), "{line}\n{out}\n{err}");
        (out, err)
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        self.expect(0, line).0
    }

    /// The object that a command prints with `--json`.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a command is refused as bad input, with each of `words` in its message.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        assert_says(&self.expect(2, line).1, words);
    }
}

/// Checks that `text` has each of `words`, wherever its lines were wrapped.
#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    for word in words {
        assert!(text.contains(word), "no '{word}' in: {text}");
    }
}

/// One column of a CSV without quotes.
#[track_caller]
pub fn column<'a>(csv: &'a str, name: &str) -> Vec<&'a str> {
    let place = csv.lines().next().unwrap().split(',').position(|title| title == name).unwrap();
    csv.lines().skip(1).map(|line| line.split(',').nth(place).unwrap()).collect()
}

/// One numeric column of a CSV without quotes.
#[track_caller]
pub fn numbers(csv: &str, name: &str) -> Vec<f64> {
    column(csv, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

/// One arm of the object that `compare --json` prints.
#[track_caller]
pub fn arm<'a>(comparison: &'a Value, model: &str, method: &str) -> &'a Value {
    let mut arms = comparison["results"].as_array().unwrap().iter();
    arms.find(|arm| arm["model"] == model && arm["method"] == method).unwrap()
}

/// A table of one feature `x`, with classes `n` and `p`.
pub fn one_feature(negatives: &[f64], positives: &[f64]) -> String {
    let rows = |values: &[f64], class: &str| -> String {
        values.iter().map(|value| format!("{value},{class}\n")).collect()
    };
    format!("x,class\n{}{}", rows(negatives, "n"), rows(positives, "p"))
}

/// Standard normal columns, whose means among the positives are `shift`.
pub fn shifted(shift: &[f64]) -> Population {
    let normal = |means: &[f64]| Normal::diagonal(means, &vec![1.0; means.len()]).unwrap();
    Population::new(normal(shift), normal(&vec![0.0; shift.len()])).unwrap()
}

/// Four columns that say nothing of the class.
pub fn noise(positives: usize, negatives: usize, seed: u64) -> Dataset<'static> {
    shifted(&[0.0; 4]).sample(positives, negatives, seed).unwrap()
}

/// The examples on the front pages of the last release's crates still compile and pass.
#[cfg(doctest)]
#[doc = include_str!("../fixtures/released/examples.md")]
struct ReleasedExamples;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;
