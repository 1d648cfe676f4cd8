"""Times one library call on data in memory: calls.py JOB FILE.

Prints the seconds and an answer that Steelyard's is checked against, as JSON.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE
from imblearn.under_sampling import (
    CondensedNearestNeighbour,
    EditedNearestNeighbours,
    NearMiss,
    TomekLinks,
)
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_svmlight_file
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder

Array = NDArray[Any]


def kept(sampler: Any, x: Array, y: Array) -> Array:
    sampler.fit_resample(x, y)
    return np.sort(sampler.sample_indices_)


def edit_with_faiss(x: Array, y: Array) -> Array:
    import faiss

    narrow = x.astype(np.float32)
    index = faiss.IndexFlatL2(x.shape[1])
    index.add(narrow)
    negatives = np.flatnonzero(y == 0)
    _, nearest = index.search(narrow[negatives], 4)
    return np.setdiff1d(np.arange(len(y)), negatives[y[nearest[:, 1:]].sum(axis=1) >= 2])


def lda(x: Array, y: Array, solver: str) -> Array:
    slopes: Array = LinearDiscriminantAnalysis(solver=solver).fit(x, y).coef_[0]
    return slopes / float(slopes[0])


def logistic(x: Any, y: Array, solver: str = "lbfgs") -> Array:
    """At this tolerance the scores are right to about three decimals."""
    model = LogisticRegression(solver=solver, tol=1e-7, max_iter=10_000).fit(x, y)
    return np.asarray(model.decision_function(x[:20]))


def with_indicators(x: Array) -> Any:
    return sparse.hstack([OneHotEncoder().fit_transform(x[:, :1]), x[:, 1:]], format="csr")


def knn(x: Any, y: Array, algorithm: str = "auto") -> Array:
    half = len(y) // 2
    model = KNeighborsClassifier(5, algorithm=algorithm, n_jobs=-1).fit(x[:half], y[:half])
    return np.asarray(model.predict(x[half:]))


def boosted(x: Array, y: Array) -> Any:
    from lightgbm import LGBMClassifier

    model = LGBMClassifier(
        n_estimators=200,
        num_leaves=16,
        learning_rate=0.05,
        subsample=0.7,
        subsample_freq=1,
        colsample_bytree=0.5,
        reg_lambda=1,
        n_jobs=os.cpu_count(),
        verbose=-1,
    )
    return model.fit(x, y)


def forward(matrix: Array, y: Array, candidates: int | None = None) -> list[int]:
    """Steelyard's updates: one product with the columns for each of 20 prototypes."""
    if candidates is not None:
        drawn = np.random.default_rng(0).choice(len(y), candidates, replace=False)
        matrix = matrix.take(np.sort(drawn), axis=1)
    weights = 0.5 / np.bincount(y)[y]
    roots = np.sqrt(weights)
    columns = matrix - weights @ matrix
    columns *= roots[:, None]
    residuals = roots * (y - 0.5)
    products, unexplained = residuals @ columns, np.einsum("ij,ij->j", columns, columns)
    basis, chosen = np.empty((0, len(y))), []
    for _ in range(20):
        chosen.append(int(np.argmax(products**2 / unexplained)))
        direction = columns[:, chosen[-1]]
        for _ in range(2):
            direction = direction - (basis @ direction) @ basis
        direction /= np.linalg.norm(direction)
        along = direction @ columns
        products -= (residuals @ direction) * along
        unexplained -= along**2
        unexplained[chosen] = np.inf
        basis = np.vstack([basis, direction])
    return [len(set(chosen))]


JOBS: dict[str, Callable[[Array, Array], Any]] = {
    "wilson": lambda x, y: kept(EditedNearestNeighbours(kind_sel="mode", n_jobs=-1), x, y),
    "faiss": edit_with_faiss,
    "tomek": lambda x, y: kept(TomekLinks(n_jobs=-1), x, y),
    "hart": lambda x, y: kept(CondensedNearestNeighbour(random_state=0), x, y),
    "smote": lambda x, y: [len(SMOTE(random_state=0).fit_resample(x, y)[1])],
    "nearmiss": lambda x, y: kept(NearMiss(n_jobs=-1), x, y),
    "adasyn": lambda x, y: [len(ADASYN(random_state=0).fit_resample(x, y)[0])],
    "borderline-smote": lambda x, y: [len(BorderlineSMOTE(random_state=0).fit_resample(x, y)[0])],
    "lda": partial(lda, solver="lsqr"),
    "wide-lda": partial(lda, solver="svd"),
    "logistic": logistic,
    "levels": lambda x, y: logistic(with_indicators(x), y),
    "knn": knn,
    "boost": lambda x, y: [boosted(x, y).n_estimators_],
    "auc": lambda x, y: [roc_auc_score(y, x[:, 0])],
    "manhattan": lambda x, _: pdist(x, "cityblock")[::9973].copy(),
}


def load(path: str) -> tuple[Any, Array]:
    if path.endswith(".svm"):
        x, y = load_svmlight_file(path)
        return x, y.astype(int)
    table = np.load(path)
    return np.ascontiguousarray(table[:, :-1]), table[:, -1].astype(int)


def calls(job: str, path: str) -> list[Callable[[], Any]]:
    """The ways to do a job, of which the quickest counts. The first gives the answer."""
    if job == "read-logistic":
        return [lambda: logistic(*load(path))]
    if job == "text":
        texts = pd.read_csv(path).iloc[:, 0].fillna("")
        vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=5, sublinear_tf=True)
        return [lambda: [vectorizer.fit_transform(texts).shape[0]]]
    x, y = load(path)
    rows, columns = x.shape
    if job == "reasons":
        trees = boosted(x, y)
        return [lambda: [len(trees.predict(x, pred_contrib=True))]]
    if job == "one-query":
        model = KNeighborsClassifier(5).fit(x[:-1], y[:-1])
        return [lambda: model.predict(x[-1:])]
    if job.startswith("forward"):
        return [partial(forward, cdist(x, x), y, 1000 if job == "forward-sampled" else None)]
    if job == "any-logistic":
        solvers = ["lbfgs", "newton-cg"] + ["newton-cholesky"] * (columns <= 1000)
        return [partial(logistic, x, y, solver) for solver in solvers]
    if job == "any-lda":
        return [partial(lda, x, y, solver) for solver in ["svd"] + ["lsqr"] * (columns < rows)]
    if job == "any-knn":
        return [partial(knn, x, y, way) for way in ["brute"] + ["kd_tree"] * (columns <= 15)]
    return [partial(JOBS[job], x, y)]


def best_time(call: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while len(times) < 5 and sum(times) < 3:
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return min(times), answer


def main(job: str, path: str) -> None:
    times, answers = zip(*map(best_time, calls(job, path)), strict=True)
    print(json.dumps({"seconds": min(times), "answer": np.asarray(answers[0], float).tolist()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
