"""`compare` with the user's own estimators, samplers and splits, against scikit-learn's figures."""

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline as with_sampler
from imblearn.under_sampling import ClusterCentroids, NearMiss, TomekLinks
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    GroupKFold,
    ShuffleSplit,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import steelyard as sy

CV = StratifiedKFold(4, shuffle=True, random_state=0)
SCORERS = {
    "auc": "roc_auc",
    "balanced_accuracy": "balanced_accuracy",
    "average_precision": "average_precision",
}


def assert_as_cross_val_score(found, model, X, y, cv=CV, metrics=SCORERS, **arguments):
    assert found.status.tolist() == ["ok"], found.reason
    for ours in metrics:
        expected = cross_val_score(model, X, y, cv=cv, scoring=SCORERS[ours], **arguments)
        assert_allclose(found[ours][0], expected.mean(), rtol=1e-13, err_msg=ours)


def by_columns(numbers, categories):
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers), (OneHotEncoder(), categories)
    )
    return make_pipeline(columns, LogisticRegression())


def documents(y):
    words, random = np.array([f"word{number}" for number in range(30)]), np.random.default_rng(0)
    return [" ".join(random.choice(words[8 * label : 22 + 8 * label], 4)) for label in y]


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(class_weight={0: 9, 1: 1}),
        FixedThresholdClassifier(LogisticRegression(), threshold=0.1),
        RandomForestClassifier(5, random_state=0),
        SGDClassifier(random_state=0),
        KNeighborsClassifier(),
        SVC(class_weight="balanced"),
        with_sampler(NearMiss(), LogisticRegression()),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.parametrize("rare", [1, 0])
def test_under_none_the_figures_are_those_of_cross_val_score(model, rare, X, y):
    y = y if rare else 1 - y
    found = sy.compare(X, y, models=model, methods="none", cv=CV)
    # scikit-learn takes the average precision of the label 1.
    assert_as_cross_val_score(found, model, X, y, metrics=list(SCORERS)[: 2 + rare])


@pytest.mark.parametrize(
    "model",
    [
        by_columns(["single", "gaps"], ["word"]),
        by_columns([0, 1], [6]),
        HistGradientBoostingClassifier(max_iter=5),
    ],
    ids=["names", "places", "categories"],
)
def test_a_frame_reaches_the_estimator_as_it_is(model, frame, y):
    frame = frame.astype({"word": "category"})
    assert_as_cross_val_score(
        sy.compare(frame, y, models=model, methods="none", cv=CV), model, frame, y
    )


@pytest.mark.parametrize("container", [list, np.array, pd.Series])
def test_text_is_compared_under_every_default_method(container, y):
    model, text = make_pipeline(TfidfVectorizer(), MultinomialNB()), container(documents(y))
    assert_as_cross_val_score(
        sy.compare(text, y, models=model, methods="none", cv=CV), model, text, y
    )
    found = sy.compare(text, y, models=model, cv=2)
    assert (found.status == "ok").all()
    assert "smote" in set(found.method)
    assert balanced_accuracy_score(y, found.fit().predict(text)) > 0.7


def test_sparse_rows_stay_sparse(X, y):
    def only_sparse(rows):
        assert sparse.issparse(rows)
        return rows

    model, rows = (
        make_pipeline(FunctionTransformer(only_sparse), LogisticRegression()),
        sparse.csr_array(X),
    )
    assert_as_cross_val_score(
        sy.compare(rows, y, models=model, methods="none", cv=CV), model, rows, y
    )
    assert (sy.compare(rows, y, models=[model, "logistic"], cv=2).status == "ok").all()


@pytest.mark.parametrize(
    "cv",
    [3, ShuffleSplit(3, test_size=0.4, random_state=0), TimeSeriesSplit(3), GroupKFold(3)],
    ids=repr,
)
def test_cv_is_taken_as_scikit_learn_takes_it(cv, X, y):
    groups = np.arange(len(y)) // 20 if isinstance(cv, GroupKFold) else None
    model = SGDClassifier(random_state=0)
    found = sy.compare(X, y, models=model, methods="none", cv=cv, groups=groups)
    assert_as_cross_val_score(found, model, X, y, cv, groups=groups)
    found = sy.compare(X, y, models="lda", methods="none", cv=cv, groups=groups)
    assert_as_cross_val_score(found, sy.LDA(), X, y, cv, groups=groups)


@pytest.mark.parametrize(
    ("method", "sampler"),
    [
        ("tomek", TomekLinks()),
        (NearMiss(version=2), NearMiss(version=2)),
        (ClusterCentroids(random_state=0),) * 2,
    ],
    ids=str,
)
def test_geometry_acts_before_the_last_step(method, sampler, frame, y):
    model = by_columns(["single", "gaps"], ["word"])
    found = sy.compare(frame, y, models=model, methods=[method], cv=CV)
    assert_as_cross_val_score(found[:1], with_sampler(model[0], sampler, model[1]), frame, y)


def test_an_outside_sampler_serves_our_models(X, y):
    found = sy.compare(X, y, models="lda", methods={"miss": NearMiss()}, cv=CV, scale=None)
    assert found.method[0] == "miss"
    assert_as_cross_val_score(found[:1], with_sampler(NearMiss(), sy.LDA()), X, y)


def test_many_classes_get_the_figures_of_cross_val_score(X):
    y, model = np.array(["a", "b", "c"])[np.digitize(X[:, :2].sum(axis=1), [1.5, 3])], SVC()
    found = sy.compare(X, y, models=model, methods="none", cv=CV)
    assert_as_cross_val_score(found, model, X, y, metrics=["balanced_accuracy"])


@pytest.mark.parametrize("model", [LogisticRegression(), sy.Logistic()], ids=repr)
def test_weights_count_in_fitting_and_in_judging_a_test_set(model, X, y):
    weights = 1 + np.arange(len(y)) % 4
    test = (X[160:], y[160:], weights[160:])
    found = sy.compare(
        X[:160], y[:160], models=model, methods="none", sample_weight=weights[:160], test=test
    )
    scores = model.fit(X[:160], y[:160], weights[:160]).decision_function(test[0])
    assert_allclose(found.auc[0], roc_auc_score(test[1], scores, sample_weight=test[2]))
    assert_allclose(
        found.balanced_accuracy[0],
        balanced_accuracy_score(test[1], scores > 0, sample_weight=test[2]),
    )


def test_with_time_every_fit_is_on_the_past(X, y):
    days, spans = np.random.default_rng(0).permutation(len(y)), []

    class Spy(LogisticRegression):
        def fit(self, X, y):
            self.last_ = X[:, 0].max()
            return super().fit(X[:, 1:], y)

        def decision_function(self, X):
            spans.append(X[:, 0].min() - self.last_)
            return super().decision_function(X[:, 1:])

    time = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    found = sy.compare(np.column_stack([days, X]), y, models=Spy(), methods="none,tuned", time=time)
    assert (found.status == "ok").all()
    assert min(spans) > 0


def test_no_step_of_a_pipeline_is_fitted_on_a_row_that_it_scores(X, y):
    overlaps = []

    class Spy(StandardScaler):
        def fit_transform(self, X, y=None):
            self.seen_ = set(X[:, 0])
            return X

        def transform(self, X):
            overlaps.append(self.seen_ & set(X[:, 0]))
            return X

    model, methods = (
        make_pipeline(Spy(), LogisticRegression()),
        ["smote+tuned", "over+calibrate", NearMiss()],
    )
    assert (sy.compare(X, y, models=model, methods=methods, cv=2).status == "ok").all()
    assert overlaps
    assert not any(overlaps)


def test_a_model_that_cannot_take_categories_is_given_them_encoded(frame, y):
    with pytest.warns(UserWarning, match="given them encoded"):
        found = sy.compare(frame, y, models=LogisticRegression(), methods="none,smote", cv=2)
    assert (found.status == "ok").all()
    assert len(found.fit().predict(frame)) == len(y)


@pytest.mark.parametrize(
    "study",
    [
        {"models": "lda,knn:k=3"},
        {"models": "logistic", "aim": "recall=0.8"},
        {"models": SVC(), "cost": 4},
        {"models": RandomForestClassifier(5, random_state=0), "methods": "none"},
        {"models": LogisticRegression(), "methods": {"near": NearMiss()}},
    ],
    ids=str,
)
def test_the_recommendation_is_fitted_as_it_was_judged(study, X, y):
    labels = np.where(y, "ill", "well")
    found = sy.compare(X[:160], labels[:160], test=(X[160:], labels[160:]), **study)
    chosen, model = found.recommendation, found.fit()
    arm = found.set_index(["model", "method"]).loc[chosen["model"], chosen["method"]]
    assert_array_equal(model.predict(X), found.estimator.fit(X[:160], labels[:160]).predict(X))
    judged = sy.evaluate(model, X[160:], labels[160:])
    assert_allclose(judged["auc"], arm.auc)
    # A tuned cut comes from inner folds, which each fit draws afresh.
    if "tuned" not in chosen["method"]:
        assert_allclose(judged["balanced_accuracy"], arm.balanced_accuracy)


def test_cv_cannot_undo_time(X, y):
    study = {"models": "lda", "methods": "none", "time": np.arange(len(y))}
    assert sy.compare(X, y, cv=3, **study).auc[0] == sy.compare(X, y, folds=3, **study).auc[0]
    assert sy.compare(X, y, cv=TimeSeriesSplit(3), **study).status[0] == "ok"
    with pytest.raises(ValueError, match="later"):
        sy.compare(X, y, cv=CV, **study)


def test_a_kernel_is_cut_both_ways(X, y):
    study = {"methods": "none,under,tuned", "cv": CV}
    found = sy.compare(
        X @ X.T, y, models=SVC(kernel="precomputed", class_weight="balanced"), **study
    )
    expected = sy.compare(X, y, models=SVC(kernel="linear", class_weight="balanced"), **study)
    assert_allclose(found.auc, expected.auc, equal_nan=False)
    assert_array_equal(found.fit().predict(X @ X.T), expected.fit().predict(X))


def test_a_search_is_given_the_weights(X, y):
    search = GridSearchCV(LogisticRegression(), {"C": [1]}, cv=2)
    found = sy.compare(X, y, models=[search, LogisticRegression()], methods="weight", cv=CV)
    assert found.auc[0] == found.auc[1]


def test_one_class_against_the_rest_is_fitted_as_that(X, y):
    many = np.where(y, "c", np.where(X[:, 0] > 0, "a", "b"))
    found = sy.compare(X, many, models="lda", pos_label="c", cv=2)
    assert_array_equal(found.fit(X, many).predict(X), found.fit().predict(X))
    assert found.fit().classes_.tolist() == [0, 1]
