"""The outside fits that Rust asks for, run through joblib."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.parallel import Parallel, delayed

from ._fitting import Drawn, Recipe, train
from ._frames import taken
from ._input import Floats, Indices
from ._labels import Target
from ._scoring import Scores


@dataclass(frozen=True)
class Job:
    """One fit, and the rows that it must score. Rust makes these."""

    model: str
    method: str
    is_sampler: bool
    reads_features: bool
    fold: tuple[int | None, int | None]
    training: Indices
    test: Indices


@dataclass(frozen=True)
class Answer:
    """See `Answer` in the crate `steelyard-pipeline`."""

    scores: Floats
    ranking: Floats | None
    predicted: NDArray[np.uintp]
    assumed: list[float]
    correction: list[float]
    kept: int
    prototypes: int | None
    notices: list[str]

    @staticmethod
    def of(found: Scores, samples: list[Drawn]) -> "Answer":
        if not np.isfinite(found.scores).all():
            raise ValueError("the estimator gave a score that is NaN or infinite")
        return Answer(
            np.ascontiguousarray(found.scores.ravel()),
            found.ranking,
            found.predicted,
            assumed=np.mean([drawn.assumed for drawn in samples], axis=0).tolist(),
            correction=np.mean([drawn.correction for drawn in samples], axis=0).tolist(),
            kept=samples[0].kept,
            prototypes=samples[0].prototypes,
            notices=samples[0].notices,
        )


def _rows_and_columns(X: Any, rows: Indices, training: Indices, *, is_matrix: bool) -> Any:
    """A matrix is cut both ways, so that only training objects are columns."""
    return np.asarray(X)[np.ix_(rows, training)] if is_matrix else taken(X, rows)


def answer(recipe: Recipe, job: Job, X: Any, target: Target) -> Answer:
    def rows(part: Indices) -> Any:
        return _rows_and_columns(
            X, part, job.training, is_matrix=recipe.is_matrix or recipe.learner.is_pairwise
        )

    trained, samples = train(recipe, rows(job.training), target.of_rows(job.training))
    return Answer.of(trained.score(rows(job.test), recipe.options.threads), samples)


def _answer_or_failure(recipe: Recipe, job: Job, X: Any, target: Target) -> Answer | str:
    # An ordinary error fails this arm alone; Ctrl-C ends the study.
    try:
        return answer(recipe, job, X, target)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def run(
    jobs: list[Job], recipe_of: Callable[[Job], Recipe], X: Any, target: Target, n_jobs: int | None
) -> list[Answer | str]:
    """Each job's answer, or why there is none."""

    def call(job: Job) -> Any:
        recipe = recipe_of(job)
        if n_jobs not in (None, 1):
            # The processes have the cores between them.
            recipe = replace(recipe, options=replace(recipe.options, threads=1))
        return delayed(_answer_or_failure)(recipe, job, X, target)

    return list(Parallel(n_jobs=n_jobs)(map(call, jobs))) if jobs else []
