"""`sampling_strategy` in all its forms, as a number for each class that is to change."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._labels import Target
from ._options import number

Strategy: TypeAlias = (
    float | str | Mapping[Any, int] | list[Any] | Callable[[Any], Mapping[Any, int]]
)

# These are imbalanced-learn's words, which its ensembles read.
OVER, UNDER, CLEAN = "over-sampling", "under-sampling", "clean-sampling"
_GREATEST_RATIO = 10


@dataclass(frozen=True)
class Classes:
    """The classes that a sampler sees. A code is a place among `labels`, which are sorted."""

    labels: list[Any]
    codes: NDArray[np.uintp]
    # The positive class of two, if the user named it or a tie must go as it does in `Target`.
    positive: int | None

    @staticmethod
    def of(target: Target, *, keeps_positive: bool) -> "Classes":
        if target.is_pooled:
            return Classes(
                [target.classes.tolist()[target.positive], target.names[1]], target.each_code(), 0
            )
        places = np.searchsorted(target.classes, target.labels_by_code()).astype(np.uintp)
        positive = target.positive if keeps_positive and target.codes is None else None
        return Classes(target.classes.tolist(), places[target.each_code()], positive)

    @property
    def sizes(self) -> dict[int, int]:
        """Of the classes that have rows."""
        counts = np.bincount(self.codes.astype(np.intp)).tolist()
        return {code: size for code, size in enumerate(counts) if size}

    @property
    def minority(self) -> int:
        sizes = self.sizes
        return min(sizes, key=sizes.__getitem__) if self.positive is None else self.positive

    @property
    def majority(self) -> int:
        sizes = self.sizes
        return max(sizes, key=sizes.__getitem__) if self.positive is None else 1 - self.positive

    def code_of(self, label: Any) -> int:
        if label not in self.labels:
            raise ValueError(
                f"sampling_strategy names {label!r}, but the classes are {self.labels[:10]}"
            )
        return self.labels.index(label)


def resolve(strategy: Any, kind: str, classes: Classes) -> dict[int, int]:
    """By code, the rows to add or to keep. Of a class to be cleaned, the number means nothing."""
    if callable(strategy):
        strategy = strategy(np.array(classes.labels)[classes.codes])
    sizes = classes.sizes
    reference = sizes[classes.majority if kind == OVER else classes.minority]
    if isinstance(strategy, str):
        wanted = dict.fromkeys(_named(strategy, kind, classes), reference)
    elif kind == CLEAN and isinstance(strategy, list):
        wanted = {classes.code_of(label): reference for label in strategy}
    elif kind == CLEAN:
        raise ValueError(
            f"to clean, sampling_strategy is a name or a list of classes, not {strategy!r}"
        )
    elif isinstance(strategy, Mapping):
        wanted = {classes.code_of(label): _whole(rows) for label, rows in strategy.items()}
        _check_possible(strategy, wanted, kind, classes)
    else:
        ratio = number("sampling_strategy", strategy)
        if not 0 < ratio <= _GREATEST_RATIO:
            raise ValueError(
                f"sampling_strategy is {ratio}; a ratio is above 0, up to {_GREATEST_RATIO}"
            )
        rows = reference * ratio if kind == OVER else min(reference / ratio, len(classes.codes))
        wanted = dict.fromkeys(_named("auto", kind, classes), max(_whole(rows), 1))
    if kind == OVER:
        return {code: max(wanted[code] - sizes[code], 0) for code in sorted(wanted)}
    return dict(sorted(wanted.items()))


def _named(name: str, kind: str, classes: Classes) -> list[int]:
    minority, majority, every = classes.minority, classes.majority, list(classes.sizes)
    by_name = {
        "all": every,
        "not minority": [code for code in every if code != minority],
        "not majority": [code for code in every if code != majority],
        **({"minority": [minority]} if kind == OVER else {"majority": [majority]}),
    }
    by_name["auto"] = by_name["not majority" if kind == OVER else "not minority"]
    if name not in by_name:
        raise ValueError(
            f"sampling_strategy as a name must be one of {list(by_name)}, not {name!r}"
        )
    return by_name[name]


def _whole(rows: Any) -> int:
    """Halves round up, as they do in the methods."""
    value = number("each count in sampling_strategy", rows)
    if not 0 <= value < 2**53:
        raise ValueError(
            f"each count in sampling_strategy must be 0 or more, and finite, not {rows}"
        )
    return math.floor(value + 0.5)


def _check_possible(strategy: Any, wanted: dict[int, int], kind: str, classes: Classes) -> None:
    sizes = classes.sizes
    for code, rows in wanted.items():
        if rows < sizes[code] if kind == OVER else rows > sizes[code]:
            raise ValueError(
                f"sampling_strategy={strategy!r} cannot be met: this sampler only "
                f"{'adds to' if kind == OVER else 'removes from'} the {sizes[code]} rows of "
                f"{classes.labels[code]!r}"
            )


def ratio_option(strategy: Any, kind: str, target: Target) -> str:
    """The same as the option of a method, which changes only the classes that "auto" does."""
    classes = Classes.of(target, keeps_positive=True)
    counts, sizes = resolve(strategy, kind, classes), classes.sizes
    after = sizes | {
        code: sizes[code] + rows if kind == OVER else rows for code, rows in counts.items()
    }
    if not isinstance(strategy, str | Mapping) and not callable(strategy):
        return f":ratio={float(strategy)}"
    if counts == resolve("auto", kind, classes) or (
        isinstance(strategy, str) and len(set(after.values())) == 1
    ):
        return ""
    fixed = classes.majority if kind == OVER else classes.minority
    if len(sizes) > 2 or after[fixed] != sizes[fixed] or 0 in after.values():
        raise ValueError(
            f"inside a classifier, sampling_strategy must be a ratio, not {strategy!r}"
        )
    return f":ratio={after[classes.minority] / after[classes.majority]}"
