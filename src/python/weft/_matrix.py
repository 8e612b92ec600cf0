"""A matrix that stays in the library between calls."""

import itertools
import weakref
from typing import Any

from weft._arrays import Array
from weft._call import Call, Held, Operand, count_entries
from weft._library import checked, make

# A PyTorch operator takes no objects, so it is given a matrix's key.
BY_KEY: "weakref.WeakValueDictionary[int, Matrix]" = weakref.WeakValueDictionary()
_keys = itertools.count()


class Matrix(Held):
    """A copy of a sparse or dense matrix, for many calls to use in its place.

    Its indices are checked once, and Weft keeps its transpose, its plans and its copy on the GPU.
    Later changes to the original do not reach it.
    """

    def __init__(self, A: Array) -> None:
        with Call(A) as call:
            if getattr(A, "requires_grad", False) and call.kind.module.is_grad_enabled():
                raise ValueError(
                    "a weft.Matrix is constant, and would drop A's gradient; detach it"
                )
            self._copy(call, call.matrix(A, "A"), A)

    def _copy(self, call: Call, operand: Operand, like: Array) -> None:
        copy = make("GrB_Matrix", checked.GrB_Matrix_dup, operand.handle)
        self.weft_kind = call.kind
        self.operand = operand._replace(handle=copy)
        self.family = call.family(like)
        self.key = next(_keys)
        BY_KEY[self.key] = self

    @property
    def shape(self) -> tuple[int, int]:
        return self.operand.shape

    @property
    def nnz(self) -> int:
        return count_entries(self.operand.handle)

    def to_array(self) -> Array:
        """A copy, of the library that the original was of."""
        with Call(self) as call:
            copy = call.place()
            checked.GrB_Matrix_dup(copy, self.operand.handle)
            if self.operand.is_sparse:
                return call.take_sparse(copy, self)
            return call.take_dense(copy, self.shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return Matrix, (self.to_array(),)

    def __deepcopy__(self, _memo: Any) -> "Matrix":
        """It never changes, and PyTorch cannot copy a model's sparse tensors in this way."""
        return self

    def __repr__(self) -> str:
        rows, columns = self.shape
        return f"<weft.Matrix, {rows} x {columns}, {self.nnz} of {self.operand.type.dtype_name}>"


def hold(call: Call, operand: Operand, like: Array) -> Matrix:
    """One of a call's matrices, to outlast it."""
    matrix = Matrix.__new__(Matrix)
    matrix._copy(call, operand, like)
    return matrix
