"""The registered operators that sample and search. A batch is b x n x d, whose `sizes` are its
clouds' lengths and whose indices count within each; or else n x d, whose `sizes` say where each
cloud ends and whose indices are rows."""

from typing import Any

import torch
from torch import Tensor

from weft._call import Call
from weft._clouds import KEEPS, Cloud, index_list, sample, search, take_padded
from weft._library import NULL, checked, count, ffi, lib
from weft.torch._features import _flattened, _gather, _spread
from weft.torch._operator import operator
from weft.torch._sparse import widened


def _cloud(call: Call, points: Tensor, sizes: Tensor | None, name: str) -> Cloud:
    batch = {"lengths" if points.dim() == 3 else "ends": sizes}
    return Cloud(call, widened(points), name, **batch)


@operator("sample_farthest")
def sample_farthest(
    points: Tensor, sizes: Tensor | None, k: int, counts: Tensor | None, seed: Tensor | None
) -> Tensor:
    """A row of k for each cloud. With a seed, each starts at random."""
    with Call(points) as call:
        cloud = _cloud(call, points, sizes, "the points")
        clouds = cloud.struct.count
        options = {
            "counts": NULL if counts is None else index_list(call, counts, "the counts", clouds),
            "random_start": seed is not None,
            "seed": 0 if seed is None else int(seed),
            "local_indices": points.dim() == 3,
        }
        return sample(call, cloud, k, (clouds, k), **options)


@sample_farthest.register_fake
def _(points: Tensor, sizes: Tensor | None, k: int, *_: Any) -> Tensor:
    clouds = points.shape[0] if points.dim() == 3 else 1 if sizes is None else sizes.shape[0]
    return points.new_empty(clouds, k, dtype=torch.int64)


@operator("sample_packed")
def sample_packed(points: Tensor, ends: Tensor, sample_ends: Tensor) -> Tensor:
    """All clouds' samples in one list. A cloud with too few points repeats its first."""
    counts = sample_ends.cpu().diff(prepend=torch.zeros(1, dtype=sample_ends.dtype))
    rows = sample_farthest(points, ends, max(int(counts.max()), 0), counts, None)
    wanted = torch.arange(rows.shape[1], device=rows.device) < counts.to(rows.device)[:, None]
    return torch.where(rows < 0, rows[:, :1], rows)[wanted]


@sample_packed.register_fake
def _(points: Tensor, *_: Tensor) -> Tensor:
    return points.new_empty(torch.library.get_ctx().new_dynamic_size(), dtype=torch.int64)


@operator("neighbors")
def neighbors(
    queries: Tensor,
    points: Tensor,
    query_sizes: Tensor | None,
    sizes: Tensor | None,
    k: int,
    manhattan: bool = False,
    radius: float | None = None,
    min_radius: float = 0.0,
    tolerance: float = -1.0,
    keep: str = "nearest",
    seed: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """The k nearest, or k of those within a radius: distances, which are squared unless
    `manhattan`, and indices. Rows are padded with 0 and -1."""
    if k < 1:
        raise ValueError(f"the number of neighbours is {k}, but must be at least 1")
    padding, near = ffi.new("double *", 0), ffi.new("double *", tolerance)
    options = {
        "metric": lib.WEFT_MANHATTAN if manhattan else lib.WEFT_SQUARED_EUCLIDEAN,
        "padded": True,
        "padding": padding,
        "local_indices": points.dim() == 3,
    }
    function, bound = checked.weft_cloud_knn, count("k", k)
    if radius is not None:
        options.update(min_radius=min_radius, tolerance=near, cap=k, keep=KEEPS[keep])
        options.update(seed=0 if seed is None else int(seed))
        function, bound = checked.weft_cloud_ball_query, radius  # type: ignore[assignment]
    with Call(points, queries) as call:
        cloud = _cloud(call, points, sizes, "the points")
        asking = _cloud(call, queries, query_sizes, "the queries")
        settings = ffi.new("weft_search_options *", options)
        found = search(call, function, cloud, asking, bound, settings)
        distances, indices = take_padded(call, found, asking)
    return distances.to(points.dtype), indices


@neighbors.register_fake
def _(queries: Tensor, points: Tensor, _q: Any, _s: Any, k: int, *_: Any) -> tuple[Tensor, Tensor]:
    shape = *queries.shape[:-1], k
    return points.new_empty(shape), points.new_empty(shape, dtype=torch.int64)


def _save_neighbors(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]) -> None:
    ctx.manhattan = inputs[5]
    ctx.save_for_backward(*inputs[:2], output[1])


def _distance_gradient(ctx: Any, gradient: Tensor, _of_indices: Tensor) -> tuple[Any, ...]:
    queries, points, indices = ctx.saved_tensors
    table, rows, clouds = _flattened(points, indices)
    gaps = queries.flatten(0, -2)[:, None] - _gather(table, rows, clouds)
    slopes = gaps.sign() if ctx.manhattan else 2 * gaps
    terms = torch.where(rows[..., None] >= 0, slopes * gradient.flatten(0, -2)[..., None], 0)
    of_points = _spread(-terms, rows, clouds, table.shape[0]).reshape(points.shape)
    return terms.sum(1).reshape(queries.shape), of_points, *[None] * 9


neighbors.register_autograd(_distance_gradient, setup_context=_save_neighbors)


def draw_seed() -> Tensor:
    """From PyTorch's generator, so that torch.manual_seed repeats a run."""
    return torch.randint(2**62, (), device="cpu")
