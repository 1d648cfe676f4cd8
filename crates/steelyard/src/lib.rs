//! Classification when one class is rare: should you rebalance, how, and at what cost?
//!
//! Read a [`Dataset`], [`Compare`] models and ways to rebalance on it, and fit the one that is
//! recommended. The `steelyard` command and the Python and R packages do just that, and so give the same
//! answers.
//!
//! ```
//! use steelyard::{Compare, Dataset, FittedModel};
//!
//! // Or Dataset::read("loans.csv", &ReadOptions::default().label("default"))
//! let data = Dataset::example("haberman")?;
//! let comparison = Compare::new().aim("recall=0.9".parse()?).repeats(1).run(&data)?;
//! println!("{comparison}");
//!
//! # let folder = std::env::temp_dir().join(format!("steelyard-{}", std::process::id()));
//! # std::fs::create_dir_all(&folder)?;
//! # std::env::set_current_dir(&folder)?;
//! comparison.fit(&data)?.save("model.json")?;
//! let predictions = FittedModel::load("model.json")?.predict(&data)?;
//! assert_eq!(predictions.predicted.len(), 306);
//! # std::fs::remove_dir_all(&folder)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Fit`] fits a model that you name, [`Evaluate`] judges one on labelled rows, [`Explain`] tells what it
//! uses, [`Predict`] lists rows with their reasons, and [`Update`] suits it to later rows. The features
//! `xlsx` and `parquet` add those file formats, and `ndarray` takes that crate's arrays.
//!
//! The modules are the crates beneath, each of which can also be used alone. They check the data
//! for nothing that would fool the answer.

mod compare;
mod dataset;
mod error;
mod evaluate;
mod explain;
mod fit;
mod fitted;
mod keywords;
mod listing;
mod options;
mod page;
mod predict;
mod resample;
mod subgroups;
mod update;

pub use compare::{Compare, Comparison};
pub use dataset::{CowDataset, Dataset, Gap};
pub use error::Error;
pub use evaluate::{Evaluate, Judgement, summary_json, summary_text};
pub use explain::{Explain, Explained};
pub use fit::Fit;
pub use fitted::FittedModel;
pub use keywords::Keywords;
pub use listing::{Cells, Listing};
pub use options::Options;
pub use predict::{Predict, Reasons};
pub use resample::resample;
pub use steelyard_checks::Trust;
pub use steelyard_data::{Column, Labels, Matrix, Table};
pub use steelyard_formats::{ReadOptions, Source};
pub use steelyard_model::Predictions;
pub use steelyard_pipeline::{Aim, Method, Model, Monotone};
pub use subgroups::Subgroups;
pub use update::Update;

pub use steelyard_additive as additive;
pub use steelyard_checks as checks;
pub use steelyard_data as data;
pub use steelyard_datasets as datasets;
pub use steelyard_discriminant as discriminant;
pub use steelyard_dissimilarity as dissimilarity;
pub use steelyard_experiment as experiment;
pub use steelyard_export as export;
pub use steelyard_features as features;
pub use steelyard_formats as formats;
pub use steelyard_linalg as linalg;
pub use steelyard_metrics as metrics;
pub use steelyard_model as model;
pub use steelyard_oversample as oversample;
pub use steelyard_pipeline as pipeline;
pub use steelyard_report as report;
pub use steelyard_select as select;
pub use steelyard_simulate as simulate;
pub use steelyard_stats as stats;
pub use steelyard_trees as trees;
