"""Weft in PyTorch models: operators with gradients, which torch.compile accepts.

`weft.torch.pytorch3d` and `weft.torch.pointops` stand in for those libraries' operators. Their main
names are here too, where `ball_query` is PyTorch3D's.
"""

from weft._arrays import CSR
from weft.torch._features import group, interpolate, pool
from weft.torch._sparse import sddmm, spmm, to_csr
from weft.torch.pointops import farthest_point_sampling, grouping, interpolation, knn_query
from weft.torch.pytorch3d import ball_query, knn_gather, knn_points, sample_farthest_points

__all__ = [
    "CSR",
    "ball_query",
    "farthest_point_sampling",
    "group",
    "grouping",
    "interpolate",
    "interpolation",
    "knn_gather",
    "knn_points",
    "knn_query",
    "pool",
    "sample_farthest_points",
    "sddmm",
    "spmm",
    "to_csr",
]
