"""Weft and umap-learn, each timed from a table in host memory to an embedding there."""

import ctypes
import pickle
import time
import warnings
from ctypes import byref, c_bool, c_char_p, c_double, c_int, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy import sparse
from tables import Embedding, Table

METRICS = ("euclidean", "cosine", "manhattan", "correlation", "jaccard", "hamming")
STAGES = ("neighbours", "graph", "start", "layout")
Progress = ctypes.CFUNCTYPE(c_bool, c_void_p, c_int, c_double)


@dataclass
class Run:
    embedding: Embedding
    seconds: float
    cpu_seconds: float
    stages: dict[str, float] = field(default_factory=dict)


class Options(ctypes.Structure):
    """weft_umap_options."""

    _fields_ = (
        ("signature", c_uint32),
        ("n_components", c_int),
        ("seed", c_uint64),
        ("standardize", c_bool),
        ("n_neighbors", c_int),
        ("metric", c_int),
        ("knn_method", c_int),
        ("knn", c_void_p),
        ("local_connectivity", c_double),
        ("set_op_mix_ratio", c_double),
        ("init", c_int),
        ("start", c_void_p),
        ("n_epochs", c_int),
        ("min_dist", c_double),
        ("spread", c_double),
        ("a", c_double),
        ("b", c_double),
        ("learning_rate", c_double),
        ("repulsion_strength", c_double),
        ("negative_sample_rate", c_int),
        ("progress", Progress),
        ("progress_context", c_void_p),
        ("target", c_void_p),
        ("target_metric", c_int),
        ("target_weight", c_double),
    )


class Weft:
    def __init__(self, path: Path, threads: int) -> None:
        self.library = ctypes.CDLL(str(path))
        self.call("GrB_init", 0)
        self.call("weft_set_threads", threads)

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.library, name)(*arguments) != 0:
            message = c_char_p()
            self.library.weft_last_error(byref(message))
            raise RuntimeError(message.value)

    def wrap(self, table: Table) -> c_void_p:
        matrix = c_void_p()
        fp32 = c_void_p.in_dll(self.library, "GrB_FP32")
        shape = map(c_uint64, table.shape)
        if sparse.issparse(table):
            arrays = table.indptr.astype(np.uint64), table.indices.astype(np.uint64), table.data
            parts = [c_void_p(array.ctypes.data) for array in arrays]
            sizes = [c_uint64(len(array)) for array in arrays]
            self.call("GrB_Matrix_import_FP32", byref(matrix), fp32, *shape, *parts, *sizes, 0)
        else:
            self.call("weft_cloud_wrap", byref(matrix), fp32, c_void_p(table.ctypes.data), *shape)
        return matrix

    def device(self) -> str:
        """The name of the GPU, which this starts."""
        report = ctypes.create_string_buffer(256)
        self.call("weft_device", report)
        return report.value.decode()

    def embed(self, table: Table, metric: str, seed: int) -> Run:
        ends: dict[str, float] = {}

        def note(_: object, stage: int, done: float) -> bool:
            ends[STAGES[stage]] = time.perf_counter()
            return True

        options = Options()
        self.call("weft_umap_defaults", byref(options))
        options.seed = seed
        options.metric = METRICS.index(metric)
        options.progress = Progress(note)
        embedding = np.empty((table.shape[0], 2), dtype=np.float32)
        start, cpu_start = time.perf_counter(), time.process_time()
        x, y = self.wrap(table), c_void_p()
        self.call("weft_umap", byref(y), x, byref(options))
        values, count = c_void_p(embedding.ctypes.data), c_uint64(embedding.size)
        self.call("GrB_Matrix_extractTuples_FP32", None, None, values, byref(count), y)
        run = Run(embedding, time.perf_counter() - start, time.process_time() - cpu_start)
        run.stages = dict(zip(ends, np.diff([start, *ends.values()])))
        self.call("GrB_Matrix_free", byref(x))
        self.call("GrB_Matrix_free", byref(y))
        return run


class UmapLearn:
    """With its defaults. A seed would hold it to one thread, so only one thread gets a seed."""

    WARMING_ROWS = 4096  # from here on it searches approximately, by code that it must compile

    def __init__(self, threads: int, folder: Path | None) -> None:
        self.threads = threads
        self.folder = folder
        self.warmed: set[tuple[bool, bool, str]] = set()

    def fit(self, table: Table, metric: str, seed: int) -> Embedding:
        import umap

        state = seed if self.threads == 1 else None
        with warnings.catch_warnings(action="ignore"):
            mapper = umap.UMAP(metric=metric, n_jobs=self.threads, random_state=state)
            return np.nan_to_num(mapper.fit_transform(table))

    def embed(self, name: str, table: Table, metric: str, seed: int) -> Run:
        """Takes the run from the folder if it was kept there."""
        kept = self.folder and self.folder / f"{Path(name).name}-{self.threads}-{seed}.pickle"
        if kept and kept.exists():
            return pickle.loads(kept.read_bytes())
        kind = table.shape[0] >= self.WARMING_ROWS, sparse.issparse(table), metric
        if kind not in self.warmed:
            few = table[: self.WARMING_ROWS]
            self.fit(few[:, :2000].copy() if kind[0] else few[:100].copy(), metric, seed)
            self.warmed.add(kind)
        start, cpu_start = time.perf_counter(), time.process_time()
        embedding = self.fit(table, metric, seed)
        run = Run(embedding, time.perf_counter() - start, time.process_time() - cpu_start)
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps(run))
        return run
