//! Splits that are run in another process, such as a worker of a cluster.

use std::rc::Rc;

use steelyard_pipeline::Scored;

use crate::Error;

/// One split of a study, with the arms that are to be run on it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SplitJob {
    /// The split's number, from 0.
    pub number: usize,
    /// The arms, by their indices among the results.
    pub arms: Vec<usize>,
}

/// What the arms of a job gave. One that failed is left out, and fails again where the results are joined.
pub(super) fn encode(scored: &[(usize, Scored)]) -> Result<Vec<u8>, Error> {
    postcard::to_stdvec(scored)
        .map_err(|cause| Error::Unsuited(format!("a split's results cannot be sent: {cause}")))
}

/// The same, with equal scores shared again.
pub(super) fn decode(bytes: &[u8]) -> Result<Vec<(usize, Scored)>, Error> {
    let mut all: Vec<(usize, Scored)> = postcard::from_bytes(bytes).map_err(|cause| {
        Error::Unsuited(format!("a split's results cannot be read ({cause}); install one version of Steelyard on every worker"))
    })?;
    let mut distinct: Vec<Rc<Vec<f64>>> = Vec::new();
    for (_, scored) in &mut all {
        match distinct.iter().find(|known| **known == scored.scores) {
            Some(known) => scored.scores = known.clone(),
            None => distinct.push(scored.scores.clone()),
        }
    }
    Ok(all)
}
