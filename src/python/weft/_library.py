"""The C library, started, and its failures as exceptions."""

import math
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any

from weft.native.declarations import ffi

Handle = Any  # cffi's pointer to one of the library's objects

LIBRARY_FOLDER = Path(__file__).parent / "native" / "lib"

lib = ffi.dlopen(str(LIBRARY_FOLDER / "libweft.so.0"))
NULL = ffi.NULL
ON_HOST = ffi.cast("void *", -1)

_EXCEPTIONS: dict[int, type[Exception]] = {
    lib.GrB_INVALID_VALUE: ValueError,
    lib.GrB_DIMENSION_MISMATCH: ValueError,
    lib.GrB_INVALID_OBJECT: ValueError,
    lib.GrB_INDEX_OUT_OF_BOUNDS: ValueError,
    lib.GrB_INVALID_INDEX: IndexError,
    lib.GrB_DOMAIN_MISMATCH: TypeError,
    lib.GrB_NOT_IMPLEMENTED: NotImplementedError,
    lib.GrB_OUT_OF_MEMORY: MemoryError,
}


def failure(info: int) -> Exception:
    """The exception for the call that has just returned `info`."""
    message = ffi.new("const char **")
    lib.weft_last_error(message)
    text = ffi.string(message[0]).decode(errors="replace")
    return _EXCEPTIONS.get(info, RuntimeError)(text or ffi.string(ffi.cast("GrB_Info", info)))


class _Checked:
    """The library's functions, which raise when they fail. Each call releases the GIL."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        function = getattr(lib, name)

        def checked_function(*arguments: Any) -> None:
            info = function(*arguments)
            if info < 0:
                raise failure(info)

        setattr(self, name, checked_function)
        return checked_function


checked = _Checked()


def fetch(c_type: str, function: Callable[..., None], *arguments: Any) -> Any:
    """What a function gives through its first argument."""
    result = ffi.new(c_type + " *")
    function(result, *arguments)
    return result[0]


def make(kind: str, function: Callable[..., None], *arguments: Any) -> Handle:
    """A new object of a kind such as "GrB_Monoid", which is freed with its last reference."""
    place = ffi.new(kind + " *")
    function(place, *arguments)
    free = getattr(lib, kind + "_free")
    return ffi.gc(place[0], lambda _: free(place))


def count(name: str, value: int) -> int:
    """A user's argument that C takes as unsigned."""
    number = operator.index(value)
    if not 0 <= number < 2**64:
        raise ValueError(f"{name} is {number}, but must be from 0 to 2**64 - 1")
    return number


def exactly(number: float) -> float:
    """The library takes 0 in an option to mean its default. The next number acts as 0 does."""
    return number or math.ulp(0)


def positive(name: str, number: int | None) -> int:
    """None leaves the choice to the library."""
    if number == 0:
        raise ValueError(f"{name} is 0, but must be at least 1")
    return count(name, number or 0)


def choice(name: str, value: str, choices: dict[str, Any]) -> Any:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(map(repr, choices))}")
    return choices[value]


if not fetch("int", checked.GxB_initialized):
    checked.GrB_init(lib.GrB_NONBLOCKING)
