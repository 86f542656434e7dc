"""The unpenalised part of the objective, in the solver's units: its scores and its curvature.

`GramLoss` is squared error reduced to X'WX, after which the rows are not needed. `RowLoss` keeps the rows,
and serves the other families, and wide or sparse data.
"""

import math
from copy import copy
from typing import Self

import numpy as np

from enetlib.checks import Array
from enetlib.families import Binomial, Gaussian, curvature, residual
from enetlib.problem import Problem
from enetlib.solver.active_set import Quadratic, quadratic_of
from enetlib.solver.columns import Columns, all_dense
from enetlib.solver.compiled import Indices
from enetlib.solver.descent import Terms
from enetlib.solver.scaling import LARGEST, SMALLEST, Moments, Scaling, moments_of, scaling_from, standardised_columns

LEAST_CURVATURE = 1e-30  # keeps rows that are fitted almost perfectly in sight
FEW_COLUMNS = 150  # up to here, finding out which columns matter costs more than using them all
MOST_CELLS = 50_000_000  # of a sparse matrix that may be filled in, when conjugate gradients have stalled on it


class Loss:
    """What the two forms share."""

    def __init__(self, problem: Problem, scaling: Scaling, spread: float, curvature: float = 1.0) -> None:
        if not spread < LARGEST or 0 < np.abs(problem.y).max() < SMALLEST:
            raise ValueError(f"y (and any offset) must be of a size from {SMALLEST} to {LARGEST}: change its units")
        self.problem, self.scaling = problem, scaling
        self.is_quadratic = isinstance(problem.family, Gaussian)
        penalty_factors = np.append(problem.penalty_factors, 0.0)
        self.terms = Terms(penalty_factors, scaling.sizes, *scaling.solver_bounds(), spread or 1.0, curvature)
        # For squared error, centring has already dealt with the intercept.
        self.usable = np.append(scaling.multipliers > 0, problem.intercept and not self.is_quadratic)
        self.guess = np.zeros(len(self.usable))

    def holding(self, held: Indices) -> Self:
        """The same loss, with bounds that keep the `held` coefficients at zero."""
        other = self._copy_for(np.arange(len(self.usable)))
        other.terms.lower[held] = other.terms.upper[held] = 0.0
        return other

    def _copy_for(self, chosen: Indices) -> Self:
        part = copy(self)
        part.terms = self.terms.only(chosen)
        return part


class GramLoss(Loss):
    def __init__(self, problem: Problem, moments: Moments) -> None:
        with np.errstate(all="ignore"):
            means, products = moments.shift + moments.means, moments.covariances()
        y_origin = means[-1] if problem.intercept else 0.0
        scaling = scaling_from(problem, means[:-1], products.diagonal()[:-1], y_origin)
        if not problem.intercept:
            products += means[:, None] * means
        super().__init__(problem, scaling, math.sqrt(abs(products[-1, -1])))
        # y's row gives the scores, and then makes way for the intercept's.
        multipliers = np.append(scaling.multipliers, 0.0)
        self.scores_at_zero = products[-1] * multipliers
        products *= multipliers
        products *= multipliers[:, None]
        self.gram = products

    def restricted(self, chosen: Indices, held: Array | None = None) -> Self:
        """The same loss with every other coefficient fixed, at its value in `held` or else at zero."""
        part = self._copy_for(chosen)
        part.gram, part.scores_at_zero = self.gram[np.ix_(chosen, chosen)], self.scores_at_zero[chosen]
        if held is not None:
            part.scores_at_zero = self.scores(_without(held, chosen))[chosen]
        return part

    def scores(self, coefs: Array) -> Array:
        return self.scores_at_zero - coefs @ self.gram

    def quadratic(self, coef: Array) -> Quadratic:
        return quadratic_of(all_dense(self.gram), is_gram=True)


class RowLoss(Loss):
    def __init__(self, problem: Problem) -> None:
        family, weights = problem.family, problem.weights
        self.y, self.offset, self.weights = problem.y, problem.offset, weights
        y_origin, start = 0.0, 0.0
        with np.errstate(all="ignore"):
            if isinstance(family, Gaussian):
                self.y, self.offset = self.y if self.offset is None else self.y - self.offset, None
                if problem.intercept:
                    y_origin = self.y[0] + weights @ (self.y - self.y[0])
                    self.y = self.y - y_origin
            else:
                start = _rough_intercept(problem)
            eta = np.full(len(self.y), start) if self.offset is None else start + self.offset
            spread = math.sqrt(weights @ residual(self.y, eta, family.power) ** 2)
            bend = float(weights @ curvature(self.y, eta, family.power))
        if not isinstance(family, Gaussian):
            spread = max(spread, 1e-3 * bend)  # a constant y leaves residuals that are only rounding
        self.columns, scaling = standardised_columns(problem, y_origin)
        super().__init__(problem, scaling, spread, bend)
        self.usable[-1] |= problem.intercept and not self.columns.is_dense
        self.columns.dense[-1] = self.usable[-1]
        self.guess[-1] = start * self.usable[-1]
        if self.is_quadratic:  # with the weights taken into the rows, the columns are their own sqrt(W) X
            roots = np.sqrt(weights)
            self.columns.dense[:] *= roots
            self.columns.values[:] *= roots[self.columns.places]
            self.y, self.weights = self.y * roots, np.ones(len(weights))
        self.has_small_gram, self.has_stalled = self.columns.has_small_gram(), False
        # Squared error with a small sparse X'WX needs the rows no more than `GramLoss` does.
        self._gram: Columns | None = None
        if self.is_quadratic and self.has_small_gram and not self.columns.is_dense:
            self._gram, self._scores_at_zero = self.columns.gram(self.weights), self.columns.inner(self.y)

    @property
    def takes_steps(self) -> bool:
        """Whether it goes by Newton steps. Squared error on the rows does too, for their foretold starts."""
        return not (self.is_quadratic and (self.has_small_gram or self.has_stalled))

    @property
    def steps_per_hessian(self) -> int:
        """How many slow steps make a new Hessian worth its cost."""
        if not self.has_small_gram:
            return 6
        return 8 + min(self.columns.dense.shape) // 4 + (0 if self.columns.is_dense else 10)

    def restricted(self, chosen: Indices, held: Array | None = None) -> Self:
        """The same loss with every other coefficient fixed, at its value in `held` or else at zero."""
        if len(chosen) == len(self.columns.slots):
            return self
        part = self._copy_for(chosen).with_columns(self.columns.only(chosen))
        if held is not None:
            part.offset = self.eta(_without(held, chosen))
        return part

    def stalled(self, coef: Array) -> Self:
        """The same loss, for a solve that has stopped making progress at `coef`.

        It may be too nearly singular for conjugate gradients. Or the loss may be far more curved there than at the
        start, and so leave more rounding in the scores than was allowed for.
        """
        other = copy(self)
        curvatures = self.columns.scaled(np.sqrt(self.curvatures(coef))).squares() / self.terms.sizes**2
        if self.terms.curvature < curvatures.max() < np.inf:
            other.terms = self.terms._replace(curvature=float(curvatures.max()))
        other.has_stalled = True
        return other

    def with_columns(self, columns: Columns) -> Self:
        other = copy(self)
        other.columns, other.has_small_gram, other._gram = columns, columns.has_small_gram(), None
        return other

    def eta(self, coefs: Array) -> Array:
        eta = self.columns.combined(coefs)
        if self.offset is not None:
            eta += self.offset
        return eta

    def weighted_residuals(self, coefs: Array) -> Array:
        return residual(self.y, self.eta(coefs), self.problem.family.power) * self.weights

    def scores(self, coefs: Array) -> Array:
        if self._gram is not None:
            return np.ascontiguousarray(self._scores_at_zero - self._gram.combined(coefs))
        step = max(4, 1_000_000 // len(self.y))  # so that the residuals of a long path are never all in memory
        if coefs.ndim == 2 and len(coefs) > step:
            return np.vstack([self.scores(coefs[i : i + step]) for i in range(0, len(coefs), step)])
        return self.columns.inner(self.weighted_residuals(coefs))

    def curvatures(self, coef: Array) -> Array:
        """W, for the Hessian X'WX."""
        return self.weights * np.maximum(curvature(self.y, self.eta(coef), self.problem.family.power), LEAST_CURVATURE)

    def quadratic(self, coef: Array) -> Quadratic:
        """The loss's second-order expansion at `coef`."""
        p, n = self.columns.shape
        is_gram = self.has_small_gram or (self.has_stalled and p <= n)
        if is_gram:
            matrix = self._gram or self.columns.gram(self.curvatures(coef))
        else:
            matrix = self.columns if self.is_quadratic else self.columns.scaled(np.sqrt(self.curvatures(coef)))
        cells = math.prod(matrix.shape)
        is_small = cells < max(10_000 if is_gram else 200_000, 3 * matrix.size)
        is_worth_filling = is_small or (self.has_stalled and cells <= MOST_CELLS)
        # With more dense columns than rows, the step is found by rows, which needs every column dense.
        if not matrix.is_dense and (is_worth_filling or len(matrix.dense) > matrix.shape[1]):
            matrix = all_dense(matrix.toarray())
        return quadratic_of(matrix, is_gram)


def suits_gram(problem: Problem, fits: int) -> bool:
    """Whether X'WX over all columns will pay for itself in so many fits."""
    n, p = len(problem.y), problem.X.shape[1]
    return isinstance(problem.family, Gaussian) and problem.X.sparse is None and p < n and p <= FEW_COLUMNS * (3 + fits)


def loss_for(problem: Problem, fits: int) -> GramLoss | RowLoss:
    return GramLoss(problem, moments_of(problem)) if suits_gram(problem, fits) else RowLoss(problem)


def has_no_finite_intercept(problem: Problem) -> bool:
    """Whether y sits wholly at an end of its range, which the link reaches only at infinity."""
    if isinstance(problem.family, Gaussian) or not problem.intercept:
        return False
    return not problem.y.any() or (isinstance(problem.family, Binomial) and bool((problem.y == 1).all()))


def _without(coef: Array, chosen: Indices) -> Array:
    rest = coef.copy()
    rest[chosen] = 0.0
    return rest


def _rough_intercept(problem: Problem) -> float:
    family, weights, offset = problem.family, problem.weights, problem.offset
    if has_no_finite_intercept(problem):
        needs = "both classes" if isinstance(family, Binomial) else "a value above 0"
        raise ValueError(f"y is {problem.y[0]:g} in every row, and family {family} needs {needs} for its intercept")
    mean = float(weights @ problem.y)
    if mean == 0 or (isinstance(family, Binomial) and mean > 1 - 1e-15):
        return 0.0
    if isinstance(family, Binomial):
        return math.log(mean / (1 - mean)) - (0.0 if offset is None else float(weights @ offset))
    start = math.log(mean)
    if offset is None:
        return start
    if np.ptp(offset) > 200:
        raise ValueError(
            f"offset runs from {offset.min():g} to {offset.max():g}, but family {family} adds it to the log "
            "of the mean: pass log(exposure), not the exposure"
        )
    return start - offset.max() - math.log(weights @ np.exp(offset - offset.max()))
