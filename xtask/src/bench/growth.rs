//! Each main path at its usual size and at ten times that, and on one thread.

use std::process::Command;

use super::workshop::{Size, Workshop, fastest, once};
use crate::Result;

/// A name, the usual size, and the arguments, in which DATA stands for the file.
const PATHS: [(&str, Size, &str); 10] = [
    ("compare", Size(10_000, 32, 0.02), "compare DATA --models lda,logistic --repeats 10"),
    ("fit lda", Size(100_000, 50, 0.02), "fit DATA --model lda --out model.json"),
    ("predict", Size(100_000, 50, 0.02), "predict model.json DATA --out out.csv"),
    ("wilson", Size(100_000, 32, 0.02), "resample DATA --method wilson --indices"),
    ("tomek", Size(100_000, 32, 0.02), "resample DATA --method tomek --indices"),
    ("hart", Size(5000, 16, 0.05), "resample DATA --method hart --indices"),
    ("smote", Size(100_000, 32, 0.02), "resample DATA --method smote --out out.csv"),
    (
        "compare, full space",
        Size(500, 32, 0.05),
        "compare DATA --space dissimilarity --models knn,fisher --methods none,wilson+hart --repeats 1",
    ),
    (
        "compare, kcentres",
        Size(10_000, 32, 0.02),
        "compare DATA --space dissimilarity --models fisher --methods kcentres:n=200 --prune columns --repeats 1",
    ),
    (
        "wilson, stored matrix",
        Size(3000, 16, 0.02),
        "resample --matrix DATA.npy --labels DATA.labels --space direct --method wilson --indices",
    ),
];

fn command(workshop: &Workshop, arguments: &str, size: Size) -> Result<Command> {
    if !arguments.contains("--matrix") {
        return Ok(workshop.steelyard(&arguments.replace("DATA", &workshop.data(size, "csv")?)));
    }
    let file = workshop.data(size, "matrix.npy")?;
    let arguments = arguments.replace("DATA", file.trim_end_matches(".npy"));
    // Peak memory counts mapped pages too, so it is a limit on private memory that shows no copy.
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -d 200000 && exec \"$0\" \"$@\""]).arg(&workshop.steelyard);
    shell.args(arguments.split(' ')).current_dir(&workshop.folder);
    Ok(shell)
}

/// `compare --save` with no flag, at 1, 10 and 100 times 20,000 rows, and on a table as wide as one of genes.
/// That has no peer, since one CatBoost fit of it takes over a quarter of an hour of CPU time.
fn whole_answer(workshop: &Workshop) -> Result<()> {
    println!("| Default compare | s | MB |\n|--:|--:|--:|");
    let tall = [20_000, 200_000, 2_000_000].map(|rows| Size(rows, 10, 0.02));
    for size @ Size(rows, features, _) in tall.into_iter().chain([Size(100, 20_000, 0.2)]) {
        let run = once(&mut command(workshop, "compare DATA --save model.json", size)?)?;
        println!("| {rows} x {features} | {:.1} | {:.0} |", run.seconds, run.megabytes);
    }
    println!();
    Ok(())
}

pub(super) fn run(workshop: &Workshop, filter: &str) -> Result<()> {
    if "default".contains(filter) {
        whole_answer(workshop)?;
    }
    println!("| Work | Size | s | MB | Ten times the rows: s | MB | Gain over one thread |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for (name, size, arguments) in PATHS.into_iter().filter(|path| path.0.contains(filter)) {
        let Size(rows, features, share) = size;
        let usual = fastest(&mut command(workshop, arguments, size)?)?;
        let mut larger = command(workshop, arguments, Size(10 * rows, features, share))?;
        let (large, alone) = (fastest(&mut larger)?, fastest(larger.args(["--threads", "1"]))?);
        println!(
            "| {name} | {rows} x {features} | {:.2} | {:.0} | {:.2} | {:.0} | {:.2} |",
            usual.seconds,
            usual.megabytes,
            large.seconds,
            large.megabytes,
            alone.seconds / large.seconds
        );
    }
    Ok(())
}
