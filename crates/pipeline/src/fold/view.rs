use crate::encoder::Encoding;
use crate::representation::Shared;
use crate::scorer::{
    MaybeScores, Queries, Remembered, ScoreQueries, ScoreRows, ScoreSparseRows, Scores,
};

/// How a rule that was fitted in a fold sees the problem's objects.
#[derive(Clone)]
pub(crate) struct View<'a> {
    pub(crate) representation: Shared<'a>,
    pub(crate) encoding: Encoding,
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
