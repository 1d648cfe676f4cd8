import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from sklearn.metrics import roc_auc_score

import steelyard as sy


def test_a_tied_pair_counts_half():
    assert sy.roc_auc_score([1, 1, 0, 0, 0], [2, 3, 2, 1, 3]) == pytest.approx(2 / 3, abs=1e-15)


def test_auc_is_that_of_scikit_learn_whichever_class_is_rare(X, y):
    scores = X[:, 0].round(1)
    for labels in [y, 1 - y, y == 1, np.where(y, "ill", "well")]:
        assert_allclose(sy.roc_auc_score(labels, scores), roc_auc_score(labels, scores), rtol=1e-14)
    assert_allclose(sy.roc_auc_score(y, scores, pos_label=0), roc_auc_score(1 - y, scores), 1e-14)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev", "cosine"])
def test_distances_are_those_of_scipy(metric, X):
    assert_allclose(sy.pdist(X, metric), pdist(X, metric), atol=1e-12)


@pytest.mark.parametrize("metric", ["braycurtis", "jaccard"])
def test_distances_of_abundances_are_those_of_scipy(metric):
    counts = np.random.default_rng(0).poisson(0.8, (40, 12))
    theirs = pdist(counts > 0 if metric == "jaccard" else counts, metric)
    assert_allclose(sy.pdist(counts, metric), theirs, atol=1e-14)


def test_gower_is_the_mean_over_columns_of_a_share_of_the_range():
    frame = pd.DataFrame({"age": [20, 30, 60], "sex": ["f", "m", "f"]})
    assert_allclose(sy.pdist(frame, "gower"), [(0.25 + 1) / 2, 1 / 2, (0.75 + 1) / 2])
