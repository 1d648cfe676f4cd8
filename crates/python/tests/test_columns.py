import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import steelyard as sy


@pytest.fixture
def visits():
    random = np.random.default_rng(0)
    booked = pd.Timestamp("2022-01-01") + pd.to_timedelta(random.integers(0, 300, 400), "D")
    wait = random.integers(0, 40, 400)
    y = random.random(400) < wait / 80
    broken = random.random(400) < np.where(y, 0.7, 0.1)
    X = pd.DataFrame(
        {
            "booked": booked,
            "visit": booked + pd.to_timedelta(wait, "D"),
            "price": random.integers(500, 3000, 400).astype(float),
            "note": [
                f"caller {n} says it is {'broken' if b else 'fine'}" for n, b in enumerate(broken)
            ],
        }
    )
    return X, y


def test_a_frames_dates_and_text_are_features(visits):
    told = sy.explain(sy.Logistic().fit(*visits))
    assert "days from booked to visit" in [term["column"] for term in told["terms"]]
    assert "broken" in told["words"][0]["raising"][0]


def test_every_spelling_of_a_frame_gives_one_model(visits):
    X, y = visits
    spelled = X.assign(
        booked=X.booked.dt.strftime("%d/%m/%Y"),
        visit=X.visit.dt.strftime("%Y%m%d").astype(int),
        price=X.price.map("${:,.2f}".format),
    ).rename(columns={"visit": "visit_date"})
    X = X.rename(columns={"visit": "visit_date"})
    plain = sy.Logistic().fit(X, y).decision_function(X)
    in_polars = pl.DataFrame({name: X[name].tolist() for name in X})
    for frame in [spelled, in_polars]:
        model = sy.Logistic().fit(frame, y)
        assert_allclose(model.decision_function(frame), plain)
        assert_allclose(model.decision_function(X), plain)


def test_an_infinite_number_lies_beyond_the_others():
    X = pd.DataFrame({"ratio": [*np.linspace(0, 1, 58), np.inf, np.inf]})
    model = sy.Logistic().fit(X, np.arange(60) % 3 + np.arange(60) // 30 > 2)
    greatest, infinite = model.decision_function(pd.DataFrame({"ratio": [1, np.inf]}))
    assert infinite > greatest


def test_a_synthetic_row_has_a_parents_date(visits):
    X, y = visits
    new, _ = sy.SMOTENC(["booked", "visit", "note"], random_state=0).fit_resample(X, y)
    assert len(new) > len(X)
    assert new.booked.isin(X.booked).all()
