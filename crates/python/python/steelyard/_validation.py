"""The rows of a comparison, with the user's own splits or test rows."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, TimeSeriesSplit, check_cv

from ._frames import indexable, row_count, stacked
from ._input import Indices, floats
from ._labels import Target, as_labels, read_target, refuse_other_order, spelled_alike


@dataclass(frozen=True)
class Labelled:
    X: Any
    target: Target
    # How many of the last rows are only tested on.
    test_rows: int = 0
    # The training and test rows of each split, if the user chose them.
    splits: list[tuple[Indices, Indices]] = field(default_factory=list)

    def with_splits(self, cv: Any, y: Any, groups: Any) -> "Labelled":
        """The splits that scikit-learn's own functions would take from `cv`."""
        target = self.target
        if isinstance(cv, int) and groups is not None:
            cv = StratifiedGroupKFold(cv)
        if isinstance(cv, TimeSeriesSplit) and target.times is None:
            # Inner folds must then keep the order too.
            target = replace(target, times=floats(np.arange(row_count(self.X))))
        every = np.arange(row_count(self.X))
        try:
            splitter = check_cv(cv, y, classifier=True)
            splits = [
                (every[training], every[test])
                for training, test in splitter.split(self.X, y, groups)
            ]
        except (IndexError, TypeError) as error:
            raise ValueError(
                f"cv must be a number, a splitter, or pairs of rows ({error})"
            ) from None
        if not splits:
            raise ValueError("cv gives no splits; a generator can be used only once")
        times = target.times
        if times is not None and any(
            times[past].max(initial=0) > times[test].min(initial=np.inf) for past, test in splits
        ):
            raise ValueError(
                "cv trains on rows that are later than it tests on; leave out cv or time"
            )
        return replace(self, target=target, splits=splits)

    def with_test_rows(self, test: Any, y: Any, *, is_matrix: bool) -> "Labelled":
        """`test` is rows, their labels, and perhaps their weights."""
        if not isinstance(test, tuple | list) or len(test) not in (2, 3):
            raise ValueError("test must be (X_test, y_test), or (X_test, y_test, sample_weight)")
        refuse_other_order(test[0], y_test=test[1])
        new, known = indexable(test[0]), self.target
        count = row_count(new)
        labels = np.concatenate([as_labels(y, row_count(self.X)), as_labels(test[1], count)])
        labels = pd.Series(labels).replace(spelled_alike(labels)).to_numpy(labels.dtype)
        whole = read_target(
            labels, None if known.codes is not None else known.classes[known.positive]
        )
        if len(whole.classes) > len(known.classes):
            raise ValueError(
                f"y_test has classes that y lacks; y has {known.classes.tolist()[:10]}"
            )
        codes = None
        if known.codes is not None:
            # The codes stay those of the training rows.
            codes = np.array([known.names.index(name) for name in whole.names], np.uintp)[
                whole.each_code()
            ]

        weights = known.of_rows(np.zeros(count, np.intp)).with_columns(*test[2:]).weights
        groups, times = known.groups, known.times
        target = replace(
            known,
            is_positive=whole.is_positive if codes is None else codes == 0,
            codes=codes,
            weights=_joined_weights(known.weights, weights, row_count(self.X), count),
            groups=None
            if groups is None
            else np.concatenate([groups, groups.max() + np.arange(1, count + 1, dtype=np.uintp)]),
            times=None
            if times is None
            else np.concatenate([times, np.full(count, times.max() + 1)]),
        )
        return Labelled(
            _extended_matrix(self.X, new) if is_matrix else stacked(self.X, new), target, count
        )


def _joined_weights(first: Any, second: Any, rows: int, test_rows: int) -> Any:
    if first is None and second is None:
        return None
    return np.concatenate(
        [
            np.ones(rows) if first is None else first,
            np.ones(test_rows) if second is None else second,
        ]
    )


def _extended_matrix(training: Any, new: Any) -> Any:
    """A square with the test objects last. No model reads their columns, which are zeros."""
    known, rows = floats(training), floats(new)
    if rows.ndim != 2 or rows.shape[1] != len(known):
        raise ValueError(
            f"the test matrix needs a column for each of the {len(known)} training objects"
        )
    return np.pad(np.vstack([known, rows]), [(0, 0), (0, len(rows))])
