"""Work lists, updates, subgroups, gaps and monotone columns."""

import numpy as np
import pandas as pd
import pytest

import steelyard


def loans(rows, seed, bias=0.0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {"debt": random.normal(size=rows), "region": random.choice(["n", "s"], rows)},
        index=np.arange(rows) + 1000,
    )
    return X, (2 * X["debt"] - 2.5 + bias + random.logistic(size=rows) > 0).astype(int)


def test_the_top_rows_keep_their_index_and_have_reasons():
    model, (X, _) = steelyard.Additive().fit(*loans(500, 0)), loans(300, 1)
    top = steelyard.predict(model, X, top=5, reasons=1)
    risks = pd.Series(model.predict_proba(X)[:, 1], X.index)
    assert top["probability"].tolist() == risks.nlargest(5).tolist() == risks[top.index].tolist()
    assert (top["row"] == top.index - 999).all()
    assert (set(top["reason_1"]), set(top["class"])) == ({"debt"}, {1})


def test_an_update_gives_a_calibrated_copy():
    model = steelyard.compare(*loans(500, 0), models="logistic", aim="recall=0.8", repeats=1).fit()
    updated = steelyard.update(model, *loans(4000, 1, bias=1.0))
    X, y = loans(4000, 2, bias=1.0)
    before, after = (steelyard.evaluate(one, X, y, by="region") for one in (model, updated))
    assert before["observed_over_expected"] > 1.3
    assert "auc" in before["expected"]
    assert after["observed_over_expected"] == pytest.approx(1, abs=0.1)
    assert after["tpr"] == pytest.approx(0.8, abs=0.04)
    south = X["region"] == "s"
    assert after["by"][1]["auc"] == steelyard.evaluate(updated, X[south], y[south])["auc"]


@pytest.mark.parametrize("monotone", ["debt=-", {"debt": -1}])
def test_the_recommendation_is_monotone_too(monotone):
    X, y = loans(300, 0)
    model = steelyard.compare(X, y, models="boost", monotone=monotone, repeats=1).fit()
    swept = pd.DataFrame({"debt": np.linspace(-2, 2, 50), "region": "n"})
    assert (np.diff(model.decision_function(swept)) <= 0).all()


def test_a_gap_is_counted_in_days():
    X, y = loans(600, 0)
    time = pd.date_range("2024-01-01", periods=600, freq="12h")
    rows = [
        steelyard.compare(X, y, models="lda", methods="none", time=time, gap=gap)["rows"][0]
        for gap in (None, "10d")
    ]
    assert rows[0] - rows[1] == 20
