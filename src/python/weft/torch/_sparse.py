"""SpMM and SDDMM. The gradients of each are made of the two, so they have gradients in turn."""

from typing import Any

import torch
from torch import Tensor

from weft._arrays import CSR, common_kind
from weft._call import Call, Operand, check_shape
from weft._library import NULL, checked, choice, ffi, lib
from weft._matrix import BY_KEY, Matrix
from weft._semirings import built_in
from weft.torch._operator import operator


def widened(tensor: Tensor) -> Tensor:
    """For the operators on points and features, which take float32 and float64 alone."""
    return tensor.float() if tensor.dtype in (torch.float16, torch.bfloat16) else tensor


def _lend_in_order(call: Call, A: CSR) -> tuple[Operand, Tensor | None]:
    """The matrix; and if its rows had to be sorted, the place in A of each of its entries."""
    try:
        return call.sparse(A, "A", in_order=True), None
    except ValueError:
        places = torch.arange(len(A.indices), device=A.indices.device)
        numbered = call.sparse(A._replace(values=places), "A")
    copy = call.place()
    checked.GrB_Matrix_dup(copy, numbered.handle)
    offsets, indices, order, shape = call.take_csr(copy)
    return call.sparse(CSR(offsets, indices, A.values[order], shape), "A"), order


def _lend_rows(call: Call, X: Tensor, name: str) -> Operand:
    return call.lend(call.kind.dense(X.contiguous()), check_shape(X.shape, name))


def _multiply(A: CSR | Matrix, X: Tensor, transposed: bool) -> Tensor:
    with Call(*A[:3], X) if isinstance(A, CSR) else Call(A, X) as call:
        a, x = call.sparse(A, "A"), _lend_rows(call, X, "X")
        algebra = built_in("plus.times", x.type.name)
        shape = a.shape[transposed], x.shape[1]
        C = call.new_matrix(x.type, shape)
        descriptor = lib.GrB_DESC_T0 if transposed else NULL
        checked.weft_mxm_full(C[0], algebra.handle, a.handle, x.handle, descriptor)
        return call.take_dense(C, shape)


@operator("spmm_held")
def _spmm_held(key: int, rows: int, X: Tensor, transposed: bool) -> Tensor:
    if key not in BY_KEY:
        raise RuntimeError("the weft.Matrix of a compiled product is gone; keep it until backward")
    return _multiply(BY_KEY[key], X, transposed)


@_spmm_held.register_fake
def _(_key: int, rows: int, X: Tensor, _transposed: bool) -> Tensor:
    return X.new_empty(rows, X.shape[1])


def _save_held(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.key, _, X, ctx.transposed = inputs
    ctx.rows = X.shape[0]
    ctx.matrix = BY_KEY.get(ctx.key) if isinstance(ctx.key, int) else None


def _held_gradient(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    return None, None, _spmm_held(ctx.key, ctx.rows, gradient, not ctx.transposed), None


_spmm_held.register_autograd(_held_gradient, setup_context=_save_held)


@operator("spmm")
def _spmm(
    offsets: Tensor, indices: Tensor, values: Tensor, columns: int, X: Tensor, transposed: bool
) -> Tensor:
    A = CSR(offsets, indices, values, (offsets.numel() - 1, columns))
    return _multiply(A, X, transposed)


@_spmm.register_fake
def _(offsets: Tensor, _i: Tensor, _v: Tensor, columns: int, X: Tensor, transposed: bool) -> Tensor:
    return X.new_empty(columns if transposed else offsets.shape[0] - 1, X.shape[1])


def _save_spmm(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    offsets, indices, values, ctx.columns, X, ctx.transposed = inputs
    ctx.save_for_backward(offsets, indices, values, X if values.requires_grad else None)


def _spmm_gradient(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    offsets, indices, values, X = ctx.saved_tensors
    of_values = of_X = None
    if ctx.needs_input_grad[2]:
        factors = (X, gradient) if ctx.transposed else (gradient, X)
        of_values = _sddmm(offsets, indices, *factors)
    if ctx.needs_input_grad[4]:
        of_X = _spmm(offsets, indices, values, ctx.columns, gradient, not ctx.transposed)
    return None, None, of_values, None, of_X, None


_spmm.register_autograd(_spmm_gradient, setup_context=_save_spmm)


@operator("sddmm")
def _sddmm(offsets: Tensor, indices: Tensor, X: Tensor, Y: Tensor) -> Tensor:
    pattern = CSR(offsets, indices, indices, (X.shape[0], Y.shape[0]))
    with Call(offsets, indices, X, Y) as call:
        mask, order = _lend_in_order(call, pattern)
        x, y = _lend_rows(call, X, "X"), _lend_rows(call, Y, "Y")
        C = call.new_matrix(x.type, mask.shape)
        semiring = built_in("plus.times", x.type.name).handle
        checked.GrB_mxm(C[0], mask.handle, NULL, semiring, x.handle, y.handle, lib.GrB_DESC_ST1)
        products = call.take_values(C)
    if order is None and products.shape == indices.shape:
        return products
    # Sums of nothing give no entries, and nor do indices past the last offset.
    places = torch.arange(len(products), device=X.device) if order is None else order
    return X.new_zeros(len(indices)).index_copy_(0, places[: len(products)], products)


@_sddmm.register_fake
def _(_offsets: Tensor, indices: Tensor, X: Tensor, _Y: Tensor) -> Tensor:
    return X.new_empty(indices.shape)


def save_inputs(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.save_for_backward(*inputs)


def _sddmm_gradient(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    offsets, indices, X, Y = ctx.saved_tensors
    A = offsets, indices, gradient, Y.shape[0]
    of_X = _spmm(*A, Y, False) if ctx.needs_input_grad[2] else None
    return None, None, of_X, _spmm(*A, X, True) if ctx.needs_input_grad[3] else None


_sddmm.register_autograd(_sddmm_gradient, setup_context=save_inputs)


def _find_extremes(A: CSR, X: Tensor, minimum: bool) -> tuple[Tensor, Tensor]:
    """Each row's greatest or least term, and the place in A of the entry that gave it, or -1."""
    with Call(A, X) as call:
        a, order = _lend_in_order(call, A._replace(values=widened(A.values)))
        x = call.dense(widened(X).contiguous(), "X")
        extremes, winners = call.place(), call.place()
        options = ffi.new(
            "weft_argmax_options *", {"minimum": minimum, "weighted": True, "by_place": True}
        )
        checked.weft_cloud_pool_argmax(extremes, winners, a.handle, x.handle, options)
        shape = a.shape[0], x.shape[1]
        found, places = call.take_dense(extremes, shape), call.take_dense(winners, shape)
    return found.to(X.dtype), places if order is None else pick(order, places, -1)


def pick(items: Tensor, places: Tensor, missing: int) -> Tensor:
    """items[places], with `missing` for the place -1."""
    return torch.cat([items, items.new_full((1,), missing)])[places]


def add_by_row(rows: Tensor, terms: Tensor, height: int) -> Tensor:
    """Adds terms[i, f] to the result's [rows[i, f], f], unless that row is -1."""
    return terms.new_zeros(height + 1, terms.shape[1]).scatter_add(0, rows + 1, terms)[1:]


@operator("spmm_extreme")
def _spmm_extreme(
    offsets: Tensor, indices: Tensor, values: Tensor, X: Tensor, minimum: bool
) -> tuple[Tensor, Tensor]:
    return _find_extremes(CSR(offsets, indices, values, (len(offsets) - 1, len(X))), X, minimum)


@_spmm_extreme.register_fake
def _(offsets: Tensor, _i: Tensor, _v: Tensor, X: Tensor, _minimum: bool) -> tuple[Tensor, Tensor]:
    shape = offsets.shape[0] - 1, X.shape[1]
    return X.new_empty(shape), X.new_empty(shape, dtype=torch.int64)


def _save_extreme(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]) -> None:
    ctx.save_for_backward(*inputs[1:4], output[1])


def _extreme_gradient(ctx: Any, gradient: Tensor, _of_places: Tensor) -> tuple[Tensor | None, ...]:
    indices, values, X, places = ctx.saved_tensors
    rows = pick(indices.long(), places, -1)
    of_values = of_X = None
    if ctx.needs_input_grad[2]:
        factors = torch.cat([X.new_zeros(1, X.shape[1]), X]).gather(0, rows + 1)
        terms = (gradient * factors).reshape(-1, 1)
        of_values = add_by_row(places.reshape(-1, 1), terms, values.shape[0])[:, 0]
    if ctx.needs_input_grad[3]:
        of_X = add_by_row(rows, gradient * pick(values, places, 0), X.shape[0])
    return None, None, of_values, of_X, None


_spmm_extreme.register_autograd(_extreme_gradient, setup_context=_save_extreme)


def to_csr(A: Tensor | CSR | Matrix) -> CSR:
    """A sparse tensor's arrays, through which gradients still flow. torch.compile takes these, and
    not the tensor. Converting one that is not CSR once spares each call the work."""
    if isinstance(A, Tensor) and A.layout is torch.sparse_csr and A.dim() == 2:
        return CSR(A.crow_indices(), A.col_indices(), A.values(), A.shape)
    A = A.to_array() if isinstance(A, Matrix) else A
    if isinstance(A, CSR):
        return A
    if not isinstance(A, Tensor) or A.layout is torch.strided:
        raise TypeError("A must be a sparse tensor or a weft.CSR")
    check_shape(A.shape, "A")
    if A.layout is not torch.sparse_csc:
        return common_kind(A).compressed(A)[0]
    arrays = to_csr(A.t())
    with Call(A) as call:
        turned = call.sparse(arrays._replace(values=torch.arange(A._nnz(), device=A.device)), "A")
        place = call.new_matrix(turned.type, A.shape)
        checked.GrB_transpose(place[0], NULL, NULL, turned.handle, NULL)
        rows = call.take_csr(place)
    return rows._replace(values=arrays.values[rows.values])


def _check_factor(X: Tensor, name: str, rows: int) -> None:
    if not isinstance(X, Tensor) or X.layout is not torch.strided or not X.is_floating_point():
        raise TypeError(f"{name} must be a dense tensor of floats; weft.mxm takes other types")
    if X.ndim != 2 or X.shape[0] != rows:
        raise ValueError(f"{name} must be a matrix of {rows} rows, not {tuple(X.shape)}")


def _check_dtype(dtype: torch.dtype, X: Tensor) -> None:
    if dtype != X.dtype and not torch.is_autocast_enabled(X.device.type):
        raise TypeError(f"one operand is {dtype} and the other {X.dtype}; they must match")


def _in_dtype_of(tensor: Tensor, X: Tensor) -> Tensor:
    if tensor.dtype is X.dtype:
        return tensor
    _check_dtype(tensor.dtype, X)
    return tensor.to(X.dtype)


def _check_offsets(A: CSR) -> None:
    if A.offsets.shape != (A.shape[0] + 1,):
        raise ValueError(f"A has {A.shape[0]} rows, but offsets of shape {tuple(A.offsets.shape)}")


def spmm(A: Tensor | CSR | Matrix, X: Tensor, reduce: str = "sum") -> Tensor:
    """Row i is the "sum", "mean", "max" or "min" of A[i, j] * X[j] over A's entries in row i, or 0
    if it has none. X may be a vector. Gradients flow to X and to A's values. Sums with a constant A
    are fastest if that is a weft.Matrix."""
    reduce = choice("reduce", reduce, _REDUCTIONS)
    if isinstance(X, Tensor) and X.dim() == 1:
        return spmm(A, X[:, None], reduce)[:, 0]
    if isinstance(A, Matrix) and reduce == "sum":
        _check_factor(X, "X", A.shape[1])
        _check_dtype(getattr(torch, A.operand.type.dtype_name), X)
        return _spmm_held(A.key, A.shape[0], X, False)
    A = to_csr(A)
    _check_offsets(A)
    _check_factor(X, "X", A.shape[1])
    arrays = A.offsets, A.indices, _in_dtype_of(A.values, X)
    if reduce in ("max", "min"):
        return _spmm_extreme(*arrays, X, reduce == "min")[0]
    if reduce == "sum":
        return _spmm(*arrays, A.shape[1], X, False)
    # In 16 bits, a long row's sum could overflow where its mean does not.
    sums = _spmm(A.offsets, A.indices, widened(arrays[2]), A.shape[1], widened(X), False)
    return (sums / A.offsets.diff().clamp(min=1)[:, None]).to(X.dtype)


_REDUCTIONS = {
    name: name.removeprefix("a") for name in ("sum", "mean", "max", "min", "amax", "amin")
}


def _as_tensor(offsets: Tensor, indices: Tensor, values: Tensor, shape: Any) -> Tensor:
    return torch.sparse_csr_tensor(offsets, indices, values, shape, check_invariants=False)


class _AsTensor(torch.autograd.Function):
    """Makes a CSR tensor. The gradient of PyTorch's own constructor passes through a dense one."""

    @staticmethod
    def forward(ctx: Any, offsets: Tensor, indices: Tensor, values: Tensor, shape: Any) -> Tensor:
        ctx.save_for_backward(offsets, indices)
        return _as_tensor(offsets, indices, values, shape)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, _values_at(gradient, *ctx.saved_tensors), None


def _values_at(A: Tensor, offsets: Tensor, indices: Tensor) -> Tensor:
    """A's values at the entries of a pattern, and 0 where it has none."""
    if (
        A.layout is torch.sparse_csr
        and A.crow_indices().equal(offsets)
        and A.col_indices().equal(indices)
    ):
        return A.values()
    rows = torch.repeat_interleave(offsets.diff().long())
    if A.layout is torch.strided:
        return A[rows, indices]
    A = A.to_sparse_coo().coalesce()
    keys, wanted = A.indices()[0] * A.shape[1] + A.indices()[1], rows * A.shape[1] + indices
    places = torch.searchsorted(keys, wanted)
    return pick(A.values(), torch.where(pick(keys, places, -1) == wanted, places, -1), 0)


def sddmm(A: Tensor | CSR, X: Tensor, Y: Tensor) -> Tensor | CSR:
    """A's pattern, with the dot product of X[i] and Y[j] at each entry (i, j). A's values are not
    read. Gradients flow to X and Y."""
    pattern = to_csr(A)
    _check_factor(X, "X", pattern.shape[0])
    _check_factor(Y, "Y", pattern.shape[1])
    products = _sddmm(pattern.offsets, pattern.indices, X, _in_dtype_of(Y, X))
    make = CSR if isinstance(A, CSR) else _AsTensor.apply if products.requires_grad else _as_tensor
    result: Any = make(pattern.offsets, pattern.indices, products, pattern.shape)
    is_coo = getattr(A, "layout", None) is torch.sparse_coo
    return result.to_sparse_coo() if is_coo else result
