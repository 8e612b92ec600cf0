"""The operators of Pointcept's pointops that sample, search, group and interpolate.

A batch is n x 3, and `offset` says where each of its clouds ends. Indices are int32 rows of the
batch, padded with -1. Distances are not squared, are padded with 1e5, and have no gradient.
"""

import torch
from torch import Tensor

from weft.torch._features import group, interpolate
from weft.torch._points import draw_seed, neighbors, sample_packed
from weft.torch._sparse import widened

_PADDING = 1e5
_COINCIDENT = 1e-5  # a point at this squared distance is in every ball, even one with a hole


def _search(
    nsample: int,
    xyz: Tensor,
    offset: Tensor,
    new_xyz: Tensor | None,
    new_offset: Tensor | None,
    **ball: object,
) -> tuple[Tensor, Tensor]:
    if new_xyz is None or new_offset is None:
        new_xyz, new_offset = xyz, offset
    queries, points = widened(new_xyz.detach()), widened(xyz.detach())
    squares, idx = neighbors(queries, points, new_offset, offset, nsample, **ball)
    return idx.int(), torch.where(idx >= 0, squares.sqrt(), _PADDING)


def farthest_point_sampling(xyz: Tensor, offset: Tensor, new_offset: Tensor) -> Tensor:
    """The rows of the samples, whose clouds end at `new_offset`."""
    return sample_packed(xyz.detach(), offset, new_offset).int()


def knn_query(
    nsample: int,
    xyz: Tensor,
    offset: Tensor,
    new_xyz: Tensor | None = None,
    new_offset: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """The indices and distances of each query's nearest points."""
    return _search(nsample, xyz, offset, new_xyz, new_offset)


def ball_query(
    nsample: int,
    max_radius: float,
    min_radius: float,
    xyz: Tensor,
    offset: Tensor,
    new_xyz: Tensor | None = None,
    new_offset: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """Of the points between the two radii, `nsample` that are spread evenly by distance."""
    ball = {"radius": max_radius, "min_radius": min_radius, "tolerance": _COINCIDENT}
    return _search(nsample, xyz, offset, new_xyz, new_offset, keep="spread", **ball)


def random_ball_query(
    nsample: int,
    max_radius: float,
    min_radius: float,
    xyz: Tensor,
    offset: Tensor,
    new_xyz: Tensor | None = None,
    new_offset: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """The same, drawn at random."""
    ball = {"radius": max_radius, "min_radius": min_radius, "tolerance": _COINCIDENT}
    return _search(
        nsample, xyz, offset, new_xyz, new_offset, keep="random", seed=draw_seed(), **ball
    )


def grouping(
    idx: Tensor, feat: Tensor, xyz: Tensor, new_xyz: Tensor | None = None, with_xyz: bool = False
) -> Tensor:
    """The neighbours' features; and before them, `with_xyz`, their positions from the query's."""
    grouped = group(feat, idx)
    if not with_xyz:
        return grouped
    gaps = group(xyz, idx) - (xyz if new_xyz is None else new_xyz)[:, None]
    return torch.cat([torch.where(idx[..., None] >= 0, gaps, 0), grouped], -1)


def interpolation(
    xyz: Tensor, new_xyz: Tensor, feat: Tensor, offset: Tensor, new_offset: Tensor, k: int = 3
) -> Tensor:
    """The features at `new_xyz`, from those of the k nearest, weighted by inverse distance."""
    return interpolate(feat, *knn_query(k, xyz, offset, new_xyz, new_offset))


def knn_query_and_group(
    feat: Tensor,
    xyz: Tensor,
    offset: Tensor | None = None,
    new_xyz: Tensor | None = None,
    new_offset: Tensor | None = None,
    idx: Tensor | None = None,
    nsample: int | None = None,
    with_xyz: bool = False,
) -> tuple[Tensor, Tensor]:
    if idx is None:
        if nsample is None or offset is None:
            raise ValueError("without idx, give nsample and offset")
        idx, _ = knn_query(nsample, xyz, offset, new_xyz, new_offset)
    return grouping(idx, feat, xyz, new_xyz, with_xyz), idx


def ball_query_and_group(
    feat: Tensor,
    xyz: Tensor,
    offset: Tensor | None = None,
    new_xyz: Tensor | None = None,
    new_offset: Tensor | None = None,
    idx: Tensor | None = None,
    max_radio: float | None = None,  # so spelt by Pointcept
    min_radio: float = 0,
    nsample: int | None = None,
    with_xyz: bool = False,
) -> tuple[Tensor, Tensor]:
    if idx is None:
        if nsample is None or offset is None or max_radio is None:
            raise ValueError("without idx, give nsample, offset and max_radio")
        idx, _ = ball_query(nsample, max_radio, min_radio, xyz, offset, new_xyz, new_offset)
    return grouping(idx, feat, xyz, new_xyz, with_xyz), idx


def offset2batch(offset: Tensor) -> Tensor:
    """Each point's cloud."""
    return torch.repeat_interleave(offset.long().diff(prepend=offset.new_zeros(1)))


def batch2offset(batch: Tensor) -> Tensor:
    return batch.bincount().cumsum(0).int()
