"""Operators on point clouds. Points are float32 or float64, n x d or a batch of b x n x d."""

import math
from typing import Any, NamedTuple

import numpy as np

from weft._arrays import CSR, Array
from weft._call import Call, shape_of
from weft._library import NULL, Handle, checked, choice, count, fetch, ffi, lib

_METRICS = {"euclidean": lib.WEFT_SQUARED_EUCLIDEAN, "manhattan": lib.WEFT_MANHATTAN}
KEEPS = {
    "nearest": lib.WEFT_KEEP_NEAREST,
    "first": lib.WEFT_KEEP_FIRST,
    "spread": lib.WEFT_KEEP_SPREAD,
    "random": lib.WEFT_KEEP_RANDOM,
}
_ROOTS = {"fp32": lib.GxB_SQRT_FP32, "fp64": lib.GxB_SQRT_FP64}
_INFINITY = ffi.new("double *", np.inf)


class Neighbors(NamedTuple):
    """A row for each query, nearest first, padded with infinity and -1."""

    distances: Array
    indices: Array


def index_list(call: Call, given: Array, name: str, length: int) -> Handle:
    """One whole number for each cloud, on the host."""
    numbers = call.kind.to_numpy(given)
    if numbers.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {numbers.dtype}")
    if numbers.shape != (length,) or (numbers < 0).any():
        raise ValueError(f"{name} must be {length} numbers, none of them negative")
    return ffi.from_buffer("GrB_Index[]", numbers.astype(np.uint64))


def padded_as_csr(call: Call, distances: Array, indices: Array, points: int) -> CSR:
    """Rows of neighbours, less their padding."""
    distances, indices = call.kind.convert(distances), call.kind.convert(indices)
    if indices.ndim != 2 or distances.shape != indices.shape:
        raise ValueError("the neighbours' distances and indices must be matrices of one shape")
    found = indices != -1
    offsets = call.kind.module.concatenate([call.kind.convert([0]), found.sum(1).cumsum(0)])
    return CSR(offsets, indices[found], distances[found], (len(indices), points))


class Cloud:
    """Points that are lent for a call. `ends` cuts n x d points into clouds, where each ends."""

    def __init__(
        self, call: Call, points: Array, name: str, lengths: Array = None, ends: Array = None
    ) -> None:
        if call.kind.is_sparse(points):
            raise TypeError(f"{name} must be a dense array")
        points = call.kind.dense(points)
        shape = tuple(points.shape)
        self.rows = shape[:-1]
        self.batch = self.rows[:-1]
        if len(self.rows) not in (1, 2):
            raise ValueError(f"{name} must be n x d or b x n x d, not {shape}")
        if lengths is not None and not self.batch:
            raise ValueError(f"lengths belong to a batch, but {name} are n x d")
        self.operand = call.lend(points, (math.prod(self.rows), shape[-1]))
        self.struct = ffi.new("weft_cloud *", (self.operand.handle, 1))
        if self.batch:
            self.struct.count = self.batch[0]
            lengths = np.full(self.batch, self.rows[1]) if lengths is None else lengths
            self._lengths = self.struct.lengths = index_list(call, lengths, "lengths", *self.batch)
        elif ends is not None:
            self.struct.count = len(ends)
            listed = index_list(call, ends, "the offsets", len(ends))
            self._offsets = self.struct.offsets = ffi.new("GrB_Index[]", [0, *listed])


def sample(call: Call, cloud: Cloud, k: int, shape: tuple[int, ...], **options: Any) -> Array:
    """A row of indices for each cloud. The options are those of weft_sample_options."""
    indices = call.place()
    settings = ffi.new("weft_sample_options *", options)
    checked.weft_cloud_sample(indices, cloud.struct, count("k", k), settings)
    return call.take_dense(indices, shape)


def search(
    call: Call, function: Any, cloud: Cloud, queries: Cloud | None, bound: float, options: Handle
) -> Handle:
    """The fields of weft_neighbors, for these weft_search_options."""
    found = call.fields("weft_neighbors", lib.weft_neighbors_free)
    function(found, cloud.struct, queries.struct if queries else NULL, bound, options)
    return found


def take_padded(call: Call, found: Handle, queries: Cloud) -> Neighbors:
    shape = *queries.rows, fetch("GrB_Index", checked.GrB_Matrix_ncols, found.indices)
    return Neighbors(
        call.take_dense(ffi.addressof(found, "distances"), shape),
        call.take_dense(ffi.addressof(found, "indices"), shape),
    )


def sample_farthest_points(
    points: Array, k: int, *, lengths: Array = None, start: Array = None, seed: int | None = None
) -> Array:
    """The indices of k points, each the farthest from those before it, and -1 once none is left.

    The first is `start`, which a batch gives for each cloud; or one drawn by `seed`; or else 0.
    `lengths` says how many of each cloud's rows in a batch are points.
    """
    with Call(points) as call:
        cloud = Cloud(call, points, "the points", lengths)
        starts = NULL
        if start is not None:
            starts = index_list(
                call, call.kind.to_numpy(start).reshape(-1), "start", cloud.struct.count
            )
        options = {"random_start": seed is not None, "seed": count("seed", seed or 0)}
        return sample(
            call, cloud, k, (*cloud.batch, k), starts=starts, local_indices=True, **options
        )


def _neighbors(
    function: Any,
    arrays: tuple[Array, Array, Array, Array],
    bound: float,
    metric: str,
    sparse: bool,
    **options: Any,
) -> Any:
    points, queries, lengths, query_lengths = arrays
    settings = ffi.new("weft_search_options *", options)
    settings.metric = choice("metric", metric, _METRICS)
    settings.padded = settings.local_indices = not sparse
    settings.padding = _INFINITY
    with Call(points, queries) as call:
        cloud = Cloud(call, points, "the points", lengths)
        asking = None if queries is None else Cloud(call, queries, "the queries", query_lengths)
        found = search(call, function, cloud, asking, bound, settings)
        if metric == "euclidean":
            D = found.matrix if sparse else found.distances
            checked.GrB_Matrix_apply(D, NULL, NULL, _ROOTS[cloud.operand.type.name], D, NULL)
        if sparse:
            return call.take_sparse(ffi.addressof(found, "matrix"), points)
        return take_padded(call, found, asking or cloud)


def knn(
    points: Array,
    k: int,
    queries: Array = None,
    *,
    metric: str = "euclidean",
    exclude_self: bool = False,
    sparse: bool = False,
    lengths: Array = None,
    query_lengths: Array = None,
) -> Any:
    """The k nearest points to each query, or to each point: `Neighbors`, or with `sparse` a matrix
    of distances, queries x points. In a batch, a query searches its own cloud."""
    arrays = points, queries, lengths, query_lengths
    return _neighbors(
        checked.weft_cloud_knn, arrays, count("k", k), metric, sparse, exclude_self=exclude_self
    )


def ball_query(
    points: Array,
    queries: Array,
    radius: float,
    *,
    cap: int | None = None,
    keep: str = "nearest",
    seed: int = 0,
    metric: str = "euclidean",
    exclude_self: bool = False,
    sparse: bool = True,
    lengths: Array = None,
    query_lengths: Array = None,
) -> Any:
    """The points nearer than `radius` to each query: a sparse matrix of distances, queries x
    points, in which a distance of 0 is an entry; or without `sparse`, `Neighbors`.

    Queries of None are the points. Of more than `cap`, it keeps the "nearest", the "first" by
    index, some "spread" by distance, or some at "random".
    """
    if cap == 0:
        raise ValueError("cap is 0, but must be at least 1, or None for no limit")
    return _neighbors(
        checked.weft_cloud_ball_query,
        (points, queries, lengths, query_lengths),
        radius,
        metric,
        sparse,
        exclude_self=exclude_self,
        cap=count("cap", cap or 0),
        keep=choice("keep", keep, KEEPS),
        seed=count("seed", seed),
    )


def voxels(points: Array, size: float) -> tuple[Array, Array]:
    """The centroid of each cell floor(x / size) that holds a point, and a sparse matrix of each
    one's members, voxels x points."""
    with Call(points) as call:
        found = call.fields("weft_voxels", lib.weft_voxels_free)
        checked.weft_cloud_voxels(found, NULL, Cloud(call, points, "the points").struct, size)
        centroids = call.take_dense(ffi.addressof(found, "centroids"), shape_of(found.centroids))
        return centroids, call.take_sparse(ffi.addressof(found, "members"), points)


def normals(points: Array, neighbors: Array, *, viewpoint: Array = None) -> tuple[Array, Array]:
    """The unit normal at each row of `Neighbors`, or of a sparse matrix of them, and the share of
    their variance that lies along it. Normals face `viewpoint`, and are NaN where no plane fits."""
    is_padded = isinstance(neighbors, Neighbors)
    with Call(points, neighbors.indices if is_padded else neighbors) as call:
        cloud = call.dense(points, "the points")
        if is_padded:
            neighbors = padded_as_csr(call, neighbors.distances, neighbors.indices, cloud.shape[0])
        N = call.sparse(neighbors, "the neighbours")
        options = ffi.new("weft_normal_options *")
        if viewpoint is not None:
            coordinates = np.array(call.kind.to_numpy(viewpoint), np.float64)
            if coordinates.shape != cloud.shape[1:]:
                raise ValueError(f"the viewpoint must have {cloud.shape[1]} coordinates")
            options.viewpoint = ffi.from_buffer("double[]", coordinates)
        found, curvature = call.place(), call.place("GrB_Vector")
        checked.weft_cloud_normals(found, curvature, N.handle, cloud.handle, options)
        return call.take_dense(found, (N.shape[0], cloud.shape[1])), call.take_vector(curvature)


def dbscan(points: Array, eps: float, min_samples: int = 5) -> Array:
    """The labels of scikit-learn's DBSCAN, with -1 for noise."""
    with Call(points) as call:
        cloud, labels = Cloud(call, points, "the points"), call.place("GrB_Vector")
        least = count("min_samples", min_samples)
        checked.weft_cloud_dbscan(labels, NULL, NULL, cloud.struct, eps, least, NULL)
        return call.take_vector(labels).reshape(cloud.rows)


def cluster(
    points: Array, radius: float, *, min_size: int = 1, max_size: int | None = None
) -> Array:
    """Each point's cluster, from 0, where points nearer than `radius` are joined. Those in a
    cluster of the wrong size get -1."""
    sizes = count("min_size", min_size), count("max_size", max_size or 0)
    with Call(points) as call:
        cloud, labels = Cloud(call, points, "the points"), call.place("GrB_Vector")
        options = ffi.new("weft_cluster_options *", sizes)
        checked.weft_cloud_cluster(labels, NULL, cloud.struct, radius, options)
        return call.take_vector(labels).reshape(cloud.rows)
