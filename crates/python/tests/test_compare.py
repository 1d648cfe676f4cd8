import html
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import steelyard as sy


class Spy(ClassifierMixin, BaseEstimator):
    """Scores by the first column, and tells `seen` the rows of each split."""

    def __init__(self, seen=None):
        self.seen = seen

    def fit(self, X, y):
        self.rows_ = X
        return self

    def decision_function(self, X):
        self.seen(self.rows_, X)
        return X[:, 0]


def test_the_default_study_has_a_row_for_each_arm_and_a_report(X, y):
    found = sy.compare(X, y, repeats=1)
    assert isinstance(found, pd.DataFrame)
    methods = ["none", "threshold", "weight", "over", "under", "smote"]
    assert found.method.tolist()[:12] == methods * 2
    assert (found.status == "ok").all()
    models = ["lda", "logistic", "logistic:l2=auto", "additive", "boost", "distance-ridge", "blend"]
    assert found.verdicts.index.tolist() == models
    assert found.recommendation["model"] in models
    assert found.text.startswith("Of 1,000 new rows")
    assert found.details["data"]["positives"] == 40
    assert f"{found.auc[0]:.3f}" in found.text
    assert "<svg" in found.html
    assert html.escape(found.html) in found._repr_html_()
    assert "--" not in found.text


def test_contrasts_are_differences_of_the_means(X, y):
    found = sy.compare(X, y, models="lda", methods=["none", "under"], repeats=2)
    contrast = found.contrasts.set_index(["method", "baseline", "metric"]).sort_index()
    row = contrast.loc["under", "none", "tpr"]
    assert_allclose(row.difference, found.tpr[1] - found.tpr[0], atol=1e-12)
    assert row.low < row.difference < row.high


def test_scikit_learn_gets_the_figures_of_the_same_model_in_rust(X, y):
    theirs = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    methods = "none,threshold,weight,over,smote"
    found = sy.compare(X, y, models=[sy.Logistic(ridge=1e-12), theirs], methods=methods, repeats=2)
    numbers = found.select_dtypes("number").to_numpy()
    assert np.isfinite(numbers[:, :2]).all()
    assert_allclose(numbers[5:], numbers[:5], atol=1e-8)
    assert found.verdicts.ranks_better.map(tuple).nunique() == 1


def test_an_outside_model_is_set_against_the_tuned_cut(X, y):
    found = sy.compare(X, y, models=GradientBoostingClassifier(n_estimators=3), repeats=1)
    by_method = found.set_index("method").balanced_accuracy
    contrasts = found.contrasts.set_index(["method", "baseline", "metric"]).sort_index()
    difference = contrasts.loc["under", "cut", "balanced_accuracy"].difference
    assert_allclose(difference, by_method["under"] - by_method["tuned"], atol=1e-12)
    assert not any(arm["exact_correction"] for arm in found.details["results"])


def test_an_aim_is_followed_and_a_bad_one_is_refused_in_python_words(X, y):
    found = sy.compare(X, y, models="lda", aim="flag=0.2", repeats=2)
    assert found.recommendation["aim"] == "recall_at_flagged"
    assert_allclose(found.recommendation["expected"]["flagged"]["estimate"], 0.2, atol=0.04)
    assert_allclose(sy.LDA(aim="flag=0.2").fit(X, y).predict(X).mean(), 0.2, atol=0.04)
    with pytest.raises(ValueError, match=r"^aim is 20"):
        sy.compare(X, y, aim="flag=20")


def test_results_do_not_depend_on_threads(X, y):
    models = {"trees": GradientBoostingClassifier(n_estimators=3, subsample=0.5), "lda": "lda"}
    one, many = (
        sy.compare(X, y, models=models, methods="none,under", repeats=2, n_jobs=n) for n in [1, -1]
    )
    assert one.model.tolist() == ["trees", "trees", "lda", "lda"]
    assert (one.status == "ok").all()
    assert one.details == many.details


def test_what_a_classifier_cannot_do_is_skipped(X, y):
    models = [LinearSVC(), KNeighborsClassifier()]
    found = sy.compare(X, y, models=models, methods="threshold,tuned,weight", repeats=1)
    assert found.status.tolist() == ["skipped", "ok", "ok", "ok", "ok", "skipped"]


def test_a_classifier_that_raises_fails_alone(X, y):
    found = sy.compare(X, y, models=["lda", LogisticRegression(C=-1)], methods="none", repeats=1)
    assert found.status.tolist() == ["ok", "failed"]
    assert "'C' parameter" in found.reason[1]


def test_no_group_is_on_both_sides_of_a_split(X, y):
    sites, shared = np.arange(len(y)) // 10, []
    spy = Spy(lambda train, test: shared.append(set(train[:, 0]) & set(test[:, 0])))
    rows, names = np.column_stack([sites, X]), [f"site {site}" for site in sites]
    sy.compare(rows, y, models=spy, methods="none", groups=names, scale=None, repeats=2)
    assert shared == [set()] * 10


def test_scaling_is_learnt_from_training_rows(X, y):
    means = []
    spy = Spy(lambda train, _: means.append(train.mean(axis=0)))
    sy.compare(X, y, models=spy, methods="none", scale="zscore", holdout=0.3, repeats=3)
    assert_allclose(means, np.zeros((3, 4)), atol=1e-12)


def test_a_matrix_gives_what_its_features_give(X, y):
    study = {"models": "knn:k=3", "methods": "none,wilson", "repeats": 2}
    table = sy.compare(X, y, scale=None, **study)
    matrix = sy.compare(cdist(X, X), y, metric="precomputed", space="direct", **study)
    pd.testing.assert_frame_equal(matrix.drop(columns="prototypes"), table.copy(), rtol=1e-12)


def test_a_mixed_frame_is_compared_and_its_names_stay_text(frame, y):
    found = sy.compare(frame, np.where(y, "<b>ill", "well"), cost=5, repeats=1)
    assert (found.status == "ok").all()
    assert found.cost.notna().all()
    assert "&lt;b&gt;ill" in found.html
    assert "<b>ill" not in found.html


def test_the_result_behaves_as_a_frame(X, y):
    found = sy.compare(X, y, models="lda", repeats=2)
    assert type(found.sort_values("auc")) is pd.DataFrame
    assert found.groupby("model").auc.max()["lda"] == found.auc.max()
    assert "threshold" in repr(found)
    assert pd.read_csv(io.StringIO(found.to_csv())).auc.tolist() == pytest.approx(found.auc)


def test_the_command_gives_the_same_answer_and_model(command, tmp_path):
    path = Path(__file__).parents[3] / "tests/fixtures/clinic.csv"
    flags = ["--group", "ward", "--weight", "weight", "--folds", 3, "--repeats", 1]
    right = json.loads(command("compare", path, *flags, "--save", tmp_path / "m.json", "--json"))

    X = pd.read_csv(path, float_precision="round_trip")
    y, groups, weights = (X.pop(name) for name in ["outcome", "ward", "weight"])
    with pytest.warns(UserWarning, match="left out column 'patient'"):
        found = sy.compare(X, y, groups=groups, sample_weight=weights, folds=3, repeats=1)
    for key in ["recommendation", "results", "data"]:
        assert found.details[key] == right[key]
    with pytest.warns(UserWarning, match="left out column 'patient'"):
        fitted = found.fit()
    assert (fitted.predict_proba(X) == sy.load(tmp_path / "m.json").predict_proba(X)).all()
