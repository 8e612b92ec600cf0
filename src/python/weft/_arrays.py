"""What differs between the arrays of NumPy and SciPy, of CuPy, and of PyTorch."""

import functools
import operator
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse

from weft._library import ON_HOST, Handle, ffi, lib
from weft._types import Type

Array = Any  # dense or sparse, of any of those libraries
Stream = tuple[Handle, object]  # with what keeps it alive

GPU_ALIGNMENT = 16
DLPACK_CUDA = 2
SCIPY_MAXPRINT = 50


class CSR(NamedTuple):
    """A sparse matrix as three dense arrays. Unlike SciPy's, it may have a structured dtype, and
    unlike PyTorch's, it can pass through torch.compile."""

    offsets: Array
    indices: Array
    values: Array
    shape: tuple[int, int]


class Share:
    """An array in Weft's memory, which is released with the last reference to this."""

    __slots__ = "__cuda_array_interface__", "_kept", "_stream", "array"
    __cuda_array_interface__: dict[str, Any]  # by which PyTorch takes it
    _release = lib.weft_array_release  # which outlasts the module's names at an exit

    def __init__(self, struct: Handle, part: str, stream: Stream) -> None:
        self._kept, self._stream = struct, stream
        self.array = ffi.addressof(struct, part)

    def __del__(self) -> None:
        self._release(self.array, self._stream[0])


def _as_numpy(array: Array) -> Array:
    if np.ma.is_masked(array):
        raise TypeError("a masked array's gaps have no meaning here; use filled()")
    if hasattr(array, "__array__") or isinstance(array, (list, tuple, memoryview)):
        return np.asarray(array)
    if hasattr(array, "__dlpack__"):
        return np.from_dlpack(array)
    raise TypeError(f"an array or a sparse matrix is needed, not {type(array)}")


def _is_packed(flags: Any, dimensions: int) -> bool:
    return bool(flags.c_contiguous or flags.f_contiguous and dimensions == 2)


def _without_halves(array: Array) -> Array:
    """For a sparse matrix of SciPy or CuPy, which cannot hold them."""
    return array.astype(np.float32) if array.dtype.char == "e" else array


class NumPyKind:
    """A kind of array is a library and a device. This one's methods say what each must do."""

    name = "NumPy or SciPy"
    module: Any = np
    sparse_module: Any = scipy.sparse
    backend = lib.WEFT_BACKEND_AUTO
    gpu: int | None = None
    index_bits = 32  # of its sparse matrices, where that will do

    def stream(self) -> Stream:
        """The caller's."""
        return ON_HOST, None

    def is_sparse(self, array: Array) -> bool:
        if type(array) is np.ndarray:
            return False
        return isinstance(array, CSR) or bool(self.sparse_module.issparse(array))

    def dense(self, array: Array) -> Array:
        """The array itself, if it has no gaps and lies by rows, or is a matrix that lies by
        columns; and else a copy."""
        if type(array) is not np.ndarray:
            array = _as_numpy(array)
        flags = array.flags
        if _is_packed(flags, array.ndim) and flags.aligned and array.dtype.isnative:
            return array
        return np.array(array, array.dtype.newbyteorder("="), order="C")

    def is_by_rows(self, array: Array) -> bool:
        return bool(array.flags.c_contiguous)

    def address(self, array: Array) -> Any:
        return ffi.cast(
            "uintptr_t", ffi.from_buffer(array if array.flags.c_contiguous else array.T)
        )

    def compressed(self, array: Array) -> tuple[CSR, bool]:
        """A matrix's arrays, and whether they are by column. A dense one's zeros are left out."""
        if not self.is_sparse(array):
            array = self.sparse_module.csr_matrix(_without_halves(self.dense(array)))
        elif array.format not in ("csr", "csc"):
            array = array.tocsr()
        return CSR(array.indptr, array.indices, array.data, array.shape), array.format == "csc"

    def without_repeats(self, array: Array) -> Array | None:
        """A copy in which the entries at one position are summed, if that is what they mean."""
        entries = array.tocoo()
        entries.has_canonical_format = False
        return entries.tocsr()

    def wrap(self, share: Share, type_: Type, shape: tuple[int, ...]) -> Array:
        # The buffer keeps its pointer alive, and the pointer its destructor, which holds the share.
        pointer = ffi.gc(ffi.cast("void *", share.array.address), lambda _: share)
        return np.ndarray(shape, type_.dtype, ffi.buffer(pointer, share.array.bytes))

    def family(self, array: Array) -> str:
        """Which of the library's sorts of sparse matrix a result should be, given this input."""
        if isinstance(array, CSR):
            return "bare"
        return "matrix" if isinstance(array, scipy.sparse.spmatrix) else "array"

    def sparse(self, csr: CSR, family: str) -> Array:
        make = scipy.sparse.csr_matrix if family == "matrix" else scipy.sparse.csr_array
        dtype = np.int32 if max(len(csr.indices), *csr.shape) < 2**31 else np.int64
        # The constructor's checks would take longer than a small product.
        matrix = make.__new__(make)
        matrix.indptr = csr.offsets.astype(dtype, copy=False)
        matrix.indices = csr.indices.astype(dtype, copy=False)
        matrix.data = _without_halves(csr.values)
        matrix._shape, matrix.maxprint = csr.shape, SCIPY_MAXPRINT
        return matrix

    def convert(self, array: Any) -> Array:
        """From a list or any library's array, for an option."""
        return self.module.asarray(array)

    def to_numpy(self, array: Array) -> Array:
        """For a short list, such as the lengths of a batch."""
        return np.asarray(array)


@functools.lru_cache(maxsize=1024)
def _fields_of_empty(make: type, shape: tuple[int, int]) -> dict[str, Any]:
    """Of a sparse matrix, but for its arrays."""
    return {**vars(make(shape)), "indptr": None, "indices": None, "data": None}


class CuPyKind(NumPyKind):
    backend = lib.WEFT_BACKEND_CUDA

    def __init__(self, gpu: int) -> None:
        import cupy
        import cupyx.scipy.sparse

        self.name = f"CuPy on GPU {gpu}"
        self.module = cupy
        self.sparse_module = cupyx.scipy.sparse
        self.gpu = gpu

    def stream(self) -> Stream:
        stream = self.module.cuda.get_current_stream(self.gpu)
        return ffi.cast("void *", stream.ptr), stream

    def dense(self, array: Array) -> Array:
        if not isinstance(array, self.module.ndarray):
            array = self.module.from_dlpack(array)
        has_gaps = not _is_packed(array.flags, array.ndim)
        return array.copy() if has_gaps or array.data.ptr % GPU_ALIGNMENT else array

    def address(self, array: Array) -> Any:
        return array.data.ptr

    def wrap(self, share: Share, type_: Type, shape: tuple[int, ...]) -> Array:
        cuda = self.module.cuda
        memory = cuda.UnownedMemory(share.array.address, share.array.bytes, share, self.gpu)
        return self.module.ndarray(shape, type_.dtype, cuda.MemoryPointer(memory, 0))

    def family(self, array: Array) -> str:
        if isinstance(array, CSR):
            return "bare"
        is_array = isinstance(array, getattr(self.sparse_module, "sparray", ()))
        return "array" if is_array else "matrix"

    def sparse(self, csr: CSR, family: str) -> Array:
        offsets, indices, values, shape = csr
        if max(indices.size, *shape) >= 2**31:
            raise ValueError("the result is too large for CuPy's 32-bit indices; pass a weft.CSR")
        make = self.sparse_module.csr_array if family == "array" else self.sparse_module.csr_matrix
        # The constructor would wait for the GPU, to check the offsets.
        matrix = make.__new__(make)
        vars(matrix).update(_fields_of_empty(make, shape))
        matrix.indptr, matrix.indices = offsets, indices
        # CuPy's sparse matrices cannot hold integers.
        is_whole = values.dtype.kind in "iu"
        matrix.data = values.astype(np.float64) if is_whole else _without_halves(values)
        return matrix

    def to_numpy(self, array: Array) -> Array:
        return self.module.asnumpy(array)


class TorchKind(NumPyKind):
    index_bits = 64

    def __init__(self, device: Any) -> None:
        if device.type not in ("cpu", "cuda"):
            raise ValueError(f"a tensor is on {device}, but Weft runs on cpu and cuda")
        self.name = f"PyTorch on {device}"
        self.module = sys.modules["torch"]
        self.device = device
        self.gpu = device.index if device.type == "cuda" else None
        self.backend = lib.WEFT_BACKEND_CPU if self.gpu is None else lib.WEFT_BACKEND_CUDA
        self.address = self.module.Tensor.data_ptr  # type: ignore[method-assign]
        self._streams: dict[int, Stream] = {}
        # The first is newer, and faster by several microseconds.
        self._current_stream = getattr(self.module, "accelerator", self.module.cuda).current_stream

    def stream(self) -> Stream:
        if self.gpu is None:
            return ON_HOST, None
        cuda, number = self.module.cuda, self._current_stream(self.gpu).stream_id
        if number not in self._streams:
            address = cuda.current_stream(self.gpu).cuda_stream
            self._streams[number] = ffi.cast("void *", address), None
        stream = self._streams[number]
        if stream[0] and cuda.is_current_stream_capturing():  # which the default one cannot be
            raise RuntimeError("Weft's calls wait for counts, so a CUDA graph cannot capture them")
        return stream

    def is_sparse(self, array: Array) -> bool:
        return isinstance(array, CSR) or array.layout is not self.module.strided

    def dense(self, array: Array) -> Array:
        if array.is_conj() or array.is_neg():
            array = array.resolve_conj().resolve_neg()
        has_gaps = not (array.is_contiguous() or array.dim() == 2 and array.t().is_contiguous())
        if has_gaps or self.gpu is not None and array.data_ptr() % GPU_ALIGNMENT:
            return array.clone(memory_format=self.module.contiguous_format)
        return array

    def is_by_rows(self, array: Array) -> bool:
        return bool(array.is_contiguous())

    def compressed(self, array: Array) -> tuple[CSR, bool]:
        torch, layout = self.module, array.layout
        if layout is torch.sparse_csc:
            return CSR(array.ccol_indices(), array.row_indices(), array.values(), array.shape), True
        if layout is torch.sparse_coo:
            _check_coordinates(array)
        if layout is not torch.sparse_csr:
            array = array.to_sparse_csr()
        return CSR(array.crow_indices(), array.col_indices(), array.values(), array.shape), False

    def without_repeats(self, array: Array) -> Array | None:
        return None

    def wrap(self, share: Share, type_: Type, shape: tuple[int, ...]) -> Array:
        torch = self.module
        if 0 in shape:
            return torch.empty(shape, dtype=getattr(torch, type_.dtype_name), device=self.device)
        if self.gpu is None:
            tensor = torch.from_numpy(NumPyKind.wrap(self, share, type_, shape))
        else:
            share.__cuda_array_interface__ = {
                "shape": shape,
                "typestr": type_.letters,
                "data": (share.array.address, False),
                "version": 2,
            }
            tensor = torch.as_tensor(share, device=self.device)
        return tensor.view(torch.bfloat16) if type_.name == "bf16" else tensor

    def family(self, array: Array) -> str:
        if isinstance(array, CSR):
            return "bare"
        return "coo" if array.layout is self.module.sparse_coo else "array"

    def sparse(self, csr: CSR, family: str) -> Array:
        torch = self.module
        result = torch.sparse_csr_tensor(*csr, check_invariants=False)
        return result.to_sparse_coo() if family == "coo" else result

    def convert(self, array: Any) -> Array:
        return self.module.as_tensor(array, device=self.device)

    def to_numpy(self, array: Array) -> Array:
        return array.cpu().numpy() if self.module.is_tensor(array) else np.asarray(array)


def _check_coordinates(tensor: Array) -> None:
    """PyTorch trusts them, both when it makes a tensor and when it converts one."""
    coordinates = tensor._indices()
    limits = coordinates.new_tensor(tensor.shape[: len(coordinates)])[:, None]
    if ((coordinates < 0) | (coordinates >= limits)).any():
        raise ValueError(f"an index is outside the {tuple(tensor.shape)} sparse tensor")


Kind = NumPyKind
NUMPY = NumPyKind()
_cupy_kind = functools.cache(CuPyKind)
_torch_kind = functools.cache(TorchKind)


_torch_gpus: dict[int, Kind] = {}


def _kind_of_tensor(tensor: Array) -> Kind:
    """A GPU's number takes less time to get and to look up than its device."""
    if not tensor.is_cuda:
        return _torch_kind(tensor.device)
    gpu = tensor.get_device()
    return _torch_gpus.get(gpu) or _torch_gpus.setdefault(gpu, _torch_kind(tensor.device))


def _foreign_kind(array: Array) -> Kind:
    device_type, gpu = array.__dlpack_device__()
    return _cupy_kind(gpu) if device_type == DLPACK_CUDA else NUMPY


@functools.cache
def _kind_finder(cls: type) -> Callable[[Any], Kind]:
    libraries = {base.__module__.partition(".")[0] for base in cls.__mro__}
    if issubclass(cls, CSR):
        return lambda csr: common_kind(csr.offsets, csr.indices, csr.values)
    if hasattr(cls, "weft_kind"):
        return operator.attrgetter("weft_kind")
    if "torch" in libraries:
        return _kind_of_tensor
    if "cupy" in libraries:
        return lambda array: _cupy_kind(array.device.id)
    if "cupyx" in libraries:
        return lambda matrix: _cupy_kind(matrix.data.device.id)
    if hasattr(cls, "__dlpack_device__") and "numpy" not in libraries:
        return _foreign_kind
    return lambda _: NUMPY


def common_kind(first: Array, *others: Array) -> Kind:
    """Of a call's arrays. Any but the first may be None."""
    kind = _kind_finder(first.__class__)(first)
    for other in others:
        if other is None or other is first:
            continue
        if (other_kind := _kind_finder(other.__class__)(other)) is not kind:
            raise TypeError(
                f"one array is of {kind.name} and another of {other_kind.name}; "
                "all must be of one library and on one device"
            )
    return kind
