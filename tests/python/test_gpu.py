"""What only a real GPU can show."""

import contextlib
import importlib
import json

import numpy as np
import pytest
import torch
from support import DEVICES, KINDS, random_sparse

import weft
import weft.torch as wt

pytestmark = pytest.mark.skipif("cuda" not in DEVICES, reason="it needs a GPU")


def largest_download(work, tmp_path):
    """In bytes, by any library in the process."""
    work()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        work()
        torch.ones(1, device="cuda").item()  # shows that downloads are seen
        torch.cuda.synchronize()
    profile.export_chrome_trace(str(tmp_path / "trace.json"))
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    return max(event["args"]["bytes"] for event in events if "DtoH" in event.get("name", ""))


@pytest.mark.parametrize("kind", [k for k in KINDS if k.on_gpu], ids=lambda kind: kind.name)
def test_no_array_is_copied_to_the_host(kind, rng, tmp_path):
    n = 3000
    A, X = kind(random_sparse(rng, n, n, 0.002)), kind(rng.random((n, 3)))
    works = {
        "mxm": lambda: (weft.mxm(A, X), weft.mxm(A, A, "min.plus", A)),
        "paths": lambda: (weft.bfs(A, 1), weft.shortest_paths(A, 1)),
        "pagerank": lambda: weft.pagerank(A),
        "groups": lambda: (weft.components(A), weft.triangles(A)),
        "leiden": lambda: weft.leiden(A),
        "clouds": lambda: (weft.sample_farthest_points(X, 99), weft.knn(X, 4), weft.dbscan(X, 0.1)),
        "balls": lambda: weft.ball_query(X, X, 0.1),
    }
    if isinstance(X, torch.Tensor):
        Y = X.clone().requires_grad_()
        near = weft.knn(X, 4).indices
        works["spmm"] = lambda: wt.spmm(wt.sddmm(A, Y, Y), wt.spmm(A, Y, "max")).sum().backward()
        works["pool"] = lambda: (wt.pool(Y, near) + wt.pool(Y, near, "mean")).sum().backward()
    downloads = {name: largest_download(work, tmp_path) for name, work in works.items()}
    assert max(downloads.values()) < n, downloads


@pytest.mark.parametrize("kind", [k for k in KINDS if k.on_gpu], ids=lambda kind: kind.name)
def test_umap_leaves_its_table_and_its_graph_on_the_gpu(kind, rng, tmp_path):
    """The host places the start, from a block of eight vectors. The table has two components."""
    n = 3000
    X = kind(rng.random((n, 100)) + 9 * (np.arange(n) % 2)[:, None])
    umap = weft.UMAP(n_neighbors=30, n_epochs=5)
    assert largest_download(lambda: umap.fit_transform(X), tmp_path) <= n * 8 * 8


@pytest.mark.parametrize("kind", [k for k in KINDS if k.on_gpu], ids=lambda kind: kind.name)
def test_calls_follow_the_callers_stream(kind, rng):
    """The input is written only after a long delay, which no other stream would wait for."""
    A, X = random_sparse(rng, 500, 500), kind(np.zeros((500, 8)))
    held, stream = weft.Matrix(kind(A)), torch.cuda.Stream()
    chosen = contextlib.nullcontext()
    if kind.name == "cupy":
        chosen = importlib.import_module("cupy").cuda.ExternalStream(stream.cuda_stream)
    torch.cuda.synchronize()
    with torch.cuda.stream(stream), chosen:
        for value in (1, 2, 3):
            torch.cuda._sleep(10**8)
            X += 1
            product = weft.mxm(held, X) + 0
            np.testing.assert_array_equal(kind.back(product)[:, 0], value * A.sum(1))


def test_a_result_outlives_its_cupy_stream():
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True) as stream:
        product = weft.mxm(cupy.ones((9, 9)), cupy.ones(9))
        stream.synchronize()
    del stream
    assert product.sum() == 81
    del product
    assert weft.mxm(cupy.ones((9, 9)), cupy.ones(9)).sum() == 81


def test_devices_do_not_mix():
    with pytest.raises(TypeError, match="one device"):
        wt.spmm(torch.eye(3).to_sparse_csr(), torch.ones(3, 2, device="cuda"))
