"""The product of two matrices over a semiring."""

import numpy as np
import scipy.sparse

from weft._arrays import CSR, Array
from weft._call import Call, Held, Operand, check_shape
from weft._library import NULL, checked, ffi, lib
from weft._semirings import Semiring, built_in
from weft._types import Type, promoted, type_of

_DESCRIPTORS = {
    (False, False): NULL,
    (True, False): lib.GrB_DESC_S,
    (False, True): lib.GrB_DESC_C,
    (True, True): lib.GrB_DESC_SC,
}
_INDICES = np.dtype(np.int32), np.dtype(np.int64)

# By SciPy's format, and then by whether the matrix is transposed.
_ARRAYS_FORMATS = {
    "csr": (lib.WEFT_ARRAYS_CSR, lib.WEFT_ARRAYS_CSC),
    "csc": (lib.WEFT_ARRAYS_CSC, lib.WEFT_ARRAYS_CSR),
    "coo": (lib.WEFT_ARRAYS_COO, lib.WEFT_ARRAYS_COO),
}


def _times_vector(call: Call, A: Array, x: Array, transposed: bool) -> Array | None:
    """A SciPy matrix of floats times a vector, straight from its arrays, whose entries need be
    neither sorted nor summed. None leaves any other case to the general way."""
    if not (type(x) is np.ndarray and scipy.sparse.issparse(A) and A.format in _ARRAYS_FORMATS):
        return None
    if len(A.shape) != 2 or x.dtype != A.dtype or x.dtype.char not in "fdFD":
        return None
    height, width = A.shape[::-1] if transposed else A.shape
    if A.format == "coo":
        outer, inner = (A.col, A.row) if transposed else (A.row, A.col)
        length = len(inner)
    else:
        outer, inner, length = A.indptr, A.indices, A.shape[A.format == "csc"] + 1
    outer, inner, values, x = arrays = [*map(call.kind.dense, (outer, inner, A.data, x))]
    shapes = [(length,), (len(values),), (len(inner),), (width,)]
    if [array.shape for array in arrays] != shapes or not outer.dtype == inner.dtype in _INDICES:
        return None
    y = np.empty(height, x.dtype)
    fields = (
        *(type_of(x.dtype).handle, _ARRAYS_FORMATS[A.format][transposed]),
        *(height, width, len(values), *map(ffi.from_buffer, arrays[:3]), 8 * inner.itemsize),
    )
    matrix = ffi.new("weft_sparse_arrays *", fields)
    checked.weft_multiply_arrays(ffi.from_buffer(y), matrix, ffi.from_buffer(x))
    return y


def _as_matrix(
    call: Call, array: Array, name: str, type_: Type | None, is_row: bool
) -> tuple[Operand, bool]:
    """The operand, and whether it was a vector, which becomes a row or a column."""
    if isinstance(array, (Held, CSR)):
        return call.sparse(array, name, type_), False
    if getattr(array, "requires_grad", False) and call.kind.module.is_grad_enabled():
        raise ValueError(f"mxm would drop {name}'s gradient; use weft.torch.spmm, or detach it")
    is_sparse = call.kind.is_sparse(array)
    array = array if is_sparse else call.kind.dense(array)
    shape = array.shape
    if is_vector := len(shape) == 1:
        shape = (1, shape[0]) if is_row else (shape[0], 1)
    if is_sparse:
        return call.sparse(array.reshape(shape) if is_vector else array, name, type_), is_vector
    return call.lend(array, check_shape(shape, name), type_), is_vector


def mxm(
    A: Array,
    B: Array,
    semiring: str | Semiring = "plus.times",
    mask: Array | None = None,
    *,
    structural: bool = False,
    complement: bool = False,
) -> Array:
    """The product of A and B, either of which may be dense, sparse or a vector.

    Only a sparse operand's stored entries take part, and all of a dense one's. The product is
    computed only where the mask is true: where it has an entry, if `structural`, and everywhere
    else, if `complement`.

    The result is sparse if both operands are, or if a sparse mask bounds it, unless it is a vector.
    A dense result has the identity of the add where there was nothing to sum.
    """
    if not isinstance(semiring, (str, Semiring)):
        raise TypeError(f"a semiring is a name such as 'min.plus' or a Semiring, not {semiring!r}")
    users_type = None if isinstance(semiring, str) else semiring.algebra.type
    with Call(A, B, mask) as call:
        if semiring == "plus.times" and mask is None:
            is_first = type(A) is np.ndarray
            y = _times_vector(call, B if is_first else A, A if is_first else B, is_first)
            if y is not None:
                return y
        a, a_is_vector = _as_matrix(call, A, "A", users_type, True)
        b, b_is_vector = (
            (a, False)
            if B is A and not a_is_vector
            else _as_matrix(call, B, "B", users_type, False)
        )
        if isinstance(semiring, str):
            algebra = built_in(semiring, promoted(a.type, b.type).name)
        else:
            algebra = semiring.algebra
        shape = a.shape[0], b.shape[1]
        allowed, descriptor, like = NULL, NULL, A if a.is_sparse and b.is_sparse else None
        if mask is not None:
            m, _ = _as_matrix(call, mask, "the mask", None, a_is_vector)
            allowed, descriptor = m.handle, _DESCRIPTORS[bool(structural), bool(complement)]
            if like is None and m.is_sparse and not complement:
                like = mask
        C = call.new_matrix(algebra.type, shape)
        kept = shape[a_is_vector : 2 - b_is_vector]
        is_sparse = like is not None and len(kept) == 2
        c, ring = C[0], algebra.handle
        if mask is None and not is_sparse:
            checked.weft_mxm_full(c, ring, a.handle, b.handle, NULL)
            return call.take_dense(C, kept, algebra.type)
        checked.GrB_mxm(c, allowed, NULL, ring, a.handle, b.handle, descriptor)
        if is_sparse:
            return call.take_sparse(C, like, algebra.type)
        everywhere = lib.GrB_ALL, 0, lib.GrB_ALL, 0
        checked.GrB_Matrix_assign_Scalar(c, c, NULL, algebra.zero, *everywhere, lib.GrB_DESC_SC)
        return call.take_dense(C, kept, algebra.type)
