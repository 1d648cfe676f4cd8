"""A scikit-learn classifier, as the runner in Rust calls it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from ._input import Floats

_FLOAT = np.finfo(np.float64)


class Learner:
    def __init__(self, name: str, estimator: Any) -> None:
        is_estimator = hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)
        if not (is_estimator and is_classifier(estimator)):
            raise ValueError(
                "a model must be a string such as 'lda' or an instance of a scikit-learn "
                f"classifier, not {estimator!r}"
            )
        self.name = name
        self._estimator = estimator
        self._weight_argument = _weight_argument(estimator)
        self.has_probabilities = hasattr(estimator, "predict_proba")
        self.takes_weights = self._weight_argument is not None

    def fit_and_score(
        self,
        X: Floats,
        is_positive: NDArray[np.bool_],
        weights: Floats | None,
        seed: int,
        new: Floats,
    ) -> Floats:
        """Log-odds for the rows `new` or, without probabilities, scores that are cut at 0."""
        model = clone(self._estimator)
        for name, value in model.get_params().items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                model.set_params(**{name: seed})
        key = self._weight_argument
        weighted = {} if weights is None or key is None else {key: weights}
        model.fit(X, is_positive.astype(np.intp), **weighted)
        if self.has_probabilities:
            scores = _log_odds(np.asarray(model.predict_proba(new), dtype=np.float64))
        elif hasattr(model, "decision_function"):
            scores = model.decision_function(new)
        else:
            scores = model.predict(new) - 0.5
        scores = np.array(scores, dtype=np.float64).ravel()
        # scikit-learn calls a score of 0 negative, and the runner would call it positive.
        scores[scores == 0] = -_FLOAT.tiny
        return scores


def _weight_argument(estimator: Any) -> str | None:
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        inner = _weight_argument(last)
        # A sampler on the way would change the rows and not their weights.
        resamples = any(hasattr(step, "fit_resample") for _, step in estimator.steps)
        return None if inner is None or resamples else f"{name}__{inner}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _log_odds(chances: Floats) -> Floats:
    # Trees give probabilities of 0. They are raised to be finite, yet stay below all others.
    least = chances.min(where=chances > 0, initial=2 * _FLOAT.eps)
    logs = np.log(np.maximum(chances, max(least / 2, _FLOAT.smallest_subnormal)))
    odds: Floats = logs[:, 1] - logs[:, 0]
    return odds
