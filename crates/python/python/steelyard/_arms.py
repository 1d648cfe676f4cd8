"""The models and methods of a comparison, and the fits of those that are not Steelyard's own."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from ._classifier import Classifier, WithMethod
from ._fitting import Recipe
from ._input import as_rows, read_table, warn
from ._jobs import Answer, Job, run
from ._learner import Learner, Step, steps_of
from ._options import PRECOMPUTED, Options
from ._rebalanced import Rebalanced
from ._validation import Labelled

# The parameters of a classifier that are not its model's.
_PIPELINE = [
    "method",
    "scale",
    "metric",
    "aim",
    "cost",
    "prevalence",
    "pos_label",
    "random_state",
    "min_rows",
    "text",
    "monotone",
]


def _named(given: Any, argument: str, name_of: Any) -> list[tuple[str, Any]]:
    """One thing, a list of them or a dict of them by name, each with a name of its own."""
    if isinstance(given, Mapping):
        return [(str(name), one) for name, one in given.items()] or _named([], argument, name_of)
    # An ensemble or a pipeline can be iterated over, but is one model.
    is_one = (
        isinstance(given, str) or hasattr(given, "get_params") or not isinstance(given, Iterable)
    )
    named: dict[str, Any] = {}
    for one in [given] if is_one else given:
        name = name_of(one)
        numbered = (f"{name} {number}" for number in range(2, len(named) + 2))
        named[next(free for free in [name, *numbered] if free not in named)] = one
    if not named:
        raise ValueError(f"{argument} is empty; name at least one, or leave it out")
    return list(named.items())


def _specs(listed: str) -> list[str]:
    return [spec.strip() for spec in listed.strip(", ").split(",")]


def read_models(models: Any) -> dict[str, str | Learner]:
    found: dict[str, str | Learner] = {}
    for name, model in _named(models, "models", lambda one: type(steps_of(one)[-1]).__name__):
        if (specs := _own_spec(model)) is None:
            found[name] = Learner(name, model)
        else:
            found.update((spec, spec) for spec in _specs(specs))
    return found


def _own_spec(model: Any) -> str | None:
    """The spec of a model that Rust can run by itself."""
    if isinstance(model, WithMethod) and not isinstance(model, Classifier):
        plain = type(model)()
        if all(getattr(model, key) == getattr(plain, key) for key in _PIPELINE):
            return model._model()
    return model if isinstance(model, str) else None


def read_methods(methods: Any) -> dict[str, Step]:
    found: dict[str, Step] = {}
    for name, method in _named(methods, "methods", lambda one: type(one).__name__):
        if isinstance(method, str):
            found.update((spec, Step(spec)) for spec in _specs(method))
        else:
            found[name] = Step.of(method, name)
    return found


@dataclass
class Arms:
    models: dict[str, str | Learner]
    methods: dict[str, Step]
    options: Options
    # The arguments of `compare` that a classifier has too.
    shared: dict[str, Any]
    n_jobs: int | None
    trust: Any

    def cautions(self, *, is_pooled: bool) -> list[str]:
        """Where an estimator's own `class_weight` does not do what it seems to."""
        has_threshold = not self.methods or any("threshold" in name for name in self.methods)
        notices = []
        for name, model in self.models.items():
            last = steps_of(model.estimator)[-1] if isinstance(model, Learner) else None
            weights = getattr(last, "class_weight", None)
            if is_pooled and isinstance(weights, Mapping):
                notices.append(
                    f"{name} is fitted on 1 for pos_label and 0 for the other classes, "
                    "so those are the keys of its class_weight"
                )
            if has_threshold and weights is not None:
                notices.append(
                    f"{name} has a class_weight, so none is already rebalanced, "
                    "and threshold moves its cut a second time"
                )
        return notices

    def answers(self, asked: list[dict[str, Any]], rows: Labelled) -> list[Answer | str]:
        """Makes the fits that Rust has `asked` for."""
        jobs = [_in_given_order(Job(**job), rows) for job in asked]
        found = run(jobs, self._recipe, rows.X, rows.target, self.n_jobs)
        for name in self._in_need_of_encoding(jobs, found, rows.X):
            self._try_encoded(name, jobs, found, rows)
        return found

    def _learner(self, model: str) -> Learner:
        """After an outside sampler, one of Steelyard's own models is fitted from Python too."""
        if isinstance(given := self.models.get(model), Learner):
            return given
        geometry = {key: self.shared[key] for key in ["scale", "metric", "space", "prune"]}
        return Learner(model, Classifier(model, random_state=None, **geometry))

    def _recipe(self, job: Job) -> Recipe:
        learner = self._learner(job.model)
        step = self.methods[job.method] if job.is_sampler else Step(job.method)
        is_matrix = self.shared["metric"] == PRECOMPUTED
        if is_matrix and not learner.is_encoded:
            raise ValueError("a sampler cannot cut a matrix both ways; name a method instead")
        return Recipe(learner, step, job.reads_features, self.options, is_matrix, job.fold)

    def _in_need_of_encoding(self, jobs: list[Job], found: list[Answer | str], X: Any) -> list[str]:
        """The outside models that failed on rows with categories or gaps."""
        failed = {
            job.model
            for job, one in zip(jobs, found, strict=True)
            if isinstance(one, str) and not job.reads_features
        }
        names = [
            name
            for name, one in self.models.items()
            if name in failed and isinstance(one, Learner) and not one.is_encoded
        ]
        return names if names and _is_mixed(X) else []

    def _try_encoded(
        self, name: str, jobs: list[Job], found: list[Answer | str], rows: Labelled
    ) -> None:
        plain, places = (
            self.models[name],
            [place for place, job in enumerate(jobs) if job.model == name],
        )
        assert isinstance(plain, Learner)
        # A Pipeline that picks columns by position would silently get other ones.
        if any(hasattr(step, "transformers") for step in steps_of(plain.estimator)):
            return
        self.models[name] = replace(plain, is_encoded=True)
        again = run(
            [jobs[place] for place in places], self._recipe, rows.X, rows.target, self.n_jobs
        )
        if all(isinstance(one, str) for one in again):
            self.models[name] = plain
            return
        notice = f"{name} cannot take categories or gaps, so it was given them encoded and filled"
        warn([notice])
        for place, one in zip(places, again, strict=True):
            found[place] = (
                one if isinstance(one, str) else replace(one, notices=[*one.notices, notice])
            )

    def estimator(self, model: str, method: str) -> Any:
        """One arm as a classifier that is yet to be fitted."""
        parameters = dict(self.shared)
        samplers = (step for step in self.methods.values() if step.is_sampler)
        step = next((step for step in samplers if method in _with_endings(step.name)), Step(method))
        if not isinstance(self.models.get(model), Learner):
            if not step.is_sampler:
                return Classifier(
                    model,
                    method=method,
                    trust=self.trust,
                    min_rows=self.options.min_rows or 5,
                    monotone={name: "+" if rises else "-" for name, rises in self.options.monotone}
                    or None,
                    text=list(self.options.text) or None,
                    **parameters,
                )
            # The model makes its own space.
            parameters.update(space=None, prune="rows")
        given: Any = method
        if step.is_sampler:
            ending = method[len(step.name) :].split("+")[1:]
            given = [clone(step.sampler), *ending] if ending else clone(step.sampler)
        learner = self._learner(model)
        return Rebalanced(clone(learner.estimator), given, encode=learner.is_encoded, **parameters)


def _with_endings(name: str) -> list[str]:
    """The names of the arms that a study adds to a sampler's."""
    cuts = [name, f"{name}+tuned", f"{name}+threshold"]
    return [*cuts, *(f"{cut}+calibrate" for cut in cuts)]


def _in_given_order(job: Job, rows: Labelled) -> Job:
    """Rust sorts a split's rows, but an estimator may depend on the order that `cv` gave."""
    split, inner = job.fold
    if not rows.splits or split is None or inner is not None:
        return job
    given = rows.splits[split][0]
    return replace(job, training=given[np.isin(given, job.training)])


def _is_mixed(X: Any) -> bool:
    try:
        data = read_table(as_rows(X))
    except ValueError:
        return False
    return bool(data.levels) or bool(pd.isna(data.cells).any())
