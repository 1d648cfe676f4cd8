//! What a [`Fitted`](crate::Fitted) model is built from, for code that fits one.
//!
//! An [`Input`] turns new objects into [`Features`], a [`Rule`] scores them, and a [`Decision`]
//! turns the scores into classes and probabilities.
//!
//! With two classes an object has one score. With many it has one for each, object after object,
//! and "log-odds" are the logarithms of its probabilities but for a constant.

mod class_rule;
mod decision;
mod features;
mod inference;
mod input;
mod linear;
mod near_rows;
mod new_objects;
mod queries;
mod rule;
mod saved_rows;

pub use self::class_rule::{ClassRule, Kernel, UNSEEN, spread};
pub use self::decision::{ClassDecision, Decision};
pub use self::features::{Features, Layout, gives_sparse, measures_sparse, suits_sparse};
pub use self::inference::{Inference, NoStandardErrors};
pub use self::input::{Input, Prototype};
pub use self::linear::{Design, Linear};
pub use self::near_rows::RowOrder;
pub use self::new_objects::NewObjects;
pub use self::queries::{Neighbours, Queries, Remembered, ScoreObjects, ScoreRows};
pub use self::rule::{Calibration, OutsideScores, Rule, Scorer};
pub use self::saved_rows::{Rows, SavedRows, points};
