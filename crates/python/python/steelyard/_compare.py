"""Every model with every method, on the same splits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from . import _native
from ._classifier import Classifier
from ._comparison import Comparison, tabulate
from ._dissimilarity import DissimilarityClassifier
from ._input import as_rows, read_training
from ._labels import as_labels, read_target
from ._learner import Learner
from ._options import PRECOMPUTED, RandomState, count, number, options, text

# The parameters of a classifier that are not its model's.
_PIPELINE = ["method", "scale", "metric", "aim", "cost", "prevalence", "pos_label", "random_state"]


@dataclass(frozen=True)
class Plan:
    models: list[str | Learner]
    methods: str | None
    groups: list[int] | None
    folds: int
    holdout: float | None
    repeats: int | None
    # How the report says that it was made.
    call: str


def compare(
    X: Any,
    y: Any,
    *,
    models: Any = None,
    methods: str | Iterable[str] | None = None,
    pos_label: object = None,
    groups: Any = None,
    folds: int = 5,
    holdout: float | None = None,
    repeats: int | None = None,
    metric: str = "euclidean",
    scale: str | None = "zscore",
    space: str | None = None,
    prune: str = "rows",
    aim: str | None = None,
    cost: float | None = None,
    prevalence: float | None = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Find whether to rebalance, which model and cut to use, and how well they will do.

    Parameters
    ----------
    X : array, list or DataFrame
        Features or, with ``metric="precomputed"``, a square matrix of dissimilarities.
    y : array, list or Series
        Labels.
    models : str, classifier, list of those, or dict of them by name
        Specs such as "lda" or "knn:k=3", and scikit-learn classifiers, which are given encoded,
        scaled and resampled rows. By default, a list that suits the input.
    methods : str or list of str
        Specs such as "none", "weight" or "wilson:k=5+hart". By default, a list for each model.
    pos_label : label or None
        The positive class; by default the rarer of two. All other classes count as one. Without it,
        each of more than two classes is its own.
    groups : array or None
        Rows with equal values stay on one side of every split.
    folds : int
        The parts of each cross-validation.
    holdout : float or None
        The share of rows to test on, in place of folds.
    repeats : int or None
        How often the rows are divided afresh; by default 10, and fewer on large data.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower" or "precomputed".
    scale : "zscore", "minmax" or None
        How columns are scaled, from the training rows.
    space : "features", "dissimilarity", "direct" or None
        What stands for an object; by default features for a table, else its dissimilarities.
    prune : "rows", "columns" or "both"
        Whether selectors remove training objects, prototypes or both.
    aim : str or None
        What to achieve, such as "f1", "recall=0.9" or "flag=0.05"; by default balanced accuracy.
    cost : float or None
        False alarms that a missed positive is worth. The verdict then aims at the least cost.
    prevalence : float or None
        The population's share of positives, to which probabilities are moved.
    random_state : int, RandomState, Generator or None
        The root of every random choice, including those of classifiers that have no seed.
    n_jobs : int or None
        Threads; by default one for each core. Results do not depend on it.

    Returns
    -------
    Comparison
        A DataFrame with one row for each model and method, which also holds the recommendation
        and the verdicts.
    """
    rows = as_rows(X)
    target = read_target(as_labels(y, len(rows)), pos_label)
    settings = options(
        scale=scale,
        metric=metric,
        space=space,
        prune=prune,
        aim=aim,
        cost=cost,
        prevalence=prevalence,
        random_state=random_state,
        n_jobs=n_jobs,
    )
    candidates = [] if models is None else _candidates(models)
    specs = None if methods is None else ",".join(text("a method", m) for m in _listed(methods))
    shown = {
        "models": [one if isinstance(one, str) else one.name for one in candidates] or None,
        "methods": specs,
        "pos_label": pos_label,
        "folds": folds,
        "holdout": holdout,
        "repeats": repeats,
        "metric": metric,
        "scale": scale,
        "space": space,
        "prune": prune,
        "aim": aim,
        "cost": cost,
        "prevalence": prevalence,
        "random_state": settings.seed,
    }
    plan = Plan(
        models=candidates,
        methods=specs,
        groups=None if groups is None else _numbered(groups),
        folds=count("folds", folds),
        holdout=None if holdout is None else number("holdout", holdout),
        repeats=None if repeats is None else count("repeats", repeats),
        call=_call(shown, grouped=groups is not None),
    )
    data = read_training(rows, is_matrix=metric == PRECOMPUTED)
    return tabulate(*_native.compare(data, target, plan, settings))


def _listed(given: Any) -> list[Any]:
    # An ensemble or a pipeline can be iterated over, but is one model.
    is_one = isinstance(given, str) or hasattr(given, "fit") or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def _candidates(models: Any) -> list[str | Learner]:
    if isinstance(models, Mapping):
        named = [(str(name), model) for name, model in models.items()]
    else:
        named = [(_name(model), model) for model in _listed(models)]
    if not named:
        raise ValueError("models is empty; name at least one, or leave it out")
    found: dict[str, str | Learner] = {}
    for name, model in named:
        spec = _spec(model)
        if spec is None:
            names = [name, *(f"{name} {n}" for n in range(2, len(found) + 2))]
            free = next(one for one in names if one not in found)
            found[free] = Learner(free, model)
        else:
            found.update((part.strip(), part.strip()) for part in spec.strip(", ").split(","))
    return list(found.values())


def _name(model: Any) -> str:
    steps = getattr(model, "steps", None)
    return _name(steps[-1][1]) if steps else type(model).__name__


def _spec(model: Any) -> str | None:
    """The spec of a model that Rust can run without calling back."""
    if isinstance(model, Classifier) and not isinstance(model, DissimilarityClassifier):
        plain = type(model)()
        if all(getattr(model, key) == getattr(plain, key) for key in _PIPELINE):
            return model._model()
    return model if isinstance(model, str) else None


def _numbered(groups: Any) -> list[int]:
    values = np.asarray(groups)
    if values.ndim != 1 or pd.isna(values).any():
        raise ValueError("groups must be one value for each row, with none missing")
    try:
        numbers: list[int] = pd.factorize(values)[0].tolist()
    except TypeError as error:
        raise ValueError(f"groups must be numbers or strings ({error})") from None
    return numbers


def _call(arguments: dict[str, Any], *, grouped: bool) -> str:
    defaults = compare.__kwdefaults__ or {}
    changed = [f"{key}={value!r}" for key, value in arguments.items() if value != defaults[key]]
    return f"steelyard.compare({', '.join(['X', 'y', *changed, *['groups=groups'] * grouped])})"
