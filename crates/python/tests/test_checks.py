"""What would fool the answer, and what a pickle may hold."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import steelyard as sy

QUICK = {"methods": "none", "repeats": 1}


@pytest.mark.parametrize("model", ["lda", LogisticRegression()])
def test_a_leak_stops_any_model_until_it_is_trusted(model, X, y):
    frame = pd.DataFrame({"x": X[:, 0], "refund": y * np.abs(X[:, 1])})
    with pytest.raises(ValueError, match=r"'refund' gives the label away.*trust="):
        sy.compare(frame, y, models=model, **QUICK)
    assert sy.compare(frame, y, models=model, trust="refund", **QUICK)["auc"][0] > 0.9


def test_a_code_for_unknown_is_mended_for_our_models_and_stops_others(X, y):
    coded, with_gaps = X.copy(), X.copy()
    coded[::7, 0], with_gaps[::7, 0] = -999, np.nan
    with pytest.warns(UserWarning, match="-999"):
        model = sy.compare(coded, y, models="logistic", **QUICK).fit()
    right = sy.Logistic().fit(with_gaps, y).decision_function(with_gaps)
    assert_allclose(model.decision_function(coded), right)
    with pytest.raises(ValueError, match="make it NaN"):
        sy.compare(coded, y, models=LogisticRegression(), **QUICK)


def test_labels_in_two_letter_cases_are_one_class(X, y):
    labels = np.where(y, "ill", np.resize(["well", "well", "WELL "], len(y)))
    with pytest.warns(UserWarning, match="'WELL ' is read as 'well'"):
        found = sy.compare(X, labels, models="lda", **QUICK)
    assert found["auc"][0] == sy.compare(X, y, models="lda", **QUICK)["auc"][0]


def test_given_splits_must_not_part_groups(X, y):
    splits = list(StratifiedKFold(3).split(X, y))
    with pytest.raises(ValueError, match="a group on both sides"):
        sy.compare(X, y, models="lda", groups=np.arange(len(y)) % 10, cv=splits)


def test_weights_that_make_the_other_class_rare_need_pos_label(X, y):
    with pytest.raises(ValueError, match="pos_label"):
        sy.Logistic(cost=10).fit(X, y, sample_weight=np.where(y, 30, 1))


@pytest.mark.parametrize("model", [sy.LDA, sy.Logistic, sy.Boost, sy.DistanceRidge, sy.Blend])
def test_a_pickle_holds_no_cell_and_no_rare_name(model, X, y):
    names = [f"Dr Rare {row % 100}" for row in range(len(y))]
    saved = pickle.dumps(model().fit(pd.DataFrame(X).add_prefix("x").assign(doctor=names), y))
    assert b"Dr Rare" not in saved
    assert not any(cell.tobytes() in saved or str(cell).encode() in saved for cell in X.ravel())


@pytest.mark.parametrize(
    ("estimator", "method"),
    [
        (RandomForestClassifier(20), "over"),
        (LogisticRegression(class_weight="balanced"), "under:ratio=0.5"),
        (LogisticRegression(), sy.RandomUnderSampler()),
    ],
)
def test_rebalanced_gives_the_observed_share(estimator, method, X, y):
    truth = np.tile(y, 10)
    new = (np.random.default_rng(1).normal(size=(len(truth), 4)) + 0.8 * truth[:, None]) * [
        1,
        2,
        3,
        4,
    ]
    risks = sy.Rebalanced(estimator, method).fit(X, y).predict_proba(new)[:, 1]
    assert risks.mean() == pytest.approx(y.mean(), abs=0.04)


def test_rebalanced_takes_routed_pipelines_and_frozen_estimators(X, y):
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    right = sy.Rebalanced(pipeline, "weight").fit(X, y).predict_proba(X)
    with sklearn.config_context(enable_metadata_routing=True):
        assert_allclose(sy.Rebalanced(pipeline, "weight").fit(X, y).predict_proba(X), right)
    frozen = FrozenEstimator(pipeline.fit(X, y))
    assert sy.Rebalanced(frozen, "tuned").fit(X, y).predict(X).sum() > frozen.predict(X).sum()


def test_a_partitioned_table_is_read_as_pandas_reads_it(command, tmp_path, X, y):
    zones = pd.Categorical(np.resize([1, 2, 10], len(y)))
    keys = np.arange(len(y), dtype=np.uint64) + np.uint64(2**63)
    table = pd.DataFrame({"key": keys, "x": X[:, 0].astype(np.float32), "zone": zones, "label": y})
    table.loc[:2, "x"] = np.float32(-999.9)
    table.to_parquet(tmp_path / "parts", partition_cols="zone")
    flags = ["--id", "key", "--na=-999.9"]
    assert "categorical (3)" in command("inspect", tmp_path / "parts", *flags)
    command(
        "resample", tmp_path / "parts", *flags, "--method", "none", "--out", tmp_path / "o.parquet"
    )
    written = pd.read_parquet(tmp_path / "o.parquet")
    assert written["key"].tolist() == pd.read_parquet(tmp_path / "parts")["key"].tolist()
    assert written["x"].isna().sum() == 3


def test_parts_whose_durations_differ_in_unit_are_refused(command, tmp_path):
    for unit in ["ms", "us"]:
        waits = np.arange(8).astype("m8[s]").astype(f"m8[{unit}]")
        pd.DataFrame({"wait": waits, "label": [0, 1] * 4}).to_parquet(tmp_path / f"{unit}.parquet")
    with pytest.raises(ValueError, match="'wait' have another unit"):
        command("inspect", tmp_path)
