"""Centring and scaling, computed so that a column far from zero loses no digits.

The solver works on p + 1 columns: X's, standardised, and a last column of ones for the intercept. Sparse columns
are scaled but not centred, which would fill them in: the intercept makes up the difference.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from enetlib.checks import Array
from enetlib.problem import BLOCK_CELLS, Problem
from enetlib.solver.columns import Columns, all_dense, mixed
from enetlib.solver.products import block_rows, sum_of_products
from enetlib.update import ROUNDING

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LARGEST, SMALLEST = 1e120, 1e-120  # beyond these, squares overflow or vanish
DENSE_SHARE = 0.25  # a column with more non-zeros than this is faster to use as a dense one


@dataclass(frozen=True)
class Scaling:
    """The solver's column j is (x_j - origin[j]) * multipliers[j], and its response y - y_origin."""

    origin: Array
    multipliers: Array  # 0 for a column that cannot matter, such as a constant beside the intercept
    sizes: Array  # each solver column's root mean square, or 1 if that is 0
    y_origin: float
    bounds: tuple[Array, Array] | None  # in the original units

    def solver_bounds(self) -> tuple[Array, Array]:
        if self.bounds is None:
            return np.full(len(self.sizes), -np.inf), np.full(len(self.sizes), np.inf)
        lower, upper = (bound / np.where(self.multipliers > 0, self.multipliers, 1.0) for bound in self.bounds)
        return np.append(lower, -np.inf), np.append(upper, np.inf)

    def original_units(self, coefs: Array) -> tuple[Array, Array]:
        """The coefficients and intercepts for X as the caller gave it."""
        slopes = coefs[:, :-1] * self.multipliers
        for bound in self.bounds or ():  # a coefficient at its bound is exactly there
            slopes = np.where(np.isclose(slopes, bound, rtol=ROUNDING, atol=0), bound, slopes)
        return slopes, self.y_origin + coefs[:, -1] - slopes @ self.origin


def scaling_from(problem: Problem, means: Array, variances: Array, y_origin: float = 0.0) -> Scaling:
    """Apply the problem's options to its columns' weighted means and 1/n variances."""
    deviations = np.sqrt(np.maximum(variances, 0))
    magnitudes = np.hypot(deviations, means)
    if not SMALLEST < magnitudes.min() <= magnitudes.max() < LARGEST:
        _require_ordinary(problem, magnitudes)
    varies = deviations > ROUNDING * magnitudes
    scales = np.where(varies, deviations, 1.0) if problem.standardize else np.ones(len(means))
    if problem.standardize == "h2o":
        n = len(problem.y)
        scales = np.where(problem.coding.is_indicator, 1.0, scales * np.sqrt(n / max(n - 1, 1)))
    if problem.intercept:
        origin, sizes = means, deviations * varies / scales
    else:
        origin, sizes = np.zeros(len(means)), magnitudes / scales
    sizes = np.append(sizes, 1.0)
    multipliers = (sizes[:-1] > 0) / scales
    sizes[sizes == 0] = 1.0
    return Scaling(origin, multipliers, sizes, y_origin, problem.bounds)


def standardised_columns(problem: Problem, y_origin: float) -> tuple[Columns, Scaling]:
    """The solver's columns, in new arrays."""
    (n, p), X, weights = (len(problem.y), problem.X.shape[1]), problem.X, problem.weights
    is_dense, means, variances = np.ones(p + 1, dtype=bool), np.zeros(p), np.zeros(p)
    if X.sparse is None:
        dense = np.empty((p + 1, n))
        _copy_rows(problem, dense[:-1])
    else:
        dense, is_dense, sparse = _split(problem)
        with np.errstate(all="ignore"):  # a column with this many zeros loses no digits to the subtraction
            means = (sparse @ weights)[:-1]
            variances = (sparse.power(2) @ weights)[:-1] - means**2
    body, dense[-1], j = dense[:-1], 1.0, is_dense[:-1]
    with np.errstate(all="ignore"):
        shift = body[:, :1].copy()
        body -= shift
        means[j] = body @ weights
        body -= means[j, None]
        variances[j] = np.einsum("ij,ij,j->i", body, body, weights)
        means[j] += shift[:, 0]
    scaling = scaling_from(problem, means, variances, y_origin)
    if not problem.intercept:
        body += means[j, None]
    body *= scaling.multipliers[j, None]
    if is_dense.all():
        return all_dense(dense), scaling
    sparse.data *= scaling.multipliers.repeat(np.diff(sparse.indptr)[:-1])
    return mixed(dense, is_dense, sparse), replace(scaling, origin=scaling.origin * j)


def _copy_rows(problem: Problem, target: Array, places: Any = slice(None)) -> None:
    """Copy the dense block's rows in use into the columns of `target`."""
    block = problem.X.dense
    step = max(64, BLOCK_CELLS // max(block.shape[1], 1))
    for begin in range(0, len(problem.y), step):
        part = slice(begin, begin + step)
        target[places, part] = block[part if problem.rows is None else problem.rows[part]].T


def _split(problem: Problem) -> tuple[Array, NDArray[np.bool_], csr_array]:
    """X's dense columns with room for the intercept's, which columns those are, and a row for each of the others."""
    from scipy.sparse import csr_array

    X, n = problem.X, len(problem.y)
    given = cast(Any, (X if problem.rows is None else X.rows(problem.rows)).sparse).tocsc()
    places, counts = np.flatnonzero(X.is_sparse), np.diff(given.indptr)
    is_full = counts > DENSE_SHARE * n
    if counts.max() * problem.weights.max() > 0.9:  # a column that is nearly constant by weight needs centring too
        is_full |= problem.weights @ (given != 0) > 0.9
    is_dense = np.append(~X.is_sparse, True)
    is_dense[places[is_full]] = True
    slots = is_dense.cumsum() - 1
    dense = np.empty((slots[-1] + 1, n))
    _copy_rows(problem, dense, slots[:-1][~X.is_sparse])
    dense[slots[places[is_full]]] = given[:, is_full].T.toarray()
    rare, lengths = given[:, ~is_full], np.zeros(len(is_dense) + 1, dtype=np.int32)
    lengths[places[~is_full] + 1] = counts[~is_full]
    return dense, is_dense, csr_array((rare.data, rare.indices, lengths.cumsum(dtype=np.int32)), (len(is_dense), n))


@dataclass(frozen=True)
class Moments:
    """Weighted sums of products among X's columns, y less its offset, and 1, all less `shift`."""

    sums: Array
    shift: Array

    @property
    def means(self) -> Array:
        """Measured from the shift."""
        return self.sums[-1, :-1] / self.sums[-1, -1]

    def covariances(self) -> Array:
        covariances = self.sums[:-1, :-1] / self.sums[-1, -1]
        covariances -= self.means[:, None] * self.means
        return covariances

    def is_accurate(self, source: Moments) -> bool:
        """Whether the variances kept their digits, when they were found by subtraction from `source`."""
        variances = self.sums.diagonal()[:-1] - self.sums[-1, :-1] * self.means
        return not (variances < source.sums.diagonal()[:-1] / 64).any()

    def squared_errors(self, coefs: Array, intercepts: Array) -> Array | None:
        """The mean squared error of each row of `coefs`, or None if one is too small to find from sums."""
        constants = intercepts + coefs @ self.shift[:-1] - self.shift[-1]
        terms = np.column_stack([coefs, np.full(len(coefs), -1.0), constants])
        errors = np.einsum("ij,ij->i", terms @ self.sums, terms)
        return errors if (errors >= 1e-5 * (terms**2 @ self.sums.diagonal())).all() else None


def moments_of(problem: Problem, shift: Array | None = None) -> Moments:
    """One pass over X, with no copy of it. The shift, if not given, is chosen close to the means."""
    with np.errstate(all="ignore"):
        if shift is None:
            moments = moments_of(problem, _rough_means(problem))
            return moments if moments.is_accurate(moments) else moments_of(problem, moments.shift + moments.means)
        response = problem.y if problem.offset is None else problem.y - problem.offset
        sums = _shifted_products(problem, response, shift)
        sums /= sums[-1, -1]
    return Moments(sums, shift)


def _rough_means(problem: Problem) -> Array:
    """Of X's columns and y less its offset, from a few rows. They are exact for a constant."""
    some = slice(None, None, 1 + len(problem.y) // 32)
    response = problem.y[some] if problem.offset is None else problem.y[some] - problem.offset[some]
    sample = np.column_stack([problem.take(some).dense, response])
    return sample[0] + (sample - sample[0]).sum(axis=0) / len(sample)


def _shifted_products(problem: Problem, response: Array, shift: Array) -> Array:
    n, p = len(problem.y), problem.X.shape[1]
    step, equal = block_rows(n, p + 2), problem.weights.min() == problem.weights.max()

    def block_of(part: slice) -> Array:
        block = np.empty((len(response[part]), p + 2))
        np.subtract(problem.take(part).dense, shift[:p], out=block[:, :p])
        block[:, p], block[:, p + 1] = response[part] - shift[p], 1.0
        if not equal:
            block *= np.sqrt(problem.weights[part, None])
        return block

    return sum_of_products(block_of, [slice(begin, begin + step) for begin in range(0, n, step)], p + 2)


def _require_ordinary(problem: Problem, magnitudes: Array) -> None:
    for j in np.flatnonzero(~((magnitudes > SMALLEST) & (magnitudes < LARGEST))):
        column = problem.X.column(j)[slice(None) if problem.rows is None else problem.rows]
        if column.any():
            problem.coding.require_finite(problem.X)
            raise ValueError(
                f"X column {problem.coding.names[j]!r} has values of size {np.abs(column).max():.0e}, and "
                f"the limits are {SMALLEST:.0e} and {LARGEST:.0e}: change its units"
            )
