//! Linear, quadratic and nearest-neighbour models: parameters in, a fitted and serialisable model out.
//!
//! Every model takes row weights, which count as copies of the rows. A higher score means "more
//! likely positive"; for [`Lda`], [`DiagonalLda`], [`Qda`] and [`Logistic`] it is the log-odds.
//! For any number of classes, each has `fit_classes`: see [`ClassTraining`].
//!
//! ```
//! use steelyard_discriminant::linalg::Matrix;
//! use steelyard_discriminant::{Lda, Training};
//!
//! let x = Matrix::from_fn(9, 1, |row, _| row as f64);
//! let training = Training::of(x.view(), &[6, 7, 8], &[0, 1, 2, 3, 4, 5])?;
//! let model = Lda::default().fit(&training)?;
//! let score = model.scores(Matrix::from_rows(&[[4.75]]).view(), &[0])?[0];
//! // Halfway between the means, the odds are the prior's: 3 to 6.
//! assert!((score.exp() - 0.5).abs() < 1e-12);
//! # Ok::<(), steelyard_discriminant::Error>(())
//! ```

mod best_linear;
mod classifier;
mod components;
mod design;
mod error;
mod fisher;
mod joint;
mod knn;
mod lda;
mod logistic;
mod multiclass;
mod pooled;
mod projection;
mod qda;
mod quadratic;
mod shrinkage;
mod training;

pub use best_linear::BestLinear;
pub use classifier::{Classifier, Note};
pub use error::Error;
pub use fisher::{Fisher, LeftOut};
pub use knn::Knn;
pub use lda::{DiagonalLda, Lda};
pub use logistic::{L2Logistic, Logistic, SparseTraining};
pub use multiclass::{ClassKnn, ClassScorer, ClassTraining, ClassesLeftOut, SparseClassTraining};
pub use qda::Qda;
pub use shrinkage::Shrink;
pub use steelyard_linalg as linalg;
pub use training::{Training, Validation};
