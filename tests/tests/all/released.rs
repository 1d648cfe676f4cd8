//! Scripts and programs that were written against a release keep working.

use std::fs::File;

use serde_json::Value;
use steelyard_tests::{Desk, root};

/// Sentences are for people, and may change. Advice may improve.
const FREE_TO_CHANGE: [&str; 4] = ["text", "notices", "reason", "recommended"];

/// Figures that a release got wrong: the fixture, and a part of the path to them.
const CORRECTED: [(&str, &str); 3] = [
    // Splits that flag no row were left out of the mean.
    ("compare-categories", "best-linear tuned.metrics.mcc."),
    // Precision was the sample's, though a prevalence was given.
    ("compare-prevalence", ".precision."),
    // Pruning only columns was said to bend the probabilities.
    ("compare-columns", ".exact_correction"),
];

/// In this fixture a class has no spread along `best-linear`'s direction. Its log loss, near 1e11,
/// is then a quotient of rounding errors, and no figure to keep.
const ROUNDING_ERROR: (&str, &str) = ("compare-categories", ".results.best-linear ");

/// The same, with the list of results as a map: a script finds an arm by its names.
fn with_results_by_name(mut body: Value) -> Value {
    if let Some(arms) = body.get("results").and_then(Value::as_array) {
        let name = |arm: &Value| format!("{} {}", arm["model"], arm["method"]).replace('"', "");
        body["results"] = Value::Object(arms.iter().map(|arm| (name(arm), arm.clone())).collect());
    }
    body
}

/// The paths at which `now` lacks something that `then` has, or has another value.
fn losses(then: &Value, now: &Value, path: &str) -> Vec<String> {
    let is_same = match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            let compare = |(key, then): (&String, &Value)| match now.get(key) {
                None => vec![format!("{path}.{key} is gone")],
                Some(_) if FREE_TO_CHANGE.contains(&key.as_str()) => Vec::new(),
                Some(now) => losses(then, now, &format!("{path}.{key}")),
            };
            return then.iter().flat_map(compare).collect();
        }
        // A list may grow at its end.
        (Value::Array(then), Value::Array(now)) if then.len() <= now.len() => {
            let pairs = then.iter().zip(now).enumerate();
            return pairs
                .flat_map(|(place, (then, now))| losses(then, now, &format!("{path}[{place}]")))
                .collect();
        }
        // Processors differ in rounding, which the solves magnify.
        (Value::Number(then), Value::Number(now)) => {
            (then.as_f64().unwrap() - now.as_f64().unwrap()).abs() < 1e-6
        }
        _ => then == now,
    };
    if is_same { Vec::new() } else { vec![format!("{path} was {then}, and is {now}")] }
}

#[test]
fn every_command_prints_the_keys_and_numbers_of_each_release() {
    let (desk, folder) = (Desk::default(), root().join("tests/fixtures/released"));
    desk.run(&std::fs::read_to_string(folder.join("inputs.sh")).unwrap());
    let commands = std::fs::read_to_string(folder.join("commands.txt")).unwrap();
    let entries = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    let mut compared = 0;
    for (name, arguments) in commands.lines().map(|line| line.split_once(": ").unwrap()) {
        let now = with_results_by_name(desk.json(&format!("steelyard {arguments}")));
        let files = releases.iter().map(|release| release.join(format!("{name}.json.gz")));
        for file in files.flat_map(File::open) {
            let then: Value = serde_json::from_reader(flate2::read::GzDecoder::new(file)).unwrap();
            let is_corrected = |loss: &String| {
                CORRECTED.iter().any(|(fixture, part)| *fixture == name && loss.contains(part))
            };
            let mut lost = losses(&with_results_by_name(then), &now, "");
            let is_rounding = |loss: &String| {
                let (fixture, arms) = ROUNDING_ERROR;
                fixture == name && loss.contains(".log_loss.") && loss.starts_with(arms)
            };
            lost.retain(|loss| !is_corrected(loss) && !is_rounding(loss));
            assert!(lost.is_empty(), "{name}:\n{}", lost.join("\n"));
            compared += 1;
        }
    }
    assert!(compared >= commands.lines().count());
}
