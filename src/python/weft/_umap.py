"""UMAP as a scikit-learn estimator, with umap-learn's parameters. It also works without either."""

import contextlib
import copy
import dataclasses
from numbers import Integral, Real
from typing import Any

import numpy as np

from weft._arrays import NUMPY, Array, common_kind
from weft._call import Call, Operand, count_entries
from weft._clouds import padded_as_csr
from weft._estimator import Transformer
from weft._library import NULL, Handle, checked, choice, count, fetch, ffi, lib
from weft._matrix import hold
from weft._types import BY_NAME
from weft._watch import progress, umap_progress

_AUTO = -1  # WEFT_UMAP_AUTO
_METRICS = {
    **{
        name.removeprefix("WEFT_UMAP_").lower(): value
        for name, value in ffi.typeof("weft_umap_metric").relements.items()
    },
    "l2": lib.WEFT_UMAP_EUCLIDEAN,
    "l1": lib.WEFT_UMAP_MANHATTAN,
    "taxicab": lib.WEFT_UMAP_MANHATTAN,
    "precomputed": lib.WEFT_UMAP_EUCLIDEAN,
}
_STARTS = {
    "spectral": lib.WEFT_INIT_SPECTRAL,
    "tswspectral": lib.WEFT_INIT_SPECTRAL,
    "random": lib.WEFT_INIT_RANDOM,
    "pca": lib.WEFT_INIT_PCA,
}
_TARGETS = {
    "categorical": lib.WEFT_TARGET_CATEGORICAL,
    **dict.fromkeys(["l1", "l2", "euclidean", "manhattan"], lib.WEFT_TARGET_CONTINUOUS),
}
_PASSED_ON = (
    "target_weight",
    "n_components",
    "n_neighbors",
    "local_connectivity",
    "set_op_mix_ratio",
    "min_dist",
    "spread",
    "learning_rate",
    "repulsion_strength",
    "negative_sample_rate",
    "n_epochs",
    "a",
    "b",
)
# Each would change the result, so any value but its default is refused.
_LACKING = (
    "metric_kwds",
    "output_metric",
    "output_metric_kwds",
    "target_n_neighbors",
    "target_metric_kwds",
    "transform_mode",
    "unique",
    "densmap",
    "output_dens",
    "disconnection_distance",
)


@dataclasses.dataclass(eq=False, repr=False)
class UMAP(Transformer):
    """Embeds the rows of a table in a few dimensions, keeping neighbours together.

    After `fit`, `embedding_` has the positions, and `graph_` the sparse graph of neighbours. One
    `random_state` gives one result on any number of threads. The parameters from `low_memory` on
    tune umap-learn's own code, and have no effect.
    """

    n_neighbors: int = 15
    n_components: int = 2
    metric: str = "euclidean"
    metric_kwds: Any = None
    output_metric: str = "euclidean"
    output_metric_kwds: Any = None
    n_epochs: int | None = None
    learning_rate: float = 1.0
    init: Any = "spectral"
    min_dist: float = 0.1
    spread: float = 1.0
    _: dataclasses.KW_ONLY
    set_op_mix_ratio: float = 1.0
    local_connectivity: float = 1.0
    repulsion_strength: float = 1.0
    negative_sample_rate: int = 5
    a: float | None = None
    b: float | None = None
    random_state: Any = None
    target_n_neighbors: int = -1
    target_metric: str = "categorical"
    target_metric_kwds: Any = None
    target_weight: float = 0.5
    transform_mode: str = "embedding"
    force_approximation_algorithm: bool = False
    verbose: bool = False
    unique: bool = False
    densmap: bool = False
    output_dens: bool = False
    disconnection_distance: float | None = None
    precomputed_knn: Any = (None, None, None)
    low_memory: bool = True
    n_jobs: int = -1
    transform_queue_size: float = 4.0
    transform_seed: int = 42
    angular_rp_forest: bool = False
    tqdm_kwds: Any = None
    dens_lambda: float = 2.0
    dens_frac: float = 0.3
    dens_var_shift: float = 0.1

    def _settings(self) -> dict[str, Any]:
        """The plain fields of weft_umap_options."""
        for name in _LACKING:
            if getattr(self, name) not in (getattr(UMAP, name), {}):
                raise NotImplementedError(f"Weft's UMAP has no {name}={getattr(self, name)!r}")
        settings = {name: getattr(self, name) for name in _PASSED_ON}
        settings = {name: _AUTO if value is None else value for name, value in settings.items()}
        settings.update(metric=choice("metric", self.metric, _METRICS), seed=self._draw_seed())
        settings["target_metric"] = choice("target_metric", self.target_metric, _TARGETS)
        if isinstance(self.init, str):
            settings["init"] = choice("init", self.init, _STARTS)
        if self.force_approximation_algorithm:
            settings["knn_method"] = lib.WEFT_KNN_DESCENT
        return settings

    def _draw_seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return count("random_state", int(self.random_state))
        return int.from_bytes((self.random_state or np.random).bytes(8), "little")

    def _watched(self) -> Any:
        return progress() if self.verbose else contextlib.nullcontext()

    def _neighbors(self, call: Call, table: Operand, options: Handle) -> Handle:
        """The distances from each point to its nearest others."""
        n = table.shape[0]
        if self.precomputed_knn and self.precomputed_knn[0] is not None:
            indices, distances = self.precomputed_knn[:2]
            if len(indices) != n:
                raise ValueError(
                    f"precomputed_knn must be indices and distances, with {n} rows each"
                )
            table = call.sparse(padded_as_csr(call, distances, indices, n), "precomputed_knn")
        elif self.metric != "precomputed":
            found = call.place()
            checked.weft_umap_neighbors(found, table.handle, options)
            return found[0]
        elif table.shape != (n, n):
            raise ValueError(f"precomputed distances are a square matrix, not {table.shape}")
        D = call.new_matrix(table.type, (n, n))[0]
        checked.GrB_Matrix_select_INT64(D, NULL, NULL, lib.GrB_OFFDIAG, table.handle, 0, NULL)
        k = count("n_neighbors - 1", self.n_neighbors - 1)
        checked.weft_matrix_top_k(D, NULL, NULL, lib.GrB_LT_FP64, D, k, NULL)
        return D

    def _targets(self, call: Call, y: Any) -> Array:
        if common_kind(y) is NUMPY and (y := np.asarray(y)).dtype.kind not in "biuf":
            if self.target_metric != "categorical":
                raise TypeError(f"a continuous y must be numbers, not {y.dtype}")
            y = _number_labels(y.tolist())
        y = call.kind.convert(y)
        return y[:, 0] if y.ndim == 2 and y.shape[1] == 1 else y

    def fit(self, X: Array, y: Array = None) -> "UMAP":
        """With labels in `y`, points that share one are drawn together; -1 is no label."""
        settings = self._settings()
        X = self._check_table(X, reset=True, least_rows=3)
        with self._watched(), Call(X) as call:
            options = _options(settings)
            table = call.matrix(X, "X")
            shape = table.shape[0], self.n_components
            distances = self._neighbors(call, table, options)
            graph, start, embedding = call.place(), call.place(), call.place()
            if y is not None:
                options.target = call.vector(self._targets(call, y))
            checked.weft_umap_fuzzy_graph(graph, distances, options)
            if not isinstance(self.init, str):
                options.start = call.dense(call.kind.convert(self.init), "init").handle
            features = NULL if self.metric == "precomputed" else table.handle
            checked.weft_umap_start(start, graph[0], features, options)
            checked.weft_umap_layout(embedding, graph[0], start[0], options)
            self.embedding_ = call.take_dense(embedding, shape)
            self.graph_ = call.take_sparse(graph, X)
            self._table = hold(call, table, X)
        self._fitted_settings = settings
        self._n_features_out = self.n_components
        return self

    def fit_transform(self, X: Array, y: Array = None) -> Array:
        return copy.deepcopy(self.fit(X, y).embedding_)

    def transform(self, X: Array) -> Array:
        """Places new rows among the fitted ones. The fitted table itself gives its embedding."""
        self._check_fitted()
        if self.metric == "precomputed":
            raise NotImplementedError("transform needs features, and not precomputed distances")
        X = self._check_table(X, reset=False, least_rows=1)
        with self._watched(), Call(self._table, X) as call:
            rows = call.matrix(X, "X")
            if _are_equal(call, rows, self._table.operand):
                return copy.deepcopy(self.embedding_)
            model, placed = call.fields("weft_umap_model *", lib.weft_umap_model_free), call.place()
            fitted = self._table.operand.handle, call.dense(self.embedding_, "embedding_").handle
            checked.weft_umap_model_new(model, *fitted, _options(self._fitted_settings))
            checked.weft_umap_transform(placed, model[0], rows.handle, umap_progress(), NULL)
            return call.take_dense(placed, (rows.shape[0], self._n_features_out))


def _options(settings: dict[str, Any]) -> Handle:
    options = ffi.new("weft_umap_options *")
    checked.weft_umap_defaults(options)
    for name, value in settings.items():
        try:
            setattr(options, name, value)
        except (TypeError, OverflowError) as error:
            raise ValueError(f"{name} cannot be {value!r}: {error}") from None
    options.progress = umap_progress()
    return options


def _number_labels(labels: list[Any]) -> list[int]:
    """A label that is missing, or is -1, gets -1."""
    numbers: dict[Any, int] = {}
    return [
        numbers.setdefault(label, len(numbers))
        if isinstance(label, (str, bytes)) or isinstance(label, Real) and float(label) >= 0
        else -1
        for label in labels
    ]


def _are_equal(call: Call, A: Operand, B: Operand) -> bool:
    entries = count_entries(A.handle)
    if A.shape != B.shape or entries != count_entries(B.handle):
        return False
    same = call.new_matrix(BY_NAME["bool"], A.shape)[0]
    operands = A.handle, B.handle
    checked.GrB_Matrix_eWiseMult_BinaryOp(same, NULL, NULL, lib.GrB_EQ_FP64, *operands, NULL)
    total = NULL, lib.GrB_PLUS_MONOID_INT64, same, NULL
    return bool(fetch("int64_t", checked.GrB_Matrix_reduce_INT64, *total) == entries)
