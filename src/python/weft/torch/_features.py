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
from weft.torch._sparse import add_by_row, widened


def _lend(call: Call, tensor: Tensor, name: str) -> Handle:
    return call.dense(widened(tensor).contiguous(), name).handle


# The operators take a batch without its first dimension, and the number of its clouds.


@operator("gather")
def _gather(features: Tensor, rows: Tensor, clouds: int) -> Tensor:
    with Call(features, rows) as call:
        listed, table = _lend(call, rows, "the neighbours"), _lend(call, features, "the features")
        gathered = call.place()
        checked.weft_cloud_gather_local(gathered, listed, table, clouds, 0)
        return call.take_dense(gathered, (*rows.shape, features.shape[1])).to(features.dtype)


@_gather.register_fake
def _(features: Tensor, rows: Tensor, _clouds: int) -> Tensor:
    return features.new_empty(*rows.shape, features.shape[1])


def _spread(terms: Tensor, rows: Tensor, clouds: int, height: int) -> Tensor:
    """The transpose of gathering."""
    if clouds > 1:
        firsts = torch.arange(clouds, device=rows.device)[:, None, None] * (height // clouds)
        rows = rows.unflatten(0, (clouds, rows.shape[0] // clouds))
        rows = torch.where(rows < 0, rows, rows + firsts)
    sums = terms.new_zeros(height + 1, terms.shape[-1])
    return sums.index_add(0, rows.flatten() + 1, terms.flatten(0, 1))[1:]


def _save_gather(ctx: Any, inputs: tuple[Tensor, Tensor, int], output: Tensor) -> None:
    ctx.height, ctx.clouds = inputs[0].shape[0], inputs[2]
    ctx.save_for_backward(inputs[1])


def _gather_gradient(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
    return _spread(gradient, ctx.saved_tensors[0], ctx.clouds, ctx.height), None, None


_gather.register_autograd(_gather_gradient, setup_context=_save_gather)


def _combine(
    features: Tensor, rows: Tensor, clouds: int, weights: Tensor | None, how: int
) -> list[Tensor]:
    """The result, and for a maximum or a minimum the rows that gave it."""
    with Call(features, rows, weights) as call:
        listed, table = _lend(call, rows, "the neighbours"), _lend(call, features, "the features")
        factors = NULL if weights is None else _lend(call, weights, "the weights")
        combined = call.place()
        winners = NULL if how == lib.WEFT_COMBINE_SUM else call.place()
        checked.weft_cloud_combine(combined, winners, listed, factors, table, clouds, how)
        shape = rows.shape[0], features.shape[1]
        results = [call.take_dense(combined, shape).to(features.dtype)]
        return results + ([call.take_dense(winners, shape)] if winners else [])


@operator("weighted_sum")
def _weighted_sum(features: Tensor, rows: Tensor, clouds: int, weights: Tensor) -> Tensor:
    return _combine(features, rows, clouds, weights, lib.WEFT_COMBINE_SUM)[0]


@_weighted_sum.register_fake
def _(features: Tensor, rows: Tensor, _clouds: int, _weights: Tensor) -> Tensor:
    return features.new_empty(rows.shape[0], features.shape[1])


def _save_weighted_sum(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    features, rows, ctx.clouds, weights = inputs
    ctx.save_for_backward(features, rows, weights)


def _weighted_sum_gradient(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    features, rows, weights = ctx.saved_tensors
    of_features = of_weights = None
    if ctx.needs_input_grad[0]:
        terms = weights[..., None] * gradient[:, None]
        of_features = _spread(terms, rows, ctx.clouds, features.shape[0])
    if ctx.needs_input_grad[3]:
        of_weights = (_gather(features, rows, ctx.clouds) * gradient[:, None]).sum(-1)
    return of_features, None, None, of_weights


_weighted_sum.register_autograd(_weighted_sum_gradient, setup_context=_save_weighted_sum)


@operator("pool_extreme")
def _pool_extreme(
    features: Tensor, rows: Tensor, clouds: int, minimum: bool
) -> tuple[Tensor, Tensor]:
    how = lib.WEFT_COMBINE_MIN if minimum else lib.WEFT_COMBINE_MAX
    extremes, winners = _combine(features, rows, clouds, None, how)
    return extremes, winners


@_pool_extreme.register_fake
def _(features: Tensor, rows: Tensor, _clouds: int, _minimum: bool) -> tuple[Tensor, Tensor]:
    shape = rows.shape[0], features.shape[1]
    return features.new_empty(shape), rows.new_empty(shape)


def _save_winners(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]) -> None:
    ctx.height = inputs[0].shape[0]
    ctx.save_for_backward(output[1])


def _pool_gradient(ctx: Any, gradient: Tensor, _of_winners: Tensor) -> tuple[Tensor | None, ...]:
    return add_by_row(ctx.saved_tensors[0], gradient, ctx.height), None, None, None


_pool_extreme.register_autograd(_pool_gradient, setup_context=_save_winners)


def _flattened(features: Tensor, neighbors: Tensor) -> tuple[Tensor, Tensor, int]:
    if neighbors.dtype not in (torch.int32, torch.int64):
        raise TypeError(f"the neighbours must be int32 or int64, not {neighbors.dtype}")
    if features.dim() not in (2, 3) or neighbors.dim() != features.dim():
        raise ValueError(
            "features are n x f with neighbours m x k, or b x n x f with b x m x k; not "
            f"{tuple(features.shape)} with {tuple(neighbors.shape)}"
        )
    rows = neighbors.long()
    if features.dim() == 2:
        return features, rows, 1
    clouds = features.shape[0]
    if rows.shape[0] != clouds:
        raise ValueError(f"there are features of {clouds} clouds, but neighbours in {len(rows)}")
    return features.flatten(0, 1), rows.flatten(0, 1), clouds


def group(features: Tensor, neighbors: Tensor) -> Tensor:
    """Each neighbour's features, m x k x f, with zeros where there is none."""
    return _gather(*_flattened(features, neighbors)).unflatten(0, neighbors.shape[:-1])


def _weigh(features: Tensor, neighbors: Tensor, weights: Tensor) -> Tensor:
    weights = weights.to(features.dtype).flatten(0, -2)
    sums = _weighted_sum(*_flattened(features, neighbors), weights)
    return sums.unflatten(0, neighbors.shape[:-1])


def pool(features: Tensor, neighbors: Tensor, reduce: str = "max") -> Tensor:
    """The "max", "min", "mean" or "sum" of each row of neighbours' features, m x f, or 0 if it has
    none. It never stores the m x k x f that grouping would."""
    if choice("reduce", reduce, {"max": True, "min": True, "mean": False, "sum": False}):
        extremes = _pool_extreme(*_flattened(features, neighbors), reduce == "min")[0]
        return extremes.unflatten(0, neighbors.shape[:-1])
    weights = widened((neighbors >= 0).to(features.dtype))
    if reduce == "mean":
        weights = weights / weights.sum(-1, keepdim=True).clamp(min=1)
    return _weigh(features, neighbors, weights)


def interpolate(
    features: Tensor, neighbors: Tensor, distances: Tensor, power: float = 1, epsilon: float = 1e-8
) -> Tensor:
    """The mean of the neighbours' features, with the weights (distance + epsilon) ** -power."""
    if distances.shape != neighbors.shape:
        raise ValueError(f"the distances must have the neighbours' shape {tuple(neighbors.shape)}")
    lengths = widened(distances) + epsilon
    limits = torch.finfo(lengths.dtype)
    # By way of their logarithms no weight overflows, and they take few launches.
    logarithms = lengths.clamp(limits.tiny, limits.max).log() * -power
    return _weigh(
        features, neighbors, logarithms.masked_fill(neighbors < 0, limits.min).softmax(-1)
    )
