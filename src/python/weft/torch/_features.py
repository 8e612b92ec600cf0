"""Using neighbourhoods: grouping, pooling and interpolating the neighbours' features.

Features are n x f, and neighbours m x k row numbers, where -1 is none. In a batch both have a first
dimension more, and each cloud's rows count from 0.
"""

from typing import Any

import torch
from torch import Tensor

from weft._call import Call
from weft._library import NULL, Handle, checked, choice, lib
from weft.torch._operator import operator
from weft.torch._sparse import add_by_row, save_inputs, widened

_NO_ROW = -2  # which the library refuses


def _lend(call: Call, tensor: Tensor, name: str) -> Handle:
    return call.dense(widened(tensor).contiguous(), name).handle


@operator("gather")
def _gather(features: Tensor, rows: Tensor) -> Tensor:
    with Call(features, rows) as call:
        listed, table = _lend(call, rows, "the neighbours"), _lend(call, features, "the features")
        gathered = call.place()
        checked.weft_cloud_gather(gathered, listed, table, 0)
        return call.take_dense(gathered, (*rows.shape, features.shape[1])).to(features.dtype)


@_gather.register_fake
def _(features: Tensor, rows: Tensor) -> Tensor:
    return features.new_empty(*rows.shape, features.shape[1])


def _spread(terms: Tensor, rows: Tensor, height: int) -> Tensor:
    """The transpose of gathering."""
    sums = terms.new_zeros(height + 1, terms.shape[-1])
    return sums.index_add(0, rows.flatten() + 1, terms.flatten(0, 1))[1:]


def _save_gather(ctx: Any, inputs: tuple[Tensor, Tensor], output: Tensor) -> None:
    ctx.height = inputs[0].shape[0]
    ctx.save_for_backward(inputs[1])


def _gather_gradient(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
    return _spread(gradient, ctx.saved_tensors[0], ctx.height), None


_gather.register_autograd(_gather_gradient, setup_context=_save_gather)


def _combine(features: Tensor, rows: Tensor, weights: Tensor | None, how: int) -> list[Tensor]:
    """The result, and for a maximum or a minimum the rows that gave it."""
    with Call(features, rows, weights) as call:
        listed, table = _lend(call, rows, "the neighbours"), _lend(call, features, "the features")
        factors = NULL if weights is None else _lend(call, weights, "the weights")
        combined = call.place()
        winners = NULL if how == lib.WEFT_COMBINE_SUM else call.place()
        checked.weft_cloud_combine(combined, winners, listed, factors, table, how)
        shape = len(rows), features.shape[1]
        results = [call.take_dense(combined, shape).to(features.dtype)]
        return results + ([call.take_dense(winners, shape)] if winners else [])


@operator("weighted_sum")
def _weighted_sum(features: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
    return _combine(features, rows, weights, lib.WEFT_COMBINE_SUM)[0]


@_weighted_sum.register_fake
def _(features: Tensor, rows: Tensor, _weights: Tensor) -> Tensor:
    return features.new_empty(rows.shape[0], features.shape[1])


def _weighted_sum_gradient(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    features, rows, weights = ctx.saved_tensors
    of_features = of_weights = None
    if ctx.needs_input_grad[0]:
        of_features = _spread(weights[..., None] * gradient[:, None], rows, features.shape[0])
    if ctx.needs_input_grad[2]:
        of_weights = (_gather(features, rows) * gradient[:, None]).sum(-1)
    return of_features, None, of_weights


_weighted_sum.register_autograd(_weighted_sum_gradient, setup_context=save_inputs)


@operator("pool_extreme")
def _pool_extreme(features: Tensor, rows: Tensor, minimum: bool) -> tuple[Tensor, Tensor]:
    how = lib.WEFT_COMBINE_MIN if minimum else lib.WEFT_COMBINE_MAX
    extremes, winners = _combine(features, rows, None, how)
    return extremes, winners


@_pool_extreme.register_fake
def _(features: Tensor, rows: Tensor, _minimum: bool) -> tuple[Tensor, Tensor]:
    shape = rows.shape[0], features.shape[1]
    return features.new_empty(shape), rows.new_empty(shape)


def _save_winners(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]) -> None:
    ctx.height = inputs[0].shape[0]
    ctx.save_for_backward(output[1])


def _pool_gradient(ctx: Any, gradient: Tensor, _of_winners: Tensor) -> tuple[Tensor | None, ...]:
    return add_by_row(ctx.saved_tensors[0], gradient, ctx.height), None, None


_pool_extreme.register_autograd(_pool_gradient, setup_context=_save_winners)


def _as_one_cloud(features: Tensor, neighbors: Tensor) -> tuple[Tensor, Tensor]:
    if neighbors.dtype not in (torch.int32, torch.int64):
        raise TypeError(f"the neighbours must be int32 or int64, not {neighbors.dtype}")
    if features.dim() not in (2, 3) or neighbors.dim() != features.dim():
        raise ValueError(
            "features are n x f with neighbours m x k, or b x n x f with b x m x k; not "
            f"{tuple(features.shape)} with {tuple(neighbors.shape)}"
        )
    rows = neighbors.long()
    if features.dim() == 2:
        return features, rows
    clouds, n = features.shape[:2]
    if rows.shape[0] != clouds:
        raise ValueError(f"there are features of {clouds} clouds, but neighbours in {len(rows)}")
    firsts = n * torch.arange(clouds, device=rows.device)[:, None, None]
    rows = torch.where(rows < 0, rows, torch.where(rows < n, rows + firsts, _NO_ROW))
    return features.flatten(0, 1), rows.flatten(0, 1)


def group(features: Tensor, neighbors: Tensor) -> Tensor:
    """Each neighbour's features, m x k x f, with zeros where there is none."""
    return _gather(*_as_one_cloud(features, neighbors)).unflatten(0, neighbors.shape[:-1])


def _average(features: Tensor, neighbors: Tensor, weights: Tensor, divides: bool) -> Tensor:
    weights = torch.where(neighbors >= 0, weights, 0)
    if divides:
        totals = weights.sum(-1, keepdim=True)
        weights = weights / torch.where(totals == 0, 1, totals)
    weights = weights.to(features.dtype).flatten(0, -2)
    sums = _weighted_sum(*_as_one_cloud(features, neighbors), weights)
    return sums.unflatten(0, neighbors.shape[:-1])


def pool(features: Tensor, neighbors: Tensor, reduce: str = "max") -> Tensor:
    """The "max", "min", "mean" or "sum" of each row of neighbours' features, m x f, or 0 if it has
    none. It never stores the m x k x f that grouping would."""
    if choice("reduce", reduce, {"max": True, "min": True, "mean": False, "sum": False}):
        extremes = _pool_extreme(*_as_one_cloud(features, neighbors), reduce == "min")[0]
        return extremes.unflatten(0, neighbors.shape[:-1])
    ones = widened(features.new_ones(()))
    return _average(features, neighbors, ones, reduce == "mean")


def interpolate(
    features: Tensor, neighbors: Tensor, distances: Tensor, power: float = 1, epsilon: float = 1e-8
) -> Tensor:
    """The mean of the neighbours' features, with the weights (distance + epsilon) ** -power."""
    if distances.shape != neighbors.shape:
        raise ValueError(f"the distances must have the neighbours' shape {tuple(neighbors.shape)}")
    lengths = torch.where(neighbors >= 0, widened(distances) + epsilon, 1)
    lengths = lengths.clamp(min=torch.finfo(lengths.dtype).tiny)
    # Relative to the nearest, no weight overflows.
    nearest = torch.where(neighbors >= 0, lengths, torch.inf).amin(-1, keepdim=True).detach()
    return _average(features, neighbors, (nearest.nan_to_num(posinf=1) / lengths) ** power, True)
