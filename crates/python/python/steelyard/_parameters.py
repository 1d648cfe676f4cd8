"""Estimators' parameters. Each is declared once, with its default and its documentation."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

from ._options import RandomState

_Class = TypeVar("_Class", bound=type)

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:

    def dataclass_transform(**_: object) -> Callable[[Any], Any]:
        return lambda decorator: decorator


def parameter(doc: str, *, default: Any = MISSING, kw_only: bool = True) -> Any:
    return field(default=default, kw_only=kw_only, metadata={"doc": doc})


@dataclass_transform(eq_default=False, kw_only_default=True, field_specifiers=(parameter,))
def with_parameters(cls: _Class) -> _Class:
    """Writes the constructor, and the docstring's list of parameters, from the class's fields.

    A default is also an attribute of the class, which serves a pickle from before that parameter.
    """
    made: Any = dataclass(cls, eq=False, repr=False, match_args=False)
    own = inspect.get_annotations(cls)
    entries = [
        f"{one.name}\n{textwrap.indent(textwrap.fill(one.metadata['doc'], 84), '    ')}"
        for one in sorted(fields(made), key=lambda one: one.name not in own)
    ]
    cls.__doc__ = "\n".join(
        [inspect.cleandoc(cls.__doc__ or ""), "", "Parameters", "-" * 10, *entries]
    )
    return cls


POS_LABEL = (
    "The positive class; by default the rarer of two. Leave it out under cross_val_predict, which "
    "renumbers the labels."
)
METRIC = (
    '"euclidean", "manhattan", "chebyshev", "cosine", "gower", "braycurtis", "jaccard", or '
    '"precomputed" for a square matrix of dissimilarities.'
)


@with_parameters
class Repeatable:
    """For estimators that give the same result each time, unless they are told otherwise."""

    random_state: RandomState = parameter(
        "Orders equal distances, and seeds any random choice.", default=0
    )


@with_parameters
class Threaded:
    """For samplers whose searches can be given fewer threads."""

    n_jobs: int | None = parameter("Threads; by default one for each core.", default=None)


@with_parameters
class Aiming:
    """For classifiers, whose cut can be moved."""

    aim: str | None = parameter(
        'What the cut should achieve, such as "recall=0.9". ',
        default=None,
    )
    cost: float | None = parameter(
        "False alarms that a missed positive is worth. The cut then aims at the least cost.",
        default=None,
    )
    prevalence: float | None = parameter(
        "The population's share of positives, to which probabilities are moved.", default=None
    )
    pos_label: object = parameter(POS_LABEL, default=None)

    def _has_aim(self) -> bool:
        return any(one is not None for one in [self.aim, self.cost, self.prevalence])


@with_parameters
class Spaced:
    """For classifiers that can work on dissimilarities to prototypes."""

    space: str | None = parameter(
        'What stands for an object: "features", "dissimilarity" or "direct"; by default features '
        "for a table, and else its dissimilarities.",
        default=None,
    )
    prune: str = parameter(
        'Whether selectors remove training "rows", the prototypes ("columns"), or "both".',
        default="rows",
    )
