//! The statistical tests by which Steelyard compares methods and inspects features.
//!
//! | Question | Function |
//! |---|---|
//! | Is one method better, over overlapping splits of one data set? | [`corrected_t`] |
//! | Is one method better, over independent data sets? | [`wilcoxon_signed_rank`] |
//! | How do several methods rank, over independent data sets? | [`friedman`], [`rank_methods`] |
//! | Which of several claims stand together? | [`holm`] |
//! | Does one sample tend to lie above another? | [`mann_whitney`] |
//! | Is a feature normal, with one variance? | [`shapiro_wilk`], [`levene`], [`feature_tests`] |
//!
//! Tails are computed directly, so a very small p-value keeps its digits.
//!
//! ```
//! use steelyard_stats::{Method, Tail, corrected_t, wilcoxon_signed_rank};
//!
//! let test = wilcoxon_signed_rank(&[1.0, -1.0, 2.0, 3.0, 4.0], Tail::Greater, Method::Exact)?;
//! assert_eq!((test.statistic, test.p), (13.5, 3.0 / 32.0));
//!
//! // Gains in AUC on five folds, each tested on a quarter as many rows as it trained on.
//! let gain = corrected_t(&[0.02, 0.03, 0.01, 0.04, 0.02], 0.25)?;
//! assert!(gain.low > 0.0 && gain.p < 0.05);
//! # Ok::<(), steelyard_stats::Error>(())
//! ```

mod corrected_t;
mod error;
mod features;
mod friedman;
mod holm;
mod levene;
mod mann_whitney;
mod nemenyi;
mod options;
mod rank_methods;
mod ranks;
mod shapiro_wilk;
mod summary;
mod tails;
mod wilcoxon;

pub use corrected_t::{CorrectedT, corrected_t};
pub use error::Error;
pub use features::{FeatureTests, feature_tests};
pub use friedman::{Friedman, friedman};
pub use holm::holm;
pub use levene::levene;
pub use mann_whitney::{MannWhitney, mann_whitney};
pub use options::{Method, Tail};
pub use rank_methods::{MethodPair, MethodRanking, rank_methods};
pub use shapiro_wilk::{ShapiroWilk, shapiro_wilk};
pub use summary::{Summary, median, quantile};
pub use tails::FTest;
pub use wilcoxon::{Wilcoxon, wilcoxon_signed_rank};
