"""`save` and `load`, against the files and predictions that the command line made."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

import steelyard as sy

FIXTURES = Path(__file__).parents[3] / "tests" / "fixtures" / "models"


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.json")), ids=lambda path: path.stem)
def test_a_file_predicts_what_the_command_line_did(path, tmp_path):
    new = "new-matrix" if "matrix" in path.stem else "new"
    new = "new-similarities" if path.stem.startswith("similarity") else new
    new = "new-dated" if path.stem.startswith("dated") else new
    rows, expected = (
        pd.read_csv(FIXTURES / f"{new}.csv", index_col=0),
        pd.read_csv(path.with_suffix(".csv")),
    )
    model = sy.load(path)
    assert_array_equal(model.predict(rows[rows.columns[::-1]]), expected["class"])
    if "probability" in expected and expected.probability.notna().all():
        assert_allclose(model.predict_proba(rows)[:, 0], expected.probability, atol=1e-9)
    sy.save(model, tmp_path / "again.json")
    assert_array_equal(
        sy.load(tmp_path / "again.json").decision_function(rows), model.decision_function(rows)
    )


@pytest.mark.parametrize(
    "classes", [[0, 1], [7, 3], [False, True], [0.5, 1.0], ["007", "8"]], ids=str
)
def test_labels_come_back_in_their_type(classes, frame, y, tmp_path):
    labels, path = (
        pd.Series(np.array(classes)[y], frame.index, name="outcome"),
        tmp_path / "model.json",
    )
    model = sy.Boost(n_estimators=3, method="threshold").fit(frame, labels)
    sy.save(model, path)
    assert sy.load(path).predict(frame).tolist() == model.predict(frame).tolist()
    assert '"outcome"' in json.dumps(json.loads(path.read_text()))


def test_what_cannot_be_saved_or_loaded_is_named(X, y, tmp_path):
    path = tmp_path / "model.json"
    path.write_text("old")
    with pytest.raises(ValueError, match="pickle"):
        sy.save(sy.Rebalanced(LogisticRegression()).fit(X, y), path)
    with pytest.raises(ValueError, match=r"model\.json"):
        sy.load(path)
    with pytest.raises(OSError, match="absent"):
        sy.save(sy.LDA().fit(X, y), tmp_path / "absent" / "model.json")
    assert path.read_text() == "old"


def test_cells_are_read_as_the_command_line_read_them(X, y, tmp_path):
    rows, path = np.arange(len(y)), tmp_path / "model.json"
    spelled = pd.DataFrame(
        {
            "dose": np.where(rows % 5, X[:, 0], np.nan),
            "smokes": np.where(X[:, 1] > 0, "TRUE", "FALSE"),
            "ward": np.array(["01", "02", "03"])[(rows + y) % 3],
        }
    )
    model = sy.Logistic().fit(spelled, np.where(y, "TRUE", "FALSE"))
    sy.save(model, path)
    file = json.loads(path.read_text())
    del file["checksum"]
    file["pipeline"]["missing_values"] = ["-999"]
    path.write_text(json.dumps(file))

    text = io.StringIO(spelled.to_csv(index=False, na_rep="-999"))
    read = pd.read_csv(text, float_precision="round_trip")
    assert [column.kind for column in read.dtypes] == ["f", "b", "i"]
    loaded = sy.load(path)
    assert_array_equal(loaded.predict_proba(read), model.predict_proba(spelled))
    assert loaded.classes_.tolist() == [False, True]
    with pytest.raises(ValueError, match=r"'dose'.*'high'"):
        loaded.predict(read.assign(dose="high"))
