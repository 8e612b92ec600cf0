"""What differs between the arrays of NumPy and SciPy, of CuPy, and of PyTorch."""

import functools
import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse

from weft._library import ON_HOST, Handle, checked, ffi, lib
from weft._types import Type

Array = Any  # dense or sparse, of any of those libraries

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

    def __init__(self, array: Handle, stream: Handle, *kept: object) -> None:
        self.array = array
        self._stream = stream
        self._kept = kept
        self._release = lib.weft_array_release  # which outlasts the module's names at an exit

    def __del__(self) -> None:
        self._release(self.array, self._stream)

    def claim(self) -> None:
        if self.array.owner:
            checked.weft_array_claim(self.array, self._stream)

    def address(self) -> int:
        return int(ffi.cast("uintptr_t", self.array.address))

    def host_buffer(self) -> Any:
        # The buffer keeps its pointer alive, and the pointer its destructor, which holds this.
        return ffi.buffer(ffi.gc(self.array.address, lambda _: self), self.array.bytes)


def _as_numpy(array: Array) -> Array:
    if np.ma.is_masked(array):
        raise TypeError("a masked array's gaps have no meaning here; use filled()")
    if hasattr(array, "__array__") or isinstance(array, (list, tuple, memoryview)):
        return np.asarray(array)
    if hasattr(array, "__dlpack__"):
        return np.from_dlpack(array)
    raise TypeError(f"an array or a sparse matrix is needed, not {type(array)}")


class NumPyKind:
    """A kind of array is a library and a device. This one's methods say what each must do."""

    name = "NumPy or SciPy"
    module: Any = np
    sparse_module: Any = scipy.sparse
    backend = lib.WEFT_BACKEND_AUTO
    gpu: int | None = None

    def stream(self) -> tuple[Handle, object]:
        """The caller's stream, and what keeps it alive."""
        return ON_HOST, None

    def is_sparse(self, array: Array) -> bool:
        if type(array) is np.ndarray:
            return False
        return isinstance(array, CSR) or bool(self.sparse_module.issparse(array))

    def dense(self, array: Array) -> Array:
        """The array itself, if it lies by rows or by columns with no gaps, and else a copy."""
        if type(array) is not np.ndarray:
            array = _as_numpy(array)
        flags = array.flags
        if flags.forc and flags.aligned and array.dtype.isnative:
            return array
        return np.array(array, array.dtype.newbyteorder("="), order="C")

    def is_by_rows(self, array: Array) -> bool:
        return bool(array.flags.c_contiguous)

    def address(self, array: Array) -> Handle:
        return ffi.from_buffer(array if array.flags.c_contiguous else array.T)

    def compressed(self, array: Array) -> tuple[CSR, bool]:
        """A matrix's arrays, and whether they are by column. A dense one's zeros are left out."""
        if not self.is_sparse(array):
            array = self.sparse_module.csr_matrix(self.dense(array))
        elif array.format not in ("csr", "csc"):
            array = array.tocsr()
        return CSR(array.indptr, array.indices, array.data, array.shape), array.format == "csc"

    def without_repeats(self, array: Array) -> Array | None:
        """A copy in which the entries at one position are summed, if that is what they mean."""
        entries = array.tocoo()
        entries.has_canonical_format = False
        return entries.tocsr()

    def wrap(self, share: Share, type_: Type, shape: tuple[int, ...]) -> Array:
        return np.ndarray(shape, type_.dtype, share.host_buffer())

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
        matrix.data, matrix._shape, matrix.maxprint = csr.values, csr.shape, SCIPY_MAXPRINT
        return matrix

    def convert(self, array: Any) -> Array:
        """From a list or any library's array, for an option."""
        return self.module.asarray(array)

    def to_numpy(self, array: Array) -> Array:
        """For a short list, such as the lengths of a batch."""
        return np.asarray(array)


class CuPyKind(NumPyKind):
    backend = lib.WEFT_BACKEND_CUDA

    def __init__(self, gpu: int) -> None:
        import cupy
        import cupyx.scipy.sparse

        self.name = f"CuPy on GPU {gpu}"
        self.module = cupy
        self.sparse_module = cupyx.scipy.sparse
        self.gpu = gpu

    def stream(self) -> tuple[Handle, object]:
        stream = self.module.cuda.get_current_stream(self.gpu)
        return ffi.cast("void *", stream.ptr), stream

    def dense(self, array: Array) -> Array:
        if not isinstance(array, self.module.ndarray):
            array = self.module.from_dlpack(array)
        has_gaps = not (array.flags.c_contiguous or array.flags.f_contiguous)
        return array.copy() if has_gaps or array.data.ptr % GPU_ALIGNMENT else array

    def address(self, array: Array) -> Handle:
        return ffi.cast("void *", array.data.ptr)

    def wrap(self, share: Share, type_: Type, shape: tuple[int, ...]) -> Array:
        cuda = self.module.cuda
        memory = cuda.UnownedMemory(share.address(), share.array.bytes, share, self.gpu)
        return self.module.ndarray(shape, type_.dtype, cuda.MemoryPointer(memory, 0))

    def sparse(self, csr: CSR, family: str) -> Array:
        if max(len(csr.indices), *csr.shape) >= 2**31:
            raise ValueError("the result is too large for CuPy's 32-bit indices; pass a weft.CSR")
        # CuPy's sparse matrices cannot hold integers.
        values = csr.values.astype(np.float64) if csr.values.dtype.kind in "iu" else csr.values
        arrays = values, csr.indices.astype(np.int32, copy=False), csr.offsets.astype(np.int32)
        make = self.sparse_module.csr_matrix
        if hasattr(make, "_from_parts"):  # where it is, the constructor's checks wait for the GPU
            return make._from_parts(*arrays, csr.shape)
        return make(arrays, csr.shape)

    def to_numpy(self, array: Array) -> Array:
        return self.module.asnumpy(array)


class _GpuMemory:
    """A share as CUDA's array interface describes it. A tensor keeps this alive."""

    def __init__(self, share: Share, type_: Type, shape: tuple[int, ...]) -> None:
        self.share = share
        self.__cuda_array_interface__ = {
            "shape": shape,
            "typestr": type_.dtype.str,
            "data": (share.address(), False),
            "version": 2,
        }


class TorchKind(NumPyKind):
    def __init__(self, device: Any) -> None:
        if device.type not in ("cpu", "cuda"):
            raise ValueError(f"a tensor is on {device}, but Weft runs on cpu and cuda")
        self.name = f"PyTorch on {device}"
        self.module = sys.modules["torch"]
        self.device = device
        self.gpu = device.index if device.type == "cuda" else None
        self.backend = lib.WEFT_BACKEND_CPU if self.gpu is None else lib.WEFT_BACKEND_CUDA

    def stream(self) -> tuple[Handle, object]:
        if self.gpu is None:
            return ON_HOST, None
        if self.module.cuda.is_current_stream_capturing():
            raise RuntimeError("Weft's calls wait for counts, so a CUDA graph cannot capture them")
        return ffi.cast("void *", self.module._C._cuda_getCurrentRawStream(self.gpu)), None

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

    def address(self, array: Array) -> Handle:
        return ffi.cast("void *", array.data_ptr())

    def compressed(self, array: Array) -> tuple[CSR, bool]:
        torch = self.module
        if array.layout is torch.sparse_csc:
            return CSR(array.ccol_indices(), array.row_indices(), array.values(), array.shape), True
        if array.layout is torch.sparse_coo:
            _check_coordinates(array)
        if array.layout is not torch.sparse_csr:
            array = array.to_sparse_csr()
        return CSR(array.crow_indices(), array.col_indices(), array.values(), array.shape), False

    def without_repeats(self, array: Array) -> Array | None:
        return None

    def wrap(self, share: Share, type_: Type, shape: tuple[int, ...]) -> Array:
        torch = self.module
        dtype = getattr(torch, type_.dtype_name)
        if math.prod(shape) == 0:
            return torch.empty(shape, dtype=dtype, device=self.device)
        if self.gpu is None:
            tensor = torch.from_numpy(super().wrap(share, type_, shape))
        else:
            tensor = torch.as_tensor(_GpuMemory(share, type_, shape), device=self.device)
        return tensor if tensor.dtype is dtype else tensor.view(dtype)

    def family(self, array: Array) -> str:
        is_coo = getattr(array, "layout", None) is self.module.sparse_coo
        return "coo" if is_coo else super().family(array)

    def sparse(self, csr: CSR, family: str) -> Array:
        torch = self.module
        arrays = csr.offsets, csr.indices.long(), csr.values
        result = torch.sparse_csr_tensor(*arrays, csr.shape, check_invariants=False)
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


@functools.cache
def _kind_finder(cls: type) -> Callable[[Any], Kind]:
    libraries = {base.__module__.partition(".")[0] for base in cls.__mro__}
    if issubclass(cls, CSR):
        return lambda csr: common_kind(csr.offsets, csr.indices, csr.values)
    if hasattr(cls, "weft_kind"):
        return lambda array: array.weft_kind
    if "torch" in libraries:
        return lambda tensor: _torch_kind(tensor.device)
    if "cupy" in libraries:
        return lambda array: _cupy_kind(array.device.id)
    if "cupyx" in libraries:
        return lambda matrix: _cupy_kind(matrix.data.device.id)
    if hasattr(cls, "__dlpack_device__") and "numpy" not in libraries:
        return _foreign_kind
    return lambda _: NUMPY


def _foreign_kind(array: Array) -> Kind:
    device_type, gpu = array.__dlpack_device__()
    return _cupy_kind(gpu) if device_type == DLPACK_CUDA else NUMPY


def common_kind(first: Array, *others: Array) -> Kind:
    """Of a call's arrays. Any but the first may be None."""
    kind = _kind_finder(first.__class__)(first)
    for other in others:
        if other is not None and (other_kind := _kind_finder(other.__class__)(other)) is not kind:
            raise TypeError(
                f"one array is of {kind.name} and another of {other_kind.name}; "
                "all must be of one library and on one device"
            )
    return kind
