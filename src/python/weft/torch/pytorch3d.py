"""The operators of pytorch3d.ops that sample and search, with its signatures and its padding.

Clouds are b x n x d, of which the first lengths[c] rows are points. Distances are squared, and
gradients flow through them to both clouds.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from weft.torch._features import group
from weft.torch._points import draw_seed, neighbors, sample_farthest


class KNN(NamedTuple):
    dists: Tensor
    idx: Tensor
    knn: Tensor | None


def _check_batches(*clouds: Tensor) -> None:
    for cloud in clouds:
        if cloud.dim() != 3:
            raise ValueError(f"a batch of clouds is b x n x d, not {tuple(cloud.shape)}")


def masked_gather(points: Tensor, idx: Tensor) -> Tensor:
    """The points that `idx` names, which is b x k or b x m x k, with zeros for -1."""
    return group(points, idx[:, None])[:, 0] if idx.dim() == 2 else group(points, idx)


def knn_gather(x: Tensor, idx: Tensor, lengths: Tensor | None = None) -> Tensor:
    """The features of the neighbours from knn_points, with zeros where a cloud had too few."""
    if lengths is not None:
        ranks = torch.arange(idx.shape[2], device=idx.device)
        idx = torch.where(ranks < lengths.to(idx.device)[:, None, None], idx, -1)
    return group(x, idx)


def sample_farthest_points(
    points: Tensor,
    lengths: Tensor | None = None,
    K: int | list[int] | Tensor = 50,
    random_start_point: bool = False,
) -> tuple[Tensor, Tensor]:
    """K points of each cloud, and their indices, padded with zeros and -1."""
    _check_batches(points)
    counts = None
    if isinstance(K, (list, tuple, Tensor)):
        counts = torch.as_tensor(K)
        K = int(K.max()) if isinstance(K, Tensor) else max(K)
    seed = draw_seed() if random_start_point else None
    idx = sample_farthest(points.detach(), lengths, K, counts, seed)
    return masked_gather(points, idx), idx


def knn_points(
    p1: Tensor,
    p2: Tensor,
    lengths1: Tensor | None = None,
    lengths2: Tensor | None = None,
    norm: int = 2,
    K: int = 1,
    version: int = -1,
    return_nn: bool = False,
    return_sorted: bool = True,
) -> KNN:
    """The K nearest in p2 to each point of p1, nearest first. All three are padded with zeros."""
    _check_batches(p1, p2)
    if norm not in (1, 2):
        raise ValueError(f"norm is {norm}, but must be 1 or 2")
    dists, found = neighbors(p1, p2, lengths1, lengths2, K, norm == 1)
    idx = found.clamp(min=0)
    return KNN(dists, idx, knn_gather(p2, idx, lengths2) if return_nn else None)


def ball_query(
    p1: Tensor,
    p2: Tensor,
    lengths1: Tensor | None = None,
    lengths2: Tensor | None = None,
    K: int = 500,
    radius: float = 0.2,
    return_nn: bool = True,
    skip_points_outside_cube: bool = False,
) -> KNN:
    """The first K of p2, by index, within the radius of each point of p1. `idx` is padded with -1,
    and the others with zeros."""
    _check_batches(p1, p2)
    dists, idx = neighbors(p1, p2, lengths1, lengths2, K, radius=radius, keep="first")
    return KNN(dists, idx, group(p2, idx) if return_nn else None)
