"""A classifier for objects that are known by their dissimilarities."""

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from ._classifier import Classifier
from ._labels import Target
from ._options import PRECOMPUTED, Options, RandomState, distance, options, text
from ._sampler import Sampler


class DissimilarityClassifier(Classifier):
    """Selects prototypes, and fits a model on each object's dissimilarities to them.

    On a matrix, `fit` takes the training objects by themselves, and `predict` the new objects by
    all the training objects. scikit-learn's cross-validation cuts a matrix in just that way.

    Parameters
    ----------
    selector : sampler, str or None
        One of Steelyard's samplers, or any method, such as "wilson:k=5+hart" or "under+tuned".
    model : str
        The model, such as "fisher", "knn:k=3" or "lda:shrink=auto".
    metric : str
        "precomputed", or the distance to take between rows of features.
    prune : "rows", "columns" or "both"
        Whether the selector removes training objects, prototypes or both.
    space : "dissimilarity", "direct" or None
        Whether the selector and "knn" compare whole rows of the matrix, or read its entries.
        By default the former, unless the selector is a sampler with ``metric="precomputed"``.
    scale : "zscore", "minmax" or None
        How features are scaled before distances are taken. A matrix is never scaled.
    aim : str or None
        What the cut should achieve, such as "recall=0.9". With no method, it is moved there.
    cost : float or None
        False alarms that a missed positive is worth, at which "threshold" and "tuned" aim.
    prevalence : float or None
        The population's share of positives, to which probabilities are moved.
    pos_label : label or None
        The positive class; by default the selector's, or else the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the selector; by default the selector's own, or else 0.
    """

    def __init__(
        self,
        selector: Sampler | str | None = None,
        *,
        model: str = "fisher:ridge=auto",
        metric: str = PRECOMPUTED,
        prune: str = "rows",
        space: str | None = None,
        scale: str | None = "zscore",
        aim: str | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        pos_label: object = None,
        random_state: RandomState = None,
    ) -> None:
        self.selector = selector
        self.model = model
        self.metric = metric
        self.prune = prune
        self.space = space
        self.scale = scale
        self.aim = aim
        self.cost = cost
        self.prevalence = prevalence
        self.pos_label = pos_label
        self.random_state = random_state

    @property
    def prototype_indices_(self) -> NDArray[np.intp]:
        """The columns of a precomputed matrix that predictions read. The others may be NaN."""
        check_is_fitted(self)
        if self._fitted.prototypes is None:
            raise AttributeError("prototype_indices_ needs metric='precomputed'")
        return np.array(self._fitted.prototypes, dtype=np.intp)

    def _model(self) -> str:
        return text("model", self.model)

    def _named_method(self) -> str:
        return self.selector if isinstance(self.selector, str) else "none"

    def _method(self, target: Target) -> str:
        if isinstance(self.selector, Sampler):
            return self.selector._spec(target)
        if self.selector is None or isinstance(self.selector, str):
            return self._named_method()
        raise ValueError(
            f"selector must be one of Steelyard's samplers or a string, not {self.selector!r}"
        )

    def _pos_label(self) -> object:
        if self.pos_label is None and isinstance(self.selector, Sampler):
            return self.selector.pos_label
        return self.pos_label

    def _options(self) -> Options:
        space, seed = "dissimilarity", self.random_state
        if isinstance(self.selector, Sampler):
            seed = self.selector.random_state if seed is None else seed
            if self.selector.metric == PRECOMPUTED:
                space = "direct"
            elif distance(self.selector.metric) != "euclidean":
                raise ValueError(
                    "a selector compares rows of the matrix (metric='euclidean') or reads its "
                    f"entries (metric='precomputed'); give metric={self.selector.metric!r} to "
                    "the classifier instead"
                )
        return options(
            scale=self.scale,
            metric=self.metric,
            space=space if self.space is None else self.space,
            prune=self.prune,
            aim=self.aim,
            cost=self.cost,
            prevalence=self.prevalence,
            random_state=0 if seed is None else seed,
        )
