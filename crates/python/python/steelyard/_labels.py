"""Whatever was given as ``y``, as classes. Two classes are found without sorting."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

_MOST_LISTED = 10


@dataclass(frozen=True)
class Target:
    is_positive: NDArray[np.bool_]
    # Of the positive class and of the other or, with `codes`, of each of `classes`.
    names: tuple[str, ...]
    # In sorted order, and in the type of the labels.
    classes: NDArray[Any]
    # The positive class's place among them.
    positive: int
    # Each row's place among the classes, if there are many and every one is its own.
    codes: NDArray[np.uintp] | None = None


def as_labels(y: Any, rows: int) -> NDArray[Any]:
    if y is None:
        raise ValueError("this requires y to be passed, but the target y is None")
    labels = np.asarray(y)
    if labels.ndim != 1:
        labels = column_or_1d(labels, warn=True)
    if len(labels) != rows:
        raise ValueError(f"expected {rows} labels, one for each row, but found {len(labels)}")
    if labels.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise ValueError("y contains NaN or infinity; drop the rows that have no label")
    if labels.dtype.kind in "OmM" and pd.isna(labels).any():
        raise ValueError("y contains NaN or None; drop the rows that have no label")
    return labels


def read_target(
    labels: NDArray[Any], pos_label: object, *, pool: bool = True, rarer: bool = True
) -> Target:
    """Finds the classes and the positive one.

    That is `pos_label`, or else the rarer of two; or the greater, in a tie or without `rarer`.
    Of more than two, each is its own unless `pos_label` is given; with `pool`, all the others then
    count as one.
    """
    if len(labels) == 0:
        raise ValueError("there are no rows")
    is_first = labels == labels[:1]
    other = int(is_first.argmin())
    if is_first[other]:
        raise ValueError(f"y has only one class, '{labels[0]}'; give rows of both classes")
    is_other = labels == labels[other : other + 1]
    firsts, others = np.count_nonzero(is_first), np.count_nonzero(is_other)
    if firsts + others < len(labels):
        return _many(labels, pos_label, pool)

    classes = _sorted(labels[[0, other]])
    masks, sizes = [is_first, is_other], [firsts, others]
    if classes[0] != labels[0]:
        masks, sizes = masks[::-1], sizes[::-1]
    if pos_label is None:
        positive = 0 if rarer and sizes[0] < sizes[1] else 1
    else:
        positive = _place(pos_label, classes)
    names = (str(classes[positive]), str(classes[1 - positive]))
    return Target(masks[positive], names, classes, positive)


def _many(labels: NDArray[Any], pos_label: object, pool: bool) -> Target:
    classes = _sorted(labels)
    if labels.dtype.kind == "f" and (classes % 1 != 0).any():
        raise ValueError("Unknown label type: continuous. y must hold classes, not measurements")
    if pos_label is None:
        codes = np.searchsorted(classes, labels).astype(np.uintp)
        return Target(codes == 0, tuple(str(one) for one in classes), classes, 0, codes)
    if not pool:
        raise ValueError(
            f"y has {len(classes)} classes, and pos_label names one of two; leave it out, or set "
            "that class against the rest, as by y == label"
        )
    positive = _place(pos_label, classes)
    names = (str(classes[positive]), f"not {classes[positive]}")
    return Target(labels == classes[positive : positive + 1], names, classes, positive)


def _sorted(labels: NDArray[Any]) -> NDArray[Any]:
    try:
        return np.unique(labels)
    except TypeError:
        raise ValueError("Unknown label type: y must be all numbers or all strings") from None


def _place(pos_label: object, classes: NDArray[Any]) -> int:
    listed: list[object] = classes.tolist()
    if np.ndim(np.asarray(pos_label, dtype=object)) > 0 or pos_label not in listed:
        raise ValueError(f"pos_label={pos_label!r} is none of the classes {listed[:_MOST_LISTED]}")
    return listed.index(pos_label)
