"""Pickles, and work in other processes."""

import multiprocessing
import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from catalogue import CLASSIFIERS, FOR_NUMBERS, on_features
from distributed import Client, LocalCluster
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV

import steelyard as sy


def revived(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("sampler", FOR_NUMBERS)
def test_a_sampler_pickles(sampler, X, y):
    fitted = sampler(random_state=3).fit(X, y)
    assert_array_equal(revived(fitted).sample_indices_, fitted.sample_indices_)
    assert_array_equal(revived(fitted).fit_resample(X, y)[0], fitted.fit_resample(X, y)[0])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_classifier_pickles_bit_for_bit(classifier, frame, y):
    frame = frame.drop(columns="word")
    fitted = on_features(classifier).fit(frame, y)
    assert_array_equal(revived(fitted).decision_function(frame), fitted.decision_function(frame))


def test_a_classifier_of_a_matrix_pickles(X, y):
    D = cdist(X, X)
    fitted = sy.DissimilarityClassifier(sy.HartCondensing(), prune="both").fit(D, y)
    assert_array_equal(revived(fitted).decision_function(D), fitted.decision_function(D))


def test_a_comparison_pickles_with_its_report(X, y):
    found = sy.compare(X, y, repeats=2)
    again = revived(found)
    pd.testing.assert_frame_equal(again, found)
    assert (again.details, again.text, again.html) == (found.details, found.text, found.html)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_does_not_wait_for_its_parents_threads(X):
    expected = sy.pdist(X)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(sy.pdist, [X]).get(timeout=300), expected)


def test_dask_gives_the_results_of_a_serial_run(X, y):
    def work(n_jobs):
        pipeline = Pipeline([("sampler", None), ("model", sy.LDA())])
        grid = {"sampler": [sampler(random_state=0) for sampler in FOR_NUMBERS]}
        search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=2, n_jobs=n_jobs).fit(X, y)
        studies = joblib.Parallel(n_jobs)(
            joblib.delayed(sy.compare)(X, y, repeats=2, random_state=seed) for seed in range(2)
        )
        outside = {"models": RandomForestClassifier(5), "methods": ["tuned", "smote", SMOTE()]}
        studies.append(sy.compare(X, y, repeats=1, n_jobs=n_jobs, **outside))
        assert (studies[-1].status == "ok").all()
        assert np.isfinite(search.cv_results_["mean_test_score"]).all()
        return search.cv_results_["mean_test_score"].tolist(), [one.details for one in studies]

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        spread = work(-1)
        assert any(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert spread == work(1)
