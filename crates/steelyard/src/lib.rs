//! Classification when one class is rare: should you rebalance, how, and at what cost?
//!
//! This crate re-exports the others, each of which can also be used alone. The features `xlsx`
//! and `parquet` add those file formats.
//!
//! ```
//! use steelyard::datasets::Example;
//! use steelyard::experiment::{Method, Model, Problem, Study};
//! use steelyard::formats::{ReadOptions, Source, read_dataset};
//!
//! let source = Source::bytes("haberman.csv", Example::named("haberman")?.csv()?.into());
//! let loaded = read_dataset(&source, &ReadOptions::default())?;
//!
//! let study = Study::new(Model::list("lda")?, Method::list("none,threshold,weight,smote")?);
//! let comparison = study.run(&Problem::dataset(&loaded.dataset)?)?;
//! println!("{}", steelyard::report::comparison_text(&comparison, &[]));
//!
//! // Here, moving the cut does all that rebalancing can.
//! assert_eq!(comparison.verdicts[0].recommended.as_deref(), Some("threshold"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use steelyard_data as data;
pub use steelyard_datasets as datasets;
pub use steelyard_discriminant as discriminant;
pub use steelyard_dissimilarity as dissimilarity;
pub use steelyard_experiment as experiment;
pub use steelyard_formats as formats;
pub use steelyard_linalg as linalg;
pub use steelyard_metrics as metrics;
pub use steelyard_oversample as oversample;
pub use steelyard_pipeline as pipeline;
pub use steelyard_report as report;
pub use steelyard_select as select;
pub use steelyard_simulate as simulate;
pub use steelyard_stats as stats;
pub use steelyard_trees as trees;
