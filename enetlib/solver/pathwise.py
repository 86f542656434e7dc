"""From the largest lam down to the smallest, each fit starting from the one before.

Where there are many columns, most coefficients are zero. The solver then works on the likely columns only,
and one matrix product checks the rest for several lams at once. Nothing is returned unchecked.
"""

import numpy as np

from enetlib.checks import Array
from enetlib.optimality import ConvergenceError
from enetlib.solver import jobs
from enetlib.solver.compiled import Indices, is_loaded
from enetlib.solver.descent import kkt_residuals
from enetlib.solver.losses import FEW_COLUMNS, GramLoss, RowLoss
from enetlib.solver.newton import solve_lams
from enetlib.solver.ridge import RowSpace, suits_row_space
from enetlib.solver.unpenalised import fit_unpenalised

LEAST_ALPHA = 1e-3  # ridge zeroes nothing at any lam, so its grid starts where this alpha's would
GRID_SIZE = 100
HARD_SHRINKAGE = 0.1  # about the most that ends a ridge grid on tall data when y has unit spread
BATCH = 16  # lams checked by one matrix product. With sparse columns a thread has every other lam, so half as many
SPARE_DENSE, SPARE_SPARSE = 200, 3000  # columns at zero in a working set. Sparse ones cost little
MAX_STALLS = 3
STRIDE = 4.0  # the ratio between lams that are fitted only as stepping stones
STRETCH = 25  # the fewest lams that are worth a thread and a cold start


class Solver:
    """Solves one loss for any alpha and lams."""

    def __init__(self, loss: GramLoss | RowLoss) -> None:
        self.loss = loss
        self.start = fit_unpenalised(loss, np.flatnonzero(loss.usable & (loss.terms.penalty_factors == 0)))
        self.start_scores = loss.scores(self.start)

    def lam_max(self, alpha: float) -> float:
        """The least lam at which every penalised coefficient is zero."""
        loss, signed = self.loss, self.start_scores
        scores = np.abs(signed) * (np.where(signed > 0, loss.terms.upper, loss.terms.lower) != 0)
        counts = (loss.terms.penalty_factors > 0) & (scores > 1e-14 * loss.terms.spread * loss.terms.sizes)
        return float((scores[counts] / loss.terms.penalty_factors[counts]).max(initial=0.0)) / max(alpha, LEAST_ALPHA)

    def default_lams(self, alpha: float) -> Array:
        problem = self.loss.problem
        decades = 2 if len(problem.y) < problem.X.shape[1] else 4
        return (self.lam_max(alpha) or 1.0) * 10 ** (np.arange(GRID_SIZE) * (-decades / (GRID_SIZE - 1)))

    def longer_lams(self, lams: Array, alpha: float) -> Array:
        """A default grid again, but stretched if its smallest lam still shrinks hard through the ridge term.

        The grid follows the units of y, as the lasso term does. The ridge term does not, so with y in large
        units even the last lam can be far too strong.
        """
        terms = self.loss.terms
        penalised = self.loss.usable & (terms.penalty_factors > 0)
        if not penalised.any():
            return lams
        shrinkage = lams[-1] * (1 - alpha) / (terms.curvature * np.median(terms.sizes[penalised]) ** 2)
        return np.geomspace(lams[0], lams[-1] * 1e-4 / shrinkage, len(lams)) if shrinkage > HARD_SHRINKAGE else lams

    def solve(self, lams: Array, alpha: float, tol: float) -> tuple[Array, Array]:
        """The solver's coefficients and the KKT residual for each lam, in the order given."""
        route = self._route(lams, alpha)
        coefs, residuals = np.zeros((len(route), len(self.start))), np.full(len(route), np.inf)
        jobs.expect(len(route) - len(lams))
        with np.errstate(all="ignore"):  # a trial step may overflow, and is then refused
            parts = self._stretches(len(route) - int(route[-1] == 0))
            loss = self.loss.holding(self._later_copies()) if alpha == 1 else self.loss
            jobs.in_threads(lambda at: self._follow(loss, route[at], alpha, tol, coefs[at], residuals[at]), parts)
            if route[-1] == 0:
                coefs[-1] = fit_unpenalised(self.loss, np.flatnonzero(self.loss.usable))
                last = coefs[-1:]
                residuals[-1:] = kkt_residuals(self.loss.terms, last, self.loss.scores(last), route[-1:], alpha)
        if not residuals.max() <= tol:
            i = np.argmin(residuals <= tol)
            raise ConvergenceError(
                f"no convergence at lam = {route[i]:g}, alpha = {alpha:g}: the optimality conditions are off "
                f"by {residuals[i]:.1e}, and tol is {tol:g}. Try a larger lam or tol"
            )
        if len(route) == len(lams) and (route == lams).all():
            return coefs, residuals
        asked = np.searchsorted(-route, -lams)
        return coefs[asked], residuals[asked]

    def _route(self, lams: Array, alpha: float) -> Array:
        """The distinct lams, largest first. On wide data, a long jump would let in far too many columns."""
        route = lams.copy() if (lams[1:] < lams[:-1]).all() else -np.unique(-lams)
        if alpha == 0 or len(self.start) <= len(self.loss.problem.y):
            return route
        stones = self.lam_max(alpha) / STRIDE ** np.arange(4, 24)
        next_lams = np.append(route, 0.0)[np.searchsorted(-route, -stones)]
        return -np.sort(-np.append(route, stones[(next_lams > 0) & (next_lams * 2 < stones)]))

    def _stretches(self, lams: int) -> list[slice]:
        """The path in parts, one for each thread, if passes over a large X are what it costs."""
        loss, count = self.loss, max(1, min(jobs.threads(), lams // STRETCH))
        if is_loaded() and isinstance(loss, RowLoss) and loss.columns.size > 100_000 and loss.takes_steps:
            if loss.has_small_gram:
                return [slice(lams * i // count, lams * (i + 1) // count) for i in range(count)]
            if not loss.columns.is_dense:  # the later lams cost the most, so they are dealt out in turn
                return [slice(i, lams, count) for i in range(count)]
        return [slice(lams)]

    def _later_copies(self) -> Indices:
        """The columns that repeat an earlier one. The lasso allows any split, and rounding must not be what picks it.

        Copies have scores of the same size everywhere, so they are known by those at the start and at one other point.
        """
        loss, terms = self.loss, self.loss.terms
        j = np.flatnonzero(loss.usable & (terms.penalty_factors > 0))
        close, first = 1e-12 * terms.spread * terms.sizes[j], np.abs(self.start_scores[j])
        if loss.problem.bounds is not None or not (np.diff(np.sort(first)) <= close.max(initial=0)).any():
            return j[:0]
        move = np.sin(1 + np.arange(len(self.start))) / terms.sizes * (terms.spread if loss.is_quadratic else 1)
        second = np.abs(loss.scores(self.start + move * loss.usable / np.sqrt(len(move)))[j])
        order = np.argsort(second)
        is_same = (np.abs(np.diff([first[order], second[order]])) <= close[order][1:]).all(axis=0)
        is_same &= np.diff(terms.penalty_factors[j[order]]) == 0
        return np.setdiff1d(j, np.minimum.reduceat(j[order], np.flatnonzero(np.append(True, ~is_same))))

    def _follow(
        self, loss: GramLoss | RowLoss, lams: Array, alpha: float, tol: float, coefs: Array, residuals: Array
    ) -> None:
        """Fill in `coefs` and `residuals`, giving up at a lam that keeps failing."""
        coef, scores, lams = self.start, self.start_scores, np.ascontiguousarray(lams)
        outlook, done = scores, 0  # the scores furthest along, and the lams solved
        setbacks = stalls = 0  # tries in a row that solved nothing, and those of them that no missing column explains
        while done < len(lams):
            chosen = None if isinstance(loss, GramLoss) else _likely(loss, coef, outlook, alpha, setbacks)
            if alpha == 0 and coef is self.start and isinstance(loss, RowLoss) and suits_row_space(loss):
                space = RowSpace(loss)
                start = space.start(coef)
                found, _ = solve_lams(space.loss, start, space.loss.scores(start), lams, alpha, tol / 10)
                space.write_whole(found, coefs[: len(found)])
                found_scores = loss.scores(coefs[: len(found)])
            elif isinstance(loss, GramLoss) or chosen is None:
                found, found_scores = solve_lams(loss, coef, scores, lams[done:], alpha, tol)
                coefs[done : done + len(found)] = found
            else:
                part, count = loss.restricted(chosen), BATCH if loss.columns.is_dense else BATCH // 2
                found, _ = solve_lams(part, coef[chosen], scores[chosen], lams[done : done + count], alpha, tol)
                found_scores = loss.columns.inner(part.weighted_residuals(found))
                coefs[done : done + len(found)] = 0.0
                coefs[done : done + len(found), chosen] = found
            tried = slice(done, done + len(found))
            fits = np.ascontiguousarray(coefs[tried])
            residuals[tried] = kkt_residuals(loss.terms, fits, found_scores, lams[tried], alpha)
            passed = residuals[tried] <= tol
            solved = len(passed) if passed.all() else int(passed.argmin())
            jobs.advance(solved)
            setbacks = 0 if solved else setbacks + 1
            stalls = 0 if solved else stalls + (chosen is None)
            if stalls > MAX_STALLS:
                return
            resume = min(solved, len(found) - 1)  # the first fit that failed, or else the last
            coef, scores, outlook = fits[resume].copy(), found_scores[resume], found_scores[-1]
            done += solved
            if stalls > 1 and isinstance(loss, RowLoss):
                loss = loss.stalled(coef)


def _likely(loss: RowLoss, coef: Array, outlook: Array, alpha: float, setbacks: int) -> Indices | None:
    """The non-zero and unpenalised columns, and those of the rest with the largest scores. None for all."""
    terms = loss.terms
    kept = (coef != 0) | (terms.penalty_factors == 0)
    size = int(np.count_nonzero(kept))
    spare = min(max(len(loss.y), SPARE_DENSE // 2), SPARE_DENSE) if loss.columns.is_dense else SPARE_SPARSE
    size += max(spare, size // 2) << max(setbacks - 2, 0)
    if alpha == 0 or len(coef) <= max(FEW_COLUMNS, 2 * size) or (loss.has_small_gram and not loss.columns.is_dense):
        return None
    pulls = np.abs(outlook)
    if loss.problem.bounds is not None:
        pulls *= np.where(outlook > 0, terms.upper, terms.lower) != 0
    priority = np.where(kept, np.inf, pulls / np.where(kept, 1.0, terms.penalty_factors))
    return np.sort(np.argpartition(priority, -size)[-size:])
