"""Any of Steelyard's methods, around any classifier."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import MetaEstimatorMixin
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._fitting import Recipe, Trained, train
from ._frames import indexable, row_count
from ._input import Data, Floats, as_rows, warn, withheld
from ._jobs import Answer, Job, answer
from ._labels import (
    Target,
    as_labels,
    read_target,
    refuse_other_order,
    refuse_unclear_positive,
    warn_of_positive_class,
)
from ._learner import Learner, Step
from ._options import PRECOMPUTED, SHARED, options, threads, truth
from ._parameters import METRIC, Aiming, Repeatable, Spaced, parameter, with_parameters
from ._predictor import Predictor
from ._scoring import Scores

_Self = TypeVar("_Self", bound="Rebalanced")


def _has_probabilities(self: "Rebalanced") -> bool:
    parts = self.method if isinstance(self.method, list | tuple) else [self.method]
    # knn has probabilities only by calibration.
    calibrates = any(
        isinstance(part, str) and _native.has_probabilities("knn", part) for part in parts
    )
    return calibrates or hasattr(self.estimator, "predict_proba")


@with_parameters
class Rebalanced(Repeatable, Spaced, Aiming, MetaEstimatorMixin, Predictor):  # type: ignore[misc]
    """Rebalances any classifier, moves its cut, and corrects its probabilities.

    The estimator is given the rows and labels as they are. A method that measures distances acts
    before a Pipeline's last step. With an `aim` or a `cost`, the cut is moved to meet it. The
    fitted estimator is `estimator_`, and those of a bag are `estimators_`.
    """

    estimator: Any = parameter("A scikit-learn classifier or Pipeline.", kw_only=False)
    method: Any = parameter(
        'A method, such as "threshold", "weight", "under+bag" or "smote+calibrate"; or a sampler, '
        'which may be imbalanced-learn\'s; or a sampler and a cut, as in [sampler, "tuned"].',
        default="none",
        kw_only=False,
    )
    scale: str | None = parameter(
        'How columns are scaled to measure distances: "zscore", "minmax" or None. What a '
        "Pipeline's transformers give is not scaled again.",
        default="zscore",
    )
    metric: str = parameter(METRIC, default="euclidean")
    encode: bool = parameter(
        "Whether the estimator is given the rows scaled, with gaps filled and categories as "
        "indicators. In a dissimilarity space it always is.",
        default=False,
    )

    def fit(self: _Self, X: Any, y: Any, sample_weight: Any = None) -> _Self:
        """Fit the estimator after the method, and learn the cut."""
        refuse_other_order(X, y=y, sample_weight=sample_weight)
        X = indexable(X)
        target = read_target(as_labels(y, row_count(X)), self.pos_label, pool=False)
        warn_of_positive_class(target, self.pos_label, has_aim=self._has_aim())
        target = target.with_columns(sample_weight)
        if self._has_aim():
            refuse_unclear_positive(target, self.pos_label)
        return self._fit_target(X, target)

    def _fit_target(self: _Self, X: Any, target: Target) -> _Self:
        self.__dict__.pop("_fitted", None)
        is_matrix, step = self.metric == PRECOMPUTED, Step.of(self.method)
        settings = options(**{name: getattr(self, name) for name in SHARED})
        in_space = _native.is_in_dissimilarity_space(settings, is_matrix)
        learner = Learner("the estimator", self.estimator, truth("encode", self.encode) or in_space)

        def run(job: Job) -> Answer:
            recipe = Recipe(learner, step, job.reads_features, settings, is_matrix, job.fold)
            if len(job.test):
                return answer(recipe, job, X, target)
            # Rows of no weight stay, so that a matrix keeps all its columns. None of them is drawn.
            self._trained, samples = train(recipe, np.asarray(X) if is_matrix else X, target)
            return Answer.of(Scores(np.empty(0), np.empty(0, np.uintp)), samples)

        fitted, self._sets_cut, notices = _native.fit_outside(
            withheld(),
            target,
            learner,
            step,
            settings,
            lambda jobs: [run(Job(**job)) for job in jobs],
        )
        self._keep(fitted, target)
        self.estimators_ = [member.estimator for member in self._trained.members]
        self.estimator_ = self.estimators_[0]
        self._note_columns(X, learner)
        warn(notices)
        return self

    def _note_columns(self, X: Any, learner: Learner) -> None:
        """Whichever is given the user's rows checks their columns: this, or the estimator."""
        self._checks_columns = learner.is_encoded
        if learner.is_encoded:
            validate_data(self, as_rows(X), skip_check_array=True)
            return
        for name in ["n_features_in_", "feature_names_in_"]:
            self.__dict__.pop(name, None)
            if hasattr(self.estimator_, name):
                setattr(self, name, getattr(self.estimator_, name))

    def _of_two_classes(self, attribute: str) -> _native.Fitted:
        fitted = super()._of_two_classes(attribute)
        if not self._sets_cut:
            raise AttributeError(f"there is no {attribute}: the estimator's own predict decides")
        return fitted

    def _scores(self, X: Any) -> Scores:
        check_is_fitted(self)
        if self._checks_columns:
            validate_data(self, as_rows(X), skip_check_array=True, reset=False)
        trained: Trained = self._trained
        return trained.score(X, threads())

    def _read(self, X: Any) -> Data:
        scores = self._scores(X).scores
        return Data(np.ascontiguousarray(scores.reshape(len(scores), -1)))

    def _own_decisions(self, X: Any) -> NDArray[np.uintp] | None:
        """The estimator's codes, where the method leaves the cut to it."""
        check_is_fitted(self)
        return None if self._sets_cut else self._scores(X).predicted

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class, at the method's cut, or else at the estimator's own."""
        codes = self._own_decisions(X)
        return super().predict(X) if codes is None else self._trained.labels[codes]

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of `classes_`, true to the classes' real shares.

        A method that moves the cut leaves these alone, so `predict` need not give the likelier.
        """
        return self._probabilities(X)

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        tags.input_tags = replace(inner.input_tags)
        tags.input_tags.allow_nan |= self.encode is True and self.metric != PRECOMPUTED
        tags.input_tags.pairwise |= self.metric == PRECOMPUTED
        tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
        tags.classifier_tags.poor_score = inner.classifier_tags.poor_score
        return tags
