import numpy as np
import pytest
from catalogue import CLASSIFIERS, on_features
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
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


def may_differ_from_copies(classifier):
    """Whether it draws, bins or leaves out rows, for which a weighted row is one observation."""
    by_rows = (sy.Additive, sy.Boost, sy.Forest, sy.DistanceRidge, sy.Blend, sy.Classifier)
    in_space = isinstance(classifier, sy.DissimilarityClassifier)
    return isinstance(classifier, by_rows) or in_space or "smote" in classifier.method


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "classifier",
    [
        *(on_features(kind) for kind in CLASSIFIERS if kind is not sy.QDA),
        # The checks of weights have classes without a covariance, which plain QDA refuses.
        sy.QDA(ridge=0.01),
        sy.DissimilarityClassifier(),
        sy.KNN(metric="precomputed"),
        *(
            sy.Rebalanced(LogisticRegression(), method)
            for method in ["none", "weight", "threshold"]
        ),
    ],
    ids=repr,
)
def test_passes_the_checks_of_scikit_learn(classifier):
    checks = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ["dense", "sparse"]]
    excused = dict.fromkeys(checks, "not copies") if may_differ_from_copies(classifier) else {}
    if isinstance(classifier, sy.Rebalanced) and classifier.method == "weight":
        reason = "the risks are calibrated on inner folds, and the cut is not at a risk of one half"
        excused = dict.fromkeys([*checks, "check_classifiers_train"], reason)
    results = check_estimator(
        classifier, expected_failed_checks=excused, on_fail=None, on_skip=None
    )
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
@pytest.mark.parametrize("classifier", [one for one in CLASSIFIERS if one is not sy.Rebalanced])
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


@pytest.mark.parametrize(
    "model", [sy.LDA(method="threshold"), sy.Logistic(method="weight"), sy.Fisher()], ids=repr
)
@pytest.mark.parametrize("classes", [[0, 1], [1, 0], [0, 1, 2]], ids=str)
def test_coefficients_give_the_decision_function(model, classes, X, y):
    codes = y if len(classes) == 2 else np.where(X[:, 3] > 3, 2, y)
    margins = model.fit(X, np.array(classes)[codes]).decision_function(X)
    linear = X @ model.coef_.T + model.intercept_
    if len(classes) == 2:
        assert_allclose(linear.ravel(), margins, atol=1e-10)
    else:
        assert_allclose(np.diff(linear), np.diff(margins), atol=1e-10)


def test_the_cut_is_told_as_a_score_and_as_a_probability(X, y):
    model = sy.Logistic(method="threshold").fit(X, y)
    assert_allclose([model.cut_, model.threshold_], [np.log(40 / 200), 40 / 240])
    assert not hasattr(sy.Boost(n_estimators=2).fit(X, y), "coef_")


def test_sample_weight_is_that_of_scikit_learn(X, y):
    weights = np.random.default_rng(0).uniform(0, 3, len(y))
    exact = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(X, y, weights)
    assert_allclose(sy.Logistic(ridge=1e-12).fit(X, y, weights).coef_, exact.coef_, atol=1e-8)


@pytest.mark.parametrize("model", [sy.Logistic(l2=1, scale=None), sy.KNN(3, scale=None)], ids=repr)
def test_sparse_rows_give_what_dense_ones_give(model, X, y):
    X = np.where(X > 0, X, 0)
    expected = model.fit(X, y).decision_function(X + 0.1)
    found = model.fit(sparse.csc_matrix(X), y).decision_function(sparse.coo_array(X + 0.1))
    assert_allclose(found, expected, atol=1e-6)
