//! Models and samplers from outside Steelyard, whose fits stand in for the first four stages.
//!
//! Each such fit gives an [`Answer`]: the scores of its test rows. A [`Learner`](crate::Learner) is
//! asked for it on the spot. Any other caller, such as Python, lists the [`OutsideFit`]s, makes them
//! in any order and anywhere, and hands in their [`Answers`]. Cuts, calibration and metrics then
//! follow as for any model.

mod answer;
mod ask;
mod drawn;
mod fits;

pub use self::answer::{Answer, cut_giving};
pub(crate) use self::ask::ask;
pub use self::drawn::{Drawn, Form, Priors, Representer};
pub(crate) use self::fits::fits_on;
pub use self::fits::{Answers, OutsideFit};
