"""What only a real GPU can show."""

import contextlib
import importlib
import json

import numpy as np
import pytest
import scipy.sparse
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
        "route": lambda: weft.shortest_path(A, 1, 2),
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
@pytest.mark.parametrize("init", ["spectral", "pca"])
@pytest.mark.parametrize("sparse", [False, True])
def test_umap_copies_nothing_to_the_host(kind, init, sparse, rng, tmp_path):
    """Each table has two groups, whose Gram matrices take 3,072 bytes."""
    n = 4000
    groups = np.arange(n) % 2
    if sparse:
        halves = [random_sparse(rng, n // 2, 400, 0.05) for _ in range(2)]
        X = scipy.sparse.block_diag(halves, "csr")
    else:
        X = rng.random((n, 100)) + 9 * groups[:, None]
    X, fresh, y = kind(X), kind(X[:2000]), kind(groups)
    umap = weft.UMAP(n_neighbors=30, n_epochs=5, init=init, metric="cosine" if sparse else "l2")
    assert largest_download(lambda: umap.fit(X, y).transform(fresh), tmp_path) < n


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


def test_cupy_results_are_whole_matrices_of_the_family_given(rng):
    sparse = pytest.importorskip("cupyx.scipy.sparse")
    A = random_sparse(rng, 30, 30)
    for make in {sparse.csr_matrix, getattr(sparse, "csr_array", sparse.csr_matrix)}:
        square = weft.mxm(make(A), make(A))
        assert type(square) is make and square.has_canonical_format
        np.testing.assert_array_equal((square @ make(A)).get().toarray(), (A @ A @ A).toarray())


@pytest.mark.skipif("cuda" in DEVICES and torch.cuda.mem_get_info()[0] < 6e10, reason="of memory")
def test_a_result_past_32_bits_is_refused_or_has_wide_offsets():
    cupy, sparse = map(pytest.importorskip, ["cupy", "cupyx.scipy.sparse"])
    n = 46341
    column, row = (sparse.csr_matrix(cupy.ones(shape, "f4")) for shape in [(n, 1), (1, n)])
    with pytest.raises(ValueError, match="32-bit"):
        weft.mxm(column, row)
    bare = weft.CSR(column.indptr, column.indices, column.data, column.shape)
    assert int(weft.mxm(bare, row).offsets[-1]) == n * n


def test_devices_do_not_mix():
    with pytest.raises(TypeError, match="one device"):
        wt.spmm(torch.eye(3).to_sparse_csr(), torch.ones(3, 2, device="cuda"))
