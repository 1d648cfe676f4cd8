//! The programs and data that the benchmarks use, and how one run is measured.

use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::{Result, execute, root};

/// Rows, features and the share of positives of a synthetic set.
#[derive(Clone, Copy)]
pub(super) struct Size(pub(super) usize, pub(super) usize, pub(super) f64);

pub(super) struct Run {
    pub(super) seconds: f64,
    pub(super) cpu_seconds: f64,
    pub(super) megabytes: f64,
    pub(super) output: String,
}

/// `target/bench`, in which every measured program runs.
pub(super) struct Workshop {
    pub(super) folder: PathBuf,
    pub(super) steelyard: PathBuf,
    /// The folder of public data, if one was named.
    public: Option<PathBuf>,
}

impl Workshop {
    pub(super) fn prepare(public: Option<&Path>) -> Result<Self> {
        let steelyard = std::env::current_exe()?.with_file_name("steelyard");
        let folder = root().join("target/bench");
        // With xtask's features too, so that the libraries that it was built from are reused.
        let build = "build --release --package steelyard-cli --package xtask --bin steelyard";
        execute(Command::new(env!("CARGO")).args(build.split(' ')))?;
        execute(Command::new("python3").args(["-m", "venv"]).arg(folder.join("venv")))?;
        let install = ["install", "--quiet", "--requirement", "xtask/peers/requirements.txt"];
        execute(Command::new(folder.join("venv/bin/pip")).args(install))?;
        Ok(Self { folder, steelyard, public: public.map(Path::to_owned) })
    }

    pub(super) fn flights(&self) -> Option<PathBuf> {
        Some(self.public.as_ref()?.join("large/flights.csv.gz")).filter(|path| path.exists())
    }

    fn command(&self, program: PathBuf, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).args(arguments.split_whitespace());
        command
    }

    pub(super) fn steelyard(&self, arguments: &str) -> Command {
        self.command(self.steelyard.clone(), arguments)
    }

    pub(super) fn call(&self, job: &str, file: &str) -> Result<Command> {
        Ok(self.command(std::env::current_exe()?, &format!("bench {job} --call-on {file}")))
    }

    pub(super) fn python(&self, script: &str, arguments: &str) -> Command {
        let mut command = self.command(self.folder.join("venv/bin/python"), "");
        command.arg(root().join("xtask/peers").join(script)).args(arguments.split_whitespace());
        command
    }

    /// The name of a synthetic set's file, which is written at first need.
    pub(super) fn data(&self, Size(rows, features, share): Size, kind: &str) -> Result<String> {
        let name = format!("{rows}x{features}-{share}.{kind}");
        if !self.folder.join(&name).exists() {
            once(&mut self.python("synthetic.py", &format!("{rows} {features} {share} {name}")))?;
        }
        Ok(name)
    }
}

/// One run, from the start of the process to its end.
pub(super) fn once(command: &mut Command) -> Result<Run> {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let output = child.stdout.take().map(read_to_string).transpose()?.unwrap_or_default();
    let end = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    if !end.status.success() {
        return Err(format!("{command:?} ended with {}; run it to see why", end.status).into());
    }
    let cpu_seconds = (end.rusage.utime + end.rusage.stime).as_secs_f64();
    Ok(Run { seconds, cpu_seconds, megabytes: end.rusage.maxrss as f64 / 1e6, output })
}

/// The fastest of five runs, or of as many as start within ten seconds.
pub(super) fn fastest(command: &mut Command) -> Result<Run> {
    let (start, mut best) = (Instant::now(), once(command)?);
    for _ in (1..5).take_while(|_| start.elapsed().as_secs() < 10) {
        best = std::cmp::min_by(best, once(command)?, |a, b| a.seconds.total_cmp(&b.seconds));
    }
    Ok(best)
}
