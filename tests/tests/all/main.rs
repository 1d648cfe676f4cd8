//! End-to-end tests, and properties that span crates.

mod aims;
mod cases;
mod class_commands;
mod class_properties;
mod compare;
mod docs;
mod evaluation;
mod explanation;
mod faults;
mod layering;
mod leaks;
mod limits;
mod matrices;
mod output;
mod prototypes;
mod public_files;
mod recommendation;
mod released;
mod report;
mod saved_models;
mod similarities;
mod sparse;
mod validation;
mod verdict;
