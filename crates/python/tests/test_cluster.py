"""Steelyard's own splits on a Dask cluster."""

import os

import joblib
import numpy as np
from distributed import Client, LocalCluster

import steelyard


def _count_splits_and_die_once(folder):
    run_split = steelyard._native.run_split

    def counted(*arguments):
        number = arguments[-1][0]
        is_first_try = not list(folder.glob(f"{number}-*"))
        (folder / f"{number}-{os.getpid()}").touch()
        if number == 4 and is_first_try:
            os._exit(1)
        return run_split(*arguments)

    steelyard._native.run_split = counted


def test_a_cluster_that_loses_a_worker_gives_the_local_numbers(tmp_path):
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 4))
    y = X[:, 0] + random.normal(size=300) > 1.5
    settings = {"models": "logistic,boost:trees=20", "repeats": 2, "aim": "recall=0.8"}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        client.run(_count_splits_and_die_once, tmp_path)
        spread = steelyard.compare(X, y, **settings)
    assert spread.details == steelyard.compare(X, y, **settings).details
    assert len({path.name.split("-")[1] for path in tmp_path.iterdir()}) == 2
    assert list(tmp_path.glob("4-*"))
