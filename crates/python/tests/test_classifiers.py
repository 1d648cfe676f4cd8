import numpy as np
import pytest
from catalogue import CLASSIFIERS, on_features
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import steelyard as sy

# One feature, on which LDA has slope 21/13.
LINE, ENDS = np.arange(9.0)[:, None], np.array([0] * 6 + [1] * 3)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "classifier",
    [*map(on_features, CLASSIFIERS), sy.DissimilarityClassifier(), sy.KNN(metric="precomputed")],
    ids=repr,
)
def test_passes_the_checks_of_scikit_learn(classifier):
    results = check_estimator(classifier, on_fail=None, on_skip=None)
    failed = [f"{r['check_name']}: {r['exception']}" for r in results if r["status"] == "failed"]
    assert results
    assert not failed, "\n".join(failed)


def test_lda_gives_the_probabilities_worked_by_hand():
    lda = sy.LDA().fit(LINE, ENDS)
    expected = [1 / 3, 1 / (1 + 2 * np.exp(-1.25 * 21 / 13)), 1, 0]
    assert_allclose(lda.predict_proba([[4.75], [6], [1e6], [-1e6]])[:, 1], expected, rtol=1e-12)


def test_a_prior_or_a_threshold_moves_only_the_cut():
    for lda in [sy.LDA(prior=0.5), sy.LDA(method="threshold")]:
        margins = lda.fit(LINE, ENDS).decision_function([[4.75], [5.75]])
        assert_allclose(margins, [0, 21 / 13], atol=1e-12)


def test_collinear_columns_are_a_warning():
    with pytest.warns(UserWarning, match="rank 1"):
        lda = sy.LDA().fit(np.hstack([LINE, 2 * LINE + 1]), ENDS)
    assert_allclose(lda.predict_proba([[4.75, 10.5]]), [[2 / 3, 1 / 3]], rtol=1e-12)


def test_logistic_regression_is_that_of_scikit_learn(X, y):
    exact = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(X, y)
    found = sy.Logistic(ridge=1e-12).fit(X, y).predict_proba(X)
    assert_allclose(found, exact.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize(("ridge", "theirs"), [(None, LinearRegression()), (30, Ridge(30))])
def test_fisher_is_least_squares(ridge, theirs, X, y):
    found = sy.Fisher(ridge=ridge, scale=None).fit(X, y).decision_function(X)
    assert_allclose(found, theirs.fit(X, 2 * y - 1).predict(X), atol=1e-12)


@pytest.mark.parametrize("k", [1, 5])
def test_knn_votes_as_scikit_learn_does_on_scaled_columns(k, X, y):
    expected = cross_val_predict(make_pipeline(StandardScaler(), KNeighborsClassifier(k)), X, y)
    assert_array_equal(cross_val_predict(sy.KNN(k), X, y), expected)


@pytest.mark.filterwarnings("ignore:no finite cut")
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_outputs_follow_the_sorted_classes_whichever_is_rare(classifier, X, y):
    last = on_features(classifier).fit(X, np.where(y, "z", "m"))
    first = on_features(classifier).fit(X, np.where(y, "a", "m"))
    assert roc_auc_score(y, last.decision_function(X)) > 0.5
    assert_array_equal(first.decision_function(X), -last.decision_function(X))
    assert_array_equal(first.predict(X) == "a", last.predict(X) == "z")
    if hasattr(first, "predict_proba"):
        assert_array_equal(first.predict_proba(X), last.predict_proba(X)[:, ::-1])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_row_is_scored_alike_whatever_categories_come_with_it(frame, y):
    model = sy.Logistic().fit(frame, y)
    alone = [model.decision_function(frame[row : row + 1])[0] for row in range(12)]
    assert_array_equal(alone, model.decision_function(frame)[:12])


def test_a_matrix_is_cut_both_ways(X, y):
    D, folds = cdist(X, X), StratifiedKFold(4)
    selector = sy.WilsonEditing(metric="precomputed")
    model = sy.DissimilarityClassifier(selector, model="fisher:ridge=10", prune="both")
    found = cross_val_predict(model, D, y, cv=folds, method="decision_function")
    for train, test in folds.split(D, y):
        near = np.argsort(D[np.ix_(train, train)], axis=1)[:, 1:4]
        kept = train[(y[train] == 1) | (y[train][near].sum(axis=1) < 2)]
        ridge = Ridge(10).fit(D[np.ix_(kept, kept)], 2 * y[kept] - 1)
        assert_allclose(found[test], ridge.predict(D[np.ix_(test, kept)]), atol=1e-9)


def test_only_the_prototypes_columns_are_read(X, y):
    D = cdist(X, X)
    model = sy.DissimilarityClassifier("kcentres:n=5", prune="columns").fit(D, y)
    columns = model.prototype_indices_
    assert np.bincount(y[columns]).tolist() == [5, 5]
    measured = np.full_like(D, np.nan)
    measured[:, columns] = D[:, columns]
    assert_array_equal(model.decision_function(measured), model.decision_function(D))


def test_l2_is_scikit_learns_penalty(X, y):
    theirs = LogisticRegression(C=0.25, solver="newton-cholesky", tol=1e-12).fit(X, y)
    ours = sy.Logistic(l2=4, scale=None).fit(X, y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-8)


def test_calibrating_gives_a_model_without_probabilities_some(X, y):
    assert not hasattr(sy.KNN(5), "predict_proba")
    chances = sy.Fisher(method="under+bag:n=3+calibrate").fit(X, y).predict_proba(X)[:, 1]
    assert_allclose(chances.mean(), y.mean(), atol=0.02)
