import pickle
from collections import Counter

import numpy as np
import pytest
from imblearn import under_sampling
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

import steelyard as sy

SIZES = {"gull": 90, "auk": 35, "tern": 15}
RANDOM = np.random.default_rng(3)
Y = RANDOM.permutation(np.repeat(list(SIZES), list(SIZES.values())))
X = RANDOM.normal(size=(len(Y), 3)) + 1.5 * (Y[:, None] == np.array(list(SIZES)))


def test_logistic_is_scikit_learns_multinomial_model():
    theirs = LogisticRegression(C=0.5, tol=1e-12, max_iter=1000).fit(X, Y)
    ours = sy.Logistic(l2=2, scale=None).fit(X, Y)
    assert_array_equal(ours.classes_, theirs.classes_)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)
    assert_array_equal(pickle.loads(pickle.dumps(ours)).predict(X), theirs.predict(X))


def test_the_nearest_neighbour_is_scikit_learns():
    new = X + 0.3
    expected = KNeighborsClassifier(1).fit(X, Y).predict(new)
    assert_array_equal(sy.KNN(1, scale=None).fit(X, Y).predict(new), expected)


def test_threshold_divides_each_probability_by_its_share():
    lda = sy.LDA(method="threshold").fit(X, Y)
    ratios = lda.predict_proba(X) / [SIZES[name] for name in lda.classes_]
    assert_array_equal(lda.predict(X), lda.classes_[ratios.argmax(axis=1)])


@pytest.mark.parametrize(
    ("sampler", "size"),
    [(sy.SMOTE, 90), (sy.ADASYN, 90), (sy.RandomOverSampler, 90), (sy.RandomUnderSampler, 15)],
)
def test_samplers_even_out_every_class(sampler, size):
    rows, labels = sampler(random_state=0).fit_resample(X, Y)
    assert Counter(labels) == dict.fromkeys(SIZES, size)
    assert len(rows) == len(labels)


@pytest.mark.parametrize("name", ["TomekLinks", "NearMiss"])
def test_selectors_keep_the_rows_of_imbalanced_learn(name):
    ours, theirs = getattr(sy, name)().fit(X, Y), getattr(under_sampling, name)()
    theirs.fit_resample(X, Y)
    assert_array_equal(ours.sample_indices_, np.sort(theirs.sample_indices_))


def test_compare_gives_each_class_its_figures():
    found = sy.compare(X, Y, models="lda", repeats=1)
    classes = found.details["results"][0]["classes"]
    assert {one["class"]: one["rows"] for one in classes} == SIZES
    assert found.recommendation["beats_guessing"]
