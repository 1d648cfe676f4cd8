"""Runs a study on given splits: studies.py STUDY FILE.csv POSITIVE TESTS.json.

Prints, as JSON, the mean results of the arms in which nothing is random.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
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
    x = table.iloc[:, :-1].to_numpy(float)
    studies: dict[str, tuple[Callable[..., Results], list[str]]] = {
        "lda": (lda, ["auc none"]),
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
