import pickle

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal
from support import random_sparse, run_script

import weft


def over_semiring(A, B, add, multiply, zero):
    """Of dense arrays in which 0 is no entry."""
    terms = multiply(A[:, :, None], B[None])
    return add.reduce(terms, 1, where=(A[:, :, None] != 0) & (B[None] != 0), initial=zero)


@pytest.mark.parametrize(
    "name, add, multiply, zero",
    [
        ("plus.times", np.add, np.multiply, 0),
        ("min.plus", np.minimum, np.add, np.inf),
        ("max.min", np.maximum, np.minimum, -np.inf),
        ("lor.land", np.logical_or, np.logical_and, False),
    ],
)
def test_built_in_semirings(kind, rng, name, add, multiply, zero):
    A, B, X = random_sparse(rng, 9, 7), random_sparse(rng, 7, 8), rng.integers(1, 9, (7, 3)) * 1.0
    expected = over_semiring(A.toarray(), B.toarray(), add, multiply, zero)
    product = kind.back(weft.mxm(kind(A), kind(B), name))
    assert_array_equal(product.toarray(), np.where(expected == zero, 0, expected))
    assert product.nnz == (expected != zero).sum()
    dense = kind.back(weft.mxm(kind(A), kind(X), semiring=name))
    assert_array_equal(dense, over_semiring(A.toarray(), X, add, multiply, zero))


def test_vectors(kind, rng):
    A, x, y = random_sparse(rng, 4, 6), np.arange(6.0), np.arange(4.0)
    assert_array_equal(kind.back(weft.mxm(kind(A), kind(x))), A @ x, strict=True)
    assert_array_equal(kind.back(weft.mxm(kind(y), kind(A))), y @ A, strict=True)
    assert_array_equal(kind.back(weft.mxm(kind(x), kind(x))), np.array(55.0), strict=True)


def test_the_type_of_a_product(rng):
    A = random_sparse(rng, 6, 6, 0.6)
    pattern = A.astype(bool)
    assert weft.mxm(A.astype(np.float32), A.astype(np.int32)).dtype == np.float64
    assert weft.mxm(A, A, "min.plus.int16").dtype == np.int16
    assert weft.mxm(A, A, "min.secondi").dtype == np.int64
    walks = pattern.astype(np.int64) @ pattern.astype(np.int64)
    assert_array_equal(weft.mxm(pattern, pattern).toarray(), walks.toarray(), strict=True)


def test_scipy_gets_a_product_of_halves_in_single_precision():
    halves = np.ones((2, 2), "f2")
    product = weft.mxm(halves, halves, mask=scipy.sparse.eye(2))
    assert product.dtype == "f4" and product.toarray().tolist() == [[2, 0], [0, 2]]


def test_masks(kind, rng):
    A, X, M = (
        random_sparse(rng, 8, 8, 0.5),
        rng.integers(1, 9, (8, 8)) * 1.0,
        random_sparse(rng, 8, 8),
    )
    stored = M.toarray() != 0
    M.data[::2] = 0
    true = M.toarray() != 0
    square, a, m = (A @ A).toarray(), kind(A), kind(M)
    for options, allowed in [
        ({}, true),
        ({"structural": True}, stored),
        ({"complement": True}, ~true),
        ({"structural": True, "complement": True}, ~stored),
    ]:
        assert_array_equal(kind.back(weft.mxm(a, a, mask=m, **options)).toarray(), square * allowed)
    assert_array_equal(kind.back(weft.mxm(kind(X), kind(X), mask=m)).toarray(), X @ X * true)
    assert_array_equal(kind.back(weft.mxm(a, kind(X), mask=kind(true))), A @ X * true)
    assert_array_equal(kind.back(weft.mxm(a, kind(X[0]), mask=kind(true[3]))), A @ X[0] * true[3])


def test_a_semiring_from_text(kind, rng):
    widest = weft.Semiring(np.float64, add="fmax(x, y);", multiply="z = fmin(x, y)", zero=-1)
    A, X = random_sparse(rng, 9, 7), rng.integers(1, 9, (7, 3)) * 1.0
    product = weft.mxm(kind(A), kind(X), pickle.loads(pickle.dumps(widest)))
    assert_array_equal(
        kind.back(product), over_semiring(A.toarray(), X, np.maximum, np.minimum, -1)
    )


def test_a_semiring_on_records():
    routes = np.dtype([("length", "f8"), ("count", "i4")], align=True)
    counting = weft.Semiring(
        routes,
        add="z = x.length < y.length ? x : y; if (x.length == y.length) z.count += x.count;",
        multiply="z.length = x.length + y.length; z.count = x.count * y.count;",
        zero=(np.inf, 0),
    )
    values = np.array([(1, 1), (2, 1), (2, 1), (1, 3)], routes)
    A = weft.CSR(np.array([0, 2, 3, 4, 4]), np.array([1, 2, 3, 3]), values, (4, 4))
    square = weft.mxm(A, A, counting)
    assert (square.indices.tolist(), square.values.tolist()) == ([3], [(3, 4)])
    from_start = np.array([(0, 1)] + 3 * [(np.inf, 0)], routes)
    assert weft.mxm(from_start, A, counting)[:3].tolist() == [(np.inf, 0), (1, 1), (2, 1)]
    with pytest.raises(TypeError, match="the semiring takes"):
        weft.mxm(np.eye(2), np.eye(2), counting)


def test_faulty_semirings():
    A = scipy.sparse.csr_array(np.eye(2))
    for name in ("plus", "min.plsu", "minus.times", "min.plus.fp99"):
        with pytest.raises(ValueError, match="semiring"):
            weft.mxm(A, A, name)
    with pytest.raises(RuntimeError, match="nonsense"):
        weft.mxm(A, A, weft.Semiring(float, "x + nonsense", "x * y", 0))
    for code in ("return x + y;", "void add(double *z, double *x, double *y) { *z = *x + *y; }"):
        with pytest.raises(ValueError, match="set z"):
            weft.Semiring(float, code, "x * y", 0)
    with pytest.raises(TypeError, match="align=True"):
        weft.Semiring([("a", "i1"), ("b", "f8")], "x", "y", (0, 0))
    with pytest.raises(ValueError, match="name that C allows"):
        weft.Semiring([("a; int b", "f8")], "x", "y", (0,))


def test_python_graphblas_runs_on_weft():
    pytest.importorskip("suitesparse_graphblas")
    script = """
        import weft
        weft.use_as_graphblas()
        import graphblas as gb
        A = gb.Matrix.from_coo([0, 0, 1, 2], [1, 2, 3, 3], [4.0, 2, 3, 9], nrows=4, ncols=4)
        square = gb.semiring.min_plus(A @ A).new()
        again = weft.mxm(gb.io.to_scipy_sparse(A), gb.io.to_scipy_sparse(A), "min.plus")
        print("Weft" in gb.ss.about["library_about"], square[0, 3].value, again[0, 3])
    """
    assert run_script(script) == "True 7.0 7.0"
    with pytest.raises(RuntimeError, match="before importing"):
        weft.use_as_graphblas()
