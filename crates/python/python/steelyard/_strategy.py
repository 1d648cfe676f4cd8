"""`sampling_strategy` in all its forms, put in the terms in which Rust resolves it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._labels import Target
from ._options import number

Strategy: TypeAlias = (
    float | str | Mapping[Any, int] | list[Any] | Callable[[Any], Mapping[Any, int]]
)
StrategyByCode: TypeAlias = float | str | dict[int, float] | list[int]

# These are imbalanced-learn's words, which its ensembles read.
OVER, UNDER, CLEAN = "over-sampling", "under-sampling", "clean-sampling"


@dataclass(frozen=True)
class Classes:
    """The classes that a sampler sees. A code is an index among `labels`, which are sorted."""

    labels: list[Any]
    codes: NDArray[np.uintp]
    # The positive class of two, if it counts as the minority whatever its size.
    positive: int | None

    @staticmethod
    def of(target: Target, *, keeps_positive: bool) -> "Classes":
        if target.is_pooled:
            return Classes(
                [target.classes.tolist()[target.positive], target.names[1]], target.each_code(), 0
            )
        indices = np.searchsorted(target.classes, target.labels_by_code()).astype(np.uintp)
        positive = target.positive if keeps_positive and target.codes is None else None
        return Classes(target.classes.tolist(), indices[target.each_code()], positive)

    @property
    def names(self) -> list[str]:
        return [repr(label) for label in self.labels]

    @property
    def sizes(self) -> list[int]:
        sizes: list[int] = np.bincount(self.codes.astype(np.intp)).tolist()
        return sizes

    @property
    def minority(self) -> int:
        return _native.minority(self)

    def code_of(self, label: Any) -> int:
        if label not in self.labels:
            raise ValueError(
                f"sampling_strategy names {label!r}, but the classes are {self.labels[:10]}"
            )
        return self.labels.index(label)


def by_code(strategy: Any, classes: Classes) -> StrategyByCode:
    if callable(strategy):
        strategy = strategy(np.array(classes.labels)[classes.codes])
    if isinstance(strategy, Mapping):
        return {
            classes.code_of(label): number("each count in sampling_strategy", rows)
            for label, rows in strategy.items()
        }
    if isinstance(strategy, list):
        return [classes.code_of(label) for label in strategy]
    return strategy if isinstance(strategy, str) else number("sampling_strategy", strategy)


def ratio_option(strategy: Any, kind: str, target: Target) -> str:
    """The same as the option of a method."""
    classes = Classes.of(target, keeps_positive=True)
    ratio = _native.ratio(by_code(strategy, classes), kind, classes)
    return "" if ratio is None else f":ratio={ratio}"
