"""Contiguous float64 is read where it lies. The peak resident size sees Rust's memory too."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import steelyard as sy

pytestmark = pytest.mark.skipif(not Path("/proc/self/clear_refs").exists(), reason="needs Linux")


def growth(work):
    def peak():
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])

    # This lowers the recorded peak to the present size.
    Path("/proc/self/clear_refs").write_text("5")
    before = peak()
    work()
    return peak() - before


@pytest.fixture(scope="module")
def cells():
    line = np.random.default_rng(0).random(4000)
    cells = np.abs(line[:, None] - line)
    cells.flags.writeable = False
    return cells


def rare(rows):
    return np.arange(len(rows)) % 50 == 0


def test_a_copy_would_be_seen(cells):
    assert growth(cells.copy) > cells.nbytes / 2


@pytest.mark.parametrize(
    "stored", [np.asarray, np.transpose, lambda cells: pd.DataFrame(cells, copy=False)]
)
def test_a_matrix_is_not_copied(stored, cells):
    for estimator in [sy.NearMiss(metric="precomputed"), sy.KNN(metric="precomputed")]:
        assert growth(lambda e=estimator: e.fit(stored(cells), rare(cells))) < cells.nbytes / 2


def test_a_table_is_not_copied(cells):
    X = cells.reshape(-1, 400)
    sampler = sy.NearMiss(n_jobs=2)
    assert growth(lambda: sampler.fit_resample(X, rare(X))) < X.nbytes / 2
