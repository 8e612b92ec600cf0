"""Times plain PyTorch and CuPy calls, with and without `weft run`, and compares their results.

    python3 bench/blas/drop_in.py [--weft build/weft] [ROW...]

A row is CLIENT/OPERATION/MATRIX[/COLUMNS[/fp64][/int32]]. The values are small whole numbers, so results
must agree exactly. A time is the best of the loops that fill 0.1 s, and of three at least. A loop
waits only at its end.
"""

import argparse
import functools
import json
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

MATRICES = ["kron:8", "kron:12", "kron:16", "kron:20", "urand:20", "lap3d:100"]
ROWS = [
    *(f"{client}/spgemm/{a}" for client in ("torch", "cupy") for a in MATRICES if ":20" not in a),
    "torch/spgemm/urand:18",
    "torch/spgemm/kron:17",
    *(f"torch/sddmm/{a}/{columns}" for a in MATRICES for columns in (32, 128)),
    *(
        f"{client}/spmm/{a}/{columns}"
        for client in ("torch", "cupy")
        for a in MATRICES
        for columns in (32, 128)
    ),
    *(f"{client}/spmv/{a}" for client in ("torch", "cupy") for a in ("kron:8", "kron:20")),
]


@functools.cache
def matrix(name: str) -> Any:
    """KIND:SIZE[:DEGREE], made symmetric. A size is the side of a grid, or the logarithm of the rows."""
    import torch

    kind, *numbers = name.split(":")
    size, degree = [*map(int, numbers), 16][:2]
    n = size**3 if kind in ("lap3d", "box3d") else 1 << size
    steps = {
        "lap3d": [0, 1, size, size**2],
        "box3d": [
            x + size * (y + size * z) for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (0, 1)
        ],
        "band": list(range(degree + 1)),
    }
    torch.manual_seed(1)
    if kind in steps:
        i = torch.arange(n, device="cuda").repeat(len(steps[kind]))
        j = (i + torch.tensor(steps[kind], device="cuda").repeat_interleave(n)) % n
    elif kind == "urand":
        i, j = torch.randint(n, (2, degree * n), device="cuda")
    else:
        i, j = torch.zeros((2, degree * n), dtype=torch.int64, device="cuda")
        for _ in range(size):
            draw = torch.rand(degree * n, device="cuda")
            i = 2 * i + (draw >= 0.76)
            j = 2 * j + (((draw >= 0.57) & (draw < 0.76)) | (draw >= 0.95))
        i, j = torch.randperm(n, device="cuda")[torch.stack([i, j])]
    keys = torch.unique(torch.cat([i * n + j, j * n + i]))
    offsets = torch.searchsorted(keys, torch.arange(n + 1, device="cuda") * n)
    return torch.sparse_csr_tensor(offsets, keys % n, (keys % 3 % 2 + 1).float(), (n, n))


def call_of(row: str) -> Callable[[], Any]:
    import torch

    client, operation, name, *rest = row.split("/")
    a = matrix(name).to(torch.float64 if "fp64" in rest else torch.float32)
    if "int32" in rest:
        a = torch.sparse_csr_tensor(
            a.crow_indices().int(), a.col_indices().int(), a.values(), a.shape
        )
    shape = (a.shape[0], int(rest[0])) if rest else (a.shape[0],)
    torch.manual_seed(2)
    x = torch.randint(-2, 3, shape, device="cuda").to(a.dtype)
    if operation == "sddmm":
        y = x.flip(0)
        return lambda: torch.sparse.sampled_addmm(a, x, y.T)
    if client == "cupy":
        import cupy
        import cupyx.scipy.sparse

        arrays = a.values(), a.col_indices().int(), a.crow_indices().int()
        a = cupyx.scipy.sparse.csr_matrix(tuple(map(cupy.asarray, arrays)), tuple(a.shape))
        x = cupy.asfortranarray(cupy.asarray(x))
    return lambda: a @ (a if operation == "spgemm" else x)


def digest(result: Any) -> list[float]:
    """Sums that change with any value, index or order."""
    import torch

    if hasattr(result, "indptr"):
        arrays = [result.indptr, result.indices, result.data]
    elif getattr(result, "layout", None) == torch.sparse_csr:
        arrays = [result.crow_indices(), result.col_indices(), result.values()]
    else:
        arrays = [result]
    flat = [torch.as_tensor(array, device="cuda").flatten() for array in arrays]
    return [
        sum(part[k::3].long().sum().item() for part in a.split(1 << 26))
        for a in flat
        for k in range(3)
    ]


def measure(row: str) -> dict[str, Any]:
    import torch

    call = call_of(row)

    def seconds(repeats: int) -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(repeats):
            call()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / repeats

    try:
        first = seconds(1)
        sums = digest(call())
        once = seconds(1)
        repeats = 1 + int(0.002 / once)
        best = min(seconds(repeats) for _ in range(max(3, int(0.1 / once / repeats))))
    except (RuntimeError, MemoryError) as error:
        return {"refused": str(error)[:60]}
    finally:
        if row.startswith("cupy"):
            sys.modules["cupy"].get_default_memory_pool().free_all_blocks()
        torch.cuda.empty_cache()
    return {"ms": 1e3 * best, "first": 1e3 * first, "digest": sums}


def measure_under(prefix: list[str], rows: list[str]) -> list[dict[str, Any]]:
    command = [*prefix, sys.executable, "-W", "ignore", __file__, "--here", *rows]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    return [json.loads(line) for line in output.splitlines()]


def report(row: str, peer: dict[str, Any], ours: dict[str, Any]) -> bool:
    """Returns whether Weft did all that cuSPARSE did, with the same result."""
    if "refused" in peer or "refused" in ours:
        print(
            f"{row:32} cuSPARSE: {peer.get('ms') or peer['refused']}; Weft: {ours.get('ms') or ours['refused']}"
        )
        return "refused" in peer
    agrees = peer["digest"] == ours["digest"]
    print(
        f"{row:32} {peer['ms']:9.3f} {ours['ms']:9.3f} {peer['ms'] / ours['ms']:6.2f}"
        f" {peer['first']:9.1f} {ours['first']:9.1f}{'' if agrees else '  DIFFERENT'}"
    )
    return bool(agrees)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=ROWS)
    parser.add_argument("--weft", default="build/weft")
    parser.add_argument("--here", action="store_true", help="measure in this process, as JSON")
    options = parser.parse_args()
    if options.here:
        for row in options.rows:
            print(json.dumps(measure(row)), flush=True)
        return 0
    peers = measure_under([], options.rows)
    ours = measure_under([options.weft, "run"], options.rows)
    print(f"{'ms':32} {'cuSPARSE':>9} {'Weft':>9} {'ratio':>6} {'first':>9} {'first':>9}")
    passes = [report(*results) for results in zip(options.rows, peers, ours)]
    return 0 if sum(passes) == len(options.rows) else 1


if __name__ == "__main__":
    sys.exit(main())
