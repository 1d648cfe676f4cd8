"""Bad input is a ValueError. A panic would be a BaseException, which nothing here catches."""

import itertools
import warnings

import numpy as np
import pytest
from catalogue import CLASSIFIERS, SAMPLERS, on_features
from scipy import sparse
from sklearn.linear_model import LinearRegression

import steelyard as sy

X, Y = np.arange(24.0).reshape(12, 2) ** 2 % 17, [0] * 7 + [1] * 5
D = np.abs(X[:, :1] - X[:, 0])


def with_cell(cells, value):
    changed = cells.copy()
    changed[2, 1] = value
    return changed


def precomputed(matrix):
    return sy.WilsonEditing(metric="precomputed").fit_resample(matrix, Y)


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("one class", lambda: sy.SMOTE().fit_resample(X, [1] * 12)),
        ("3 classes.*pos_label", lambda: sy.LDA(pos_label=1).fit(X, [0, 1, 2] * 4)),
        ("3 classes.*pos_label", lambda: sy.roc_auc_score([0, 1, 2] * 4, X[:, 0])),
        ("for two classes", lambda: sy.BestLinear().fit(X, [0, 1, 2] * 4)),
        ("balanced-accuracy", lambda: sy.LDA(aim="recall=0.9").fit(X, [0, 1, 2] * 4)),
        ("12 labels", lambda: sy.LDA().fit(X, Y[1:])),
        ("no label", lambda: sy.LDA().fit(X, [None, *Y[1:]])),
        ("pos_label=7", lambda: sy.LDA(pos_label=7).fit(X, Y)),
        ("inf", lambda: sy.LDA().fit(with_cell(X, np.inf), Y)),
        ("sparse", lambda: precomputed(sparse.csr_array(D))),
        ("var", lambda: sy.LDA().fit([[2], [2], [2], [5], [5]], [0, 0, 0, 1, 1])),
        ("rare", lambda: sy.QDA().fit([[0], [2], [4], [8]], ["a", "a", "a", "rare"])),
        ("odd", lambda: sy.KNN(2).fit(X, Y)),
        ("tuned", lambda: sy.KNN(method="threshold").fit(X, Y)),
        ("smote", lambda: sy.LDA(method="smoat").fit(X, Y)),
        ("euclidean", lambda: sy.pdist(X, "euclidian")),
        ("square", lambda: precomputed(X)),
        ("negative", lambda: precomputed(with_cell(D, -1))),
        ("NaN", lambda: precomputed(with_cell(D, np.nan))),
        ("features", lambda: sy.SMOTE(metric="precomputed").fit_resample(D, Y)),
        ("cannot be met", lambda: sy.SMOTE(sampling_strategy={0: 3}).fit_resample(X, Y)),
        ("NaN", lambda: sy.roc_auc_score([0, 1], [0.5, np.nan])),
        ("use folds=5", lambda: sy.compare(X, Y, folds=6)),
        ("^cost", lambda: sy.compare(X, Y, cost=-1)),
        ("classifier", lambda: sy.compare(X, Y, models=LinearRegression())),
        ("nothing could be run", lambda: sy.compare(X, Y, models="knn", methods="weight")),
        ("group", lambda: sy.compare(X, Y, groups=[1, 2])),
        ("memory", lambda: sy.pdist(np.zeros((3_000_000, 1)))),
    ],
)
def test_a_refusal_names_its_cause_in_the_terms_of_python(words, call):
    with pytest.raises(ValueError, match=words) as refusal:
        call()
    assert "--" not in str(refusal.value)


def outcome(estimator, rows, labels):
    """Whether the estimator took the input; if so, what it gave must be whole."""
    try:
        with warnings.catch_warnings(record=True) as told:
            warnings.simplefilter("always")
            estimator.fit(rows, labels)
        if hasattr(estimator, "predict"):
            assert not np.isnan(estimator.decision_function(rows)).any()
        elif not any("is left" in str(one.message) for one in told):
            assert set(np.asarray(labels)[estimator.sample_indices_]) == set(labels)
    except ValueError:
        return False
    return True


def made(kind):
    if kind is sy.SMOTENC:
        return kind([0], random_state=0)
    return on_features(kind) if kind in CLASSIFIERS else kind(random_state=0)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", SAMPLERS + CLASSIFIERS)
def test_any_parameter_is_taken_or_refused(kind):
    values = [None, -1, 0, 1, 2**62, 2**70, 1e-300, 1e300, np.nan, np.inf, "", "x", [], {}, True]
    settings = itertools.product(made(kind).get_params(deep=False), values)
    taken = {outcome(made(kind).set_params(**{key: value}), X, Y) for key, value in settings}
    assert taken == {True, False}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", SAMPLERS + CLASSIFIERS)
def test_any_table_is_taken_or_refused(kind):
    tables = [X, X * 0, X * np.nan, X * 1e306, X * 1e-320, X[:, :0], X[:, 0], X[None], X * 1j]
    tables += [with_cell(X, value) for value in [np.nan, 1e308, -np.inf]]
    tables += [X.astype(str), X > 8, np.tile(X, 20), None, "text", [[1], [2, 3]] * 6]
    cases = [(table, Y) for table in tables]
    cases += [(X[:2], [0, 1]), (X[:3], [0, 1, 0]), (X[:0], []), (X, [1] + [0] * 11), (X, X[:, 0])]
    assert {outcome(made(kind), *case) for case in cases} == {True, False}


@pytest.mark.parametrize("key", sorted(sy.compare.__kwdefaults__))
def test_compare_refuses_nonsense_in_any_argument(key):
    for value in [-1.5, np.nan, "no such thing", object(), [[]], np.zeros((2, 2))]:
        with pytest.raises(ValueError, match=r"\w"):
            sy.compare(X, Y, **{key: value})
