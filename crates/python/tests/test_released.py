"""Estimators that a release pickled open whole, and give what they gave."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

import steelyard as sy

RELEASES = sorted(Path(__file__).with_name("released").glob("*.pickle"))

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def saved(request):
    return pickle.loads(request.param.read_bytes())


def test_there_is_a_release():
    assert RELEASES


def test_a_classifier_predicts_and_fits_again(saved):
    for model, rows, margins in saved["classifiers"]:
        assert_allclose(model.decision_function(np.array(rows)), margins, atol=1e-10)
        assert type(model).__name__ in repr(model)
        for again in [clone(model), model]:
            refitted = again.fit(np.array(rows), saved["y"])
            # A later release may fit trees and prototypes better, and so otherwise.
            if not isinstance(model, sy.Boost | sy.Forest | sy.DistanceRidge):
                assert_allclose(refitted.decision_function(np.array(rows)), margins, atol=1e-8)


def test_a_sampler_draws_the_same_rows(saved):
    for sampler, rows, drawn in saved["samplers"]:
        assert len(sampler.sample_indices_) == len(drawn)
        assert_allclose(sampler.fit_resample(np.array(rows), saved["y"])[0], drawn, atol=1e-12)
