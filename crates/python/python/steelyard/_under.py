"""Samplers that keep a given number of rows."""

from typing import Any

import numpy as np

from . import _native
from ._input import Indices
from ._labels import Target
from ._options import one_of, truth
from ._parameters import Repeatable, Threaded, parameter, with_parameters
from ._sampler import ByStrategy, Measuring, Result, Task
from ._strategy import UNDER, ratio_option


def with_other_classes(task: Task, changed: list[int], kept: Indices) -> Indices:
    """The rows `kept` of the `changed` classes, and all those of the others, in order."""
    others = np.flatnonzero(~np.isin(task.classes.codes, changed))
    return np.sort(np.concatenate([others, kept]))


@with_parameters
class RandomUnderSampler(ByStrategy):
    """Keep rows drawn at random."""

    _sampling_type = UNDER
    _keeps_index = True

    replacement: bool = parameter("Whether a row may be drawn more than once.", default=False)

    def _resample(self, task: Task) -> Result:
        counts, replacement = self._counts(task), truth("replacement", self.replacement)
        kept = _native.at_random(task.objects, list(counts.items()), replacement)
        return Result(with_other_classes(task, list(counts), kept))

    def _spec(self, target: Target) -> str:
        if self.replacement:
            return super()._spec(target)
        return "under" + ratio_option(self.sampling_strategy, UNDER, target)


@with_parameters
class NearMiss(Repeatable, Threaded, ByStrategy, Measuring):
    """Keep rows by their mean distance to some rows of the minority."""

    _sampling_type = UNDER

    version: int = parameter(
        "1 keeps the rows that are nearest to their nearest of the minority, and 2 those nearest "
        "to their farthest. 3 takes the nearest to each row of the minority, and keeps the "
        "farthest of those.",
        default=1,
    )
    n_neighbors: Any = parameter("The minority's rows that the mean is over.", default=3)
    n_neighbors_ver3: Any = parameter(
        "The rows that version 3 takes for each of the minority's.", default=3
    )

    def _resample(self, task: Task) -> Result:
        counts, sizes = self._counts(task), task.classes.sizes
        version = one_of("version", self.version, [1, 2, 3])
        k, each = (
            self._neighbours(name, counts_itself=False)
            for name in ["n_neighbors", "n_neighbors_ver3"]
        )
        kept = _native.near_misses(
            task.objects, list(counts.items()), task.classes.minority, version, k, each
        )
        if len(kept) < sum(min(rows, sizes[code]) for code, rows in counts.items()):
            task.notices.append(
                "version 3 found fewer rows than were asked for; raise n_neighbors_ver3"
            )
        return Result(with_other_classes(task, list(counts), kept))

    def _spec(self, target: Target) -> str:
        if self.version != 1:
            return super()._spec(target)
        k = self._neighbours("n_neighbors", counts_itself=False)
        return f"nearmiss:k={k}{ratio_option(self.sampling_strategy, UNDER, target)}"
