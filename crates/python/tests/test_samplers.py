import imblearn.over_sampling as over
import imblearn.under_sampling as under
import numpy as np
import pandas as pd
import pytest
from catalogue import COMBINED, FOR_NUMBERS, SAMPLERS, SELECTORS, SYNTHESISERS
from imblearn.pipeline import make_pipeline
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import steelyard as sy


def kept(sampler, X, y):
    sampler.fit_resample(X, y)
    return np.sort(sampler.sample_indices_)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (sy.WilsonEditing(), under.EditedNearestNeighbours(kind_sel="mode")),
        (
            sy.WilsonEditing(n_neighbors=5, one_sided=False),
            under.EditedNearestNeighbours(n_neighbors=5, kind_sel="mode", sampling_strategy="all"),
        ),
        (
            sy.WilsonEditing(metric="cityblock"),
            under.EditedNearestNeighbours(
                n_neighbors=NearestNeighbors(n_neighbors=4, p=1), kind_sel="mode"
            ),
        ),
        (sy.TomekLinks(), under.TomekLinks()),
        (sy.NearMiss(), under.NearMiss()),
        (sy.NearMiss(sampling_strategy=0.5), under.NearMiss(sampling_strategy=0.5)),
        (sy.NearMiss(sampling_strategy={0: 77}), under.NearMiss(sampling_strategy={0: 77})),
    ],
    ids=repr,
)
def test_keeps_the_rows_that_imbalanced_learn_keeps(ours, theirs, X, y):
    expected = kept(theirs, X, y)
    assert len(expected) < len(y)
    assert_array_equal(kept(ours, X, y), expected)


@pytest.mark.parametrize(
    ("name", "strategy"),
    [("RandomUnderSampler", one) for one in ["auto", 0.5, {0: 123}]]
    + [
        (name, one)
        for name in ["RandomOverSampler", "SMOTE", "BorderlineSMOTE"]
        for one in ["minority", 0.5, {1: 123}, {1: 333}]
    ],
)
def test_class_sizes_are_those_of_imbalanced_learn(name, strategy, X, y):
    theirs = getattr(over, name, None) or getattr(under, name)
    _, expected = theirs(sampling_strategy=strategy).fit_resample(X, y)
    _, found = getattr(sy, name)(sampling_strategy=strategy).fit_resample(X, y)
    assert_array_equal(np.bincount(found), np.bincount(expected))


@pytest.mark.parametrize("one_sided", [True, False])
def test_a_condensed_set_classifies_every_row(one_sided, X, y):
    rows, labels = sy.HartCondensing(one_sided=one_sided, random_state=0).fit_resample(X, y)
    assert len(labels) < len(y)
    assert (labels.sum() == y.sum()) == one_sided
    assert KNeighborsClassifier(1).fit(rows, labels).score(X, y) == 1


def test_cleaning_follows_laurikkala_and_removes_all_that_imbalanced_learn_does(X, y):
    near = NearestNeighbors(n_neighbors=3).fit(X).kneighbors()[1]
    outvoted = (y[near] != y[:, None]).sum(axis=1) >= 2
    blamed = np.isin(np.arange(len(y)), near[outvoted & (y == 1)])
    found = kept(sy.NeighbourhoodCleaningRule(), X, y)
    assert_array_equal(found, np.flatnonzero((y == 1) | ~(outvoted | blamed)))
    assert set(found) <= set(kept(under.NeighbourhoodCleaningRule(), X, y))


def test_k_centres_keeps_that_many_of_each_class(X, y):
    assert np.bincount(sy.KCentres(n_centres=7).fit_resample(X, y)[1]).tolist() == [7, 7]


def test_mode_seeking_keeps_the_densest_of_each_neighbourhood(X, y):
    found = set(kept(sy.ModeSeek(n_neighbors=4), X, y))
    for members in [np.flatnonzero(y == 0), np.flatnonzero(y == 1)]:
        distances, near = NearestNeighbors(n_neighbors=4).fit(X[members]).kneighbors()
        reach = distances[:, -1]
        densest = reach[near].min(axis=1)
        # Two rows that are each other's fourth neighbour tie, and the seeded order picks one.
        assert set(members[reach < densest]) <= found & set(members)
        assert found & set(members) <= set(members[reach <= densest])


@pytest.mark.parametrize("sampler", SYNTHESISERS)
def test_new_rows_lie_between_their_origin_and_a_near_positive(sampler, X, y):
    sampler = sampler(random_state=0)
    rows, labels = sampler.fit_resample(X, y)
    assert_array_equal(rows[: len(y)], X)
    assert np.bincount(labels).tolist() == [200, 200]
    new, origins = rows[len(y) :], X[sampler.sample_indices_[len(y) :]]
    reach, near = NearestNeighbors(n_neighbors=6).fit(X[y == 1]).kneighbors(origins)
    first_leg = np.linalg.norm(new - origins, axis=1, keepdims=True)
    second_leg = np.linalg.norm(X[y == 1][near] - new[:, None], axis=2)
    assert_allclose((first_leg + second_leg - reach)[:, 1:].min(axis=1), 0, atol=1e-12)


@pytest.mark.parametrize("sampler", SELECTORS)
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_matrix_gives_what_its_features_give(sampler, order, X, y):
    D = np.asarray(cdist(X, X), order=order)
    expected = kept(sampler(random_state=0), X, y)
    sampler = sampler(metric="precomputed", random_state=0)
    rows, _ = sampler.fit_resample(D, y)
    assert_array_equal(np.sort(sampler.sample_indices_), expected)
    assert_array_equal(rows, D[sampler.sample_indices_])


def test_an_asymmetric_matrix_is_read_by_rows_in_either_order(X, y):
    D = cdist(X, X) * np.linspace(1, 2, len(y))
    near = NearestNeighbors(n_neighbors=3, metric="precomputed").fit(D).kneighbors()[1]
    expected = np.flatnonzero((y == 1) | (y[near].sum(axis=1) < 2))
    for stored in [D, np.asfortranarray(D), pd.DataFrame(D)]:
        assert_array_equal(kept(sy.WilsonEditing(metric="precomputed"), stored, y), expected)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_frame_keeps_its_columns_and_types(sampler, frame, y):
    given = pd.Series(np.where(y, "ill", "well"), frame.index, "category", "state")
    sampler = sampler(random_state=0)
    rows, labels = sampler.fit_resample(frame, given)
    pd.testing.assert_series_equal(rows.dtypes, frame.dtypes)
    assert rows.index.equals(labels.index)
    indices = sampler.sample_indices_
    pd.testing.assert_series_equal(labels, given.iloc[indices], check_index=False)
    if type(sampler) in COMBINED:
        assert rows.index.tolist() == list(range(len(rows)))
    elif type(sampler) in [*SYNTHESISERS, sy.SMOTENC]:
        pd.testing.assert_frame_equal(rows[: len(y)], frame.reset_index(drop=True))
    elif not isinstance(sampler, sy.RandomUnderSampler):
        pd.testing.assert_frame_equal(rows, frame.iloc[indices].reset_index(drop=True))
    else:
        pd.testing.assert_frame_equal(rows, frame.iloc[indices])


@pytest.mark.parametrize("sampler", [sy.WilsonEditing, sy.SMOTE])
@pytest.mark.parametrize(
    "classes",
    [[False, True], [True, False], np.int8([1, -1]), [0.0, 1.0], ["b", "a"], np.object_(["", "x"])],
    ids=str,
)
def test_labels_keep_their_type_and_the_rarer_is_positive(sampler, classes, X, y):
    given = np.asarray(classes)[y]
    _, labels = sampler(random_state=0).fit_resample(X, given)
    assert labels.dtype == given.dtype
    assert_array_equal(labels == classes[1], sampler(random_state=0).fit_resample(X, y)[1])


@pytest.mark.parametrize("sampler", [sy.TomekLinks, sy.SMOTE])
def test_arrays_and_lists_come_back_as_they_came(sampler, X, y):
    for dtype in [np.float32, np.int32, ">f8", object]:
        assert sampler().fit_resample(X.astype(dtype), y)[0].dtype == dtype
    rows, labels = sampler(random_state=0).fit_resample(X.tolist(), y.tolist())
    expected = sampler(random_state=0).fit_resample(np.repeat(X, 2, axis=1)[:, ::2], y)
    assert (rows, labels) == (expected[0].tolist(), expected[1].tolist())


@pytest.mark.parametrize("sampler", [sy.RandomUnderSampler, sy.RandomOverSampler])
def test_random_samplers_take_sparse_rows(sampler, X, y):
    rows, _ = sampler(random_state=0).fit_resample(sparse.csc_array(X), y)
    assert rows.format == "csc"
    assert_array_equal(rows.toarray(), sampler(random_state=0).fit_resample(X, y)[0])


def test_other_classes_count_as_one_and_keep_their_labels(X, y):
    many = np.where(y, 9, np.arange(len(y)) % 4)
    _, labels = sy.WilsonEditing(pos_label=9).fit_resample(X, many)
    assert_array_equal(labels, many[kept(sy.WilsonEditing(), X, y)])


def test_a_seed_repeats_and_no_seed_does_not(X, y):
    def draw(seed):
        return kept(sy.RandomUnderSampler(random_state=seed), X, y).tolist()

    assert draw(1) == draw(1) != draw(2)
    assert draw(None) != draw(None)
    for source in [np.random.RandomState, np.random.default_rng]:
        assert draw(source(1)) == draw(source(1)) != draw(source(2))


def test_too_few_neighbours_is_a_warning():
    with pytest.warns(UserWarning, match="2"):
        _, labels = sy.SMOTE().fit_resample(np.arange(9.0)[:, None], [0] * 6 + [1] * 3)
    assert labels == [0] * 6 + [1] * 6


@pytest.mark.parametrize("sampler", FOR_NUMBERS)
def test_a_pipeline_resamples_only_while_fitting(sampler, X, y):
    pipeline = make_pipeline(sampler(random_state=0), LogisticRegression()).fit(X, y)
    by_hand = LogisticRegression().fit(*sampler(random_state=0).fit_resample(X, y))
    assert_array_equal(pipeline.predict_proba(X), by_hand.predict_proba(X))


def test_a_grid_search_scores_as_with_imbalanced_learn(X, y):
    def scores(sampler):
        pipeline = make_pipeline(sampler, KNeighborsClassifier())
        grid = {f"{pipeline.steps[0][0]}__n_neighbors": [1, 3, 5]}
        search = GridSearchCV(pipeline, grid, scoring="roc_auc", error_score="raise").fit(X, y)
        return search.cv_results_["mean_test_score"]

    expected = scores(under.EditedNearestNeighbours(kind_sel="mode"))
    assert_array_equal(scores(sy.WilsonEditing()), expected)
