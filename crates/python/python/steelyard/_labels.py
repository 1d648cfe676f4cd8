"""Whatever was given as ``y``, as classes. Two classes are found without sorting."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

from . import _native
from ._input import Floats, Indices, floats

# A class with a greater share may be the rarer one only by a sampler's doing.
CLEARLY_RARE = 1 / 3
_MOST_LISTED = 10
_RENUMBERING = (
    "cross_val_predict renumbers the labels as 0 and 1 before it fits; under it, leave pos_label "
    "out, which takes the rarer class, or give y == label"
)


@dataclass(frozen=True)
class Target:
    """The rows' classes, and whatever else is known of each row. Rust knows a class by its code."""

    is_positive: NDArray[np.bool_]
    # By code: the positive class and the other or, with `codes`, every class from the rarest.
    names: tuple[str, ...]
    # In sorted order, and in the type of the labels.
    classes: NDArray[Any]
    # The positive class's place among them.
    positive: int
    # Each row's code, if there are many classes and every one is its own.
    codes: NDArray[np.uintp] | None = None
    weights: Floats | None = None
    groups: NDArray[np.uintp] | None = None
    times: Floats | None = None
    # The least time between training rows and test rows, such as "30d".
    gap: str | None = None

    @property
    def is_pooled(self) -> bool:
        """Whether several classes count as the negative one."""
        return len(self.classes) > len(self.names)

    def labels_by_code(self) -> NDArray[Any]:
        """Pooled classes have no label, so they are 0 and the positive one is 1."""
        if self.is_pooled:
            return np.array([1, 0])
        spelled = [str(one) for one in self.classes]
        return self.classes[[spelled.index(name) for name in self.names]]

    def each_code(self) -> NDArray[np.uintp]:
        return (~self.is_positive).astype(np.uintp) if self.codes is None else self.codes

    def of_rows(self, rows: Indices) -> "Target":
        by_row = ["is_positive", "codes", "weights", "groups", "times"]
        known = {name: getattr(self, name) for name in by_row if getattr(self, name) is not None}
        return replace(self, **{name: values[rows] for name, values in known.items()})

    def with_columns(self, weights: Any = None, groups: Any = None, times: Any = None) -> "Target":
        """Adds what the user gave as `sample_weight`, `groups` and `time`."""
        rows = len(self.is_positive)
        return replace(
            self,
            weights=None if weights is None else _weights(_column("sample_weight", weights, rows)),
            groups=None if groups is None else _numbered(_column("groups", groups, rows)),
            times=None if times is None else _times(_column("time", times, rows)),
        )


def _column(name: str, given: Any, rows: int) -> NDArray[Any]:
    values = np.asarray(given)
    if values.shape != (rows,) or pd.isna(values).any():
        raise ValueError(f"{name} must be one value for each of the {rows} rows, with none missing")
    return values


def _weights(values: NDArray[Any]) -> Floats:
    weights = floats(values)
    if not weights.any():
        raise ValueError("every sample_weight is zero; give some rows of each class a weight")
    return weights


def _numbered(values: NDArray[Any]) -> NDArray[np.uintp]:
    try:
        numbers: NDArray[np.uintp] = pd.factorize(values)[0].astype(np.uintp)
    except TypeError as error:
        raise ValueError(f"groups must be numbers or strings ({error})") from None
    return numbers


def _times(values: NDArray[Any]) -> Floats:
    if values.dtype.kind in "US" or pd.api.types.infer_dtype(values) == "string":
        raise ValueError("time must be numbers or dates; convert text with pandas.to_datetime")
    try:
        kind = pd.api.types.infer_dtype(values)
        if kind in ("date", "datetime", "datetime64"):
            since = pd.to_datetime(values, utc=True) - pd.Timestamp(0, tz="UTC")
            return floats(np.asarray(since / pd.Timedelta(days=1)))
        if kind in ("integer", "floating", "mixed-integer-float"):
            return floats(values)
        # Of periods and the like, only the order counts.
        return floats(np.unique(values, return_inverse=True)[1])
    except TypeError as error:
        raise ValueError(f"time must be numbers or dates ({error})") from None


def refuse_other_order(X: Any, **columns: Any) -> None:
    """pandas would pair such rows by their index, and scikit-learn by position."""
    for name, column in columns.items():
        if not all(isinstance(one, pd.DataFrame | pd.Series) for one in (X, column)):
            continue
        ours, theirs = X.index, column.index
        if len(ours) == len(theirs) and not ours.equals(theirs) and ours.isin(theirs).all():
            raise ValueError(
                f"the index of {name} has the rows of X in another order; give {name}.loc[X.index] "
                f"to pair them by index, or {name}.to_numpy() to pair them by position"
            )


def refuse_unclear_positive(target: Target, pos_label: object) -> None:
    """Where the rows and their weights disagree on which of two classes is the rarer."""
    if pos_label is not None or target.weights is None or target.codes is not None:
        return
    if _native.is_commoner_by_weight(np.ascontiguousarray(target.is_positive), target.weights):
        raise ValueError(
            f"class {target.names[0]!r} has no more rows than {target.names[1]!r}, but more "
            "weight; name the positive class with pos_label"
        )


def spelled_alike(labels: NDArray[Any]) -> dict[Any, Any]:
    """The usual spelling of each label that differs from it only in case or outer spaces."""
    if pd.api.types.infer_dtype(labels) != "string":
        return {}
    counts = pd.Series(labels).value_counts()
    spellings: list[str] = [str(one) for one in counts.index]
    usual = _native.usual_spellings(spellings, counts.tolist())
    return {
        own: spellings[to] for own, to in zip(spellings, usual, strict=True) if own != spellings[to]
    }


def warn_of_positive_class(target: Target, pos_label: object, *, has_aim: bool) -> None:
    """Where the positive class may not be the one that the user has in mind."""
    share = target.is_positive.mean()
    are_renumbered = target.classes.dtype.kind == "i" and target.classes.tolist() == [0, 1]
    if pos_label is not None and are_renumbered and share > 1 - CLEARLY_RARE:
        warnings.warn(
            f"pos_label={pos_label!r} is the commoner class. {_RENUMBERING}", stacklevel=3
        )
    if pos_label is None and has_aim and target.codes is None and share > CLEARLY_RARE:
        warnings.warn(
            f"neither class is rare, as after a sampler, and {target.names[0]!r} is taken as the "
            "positive one, of which aim, cost and any prior speak; name it with pos_label",
            stacklevel=3,
        )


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
        places = np.searchsorted(classes, labels)
        _, first_rows, sizes = np.unique(places, return_index=True, return_counts=True)
        # No result then depends on the classes' names, not even a random one.
        rarest_first = np.lexsort([first_rows, sizes])
        codes = np.argsort(rarest_first).astype(np.uintp)[places]
        names = tuple(str(one) for one in classes[rarest_first])
        return Target(codes == 0, names, classes, int(rarest_first[0]), codes)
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
        cause = f"pos_label={pos_label!r} is none of the classes {listed[:_MOST_LISTED]}"
        raise ValueError(f"{cause}. {_RENUMBERING}" if listed == [0, 1] else cause)
    return listed.index(pos_label)
