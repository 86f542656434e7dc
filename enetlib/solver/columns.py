"""The solver's columns, behind the three products that it needs: X b, X'r and X'WX."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from enetlib.checks import Array
from enetlib.solver.compiled import Indices, Matrix, Places, Vector
from enetlib.solver.products import block_rows, sum_of_products

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_NO_PLACES, _NO_VALUES = np.empty(0, dtype=np.int32), np.empty(0)


class Columns(NamedTuple):
    """Column j is the row dense[slots[j]]. If slots[j] is -1, it is sparse: row j of a CSR matrix."""

    dense: Matrix
    slots: Indices
    starts: Places = _NO_PLACES
    places: Places = _NO_PLACES
    values: Vector = _NO_VALUES

    @property
    def is_dense(self) -> bool:
        return len(self.dense) == len(self.slots)

    @property
    def shape(self) -> tuple[int, int]:
        """How many columns there are, and how long they are."""
        return len(self.slots), self.dense.shape[1]

    @property
    def size(self) -> int:
        """How many numbers are stored."""
        return self.dense.size + len(self.values)

    def sparse(self) -> csr_array:
        """With an empty row for each dense column."""
        from scipy.sparse import csr_array

        return csr_array((self.values, self.places, self.starts), self.shape)

    def toarray(self) -> Array:
        if self.is_dense:
            return self.dense
        array = self.sparse().toarray()
        array[self.slots >= 0] = self.dense
        return array

    def only(self, chosen: Indices) -> Columns:
        if self.is_dense:
            return all_dense(self.dense[chosen])
        slots = self.slots[chosen]
        return mixed(self.dense[slots[slots >= 0]], slots >= 0, self.sparse()[chosen])

    def scaled(self, multipliers: Array) -> Columns:
        """Each column times `multipliers`, which has one number for each row of X."""
        return self._replace(dense=self.dense * multipliers, values=self.values * multipliers[self.places])

    def combined(self, coefs: Array) -> Array:
        """X b, for one b or for each row of `coefs`."""
        if self.is_dense:
            return coefs @ self.dense
        return coefs[..., self.slots >= 0] @ self.dense + (self.sparse().T @ coefs.T).T

    def inner(self, vectors: Array) -> Array:
        """X'r, for one r or for each row of `vectors`."""
        if self.is_dense:
            return vectors @ self.dense.T
        products = np.ascontiguousarray((self.sparse() @ vectors.T).T)
        products[..., self.slots >= 0] = vectors @ self.dense.T
        return products

    def diagonal(self) -> Array:
        """Of columns that make a square matrix."""
        diagonal, j = np.zeros(len(self.slots)) if self.is_dense else self.sparse().diagonal(), self.slots >= 0
        diagonal[j] = self.dense[np.arange(len(self.dense)), j]
        return diagonal

    def squares(self) -> Array:
        """The diagonal of X'X."""
        squares = np.zeros(len(self.slots)) if self.is_dense else self._replace(values=self.values**2).sparse().sum(1)
        squares[self.slots >= 0] = np.einsum("ij,ij->i", self.dense, self.dense)
        return squares

    def gram(self, weights: Array) -> Columns:
        """X'WX, with a sparse column for each sparse one of X."""
        roots, (k, n) = np.sqrt(weights), self.dense.shape
        parts = [slice(begin, begin + block_rows(n, k)) for begin in range(0, n, block_rows(n, k))]
        corner = sum_of_products(lambda part: (self.dense[:, part] * roots[part]).T, parts, k)
        if self.is_dense:
            return all_dense(corner)
        from scipy.sparse import csr_array

        is_dense, p = self.slots >= 0, len(self.slots)
        weighted = self._replace(values=self.values * weights[self.places]).sparse()
        border = np.array([weighted @ column for column in self.dense]).reshape(k, p)
        i, j = np.nonzero(border)
        sparse = weighted @ self.sparse().T + csr_array((border[i, j], (j, np.flatnonzero(is_dense)[i])), (p, p))
        border[:, is_dense] = corner
        return mixed(border, is_dense, sparse)

    def has_small_gram(self) -> bool:
        """Whether products with X'WX will be cheaper than products with X."""
        (p, n), k = self.shape, len(self.dense)
        if self.is_dense:
            return p <= n
        pairs = np.square(np.bincount(self.places), dtype=float).sum()  # of non-zeros that share a row of X
        return min(pairs, (p - k) ** 2) + k * (2 * p - k) <= 2 * self.size


def all_dense(rows: Array) -> Columns:
    return Columns(rows, np.arange(len(rows)))


def mixed(dense: Array, is_dense: np.ndarray, sparse: csr_array) -> Columns:
    """From the dense columns in order, and a matrix with a row for every column, empty for the dense ones."""
    starts, places = (array.astype(np.int32, copy=False) for array in (sparse.indptr, sparse.indices))
    return Columns(dense, np.where(is_dense, is_dense.cumsum() - 1, -1), starts, places, sparse.data)
