"""Newton's step on the active coefficients, those at neither zero nor a bound: (H + ridge) step = pulls.

Along a path the active set changes by a column or two at a time, and the ridge by a few per cent. So one Cholesky
factor of the dense columns' part is patched and reused, and made afresh only when that has cost more than a new
one would. Sparse columns are never factorised: conjugate gradients bring them in.
"""

from typing import Any, NamedTuple

import numpy as np

from enetlib.solver import cholesky
from enetlib.solver.columns import Columns
from enetlib.solver.compiled import COMPILED, Indices, Mask, Matrix, Vector, inlined, jitable, leaf
from enetlib.solver.loops import add, add_outer, combine, copy, dot, every, gather, inner, largest, total

MAX_GRADIENT_STEPS = 200

# The rows of `Quadratic.work`. No two functions share one.
LEFT, GUESS, DIRECTION, BENT, DIRECTION_IMAGE, SOLUTION, NEW_COLUMN, AHEAD, FORESEEN_FALL = WORK_ROWS = range(9)


class Quadratic(NamedTuple):
    """The curvature H = X'WX of a loss, with what one solve leaves for the next."""

    matrix: Columns  # H itself if `is_gram`, and otherwise the smaller sqrt(W) X
    is_gram: bool
    sweeps_go_first: bool  # as on a sparse X, where a Newton step costs many of them
    curvatures: Vector  # H's diagonal
    is_active: Mask
    root: Matrix  # the Cholesky factor of H + ridge over the members, perhaps with an earlier lam's ridge
    members: Indices
    member_count: Indices  # one number, in an array so that compiled code can change it
    wasted_rounds: Indices  # likewise: how much extra work the root's age has caused
    row_products: Matrix  # the sum of x_j x_j' / penalty_factor_j over the columns that are `counted`
    counted: Mask
    work: Matrix  # room for functions that run too often to allocate their own


def quadratic_of(matrix: Columns, is_gram: bool) -> Quadratic:
    (columns, rows), dense = matrix.shape, len(matrix.dense)
    capacity = min(dense, max(rows + rows // 2, 200))
    return Quadratic(
        matrix,
        is_gram,
        sweeps_go_first=not is_gram and not matrix.is_dense,
        curvatures=matrix.diagonal() if is_gram else matrix.squares(),
        is_active=np.empty(columns, dtype=np.bool_),
        root=np.empty((capacity, capacity)),
        members=np.empty(capacity, dtype=np.int64),
        member_count=np.zeros(1, dtype=np.int64),
        wasted_rounds=np.zeros(1, dtype=np.int64),
        row_products=np.zeros((rows, rows) if dense > capacity else (0, 0)),
        counted=np.zeros(columns, dtype=np.bool_),
        work=np.empty((len(WORK_ROWS), max(columns, rows))),
    )


@leaf
def product(q: Quadratic, j: Any, image: Vector) -> Any:
    """(H v)_j, from the `image` of v, which is the matrix's columns combined by v."""
    return image[j] if q.is_gram else inner(q.matrix, j, image)


@leaf
def learn(q: Quadratic, step: Vector, fall: Vector) -> None:
    """Correct a dense H by the `fall` in the scores that `step` has just caused (the BFGS update)."""
    expected, diagonal = q.work[FORESEEN_FALL, : len(step)], 0.0
    combine(expected, q.matrix, step)
    seen, foreseen = dot(fall, step), dot(expected, step)
    for j in every(len(step)):
        diagonal += total(q.curvatures[j] * step[j] ** 2)
    # A step between identical columns changes no score, and learning from its rounding would make H indefinite.
    if foreseen > 1e-4 * diagonal and foreseen / 4 < seen < 4 * foreseen:
        add_outer(q.matrix.dense, -1 / foreseen, expected)
        add_outer(q.matrix.dense, 1 / seen, fall)
        for j in every(len(step)):
            q.curvatures[j] += fall[j] ** 2 / seen - expected[j] ** 2 / foreseen


@inlined
def newton_step(
    q: Quadratic, active: Indices, pulls: Vector, limits: Vector, ridge: float, penalty_factors: Vector, step: Vector
) -> None:
    """Write the step into `step`. `pulls` is zero outside the active set."""
    dense = active if len(q.matrix.dense) == len(step) else np.nonzero(q.is_active & (q.matrix.slots >= 0))[0]
    if len(dense) > len(q.members):
        _step_by_rows(q, pulls, ridge, penalty_factors, step)
        return
    if not (COMPILED and _patch_root(q, dense, ridge, penalty_factors, step)):
        _refactor(q, dense, ridge, penalty_factors)
    step[:] = 0.0
    if len(dense) == len(active):
        _solve_members(q, pulls, step)
    else:
        _conjugate_gradients(q, active, pulls, limits, ridge, penalty_factors, step)


@leaf
def _solve_members(q: Quadratic, pulls: Vector, step: Vector) -> None:
    members, solution = q.members, q.work[SOLUTION, : q.member_count[0]]
    for i in every(len(solution)):
        solution[i] = pulls[members[i]]
    cholesky.solve(q.root, solution)
    for i in every(len(solution)):
        step[members[i]] = solution[i]


@leaf
def _conjugate_gradients(
    q: Quadratic, active: Indices, pulls: Vector, limits: Vector, ridge: float, penalty_factors: Vector, step: Vector
) -> None:
    """Improve the step until it leaves a thousandth of the pulls, since the active set may yet change."""
    size, image = len(step), q.work[DIRECTION_IMAGE, : q.matrix.dense.shape[1]]
    left, guess = q.work[LEFT, :size], q.work[GUESS, :size]
    direction, bent = q.work[DIRECTION, :size], q.work[BENT, :size]
    for j in every(size):
        left[j], guess[j], direction[j], bent[j] = pulls[j], 0.0, 0.0, 0.0
    first = before = 0.0
    for count in range(MAX_GRADIENT_STEPS):
        worst = 0.0
        for i in every(len(active)):
            j = active[i]
            guess[j] = left[j] / (q.curvatures[j] + ridge * penalty_factors[j])
            worst = max(worst, largest(np.abs(left[j]) / limits[j]))
        _solve_members(q, left, guess)
        fall = dot(left, guess)
        first = fall if count == 0 else first
        if worst <= 0.5 or not fall > 1e-6 * first:
            return
        for i in every(len(active)):
            j = active[i]
            direction[j] = guess[j] + (fall / before if count else 0.0) * direction[j]
        combine(image, q.matrix, direction)
        for i in every(len(active)):
            j = active[i]
            steepness = ridge * penalty_factors[j] + cholesky.JITTER * q.curvatures[j]
            bent[j] = product(q, j, image) + steepness * direction[j]
        length, before = fall / dot(bent, direction), fall
        if not 0 < length < np.inf:
            return
        add(step, length, direction)
        add(left, -length, bent)


@jitable
def _refactor(q: Quadratic, chosen: Indices, ridge: float, penalty_factors: Vector) -> None:
    size, block = len(chosen), cholesky.workspace(q.root, len(chosen))
    slots, diagonal = np.empty(size, dtype=np.int64), np.empty(size)
    for i in every(size):
        q.members[i], slots[i] = chosen[i], q.matrix.slots[chosen[i]]
        diagonal[i] = q.curvatures[chosen[i]] + ridge * penalty_factors[chosen[i]]
    if q.is_gram:
        gather(block, q.matrix.dense, slots, chosen)
    else:
        rows = np.empty((size, q.matrix.dense.shape[1]))
        for i in range(size):
            copy(q.matrix.dense[slots[i]], rows[i])
        np.dot(rows, rows.T, block)
    cholesky.factorise(q.root, block, diagonal)
    q.member_count[0], q.wasted_rounds[0] = size, 0


@leaf
def _patch_root(q: Quadratic, chosen: Indices, ridge: float, penalty_factors: Vector, is_member: Vector) -> bool:
    """Make the chosen columns the root's members. False if a new root is the better buy."""
    members, size = q.members, q.member_count[0]
    staying, is_member[:] = 0, 0.0
    for j in members[:size]:
        staying, is_member[j] = staying + q.is_active[j], 1.0
    if (size - staying) + (len(chosen) - staying) + q.wasted_rounds[0] > 4 + len(chosen) // 8:
        return False
    for i in range(size - 1, -1, -1):
        if not q.is_active[members[i]]:
            cholesky.delete(q.root, size, i)
            size -= 1
            for k in range(i, size):
                members[k] = members[k + 1]
    for j in chosen:
        if not is_member[j]:
            column = q.work[NEW_COLUMN, :size]
            for i in range(size):
                column[i] = product(q, members[i], q.matrix.dense[q.matrix.slots[j]])
            if not cholesky.append(q.root, column, q.curvatures[j] + ridge * penalty_factors[j]):
                return False
            members[size] = j
            size += 1
    q.member_count[0] = size
    return True


@jitable
def _step_by_rows(q: Quadratic, pulls: Vector, ridge: float, penalty_factors: Vector, step: Vector) -> None:
    """Where active columns outnumber rows, Woodbury's identity gives the step from a rows x rows system."""
    matrix, rows = q.matrix.dense, q.matrix.dense.shape[1]
    # The identity needs some ridge on every column. Too much only costs further steps.
    trace, shares, is_changed = q.curvatures.sum(), np.empty(len(step)), np.empty(len(step), dtype=np.bool_)
    ridge = max(ridge, 1e-11 * trace)
    for j in every(len(step)):
        shares[j] = np.maximum(penalty_factors[j], 0.01 * q.curvatures[j] / trace + 1e-300)
        step[j], is_changed[j] = pulls[j] / shares[j], q.counted[j] != q.is_active[j]
    system, changes = cholesky.workspace(q.root, rows), np.nonzero(is_changed)[0]
    for begin in range(0, len(changes), 256):
        chosen = changes[begin : begin + 256]
        plain, weighted = np.zeros((len(chosen), rows)), np.zeros((len(chosen), rows))
        for i, j in enumerate(chosen):
            copy(matrix[j], plain[i])
            add(weighted[i], (-1.0 if q.counted[j] else 1.0) / shares[j], matrix[j])
            q.counted[j] = not q.counted[j]
        np.dot(plain.T, weighted, system)
        for i in range(rows):
            add(q.row_products[i], 1.0, system[i])
    diagonal, solution = np.empty(rows), np.empty(rows)
    for i in range(rows):
        copy(q.row_products[i], system[i])
        diagonal[i] = system[i, i] + ridge
    cholesky.factorise(q.root, system, diagonal)
    q.member_count[0] = 0
    combine(solution, q.matrix, step)
    cholesky.solve(q.root, solution)
    for j in every(len(step)):
        step[j] = q.is_active[j] * (pulls[j] - inner(q.matrix, j, solution)) / (ridge * shares[j])
