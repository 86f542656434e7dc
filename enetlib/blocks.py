"""X as a dense block beside a sparse one, so that a factor costs one number a row however many levels it has."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from enetlib.checks import Array, Indices

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

FEW_SPARSE_COLUMNS = 32  # up to here, dense products are the faster


@dataclass(frozen=True)
class Design:
    """The matrix X. The dense block may be the caller's own array, so it is only read."""

    dense: Array
    sparse: csr_array | csc_array | None = None
    is_sparse: Any = None  # for each column of X, whether the sparse block holds it

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.dense), self.dense.shape[1] if self.sparse is None else len(self.is_sparse)

    @property
    def size(self) -> int:
        """How many numbers are stored."""
        return self.dense.size + (0 if self.sparse is None else self.sparse.nnz)

    @cached_property
    def _by_rows(self) -> Any:
        return None if self.sparse is None else self.sparse.tocsr()

    def rows(self, chosen: slice | Indices) -> Design:
        return replace(self, dense=self.dense[chosen], sparse=None if self.sparse is None else self._by_rows[chosen])

    def column(self, j: int | np.integer) -> Array:
        if self.sparse is None:
            return self.dense[:, j]
        before = np.count_nonzero(self.is_sparse[:j])
        return self.sparse[:, [before]].toarray()[:, 0] if self.is_sparse[j] else self.dense[:, j - before]

    def times(self, coefs: Array) -> Array:
        """X b, as a row, for each row b of `coefs`."""
        if self.sparse is None:
            return coefs @ self.dense.T
        product = self.sparse @ coefs[:, self.is_sparse].T
        product += self.dense @ coefs[:, ~self.is_sparse].T
        return product.T

    def transposed_times(self, values: Array) -> Array:
        """X'v."""
        if self.sparse is None:
            return values @ self.dense
        product = np.empty(self.shape[1])
        product[self.is_sparse], product[~self.is_sparse] = self.sparse.T @ values, values @ self.dense
        return product

    def toarray(self) -> Array:
        return np.column_stack([self.column(j) for j in range(self.shape[1])])


def from_sparse(matrix: Any) -> Design:
    """From any of SciPy's formats. The caller's matrix is left as it is."""
    from scipy.sparse import csc_array, csr_array

    if matrix.shape[1] <= FEW_SPARSE_COLUMNS:
        return Design(matrix.astype(np.float64).toarray())
    sparse = (csr_array if matrix.format == "csr" else csc_array)(matrix, dtype=np.float64, copy=True)
    sparse.sum_duplicates()
    sparse.eliminate_zeros()
    return Design(np.empty((sparse.shape[0], 0)), sparse, np.ones(sparse.shape[1], dtype=bool))


def from_codes(numbers: Array, codes: list[Indices], is_indicator: Any) -> Design:
    """From the numeric columns, and each factor's codes: a row's place among all the indicators, or -1 for none."""
    rows, places = len(numbers), np.flatnonzero(is_indicator)
    if len(places) <= FEW_SPARSE_COLUMNS:
        dense = np.zeros((len(is_indicator), rows))
        dense[~is_indicator] = numbers.T
        for code in codes:
            marked = np.flatnonzero(code >= 0)
            dense[places[code[marked]], marked] = 1.0
        return Design(dense.T)
    from scipy.sparse import csr_array

    table = np.stack(codes, axis=1, dtype=np.int32)
    marks, starts = table[table >= 0], np.zeros(rows + 1, dtype=np.int32)
    np.cumsum(sum(code >= 0 for code in codes), out=starts[1:])
    return Design(numbers, csr_array((np.ones(len(marks)), marks, starts), (rows, len(places))), is_indicator)
