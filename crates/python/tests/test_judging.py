import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import steelyard as sy


@pytest.mark.parametrize(
    "model",
    [
        sy.LDA(method="threshold"),
        make_pipeline(StandardScaler(), sy.Logistic()),
        sy.Rebalanced(LogisticRegression(), "under"),
    ],
    ids=repr,
)
def test_evaluate_gives_the_metrics_of_scikit_learn(model, X, y):
    labels = np.where(y, "ill", "well")
    model.fit(X[:120], labels[:120])
    found, truth = sy.evaluate(model, X[120:], labels[120:]), y[120:]
    chances, flagged = model.predict_proba(X[120:])[:, 0], model.predict(X[120:]) == "ill"
    assert_allclose(found["auc"], metrics.roc_auc_score(truth, chances))
    assert_allclose(found["brier"], metrics.brier_score_loss(truth, chances))
    assert_allclose(found["f1"], metrics.f1_score(truth, flagged))
    assert found["auc_low"] < found["auc"] < found["auc_high"]
    assert f"{flagged.sum()} are flagged" in str(found)
    assert sy.evaluate(model, X[120:], np.char.upper(labels[120:])) == found
    with pytest.raises(ValueError, match="'sick'"):
        sy.evaluate(model, X, np.where(y, "sick", "well"))


def test_evaluate_takes_many_classes(X):
    y = np.array(["a", "b", "c"])[np.digitize(X[:, :2].sum(axis=1), [1.5, 3])]
    model = sy.LDA().fit(X[:120, 1:], y[:120])
    expected = metrics.balanced_accuracy_score(y[120:], model.predict(X[120:, 1:]))
    assert_allclose(sy.evaluate(model, X[120:, 1:], y[120:])["balanced_accuracy"], expected)


def test_explain_names_the_slopes_and_finds_the_column_that_matters(X, y):
    frame = pd.DataFrame({"noise": np.sin(np.arange(len(y))), "signal": X[:, 0] + y})
    found = sy.explain(sy.Logistic(ridge=1e-12).fit(frame, y), frame, y)
    exact = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(frame, y)
    assert_allclose([term["coefficient"] for term in found["terms"]], exact.coef_[0], atol=1e-8)
    assert found["importance"][0]["column"] == "signal"
    assert "signal" in str(found)
