//! How a rule that was fitted in a fold reads the problem's objects.

use std::collections::BTreeSet;

use steelyard_model::parts::{
    ClassRule, Features, Kernel, Layout, Queries, Remembered, Rule, ScoreObjects, ScoreRows,
};

use super::Shared;
use crate::encoder::Encoding;
use crate::{Error, Space};

/// The input of such a rule.
#[derive(Clone)]
pub(crate) struct View<'a> {
    pub(crate) representation: Shared<'a>,
    pub(crate) encoding: Encoding,
}

/// The training objects to which a rule needs a new one's dissimilarity, if it reads any.
pub(crate) fn prototypes_of(view: &View<'_>, rule: &Rule<View<'_>>) -> Option<Vec<usize>> {
    let is_direct = view.representation.objects().context.space == Space::Direct;
    match rule {
        Rule::Calibrated { rule, .. } | Rule::Softmax { rule, .. } => prototypes_of(view, rule),
        Rule::Mean { members, .. } => {
            let of_each = members.iter().flat_map(|one| prototypes_of(&one.input, &one.rule));
            let all: BTreeSet<usize> = of_each.flatten().collect();
            (!all.is_empty()).then(|| all.into_iter().collect())
        }
        Rule::Neighbours(neighbours) if is_direct => Some(neighbours.knn.compacted().0),
        Rule::Classes(ClassRule { kernel: Kernel::Neighbours(neighbours), .. }) if is_direct => {
            Some(neighbours.knn.compacted().0)
        }
        Rule::Classifier(_)
        | Rule::Neighbours(_)
        | Rule::Trees(_)
        | Rule::Curves(_)
        | Rule::Classes(_)
        | Rule::Outside(_) => view.representation.prototypes().map(<[usize]>::to_vec),
    }
}

/// Rows of the problem, which the fold's caches already hold.
pub(crate) struct ProblemRows<'r>(pub(crate) &'r [usize]);

impl<'a> Queries<View<'a>> for ProblemRows<'_> {
    type Error = Error;

    fn by_features(
        &self,
        view: &View<'a>,
        layout: Layout,
        score: ScoreRows<'_>,
    ) -> Result<Vec<f64>, Error> {
        let features = match layout {
            Layout::Dense => Features::Dense(view.representation.matrix(view.encoding)?),
            Layout::Any => view.representation.features(view.encoding)?,
        };
        Ok(score(features, self.0)?)
    }

    fn by_dissimilarities(
        &self,
        view: &View<'a>,
        _: Remembered<'_>,
        score: ScoreObjects<'_>,
    ) -> Result<Vec<f64>, Error> {
        let source = view.representation.neighbour_source()?;
        Ok(score(&*source, view.representation.objects().ties(), self.0)?)
    }
}
