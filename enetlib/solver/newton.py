"""The other families, as a series of squared-error problems (the proximal Newton method).

Each step replaces the loss by a quadratic with the same scores, and hands that to coordinate descent. The
scores are always exact, so the curvature affects only the number of steps, and one Hessian serves many.
Squared error on wide or sparse data comes this way too, with a quadratic that is exact.
"""

from typing import NamedTuple

import numpy as np

from enetlib.checks import Array
from enetlib.families import curvature, residual
from enetlib.solver import jobs
from enetlib.solver.active_set import AHEAD, Quadratic, learn, product
from enetlib.solver.columns import Columns
from enetlib.solver.compiled import COMPILED, Matrix, Vector, is_loaded, jitable, kernel, leaf
from enetlib.solver.descent import FINEST, State, Terms, descend, kkt_residual, state_of
from enetlib.solver.loops import add, add_column, add_dots, add_rows, combine, copy, dot, every, inner, total, where
from enetlib.solver.losses import LEAST_CURVATURE, GramLoss, RowLoss

MAX_STEPS = 300
LONGEST_STEP = 10.0  # in eta, near the usual range: a quadratic says little about exp() further away
BLOCK_ROWS = 1024
FREE_STEPS = 2  # at each lam. Further ones are slow, and come out of the Hessian's budget
OVERDRAFT = 3  # slow steps past the budget, to finish a lam that has been begun
QUICK_ATTEMPTS = 3  # with conjugate gradients, before the caller is left to factorise instead
HINDSIGHT = 3  # how many earlier lams foretell the next. Squared error takes one fewer, as its path is nearly straight
ROUGH = 0.03  # the share of the KKT residual that a step may leave, since the quadratic is not the loss
SWEEP_GAIN = 5.0  # about how many times more a quick sweep finds than it leaves
REACH = 2.0  # times the KKT residual: how far a score is expected to move in one step
WORK_AT_ONCE = 1e8  # numbers in the matrix, times lams: compiled code cannot be interrupted, so it returns this often

leaf(residual)
leaf(curvature)


class Rows(NamedTuple):
    """A `RowLoss`, in the form that compiled code can read."""

    columns: Columns
    y: Vector
    weights: Vector
    offset: Vector
    power: float
    eta: Vector  # where `scores_at` last looked
    work: Vector


def solve_lams(
    loss: GramLoss | RowLoss, coef: Array, scores: Array, lams: Array, alpha: float, tol: float
) -> tuple[Array, Array]:
    """The coefficients and scores at each lam, from `coef` and its `scores`. They may end early, as at a failure."""
    if isinstance(loss, RowLoss) and loss.takes_steps:
        return _newton_path(loss, coef, scores, lams, alpha, tol)
    quadratic = loss.quadratic(coef)
    state = state_of(quadratic, loss.terms, coef, scores, tol)
    coefs = descend(quadratic, loss.terms, state, lams[: _at_once(quadratic.matrix)], alpha, 0.0)
    return coefs, loss.scores(coefs)


def _at_once(matrix: Columns) -> int:
    return 1 + int(WORK_AT_ONCE / (matrix.size * (1 if is_loaded() else 10) + 1))


def _newton_path(
    loss: RowLoss, coef: Array, scores: Array, lams: Array, alpha: float, tol: float
) -> tuple[Array, Array]:
    offset = np.zeros(len(loss.y)) if loss.offset is None else loss.offset
    rows = Rows(loss.columns, loss.y, loss.weights, offset, loss.problem.family.power, *np.empty((2, len(loss.y))))
    coefs, all_scores = np.empty((2, len(lams), len(coef)))
    coefs[0], all_scores[0] = coef, scores
    done = attempts = 0  # lams solved, and tries at the next one that have failed
    budget = 0  # slow steps left to the Hessian
    patience = MAX_STEPS if loss.columns.is_dense or loss.has_stalled else QUICK_ATTEMPTS
    while done < len(lams) and attempts < patience:
        if budget <= 0:
            quadratic, budget = loss.quadratic(coefs[done]), loss.steps_per_hessian
            state = state_of(quadratic, loss.terms, coef, scores, tol)
        end = min(len(lams), done + _at_once(loss.columns))
        reached, budget, refused = take_steps(
            rows, quadratic, loss.terms, state, coefs, all_scores, lams, done, end, budget, alpha, tol
        )
        jobs.advance(reached - done)
        has_advanced, was_refused = reached > done, len(refused) > 0
        if has_advanced:
            done, attempts = reached, 0
        if was_refused or not has_advanced:
            attempts += 1
        if was_refused and np.isfinite(refused).all():
            coefs[done] = shorten(loss, coefs[done], refused, lams[done], alpha)
            all_scores[done] = loss.scores(coefs[done])
    jobs.advance(-done)
    return coefs[: done + 1], all_scores[: done + 1]


@jitable
def scores_at(rows: Rows, coef: Vector) -> Vector:
    """X'W times the residuals. Each block of the dense columns is used twice while it is in the processor's cache."""
    columns, y, weights, offset, power, eta, work = rows
    dense_coef, dense_scores, scores = np.zeros(len(columns.dense)), np.zeros(len(columns.dense)), np.zeros(len(coef))
    copy(offset, eta)
    for j, slot in enumerate(columns.slots):
        if slot >= 0:
            dense_coef[slot] = coef[j]
        elif coef[j] != 0:
            add_column(eta, coef[j], columns, j)
    block = BLOCK_ROWS if COMPILED else len(y)
    for begin in range(0, len(y), block):
        end = begin + block
        add_rows(eta[begin:end], columns.dense, begin, dense_coef)
        to_residuals(work[begin:end], eta[begin:end], y[begin:end], weights[begin:end], power)
        add_dots(dense_scores, columns.dense, begin, work[begin:end])
    for j, slot in enumerate(columns.slots):
        scores[j] = dense_scores[slot] if slot >= 0 else inner(columns, j, work)
    return scores


@leaf
def to_residuals(target: Vector, eta: Vector, y: Vector, weights: Vector, power: float) -> None:
    for i in every(len(eta)):
        target[i] = weights[i] * residual(y[i], eta[i], power)


@leaf
def foretell(
    q: Quadratic, terms: Terms, state: State, coefs: Matrix, scores: Matrix, lams: Vector, i: int, hindsight: int
) -> None:
    """Start the `state` where the path is heading, by polynomials through the last coefficients and their scores.

    With no `hindsight` it starts from row i itself. No coefficient is carried across zero or a bound.
    """
    ahead, known = q.work[AHEAD, : len(state.coef)], range(i - hindsight, i + (hindsight == 0))
    ahead[:] = state.scores[:] = 0.0
    for k in known:
        share = 1.0
        for other in known:
            share *= 1.0 if other == k else (lams[i] - lams[other]) / (lams[k] - lams[other])
        add(ahead, share, coefs[k])
        add(state.scores, share, scores[k])
    for j in every(len(ahead)):
        last, guess = coefs[i, j], ahead[j]
        is_inside = (terms.lower[j] < np.minimum(last, guess)) & (np.maximum(last, guess) < terms.upper[j])
        state.coef[j] = where(last * guess > 0, where(is_inside, guess, last), 0.0)
        ahead[j] = state.coef[j] - guess
    combine(state.moved, q.matrix, ahead)


@leaf
def set_limits(terms: Terms, state: State, threshold: float, limit: float, reach: float) -> None:
    """Leave out the columns at zero whose scores are further than `reach` from their threshold (a strong rule)."""
    for j in every(len(state.coef)):
        unit = terms.spread * terms.sizes[j]
        is_far = (state.coef[j] == 0) & (np.abs(state.scores[j]) + reach * unit < threshold * terms.penalty_factors[j])
        state.limits[j] = where(is_far, np.inf, max(limit, 2e-15) * unit)


@leaf
def reweigh(q: Quadratic, state: State, rows: Rows) -> None:
    """Give the columns of sqrt(W) X that are in play the W of where `scores_at` last looked."""
    (dense, slots, starts, places, values), roots = rows.columns, rows.work
    for i in every(len(roots)):
        roots[i] = np.sqrt(rows.weights[i] * np.maximum(curvature(rows.y[i], rows.eta[i], rows.power), LEAST_CURVATURE))
    for j in range(len(slots) - 1, -1, -1):  # the intercept first, since the others link to it
        if state.limits[j] == np.inf:
            continue
        if slots[j] >= 0:
            column = q.matrix.dense[slots[j]]
            for i in every(len(column)):
                column[i] = dense[slots[j], i] * roots[i]
        else:
            column = q.matrix.values[starts[j] : starts[j + 1]]
            for k in range(len(column)):
                column[k] = values[starts[j] + k] * roots[np.uint32(places[starts[j] + k])]
        q.curvatures[j] = dot(column, column)
        if state.links[j] != 0:
            state.links[j] = product(q, j, q.matrix.dense[-1])


@kernel
def take_steps(
    rows: Rows,
    q: Quadratic,
    terms: Terms,
    state: State,
    coefs: Matrix,
    scores: Matrix,
    lams: Vector,
    begin: int,
    end: int,
    budget: int,
    alpha: float,
    tol: float,
) -> tuple[int, int, Vector]:
    """Solve lams[begin:end], starting from row `begin` of `coefs` and `scores`, for as long as one Hessian does well.

    Returns the first lam that is not solved, what is left of the `budget` of extra steps, and where a step led
    if it was too long or failed to halve the KKT residual.
    """
    step, fall, is_exact = np.empty(coefs.shape[1]), np.empty(coefs.shape[1]), rows.power == 0
    is_own_copy = not (is_exact or q.is_gram) and len(q.matrix.dense) == len(rows.columns.dense)  # of the columns
    hindsight = HINDSIGHT - is_exact
    for i in range(begin, end):
        lam = lams[i]
        # Near separation the scores are as small as lam, and must be resolved more finely than tol.
        aim = min(tol, max(tol * 1e4 * lam / terms.spread, tol / 1000, 1e-13))
        off, steps = kkt_residual(terms, coefs[i], scores[i], lam, alpha), 0
        is_untried = i > begin or (i > 0 and dot(scores[i], scores[i]) == dot(scores[i - 1], scores[i - 1]))
        may_foretell = is_untried and i >= hindsight and lams[i - 1] - lam < 2 * (lams[i - 2] - lams[i - 1])
        while not off <= aim:
            if budget <= (0 if steps == 0 else -OVERDRAFT):
                return i, 0, np.zeros(0)
            foretell(q, terms, state, coefs, scores, lams, i, hindsight if may_foretell else 0)
            goal = aim if is_exact else max(aim, ROUGH * off)
            # Well below the goal only near the default tol, and only where a factor makes the further digits cheap.
            limit = goal * (0.25 if q.sweeps_go_first else min(max(100 * goal**0.5, FINEST), 0.25))
            set_limits(terms, state, lam * alpha, limit, REACH * off if is_untried and not q.is_gram else np.inf)
            enough = SWEEP_GAIN * (goal if may_foretell else min(goal, ROUGH * off))  # only a foretold step may fail
            new = descend(q, terms, state, lams[i : i + 1], alpha, enough)[0]
            new_scores, may_reweigh = scores_at(rows, new), COMPILED and is_own_copy and not q.counted.any()
            new_off, length = kkt_residual(terms, new, new_scores, lam, alpha), 0.0
            for j in every(len(new)):
                step[j], fall[j] = new[j] - coefs[i, j], scores[i, j] - new_scores[j]
                length += total((step[j] * terms.sizes[j]) ** 2)
            if new_off < max(off / 2, aim) and (is_exact or length < LONGEST_STEP**2):
                if q.is_gram and len(q.matrix.dense) == len(new):
                    learn(q, step, fall)
                if may_reweigh and new_off > goal:
                    reweigh(q, state, rows)
                copy(new, coefs[i])
                copy(new_scores, scores[i])
                off = new_off
            elif off <= min(tol, 1e-12):
                break  # only rounding is left
            elif not may_foretell:
                return i, 0, new
            steps, may_foretell = steps + 1, False
            if steps > FREE_STEPS and not may_reweigh:
                budget -= 1
        if i + 1 < len(lams):
            copy(coefs[i], coefs[i + 1])
            copy(scores[i], scores[i + 1])
    return end, budget, np.zeros(0)


def shorten(loss: RowLoss, old: Array, new: Array, lam: float, alpha: float) -> Array:
    """Halve the step from `old` to `new` until the objective does not rise."""
    eta, change = loss.eta(old), loss.columns.combined(new - old)

    def objective(length: float) -> float:
        b = old + length * (new - old)
        penalty = lam * loss.terms.penalty_factors @ (alpha * np.abs(b) + (1 - alpha) / 2 * b**2)
        return float(loss.weights @ loss.problem.family.deviance(loss.y, eta + length * change) / 2 + penalty)

    longest = np.abs(change).max()
    reach = max(LONGEST_STEP, np.abs(eta).max() / 4)
    before, length = objective(0.0), 1.0 if longest <= reach else reach / longest
    while length * longest > 1e-5 and not objective(length) <= before:
        length /= 2
    return new if length == 1 else old + length * (new - old)
