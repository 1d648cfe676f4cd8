//! End-to-end tests, and properties that span crates.

mod cases;
mod compare;
mod docs;
mod faults;
mod layering;
mod leaks;
mod limits;
mod matrices;
mod output;
mod public_files;
mod released;
mod report;
mod saved_models;
mod verdict;
