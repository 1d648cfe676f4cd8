//! `cargo xtask bench advice arena`: the command with no flag beside CatBoost at its defaults, on larger tables.

use std::path::Path;

use serde_json::Value;

use crate::Result;
use crate::bench::workshop::{Workshop, once};

/// The models that are also fitted alone.
const ALONE: [&str; 2] = ["additive", "logistic"];

/// Trains on folds 1 and 2 of each set whose name has `within`, and tests on fold 0.
pub(in crate::bench) fn run(workshop: &Workshop, data: &Path, within: &str) -> Result<()> {
    let folder = data
        .join("arena")
        .canonicalize()
        .map_err(|error| format!("{}/arena: {error}", data.display()))?;
    let mut files: Vec<_> =
        std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|path| {
        path.to_string_lossy().ends_with(".csv.gz") && path.to_string_lossy().contains(within)
    });
    files.sort();
    println!(
        "| Set | Recommended | AUC | CatBoost | Expected | additive | logistic | CPU s | CatBoost's | Ratio | MB |"
    );
    println!("|---|---|{}", "--:|".repeat(9));
    let json = |arguments: &str| -> Result<Value> {
        Ok(serde_json::from_str(&once(&mut workshop.steelyard(arguments))?.output)?)
    };
    let auc_of_model = || -> Result<f64> {
        Ok(json("evaluate model.json test.csv --json")?["auc"].as_f64().ok_or("there is no AUC")?)
    };
    let mut sums = [0.0; 7];
    for file in &files {
        // The peer also writes the two parts.
        let peer: Value =
            serde_json::from_str(&once(workshop.python("arena.py", "").arg(file))?.output)?;
        let ours = once(&mut workshop.steelyard("compare train.csv --json --save model.json"))?;
        let chosen = serde_json::from_str::<Value>(&ours.output)?["recommendation"].take();
        let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
        let mut figures = vec![
            auc_of_model()?,
            number(&peer["auc"]),
            number(&chosen["expected"]["auc"]["estimate"]),
        ];
        for model in ALONE {
            once(
                &mut workshop.steelyard(&format!("fit train.csv --model {model} --out model.json")),
            )?;
            figures.push(auc_of_model()?);
        }
        figures.extend([ours.cpu_seconds, number(&peer["seconds"])]);
        sums.iter_mut().zip(&figures).for_each(|(sum, figure)| *sum += figure);
        let name = file.file_name().unwrap_or_default().to_string_lossy().replace(".csv.gz", "");
        println!(
            "| {name} | {} | {} | {:.0} |",
            chosen["model"].as_str().unwrap_or_default(),
            cells(&figures),
            ours.megabytes
        );
    }
    println!("| Mean | | {} | |", cells(&sums.map(|sum| sum / files.len() as f64)));
    Ok(())
}

fn cells(figures: &[f64]) -> String {
    let (aucs, seconds) = figures.split_at(5);
    let aucs: Vec<String> = aucs.iter().map(|auc| format!("{auc:.4}")).collect();
    format!(
        "{} | {:.1} | {:.1} | {:.2}",
        aucs.join(" | "),
        seconds[0],
        seconds[1],
        seconds[1] / seconds[0]
    )
}
