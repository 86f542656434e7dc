"""Coordinate descent: the one solver behind every family, path and fold.

It minimises a quadratic loss plus the elastic net penalty, with each b_j between its bounds:

    d'Hd/2 - dot(scores, d) + lam * sum_j penalty_factor_j * (alpha*|b_j| + (1 - alpha)/2 * b_j^2),    d = b - start,

where H = X'WX and a column's score is minus the loss's slope along it: x_j'(y - Xb)/n for squared error.
Two moves alternate, and each lowers the objective:

- `sweep` gives each column in turn the book's update. It decides which coefficients are at zero or at a bound.
- `settle` solves for all the others at once. With their signs fixed, the optimality conditions are linear
  equations. Sweeps alone would crawl where columns are strongly correlated.

On a sparse X, `settle` costs many sweeps, so it waits until the sweeps stop converging quickly.
The work ends when a sweep finds no column that breaks its optimality condition.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from enetlib.optimality import violation
from enetlib.solver.active_set import Quadratic, newton_step, product
from enetlib.solver.compiled import COMPILED, Indices, Matrix, Vector, compiled_as, inlined, kernel, leaf
from enetlib.solver.loops import add, add_column, combine, copy, dot, every, largest, total, where
from enetlib.update import ROUNDING, coordinate_update, shrink

MAX_ROUNDS = 2000
MAX_SPARSE_ROUNDS = 30  # past this, conjugate gradients are crawling, and the caller does better to factorise
QUICK = 0.9  # a sweep is quick if it finds less than this share of what the one before did
FINEST = 1e-3  # of tol. A weakly determined coefficient is off by far more than its score is
PULLS, STEP, STEP_IMAGE, STOPS, ROOMS = range(WORK_ROWS := 5)  # the rows of `State.work`

for _formula in (shrink, coordinate_update, violation):
    leaf(_formula)


class Terms(NamedTuple):
    """What the solver knows of each column, besides the loss."""

    penalty_factors: Vector
    sizes: Vector  # root mean squares, about the mean if there is an intercept
    lower: Vector
    upper: Vector
    spread: float  # of the residuals before any column is used, so that no score exceeds spread * size
    curvature: float  # of the loss, for a column of size 1

    def only(self, chosen: Indices) -> Self:
        return self._replace(**{name: getattr(self, name)[chosen] for name in self._fields[:4]})


class State(NamedTuple):
    """A solve in progress. Column j's score is scores[j] - product(q, j, moved)."""

    coef: Vector
    scores: Vector  # at the start
    moved: Vector  # the image of coef - start
    limits: Vector  # by how much each column may break its optimality condition: infinite for one that is left out
    links: Vector  # H's entries for the intercept with each other column, if sweeps are to go first
    work: Matrix  # room for `settle`, which runs too often to allocate its own


def state_of(q: Quadratic, terms: Terms, start: Vector, scores: Vector, tol: float) -> State:
    columns, length = q.matrix.shape
    links, limits = np.zeros(columns), max(tol * FINEST, 2e-15) * terms.spread * terms.sizes
    ends_with_intercept = terms.penalty_factors[-1] == 0 and terms.upper[-1] == -terms.lower[-1] == np.inf
    if q.sweeps_go_first and ends_with_intercept and q.matrix.slots[-1] >= 0 and q.curvatures[-1] > 0:
        links[:-1] = q.matrix.inner(q.matrix.dense[-1])[:-1]
    work = np.empty((WORK_ROWS, max(columns, length)))
    return State(start.copy(), scores.copy(), np.zeros(length), limits, links, work)


@leaf
def judged(
    q: Quadratic, terms: Terms, state: State, j: Any, lam: float, alpha: float, shift: float
) -> tuple[Any, Any, Any]:
    """Column j's partial score z, whether 0 would meet its optimality condition, and whether it has to move."""
    old, strength, lower, upper = state.coef[j], lam * terms.penalty_factors[j], terms.lower[j], terms.upper[j]
    score = state.scores[j] - product(q, j, state.moved) - state.links[j] * shift
    z = score + q.curvatures[j] * old  # the score that column j would have with its coefficient at 0
    limit = state.limits[j] + ROUNDING * abs(z)
    may_be_zero = violation(z, 0.0, strength, alpha, lower, upper) <= limit
    return z, may_be_zero, where(may_be_zero, old != 0, violation(score, old, strength, alpha, lower, upper) > limit)


@compiled_as(lambda q, terms, state, lam, alpha: range(len(state.coef)))
def turns(q: Quadratic, terms: Terms, state: State, lam: float, alpha: float) -> Iterator[int]:
    """The columns in order. In plain Python a turn is slow, so one look at those to come finds the next that moves."""
    begin = 0
    while len(waiting := judged(q, terms, state, slice(begin, None), lam, alpha, 0.0)[2].nonzero()[0]):
        yield begin + int(waiting[0])
        begin += int(waiting[0]) + 1


@leaf
def sweep(q: Quadratic, terms: Terms, state: State, lam: float, alpha: float, centred: bool) -> tuple[float, float]:
    """Update each column that breaks its condition. Returns by how much they broke them: in norm, and at worst.

    Sparse columns are not centred, so each pulls against the intercept, whose turn comes last. A `centred` sweep
    scores them as if the intercept had already made the `shift` that the moves so far call for.
    """
    coef, squares, worst, shift = state.coef, 0.0, 0.0, 0.0
    for j in turns(q, terms, state, lam, alpha):
        if state.limits[j] == np.inf:
            continue
        z, may_be_zero, has_to_move = judged(q, terms, state, j, lam, alpha, shift)
        if has_to_move:
            best = coordinate_update(z, lam * terms.penalty_factors[j], alpha, q.curvatures[j])[3]
            new = 0.0 if may_be_zero else min(max(best, terms.lower[j]), terms.upper[j])
            steepness = q.curvatures[j] + lam * (1 - alpha) * terms.penalty_factors[j]
            off = abs(new - coef[j]) * steepness / (terms.sizes[j] * terms.spread)
            squares, worst = squares + off**2, max(worst, off)
            if centred and state.links[j] != 0:
                shift -= (new - coef[j]) * state.links[j] / q.curvatures[-1]
            add_column(state.moved, new - coef[j], q.matrix, j)
            coef[j] = new
    return squares**0.5, worst


@leaf
def pull(q: Quadratic, terms: Terms, state: State, j: Any, sign: Any, lam: float, alpha: float) -> Any:
    """Minus the objective's slope along column j, on the side of zero that `sign` names."""
    score = state.scores[j] - product(q, j, state.moved)
    return score - lam * terms.penalty_factors[j] * (alpha * sign + (1 - alpha) * state.coef[j])


@inlined
def settle(q: Quadratic, terms: Terms, state: State, lam: float, alpha: float) -> None:
    """Take Newton steps on the active coefficients until one takes none of them to zero or to a bound."""
    coef, limits, is_active = state.coef, state.limits, q.is_active
    pulls, step = state.work[PULLS, : len(coef)], state.work[STEP, : len(coef)]
    while True:
        for j in every(len(coef)):
            is_active[j] = (coef[j] != 0) & (terms.lower[j] < coef[j]) & (coef[j] < terms.upper[j])
            pulls[j] = 0.0
        active, excess = np.nonzero(is_active)[0], 0.0
        for i in every(len(active)):
            j = active[i]
            pulls[j] = pull(q, terms, state, j, np.sign(coef[j]), lam, alpha)
            excess = max(excess, largest(abs(pulls[j]) - limits[j]))
        if not excess > 0:
            return
        newton_step(q, active, pulls, limits, lam * (1 - alpha), terms.penalty_factors, step)
        if not advance(q, terms, state, active, step, dot(pulls, step), lam, alpha):
            return


@leaf
def advance(
    q: Quadratic, terms: Terms, state: State, active: Indices, step: Vector, fall: float, lam: float, alpha: float
) -> bool:
    """Follow `step` while the objective falls, leaving a coefficient at its stop if it gets there. True if any did.

    `fall` is the objective's rate of fall along the step. The best length is found exactly, so a step that is
    only roughly Newton's is safe.
    """
    coef, moved, work = state.coef, state.moved, state.work
    image, stops, rooms = work[STEP_IMAGE, : len(moved)], work[STOPS, : len(coef)], work[ROOMS, : len(coef)]
    combine(image, q.matrix, step)
    for i in every(len(active)):
        j = active[i]
        meets_zero = (alpha * terms.penalty_factors[j] > 0) & (coef[j] * step[j] < 0)
        stops[j] = where(meets_zero, 0.0, where(step[j] > 0, terms.upper[j], terms.lower[j]))
    rooms[:] = np.inf  # the length at which each coefficient reaches its stop
    stopped = False
    while fall > 0:
        bend, room = dot(step if q.is_gram else image, image), np.inf
        for i in every(len(active)):
            j = active[i]
            bend += total((lam * (1 - alpha) * terms.penalty_factors[j] + ROUNDING * q.curvatures[j]) * step[j] ** 2)
            rooms[j] = where(step[j] != 0, abs((stops[j] - coef[j]) / step[j]), np.inf)
            room = min(room, -largest(-rooms[j]))
        length = min(fall / bend if bend > 0 else 1.0, room)
        add(coef, length, step)
        add(moved, length, image)
        if not length == room < np.inf:
            break
        first = 0
        while rooms[first] > room:
            first += 1
        # The rest of the way is taken without that column.
        coef[first], sign = stops[first], np.sign(stops[first] if stops[first] != 0 else -step[first])
        fall -= length * bend + step[first] * pull(q, terms, state, first, sign, lam, alpha)
        add_column(image, -step[first], q.matrix, first)
        step[first], stopped = 0.0, True
    return stopped


@kernel
def descend(q: Quadratic, terms: Terms, state: State, lams: Vector, alpha: float, enough: float) -> Matrix:
    """One row of coefficients for each lam, each found from the one before, ending at any that is too slow.

    Quick sweeps leave a small share of what they find, so they may end early, after one that found only `enough`.
    """
    coefs = np.zeros((len(lams), len(state.coef)))
    for i, lam in enumerate(lams):
        rounds = MAX_ROUNDS if len(q.matrix.dense) == len(state.coef) else MAX_SPARSE_ROUNDS
        is_quick, before = COMPILED and q.sweeps_go_first, np.inf
        while rounds:
            if not is_quick:
                settle(q, terms, state, lam, alpha)
            norm, worst = sweep(q, terms, state, lam, alpha, is_quick)
            if worst == 0 or (is_quick and worst < enough):
                break
            if is_quick:
                is_quick, before = norm < QUICK * before, norm
            else:
                q.wasted_rounds[0] += 1  # a fresher root might have saved the next round
                rounds -= 1
        copy(state.coef, coefs[i])
        if not rounds:
            return coefs[: i + 1]
    return coefs


@leaf
def kkt_residual(terms: Terms, coef: Vector, scores: Vector, lam: float, alpha: float) -> float:
    """The worst violation, as a share of the largest score that its column could have."""
    penalty_factors, sizes, lower, upper, spread, curvature = terms
    worst = summed = 0.0
    for j in every(len(coef)):
        if COMPILED and coef[j] == 0 and abs(scores[j]) <= lam * penalty_factors[j] * alpha:
            continue  # as most columns of wide data do
        off = violation(scores[j], coef[j], lam * penalty_factors[j], alpha, lower[j], upper[j])
        worst = np.maximum(worst, largest(off / sizes[j]))
        summed += total((coef[j] != 0) * (curvature * abs(coef[j]) * sizes[j] + abs(scores[j]) / sizes[j]))
    # Huge terms that cancel each other leave rounding in the scores, which no solver can remove.
    return worst / max(spread, 1e-4 * summed)


@kernel
def kkt_residuals(terms: Terms, coefs: Matrix, scores: Matrix, lams: Vector, alpha: float) -> Vector:
    residuals = np.zeros(len(lams))
    for i, lam in enumerate(lams):
        residuals[i] = kkt_residual(terms, coefs[i], scores[i], lam, alpha)
    return residuals
