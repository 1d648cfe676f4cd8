use std::collections::BTreeSet;

use crate::Space;
use crate::encoder::Encoding;
use crate::representation::Shared;
use crate::scorer::{
    ClassRule, Kernel, MaybeScores, Queries, Remembered, Rule, ScoreQueries, ScoreRows,
    ScoreSparseRows, Scorer, Scores,
};

/// How a rule that was fitted in a fold sees the problem's objects.
#[derive(Clone)]
pub(crate) struct View<'a> {
    pub(crate) representation: Shared<'a>,
    pub(crate) encoding: Encoding,
}

impl Scorer<View<'_>> {
    /// The training objects to which a new one's dissimilarity is needed, if it reads any.
    pub(crate) fn prototypes(&self) -> Option<Vec<usize>> {
        prototypes_of(&self.input, &self.rule)
    }
}

fn prototypes_of(view: &View<'_>, rule: &Rule<View<'_>>) -> Option<Vec<usize>> {
    let is_direct = view.representation.objects().context.space == Space::Direct;
    match rule {
        Rule::Calibrated { rule, .. } | Rule::Softmax { rule, .. } => prototypes_of(view, rule),
        Rule::Mean { members, .. } => {
            let all: BTreeSet<usize> =
                members.iter().flat_map(Scorer::prototypes).flatten().collect();
            (!all.is_empty()).then(|| all.into_iter().collect())
        }
        Rule::Neighbours(neighbours) if is_direct => Some(neighbours.knn.compacted().0),
        Rule::Classes(ClassRule { kernel: Kernel::Neighbours(neighbours), .. }) if is_direct => {
            Some(neighbours.knn.compacted().0)
        }
        _ => view.representation.prototypes().map(<[usize]>::to_vec),
    }
}

/// Rows of the problem, which the fold's caches already hold.
pub(crate) struct ProblemRows<'r>(pub(crate) &'r [usize]);

impl<'a> Queries<View<'a>> for ProblemRows<'_> {
    fn as_rows(&self, view: &View<'a>, score: ScoreRows<'_>) -> Scores {
        score(view.representation.matrix(view.encoding)?, self.0)
    }

    fn as_sparse_rows(&self, view: &View<'a>, score: ScoreSparseRows<'_>) -> MaybeScores {
        view.representation
            .sparse_matrix(view.encoding)?
            .map_or(Ok(None), |matrix| score(matrix, self.0))
    }

    fn beside(&self, view: &View<'a>, _: Remembered<'_>, score: ScoreQueries<'_>) -> Scores {
        let representation = &view.representation;
        score(&*representation.neighbour_source()?, representation.objects().ties(), self.0)
    }
}
