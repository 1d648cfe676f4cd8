"""One fit of an outside estimator, or after an outside sampler. It may run in another process."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone

from . import _native
from ._classifier import OwnClassifier
from ._frames import indexable, taken
from ._input import Data, Floats, Indices, as_rows, floats, read_table, read_training, withheld
from ._labels import Target
from ._learner import Learner, Step, steps_of, weight_argument
from ._options import Options
from ._output import NewRows, as_matrix, extended
from ._scoring import Scores, averaged, score
from ._strategy import OVER


@dataclass(frozen=True)
class Recipe:
    learner: Learner
    step: Step
    # Whether the method measures distances, or may.
    reads_features: bool
    options: Options
    is_matrix: bool
    # The split and the inner fold, from which the seeds follow.
    fold: tuple[int | None, int | None]


@dataclass(frozen=True)
class Drawn:
    """The rows that a method gives. See `Drawn` in the crate `steelyard-pipeline`."""

    rows: Indices
    new: NewRows | None
    synthetic: int
    weights: Floats | None
    # The rows as numbers, and how new rows get theirs.
    encoded: tuple[Floats, str] | None
    seed: int
    assumed: list[float]
    correction: list[float]
    kept: int
    prototypes: int | None
    notices: list[str]


# A pickled Rebalanced names `Member` and `Trained`, so they must stay in this module.
@dataclass(frozen=True)
class Member:
    """A fitted estimator, and how it is shown new rows if it was fitted on encoded ones."""

    estimator: Any
    representer: str | None = None
    categorical: list[int] = field(default_factory=list)
    is_matrix: bool = False
    # The training objects that an estimator of a kernel was fitted on.
    columns: Indices | None = None

    def shown(self, X: Any, threads: int) -> Any:
        if self.columns is not None:
            return np.asarray(X)[:, self.columns]
        if self.representer is None:
            return X
        rows = as_rows(X)
        data = (
            Data(floats(rows), is_matrix=True)
            if self.is_matrix
            else read_table(rows, self.categorical)
        )
        return _native.represent(self.representer, data, threads).reshape(rows.shape[0], -1)


@dataclass(frozen=True)
class Trained:
    # One, or one for each fit of a bag.
    members: list[Member]
    # The classes' labels, by code.
    labels: NDArray[Any]

    def score(self, X: Any, threads: int) -> Scores:
        return averaged(
            [score(one.estimator, one.shown(X, threads), self.labels) for one in self.members]
        )


def train(recipe: Recipe, X: Any, target: Target) -> tuple[Trained, list[Drawn]]:
    """Fits on the rows `X`, which are all training rows."""
    recipe = replace(recipe, learner=_told_of_positive(recipe.learner, target))
    if recipe.learner.is_encoded:
        way = _train_encoded
    else:
        way = _train_after_transformers if recipe.reads_features else _train_on_own_rows
    trained, samples = way(recipe, X, target, target.labels_by_code())
    adds_rows = getattr(recipe.step.sampler, "_sampling_type", None) == OVER
    if hasattr(steps_of(recipe.learner.estimator)[-1], "cv") and (
        adds_rows or len(samples[0].rows) > samples[0].kept
    ):
        samples[0].notices.append(
            f"{recipe.step.name} adds rows before {recipe.learner.name} makes its own folds, which "
            "then test on relatives of their training rows; put the sampler inside it"
        )
    return trained, samples


def _told_of_positive(learner: Learner, target: Target) -> Learner:
    """One of our own classifiers cannot tell the rare class once the rows are rebalanced."""
    last = steps_of(learner.estimator)[-1]
    if (
        not isinstance(last, OwnClassifier)
        or last.pos_label is not None
        or target.codes is not None
    ):
        return learner
    estimator = clone(learner.estimator)
    steps_of(estimator)[-1].set_params(pos_label=target.labels_by_code().tolist()[0])
    return replace(learner, estimator=estimator)


def _train_on_own_rows(
    recipe: Recipe, X: Any, target: Target, labels: NDArray[Any]
) -> tuple[Trained, list[Drawn]]:
    """A method that ignores the features acts before a whole Pipeline."""
    y, members = labels[target.each_code()], []
    samples = _draw(recipe, withheld(), target)
    for drawn in samples:
        rows, columns = X, None
        if not np.array_equal(drawn.rows, np.arange(len(y))):
            rows = taken(X, drawn.rows)
            if recipe.learner.is_pairwise:
                rows, columns = np.asarray(rows)[:, drawn.rows], drawn.rows
        model = _seeded(recipe.learner.estimator, drawn.seed)
        members.append(Member(_fit(model, rows, y[drawn.rows], drawn.weights), columns=columns))
    return Trained(members, labels), samples


def _train_encoded(
    recipe: Recipe, X: Any, target: Target, labels: NDArray[Any]
) -> tuple[Trained, list[Drawn]]:
    data, members = read_training(as_rows(X), is_matrix=recipe.is_matrix), []
    samples = _draw(recipe, data, target)
    for place, drawn in enumerate(samples):
        assert drawn.encoded is not None
        numbers, representer = drawn.encoded
        rows, y = numbers.reshape(len(drawn.rows), -1), labels[target.each_code()[drawn.rows]]
        if recipe.step.is_sampler:
            rows, y, samples[place] = _sampled(recipe.step.sampler, rows, y, drawn, labels)
        model = _fit(_seeded(recipe.learner.estimator, drawn.seed), rows, y, samples[place].weights)
        members.append(Member(model, representer, list(data.levels), data.is_matrix))
    return Trained(members, labels), samples


def _train_after_transformers(
    recipe: Recipe, X: Any, target: Target, labels: NDArray[Any]
) -> tuple[Trained, list[Drawn]]:
    """The method acts on what a Pipeline's last step is given."""
    if recipe.learner.is_pairwise:
        raise ValueError("a precomputed kernel has no features; use weight, over or under")
    y = labels[target.each_code()]
    plain = _draw(replace(recipe, step=Step("none")), withheld(), target)[0]
    fitted = _seeded(recipe.learner.estimator, plain.seed)
    *transformers, _ = steps_of(fitted)
    for step in transformers:
        if hasattr(step, "fit_resample"):
            raise ValueError("this Pipeline has a sampler already; compare it under none or tuned")
        X = indexable(
            step.fit_transform(X, y)
            if hasattr(step, "fit_transform")
            else step.fit(X, y).transform(X)
        )
    if transformers:
        # Scaling is then the Pipeline's business.
        recipe = replace(recipe, options=replace(recipe.options, scale="none"))
    if getattr(X, "dtype", np.dtype(float)).kind in "biu" and (
        sparse.issparse(X) or isinstance(X, np.ndarray)
    ):
        # Synthetic rows would otherwise be rounded.
        X = X.astype(np.float64)

    if recipe.step.is_sampler:
        rows, y, drawn = _sampled(
            recipe.step.sampler, taken(X, plain.rows), y[plain.rows], plain, labels
        )
        _fit(steps_of(fitted)[-1], rows, y, drawn.weights)
        return Trained([Member(fitted)], labels), [drawn]
    data, members = read_table(as_rows(X)), []
    samples = _draw(recipe, data, target)
    for drawn in samples:
        rows = taken(X, drawn.rows[: len(drawn.rows) - drawn.synthetic])
        if drawn.new is not None:
            rows = extended(rows, X, data, as_matrix(drawn.new, data))
        last = _seeded(steps_of(recipe.learner.estimator)[-1], drawn.seed)
        members.append(Member(_ending_in(fitted, _fit(last, rows, y[drawn.rows], drawn.weights))))
    return Trained(members, labels), samples


def _draw(recipe: Recipe, data: Data, target: Target) -> list[Drawn]:
    spec = "none" if recipe.step.is_sampler else recipe.step.name
    form = (recipe.learner.takes_weights, recipe.learner.is_encoded)
    return [
        Drawn(**one) for one in _native.draw(data, target, spec, recipe.options, recipe.fold, form)
    ]


def _sampled(
    sampler: Any, rows: Any, y: Any, drawn: Drawn, labels: NDArray[Any]
) -> tuple[Any, Any, Drawn]:
    """Applies an outside sampler to the rows that were `drawn`."""
    sampler, before = _seeded(sampler, drawn.seed), len(y)
    rows, y = sampler.fit_resample(rows, y)
    indices, weights = getattr(sampler, "sample_indices_", None), None
    if drawn.weights is not None:
        if indices is None:
            raise ValueError("this sampler has no sample_indices_, so its rows can have no weights")
        weights = drawn.weights[indices]
    totals = np.array(
        [
            np.sum((np.asarray(y) == label) * (1.0 if weights is None else weights))
            for label in labels
        ]
    )
    if np.count_nonzero(totals) < 2:
        raise ValueError("the sampler left rows of one class only")
    logs = np.log(np.where(totals > 0, totals, totals.mean()) / totals.sum())
    assumed = logs.tolist() if len(labels) > 2 else [logs[0] - logs[1]]
    kept = min(len(y), before) if indices is None else len(np.unique(indices))
    return rows, y, replace(drawn, weights=weights, assumed=assumed, kept=kept)


def _seeded(estimator: Any, seed: int) -> Any:
    """A clone, in which every `random_state` that was None is `seed`."""
    copy = clone(estimator)
    unseeded = [
        name
        for name, value in copy.get_params().items()
        if value is None and name.rpartition("__")[2] == "random_state"
    ]
    if unseeded:
        copy.set_params(**dict.fromkeys(unseeded, seed))
    return copy


def _fit(model: Any, rows: Any, y: Any, weights: Floats | None) -> Any:
    argument = weight_argument(model)
    if weights is None or argument is None:
        model.fit(rows, y)
        return model
    # The argument names the step that takes the weights, which routing does not allow.
    with config_context(enable_metadata_routing=False):
        model.fit(rows, y, **{argument: weights})
    return model


def _ending_in(pipeline: Any, last: Any) -> Any:
    """A Pipeline with the same fitted transformers, and another last step."""
    if not hasattr(pipeline, "steps"):
        return last
    *earlier, (name, old) = pipeline.steps
    return type(pipeline)([*earlier, (name, _ending_in(old, last))])
