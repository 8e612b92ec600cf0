"""Arrays on their way in and out: layouts, lifetimes, and whatever is wrong with them."""

import gc
import pickle
import weakref

import numpy as np
import pytest
import scipy.sparse
import torch
from numpy.testing import assert_array_equal
from support import NumPy, Torch, random_sparse

import weft
from weft._call import Call
from weft._library import checked, ffi


@pytest.mark.parametrize("dtype", ["int8", "int64", "float16", "float32", "float64", "complex128"])
def test_a_result_has_the_operands_dtype(kind, rng, dtype):
    X = rng.integers(0, 3, (5, 5)).astype(dtype)
    product = kind.back(weft.mxm(kind(X), kind(X)))
    assert product.dtype == dtype
    assert_array_equal(product, X @ X)


def test_any_layout_gives_the_same_product(kind, rng):
    A, wide = random_sparse(rng, 6, 5), rng.integers(0, 9, (11, 11)).astype(float)
    for cut in (lambda X: X[:5], lambda X: X[1:6], lambda X: X[:10:2, 1:4], lambda X: X.T[:5]):
        assert_array_equal(kind.back(weft.mxm(kind(A), cut(kind(wide)))), A @ cut(wide))
    assert_array_equal(kind.back(weft.mxm(kind(A), kind(wide[:, :5].copy()).T)), A @ wide[:, :5].T)


def test_numpys_odd_arrays(rng):
    A, X = random_sparse(rng, 6, 5), rng.integers(0, 9, (5, 3)).astype(float)
    misaligned = np.ndarray(X.shape, float, bytearray(X.nbytes + 1), 1)
    misaligned[:] = X
    frozen = X.copy()
    frozen.flags.writeable = False
    for odd in (X.astype(">f8"), misaligned, frozen, X.tolist(), X[::-1].copy()[::-1]):
        assert_array_equal(weft.mxm(A, odd), A @ X)


def test_an_array_that_speaks_only_dlpack(rng):
    X = rng.random((3, 3))

    class Foreign:
        __dlpack__, __dlpack_device__ = X.__dlpack__, X.__dlpack_device__

    assert_array_equal(weft.mxm(Foreign(), np.eye(3)), X)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"])
def test_scipys_formats_and_classes(rng, form):
    A = random_sparse(rng, 6, 6)
    for given in (A.asformat(form), scipy.sparse.csr_matrix(A).asformat(form)):
        square = weft.mxm(given, given)
        assert type(square) is type(given.tocsr())
        assert vars(square).keys() == vars(type(square)((6, 6))).keys()
        square.check_format()
        assert_array_equal(square.toarray(), (A @ A).toarray())


@pytest.mark.parametrize("layout", [torch.sparse_coo, torch.sparse_csr, torch.sparse_csc])
def test_pytorchs_layouts(rng, layout):
    dense = torch.as_tensor(random_sparse(rng, 6, 6).toarray())
    A = dense.to_sparse(layout=layout)
    square = weft.mxm(A, A)
    assert square.layout is (torch.sparse_coo if layout is torch.sparse_coo else torch.sparse_csr)
    assert torch.equal(square.to_dense(), dense @ dense)


def test_unsorted_and_repeated_entries_mean_what_they_do_in_scipy():
    for columns in ([2, 0, 1, 1], [2, 0, 2, 1]):
        A = scipy.sparse.csr_array(([1.0, 2, 4, 8], columns, [0, 3, 4]), (2, 3))
        assert_array_equal(weft.mxm(A, np.eye(3)), A.toarray())
        assert_array_equal(A.indices, columns)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex128])
@pytest.mark.parametrize("bits", [np.int32, np.int64])
def test_a_vector_meets_unsorted_and_repeated_entries_where_they_lie(dtype, bits):
    values = np.array([1, 2, 4, 8], dtype) * (1 + 1j if dtype is np.complex128 else 1)
    offsets, indices = np.array([0, 3, 3, 4], bits), np.array([2, 0, 2, 1], bits)
    matrices = [
        scipy.sparse.csr_array((values, indices, offsets), (3, 5)),
        scipy.sparse.csc_array((values, indices, offsets), (5, 3)),
        scipy.sparse.coo_array((values, (indices, indices[::-1] // 2 * 3)), (3, 5)),
        scipy.sparse.coo_array((values, (indices, indices)), (3, 5)),
        scipy.sparse.coo_array((3, 0), dtype=dtype),
    ]
    for A in matrices:
        u, x = (np.arange(1, 2 * n, 2, dtype) for n in A.shape)
        assert_array_equal(weft.mxm(A, x), A.toarray() @ x, strict=True)
        assert_array_equal(weft.mxm(u[::-1], A), u[::-1] @ A.toarray(), strict=True)
    assert_array_equal(indices, [2, 0, 2, 1])


def test_empty_shapes(kind):
    for m, k, n in [(0, 3, 2), (2, 0, 3), (2, 3, 0)]:
        A = scipy.sparse.csr_array((m, k))
        assert_array_equal(kind.back(weft.mxm(kind(A), kind(np.ones((k, n))))), np.zeros((m, n)))
        assert weft.mxm(kind(A), kind(scipy.sparse.csr_array((k, n)))).shape == (m, n)


def test_an_array_is_lent_and_not_copied(kind, rng):
    X = kind(rng.random((40, 4)))
    for array in (X, X.T):
        with Call(array) as call:
            call.dense(array, "X")
            assert call.kind.address(call._lent[0]) == call.kind.address(X)
            report = ffi.new("weft_call_report *")
            checked.weft_last_call(report)
            assert report.bytes_copied == 0


def test_a_result_outlives_everything_else_and_is_the_callers_own(kind, rng):
    A = random_sparse(rng, 50, 50)
    held = weft.Matrix(weft.CSR(kind(A.indptr), kind(A.indices), kind(A.data), A.shape))
    for array in held.to_array()[:3]:
        array[:] = -1
    values = held.to_array().values[1:]
    del held
    gc.collect()
    for _ in range(3):
        weft.mxm(kind(A), kind(A))
    assert_array_equal(kind.back(values), A.data[1:])


def test_nothing_keeps_an_input_or_a_result(rng):
    X = rng.random((5, 5))
    held = weft.Matrix(X)
    expected, product = X @ X, weft.mxm(X, X)
    references = weakref.ref(X), weakref.ref(product)
    X[:] = 0
    del X, product
    assert [reference() for reference in references] == [None, None]
    np.testing.assert_allclose(weft.mxm(held, pickle.loads(pickle.dumps(held))), expected)


def test_results_give_their_memory_back():
    def resident_megabytes():
        with open("/proc/self/statm") as numbers:
            return int(numbers.read().split()[1]) / 256

    column, row = np.ones((1000, 1)), np.ones((1, 1000))
    for convert in (NumPy(), Torch("cpu")):
        before = resident_megabytes()
        for _ in range(40):
            weft.mxm(convert(column), convert(row))
        assert resident_megabytes() - before < 100


MALFORMED = {
    "an index past the end": ([0, 1, 2], [0, 3], 2, "outside the matrix"),
    "a negative index": ([0, 1, 2], [0, -1], 2, "outside the matrix"),
    "falling offsets": ([0, 3, 2], [0, 1], 2, "larger than the next"),
    "a negative offset": ([0, -1, 2], [0, 1], 2, "larger than the next"),
    "offsets from 1": ([1, 1, 2], [0, 1], 2, "must run from 0"),
    "offsets past the end": ([0, 1, 2**30], [0, 1], 2, "bytes"),
    "too few offsets": ([0, 2], [0, 1], 2, "needs 3 offsets"),
    "too few values": ([0, 1, 2], [0, 1], 1, "one value for each index"),
    "a repeated position": ([0, 2, 2], [1, 1], 2, "two entries at one position"),
}


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("flaw", MALFORMED)
def test_a_malformed_matrix_is_refused(kind, flaw, dtype):
    offsets, indices, values, message = MALFORMED[flaw]
    arrays = np.array(offsets, dtype), np.array(indices, dtype), np.ones(values)
    with pytest.raises(ValueError, match=message):
        weft.mxm(weft.CSR(*map(kind, arrays), (2, 3)), kind(np.ones((3, 2))))


@pytest.mark.parametrize("flaw", [flaw for flaw in MALFORMED if "repeated" not in flaw])
def test_a_malformed_scipy_matrix_is_refused_beside_a_vector(flaw):
    offsets, indices, values, _ = MALFORMED[flaw]
    A = scipy.sparse.csr_array((2, 3))
    A.indptr, A.indices, A.data = np.array(offsets), np.array(indices), np.ones(values)
    with pytest.raises(ValueError, match="outside|offsets|one value"):
        weft.mxm(A, np.ones(3))


@pytest.mark.parametrize("index", [-1, 3])
def test_a_stray_coordinate_is_refused_beside_a_vector(index):
    for axis in range(2):
        A = scipy.sparse.coo_array(np.eye(3))
        (A.row, A.col)[axis][1] = index
        with pytest.raises(ValueError, match=f"{index}, outside 0 .. 2"):
            weft.mxm(A, np.ones(3))


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_one_flaw_is_found_anywhere_in_a_large_matrix(kind, rng, dtype):
    lengths = rng.integers(0, 4, 30_000)
    offsets = np.cumsum([0, *lengths]).astype(dtype)
    indices = (np.arange(offsets[-1]) - np.repeat(offsets[:-1], lengths)).astype(dtype)
    shape, values = (len(lengths), 3), np.ones(len(indices))

    def row_sums(indices):
        return weft.mxm(weft.CSR(*map(kind, (offsets, indices, values)), shape), kind(np.ones(3)))

    assert_array_equal(kind.back(row_sums(indices)), lengths)
    for place in rng.choice(np.flatnonzero(indices), 10):
        for wrong, message in (3, f"item {place} "), (-1, f"item {place} "), (0, "two entries"):
            flawed = indices.copy()
            flawed[place] = wrong
            with pytest.raises(ValueError, match=message):
                row_sums(flawed)


def test_an_index_that_would_wrap_in_32_bits_is_refused(kind):
    A = weft.CSR(kind(np.array([0, 1])), kind(np.array([2**32])), kind(np.ones(1)), (1, 3))
    with pytest.raises(ValueError, match="outside the matrix"):
        weft.mxm(A, kind(np.ones(3)))


def test_damage_to_a_librarys_own_matrix_is_found():
    A = scipy.sparse.csr_array(np.eye(3))
    A.indices[1] = 99
    with pytest.raises(ValueError, match="item 1 of the column indices"):
        weft.pagerank(A)
    stray = torch.sparse_coo_tensor([[99], [0]], [1.0], (3, 3), check_invariants=False)
    with pytest.raises(ValueError, match="outside"):
        weft.mxm(stray, torch.ones(3))


@pytest.mark.parametrize(
    "B, error, message",
    [
        (np.ones((4, 2)), ValueError, "inner sizes"),
        (np.ones((3, 2, 2)), ValueError, "must be a matrix"),
        (np.float64(2), ValueError, "must be a matrix"),
        (np.full((3, 2), "a"), TypeError, "no type"),
        (np.ones((3, 2), object), TypeError, "no type"),
        (np.ma.masked_equal(np.eye(3), 0), TypeError, "masked"),
        (torch.ones(3, 2), TypeError, "one library"),
        (torch.ones(3, 2, device="meta"), ValueError, "meta"),
        (None, TypeError, "an array or a sparse matrix"),
        ("B.npy", TypeError, "an array or a sparse matrix"),
    ],
)
def test_a_wrong_operand_is_refused(B, error, message):
    with pytest.raises(error, match=message):
        weft.mxm(scipy.sparse.csr_array(np.eye(3)), B)


def test_a_gradient_is_never_dropped_unasked():
    X = torch.ones(2, 2, requires_grad=True)
    with pytest.raises(ValueError, match="weft.torch"):
        weft.mxm(X, X)
    with torch.no_grad():
        assert weft.mxm(X, X).sum() == 8
