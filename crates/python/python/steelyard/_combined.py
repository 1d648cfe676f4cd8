"""SMOTE, followed by cleaning of every class."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import validate_data

from ._cleaning import EditedNearestNeighbours, TomekLinks
from ._frames import renumbered
from ._input import as_rows
from ._over import SMOTE
from ._parameters import METRIC, Threaded, parameter, with_parameters
from ._sampler import ByStrategy
from ._strategy import OVER


@with_parameters
class _Combined(Threaded, ByStrategy):
    """Two samplers in a row."""

    _sampling_type = OVER

    smote: Any = parameter(
        "The over-sampler, in place of a SMOTE with these parameters.", default=None
    )
    metric: str = parameter(METRIC, default="euclidean")

    def _cleaner(self) -> Any:
        raise NotImplementedError

    def _part(self, name: str, kind: type, **parameters: Any) -> Any:
        given = getattr(self, name)
        if given is None:
            return kind(metric=self.metric, pos_label=self.pos_label, **parameters)
        if not hasattr(given, "fit_resample"):
            raise ValueError(f"{name} must be a sampler, not {given!r}")
        return clone(given)

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return the rows that stay, real and synthetic, with their labels."""
        validate_data(self, as_rows(X), skip_check_array=True)
        smote = self._part(
            "smote", SMOTE, sampling_strategy=self.sampling_strategy, random_state=self.random_state
        )
        self.smote_, cleaner = smote, self._cleaner()
        rows, labels = cleaner.fit_resample(*smote.fit_resample(X, y))
        self.sampling_strategy_ = smote.sampling_strategy_
        # imbalanced-learn's own SMOTE does not tell where its rows come from.
        if hasattr(smote, "sample_indices_"):
            self.sample_indices_ = np.asarray(smote.sample_indices_)[cleaner.sample_indices_]
        return renumbered(rows), renumbered(labels)


@with_parameters
class SMOTEENN(_Combined):
    """SMOTE, and then `EditedNearestNeighbours` on every class."""

    enn: Any = parameter("The sampler that cleans, in place of that.", default=None)

    def _cleaner(self) -> Any:
        self.enn_ = self._part(
            "enn", EditedNearestNeighbours, sampling_strategy="all", n_jobs=self.n_jobs
        )
        return self.enn_


@with_parameters
class SMOTETomek(_Combined):
    """SMOTE, and then the removal of both ends of every Tomek link."""

    tomek: Any = parameter("The sampler that cleans, in place of that.", default=None)

    def _cleaner(self) -> Any:
        self.tomek_ = self._part("tomek", TomekLinks, sampling_strategy="all", n_jobs=self.n_jobs)
        return self.tomek_
