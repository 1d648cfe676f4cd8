"""Runs a study on given splits: studies.py STUDY FILE.csv POSITIVE TESTS.json.

Prints, as JSON, the mean results of the arms in which nothing is random.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
Results = Iterator[tuple[str, float]]
random = np.random.default_rng(0)


def lda(x: Array, y: Array, train: Array, test: Array) -> Results:
    from imblearn.over_sampling import RandomOverSampler
    from imblearn.under_sampling import RandomUnderSampler
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.metrics import roc_auc_score

    samplers = {"none": None, "over": RandomOverSampler(), "under": RandomUnderSampler()}
    for name, sampler in samplers.items():
        rows = sampler.fit_resample(x[train], y[train]) if sampler else (x[train], y[train])
        scores = LinearDiscriminantAnalysis(solver="lsqr").fit(*rows).decision_function(x[test])
        yield f"auc {name}", roc_auc_score(y[test], scores)
        yield f"error {name}", np.mean((scores > 0) != y[test])


def defaults(x: Array, y: Array, train: Array, test: Array, solver: str = "lsqr") -> Results:
    """The fits of a default `compare`. Arms that only move the cut cost nothing more."""
    from imblearn.over_sampling import SMOTE, RandomOverSampler
    from imblearn.under_sampling import RandomUnderSampler
    from lightgbm import LGBMClassifier
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, RidgeClassifierCV
    from sklearn.metrics import pairwise_distances, roc_auc_score
    from sklearn.preprocessing import StandardScaler

    x = StandardScaler().fit(x[train]).transform(x)
    plain = x[train], y[train]
    samplers = {"over": RandomOverSampler(), "under": RandomUnderSampler(), "smote": SMOTE()}
    samples = {name: sampler.fit_resample(*plain) for name, sampler in samplers.items()}
    scores = {}
    for method, rows in {"none": plain, "weight": plain, **samples}.items():
        weight, priors = ("balanced", [0.5, 0.5]) if method == "weight" else (None, None)
        models: dict[str, Any] = {
            "lda": LinearDiscriminantAnalysis(solver=solver, priors=priors),
            "logistic": LogisticRegression(C=1e4, class_weight=weight),
        }
        if method in ["none", "weight"]:
            models["l2"] = LogisticRegressionCV(scoring="neg_log_loss", class_weight=weight)
        if method != "over":
            models["boost"] = LGBMClassifier(
                n_estimators=200,
                learning_rate=0.025,
                num_leaves=8,
                min_child_samples=10,
                reg_lambda=1,
                subsample=0.7,
                subsample_freq=1,
                colsample_bytree=0.5,
                class_weight=weight,
                verbose=-1,
            )
        for name, model in models.items():
            scores[f"{name} {method}"] = model.fit(*rows).decision_function(x[test])

    apart = pairwise_distances(x, x[random.permutation(train)[:500]])
    ridge = RidgeClassifierCV(np.logspace(-2, 5, 15), class_weight="balanced")
    scores["ridge"] = ridge.fit(apart[train], y[train]).decision_function(apart[test])
    scores["blend"] = scores["boost none"] + 2.5 * scores["ridge"]
    for name, score in scores.items():
        yield name, roc_auc_score(y[test], score)


def flights(table: pd.DataFrame, y: Array, train: Array, test: Array) -> Results:
    """The fits of a default `compare` on a long table with a category of thousands of levels."""
    from imblearn.over_sampling import RandomOverSampler
    from imblearn.under_sampling import RandomUnderSampler
    from lightgbm import LGBMClassifier
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import StratifiedKFold
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = table[["hour", "distance"]].to_numpy(float)
    words = table[["carrier", "flight", "origin", "dest"]].astype("category")
    indicators = OneHotEncoder(handle_unknown="ignore").fit(words.iloc[train]).transform(words)
    scaled = StandardScaler().fit(numbers[train]).transform(numbers)
    x = sparse.hstack([scaled, indicators], format="csr")
    codes = np.column_stack([numbers, *(words[name].cat.codes for name in words)])
    samples = {"none": train, "weight": train}
    for name, sampler in {"over": RandomOverSampler(), "under": RandomUnderSampler()}.items():
        samples[name] = sampler.fit_resample(train[:, None], y[train])[0][:, 0]
    for method, rows in samples.items():
        weight = "balanced" if method == "weight" else None
        models = {"logistic": LogisticRegression(C=1e4, class_weight=weight, max_iter=1000)}
        if method in ["none", "weight"]:
            penalties = np.logspace(-3, 1, 9)
            models["l2"] = LogisticRegressionCV(
                Cs=penalties,
                # The file is in order of date, and Steelyard's inner folds are random.
                cv=StratifiedKFold(5, shuffle=True, random_state=0),
                scoring="neg_log_loss",
                class_weight=weight,
                max_iter=1000,
                tol=1e-6,
            )
        for name, model in models.items():
            scores = model.fit(x[rows], y[rows]).decision_function(x[test])
            yield f"{name} {method}", roc_auc_score(y[test], scores)
        if method != "over":
            trees = LGBMClassifier(
                n_estimators=200, learning_rate=0.07, num_leaves=23, class_weight=weight, verbose=-1
            )
            trees.fit(codes[rows], y[rows], categorical_feature=[2, 3, 4, 5])
            yield f"boost {method}", roc_auc_score(y[test], trees.predict_proba(codes[test])[:, 1])


def wilson(apart: Array, y: Array, hard: bool) -> Array:
    outvoted = (y[np.argpartition(apart, 3, axis=1)[:, :3]] != y[:, None]).sum(axis=1) >= 2
    return np.flatnonzero(~outvoted | (y & (not hard)))


def hart(apart: Array, y: Array, rows: Array, hard: bool) -> Array:
    order = random.permutation(rows)
    stored = np.zeros(len(y), bool)
    stored[order[y[order]][: 1 if hard else None]] = stored[order[~y[order]][0]] = True
    least = apart[:, stored].min(axis=1)
    vote = y[stored][apart[:, stored].argmin(axis=1)]
    while True:
        before = stored.sum()
        for row in order[~stored[order]]:
            if vote[row] != y[row]:
                stored[row] = True
                vote[apart[row] < least] = y[row]
                least = np.minimum(least, apart[row])
        if stored.sum() == before:
            return np.flatnonzero(stored)


def selections(apart: Array, y: Array) -> dict[str, Array]:
    every = np.arange(len(y))
    positives, negatives = random.permutation(every[y]), random.permutation(every[~y])
    edited, hard_edited = wilson(apart, y, False), wilson(apart, y, True)
    return {
        "none": every,
        "under": np.r_[positives, negatives[: len(positives)]],
        "under:hard": np.r_[positives[::2], negatives[::2]],
        "hart": hart(apart, y, every, False),
        "hart:hard": hart(apart, y, every, True),
        "wilson": edited,
        "wilson:hard": hard_edited,
        "wilson+hart": hart(apart, y, edited, False),
        "wilson:hard+hart:hard": hart(apart, y, hard_edited, True),
    }


def selection(x: Array, y: Array, train: Array, test: Array) -> Results:
    from scipy.linalg import lstsq
    from scipy.spatial.distance import cdist, pdist, squareform

    known, new, labels = cdist(x[train], x[train]), cdist(x[test], x[train]), y[train]
    apart, to_new = squareform(pdist(known)), cdist(new, known)
    np.fill_diagonal(apart, np.inf)
    for name, rows in selections(apart, labels).items():
        targets, centre = np.where(labels[rows], 1.0, -1.0), known[rows].mean(axis=0)
        centred = known[rows] - centre, targets - targets.mean()
        slopes = lstsq(*centred, cond=1e-10, lapack_driver="gelsy")[0]
        calls = {
            "knn": labels[rows][to_new[:, rows].argmin(axis=1)],
            "fisher": (new - centre) @ slopes + targets.mean() >= 0,
        }
        for model, called in calls.items():
            yield f"{model} {name}", (called[y[test]].mean() + 1 - called[~y[test]].mean()) / 2


def main(job: str, path: str, positive: str, tests: str) -> None:
    table = pd.read_csv(path)
    y = (table.iloc[:, -1].astype(str) == positive).to_numpy()
    x = table if job == "flights" else table.iloc[:, :-1].to_numpy(float)
    studies: dict[str, tuple[Callable[..., Results], list[str]]] = {
        "lda": (lda, ["auc none"]),
        "defaults": (defaults, ["lda none"]),
        "genes": (partial(defaults, solver="svd"), ["lda none"]),
        "flights": (flights, ["l2 none"]),
        "selection": (selection, ["knn none", "knn wilson", "fisher none", "fisher wilson"]),
    }
    study, checked = studies[job]
    results = defaultdict(list)
    for test in json.loads(Path(tests).read_text()):
        is_test = np.zeros(len(y), bool)
        is_test[test] = True
        for name, value in study(x, y, np.flatnonzero(~is_test), np.flatnonzero(is_test)):
            results[name].append(value)
    print(json.dumps({"answer": [np.mean(results[name]) for name in checked]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
