"""Times calls on a few entries, and says how much of each is spent outside the C library."""

import importlib
import importlib.util
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse
import torch

import weft
import weft.torch as wt
from weft import _arrays, _call, _library

ROUNDS = 5  # over all the calls, so that no passing load meets every timing of one
REPEATS = 100


class TimedLibrary:
    """Stands in for the library, and adds up the time in its functions."""

    def __init__(self) -> None:
        self.library, self.seconds = _library.lib, 0.0
        for name, module in list(sys.modules.items()):
            if name.startswith("weft") and getattr(module, "lib", None) is self.library:
                vars(module)["lib"] = self
        vars(_library.checked).clear()
        _call._FREE.update({kind: self.timed(free) for kind, free in _call._FREE.items()})
        _arrays.Share._release = staticmethod(self.weft_array_release)

    def timed(self, function: Any) -> Any:
        def timed_function(*arguments: Any) -> Any:
            started = time.perf_counter()
            result = function(*arguments)
            self.seconds += time.perf_counter() - started
            return result

        return timed_function

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.library, name)
        is_function = callable(value) and _library.ffi.typeof(value).kind == "function"
        setattr(self, name, self.timed(value) if is_function else value)
        return getattr(self, name)


def operands() -> Iterator[tuple[str, Any, Any]]:
    A, X = scipy.sparse.csr_array(np.eye(8, dtype="f4")), np.random.rand(8, 3).astype("f4")
    yield "NumPy", A, X
    for device in ["cpu"] + ["cuda"] * torch.cuda.is_available():
        T = torch.eye(8, device=device).to_sparse_csr()
        yield f"PyTorch on {device}", T, torch.as_tensor(X, device=device)
    if torch.cuda.is_available() and importlib.util.find_spec("cupy"):
        sparse, cupy = map(importlib.import_module, ["cupyx.scipy.sparse", "cupy"])
        yield "CuPy", sparse.csr_matrix(A), cupy.asarray(X)


def calls(A: Any, X: Any) -> Iterator[tuple[str, Callable[[], object]]]:
    yield "mxm, dense", partial(weft.mxm, A, X)
    yield "mxm, sparse", partial(weft.mxm, A, A)
    yield "bfs", partial(weft.bfs, A, 0)
    yield "pagerank", partial(weft.pagerank, A)
    yield "sample_farthest_points", partial(weft.sample_farthest_points, X, 2)
    yield "knn", partial(weft.knn, X, 2)
    yield "ball_query", partial(weft.ball_query, X, X, 0.5)
    if isinstance(X, torch.Tensor):
        yield "spmm", partial(wt.spmm, A, X)
        yield "spmm, for a gradient", partial(wt.spmm, A, X.clone().requires_grad_())
        yield "sddmm", partial(wt.sddmm, A, X, X)


def least(call: Callable[[], object], clock: Callable[[], float]) -> float:
    """In microseconds."""
    times = []
    for _ in range(REPEATS):
        started = clock()
        call()
        times.append(clock() - started)
    return 1e6 * min(times)


def least_of_each(works: list[Callable[[], object]], clock: Callable[[], float]) -> Any:
    return np.min([[least(call, clock) for call in works] for _ in range(ROUNDS)], axis=0)


def main() -> None:
    warnings.filterwarnings("ignore", "Sparse")
    # Or a compile could end between the two timings of a call.
    _library.checked.weft_set_jit(_library.lib.WEFT_JIT_CACHED)
    rows = {f"{kind}: {name}": call for kind, A, X in operands() for name, call in calls(A, X)}
    wholes = least_of_each(list(rows.values()), time.perf_counter)
    library = TimedLibrary()
    print(f"{'us':44}{'whole':>8}{'in C':>8}{'added':>8}")
    insides = least_of_each(list(rows.values()), lambda: library.seconds)
    for name, whole, inside in zip(rows, wholes, insides):
        print(f"{name:44}{whole:8.1f}{inside:8.1f}{whole - inside:8.1f}")


if __name__ == "__main__":
    main()
