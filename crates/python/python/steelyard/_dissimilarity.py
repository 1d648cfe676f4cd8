"""A classifier for objects that are known by their dissimilarities."""

from typing import Any

from ._classifier import OwnClassifier
from ._labels import Target
from ._options import PRECOMPUTED, RandomState, distance, text
from ._parameters import Spaced, parameter, with_parameters
from ._sampler import Sampler


@with_parameters
class DissimilarityClassifier(Spaced, OwnClassifier):
    """Selects prototypes, and fits a model on each object's dissimilarities to them.

    On a matrix, `fit` takes the training objects by themselves, and `predict` the new objects by
    all the training objects. scikit-learn's cross-validation cuts a matrix in just that way.
    """

    selector: Sampler | str | None = parameter(
        'Any method, such as "forward:n=10+weight" or "wilson:k=5+hart", or a sampler that stands '
        "for one.",
        default=None,
        kw_only=False,
    )
    model: str = parameter(
        'Such as "fisher", "knn:k=3" or "lda:shrink=auto".', default="fisher:ridge=auto"
    )
    metric: str = parameter(
        '"precomputed", or the distance to take between rows of features.', default=PRECOMPUTED
    )
    space: str | None = parameter(
        'Whether the selector and "knn" compare whole rows of the matrix ("dissimilarity"), or '
        'read its entries ("direct"). By default the former, unless the selector is a sampler '
        'with metric="precomputed".',
        default=None,
    )
    random_state: RandomState = parameter(
        "Seeds the selector; by default the selector's own, or else 0.", default=None
    )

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

    def _placement(self) -> dict[str, Any]:
        space, seed = "dissimilarity", self.random_state
        if isinstance(self.selector, Sampler):
            seed = self.selector.random_state if seed is None else seed
            metric = self.selector._metric()
            if metric == PRECOMPUTED:
                space = "direct"
            elif distance(metric) != "euclidean":
                raise ValueError(
                    "a selector compares rows of the matrix (metric='euclidean') or reads its "
                    f"entries (metric='precomputed'); give metric={metric!r} to the classifier "
                    "instead"
                )
        return {
            "space": space if self.space is None else self.space,
            "prune": self.prune,
            "random_state": 0 if seed is None else seed,
        }
