"""Input that can be read, but may not mean what the user thinks."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict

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
    with pytest.raises(ValueError, match=r"y\.loc\[X\.index\]"):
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
    with pytest.warns(UserWarning, match="'word'.*maybe"):
        model.predict(frame.assign(word="maybe"))
    shouted = frame.assign(word=frame["word"].str.upper())
    assert (model.decision_function(shouted) == model.decision_function(frame)).all()


def test_a_column_of_names(X, y):
    frame = pd.DataFrame(X).add_prefix("x").assign(name=[f"case {row}" for row in range(len(y))])
    with pytest.warns(UserWarning, match="'name'.*ID"):
        sy.compare(frame, y, models="boost:trees=2", methods="none", cv=2)


def test_an_aim_where_neither_class_is_rare(X, y):
    rows, labels = sy.SMOTE(random_state=0).fit_resample(X, np.where(y, "fraud", "ok"))
    with pytest.warns(UserWarning, match="'ok' is taken as the positive"):
        model = sy.Rebalanced(LogisticRegression(), cost=10).fit(rows, labels)
    with pytest.warns(UserWarning, match="'ok', is the commoner"):
        sy.evaluate(model, X, np.where(y, "fraud", "ok"))


def test_new_rows_before_a_search(X, y):
    search = GridSearchCV(LogisticRegression(), {"C": [1]}, cv=2)
    with pytest.warns(UserWarning, match="its own folds"):
        sy.Rebalanced(search, "smote+calibrate").fit(X, y)


def test_class_weights_that_mean_something_else(X, y):
    model = LogisticRegression(class_weight={0: 1, 1: 9})
    with pytest.warns(UserWarning, match="a second time"):
        sy.compare(X, y, models=model, methods="threshold", cv=2)
    with pytest.warns(UserWarning, match="keys of its class_weight"):
        sy.compare(X, np.where(y, 2, X[:, 0] > 0), models=model, methods="none", pos_label=2, cv=2)
