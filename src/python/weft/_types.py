"""Weft's types, and the dtypes that they stand for."""

import functools
from typing import Any, NamedTuple

import numpy as np

from weft._library import Handle, lib


class Type(NamedTuple):
    name: str  # Weft's, such as "fp32"
    handle: Handle
    dtype: np.dtype[Any]  # for bfloat16, which NumPy lacks, one of the same size
    dtype_name: str  # in NumPy, CuPy and PyTorch alike
    letters: str = ""  # the dtype in an array interface, such as "<f4"

    @property
    def computes_in(self) -> str:
        return "fp32" if self.name in ("fp16", "bf16") else self.name


def _built_in(name: str, prefix: str, dtype_name: str) -> Type:
    dtype = np.dtype("int16" if dtype_name == "bfloat16" else dtype_name)
    return Type(name, getattr(lib, f"{prefix}_{name.upper()}"), dtype, dtype_name, dtype.str)


_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_TYPES = [
    *(_built_in(name, "GrB", name) for name in ("bool", *_INTEGERS)),
    _built_in("fp16", "WEFT", "float16"),
    _built_in("bf16", "WEFT", "bfloat16"),
    _built_in("fp32", "GrB", "float32"),
    _built_in("fp64", "GrB", "float64"),
    _built_in("fc32", "GxB", "complex64"),
    _built_in("fc64", "GxB", "complex128"),
]

BY_NAME = {type_.name: type_ for type_ in _TYPES}
BY_HANDLE = {type_.handle: type_ for type_ in _TYPES}
_BY_DTYPE_NAME = {type_.dtype_name: type_ for type_ in _TYPES}


@functools.cache
def type_of(dtype: Any) -> Type:
    """Of a dtype of NumPy or PyTorch."""
    name = str(dtype).removeprefix("torch.")
    if name not in _BY_DTYPE_NAME:
        raise TypeError(f"Weft has no type for {name}; it has {', '.join(_BY_DTYPE_NAME)}")
    return _BY_DTYPE_NAME[name]


def promoted(first: Type, second: Type) -> Type:
    """The type that holds the values of both, by NumPy's rules."""
    if first is second:
        return first
    dtypes = [np.float32 if type_.name == "bf16" else type_.dtype for type_ in (first, second)]
    return type_of(np.promote_types(*dtypes))
