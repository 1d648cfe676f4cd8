"""Every model with every method, on the same splits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._arms import Arms, read_methods, read_models
from ._cluster import on_cluster
from ._comparison import Comparison, Recommended, tabulate
from ._frames import column_count, indexable, row_count
from ._input import Data, as_rows, read_table, read_training, warn, withheld
from ._labels import (
    as_labels,
    read_target,
    refuse_other_order,
    refuse_unclear_positive,
    spelled_alike,
)
from ._learner import Learner, Step, steps_of
from ._options import PRECOMPUTED, RandomState, count, number, options
from ._validation import Labelled


@dataclass(frozen=True)
class Plan:
    models: list[str | Learner]
    methods: list[Step]
    folds: int
    holdout: float | None
    repeats: int | None
    splits: list[tuple[NDArray[np.uintp], NDArray[np.uintp]]]
    test_rows: int
    # How the report says that it was made.
    call: str


def compare(
    X: Any,
    y: Any,
    *,
    models: Any = None,
    methods: str | Iterable[Any] | Any = None,
    pos_label: object = None,
    groups: Any = None,
    time: Any = None,
    gap: str | float | None = None,
    sample_weight: Any = None,
    cv: Any = None,
    test: Any = None,
    folds: int = 5,
    holdout: float | None = None,
    repeats: int | None = None,
    metric: str = "euclidean",
    scale: str | None = "auto",
    space: str | None = None,
    prune: str = "rows",
    aim: str | None = None,
    cost: float | None = None,
    prevalence: float | None = None,
    monotone: str | Mapping[str, str | int] | None = None,
    trust: str | Iterable[str] | None = None,
    text: str | Iterable[str] | None = None,
    min_rows: int = 5,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Find whether to rebalance, which model and cut to use, and how well they will do.

    Parameters
    ----------
    X : array, list, frame or sparse matrix
        Features or, with ``metric="precomputed"``, a square matrix of dissimilarities. For outside
        classifiers alone it may be any rows that they take, such as documents.
    y : array, list or Series
        Labels.
    models : str, classifier, list of those, or dict of them by name
        Specs such as "lda" or "knn:k=3", and scikit-learn classifiers or Pipelines, which are given
        the rows and labels as they are. By default, a list that suits the input.
    methods : str, sampler, list of those, or dict of them by name
        Specs such as "none", "weight" or "wilson:k=5+hart", and samplers, imbalanced-learn's too.
        By default, a list for each model.
    pos_label : label or None
        The positive class; by default the rarer of two. All other classes count as one. Without it,
        each of more than two classes is its own.
    groups : array or None
        Rows with equal values stay on one side of every split.
    time : array or None
        Numbers or dates. Every split then trains on the past and tests on what follows.
    gap : str, number or None
        With `time`, the least time between training and test rows, such as "30d".
    sample_weight : array or None
        The rows' own weights, in fitting and in judging.
    cv : int, splitter, pairs of row numbers, or None
        The splits, as scikit-learn takes them, in place of `folds`, `holdout` and `repeats`.
    test : (X_test, y_test), (X_test, y_test, sample_weight) or None
        Train on all the rows, and judge on these.
    folds : int
        The parts of each cross-validation.
    holdout : float or None
        The share of rows to test on, in place of folds.
    repeats : int or None
        How often the rows are divided afresh; by default 10, and fewer on large data.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower", "braycurtis", "jaccard" or
        "precomputed".
    scale : "auto", "zscore", "minmax" or None
        How columns are scaled, from the training rows. "auto" is z-scores for Steelyard's models
        and for distances. A named scale also applies to an outside classifier that is no Pipeline.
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
    monotone : dict, str or None
        Columns with which the risk may only fall or rise: ``{"income": "-", "debt": "+"}``.
    trust : str, list of str or None
        Columns to take as they are, whatever the checks find in them; or "all".
    text : str, list of str or None
        Columns of free text. Those that hold sentences need not be named.
    min_rows : int
        A model of a table holds no row, extreme or name of fewer training rows than this.
    random_state : int, RandomState, Generator or None
        The root of every random choice, including those of classifiers that have no seed.
    n_jobs : int or None
        Threads, by default one for each core; and joblib's `n_jobs` for outside fits. Results do
        not depend on it.

    Returns
    -------
    Comparison
        A DataFrame with one row for each model and method, which also holds the recommendation
        and the verdicts.
    """
    validation = {"cv": cv, "test": test, "holdout": holdout, "repeats": repeats}
    _refuse_two_validations(validation)
    shared = {
        "scale": scale,
        "metric": metric,
        "space": space,
        "prune": prune,
        "aim": aim,
        "cost": cost,
        "prevalence": prevalence,
        "random_state": random_state,
    }
    own = {"trust": trust, "min_rows": min_rows, "text_columns": text, "monotone": monotone}
    arms = _arms(models, methods, shared, n_jobs, own)
    by_row = {"groups": groups, "time": time, "sample_weight": sample_weight}
    others = {"pos_label": pos_label, "folds": folds, "gap": gap, "text": text, **own}
    call = _call(validation | shared | by_row | others, arms)
    refuse_other_order(X, y=y, **by_row)
    X, is_matrix = indexable(X), metric == PRECOMPUTED
    labels = as_labels(y, row_count(X))
    if arms.options.trusted is not None and (usual := spelled_alike(labels)):
        warn([f"the label {label!r} is read as {to!r}" for label, to in usual.items()])
        labels, pos_label = (
            pd.Series(labels).replace(usual).to_numpy(),
            usual.get(pos_label, pos_label),
        )
    target = read_target(labels, pos_label).with_columns(sample_weight, groups, time)
    training = Labelled(X, replace(target, gap=None if gap is None else str(gap)))
    refuse_unclear_positive(training.target, pos_label)
    if time is not None and isinstance(cv, int):
        folds, cv = cv, None
    rows = training if cv is None else training.with_splits(cv, labels, groups)
    rows = rows if test is None else rows.with_test_rows(test, labels, is_matrix=is_matrix)

    has_features = is_matrix or not arms.models or str in map(type, arms.models.values())
    if has_features:
        data = read_training(as_rows(rows.X), is_matrix=is_matrix, as_file=True)
    else:
        data = _to_be_checked(rows.X)
    plan = Plan(
        models=list(arms.models.values()),
        methods=list(arms.methods.values()),
        folds=count("folds", folds),
        holdout=None if holdout is None else number("holdout", holdout),
        repeats=None if repeats is None else count("repeats", repeats),
        splits=[(one.astype(np.uintp), other.astype(np.uintp)) for one, other in rows.splits],
        test_rows=rows.test_rows,
        call=call,
    )
    study = (data, rows.target, plan, arms.options)
    results, printed, page, notices = _native.compare(
        *study, lambda jobs: arms.answers(jobs, rows), on_cluster(study)
    )
    comparison = tabulate(results, printed, page)
    warn([*notices, *arms.cautions(is_pooled=training.target.is_pooled)])
    if (chosen := comparison.recommendation) is not None:
        estimator = arms.estimator(chosen["model"], chosen["method"])
        is_pooled = training.target.is_pooled
        estimator.set_params(pos_label=1 if is_pooled else pos_label)
        fitted_on = rows if test is None else training
        comparison._recommended = Recommended(
            estimator, fitted_on, pos_label if is_pooled else None
        )
    return comparison


def _to_be_checked(X: Any) -> Data:
    """What only outside models will read, as a table if it is one."""
    try:
        data = read_table(as_rows(X))
    except ValueError:
        return withheld(column_count(X))
    return withheld(column_count(X)) if np.isinf(data.cells).any() else data


def _refuse_two_validations(validation: dict[str, Any]) -> None:
    given = [name for name, value in validation.items() if value is not None]
    if len(given) > 1 and given[0] in ("cv", "test"):
        raise ValueError(f"{given[0]} sets the splits by itself; leave out {given[1]}")


def _arms(
    models: Any, methods: Any, given: dict[str, Any], n_jobs: int | None, own: dict[str, Any]
) -> Arms:
    """`given` are the arguments that any classifier has too; `own` are for Steelyard's alone."""
    is_auto = isinstance(given["scale"], str) and given["scale"] == "auto"
    shared = given | {"scale": "zscore"} if is_auto else dict(given)
    settings = options(**shared, n_jobs=n_jobs, **own)
    shared["random_state"] = settings.seed

    by_name = {} if models is None else read_models(models)
    in_space = _native.is_in_dissimilarity_space(settings, shared["metric"] == PRECOMPUTED)
    is_scaled = not is_auto and settings.scale != "none"
    for name, model in by_name.items():
        if isinstance(model, Learner) and (
            in_space or (is_scaled and len(steps_of(model.estimator)) == 1)
        ):
            by_name[name] = replace(model, is_encoded=True)
    steps = {} if methods is None else read_methods(methods)
    return Arms(by_name, steps, settings, shared, n_jobs, settings.trusted or own["trust"])


def _call(arguments: dict[str, Any], arms: Arms) -> str:
    shown = arguments | {
        "models": list(arms.models) or None,
        "methods": list(arms.methods) or None,
        "random_state": arms.options.seed,
        "n_jobs": None,
    }
    words = ["X", "y"]
    for name, default in (compare.__kwdefaults__ or {}).items():
        if name in ("groups", "time", "sample_weight", "cv", "test"):
            words += [f"{name}={name}"] * (shown[name] is not None)
        elif shown[name] != default:
            words.append(f"{name}={shown[name]!r}")
    return f"steelyard.compare({', '.join(words)})"
