"""The result of `compare`."""

import html
import json
from typing import Any

import pandas as pd

_CONTRAST = ["difference", "low", "high", "p", "p_holm"]


class Comparison(pd.DataFrame):
    """A DataFrame with one row for each model and method, as `compare` returns it.

    The columns are `model`, `method`, `status`, each metric's mean over the splits, each one's
    standard deviation (`auc_sd` and so on), and the `reason` why an arm has no results. A notebook
    shows the whole report. Any selection from it, or copy of it, is a plain DataFrame.
    """

    # pandas pickles the attributes that are named here.
    _metadata = ["_details", "_text", "_page"]  # noqa: RUF012
    _details: dict[str, Any]
    _text: str
    _page: str

    @property
    def recommendation(self) -> dict[str, Any] | None:
        """The `model` and `method` to use, whether they `rebalance`, and what is `expected`."""
        recommendation: dict[str, Any] | None = self._details.get("recommendation")
        return recommendation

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
    comparison = Comparison(columns)
    comparison._details, comparison._text, comparison._page = details, text, page
    return comparison
