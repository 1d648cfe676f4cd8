"""imbalanced-learn's names and arguments, against that library on data without tied distances."""

import inspect
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from catalogue import SAMPLERS
from imblearn.ensemble import BalancedBaggingClassifier
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeClassifier
from swapped import counterpart

import steelyard as sy

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CLEANED = ["auto", "all", "majority", "not majority", "not minority", [0], [0, 1]]
EDITORS = [sy.EditedNearestNeighbours, sy.RepeatedEditedNearestNeighbours, sy.AllKNN]
DETERMINISTIC = [
    *((kind, {"sampling_strategy": one}) for kind in [*EDITORS, sy.TomekLinks] for one in CLEANED),
    *((kind, {"kind_sel": "mode", "n_neighbors": k}) for kind in EDITORS for k in [2, 3, 4]),
    (sy.RepeatedEditedNearestNeighbours, {"max_iter": 2}),
    (sy.AllKNN, {"allow_minority": True, "n_neighbors": 12}),
    (sy.AllKNN, {"n_neighbors": 12}),
    (sy.EditedNearestNeighbours, {"n_neighbors": NearestNeighbors(n_neighbors=6, p=1)}),
    *(
        (sy.NearMiss, {"version": version, "sampling_strategy": one})
        for version in [1, 2, 3]
        for one in ["auto", "majority", {0: 25}]
    ),
    (sy.NearMiss, {"version": 3, "n_neighbors_ver3": 6, "n_neighbors": 2}),
]


@pytest.fixture(params=[[0.8, 0.2], [0.55, 0.15, 0.3]], ids=["two", "three"])
def data(request):
    shares = request.param
    return make_classification(
        400, 6, n_informative=4, n_classes=len(shares), weights=shares, random_state=0
    )


@pytest.mark.parametrize(
    ("kind", "arguments"), DETERMINISTIC, ids=lambda one: getattr(one, "__name__", str(one))
)
def test_the_same_rows_are_kept(kind, arguments, data):
    ours, theirs = kind(**arguments), counterpart(kind)(**arguments)
    ours.fit_resample(*data)
    theirs.fit_resample(*data)
    assert len(theirs.sample_indices_) < len(data[1])
    order = np.asarray if kind in EDITORS else np.sort
    assert_array_equal(ours.sample_indices_, order(theirs.sample_indices_))
    assert ours.sampling_strategy_ == dict(theirs.sampling_strategy_)


@pytest.mark.parametrize("kind", list(filter(counterpart, SAMPLERS)))
def test_every_argument_is_taken_with_the_same_default(kind):
    ours = inspect.signature(kind).parameters
    for name, theirs in inspect.signature(counterpart(kind)).parameters.items():
        assert theirs.default in (ours[name].default, inspect.Parameter.empty)


@pytest.mark.parametrize(
    ("kind", "strategy"),
    [(sy.SMOTE, one) for one in ["minority", "not minority", "not majority", "all", {1: 150}]]
    + [(sy.RandomUnderSampler, one) for one in ["majority", "not majority", "all", {0: 70, 1: 9}]]
    + [pytest.param(sy.RandomOverSampler, lambda y: {1: 2 * Counter(y)[1]}, id="function")],
    ids=str,
)
def test_a_strategy_gives_the_same_sizes(kind, strategy, data):
    ours, theirs = kind(sampling_strategy=strategy), counterpart(kind)(sampling_strategy=strategy)
    assert Counter(ours.fit_resample(*data)[1]) == Counter(theirs.fit_resample(*data)[1])
    assert ours.sampling_strategy_ == dict(theirs.sampling_strategy_)


@pytest.mark.parametrize(("kind", "part"), [(sy.SMOTEENN, "enn"), (sy.SMOTETomek, "tomek")])
def test_a_combined_sampler_cleans_what_smote_gives_as_theirs_does(kind, part, data):
    smote = counterpart(sy.SMOTE)(random_state=0)
    theirs = counterpart(kind)(smote=smote).fit_resample(*data)
    ours = kind(smote=smote)
    assert_array_equal(ours.fit_resample(*data)[0], theirs[0])
    by_hand = getattr(ours, f"{part}_").fit_resample(*sy.SMOTE(random_state=1).fit_resample(*data))
    assert_array_equal(kind(random_state=1).fit_resample(*data)[0], by_hand[0])


def test_condensing_is_one_pass_from_one_random_row(X, y):
    kept = set(sy.CondensedNearestNeighbour(random_state=0).fit(X, y).sample_indices_)

    def one_pass(first):
        store = [*np.flatnonzero(y == 1), first]
        for row in np.flatnonzero(y == 0):
            nearest = store[np.linalg.norm(X[store] - X[row], axis=1).argmin()]
            store += [row] * int(y[nearest] == 1)
        return set(store)

    assert len(kept) < len(y)
    assert any(one_pass(first) == kept for first in kept if y[first] == 0)


def test_borderline_2_grows_from_their_border_and_toward_other_classes(X, y):
    theirs = counterpart(sy.BorderlineSMOTE)(kind="borderline-2")
    theirs.fit_resample(X, y)
    ours = sy.BorderlineSMOTE(kind="borderline-2", sampling_strategy={1: 2000}, random_state=0)
    new, origins = ours.fit_resample(X, y)[0][len(y) :], ours.sample_indices_[len(y) :]
    assert set(origins) == set(theirs.in_danger_indices[1])
    reach, near = (part[origins] for part in NearestNeighbors(n_neighbors=5).fit(X).kneighbors())
    first_leg = np.linalg.norm(new - X[origins], axis=1)
    detour = first_leg[:, None] + np.linalg.norm(X[near] - new[:, None], axis=2) - reach
    assert_allclose(detour.min(axis=1), 0, atol=1e-9)
    partner = np.arange(len(new)), detour.argmin(axis=1)
    step, is_fellow = first_leg / reach[partner], y[near[partner]] == 1
    assert 0.45 < step[~is_fellow].max() <= 0.5 < step[is_fellow].max()


def test_smotenc_gives_the_categories_and_segments_that_theirs_can(X, y):
    frame = pd.DataFrame(X).add_prefix("x").assign(site=np.where(X[:, 0] > 0.8, "north", "south"))
    ours = sy.SMOTENC(["site"], k_neighbors=3, random_state=0)
    new = ours.fit_resample(frame, y)[0][len(y) :]
    rare, sites = X[y == 1], frame.site.to_numpy()[y == 1]
    gap = np.median(rare.std(axis=0)) / np.sqrt(2)
    points = np.column_stack([rare, gap * (sites == "north"), gap * (sites == "south")])
    near = NearestNeighbors(n_neighbors=3).fit(points).kneighbors()[1]
    origins = np.searchsorted(np.flatnonzero(y), ours.sample_indices_[len(y) :])
    assert_array_equal(new.site == "north", (sites[near[origins]] == "north").sum(axis=1) >= 2)
    steps = (new.iloc[:, :4].to_numpy() - rare[origins])[:, None] / (
        rare[near[origins]] - rare[origins, None]
    )
    assert_allclose(np.ptp(steps, axis=2).min(axis=1), 0, atol=1e-8)


def test_shrinkage_adds_the_noise_that_theirs_does(X, y):
    def spread(kind):
        sampler = kind(sampling_strategy={1: 20_000}, shrinkage=0.7, random_state=0)
        rows, _ = sampler.fit_resample(X, y)
        return (rows - X[sampler.sample_indices_])[len(y) :].std(axis=0)

    # Each standard deviation has a standard error of 0.5%.
    assert_allclose(
        spread(sy.RandomOverSampler), spread(counterpart(sy.RandomOverSampler)), rtol=0.03
    )


def test_replacement_draws_a_row_more_than_once(X, y):
    sampler = sy.RandomUnderSampler(sampling_strategy={0: 150}, replacement=True, random_state=0)
    rows = sampler.fit(X, y).sample_indices_
    assert len(set(rows)) < len(rows) == 190


@pytest.mark.parametrize(
    "kind", [sy.RandomUnderSampler, sy.RandomOverSampler, sy.SMOTE, sy.NearMiss]
)
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_a_sampler_works_inside_balanced_bagging(kind, container, X, y):
    bag = BalancedBaggingClassifier(DecisionTreeClassifier(), 4, sampler=kind(), random_state=0)
    bag.fit(container(X), np.where(y, "ill", "well"))
    for member in bag.estimators_:
        assert_allclose(member[-1].tree_.value[0, 0], [0.5, 0.5])
