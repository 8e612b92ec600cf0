"""Graphs as users give them, and results by vertex as they expect them back."""

import functools
import sys
from collections.abc import Hashable
from typing import Any

import numpy as np
import scipy.sparse

from weft._arrays import Array, common_kind
from weft._call import Call, Operand
from weft._library import NULL, Handle, checked, count, fetch, ffi, lib
from weft._matrix import Matrix, hold
from weft._types import BY_NAME

Frame = Any  # pandas.DataFrame

_USUAL_NAMES = (("source", "target"), ("src", "dst"), ("from", "to"))


def _is_frame(edges: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return hasattr(edges, "to_pandas") or bool(pandas and isinstance(edges, pandas.DataFrame))


def _choose_columns(frame: Frame, source: Hashable, target: Hashable, weight: Hashable) -> Any:
    if not frame.columns.is_unique:
        raise ValueError(f"two of the columns {list(frame.columns)} have one name; rename one")
    named = {str(column).strip().lower(): column for column in frame.columns}
    weight = named.get("weight") if weight is None else weight
    if source is None and target is None:
        pairs = [(named[a], named[b]) for a, b in _USUAL_NAMES if a in named and b in named]
        pairs = pairs or [tuple(column for column in frame.columns if column != weight)]
        if len(pairs) == 1 and len(pairs[0]) == 2:
            source, target = pairs[0]
    if source is None or target is None:
        raise ValueError(
            f"it is not plain which of the columns {list(frame.columns)} hold an edge's ends; "
            "pass weft.Graph(edges, source=..., target=..., weight=...)"
        )
    for column in (source, target) if weight is None else (source, target, weight):
        if column not in frame.columns:
            raise ValueError(f"there is no column {column!r} among {list(frame.columns)}")
        if (missing := frame[column].isna()).any():
            raise ValueError(f"the column {column!r} has no value in the row {missing.idxmax()}")
    return source, target, weight


def _has_large(*columns: Any) -> bool:
    return any((column.abs() > 2**53).any() for column in columns)


def _number_vertices(sources: Any, targets: Any) -> tuple[Array, Any]:
    """Each end's number, with the sources first, and the ids in order."""
    import pandas

    # Together they would be floats, which cannot tell large ids apart.
    kinds = {sources.dtype.kind, targets.dtype.kind}
    if (
        len(kinds) == 2
        and kinds < set("iuf")
        and ("f" not in kinds or _has_large(sources, targets))
    ):
        sources, targets = sources.astype(object), targets.astype(object)
    ends = pandas.concat([sources, targets], ignore_index=True)
    try:
        numbers, ids = pandas.factorize(ends, sort=True)
    except TypeError:  # they have no order
        numbers, ids = pandas.factorize(ends)
    return numbers.astype(np.int64, copy=False), pandas.Index(np.asarray(ids), name="vertex")


def _build(numbers: Array, n: int, weights: Array, repeats: Handle) -> Matrix:
    edges = len(numbers) // 2
    ends = [ffi.from_buffer("GrB_Index[]", half) for half in (numbers[:edges], numbers[edges:])]
    type_ = BY_NAME["bool" if weights is None else "fp64"]
    with Call(numbers) as call:
        A = call.new_matrix(type_, (n, n))[0]
        if weights is None:
            trues = ffi.from_buffer("bool[]", np.ones(edges, bool))
            checked.GrB_Matrix_build_BOOL(A, *ends, trues, edges, lib.GrB_LOR)
        else:
            values = ffi.from_buffer("double[]", weights)
            checked.GrB_Matrix_build_FP64(A, *ends, values, edges, repeats)
        return hold(call, Operand(A, type_, (n, n), True), numbers)


def _both_ways(A: Matrix, choose: str) -> Matrix:
    with Call(A) as call:
        a = A.operand
        op = fetch("GrB_BinaryOp", checked.weft_binary_op_named, f"{choose}.{a.type.name}".encode())
        G = call.new_matrix(a.type, a.shape)[0]
        checked.GrB_Matrix_eWiseAdd_BinaryOp(G, NULL, NULL, op, a.handle, a.handle, lib.GrB_DESC_T1)
        return hold(call, a._replace(handle=G), A)


class Graph:
    """A graph that is made ready once, for any number of algorithms.

    `edges` is a square matrix, or a data frame with a row for each edge. The columns `source`,
    `target` and `weight` need naming only where that is not plain. Results on a frame are pandas'
    objects, by the vertices' ids.

    A repeated edge has the least of its lengths, and the sum of its strengths. Unless `directed`,
    every edge goes both ways; one given both ways has the lesser length and the greater strength.
    """

    def __init__(
        self,
        edges: Any,
        *,
        directed: bool = True,
        source: Hashable = None,
        target: Hashable = None,
        weight: Hashable = None,
    ) -> None:
        self.directed = directed
        self.vertices: Any = None
        self._unused_numbers: list[Hashable] = []
        if _is_frame(edges):
            frame = edges.to_pandas() if hasattr(edges, "to_pandas") else edges
            self._read(frame, *_choose_columns(frame, source, target, weight))
        elif (source, target, weight) != (None, None, None):
            raise TypeError("source, target and weight name columns, but this is no data frame")
        else:
            with Call(edges) as call:
                self._summed = self._least = hold(call, _square(call, edges), edges)

    def _read(self, frame: Frame, source: Hashable, target: Hashable, weight: Hashable) -> None:
        numbers, self.vertices = _number_vertices(frame[source], frame[target])
        weights = None
        if weight is None:
            others = frame.drop(columns=[source, target])
            self._unused_numbers = list(others.select_dtypes("number").columns)
        elif frame[weight].dtype.kind in "mM":
            raise TypeError(f"the column {weight!r} has times; divide them by a unit first")
        else:
            weights = np.ascontiguousarray(frame[weight].to_numpy(np.float64))
        n = len(self.vertices)
        self._summed = self._least = _build(numbers, n, weights, lib.GrB_PLUS_FP64)
        if weights is not None and self._summed.nnz < len(frame):
            self._least = _build(numbers, n, weights, lib.GrB_MIN_FP64)

    @functools.cached_property
    def strengths(self) -> Matrix:
        """The adjacency matrix that algorithms read, unless they measure paths."""
        return self._summed if self.directed else _both_ways(self._summed, "max")

    @functools.cached_property
    def lengths(self) -> Matrix:
        """The one that those read."""
        if self._unused_numbers:
            raise ValueError(
                f"no column is called weight, but one of {self._unused_numbers} may hold the "
                "lengths; pass weft.Graph(edges, weight=...), or count edges with bfs"
            )
        return self._least if self.directed else _both_ways(self._least, "min")


def _square(call: Call, A: Array) -> Operand:
    operand = call.sparse(A, "the graph")
    if not operand.is_sparse:
        raise TypeError("a dense weft.Matrix has every edge; make it from a sparse matrix")
    if operand.shape[0] != operand.shape[1]:
        raise ValueError(f"a graph is a square matrix, but this one has the shape {operand.shape}")
    wider = BY_NAME[operand.type.computes_in]
    if wider is operand.type:
        return operand
    cast = call.new_matrix(wider, operand.shape)[0]
    checked.GrB_Matrix_apply(cast, NULL, NULL, lib.GrB_IDENTITY_FP32, operand.handle, NULL)
    return operand._replace(handle=cast, type=wider)


class GraphCall(Call):
    """A call on a data frame of edges, a Graph, or a square matrix with an entry A[i, j] for each
    edge from i to j. A stored zero is an edge, and a zero in a dense array is none."""

    def __init__(self, given: Any, *, on_lengths: bool = False) -> None:
        given = Graph(given) if _is_frame(given) else given
        self.vertices, self._graph_kind = None, lib.WEFT_DIRECTED
        if isinstance(given, Graph):
            self.vertices = given.vertices
            self._graph_kind = lib.WEFT_DIRECTED if given.directed else lib.WEFT_UNDIRECTED
            given = given.lengths if on_lengths else given.strengths
        super().__init__(given)
        self.given = given

    @functools.cached_property
    def adjacency(self) -> Operand:
        return _square(self, self.given)

    @property
    def graph(self) -> tuple[Handle, int]:
        """The two arguments by which the library takes it."""
        return self.adjacency.handle, self._graph_kind

    def is_weighted(self, wanted: bool) -> bool:
        return bool(wanted) and self.adjacency.type.name != "bool"

    def number_of(self, vertex: Any) -> int:
        if self.vertices is None:
            if isinstance(vertex, bool) or str(getattr(vertex, "dtype", "")).endswith("bool"):
                raise TypeError(
                    "a vertex is a number; for a mask, pass the places where it is true"
                )
            return count("the vertex", vertex)
        if vertex not in self.vertices:
            raise KeyError(f"{vertex!r} is not a vertex of the graph")
        return int(self.vertices.get_loc(vertex))

    def vertex_vector(self, values: Any, name: str, default: float) -> Handle:
        """From an array, or for a frame from a Series or a dict by id."""
        if self.vertices is not None and hasattr(values, "keys"):
            by_id = sys.modules["pandas"].Series(values)
            if len(strangers := by_id.index.difference(self.vertices)):
                raise KeyError(f"{strangers[0]!r} is not a vertex of the graph")
            values = by_id.reindex(self.vertices, fill_value=default).to_numpy()
        values = self.kind.convert(values)
        if values.shape != self.adjacency.shape[:1]:
            raise ValueError(f"{name} needs a value for each of {self.adjacency.shape[0]} vertices")
        return self.vector(values)

    def pairs(self, given: Any) -> Handle:
        """From a sparse matrix, or for a frame from pairs of ids."""
        if self.vertices is not None:
            ends = np.asarray(given, object).reshape(len(given), 2).T
            numbers = tuple([self.number_of(vertex) for vertex in end] for end in ends)
            given = scipy.sparse.coo_array((np.ones(len(given)), numbers), self.adjacency.shape)
        common_kind(self.given, given)
        return self.sparse(given, "pairs").handle

    def by_vertex(self, values: Array, name: str) -> Any:
        if self.vertices is None:
            return values
        return sys.modules["pandas"].Series(values, self.vertices, name=name, copy=False)

    def take_by_vertex(self, place: Handle, name: str, fill: float | None = None) -> Any:
        return self.by_vertex(self.take_vector(place, fill), name)

    def take_groups(self, place: Handle, name: str) -> Any:
        """Numbered from 0, in the order of their first vertices."""
        _, numbers = self.kind.module.unique(self.take_vector(place), return_inverse=True)
        return self.by_vertex(numbers, name)

    def take_parents(self, place: Handle) -> Any:
        parents = self.take_vector(place, -1)
        if self.vertices is not None:
            parents = (
                self.vertices.to_series().convert_dtypes().array.take(parents, allow_fill=True)
            )
        return self.by_vertex(parents, "parent")

    def take_by_edge(self, place: Handle, name: str) -> Any:
        matrix = self.take_sparse(place, self.given)
        if self.vertices is None:
            return matrix
        edges = matrix.tocoo()
        ends = {"source": self.vertices[edges.row], "target": self.vertices[edges.col]}
        return sys.modules["pandas"].DataFrame({**ends, name: edges.data})
