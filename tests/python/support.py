"""Making each library's arrays from NumPy's and SciPy's, and reading them back."""

import importlib.util
import subprocess
import sys
import textwrap
import warnings

import numpy as np
import scipy.sparse
import torch

warnings.filterwarnings("ignore", "Sparse (CS. tensor support|invariant checks)")


class NumPy:
    name = "numpy"
    on_gpu = False

    def __call__(self, array):
        return array

    def back(self, array):
        assert isinstance(array, np.ndarray) or scipy.sparse.issparse(array)
        return array


class Torch:
    def __init__(self, device):
        self.name = f"torch-{device}"
        self.device = device
        self.on_gpu = device == "cuda"

    def __call__(self, array):
        if not scipy.sparse.issparse(array):
            return torch.as_tensor(array, device=self.device)
        array = array.tocsr()
        arrays = array.indptr.astype(np.int64), array.indices.astype(np.int64), array.data
        return torch.sparse_csr_tensor(*map(self, arrays), array.shape, check_invariants=False)

    def back(self, tensor):
        assert tensor.device.type == self.device
        if tensor.layout is torch.strided:
            return tensor.cpu().numpy()
        arrays = tensor.values(), tensor.col_indices(), tensor.crow_indices()
        return scipy.sparse.csr_array(tuple(map(self.back, arrays)), tensor.shape)


class CuPy:
    name = "cupy"
    on_gpu = True

    def __call__(self, array):
        import cupy
        import cupyx.scipy.sparse

        if not scipy.sparse.issparse(array):
            return cupy.asarray(array)
        return cupyx.scipy.sparse.csr_matrix(array)

    def back(self, array):
        assert type(array).__module__.startswith("cupy")
        array = array.get()
        return scipy.sparse.csr_array(array) if scipy.sparse.issparse(array) else array


DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
KINDS = [NumPy(), *map(Torch, DEVICES)]
if "cuda" in DEVICES and importlib.util.find_spec("cupy"):
    KINDS.append(CuPy())


def random_sparse(rng, rows, columns, density=0.2):
    """Of small whole numbers, so that sums are exact, and with an empty first row."""
    dense = rng.integers(1, 9, (rows, columns)) * (rng.random((rows, columns)) < density)
    dense[:1] = 0
    return scipy.sparse.csr_array(dense.astype(np.float64))


def run_script(text, **options):
    """In a process of its own. Returns what it printed."""
    command = [sys.executable, "-c", textwrap.dedent(text)]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=120, check=False, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
