"""Ctrl-C, sent by a Python thread, which could not run if the GIL were held."""

import faulthandler
import linecache
import signal
import sys
import threading

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import steelyard as sy


def interrupt_native_call(thread, over):
    sightings = 0
    while sightings < 10 and not over.wait(0.02):
        frame = sys._current_frames()[thread]
        sightings += "_native." in linecache.getline(frame.f_code.co_filename, frame.f_lineno)
    if not over.is_set():
        signal.raise_signal(signal.SIGINT)


@pytest.fixture
def ctrl_c():
    # A shell starts background jobs with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    over = threading.Event()
    sender = threading.Thread(target=interrupt_native_call, args=[threading.get_ident(), over])
    # Work that does not stop would hang the whole run.
    faulthandler.dump_traceback_later(300, exit=True, file=sys.__stderr__)
    sender.start()
    yield
    over.set()
    sender.join()
    faulthandler.cancel_dump_traceback_later()
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    "work",
    [
        sy.WilsonEditing(one_sided=False, metric="manhattan").fit_resample,
        sy.HartCondensing(metric="manhattan").fit_resample,
        sy.LDA(method="tomek", metric="manhattan").fit,
        lambda X, y: sy.compare(X, y, models="knn", methods="none", metric="manhattan"),
    ],
    ids=["editing", "condensing", "fit", "compare"],
)
def test_hours_of_work_stop_and_the_next_call_runs(work, ctrl_c):
    X = np.random.default_rng(0).random((1_000_000, 24))
    with pytest.raises(KeyboardInterrupt):
        work(X, np.arange(len(X)) % 3 == 0)
    assert sy.pdist([[0, 0], [3, 4]]).tolist() == [5]


def test_an_interrupt_inside_a_classifier_ends_the_study(X, y):
    fits = []

    class Interrupted(LogisticRegression):
        def fit(self, X, y):
            fits.append(len(y))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sy.compare(X, y, models=Interrupted())
    assert len(fits) == 1
