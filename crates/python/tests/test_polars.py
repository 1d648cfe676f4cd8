import numpy as np
import polars as pl
import pytest
from catalogue import SAMPLERS
from numpy.testing import assert_array_equal
from polars.testing import assert_frame_equal
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import steelyard as sy


@pytest.fixture
def table(X):
    rows = np.arange(len(X))
    return pl.DataFrame(
        {
            "a": pl.Series(X[:, 0], dtype=pl.Float32),
            "b": [None if row % 9 == 0 else value for row, value in enumerate(X[:, 1])],
            "large": 2**60 + 1 + 2 * rows,
            "flag": X[:, 2] > 0,
            "site": pl.Series([["x", "y", None][row % 3] for row in rows], dtype=pl.Categorical),
        }
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", SAMPLERS)
def test_a_sampler_keeps_the_types_and_every_digit(kind, table, y):
    sampler = kind(random_state=0)
    rows, labels = sampler.fit_resample(table, pl.Series("ill", y))
    assert rows.schema == table.schema
    assert (labels.name, labels.to_list()) == ("ill", y[sampler.sample_indices_].tolist())
    is_real = (rows["a"] == table["a"][sampler.sample_indices_]).to_numpy()
    assert is_real.any()
    assert_frame_equal(rows.filter(is_real), table[sampler.sample_indices_[is_real]])


@pytest.mark.parametrize(
    "model", [sy.LDA(), sy.Rebalanced(LogisticRegression(), encode=True)], ids=repr
)
def test_columns_in_another_order_are_refused(model, table, y):
    table = table.drop("large")
    model.fit(table, y)
    with pytest.raises(ValueError, match="order"):
        model.predict(table.select(table.columns[::-1]))


def test_a_frame_gives_what_its_numbers_give(X, y):
    table = pl.DataFrame(X)
    assert_array_equal(
        sy.LDA().fit(table, y).predict_proba(table), sy.LDA().fit(X, y).predict_proba(X)
    )


def test_a_pipeline_is_compared_on_it(table, y):
    model = make_pipeline(make_column_transformer((StandardScaler(), ["a"])), LogisticRegression())
    found = sy.compare(
        table[:160], y[:160], models=[model, "boost:trees=2"], test=(table[160:], y[160:])
    )
    assert (found.status == "ok").all()
