"""Steelyard's own splits, spread over a cluster through joblib."""

import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, TypeAlias

import joblib
import numpy as np
from numpy.typing import NDArray

from . import _native

# A split's number, and the arms to run on it.
SplitJob: TypeAlias = tuple[int, list[int]]
Spread: TypeAlias = Callable[[list[SplitJob]], list[bytes]]

# On one machine, threads are quicker than any of these.
_LOCAL = ["LokyBackend", "MultiprocessingBackend", "SequentialBackend", "ThreadingBackend"]
# The rows are sent again if every worker that held them has died, at most this often.
_ATTEMPTS = 3


def on_cluster(study: tuple[Any, ...]) -> Spread | None:
    """What runs a study's splits on joblib's backend, unless that is a local one."""
    backend, _ = joblib.parallel.get_active_backend()
    if type(backend).__name__ in _LOCAL:
        return None
    sent: list[Any] = []

    def rows() -> Any:
        if not sent:
            packed = np.frombuffer(pickle.dumps(study, pickle.HIGHEST_PROTOCOL), dtype=np.uint8)
            # Dask then keeps one copy on each worker, for all the splits.
            client = getattr(backend, "client", None)
            sent.append(
                packed if client is None else client.scatter(packed, broadcast=True, hash=False)
            )
        return sent[0]

    def spread(jobs: list[SplitJob], attempts: int = _ATTEMPTS) -> list[bytes]:
        try:
            calls = [joblib.delayed(_run_split)(rows(), job) for job in jobs]
            return list(joblib.Parallel(n_jobs=-1, batch_size=1)(calls))
        except CancelledError:
            if attempts == 1:
                raise
            sent.clear()
            return spread(jobs, attempts - 1)

    return spread


def _run_split(packed: NDArray[np.uint8], job: SplitJob) -> bytes:
    data, target, plan, options = pickle.loads(packed.data)
    return _native.run_split(data, target, plan, options, job)
