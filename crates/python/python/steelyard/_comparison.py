"""The result of `compare`."""

import html
import json
import pickle
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from ._classifier import OwnClassifier
from ._input import as_rows
from ._validation import Labelled

_CONTRAST = ["difference", "low", "high", "p", "p_holm"]


@dataclass(frozen=True)
class Recommended:
    """The recommendation as a classifier, and the rows that it was chosen on."""

    estimator: Any = None
    rows: Labelled | None = None
    # The class that was set against all the others, if one was.
    against_rest: object = None

    def __reduce__(self) -> tuple[Any, ...]:
        """The rows are never pickled, nor is an estimator that cannot be."""
        try:
            pickle.dumps(self.estimator)
        except (pickle.PicklingError, AttributeError, TypeError):
            return Recommended, ()
        return Recommended, (self.estimator, None, self.against_rest)


class Comparison(pd.DataFrame):
    """A DataFrame with one row for each model and method, as `compare` returns it.

    The columns are `model`, `method`, `status`, each metric's mean over the splits, each one's
    standard deviation (`auc_sd` and so on), the `reason` why an arm has no results, and the
    `rows` and `prototypes` that it kept. A notebook shows the whole report. Any selection from it,
    or copy of it, is a plain DataFrame.
    """

    # pandas pickles the attributes that are named here.
    _metadata = ["_details", "_text", "_page", "_recommended"]  # noqa: RUF012
    _details: dict[str, Any]
    _text: str
    _page: str
    _recommended = Recommended()

    @property
    def recommendation(self) -> dict[str, Any] | None:
        """The `model` and `method` to use, whether they `rebalance`, and what is `expected`."""
        recommendation: dict[str, Any] | None = self._details.get("recommendation")
        return recommendation

    @property
    def estimator(self) -> Any:
        """The recommendation, as a classifier that is yet to be fitted."""
        if self._recommended.estimator is None:
            raise ValueError("this comparison holds no recommendation that can be fitted")
        return clone(self._recommended.estimator)

    def fit(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> Any:
        """Fit the recommendation, and return it.

        By default it is fitted on the rows that were compared, with their groups, times and
        weights. If `pos_label` pooled the other classes, its classes are 1 and 0.
        """
        estimator, rows = self.estimator, self._recommended.rows
        if X is not None:
            label = self._recommended.against_rest
            if label is not None and len(pd.unique(np.ravel(y))) > 2:
                y = (np.asarray(y) == label).astype(int)
            return estimator.fit(X, y, sample_weight=sample_weight)
        if rows is None:
            raise ValueError("a comparison is pickled without its rows; give X and y")
        target = rows.target
        if target.is_pooled:
            target = replace(target, classes=np.array([0, 1]), names=("1", "0"), positive=1)
        given = as_rows(rows.X) if isinstance(estimator, OwnClassifier) else rows.X
        estimator._fit_target(given, target)
        expected = (self.recommendation or {}).get("expected", {})
        estimator._fitted = estimator._fitted.expecting(json.dumps(expected))
        return estimator

    @property
    def verdicts(self) -> pd.DataFrame:
        """For each model: `ranks_better`, `decides_better`, `recommended`, and the `text`."""
        return pd.DataFrame(self._details["verdicts"]).set_index("model")

    @property
    def contrasts(self) -> pd.DataFrame:
        """Each metric less that of a baseline, with a 95% interval and p-values.

        The `baseline` is "none", or "cut" for merely moving the cut.
        """
        rows = [
            [arm["model"], arm["method"], baseline, metric, *(found[key] for key in _CONTRAST)]
            for arm in self._details["results"]
            for baseline in ["none", "cut"]
            for metric, found in arm.get(f"versus_{baseline}", {}).items()
        ]
        table = pd.DataFrame(rows, columns=["model", "method", "baseline", "metric", *_CONTRAST])
        return table.astype(dict.fromkeys(_CONTRAST, float))

    @property
    def details(self) -> dict[str, Any]:
        """Everything that was found, under the keys of ``steelyard compare --json``."""
        return self._details

    @property
    def text(self) -> str:
        """The answer, the tables and the verdicts, as ``steelyard compare --all`` prints them."""
        return self._text

    @property
    def html(self) -> str:
        """The report, as one page that needs no other file."""
        return self._page

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        return (
            f'<iframe sandbox title="Steelyard report" srcdoc="{html.escape(self._page)}" '
            'style="width:100%;height:45rem;border:0;resize:vertical"></iframe>'
        )


def tabulate(results: str, text: str, page: str) -> Comparison:
    details = json.loads(results)
    arms = details["results"]
    columns: dict[str, Any] = {
        key: [arm[key] for arm in arms] for key in ["model", "method", "status"]
    }
    metrics = dict.fromkeys(metric for arm in arms for metric in arm["metrics"])
    for statistic, suffix in [("mean", ""), ("sd", "_sd")]:
        for metric in metrics:
            values = [arm["metrics"].get(metric, {}).get(statistic) for arm in arms]
            columns[metric + suffix] = pd.Series(values, dtype=float)
    columns["reason"] = [arm.get("reason") for arm in arms]
    for key in ["rows", "prototypes"]:
        if any(key in arm for arm in arms):
            columns[key] = pd.Series([arm.get(key) for arm in arms], dtype=float)
    comparison = Comparison(columns)
    comparison._details, comparison._text, comparison._page = details, text, page
    return comparison
