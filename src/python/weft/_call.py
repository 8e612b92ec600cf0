"""One call from Python: it lends the caller's arrays to the library, and takes the results.

    with Call(A) as call:
        a = call.matrix(A)
        result = call.place("GrB_Vector")
        checked.weft_something(result, a.handle)
        return call.take_vector(result)

Every object of a call is freed when it ends, and until then it keeps the lent arrays alive.
"""

import functools
import threading
from typing import TYPE_CHECKING, Any, NamedTuple

from weft._arrays import CSR, Array, Kind, Share, common_kind
from weft._library import NULL, Handle, checked, failure, fetch, ffi, lib, make
from weft._types import BY_HANDLE, BY_NAME, Type, type_of
from weft._watch import begin_watching, end_watching

if TYPE_CHECKING:
    from typing_extensions import Self

_CHECK_EVERY_INDEX = make("GrB_Descriptor", checked.GrB_Descriptor_new)
checked.GrB_Descriptor_set(_CHECK_EVERY_INDEX, lib.GxB_IMPORT, lib.GxB_SECURE_IMPORT)

_FREE = {"GrB_Matrix": lib.GrB_Matrix_free, "GrB_Vector": lib.GrB_Vector_free}
_INDEX_TYPES = {32: BY_NAME["int32"], 64: BY_NAME["int64"]}
_INDEX_BITS = {"int32": 32, "int64": 64, "uint32": 32, "uint64": 64}


class Operand(NamedTuple):
    """A matrix in the library."""

    handle: Handle
    type: Type
    shape: tuple[int, int]
    is_sparse: bool


class Held:
    """The base of the objects that keep a matrix in the library between calls."""

    weft_kind: Kind = None  # type: ignore[assignment]
    operand: Operand
    family: str  # of the sparse results that it gives


class _Contexts(threading.local):
    """Each thread has its own, for the stream that is set on it."""

    def __init__(self) -> None:
        self.by_kind: dict[Kind, Handle] = {}

    def new(self, kind: Kind) -> Handle:
        context = make("GxB_Context", checked.GxB_Context_new)
        if kind.gpu is not None:
            checked.GxB_Context_set_VOID(
                context, ffi.new("int32_t *", kind.gpu), lib.GxB_GPU_IDS, 4
            )
        checked.weft_context_set_backend(context, kind.backend)
        self.by_kind[kind] = context
        return context


_contexts = _Contexts()


class Call:
    def __init__(self, *arrays: Array) -> None:
        self.kind = common_kind(*arrays)
        self._kept_stream = self.kind.stream()
        self.stream = self._kept_stream[0]
        self._context = None
        self._places: list[tuple[Handle, Any]] = []
        self._lent: list[Array] = []

    def __enter__(self) -> "Self":
        kind = self.kind
        if kind.backend != lib.WEFT_BACKEND_AUTO:
            self._context = _contexts.by_kind.get(kind) or _contexts.new(kind)
        if kind.gpu is not None:
            checked.weft_context_set_stream(self._context, self.stream)
        begin_watching()
        if self._context:
            lib.GxB_Context_engage(self._context)
        return self

    def __exit__(self, *_: object) -> None:
        try:
            for place, free in self._places:
                free(place)
        finally:
            if self._context:
                lib.GxB_Context_disengage(self._context)
            end_watching()

    def place(self, kind: str = "GrB_Matrix") -> Handle:
        """Where a function may put a new object."""
        place = ffi.new(kind + " *")
        self._places.append((place, _FREE[kind]))
        return place

    def fields(self, c_type: str, free: Any) -> Handle:
        """The same for a struct of objects."""
        place = ffi.new(c_type + " *")
        self._places.append((place, free))
        return place

    def new_matrix(self, type_: Type, shape: tuple[int, int]) -> Handle:
        place = self.place()
        checked.GrB_Matrix_new(place, type_.handle, *shape)
        return place

    # Arrays on their way in.

    def _describe(self, array: Array, shape: tuple[int, int], type_: Type) -> Handle:
        self._lent.append(array)
        values = self.kind.address(array), array.nbytes
        by_column = shape[1] == 1 or not self.kind.is_by_rows(array)
        return ffi.new("weft_dense *", (type_.handle, shape[0], shape[1], values, by_column))

    def lend(self, array: Array, shape: tuple[int, int], type_: Type | None = None) -> Operand:
        """What `kind.dense` has given, as a matrix of that shape."""
        type_ = _type_of_values(array, type_) if type_ else type_of(array.dtype)
        place = self.place()
        checked.weft_matrix_from_dense(place, self._describe(array, shape, type_), self.stream)
        return Operand(place[0], type_, shape, False)

    def dense(self, array: Array, name: str, type_: Type | None = None) -> Operand:
        if isinstance(array, Held) or self.kind.is_sparse(array):
            raise TypeError(f"{name} must be a dense array")
        array = self.kind.dense(array)
        return self.lend(array, check_shape(array.shape, name), type_)

    def vector(self, array: Array) -> Handle:
        array = self.kind.dense(array)
        if array.ndim != 1:
            raise ValueError(f"a vector has one dimension, not the shape {tuple(array.shape)}")
        place = self.place("GrB_Vector")
        dense = self._describe(array, (len(array), 1), type_of(array.dtype))
        checked.weft_vector_from_dense(place, dense, self.stream)
        return place[0]

    def _describe_sparse(self, given: CSR, by_column: bool, name: str, type_: Type | None) -> Any:
        shape = check_shape(given.shape, name)
        dense, address = self.kind.dense, self.kind.address
        offsets, indices, values = dense(given[0]), dense(given[1]), dense(given[2])
        self._lent += offsets, indices, values
        wanted, entries = (shape[by_column] + 1,), indices.shape
        if offsets.shape != wanted or len(entries) != 1 or values.shape != entries:
            raise ValueError(
                f"{name} is {shape[0]} x {shape[1]}, so it needs {wanted[0]} offsets, and one "
                f"value for each index; their shapes are {tuple(offsets.shape)}, "
                f"{tuple(values.shape)} and {tuple(entries)}"
            )
        type_ = _type_of_values(values, type_) if type_ else type_of(values.dtype)
        fields = (
            *(type_.handle, shape[0], shape[1], entries[0]),
            (address(offsets), offsets.nbytes),
            (address(indices), indices.nbytes),
            (address(values), values.nbytes),
            *(_index_bits(offsets.dtype), _index_bits(indices.dtype), by_column),
        )
        return ffi.new("weft_csr *", fields), type_, shape

    def sparse(
        self, array: Array, name: str, type_: Type | None = None, *, in_order: bool = False
    ) -> Operand:
        """Every index is checked, and with `in_order` that each row's rise. Of a dense array, the
        zeros are left out."""
        if isinstance(array, Held):
            return array.operand
        is_bare = isinstance(array, CSR)
        given, by_column = (array, False) if is_bare else self.kind.compressed(array)
        csr, type_, shape = self._describe_sparse(given, by_column, name, type_)
        place = self.place()
        info = lib.weft_matrix_from_csr(place, csr, self.stream, _CHECK_EVERY_INDEX)
        if info == lib.GrB_INVALID_OBJECT and not in_order:
            csr.jumbled = True
            info = lib.weft_matrix_from_csr(place, csr, self.stream, _CHECK_EVERY_INDEX)
        if info < 0:
            error = failure(info)
            raise type(error)(f"{name}: {str(error).removeprefix('weft_matrix_from_csr: ')}")
        if not csr.jumbled or count_entries(place[0]) == int(given.offsets[-1]):
            return Operand(place[0], type_, shape, True)
        summed = None if is_bare else self.kind.without_repeats(array)
        if summed is None:
            raise ValueError(f"{name} has two entries at one position; sum them first")
        return self.sparse(summed, name, type_)

    def matrix(self, array: Array, name: str, type_: Type | None = None) -> Operand:
        if isinstance(array, Held) or self.kind.is_sparse(array):
            return self.sparse(array, name, type_)
        return self.dense(array, name, type_)

    # Results on their way out. Taking one frees its object.

    def _wrap(self, struct: Handle, part: str, type_: Type, shape: tuple[int, ...]) -> Array:
        return self.kind.wrap(Share(struct, part, self._kept_stream), type_, shape)

    def take_dense(self, place: Handle, shape: tuple[int, ...], type_: Type | None = None) -> Array:
        dense = ffi.new("weft_dense *")
        checked.weft_matrix_take_dense(dense, place, self.stream)
        return self._wrap(dense, "values", type_ or BY_HANDLE[dense.type], shape)

    def take_vector(self, place: Handle, fill: float | None = None) -> Array:
        if fill is not None:
            v = place[0]
            checked.GrB_Vector_assign_FP64(v, v, NULL, fill, lib.GrB_ALL, 0, lib.GrB_DESC_SC)
        dense = ffi.new("weft_dense *")
        checked.weft_vector_take_dense(dense, place, self.stream)
        return self._wrap(dense, "values", BY_HANDLE[dense.type], (dense.rows,))

    def take_values(self, place: Handle) -> Array:
        """Those of a sparse matrix, without a copy of a pattern that it shares."""
        csr = ffi.new("weft_csr *")
        checked.weft_matrix_take_csr(csr, place, self.stream)
        return self._wrap(csr, "values", BY_HANDLE[csr.type], (csr.entries,))

    def take_csr(self, place: Handle, type_: Type | None = None, bits: int | None = None) -> CSR:
        """With offsets and indices of that width if it will do, or else with Weft's own."""
        csr = ffi.new("weft_csr *")
        csr.offset_bits, csr.index_bits = bits or 64, bits or 32
        checked.weft_matrix_take_csr(csr, place, self.stream)
        rows, entries = csr.rows, (csr.entries,)
        return CSR(
            self._wrap(csr, "offsets", _INDEX_TYPES[csr.offset_bits], (rows + 1,)),
            self._wrap(csr, "indices", _INDEX_TYPES[csr.index_bits], entries),
            self._wrap(csr, "values", type_ or BY_HANDLE[csr.type], entries),
            (rows, csr.columns),
        )

    def family(self, array: Array) -> str:
        return array.family if isinstance(array, Held) else self.kind.family(array)

    def take_sparse(self, place: Handle, like: Array, type_: Type | None = None) -> Array:
        """Of the same family as `like`, one of the call's arguments."""
        if (family := self.family(like)) == "bare":
            return self.take_csr(place, type_)
        return self.kind.sparse(self.take_csr(place, type_, self.kind.index_bits), family)


def count_entries(A: Handle) -> int:
    return int(fetch("GrB_Index", checked.GrB_Matrix_nvals, A))


def shape_of(A: Handle) -> tuple[int, int]:
    rows = fetch("GrB_Index", checked.GrB_Matrix_nrows, A)
    return rows, fetch("GrB_Index", checked.GrB_Matrix_ncols, A)


def check_shape(shape: tuple[int, ...], name: str) -> tuple[int, int]:
    if len(shape) == 2:
        rows, columns = shape
        if rows >= 0 <= columns:
            return int(rows), int(columns)
    raise ValueError(f"{name} must be a matrix, but has the shape {tuple(shape)}")


def _type_of_values(values: Array, users_type: Type) -> Type:
    """Records are read as the type of the user's semiring, and numbers as they are."""
    if users_type.dtype.names:
        if values.dtype != users_type.dtype:
            raise TypeError(f"the semiring takes {users_type.dtype}, not {values.dtype}")
        return users_type
    return type_of(values.dtype)


@functools.cache
def _index_bits(dtype: Any) -> int:
    bits = _INDEX_BITS.get(type_of(dtype).name)
    if not bits:
        raise TypeError(
            f"a sparse matrix's offsets and indices must be int32 or int64, not {dtype}"
        )
    return bits
