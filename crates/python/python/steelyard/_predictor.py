"""What Steelyard's own classifiers and `Rebalanced` share: a fitted pipeline's predictions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._input import Data, Floats, warn
from ._labels import Target
from ._options import threads

_FLOAT = np.finfo(np.float64)


class Predictor(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    classes_: NDArray[Any]
    _fitted: _native.Fitted
    # The positive class's place among `classes_`.
    _positive: int
    # The indices of the columns that the model uses, if the checks left others out.
    _used_columns: list[int] | None = None

    def _read(self, X: Any) -> Data:
        """What the fitted pipeline reads of new rows."""
        raise NotImplementedError

    def _keep(self, fitted: _native.Fitted, target: Target) -> None:
        self.classes_, self._positive, self._fitted = target.classes, target.positive, fitted

    @property
    def cut_(self) -> float:
        """Of two classes, the model's score from which a row is called positive."""
        return self._of_two_classes("cut_").cut

    @property
    def threshold_(self) -> float | None:
        """The positive class's probability at the cut; None without probabilities."""
        return self._of_two_classes("threshold_").probability_at_cut

    def _of_two_classes(self, attribute: str) -> _native.Fitted:
        check_is_fitted(self)
        if self._fitted.has_merits:
            raise AttributeError(f"{attribute} is for two classes")
        return self._fitted

    def decision_function(self, X: Any) -> Floats:
        """Each row's score less the cut, signed so that above 0 means ``classes_[1]``.

        With more than two classes there is a column for each of `classes_`, and the highest wins.
        """
        scores, _ = self._predicted(X)
        if self._fitted.has_merits:
            merits = self._by_class(scores)
            return merits if self._has_many_classes() else merits[:, 1] - merits[:, 0]
        cut = self._fitted.cut
        margins: Floats
        if abs(cut) < _FLOAT.max:
            margins = scores - cut
            # A score at the cut is positive.
            margins[margins == 0] = _FLOAT.tiny
        else:
            # Every row gets one class. Subtracting would round all the scores to one number,
            # so they are bent to one side of 0, in their order.
            side = -np.sign(cut)
            margins = side * np.exp(side * np.arcsinh(scores))
        return margins if self._positive == 1 else -margins

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class, at the method's cut."""
        margins = self.decision_function(X)
        places = margins.argmax(axis=1) if margins.ndim == 2 else (margins > 0).astype(np.intp)
        classes: NDArray[Any] = self.classes_[places]
        return classes

    def _predicted(self, X: Any) -> tuple[Floats, Floats | None]:
        check_is_fitted(self)
        scores, chances, notices = self._fitted.predict(self._read(X), threads())
        warn(notices)
        return scores, chances

    def _probabilities(self, X: Any) -> Floats:
        _, chances = self._predicted(X)
        if chances is None:
            raise ValueError("the model that was fitted has no probabilities; fit again")
        return self._by_class(chances)

    def _has_many_classes(self) -> bool:
        check_is_fitted(self)
        return len(self.classes_) > 2

    def _codes(self) -> list[int]:
        """The code of each of `classes_`."""
        if not self._has_many_classes():
            return [1, 0] if self._positive == 1 else [0, 1]
        names = self._fitted.classes
        return [names.index(str(one)) for one in self.classes_]

    def _by_class(self, by_code: Floats) -> Floats:
        return by_code.reshape(-1, len(self.classes_))[:, self._codes()]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")
