"""weft.torch's products and features, beside plain PyTorch."""

import copy
from functools import partial

import pytest
import torch
from support import DEVICES, Torch, random_sparse, run_script
from torch.autograd import forward_ad, gradcheck, gradgradcheck
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing import assert_close

import weft
import weft.torch as wt

pytestmark = pytest.mark.parametrize("device", DEVICES)
REDUCTIONS = ["sum", "mean", "max", "min"]


def learned(device, *shape):
    return torch.randn(*shape, dtype=torch.float64, device=device, requires_grad=True)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(params=["sorted", "unsorted"])
def A(request, rng, device):
    A = wt.to_csr(Torch(device)(random_sparse(rng, 7, 5, 0.5)))
    if request.param == "unsorted":
        A = A._replace(indices=4 - A.indices)
    return A._replace(values=learned(device, len(A.values)))


def rows_of(A):
    return torch.repeat_interleave(A.offsets.diff())


def plain_spmm(A, X, reduce):
    terms = A.values[:, None] * X[A.indices]
    rows = rows_of(A)[:, None].expand_as(terms)
    reduce = {"max": "amax", "min": "amin"}.get(reduce, reduce)
    return X.new_zeros(A.shape[0], X.shape[1]).scatter_reduce(
        0, rows, terms, reduce, include_self=False
    )


@pytest.mark.parametrize("reduce", REDUCTIONS)
def test_spmm(A, device, reduce):
    X = learned(device, 5, 3)
    assert_close(wt.spmm(A, X, reduce), plain_spmm(A, X, reduce))
    assert_close(wt.spmm(A, X[:, 0], reduce), plain_spmm(A, X, reduce)[:, 0])

    def product(values, X):
        return wt.spmm(A._replace(values=values), X, reduce).relu_()

    assert gradcheck(product, (A.values, X), nondet_tol=1e-12)
    assert gradgradcheck(product, (A.values, X), nondet_tol=1e-12, fast_mode=True)


def test_a_constant_matrix(A, device):
    X = learned(device, 5, 3)
    assert gradcheck(lambda X: wt.spmm(weft.Matrix(A), X), X, nondet_tol=1e-12)
    compiled = torch.compile(wt.spmm, fullgraph=True, backend="aot_eager")
    for scale in (1, 2, 3):
        held = weft.Matrix(A._replace(values=scale * A.values))
        products = compiled(held, X), scale * plain_spmm(A, X, "sum")
        assert_close(*products)
        assert_close(*(torch.autograd.grad(product.sum(), X) for product in products))
    assert_close(wt.spmm(held, X, "max"), 3 * plain_spmm(A, X, "max"))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_floats_of_16_bits_sum_in_32(device, dtype):
    """In 16 bits, a sum of ones would stall at 2,048 or 256."""
    dense = torch.tensor([[0.0], [1.0]], device=device).expand(2, 4096)
    A = wt.to_csr(dense.to_sparse_csr())
    values = A.values.to(dtype).requires_grad_()
    A, X = A._replace(values=values), values.new_ones(4096, 8).requires_grad_()
    for reduce, expected in [("sum", 4096), ("mean", 1), ("max", 1)]:
        assert_close(wt.spmm(A, X, reduce), X.new_tensor([[0] * 8, [expected] * 8]))
    wt.spmm(A, X).sum().backward()
    assert_close((values.grad, X.grad), (torch.full_like(values, 8), torch.ones_like(X)))
    with torch.autocast(device, dtype):
        assert_close(wt.spmm(dense.to_sparse_csr(), X), weft.mxm(A, X.detach()))


def test_sddmm(A, device):
    X, Y = learned(device, 7, 3), learned(device, 5, 3)
    assert_close(wt.sddmm(A, X, Y).values, (X[rows_of(A)] * Y[A.indices]).sum(1))
    assert gradcheck(lambda X, Y: wt.sddmm(A, X, Y).values, (X, Y), nondet_tol=1e-12)
    assert not wt.sddmm(A, X[:, :0], Y[:, :0]).values.any()


@pytest.mark.parametrize("layout", [torch.sparse_coo, torch.sparse_csr, torch.sparse_csc])
def test_gradients_flow_through_sparse_tensors(rng, device, layout):
    dense = Torch(device)(random_sparse(rng, 7, 5, 0.5).toarray())
    A, X, Y = (
        dense.to_sparse(layout=layout).requires_grad_(),
        learned(device, 7, 3),
        learned(device, 5, 3),
    )
    of_A, of_Y = torch.autograd.grad(wt.spmm(A, Y), (A, Y), X)
    assert_close((of_A.to_dense(), of_Y), (X @ Y.T * (dense != 0), dense.T @ X))
    other = torch.eye(7, 5, dtype=X.dtype, device=device)
    for use, plain_use in [
        (lambda S: wt.spmm(S, Y), lambda S: S @ Y),
        (lambda S: S.to_dense() ** 2, lambda S: S**2),
        (lambda S: (S.to_sparse_coo() * other.to_sparse()).to_dense(), lambda S: S * other),
    ]:
        results = use(wt.sddmm(A, X, Y)), plain_use(X @ Y.T * (dense != 0))
        assert_close(*(torch.autograd.grad(result.sum(), (X, Y)) for result in results))


@pytest.mark.parametrize("layout", [torch.sparse_coo, torch.sparse_csr])
def test_no_gradient_is_ever_dense(device, layout):
    n = 2**20
    diagonal = torch.arange(n, device=device).expand(2, n)
    A = torch.sparse_coo_tensor(diagonal, torch.ones(n).to(device), check_invariants=False)
    X = torch.ones(n, 1, device=device, requires_grad=True)
    wt.spmm(wt.sddmm(A.to_sparse(layout=layout), X, X), X).sum().backward()
    assert (X.grad == 3).all()


@pytest.mark.parametrize("reduce", REDUCTIONS)
def test_a_matrix_with_no_entries(device, reduce):
    X = learned(device, 3, 2)
    product = wt.spmm(X.new_zeros(4, 3).to_sparse_csr().requires_grad_(), X, reduce)
    product.sum().backward()
    assert product.shape == (4, 2) and not product.any() and not X.grad.any()


@pytest.fixture
def neighbors(device):
    """Of two clouds of six points, with padding, a repeat and an empty row."""
    return torch.tensor([[[4, 0, -1], [2, 2, 5]], [[-1, -1, -1], [5, 1, 0]]], device=device)


def test_group_pool_and_interpolate(device, neighbors):
    features, distances = learned(device, 2, 6, 4), learned(device, 2, 2, 3)
    present = (neighbors >= 0)[..., None]
    grouped = torch.stack([features[c][neighbors[c]] for c in range(2)]) * present
    weights = present / (distances.abs()[..., None] + 1e-8)
    expected = {
        "sum": grouped.sum(2),
        "mean": grouped.sum(2) / present.sum(2),
        "max": grouped.masked_fill(~present, -torch.inf).amax(2),
        "min": grouped.masked_fill(~present, torch.inf).amin(2),
    }
    assert_close(wt.group(features, neighbors), grouped)
    assert gradcheck(wt.group, (features, neighbors), nondet_tol=1e-12)
    for reduce, pooled in expected.items():
        assert_close(wt.pool(features, neighbors, reduce), pooled.nan_to_num(0, 0, 0))
        assert gradcheck(wt.pool, (features, neighbors, reduce), nondet_tol=1e-12)
    interpolated = ((grouped * weights).sum(2) / weights.sum(2)).nan_to_num()
    assert_close(wt.interpolate(features, neighbors, distances.abs()), interpolated)
    assert gradcheck(
        lambda f, d: wt.interpolate(f, neighbors, d.abs(), 2),
        (features, distances),
        nondet_tol=1e-12,
    )


def test_interpolate_survives_extreme_distances_and_padding(device):
    features = torch.tensor([[1.0], [3.0]], device=device, requires_grad=True)
    neighbors = torch.tensor([[0, 1], [0, 1], [1, -1], [-1, -1]], device=device)
    lengths = [[0, 1e-3], [2, torch.inf], [1e30, torch.nan], [-1, 0]]
    distances = torch.tensor(lengths, device=device, requires_grad=True)
    result = wt.interpolate(features, neighbors, distances, power=8)
    assert result.flatten().tolist() == [1, 1, 3, 0]
    result.sum().backward()
    assert features.grad.flatten().tolist() == [2, 1]
    assert distances.grad.isfinite().all()


def test_every_operator_passes_opcheck(rng, device, neighbors):
    A = wt.to_csr(Torch(device)(random_sparse(rng, 7, 5, 0.5)))
    pattern, values, rows = A[:2], learned(device, len(A.values)), neighbors[0]
    X, Y, clouds = learned(device, 7, 3), learned(device, 5, 3), learned(device, 2, 6, 3)
    ends = torch.tensor([3, 7], device=device)
    held = weft.Matrix(A)
    cases = {
        "spmm_held": (held.key, 7, Y, False),
        "spmm": (*pattern, values, 5, Y, False),
        "sddmm": (*pattern, X, Y),
        "spmm_extreme": (*pattern, values, Y, True),
        "gather": (X, rows, 1),
        "weighted_sum": (X, rows, 1, learned(device, 2, 3)),
        "pool_extreme": (X, rows, 1, False),
        "sample_farthest": (clouds.detach(), None, 3, None, None),
        "sample_packed": (X.detach(), ends, ends - 1),
        "neighbors": (learned(device, 2, 4, 3), clouds, None, None, 2),
    }
    registered = [name for name in torch._C._dispatch_get_all_op_names() if "weft::" in name]
    assert sorted(registered) == sorted(f"weft::{name}" for name in cases)
    for name, arguments in cases.items():
        torch.library.opcheck(getattr(torch.ops.weft, name), arguments)


def test_a_plain_call_needs_no_compiler_but_a_tracer_meets_the_operator(rng, device):
    script = f"""
        import sys, torch, weft.torch
        X = torch.ones(3, 2, device="{device}", requires_grad=True)
        weft.torch.spmm(torch.eye(3, device="{device}").to_sparse_csr(), X).sum().backward()
        print("torch._dynamo" in sys.modules)
    """
    assert run_script(script) == "False"

    product = partial(wt.spmm, wt.to_csr(Torch(device)(random_sparse(rng, 7, 5, 0.5))))
    X, Y = torch.randn(2, 5, 3, dtype=torch.float64, device=device)
    assert_close(make_fx(lambda X: product(X))(X)(Y), product(Y))
    assert_close(torch.vmap(product)(torch.stack([X, Y]))[1], product(Y))
    assert wt.group(X.to("meta"), torch.zeros(4, 2, dtype=int, device="meta")).shape == (4, 2, 3)


@pytest.mark.filterwarnings("ignore:.*jit.script")
def test_no_derivative_is_dropped_in_silence(device):
    A, X = torch.eye(3, device=device).to_sparse_csr(), torch.ones(3, 2, device=device)
    with pytest.raises(ValueError, match="constant"):
        weft.Matrix(A.clone().requires_grad_())
    with forward_ad.dual_level():
        assert_close(wt.spmm(A, X), X)
        with pytest.raises(NotImplementedError, match="reverse mode"):
            wt.spmm(A, forward_ad.make_dual(X, X))
    assert_close(wt.spmm(copy.deepcopy(weft.Matrix(A)), X), X)


def test_a_model_compiles_whole(A, device):
    def model(A, X, cloud):
        hidden = wt.spmm(wt.sddmm(A, wt.spmm(A, X, "mean"), X), X, "max")
        centres, _ = wt.sample_farthest_points(cloud, K=3)
        near = wt.knn_points(centres, cloud, K=2)
        ball = wt.ball_query(centres, cloud, K=4, radius=2.0)
        pooled = wt.pool(cloud, ball.idx) + wt.interpolate(cloud, near.idx, near.dists + 1)
        return hidden.sum() + pooled.sum()

    inputs = learned(device, 5, 3), learned(device, 2, 9, 3)
    compiled = torch.compile(model, fullgraph=True, backend="aot_eager")
    results = compiled(A, *inputs), model(A, *inputs)
    assert_close(*results)
    assert_close(*(torch.autograd.grad(result, (A.values, *inputs)) for result in results))


def test_mistakes(A, device, neighbors):
    X = learned(device, 5, 3)
    with pytest.raises(TypeError, match="must match"):
        wt.spmm(A, X.float())
    with pytest.raises(ValueError, match="5 rows"):
        wt.spmm(A, X[:4])
    with pytest.raises(ValueError, match="reduce"):
        wt.spmm(A, X, "median")
    with pytest.raises(TypeError, match="sparse"):
        wt.spmm(X, X)
    for use in (
        lambda A: wt.spmm(A, X),
        lambda A: wt.spmm(A, X, "max"),
        lambda A: wt.sddmm(A, X.new_ones(7, 3), X),
    ):
        with pytest.raises(ValueError, match="outside the matrix"):
            use(A._replace(indices=A.indices + 1))
        with pytest.raises(ValueError, match="two entries"):
            use(A._replace(indices=A.indices * 0))
    for use in (wt.group, wt.pool):
        with pytest.raises(ValueError, match="neither -1 nor"):
            use(learned(device, 2, 5, 3), neighbors)
