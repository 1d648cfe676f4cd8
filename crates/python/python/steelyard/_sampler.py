"""What all samplers share."""

import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.utils.validation import validate_data

from . import _native
from ._input import Data, as_rows, read_training
from ._labels import Target, as_labels, read_target
from ._options import PRECOMPUTED, RandomState, number, options
from ._output import extended, like, taken

Strategy: TypeAlias = float | str | Mapping[Any, int]
_Self = TypeVar("_Self", bound="Sampler")


class Sampler(OneToOneFeatureMixin, BaseEstimator):  # type: ignore[misc]
    """A method that changes the training rows, with imbalanced-learn's interface."""

    # This is how imbalanced-learn knows a sampler that is not its own.
    _estimator_type = "sampler"
    # A sampler that never reads the features takes any that can be indexed.
    _is_blind: ClassVar[bool] = False

    metric: str = "euclidean"
    n_jobs: int | None = None
    pos_label: object
    random_state: RandomState
    sample_indices_: NDArray[np.intp]

    def _spec(self, target: Target) -> str:
        """The method in the command line's vocabulary."""
        raise NotImplementedError

    def fit(self: _Self, X: Any, y: Any) -> _Self:
        """Find `sample_indices_`, and return the sampler in place of the rows."""
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return the rows that stay, in their order, and then any new ones, with their labels.

        Afterwards `sample_indices_` holds the row of `X` that each of them is, or grew from.
        """
        rows = X if self._is_blind and issparse(X) else as_rows(X)
        validate_data(self, rows, skip_check_array=True)
        labels = as_labels(y, rows.shape[0])
        target = read_target(labels, self.pos_label)
        is_matrix = self.metric == PRECOMPUTED
        if self._is_blind:
            data = Data(np.zeros((len(labels), 1)))
        else:
            data = read_training(rows, is_matrix=is_matrix)
        settings = options(
            scale=None,
            metric=self.metric,
            space="direct" if is_matrix else None,
            random_state=self.random_state,
            n_jobs=self.n_jobs,
        )
        indices, new, notices = _native.resample(data, target, self._spec(target), settings)
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        self.sample_indices_ = indices
        if new.size == 0:
            return taken(X, rows, indices), taken(y, labels, indices)
        grown = extended(rows, data, new.reshape(-1, rows.shape[1]))
        return like(X, grown), taken(y, labels, indices, renumber=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "sampler"
        tags.target_tags.required = True
        tags.input_tags.pairwise = self.metric == PRECOMPUTED
        tags.input_tags.allow_nan = self.metric != PRECOMPUTED
        tags.input_tags.sparse = self._is_blind
        return tags


def ratio(strategy: Strategy, target: Target, *, adds: bool) -> str:
    """`sampling_strategy` as the option of a method that `adds` positives or removes negatives."""
    names = [
        "auto",
        "all",
        *(["minority", "not majority"] if adds else ["majority", "not minority"]),
    ]
    if isinstance(strategy, str):
        if strategy not in names:
            raise ValueError(
                f"sampling_strategy must be a ratio, a dict or one of {names}, not {strategy!r}"
            )
        if target.codes is not None and strategy in ["minority", "majority"]:
            raise ValueError(
                f"with more than two classes, sampling_strategy={strategy!r} would change only "
                "one; use 'auto', or a ratio"
            )
        return ""
    if not isinstance(strategy, Mapping):
        return f":ratio={number('sampling_strategy', strategy)}"

    if len(target.classes) > 2:
        raise ValueError("with more than two classes, give sampling_strategy as a ratio")
    found = int(np.count_nonzero(target.is_positive))
    sizes = [found, len(target.is_positive) - found]
    classes = target.classes[[target.positive, 1 - target.positive]].tolist()
    wanted = [
        number("each count in sampling_strategy", strategy.get(label, size))
        for label, size in zip(classes, sizes, strict=True)
    ]
    moved, fixed = (0, 1) if adds else (1, 0)
    is_possible = wanted[0] >= sizes[0] if adds else 1 <= wanted[1] <= sizes[1]
    if not is_possible or wanted[fixed] != sizes[fixed] or any(k not in classes for k in strategy):
        raise ValueError(
            f"sampling_strategy={strategy!r} cannot be met: this sampler only "
            f"{'adds to' if adds else 'removes from'} the {sizes[moved]} rows of {classes[moved]!r}"
        )
    return f":ratio={wanted[0] / wanted[1]}"
