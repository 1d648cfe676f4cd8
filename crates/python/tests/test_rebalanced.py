import numpy as np
import pytest
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import NearMiss
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.svm import LinearSVC
from sklearn.utils import get_tags

import steelyard as sy

EXACT = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)


@pytest.mark.parametrize(
    "method",
    [
        "none",
        "threshold",
        "tuned",
        "weight",
        "under",
        "smote",
        "wilson+over",
        "under+bag:n=3",
        "smote+calibrate",
    ],
)
def test_a_method_does_to_their_model_what_it_does_to_ours(method, X, y):
    wrapped, own = (
        sy.Rebalanced(EXACT, method).fit(X, y),
        sy.Logistic(ridge=1e-12, method=method).fit(X, y),
    )
    # No formula is trusted to correct an outside model's probabilities, so those are calibrated.
    if method not in ("weight", "under", "under+bag:n=3"):
        assert_allclose(wrapped.predict_proba(X), own.predict_proba(X), atol=1e-7)
    assert_array_equal(wrapped.predict(X), own.predict(X))


def test_probabilities_follow_the_real_shares_after_weighting(X, y):
    model = sy.Rebalanced(EXACT, "weight").fit(X, y)
    assert model.estimator_.predict_proba(X)[:, 1].mean() > 0.3
    assert_allclose(model.predict_proba(X)[:, 1].mean(), 40 / 240, atol=0.01)


def test_a_cost_puts_the_threshold_where_both_decisions_cost_the_same(X, y):
    model = sy.Rebalanced(EXACT, "threshold", cost=4).fit(X, y)
    assert_allclose(model.threshold_, 1 / 5)
    assert_array_equal(model.predict(X), model.estimator_.predict_proba(X)[:, 1] >= 1 / 5)


def test_an_aim_alone_moves_the_cut_of_a_model_without_probabilities(X, y):
    model = sy.Rebalanced(LinearSVC(), aim="flag=0.3").fit(X, y)
    assert not hasattr(model, "predict_proba")
    assert_allclose(model.predict(X).mean(), 0.3, atol=0.04)


def test_without_a_cut_the_estimator_decides(X, y):
    inner = FixedThresholdClassifier(LogisticRegression(), threshold=0.1)
    model = sy.Rebalanced(inner).fit(X, y)
    assert_array_equal(model.predict(X), inner.fit(X, y).predict(X))
    assert not hasattr(model, "threshold_")


def test_an_outside_sampler_is_a_method(X, y):
    expected = make_pipeline(NearMiss(), LogisticRegression()).fit(X, y).predict(X)
    assert_array_equal(
        sy.Rebalanced(LogisticRegression(), NearMiss()).fit(X, y).predict(X), expected
    )
    moved = sy.Rebalanced(LogisticRegression(), [NearMiss(), "tuned"], aim="flag=0.1").fit(X, y)
    assert moved.predict(X).mean() < 0.2 < expected.mean()


def test_many_classes_are_divided_by_their_shares(X):
    y = np.digitize(X[:, :2].sum(axis=1), [1.5, 3])
    model = sy.Rebalanced(LogisticRegression(), "threshold").fit(X[:, 1:], y)
    ratios = model.estimator_.predict_proba(X[:, 1:]) / np.bincount(y)
    assert_array_equal(model.predict(X[:, 1:]), ratios.argmax(axis=1))


def test_the_estimator_is_left_as_it_was_and_its_seed_is_ours(X, y):
    forest = RandomForestClassifier(3)
    one, again, other = (sy.Rebalanced(forest, random_state=seed).fit(X, y) for seed in [1, 1, 2])
    assert_array_equal(one.predict_proba(X), again.predict_proba(X))
    assert (one.predict_proba(X) != other.predict_proba(X)).any()
    assert forest.random_state is None
    assert not hasattr(forest, "classes_")
    assert get_tags(one).input_tags.sparse


def test_outputs_follow_the_sorted_classes_whichever_is_rare(X, y):
    first, last = (
        sy.Rebalanced(EXACT, "smote+threshold").fit(X, np.where(y, rare, "m")) for rare in "az"
    )
    assert_allclose(first.decision_function(X), -last.decision_function(X), atol=1e-9)
    assert_allclose(first.predict_proba(X), last.predict_proba(X)[:, ::-1], atol=1e-9)
    assert_array_equal(first.predict(X) == "a", last.predict(X) == "z")
