"""Estimators and samplers from outside, as Rust is told of them."""

from dataclasses import dataclass, replace
from typing import Any

from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from ._strategy import OVER, UNDER


@dataclass(frozen=True)
class Learner:
    name: str
    estimator: Any
    # Whether it is given numbers as Steelyard's models see them, and not the user's own rows.
    is_encoded: bool = False

    def __post_init__(self) -> None:
        one = self.estimator
        if not (
            hasattr(one, "__sklearn_tags__") and not isinstance(one, type) and is_classifier(one)
        ):
            raise ValueError(
                "a model must be a string such as 'lda' or an instance of a scikit-learn "
                f"classifier, not {one!r}"
            )

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    @property
    def is_pairwise(self) -> bool:
        """Whether its rows have a column for each training object, as a kernel's do."""
        return not self.is_encoded and bool(get_tags(self.estimator).input_tags.pairwise)

    @property
    def takes_weights(self) -> bool:
        return weight_argument(self.estimator) is not None


@dataclass(frozen=True)
class Step:
    """A method: its spec, or a sampler with its name."""

    name: str
    sampler: Any = None
    # What follows a sampler, such as "tuned".
    ending: str = "none"

    @staticmethod
    def of(method: Any, name: str | None = None) -> "Step":
        if isinstance(method, str):
            return Step(method)
        if (
            isinstance(method, list | tuple)
            and method
            and all(isinstance(one, str) for one in method[1:])
        ):
            first, ending = Step.of(method[0], name), "+".join(method[1:]) or "none"
            return replace(first, ending=ending) if first.is_sampler else Step("+".join(method))
        if not hasattr(method, "fit_resample") or isinstance(method, type):
            raise ValueError(
                f"a method must be a string such as 'smote', or a sampler, not {method!r}"
            )
        return Step(name or type(method).__name__, method)

    @property
    def is_sampler(self) -> bool:
        return self.sampler is not None

    @property
    def evens_the_classes(self) -> bool:
        strategy = getattr(self.sampler, "sampling_strategy", None)
        is_even = isinstance(strategy, str | float | int) and strategy in ("auto", "all", 1)
        return is_even and getattr(self.sampler, "_sampling_type", None) in (OVER, UNDER)


def steps_of(estimator: Any) -> list[Any]:
    """A Pipeline's steps in order, with those of a Pipeline that ends it; or the one estimator."""
    if not isinstance(estimator, Pipeline):
        return [estimator]
    *earlier, last = (step for _, step in estimator.steps)
    return [step for step in earlier if step is not None and step != "passthrough"] + steps_of(last)


def weight_argument(estimator: Any) -> str | None:
    """The argument of `fit` that takes the rows' weights."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        inner = weight_argument(last)
        # A sampler on the way would change the rows and not their weights.
        resamples = any(hasattr(step, "fit_resample") for _, step in estimator.steps)
        return None if inner is None or resamples else f"{name}__{inner}"
    if hasattr(estimator, "param_grid") or hasattr(estimator, "param_distributions"):
        return weight_argument(estimator.estimator)
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None
