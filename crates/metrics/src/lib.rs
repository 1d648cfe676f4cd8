//! Measures of a two-class classifier: how it ranks, how it decides, and how good its
//! probabilities are.
//!
//! Every function takes one score and one label for each row. A higher score means "more likely
//! positive", and infinite scores are allowed. A value that does not exist is an [`Undefined`]
//! with the reason, never 0 or NaN. No result depends on the number of threads.
//!
//! ```
//! use steelyard_metrics::{Confusion, Undefined, auc};
//!
//! let scores = [2.0, 3.0, 2.0, 1.0, 3.0];
//! let positive = [true, true, false, false, false];
//! assert_eq!(auc(&scores, &positive)?, 2.0 / 3.0);
//! assert_eq!(Confusion::at_cut(&scores, &positive, 2.5)?.tpr()?, 0.5);
//! assert_eq!(auc(&scores, &[false; 5]), Err(Undefined::NoPositives));
//! # Ok::<(), Undefined>(())
//! ```

mod calibration;
mod confusion;
mod curves;
mod cut;
mod delong;
mod input;
mod logistic_line;
mod loss;
mod multiclass;
mod odds;
mod operating;
mod ranking;
mod tally;
mod undefined;
mod weighted;

pub use calibration::{CalibrationBin, calibration};
pub use confusion::Confusion;
pub use curves::{PrecisionRecallPoint, RocPoint, precision_recall_curve, roc_curve};
pub use cut::best_cut;
pub use delong::{AucInterval, delong};
pub use logistic_line::LogisticLine;
pub use loss::ProbabilityLoss;
pub use multiclass::{
    ClassConfusion, Costs, Merit, Softmax, best_offsets, class_of_scores, log_softmax,
};
pub use odds::{log_odds, probability};
pub use operating::OperatingCurve;
pub use ranking::{Ranking, auc, average_precision};
pub use undefined::Undefined;
pub use weighted::WeightedConfusion;

/// Runs plain loops compiled for the best vector instructions that this CPU has. Without the
/// `FnOnce` bound, a closure is called through a shim that is compiled for the baseline CPU.
#[inline(always)]
fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}
