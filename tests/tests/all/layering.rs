//! Each crate uses only those above it in the table of the architecture page.

use std::process::Command;

use serde_json::Value;
use steelyard_tests::root;

#[test]
fn crates_depend_only_on_earlier_ones() {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let (page, _) = page.split_once("\n## ").unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let package_of = |name| match name {
        "steelyard" => "steelyard-ml".to_owned(),
        _ => format!("steelyard-{name}"),
    };
    let order: Vec<String> = rows.map(package_of).collect();
    let place = |name: &Value| order.iter().position(|known| name == known);

    let arguments = ["metadata", "--no-deps", "--format-version", "1"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(root()).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let tools = ["steelyard-fuzz", "steelyard-tests", "xtask"];
    let crates: Vec<_> =
        packages.filter(|one| tools.iter().all(|tool| one["name"] != *tool)).collect();
    assert_eq!(crates.len(), order.len(), "the page must list every crate");
    for package in crates {
        let own = place(&package["name"]).expect("the page lists the crate");
        for dependency in package["dependencies"].as_array().unwrap() {
            let name = &dependency["name"];
            assert!(place(name).is_none_or(|other| other < own), "{} uses {name}", order[own]);
        }
    }
}

#[test]
fn single_crates_do_not_bring_the_command_line_or_the_formats() {
    for package in ["steelyard-metrics", "steelyard-select"] {
        let arguments = ["tree", "--edges", "normal", "--prefix", "none", "--package", package];
        let mut cargo = Command::new(env!("CARGO"));
        let tree = cargo.args(arguments).current_dir(root()).output().unwrap().stdout;
        let tree = String::from_utf8(tree).unwrap();
        assert!(tree.starts_with(package));
        for heavy in ["clap ", "csv ", "calamine ", "parquet ", "steelyard-formats "] {
            assert!(!tree.lines().any(|line| line.starts_with(heavy)), "{package} has {heavy}");
        }
    }
}
