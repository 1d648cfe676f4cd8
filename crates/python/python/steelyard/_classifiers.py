"""Each model as a scikit-learn classifier."""

from typing import Literal, TypeAlias

from ._classifier import WithMethod
from ._options import count, count_option, flag, option
from ._parameters import parameter, with_parameters

_Tunable: TypeAlias = float | Literal["auto"] | None


@with_parameters
class _OnColumns(WithMethod):
    """A model that needs a number in every cell."""

    gaps: bool = parameter(
        "Whether a column that has missing values also gets an indicator of them.", default=False
    )

    def _spec(self, name: str, *options: str) -> str:
        return name + "".join(options) + flag("gaps", self.gaps)


@with_parameters
class _Gaussian(_OnColumns):
    """A model of normal classes."""

    prior: float | None = parameter(
        "A known share of positives, which is used in the cut only.", default=None
    )

    def _spec(self, name: str, *options: str) -> str:
        return super()._spec(name, option("prior", self.prior), *options)

    def _has_aim(self) -> bool:
        return self.prior is not None or super()._has_aim()


@with_parameters
class _Trees(WithMethod):
    """A model that takes missing values and categories as they are."""

    n_estimators: int | None = parameter(
        "The number of trees. By default `Boost` finds it, and a `Forest` has 200.", default=None
    )

    def _trees(self) -> str:
        return count_option("trees", "n_estimators", self.n_estimators)


@with_parameters
class LDA(_Gaussian):
    """Linear discriminant analysis, with the covariance pooled with divisor n - 2."""

    shrinkage: _Tunable = parameter(
        'How far the covariance moves toward its diagonal, from 0 to 1; "auto" is Ledoit-Wolf.',
        default=None,
    )

    def _model(self) -> str:
        return self._spec("lda", option("shrink", self.shrinkage))


@with_parameters
class DiagonalLDA(_Gaussian):
    """Linear discriminant analysis with only the diagonal of the pooled covariance."""

    def _model(self) -> str:
        return self._spec("diagonal-lda")


@with_parameters
class QDA(_Gaussian):
    """Quadratic discriminant analysis, with a covariance for each class."""

    ridge: float | None = parameter(
        "Added to each covariance's diagonal, relative to the data's scale.", default=None
    )

    def _model(self) -> str:
        return self._spec("qda", option("ridge", self.ridge))


@with_parameters
class BestLinear(_Gaussian):
    """Anderson and Bahadur's linear rule of least error for normal classes of unequal spread."""

    _takes_many_classes = False

    def _model(self) -> str:
        return self._spec("best-linear")


@with_parameters
class Fisher(_OnColumns):
    """Minimum-norm least squares on the labels. It has probabilities only with "calibrate"."""

    ridge: _Tunable = parameter(
        'The penalty; "auto" chooses it by validation inside the training rows.', default=None
    )

    def _model(self) -> str:
        return self._spec("fisher", option("ridge", self.ridge))


@with_parameters
class Logistic(_OnColumns):
    """Logistic regression."""

    ridge: float | None = parameter(
        "The penalty; by default a small one, so that separable data converge.", default=None
    )
    l2: _Tunable = parameter(
        "In place of `ridge`, a penalty on the scaled columns' slopes: scikit-learn's 1 / C, or "
        '"auto".',
        default=None,
    )

    def _model(self) -> str:
        return self._spec("logistic", option("ridge", self.ridge), option("l2", self.l2))


@with_parameters
class Additive(WithMethod):
    """Logistic regression on a smooth curve, or a set of levels, for each column."""

    def _model(self) -> str:
        return "additive"


@with_parameters
class KNN(WithMethod):
    """The vote of the nearest neighbours. It has probabilities only with "calibrate".

    The score is the distance to the deciding neighbour of one class less that to the other's.
    """

    n_neighbors: int = parameter("An odd number.", default=1, kw_only=False)

    def _model(self) -> str:
        k = count("n_neighbors", self.n_neighbors)
        return "knn" if k == 1 else f"knn:k={k}"


@with_parameters
class Boost(_Trees):
    """Gradient-boosted trees, which take missing values and categories as they are."""

    learning_rate: float | None = parameter(
        "How much of each tree is added; by default it suits the number of rows.", default=None
    )
    max_leaf_nodes: int | None = parameter(
        "The leaves of each tree; by default they suit the rows.", default=None
    )

    def _model(self) -> str:
        leaves = count_option("leaves", "max_leaf_nodes", self.max_leaf_nodes)
        return "boost" + self._trees() + option("rate", self.learning_rate) + leaves


@with_parameters
class Forest(_Trees):
    """A random forest. Its probabilities need "calibrate" before they are read as risks."""

    balanced: bool = parameter(
        "Whether each tree is grown on a sample with equally many of each class.", default=False
    )

    def _model(self) -> str:
        return "forest" + self._trees() + flag("balanced", self.balanced)


@with_parameters
class DistanceRidge(WithMethod):
    """Ridge regression on the distances to prototypes, each a mean of near rows; calibrated."""

    n_prototypes: int | None = parameter("The most prototypes; by default 500.", default=None)

    def _model(self) -> str:
        return "distance-ridge" + count_option("n", "n_prototypes", self.n_prototypes)


@with_parameters
class Blend(WithMethod):
    """A mean of `Boost`, `Additive`, a forest and, on small tables, `DistanceRidge`."""

    def _model(self) -> str:
        return "blend"
