//! `cargo xtask bench memory`: each estimate of memory beside the measured peak.
//!
//! The estimate is the least `--max-memory` that the command accepts, found from its refusals.
//! The peak is that of a run under this limit, less what the program takes to do next to nothing.

use std::fs::File;

use steelyard::experiment::{Method, Model};
use wait4::Wait4;

use super::workshop::{Size, Workshop, once};
use crate::Result;

/// Above this many megabytes, an estimate may be at most twice the peak.
const LARGE: f64 = 100.0;
/// More than the refusals that any command gives in turn.
const MOST_REFUSALS: usize = 40;

const TALL: (Size, &str) = (Size(300_000, 30, 0.01), "npy");
const SQUARE: (Size, &str) = (Size(2500, 1500, 0.1), "npy");
const WIDE: (Size, &str) = (Size(200, 20_000, 0.2), "npy");
const TEXT: (Size, &str) = (Size(20_000, 50_000, 0.05), "0.002.svm");
const MATRIX: (Size, &str) = (Size(2000, 16, 0.1), "matrix.npy");

/// Commands, in which DATA stands for the input, each with its data.
fn cases() -> Vec<(String, (Size, &'static str))> {
    let fit = |model: &str, method: &str| {
        format!("fit DATA --model {model} --method {method} --out model.json")
    };
    let mut cases = Vec::new();
    for model in Model::catalogue().flat_map(|help| help.examples) {
        let has_square_of_columns = model.starts_with("qda") || *model == "best-linear";
        let shapes = [TALL, SQUARE, WIDE, MATRIX].into_iter();
        let shapes = shapes.filter(|(size, _)| !(has_square_of_columns && size.1 > 10_000));
        cases.extend(shapes.map(|data| (fit(model, "none"), data)));
    }
    for method in Method::catalogue().flat_map(|help| help.examples) {
        if method.starts_with("forward") {
            cases.push((
                fit("fisher", method) + " --prune columns",
                (Size(100_000, 60, 0.002), "npy"),
            ));
            continue;
        }
        // Editing both classes would remove every one of very rare positives.
        let size = if method.contains("wilson:hard") {
            Size(20_000, 200, 0.3)
        } else {
            Size(100_000, 60, 0.002)
        };
        cases.push((fit("lda", method), (size, "npy")));
        if method.parse().is_ok_and(|method: Method| !method.synthesises()) {
            cases.push((
                fit(
                    "fisher:ridge=auto",
                    &method.replace("calibrate+", "").replace("threshold", "calibrate"),
                ),
                MATRIX,
            ));
        }
    }
    for (model, method) in [
        ("logistic", "none"),
        ("logistic:l2=auto", "none"),
        ("logistic:l2=1", "smote"),
        ("distance-ridge", "none"),
        ("knn", "wilson"),
    ] {
        cases.push((fit(model, method), TEXT));
    }
    let others = [
        ("resample DATA --method smote --out out.svm", TEXT),
        ("resample DATA --method smote --out out.csv", (TALL.0, "csv")),
        ("resample DATA --method wilson --indices", TALL),
        ("resample DATA --method over --out out.xlsx", (Size(50_000, 30, 0.1), "csv")),
        ("compare DATA --folds 2", (Size(60_000, 30, 0.02), "csv")),
        ("compare DATA --folds 2 --repeats 1", (Size(100, 20_000, 0.2), "csv")),
        ("compare DATA --holdout 0.2 --repeats 2", MATRIX),
        ("compare DATA --models lda --repeats 10000", (Size(100, 3, 0.2), "csv")),
    ];
    cases.extend(others.map(|(command, data)| (command.to_owned(), data)));
    cases
}

/// The megabytes that a refusal says are needed.
fn needed(message: &str) -> Option<f64> {
    let mut words = message.split_once("needs about ")?.1.split(' ');
    let number: f64 = words.next()?.parse().ok()?;
    Some(
        number
            * match words.next()? {
                "GB" => 1e3,
                "MB" => 1.0,
                _ => 1e-3,
            },
    )
}

/// The least limit under which no part of a command is refused, and its peak there, in megabytes.
fn estimate_and_peak(workshop: &Workshop, arguments: &str) -> Result<(f64, f64)> {
    let (mut megabytes, log) = (1.0_f64, workshop.folder.join("messages.txt"));
    for _ in 0..MOST_REFUSALS {
        let mut command =
            workshop.steelyard(&format!("{arguments} --max-memory {:.0}", 1e6 * megabytes));
        let file = File::create(&log)?;
        let end = command.stdout(file.try_clone()?).stderr(file).spawn()?.wait4()?;
        // `compare` tells of the arms that it skips on standard output.
        let said = std::fs::read_to_string(&log)?;
        let said = Vec::from_iter(said.split_whitespace()).join(" ");
        match said.split_inclusive("of memory").filter_map(needed).reduce(f64::max) {
            // Reading tells only of the rows so far, and every figure is rounded.
            Some(more) if said.contains("reading its first") => {
                megabytes = 1.2 * more.max(megabytes)
            }
            Some(more) => {
                megabytes = more.max(megabytes) * if more < 1e3 { 1.005 } else { 1.05 } + 0.1
            }
            None if end.status.success() => return Ok((megabytes, end.rusage.maxrss as f64 / 1e6)),
            None => return Err(format!("steelyard {arguments} failed: {said}").into()),
        }
    }
    Err(format!("steelyard {arguments} is refused under every limit").into())
}

pub(super) fn run(workshop: &Workshop, filter: &str) -> Result<()> {
    let idle = once(&mut workshop.steelyard("compare --example haberman --repeats 1"))?.megabytes;
    println!("The program alone takes {idle:.0} MB, which is taken off each peak.\n");
    println!("| Command | Data | Estimate, MB | Peak, MB | Ratio | |\n|---|---|--:|--:|--:|---|");
    let (mut count, mut wrong) = (0, 0);
    for (command, (size, kind)) in cases() {
        let file = workshop.data(size, kind)?;
        if !format!("{command} {file}").contains(filter) {
            continue;
        }
        let (input, mapped) = match kind {
            "matrix.npy" => {
                let labels = file.replace(".npy", ".labels");
                (format!("--matrix {file} --labels {labels}"), 8e-6 * (size.0 * size.0) as f64)
            }
            "npy" => {
                (format!("{file} --label {}", size.1 + 1), 8e-6 * (size.0 * (size.1 + 1)) as f64)
            }
            _ => (file.clone(), 0.0),
        };
        let arguments = command.replace("DATA", &input);
        let (estimate, whole) = estimate_and_peak(workshop, &arguments)?;
        // The pages of a mapped file count in the peak, but the system can drop them.
        let peak = (whole - idle - mapped).max(1.0);
        let fault = match () {
            () if estimate < peak => "UNDER",
            () if estimate > LARGE && estimate > 2.0 * peak => "OVER",
            () => "",
        };
        (count, wrong) = (count + 1, wrong + usize::from(!fault.is_empty()));
        let shown = command.replace(" DATA", "").replace(" --out model.json", "");
        println!(
            "| {shown} | {file} | {estimate:.0} | {peak:.0} | {:.2} | {fault} |",
            estimate / peak
        );
    }
    if wrong > 0 {
        return Err(
            format!("{wrong} of {count} estimates are under the peak, or over twice it").into()
        );
    }
    println!("\nAll {count} estimates hold.");
    Ok(())
}
