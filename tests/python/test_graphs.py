import copy
import inspect
import os
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csgraph
from support import Torch, random_sparse, run_script

import weft


@pytest.fixture
def A(rng):
    return random_sparse(rng, 40, 40, 0.06)


def listed(by_node):
    return [by_node[node] for node in sorted(by_node)]


def test_paths(kind, A):
    levels, parents = map(kind.back, weft.bfs(kind(A), 3, return_parents=True))
    hops = csgraph.shortest_path(A, unweighted=True, indices=3)
    assert_array_equal(levels, np.where(np.isinf(hops), -1, hops))
    assert_array_equal(levels[parents][levels > 0], levels[levels > 0] - 1)
    assert_array_equal(parents < 0, levels < 0)
    assert_array_equal(kind.back(weft.shortest_paths(kind(A), 3)), csgraph.dijkstra(A, indices=3))
    undirected = weft.Graph(kind(A), directed=False)
    expected = csgraph.dijkstra(A, directed=False, indices=3)
    assert_array_equal(kind.back(weft.shortest_paths(undirected, 3)), expected)


def test_centralities(kind, A):
    G = nx.from_scipy_sparse_array(A, create_using=nx.DiGraph)
    jumps = np.arange(40.0)
    for ours, theirs in [
        ({}, {}),
        ({"weighted": False}, {"weight": None}),
        ({"damping": 0}, {"alpha": 0}),
        ({"personalization": jumps}, {"personalization": dict(enumerate(jumps))}),
    ]:
        expected = listed(nx.pagerank(G, tol=1e-12, max_iter=999, **theirs))
        assert_allclose(kind.back(weft.pagerank(kind(A), **ours)), expected, atol=1e-8)
    expected = listed(nx.betweenness_centrality(G, normalized=False))
    assert_allclose(kind.back(weft.betweenness(kind(A))), expected)


def test_several_sources_a_limit_and_a_target(kind, A):
    expected = csgraph.dijkstra(A, indices=[3, 9], min_only=True, limit=7)
    assert_array_equal(kind.back(weft.shortest_paths(kind(A), [3, 9], limit=7)), expected)
    distances = csgraph.dijkstra(A, indices=3)
    farthest = np.nan_to_num(distances, posinf=0).argmax()
    path = kind.back(weft.shortest_path(kind(A), 3, farthest))
    assert (path[0], A[path[:-1], path[1:]].sum()) == (3, distances[farthest])
    assert len(weft.shortest_path(kind(A), 0, 3)) == 0
    forest = kind.back(weft.minimum_spanning_forest(kind(A)))
    assert forest.sum() == 2 * csgraph.minimum_spanning_tree(A).sum()


def test_further_centralities(kind):
    G = nx.karate_club_graph()
    A = kind(nx.to_scipy_sparse_array(G, dtype=float))
    for ours, theirs in [
        (weft.closeness(A), nx.closeness_centrality(G)),
        (weft.harmonic_centrality(A, weighted=True), nx.harmonic_centrality(G, distance="weight")),
        (
            weft.betweenness(A, weighted=True, normalized=True),
            nx.betweenness_centrality(G, weight="weight"),
        ),
        (weft.eigenvector_centrality(A), nx.eigenvector_centrality_numpy(G, "weight")),
        (weft.katz_centrality(A, alpha=0.01), nx.katz_centrality_numpy(G, 0.01, weight="weight")),
        *zip(weft.hits(A), nx.hits(G, 1000, 1e-12)),
    ]:
        assert_allclose(kind.back(ours), listed(theirs), atol=1e-7)
    scores = kind.back(weft.edge_betweenness(weft.Graph(A, directed=False), normalized=True))
    assert {edge: scores[edge] for edge in G.edges} == pytest.approx(
        nx.edge_betweenness_centrality(G)
    )
    with pytest.raises(weft.ConvergenceError):
        weft.katz_centrality(A, alpha=1)


def test_groups(kind, A):
    for find, connection in [(weft.components, "weak"), (weft.strong_components, "strong")]:
        _, expected = csgraph.connected_components(A, connection=connection)
        assert_array_equal(kind.back(find(kind(A))), pd.factorize(expected)[0])
    caves = kind(nx.to_scipy_sparse_array(nx.ring_of_cliques(5, 6), dtype=float))
    for find in (weft.leiden, weft.label_propagation):
        assert_array_equal(kind.back(find(caves)), np.arange(30) // 6)
    assert weft.modularity(caves, weft.leiden(caves)) == pytest.approx(15 / 16 - 1 / 5)


def test_triangles_and_cores(kind):
    G = nx.Graph(nx.karate_club_graph().edges)
    A = kind(nx.to_scipy_sparse_array(G, sorted(G), float))
    assert weft.count_triangles(A) == 45
    assert_array_equal(kind.back(weft.triangles(A)), listed(nx.triangles(G)))
    assert_allclose(kind.back(weft.clustering(A)), listed(nx.clustering(G)))
    assert_array_equal(kind.back(weft.core_numbers(A)), listed(nx.core_number(G)))
    assert kind.back(weft.k_truss(A, 4)).nnz == 2 * nx.k_truss(G, 4).number_of_edges()
    shares = kind.back(weft.jaccard(A))
    for u, v, share in nx.jaccard_coefficient(G, G.edges):
        assert shares[min(u, v), max(u, v)] == pytest.approx(share)


def test_weights_of_16_bits(A):
    assert_array_equal(weft.shortest_paths(Torch("cpu")(A).half(), 3), weft.shortest_paths(A, 3))


def test_a_dense_arrays_zeros_are_no_edges(kind, A):
    assert_array_equal(kind.back(weft.bfs(kind(np.eye(2, k=1, dtype="f2")), (0,))), [0, 1])
    assert_array_equal(kind.back(weft.bfs(kind(A.toarray()), 3)), weft.bfs(A, 3))


@pytest.fixture
def roads():
    rows = [("Oslo", "Bern", 4), ("Oslo", "Bern", 9), ("Bern", "Rome", 3), ("Riga", "Oslo", 1)]
    return pd.DataFrame(rows, columns=["From", "To", "Weight"])


def test_a_frame_from_parquet(roads, tmp_path):
    roads.to_parquet(tmp_path / "roads.parquet")
    edges = pd.read_parquet(tmp_path / "roads.parquet")
    distances, parents = weft.shortest_paths(edges, "Oslo", return_parents=True)
    assert distances.to_dict() == {"Bern": 4, "Oslo": 0, "Riga": np.inf, "Rome": 7}
    assert parents.dropna().to_dict() == {"Bern": "Oslo", "Oslo": "Oslo", "Rome": "Bern"}
    G = nx.from_pandas_edgelist(edges, "From", "To", True, nx.MultiDiGraph)
    expected = nx.pagerank(G, personalization={"Riga": 1}, weight="Weight", tol=1e-12, max_iter=999)
    assert weft.pagerank(edges, personalization={"Riga": 1}).to_dict() == pytest.approx(expected)
    both_ways = pickle.loads(pickle.dumps(weft.Graph(edges, directed=False)))
    assert weft.bfs(both_ways, "Rome")["Riga"] == 3
    assert weft.jaccard(edges, [("Oslo", "Rome")]).to_numpy().tolist() == [["Oslo", "Rome", 0.5]]
    assert list(weft.shortest_path(edges, "Riga", "Bern")) == ["Riga", "Oslo", "Bern"]
    assert weft.modularity(edges, weft.leiden(edges)) >= 0


def test_ids_keep_every_digit():
    big = 2**63 - 9
    edges = pd.DataFrame({"a": np.array([big, 5], "i8"), "b": np.array([big + 1, big], "u8")})
    levels, parents = weft.bfs(edges, big, return_parents=True)
    assert levels.to_dict() == {5: -1, big: 0, big + 1: 1}
    assert parents[big + 1] == big


def test_a_frame_that_could_be_read_two_ways_is_refused(roads):
    with pytest.raises(ValueError, match="source="):
        weft.pagerank(roads.set_axis(["a", "b", "km"], axis=1))
    in_km = roads.rename(columns={"Weight": "km"})
    with pytest.raises(ValueError, match=r"\['km'\].*weight="):
        weft.shortest_paths(in_km, "Oslo")
    assert weft.shortest_paths(weft.Graph(in_km, weight="km"), "Oslo")["Rome"] == 7
    roads.loc[2, "To"] = None
    with pytest.raises(ValueError, match="'To' has no value in the row 2"):
        weft.components(roads)


def test_mistakes(A, roads):
    with pytest.raises(ValueError, match="square"):
        weft.components(A[:3])
    with pytest.raises(IndexError, match="40"):
        weft.bfs(A, 40)
    with pytest.raises(ValueError, match="-1"):
        weft.bfs(A, -1)
    with pytest.raises(KeyError, match="Paris"):
        weft.bfs(roads, "Paris")
    with pytest.raises(ValueError, match="label"):
        weft.modularity(roads, {"Oslo": 0})
    with pytest.raises(TypeError, match="networkx"):
        weft.bfs(nx.grid_graph([1, 2]), 0)
    with pytest.raises(weft.ConvergenceError):
        weft.pagerank(A, max_iterations=2)
    with pytest.raises(ValueError, match="negative"):
        weft.shortest_paths(scipy.sparse.csr_array(-np.ones((2, 2))), 0)


def test_a_graph_with_no_vertices():
    for empty in (scipy.sparse.csr_array((0, 0)), pd.DataFrame({"source": [], "target": []})):
        for algorithm in (weft.pagerank, weft.components, weft.leiden, weft.triangles):
            assert len(algorithm(empty)) == 0


@pytest.mark.filterwarnings("ignore:Note. conversions")
def test_networkx_sees_changes_and_its_graph_can_still_be_copied():
    G = nx.path_graph("abc")
    assert nx.single_source_dijkstra_path_length(G, "a", backend="weft") == {"a": 0, "b": 1, "c": 2}
    G.add_edge("a", "c", weight=0.5)
    assert nx.single_source_dijkstra_path_length(G, "a", backend="weft")["c"] == 0.5
    G["a"]["c"]["weight"] = 0.25
    assert nx.single_source_dijkstra_path_length(G, "a", backend="weft")["c"] == 0.25
    for twin in (copy.deepcopy(G), pickle.loads(pickle.dumps(G))):
        assert nx.triangles(twin, "a", backend="weft") == 1


def test_ids_of_mixed_kinds():
    assert weft.components(pd.DataFrame({"src": [1, (1, 2)], "dst": ["a", 2.5]})).nunique() == 2
    large = pd.DataFrame({"src": [2**62 + 1, 2**62 + 2], "dst": [1.0, 2.0]})
    assert weft.components(large).nunique() == 2


def test_what_would_be_misread_is_refused(A):
    with pytest.raises(TypeError, match="mask"):
        weft.bfs(A, [False, True])
    with pytest.raises(TypeError, match="unit"):
        weft.Graph(pd.DataFrame({"src": [0], "dst": [1], "weight": pd.to_timedelta([2], "s")}))


@pytest.mark.parametrize("weight", [np.inf, None])
def test_networkx_keeps_the_weights_that_weft_cannot_take(weight):
    G = nx.MultiGraph([(0, 1, {"weight": weight}), (0, 1), (1, 2)])
    with pytest.raises(NotImplementedError):
        nx.single_source_bellman_ford_path_length(G, 0, backend="weft")


def test_networkxs_leiden():
    G = nx.ring_of_cliques(3, 5)
    takes_metric = "metric" in inspect.signature(nx.community.leiden_communities).parameters
    options = {"metric": "modularity"} if takes_metric else {}
    found = nx.community.leiden_communities(G, seed=1, backend="weft", **options)
    assert found == [set(range(first, first + 5)) for first in (0, 5, 10)]


def test_networkx_is_told_of_every_function():
    from _weft_entry_points import NETWORKX_FUNCTIONS

    assert sorted(NETWORKX_FUNCTIONS) == sorted(weft.networkx._functions.DISPATCHED)


NETWORKX_TESTS = [
    "centrality.tests.test_betweenness_centrality",
    "centrality.tests.test_closeness_centrality",
    "centrality.tests.test_eigenvector_centrality",
    "centrality.tests.test_harmonic_centrality",
    "centrality.tests.test_katz_centrality",
    "community.tests.test_label_propagation",
    "community.tests.test_leiden",
    "components.tests",
    "link_analysis.tests.test_pagerank",
    "shortest_paths.tests.test_unweighted",
    "shortest_paths.tests.test_weighted",
    "tests.test_cluster",
    "tests.test_core",
    "tests.test_link_prediction",
]


def test_networkxs_own_tests_pass_and_reach_every_function(tmp_path):
    script = f"""
        import pytest
        from weft.networkx._functions import DISPATCHED

        unused = set(DISPATCHED) - {{"leiden_communities"}}
        for name, function in DISPATCHED.items():
            def noting(*args, name=name, function=function, **options):
                result = function(*args, **options)
                unused.discard(name)
                return result
            DISPATCHED[name] = noting
        modules = {[f"networkx.algorithms.{module}" for module in NETWORKX_TESTS]}
        status = pytest.main(["-q", "--capture=no", "--pyargs", *modules])
        print(int(status), sorted(unused))
    """
    settings = {**os.environ, "NETWORKX_TEST_BACKEND": "weft", "NETWORKX_FALLBACK_TO_NX": "True"}
    printed = run_script(script, env=settings, cwd=tmp_path)
    assert printed.splitlines()[-1] == "0 []", printed
