"""Input that can be read, but may not mean what the user thinks."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

import steelyard as sy


@pytest.mark.parametrize(
    "call",
    [
        sy.LDA().fit,
        sy.SMOTE().fit_resample,
        sy.Rebalanced(LogisticRegression()).fit,
        lambda X, y: sy.compare(X, y, models="lda", cv=2),
    ],
)
def test_labels_indexed_in_another_order(call, X, y):
    with pytest.warns(UserWarning, match=r"y\.loc\[X\.index\]"):
        call(pd.DataFrame(X), pd.Series(y)[::-1])


def test_pos_label_under_cross_val_predict(X, y):
    with pytest.warns(UserWarning, match="cross_val_predict renumbers"):
        cross_val_predict(sy.LDA(pos_label=1), X, 2 - y, method="predict_proba")
    with pytest.raises(ValueError, match="cross_val_predict renumbers"):
        cross_val_predict(
            sy.LDA(pos_label="ill"), X, np.where(y, "ill", "well"), method="predict_proba"
        )


@pytest.mark.parametrize("cleaner", [sy.WilsonEditing, sy.TomekLinks, sy.EditedNearestNeighbours])
def test_cleaning_one_of_two_equal_classes(cleaner, X, y):
    rows, labels = sy.SMOTE(random_state=0).fit_resample(X, y)
    with pytest.warns(UserWarning, match="pos_label"):
        cleaner().fit_resample(rows, labels)
    for spared in [0, 1]:
        assert (cleaner(pos_label=spared).fit_resample(rows, labels)[1] == spared).sum() == 200


def test_a_category_that_was_never_seen(frame, y):
    model = sy.Boost(n_estimators=2).fit(frame, y)
    with pytest.warns(UserWarning, match="'word'.*Yes"):
        model.predict(frame.assign(word="Yes"))


def test_a_column_of_names(X, y):
    frame = pd.DataFrame(X).add_prefix("x").assign(name=[f"case {row}" for row in range(len(y))])
    with pytest.warns(UserWarning, match="'name'.*ID"):
        sy.Boost(n_estimators=2).fit(frame, y)
    with pytest.warns(UserWarning, match="'name'.*ID"):
        sy.compare(frame, y, models="boost:trees=2", methods="none", cv=2)
