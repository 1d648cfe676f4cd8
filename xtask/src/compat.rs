//! `cargo xtask compat`: whether a Rust program written against the last release still compiles.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Result, execute, root};

const RELEASE: &str = "1161f15";
/// The released libraries, but for `experiment`.
const CRATES: [&str; 12] = [
    "linalg",
    "data",
    "stats",
    "metrics",
    "simulate",
    "dissimilarity",
    "discriminant",
    "select",
    "oversample",
    "formats",
    "datasets",
    "report",
];
/// The released modules of `experiment` whose items are now defined in `pipeline`.
const MOVED: [&str; 9] =
    ["error", "fitted", "learner", "pipeline", "problem", "resample", "settings", "spec", "split"];

pub(crate) fn run() -> Result<()> {
    let folder = root().join("target/compat");
    let release = unpack_release(&folder.join("release"))?;
    // cargo-semver-checks does not follow a re-export into another crate. So the released
    // `experiment` is checked in two halves, each against the crate that now defines it. A test
    // in `tests/` checks the re-exports themselves.
    let kept = unpack_release(&folder.join("kept"))?;
    let moved = unpack_release(&folder.join("moved"))?;
    hide_exports(&kept, |module| MOVED.contains(&module))?;
    hide_exports(&moved, |module| !MOVED.contains(&module))?;
    rename_experiment(&moved)?;

    let packages = CRATES.map(|name| format!("steelyard-{name}"));
    check(&release, packages.iter().map(String::as_str).chain(["steelyard"]))?;
    check(&kept, ["steelyard-experiment"].into_iter())?;
    check(&moved, ["steelyard-pipeline"].into_iter())
}

fn unpack_release(folder: &Path) -> Result<std::path::PathBuf> {
    fs::create_dir_all(folder)?;
    let archive = folder.with_extension("tar");
    execute(Command::new("git").args(["archive", RELEASE, "--output"]).arg(&archive))?;
    execute(Command::new("tar").arg("-xf").arg(&archive).arg("-C").arg(folder))?;
    Ok(folder.to_owned())
}

/// Makes what the released `experiment` exported from some modules private.
fn hide_exports(release: &Path, is_hidden: impl Fn(&str) -> bool) -> Result<()> {
    let path = release.join("crates/experiment/src/lib.rs");
    let rewrite =
        |line: &str| match line.strip_prefix("pub use ").and_then(|rest| rest.split_once("::")) {
            Some((module, _)) if is_hidden(module) => line.replacen("pub", "pub(crate)", 1) + "\n",
            _ => format!("{line}\n"),
        };
    Ok(fs::write(&path, String::from_iter(fs::read_to_string(&path)?.lines().map(rewrite)))?)
}

fn rename_experiment(release: &Path) -> Result<()> {
    let path = release.join("crates/experiment/Cargo.toml");
    fs::write(
        &path,
        fs::read_to_string(&path)?.replace("steelyard-experiment", "steelyard-pipeline"),
    )?;
    let path = release.join("Cargo.toml");
    let renamed = "steelyard-experiment = { package = \"steelyard-pipeline\",";
    Ok(fs::write(&path, fs::read_to_string(&path)?.replace("steelyard-experiment = {", renamed))?)
}

/// The release type is given, so that no version number can skip the checks.
fn check<'p>(baseline: &Path, packages: impl Iterator<Item = &'p str>) -> Result<()> {
    let mut command = Command::new(env!("CARGO"));
    command.args(["semver-checks", "--release-type", "minor", "--baseline-root"]).arg(baseline);
    command.args(packages.flat_map(|package| ["--package", package]));
    // Each package would otherwise compile its dependencies anew, twice.
    command.env("CARGO_BUILD_BUILD_DIR", root().join("target/compat/build"));
    execute(&mut command)
        .map_err(|error| format!("{error}; it needs `cargo install cargo-semver-checks`").into())
}
