"""What all classifiers share."""

import warnings
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import assert_all_finite
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._input import Data, Floats, as_rows, floats, read_table, read_training
from ._labels import Target, as_labels, read_target
from ._options import PRECOMPUTED, Options, RandomState, options, text, threads

_Self = TypeVar("_Self", bound="Classifier")
_FLOAT = np.finfo(np.float64)


def _has_probabilities(classifier: "Classifier") -> bool:
    try:
        return _native.has_probabilities(classifier._model(), classifier._named_method())
    except ValueError:
        # A bad parameter is for `fit` to report.
        return False


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The pipeline that encodes, scales, resamples, fits and cuts, for one model."""

    _takes_many_classes: ClassVar[bool] = True

    method: str
    scale: str | None
    metric: str
    cost: float | None
    # An estimator that an earlier release pickled lacks the later parameters, and reads these.
    aim: str | None = None
    gaps: bool = False
    prevalence: float | None = None
    pos_label: object
    random_state: RandomState

    classes_: NDArray[Any]

    def _model(self) -> str:
        """The model in the command line's vocabulary."""
        raise NotImplementedError

    def _named_method(self) -> str:
        """The method, as far as it is known before the labels are."""
        return text("method", self.method)

    def _method(self, target: Target) -> str:
        return self._named_method()

    def _pos_label(self) -> object:
        return self.pos_label

    def _options(self) -> Options:
        return options(
            scale=self.scale,
            metric=self.metric,
            space="direct" if self.metric == PRECOMPUTED else None,
            aim=self.aim,
            cost=self.cost,
            prevalence=self.prevalence,
            random_state=self.random_state,
        )

    def fit(self: _Self, X: Any, y: Any) -> _Self:
        """Fit on a table or, with ``metric="precomputed"``, on a square matrix."""
        # A fit that fails must not leave the last one's model beside its own columns.
        self.__dict__.pop("_fitted", None)
        rows = as_rows(X)
        validate_data(self, rows, skip_check_array=True)
        target = read_target(as_labels(y, len(rows)), self._pos_label(), pool=False)
        if target.codes is not None and not self._takes_many_classes:
            raise ValueError(
                f"Only binary classification is supported. {type(self).__name__} is for two "
                f"classes, and y has {len(target.classes)}; use another classifier, such as LDA"
            )
        data = read_training(rows, is_matrix=self.metric == PRECOMPUTED)
        model, method = self._model(), self._method(target)
        try:
            fitted, notices = _native.fit(data, target, model, method, self._options())
        except ValueError as error:
            if data.is_matrix and "is negative" in str(error):
                # scikit-learn knows this refusal by its opening words.
                raise ValueError(f"Negative values in data: {error}") from None
            raise
        self.classes_ = target.classes
        self._positive = target.positive
        self._categorical = list(data.levels)
        self._fitted = fitted
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Each row's score less the cut, signed so that above 0 means ``classes_[1]``.

        With more than two classes there is a column for each of `classes_`, and the highest wins.
        """
        if self._has_many_classes():
            return self._by_class(X)[0]
        scores, _ = self._fitted.predict(self._read(X), threads())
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
        if self._has_many_classes():
            places: NDArray[np.intp] = self.decision_function(X).argmax(axis=1)
            return self.classes_[places]
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(np.intp)]

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of `classes_`, corrected for weights and random sampling.

        A method that moves the cut leaves these alone, so `predict` need not give the likelier.
        """
        if self._has_many_classes():
            _, chances = self._by_class(X)
        else:
            _, chances = self._fitted.predict(self._read(X), threads())
        if chances is None:
            raise ValueError("the model that was fitted has no probabilities; fit again")
        if chances.ndim == 2:
            return chances
        both = [1 - chances, chances]
        return np.column_stack(both if self._positive == 1 else both[::-1])

    def _has_many_classes(self) -> bool:
        check_is_fitted(self)
        return len(self.classes_) > 2

    def _by_class(self, X: Any) -> tuple[Floats, Floats | None]:
        """The merits and any probabilities, with a column for each of `classes_`."""
        merits, chances = self._fitted.predict_classes(self._read(X), threads())
        names = self._fitted.classes
        columns = [names.index(str(one)) for one in self.classes_]
        if chances is not None:
            chances = chances.reshape(-1, len(names))[:, columns]
        return merits.reshape(-1, len(names))[:, columns], chances

    def _read(self, X: Any) -> Data:
        rows = as_rows(X)
        prototypes = self._fitted.prototypes
        if prototypes is not None and rows.shape[1] != self.n_features_in_:
            # As in `read_training`, bad values are reported before a bad shape.
            assert_all_finite(floats(rows), input_name="X")
        validate_data(self, rows, skip_check_array=True, reset=False)
        if prototypes is None:
            return read_table(rows, self._categorical)
        cells = np.asarray(rows)
        if len(prototypes) < cells.shape[1]:
            cells = cells.take(prototypes, axis=1)
        return Data(floats(cells), is_matrix=True)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        is_matrix = self.metric == PRECOMPUTED
        tags.classifier_tags.multi_class = self._takes_many_classes
        tags.input_tags.pairwise = tags.input_tags.positive_only = is_matrix
        tags.input_tags.allow_nan = not is_matrix
        return tags
