"""Samplers that add rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import _native
from ._frames import as_floats
from ._input import Data, Indices, read_table
from ._labels import Target
from ._options import PRECOMPUTED, number, one_of
from ._output import NewRows, as_matrix
from ._parameters import parameter, with_parameters
from ._sampler import ByStrategy, Measuring, Result, Task
from ._strategy import OVER, ratio_option

_FELLOWS = (
    "The nearest rows of its class that a row may grow toward: a number, or a NearestNeighbors."
)


@dataclass(frozen=True)
class Request:
    """So many new rows of one class."""

    code: int
    count: int
    # How many classes got rows before it.
    turn: int


class _OverSampler(ByStrategy):
    _sampling_type = OVER

    def _added(
        self,
        task: Task,
        counts: dict[int, int],
        draw: Callable[[Request], tuple[Indices, NewRows | None]],
    ) -> Result:
        """Every row, and then those that `draw` gives for each class."""
        wanted = [(code, count) for code, count in counts.items() if count]
        if counts and not wanted and not isinstance(self.sampling_strategy, str | Mapping):
            task.notices.append("the classes already meet the ratio asked for, so none were added")
        drawn = [draw(Request(code, count, turn)) for turn, (code, count) in enumerate(wanted)]
        indices = np.concatenate([np.arange(len(task.classes.codes)), *(rows for rows, _ in drawn)])
        parts = [as_matrix(new, task.objects.data) for _, new in drawn if new is not None]
        if len(parts) < 2:
            return Result(indices, parts[0] if parts else None)
        return Result(
            indices, sparse.vstack(parts) if sparse.issparse(parts[0]) else np.vstack(parts)
        )


@with_parameters
class RandomOverSampler(_OverSampler):
    """Add copies of rows, drawn with replacement."""

    shrinkage: float | Mapping[Any, float] | None = parameter(
        "Adds normal noise to the copies: this multiple of Silverman's bandwidth, or a dict of one "
        "for each class.",
        default=None,
    )

    def _read(self, rows: Any) -> Data:
        if self.shrinkage is None:
            return super()._read(rows)
        data = read_table(rows.toarray() if sparse.issparse(rows) else rows)
        if data.levels:
            raise ValueError("When shrinkage is not None, X needs to contain only numerical data")
        return data

    def _with_room_for_new(self, rows: Any) -> Any:
        # Noise has fractions, and may leave the range of an integer type.
        return as_floats(rows)

    def _resample(self, task: Task) -> Result:
        counts = self._counts(task)
        self.shrinkage_ = factors = self._factors()

        def draw(request: Request) -> tuple[Indices, NewRows | None]:
            factor = None if factors is None else factors[task.classes.labels[request.code]]
            return _native.copies(task.objects, request, factor)

        return self._added(task, counts, draw)

    def _factors(self) -> dict[Any, float] | None:
        if self.shrinkage is None:
            return None
        given = self.shrinkage
        by_class = (
            given if isinstance(given, Mapping) else dict.fromkeys(self.sampling_strategy_, given)
        )
        if absent := [label for label in self.sampling_strategy_ if label not in by_class]:
            raise ValueError(
                f"`shrinkage` should contain a shrinkage factor for each class that grows: {absent}"
            )
        factors = {label: number("shrinkage", factor) for label, factor in by_class.items()}
        if not all(0 <= factor < np.inf for factor in factors.values()):
            raise ValueError(f"The shrinkage factor needs to be >= 0, and finite, not {given!r}")
        return factors

    def _spec(self, target: Target) -> str:
        if self.shrinkage is not None:
            return super()._spec(target)
        return "over" + ratio_option(self.sampling_strategy, OVER, target)


class _Synthesiser(_OverSampler, Measuring):
    """A category is the nearer parent's, and a column of integers is rounded."""

    def _name(self) -> str | None:
        """The method that does the same, if there is one."""
        raise NotImplementedError

    def _draw(self, task: Task, request: Request, k: int) -> tuple[Indices, NewRows, int, bool]:
        return _native.smote(task.objects, request, self._name() or "", k, 1)

    def _resample(self, task: Task) -> Result:
        if self._metric() == PRECOMPUTED:
            raise ValueError("synthetic rows need features, and a matrix has none; use copies")
        k, sizes = self._neighbours(self._search_parameter), task.classes.sizes

        def draw(request: Request) -> tuple[Indices, NewRows | None]:
            label = task.classes.labels[request.code]
            if sizes[request.code] < 2:
                raise ValueError(
                    f"synthetic rows need 2 rows of class {label!r}, which has 1; use copies"
                )
            origins, new, used, found_no_border = self._draw(task, request, k)
            if used < k:
                task.notices.append(
                    f"class {label!r} has too few rows for k = {k}; using k = {used}"
                )
            if found_no_border:
                task.notices.append(f"no row of class {label!r} is on the border, so all are used")
            return origins, new

        return self._added(task, self._counts(task), draw)

    def _spec(self, target: Target) -> str:
        if (name := self._name()) is None:
            return super()._spec(target)
        k = self._neighbours(self._search_parameter)
        return f"{name}:k={k}{ratio_option(self.sampling_strategy, OVER, target)}"


@with_parameters
class SMOTE(_Synthesiser):
    """Add rows on the segments between rows and their nearest fellows.

    A category is the nearer parent's, and a column of integers is rounded.
    """

    _search_parameter = "k_neighbors"

    k_neighbors: Any = parameter(_FELLOWS, default=5)

    def _name(self) -> str | None:
        return "smote"


@with_parameters
class BorderlineSMOTE(SMOTE):
    """SMOTE from the rows of whose nearest at least half, but not all, have other classes."""

    m_neighbors: Any = parameter(
        "The nearest rows that tell whether a row is on the border.", default=10
    )
    kind: str = parameter(
        '"borderline-1", or "borderline-2" to grow toward rows of other classes too, by up to half '
        "the way.",
        default="borderline-1",
    )

    def _name(self) -> str | None:
        is_usual = (self.kind, self.m_neighbors) == ("borderline-1", 10)
        return "borderline-smote" if is_usual else None

    def _draw(self, task: Task, request: Request, k: int) -> tuple[Indices, NewRows, int, bool]:
        kind = one_of("kind", self.kind, ["borderline-1", "borderline-2"])
        return _native.smote(task.objects, request, kind, k, self._neighbours("m_neighbors"))


@with_parameters
class ADASYN(_Synthesiser):
    """SMOTE from each row in proportion to the other classes among its nearest rows."""

    n_neighbors: Any = parameter(
        "The rows among which other classes are counted, and the fellows to grow toward.", default=5
    )

    def _name(self) -> str | None:
        return "adasyn"


@with_parameters
class SMOTENC(SMOTE):
    """SMOTE for numbers and categories.

    Two unequal categories are as far apart as the median standard deviation of the class's numbers.
    A new row's category is the commonest among the neighbours.
    """

    categorical_features: Any = parameter(
        'The columns of categories: their places, their names or a mask; or "auto" for those of a '
        "frame that are text or categorical. Text always counts as categories.",
        default="auto",
        kw_only=False,
    )
    categorical_encoder: Any = parameter("Not needed, and ignored.", default=None)

    def _name(self) -> str | None:
        return None

    def _read(self, rows: Any) -> Data:
        if self._metric() != "euclidean":
            raise ValueError("SMOTENC has a distance of its own; leave metric out")
        data = read_table(rows, self._places(rows))
        if len(data.levels) in (0, rows.shape[1]):
            raise ValueError(
                "SMOTENC needs columns both of numbers and of categories; name the latter in "
                "categorical_features, or use SMOTE"
            )
        self.categorical_features_ = np.array(sorted(data.levels))
        self.continuous_features_ = np.setdiff1d(
            np.arange(rows.shape[1]), self.categorical_features_
        )
        return data

    def _places(self, rows: Any) -> list[int]:
        given, places = self.categorical_features, pd.Series(range(rows.shape[1]))
        if isinstance(given, str) and given == "auto":
            dtypes = getattr(rows, "dtypes", [])
            return [
                place for place, one in enumerate(dtypes) if isinstance(one, pd.CategoricalDtype)
            ]
        try:
            chosen = np.atleast_1d(given)
            if chosen.dtype.kind in "biu":
                return list(places.iloc[chosen])
            return list(places.set_axis(rows.columns)[chosen])
        except (AttributeError, IndexError, KeyError, TypeError):
            raise ValueError(f"categorical_features={given!r} are not all columns of X") from None

    def _draw(self, task: Task, request: Request, k: int) -> tuple[Indices, NewRows, int, bool]:
        return _native.smote_nc(task.objects, request, k)
