"""Semirings: the built-in ones by name, and users' from C text."""

import functools
import re
from typing import Any, NamedTuple

import numpy as np

from weft._library import NULL, Handle, checked, fetch, ffi, lib, make
from weft._types import BY_HANDLE, BY_NAME, Type, type_of

_C_NAMES = {
    "bool": "bool",
    "fp32": "float",
    "fp64": "double",
    **{name: name + "_t" for name in BY_NAME if "int" in name},
}


class Algebra(NamedTuple):
    """What a product needs of a semiring."""

    handle: Handle
    type: Type  # of the result
    zero: Handle  # a scalar


def _algebra(monoid: Handle, multiply: Handle, type_: Type) -> Algebra:
    zero = make("GrB_Scalar", checked.GrB_Scalar_new, type_.handle)
    checked.GrB_Monoid_get_Scalar(monoid, zero, lib.GxB_MONOID_IDENTITY)
    return Algebra(make("GrB_Semiring", checked.GrB_Semiring_new, monoid, multiply), type_, zero)


def _named(c_type: str, function: Any, name: str) -> Handle:
    found = ffi.new(c_type + " *")
    return found[0] if function(found, name.encode()) == lib.GrB_SUCCESS else None


def _types_to_try(add: str, multiply: str, operands: str) -> list[str]:
    """Logic is done in bool, while positions and sums of booleans are in int64."""
    if add in ("lor", "land", "lxor", "lxnor"):
        return [operands, "bool"]
    if multiply.rstrip("1") in ("firsti", "firstj", "secondi", "secondj"):
        return ["int64"]
    return [operands, "int64"] if operands == "bool" else [operands]


@functools.cache
def built_in(name: str, operands: str) -> Algebra:
    """From ADD.MULTIPLY, for operands of that type, or from ADD.MULTIPLY.TYPE."""
    parts = name.lower().split(".")
    if len(parts) not in (2, 3):
        raise ValueError(f"a semiring is ADD.MULTIPLY, such as 'min.plus', and not {name!r}")
    add, multiply = parts[:2]
    stored = BY_NAME[operands]
    for type_name in parts[2:] or _types_to_try(add, multiply, stored.computes_in):
        op = _named("GrB_BinaryOp", lib.weft_binary_op_named, f"{multiply}.{type_name}")
        result = op and BY_HANDLE[fetch("GrB_Type", checked.GxB_BinaryOp_ztype, op)]
        monoid = op and _named("GrB_Monoid", lib.weft_monoid_named, f"{add}.{result.name}")
        if monoid:
            keeps_type = len(parts) == 2 and result.name == stored.computes_in
            return _algebra(monoid, op, stored if keeps_type else result)
    raise ValueError(
        f"there is no semiring {name!r} on {(parts[2:] or [operands])[0]}; ADD is such as plus, "
        "min, max, any or lor, and MULTIPLY such as times, plus, min, first, second or pair"
    )


def _c_name(dtype: np.dtype[Any]) -> str:
    name = type_of(dtype).name
    if name not in _C_NAMES:
        raise TypeError(
            f"C text cannot compute in {dtype}, but only in float32, float64 and integers"
        )
    return _C_NAMES[name]


def _record_type(dtype: np.dtype[Any]) -> Type:
    fields = [(name, dtype[name]) for name in dtype.names or ()]
    if np.dtype(fields, align=True) != dtype:
        raise TypeError(f"{dtype} is not laid out as a C struct; make it with align=True")
    members = ""
    for name, field in fields:
        if not (name.isascii() and name.isidentifier()):
            raise ValueError(f"the field {name!r} does not have a name that C allows")
        members += f"{_c_name(field.base)} {name}{''.join(f'[{n}]' for n in field.shape)}; "
    text = f"typedef struct {{ {members}}} record;".encode()
    handle = make("GrB_Type", checked.GxB_Type_new, dtype.itemsize, b"record", text)
    return Type("udt", handle, dtype, str(dtype))


def _operator(name: str, code: str, type_: Type) -> Handle:
    T = "record" if type_.dtype.names else _c_name(type_.dtype)
    words = set(re.findall(r"(?<![.\w])\w+", code))  # but not those of fields
    if words & {"return", "void"}:
        raise ValueError(f"{code!r} must be an expression in x and y, or statements that set z")
    statements = f"{code}\n;" if "z" in words else f"z = ({code.strip().rstrip(';')}\n);"
    text = (
        f"void {name}({T} *result, const {T} *left, const {T} *right) "
        f"{{ const {T} x = *left, y = *right; {T} z = {{0}}; {statements}\n*result = z; }}"
    )
    types = [type_.handle] * 3
    return make(
        "GrB_BinaryOp", checked.GxB_BinaryOp_new, NULL, *types, name.encode(), text.encode()
    )


class Semiring:
    """A semiring of your own, which Weft compiles for the CPU or the GPU at its first use.

    `add` and `multiply` are C: an expression in x and y, or statements that set z. `zero` is the
    identity of `add`, which must be commutative and associative. A structured dtype is a struct.
    """

    def __init__(self, dtype: Any, add: str, multiply: str, zero: Any) -> None:
        self.dtype = np.dtype(dtype)
        self._arguments = self.dtype, add, multiply, zero
        type_ = _record_type(self.dtype) if self.dtype.names else type_of(self.dtype)
        identity = np.array(zero, self.dtype)
        if identity.shape:
            raise ValueError(f"zero must be one value, as a number or a tuple, and not {zero!r}")
        self._add = _operator("semiring_add", add, type_)
        self._multiply = _operator("semiring_multiply", multiply, type_)
        new_monoid = getattr(checked, "GrB_Monoid_new_" + type_.name.upper())
        value = ffi.from_buffer(identity) if self.dtype.names else identity.item()
        self._monoid = make("GrB_Monoid", new_monoid, self._add, value)
        self.algebra = _algebra(self._monoid, self._multiply, type_)

    def __reduce__(self) -> tuple[Any, ...]:
        return Semiring, self._arguments
