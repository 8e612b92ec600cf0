"""Times each function of the package beside the library that it replaces."""

import argparse
import fnmatch
import importlib.util
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import scipy.sparse
import torch
from scipy.sparse import csgraph
from scipy.spatial import KDTree
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs

import weft
import weft.torch as wt
from _weft_entry_points import NATIVE

Work = Callable[[], object]
Row = tuple[str, Work, str, Work | None]  # its name, Weft's work, the peer, and the peer's work


def generate(scale: int) -> Any:
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        command = [f"{NATIVE}/bin/weft", "convert", f"kron:{scale}", "-o", file.name]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return scipy.sparse.csr_array(scipy.sparse.load_npz(file.name), dtype=np.float32)


def as_tensor(A: Any, device: str, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    pattern = (torch.as_tensor(array).long() for array in (A.indptr, A.indices))
    return torch.sparse_csr_tensor(*pattern, A.data, A.shape, dtype=dtype, device=device)


def tiny_rows(_scale: int, device: str) -> Iterator[Row]:
    """Whole calls on a few entries, which bounds what Python adds to C's time."""
    A, X = scipy.sparse.csr_array(np.eye(8, dtype="f4")), np.random.rand(8, 3).astype("f4")
    T, Y = as_tensor(A, device), torch.as_tensor(X, device=device)
    yield "mxm, dense", lambda: weft.mxm(A, X), "SciPy", lambda: A @ X
    yield "mxm, sparse", lambda: weft.mxm(A, A), "SciPy", lambda: A @ A
    yield "bfs", lambda: weft.bfs(A, 0), "SciPy", lambda: csgraph.breadth_first_order(A, 0)
    yield "knn", lambda: weft.knn(X, 2), "SciPy", lambda: KDTree(X).query(X, 2)
    yield "mxm of tensors", lambda: weft.mxm(T, Y), "PyTorch", lambda: T @ Y
    yield "spmm", lambda: wt.spmm(T, Y), "PyTorch", lambda: T @ Y


def scipy_rows(scale: int, _device: str) -> Iterator[Row]:
    A, small = generate(scale), generate(scale - 6)
    X, hub = np.random.rand(A.shape[0], 32).astype("f4"), int(np.diff(A.indptr).argmax())
    x = X[:, 0].copy()
    yield "mxm, vector", lambda: weft.mxm(A, x), "SciPy", lambda: A @ x
    yield "mxm, 32 columns", lambda: weft.mxm(A, X), "SciPy", lambda: A @ X
    yield "mxm, square at scale - 6", lambda: weft.mxm(small, small), "SciPy", lambda: small @ small
    yield "bfs", lambda: weft.bfs(A, hub), "SciPy", lambda: csgraph.breadth_first_order(A, hub)
    paths = weft.shortest_paths
    yield "shortest_paths", lambda: paths(A, hub), "SciPy", lambda: csgraph.dijkstra(A, indices=hub)
    for find, how in (weft.components, "weak"), (weft.strong_components, "strong"):
        yield (
            find.__name__,
            partial(find, A),
            "SciPy",
            partial(csgraph.connected_components, A, connection=how),
        )


def networkx_rows(scale: int, _device: str) -> Iterator[Row]:
    """At scale - 7, and without the conversion of either side's graph, unless the row says so."""
    A = generate(scale - 7)
    G, labels = nx.from_scipy_sparse_array(A), weft.leiden(A)
    groups = [set(np.flatnonzero(labels == label).tolist()) for label in range(labels.max() + 1)]
    giant = max(nx.connected_components(G), key=len)
    pairs: dict[Any, Work] = {
        weft.pagerank: lambda: nx.pagerank(G, tol=1e-9 / len(G)),
        weft.eigenvector_centrality: lambda: nx.eigenvector_centrality_numpy(G.subgraph(giant)),
        weft.hits: lambda: nx.hits(G),
        weft.minimum_spanning_forest: lambda: nx.minimum_spanning_tree(G),
        weft.triangles: lambda: nx.triangles(G),
        weft.count_triangles: lambda: sum(nx.triangles(G).values()),
        weft.clustering: lambda: nx.clustering(G),
        weft.core_numbers: lambda: nx.core_number(G),
        weft.jaccard: lambda: list(nx.jaccard_coefficient(G, G.edges)),
        weft.label_propagation: lambda: nx.community.label_propagation_communities(G),
        weft.leiden: lambda: nx.community.louvain_communities(G),
    }
    for function, peer in pairs.items():
        yield function.__name__, partial(function, A), "NetworkX", peer
    yield "k_truss", lambda: weft.k_truss(A, 4), "NetworkX", lambda: nx.k_truss(G, 4)
    yield (
        "betweenness",
        lambda: weft.betweenness(A, samples=32),
        "NetworkX",
        lambda: nx.betweenness_centrality(G, 32),
    )
    yield (
        "modularity",
        lambda: weft.modularity(A, labels),
        "NetworkX",
        lambda: nx.community.modularity(G, groups),
    )
    yield (
        "katz_centrality",
        lambda: weft.katz_centrality(A, alpha=1e-3),
        "NetworkX",
        lambda: nx.katz_centrality(G, 1e-3),
    )
    yield (
        "shortest_path",
        lambda: weft.shortest_path(A, min(giant), max(giant)),
        "NetworkX",
        lambda: nx.dijkstra_path(G, min(giant), max(giant)),
    )
    small = generate(scale - 11)
    H = nx.from_scipy_sparse_array(small)
    all_pairs: dict[Any, Any] = {
        weft.closeness: nx.closeness_centrality,
        weft.harmonic_centrality: nx.harmonic_centrality,
        weft.edge_betweenness: nx.edge_betweenness_centrality,
    }
    for function, peer in all_pairs.items():
        yield (
            f"{function.__name__} at scale - 11",
            partial(function, small),
            "NetworkX",
            partial(peer, H),
        )
    G.__networkx_cache__ = None
    for name in ("pagerank", "triangles"):
        run = partial(getattr(nx, name), G)
        yield f"nx.{name}, converting", partial(run, backend="weft"), "NetworkX", run


def point_rows(scale: int, _device: str) -> Iterator[Row]:
    P = np.random.rand(2**scale // 4, 3).astype("f4")
    radius = (4 / len(P)) ** (1 / 3)
    table = make_blobs(len(P) // 8, 50, centers=10)[0].astype("f4")

    def sample_plainly() -> None:
        nearest = np.full(len(P), np.inf, "f4")
        for _ in range(256):
            np.minimum(nearest, np.square(P - P[nearest.argmax()]).sum(1), out=nearest)

    def fit_plainly() -> None:
        importlib.import_module("umap").UMAP().fit(table)

    yield (
        "sample_farthest_points",
        lambda: weft.sample_farthest_points(P, 256),
        "NumPy",
        sample_plainly,
    )
    yield "knn", lambda: weft.knn(P, 16), "SciPy", lambda: KDTree(P).query(P, 16, workers=-1)
    yield (
        "ball_query",
        lambda: weft.ball_query(P, P, radius),
        "SciPy",
        lambda: KDTree(P).query_ball_point(P, radius, workers=-1),
    )
    yield (
        "dbscan",
        lambda: weft.dbscan(P, radius),
        "scikit-learn",
        lambda: DBSCAN(radius, n_jobs=-1).fit(P),
    )
    yield (
        "cluster",
        lambda: weft.cluster(P, radius),
        "scikit-learn",
        lambda: DBSCAN(radius, min_samples=1, n_jobs=-1).fit(P),
    )
    yield (
        "voxels",
        lambda: weft.voxels(P, radius),
        "NumPy",
        lambda: np.unique(P // radius, axis=0, return_inverse=True),
    )
    near = weft.knn(P, 16, sparse=True)
    patches = near.indices.reshape(-1, 16)

    def fit_planes() -> None:
        gaps = P[patches] - P[patches].mean(1, keepdims=True)
        np.linalg.eigh(gaps.transpose(0, 2, 1) @ gaps)

    yield "normals", lambda: weft.normals(P, near), "NumPy", fit_planes
    has_peer = importlib.util.find_spec("umap")
    yield "UMAP", lambda: weft.UMAP().fit(table), "umap-learn", fit_plainly if has_peer else None


def spmm_rows(scale: int, device: str) -> Iterator[Row]:
    graph = generate(scale)

    def row(
        name: str, A: Any, T: torch.Tensor, width: int, trains: bool, reduce: str = "sum"
    ) -> Row:
        X = torch.rand(T.shape[0], width, dtype=T.dtype, device=device, requires_grad=trains)

        def step(product: Work) -> Work:
            return (lambda: torch.autograd.grad(product(), X, X)) if trains else product

        peer = partial(torch.sparse.mm, T, X, *([] if reduce == "sum" else [reduce]))
        has_peer = reduce == "sum" or device == "cpu"
        return (
            name,
            step(partial(wt.spmm, A, X, reduce)),
            "PyTorch",
            step(peer) if has_peer else None,
        )

    for dtype in [torch.float32] + [torch.float16] * (device == "cuda"):
        T = as_tensor(graph, device, dtype)
        for form, A in ("tensor", T), ("Matrix", weft.Matrix(T)):
            for width in (32, 128):
                name = f"{str(dtype).removeprefix('torch.')} x {width}, {form}"
                yield row(name, A, T, width, False)
                yield row(f"{name}, and backward", A, T, width, True)
    T = as_tensor(graph, device)
    for reduce in ("mean", "amax"):
        yield row(f"{reduce} x 32, and backward", T, T, 32, True, reduce)
    X = torch.rand(T.shape[0], 32, device=device)
    yield (
        "sddmm x 32",
        lambda: wt.sddmm(T, X, X),
        "PyTorch",
        lambda: torch.sparse.sampled_addmm(T, X, X.T, beta=0),
    )


def sddmm_rows(_scale: int, device: str) -> Iterator[Row]:
    """800,000 entries at random, by 64 columns."""
    for n in (10_000, 50_000, 200_000):
        entries = np.ones(800_000), np.random.default_rng(0).integers(0, n, (2, 800_000))
        T = as_tensor(scipy.sparse.csr_array((entries[0], tuple(entries[1])), (n, n)), device)
        X, Y = torch.rand(2, n, 64, device=device)
        peer = partial(torch.sparse.sampled_addmm, T, X, Y.T, beta=0)
        yield f"{n} rows", partial(wt.sddmm, T, X, Y), "PyTorch", peer


def torch_point_rows(scale: int, device: str) -> Iterator[Row]:
    """Eight clouds, beside what a model without PyTorch3D writes."""
    clouds = torch.rand(8, 2**scale // 64, 3, device=device)
    features = torch.rand(*clouds.shape[:2], 64, device=device)
    centres, each = clouds[:, ::16].contiguous(), torch.arange(8, device=device)
    dists, idx, _ = wt.knn_points(centres, clouds, K=32)

    def sample_plainly() -> None:
        nearest = torch.full(clouds.shape[:2], torch.inf, device=device)
        for _ in range(centres.shape[1]):
            last = clouds[each, nearest.argmax(1)]
            nearest = nearest.minimum((clouds - last[:, None]).square().sum(2))

    def group() -> torch.Tensor:
        return features[each[:, None, None], idx]

    def first_in_ball() -> object:
        order = torch.arange(clouds.shape[1], device=device)
        return order.where(torch.cdist(centres, clouds) < 0.1, len(order)).topk(32, largest=False)

    weights = (1 / (dists + 1e-8))[..., None]
    yield (
        "sample_farthest_points",
        lambda: wt.sample_farthest_points(clouds, K=centres.shape[1]),
        "PyTorch",
        sample_plainly,
    )
    yield (
        "knn_points",
        lambda: wt.knn_points(centres, clouds, K=32),
        "PyTorch",
        lambda: torch.cdist(centres, clouds).topk(32, largest=False),
    )
    yield (
        "ball_query",
        lambda: wt.ball_query(centres, clouds, None, None, 32, 0.1, False),
        "PyTorch",
        first_in_ball,
    )
    yield "group", lambda: wt.group(features, idx), "PyTorch", group
    yield "pool", lambda: wt.pool(features, idx), "PyTorch", lambda: group().max(2)
    yield (
        "interpolate",
        lambda: wt.interpolate(features, idx, dists),
        "PyTorch",
        lambda: (group() * weights).sum(2) / weights.sum(2),
    )


GROUPS = {
    "tiny": tiny_rows,
    "scipy": scipy_rows,
    "networkx": networkx_rows,
    "points": point_rows,
    "spmm": spmm_rows,
    "sddmm": sddmm_rows,
    "torch-points": torch_point_rows,
}


def best_time(work: Work, seconds: float, device: str) -> float:
    """In ms, of the runs that fit in the time, and at least two."""
    times: list[float] = []
    while len(times) < 2 or sum(times[1:]) < seconds:
        started = time.perf_counter()
        work()
        if device == "cuda":
            torch.cuda.synchronize()
        times.append(time.perf_counter() - started)
    return 1000 * min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=list(GROUPS), help=", ".join(GROUPS))
    parser.add_argument("--scale", type=int, default=20, help="of the graph kron:SCALE")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="of tensors")
    parser.add_argument("--seconds", type=float, default=0.5, help="to spend on each timing")
    parser.add_argument("--rows", default="*", help="a pattern that rows' names must match")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "Sparse")
    print(f"{'':56}{'Weft, ms':>10}{'peer, ms':>11}{'ratio':>8}")
    for group in options.groups:
        for name, ours, peer, theirs in GROUPS[group](options.scale, options.device):
            if not fnmatch.fnmatch(name, options.rows):
                continue
            ms = best_time(ours, options.seconds, options.device)
            line = f"{group + ': ' + name:56}{ms:10.3f}"
            if theirs:
                peer_ms = best_time(theirs, options.seconds, options.device)
                line += f"{peer_ms:11.3f}{peer_ms / ms:8.2f}  {peer}"
            print(line, flush=True)


if __name__ == "__main__":
    main()
