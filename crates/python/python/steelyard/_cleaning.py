"""Samplers that remove the rows that their neighbours disagree with, or that add nothing."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from . import _native
from ._input import Indices
from ._labels import Target
from ._options import count, number, one_of, truth
from ._parameters import Repeatable, Threaded, parameter, with_parameters
from ._sampler import ByStrategy, Measuring, Result, Task
from ._strategy import CLEAN, by_code
from ._under import with_other_classes

_VOTERS = "The neighbours that vote: a number, or a NearestNeighbors."


@dataclass(frozen=True)
class Repeated:
    """Editing by `k` neighbours until no row goes, in at `most` so many rounds."""

    k: int
    most: int


@dataclass(frozen=True)
class Growing:
    """Editing by one neighbour, then by two, and so on."""

    up_to: int
    may_shrink: bool


@with_parameters
class _Cleaner(Threaded, ByStrategy, Measuring):
    """A sampler whose rule, and not the strategy, says how many rows go."""

    _sampling_type = CLEAN

    def _is_one_sided(self) -> bool:
        return self.sampling_strategy in ("auto", "not minority")


def _all_rows(task: Task) -> Indices:
    return np.arange(len(task.classes.codes))


def _by_class(task: Task, rows: Indices) -> Result:
    """imbalanced-learn gives the rows of these samplers class by class."""
    return Result(rows[np.argsort(task.classes.codes[rows], kind="stable")])


@with_parameters
class TomekLinks(Repeatable, _Cleaner):
    """Remove each row that is the nearest neighbour of its own nearest, a row of another class."""

    def _resample(self, task: Task) -> Result:
        cleaned, ends = list(self._counts(task)), _native.linked(task.objects)
        return Result(np.delete(_all_rows(task), ends[np.isin(task.classes.codes[ends], cleaned)]))

    def _spec(self, target: Target) -> str:
        return "tomek" if self._is_one_sided() else super()._spec(target)


@with_parameters
class NeighbourhoodCleaningRule(Repeatable, _Cleaner):
    """Remove rows that are outvoted, and those that outvote a row of the minority."""

    n_neighbors: Any = parameter(_VOTERS, default=3)
    threshold_cleaning: float = parameter(
        "Only a class of more than this multiple of the minority's size loses rows for outvoting.",
        default=0.5,
    )
    edited_nearest_neighbours: Any = parameter(
        "An EditedNearestNeighbours that does the first part in place of the vote.", default=None
    )

    def _resample(self, task: Task) -> Result:
        k = self._neighbours("n_neighbors")
        classes = task.classes
        cleaned = list(self._counts(task))
        threshold = number("threshold_cleaning", self.threshold_cleaning)
        large = _native.larger_classes(classes, threshold, cleaned)
        self.classes_to_clean_ = [classes.labels[code] for code in large]
        outvoters = _native.outvoters(task.objects, classes.minority, k)
        blamed = outvoters[np.isin(classes.codes[outvoters], large)]
        return Result(np.setdiff1d(self._edited(task, cleaned, k), blamed))

    def _edited(self, task: Task, cleaned: list[int], k: int) -> Indices:
        editor, rows = self.edited_nearest_neighbours, _all_rows(task)
        if editor is None:
            return np.delete(rows, _native.misfits(task.objects, cleaned, k))
        if not isinstance(editor, EditedNearestNeighbours):
            raise ValueError(f"edited_nearest_neighbours must be Steelyard's own, not {editor!r}")
        edited: Indices = clone(editor)._resample(task).indices
        return edited

    def _spec(self, target: Target) -> str:
        is_usual = self.edited_nearest_neighbours is None and self.threshold_cleaning < 1
        if not (is_usual and self._is_one_sided()):
            return super()._spec(target)
        return f"ncr:k={self._neighbours('n_neighbors')}"


@with_parameters
class EditedNearestNeighbours(Repeatable, _Cleaner):
    """Remove each row that its nearest neighbours disagree with."""

    n_neighbors: Any = parameter(_VOTERS, default=3)
    kind_sel: str = parameter(
        'Whether a row stays only if "all" of them have its class, or if their "mode" does.',
        default="all",
    )

    def _resample(self, task: Task) -> Result:
        self._counts(task)
        strategy = by_code(self.sampling_strategy, task.classes)
        is_unanimous = one_of("kind_sel", self.kind_sel, ["all", "mode"]) == "all"
        rows, self.n_iter_ = _native.edited(
            task.objects, task.classes, strategy, is_unanimous, self._rounds()
        )
        return _by_class(task, rows)

    def _rounds(self) -> Repeated | Growing:
        return Repeated(self._neighbours("n_neighbors"), most=1)


@with_parameters
class RepeatedEditedNearestNeighbours(EditedNearestNeighbours):
    """Edit again and again, until no row goes or a class becomes smaller than the minority."""

    max_iter: int = parameter("The most rounds.", default=100)

    def _rounds(self) -> Repeated:
        return Repeated(self._neighbours("n_neighbors"), count("max_iter", self.max_iter))


@with_parameters
class AllKNN(EditedNearestNeighbours):
    """Edit with one neighbour, then with two, and so on up to `n_neighbors`."""

    allow_minority: bool = parameter(
        "Whether to go on once a class has become smaller than the minority.", default=False
    )

    def _rounds(self) -> Growing:
        may_shrink = truth("allow_minority", self.allow_minority)
        return Growing(self._neighbours("n_neighbors"), may_shrink)


@with_parameters
class CondensedNearestNeighbour(_Cleaner):
    """Keep the minority, and each other row that the rows kept before it would misclassify.

    It makes one pass in the rows' order. `HartCondensing` goes on until every row is right.
    """

    n_neighbors: Any = parameter("The neighbours that classify; by default 1.", default=None)
    n_seeds_S: int = parameter(
        "The random rows of each class that are kept at the start.", default=1
    )

    def _resample(self, task: Task) -> Result:
        minority = task.classes.minority
        condensed = [code for code in self._counts(task) if code != minority]
        k = 1 if self.n_neighbors is None else self._neighbours("n_neighbors", counts_itself=False)
        kept = _native.condensed(
            task.objects, condensed, minority, k, count("n_seeds_S", self.n_seeds_S)
        )
        return _by_class(task, with_other_classes(task, condensed, kept))
