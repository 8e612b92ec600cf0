"""Compares every graph command with NetworkX, on seeded random graphs under sparse ids.

    python3 tests/peer/networkx_graphs.py build/weft [GRAPHS] [EDGE-LIST...]

Edge lists of numbers are compared too, with random weights and a sample of sources.
The commands run on the back end that the environment chooses.
"""

import csv
import gzip
import io
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import networkx as nx


def random_graph(seed: int) -> Any:
    """A weighted, directed graph. Its nodes are in rising order, as Weft's vertices are."""
    rng = random.Random(seed)
    n = rng.randint(30, 300)
    shape = [
        nx.gnm_random_graph(n, n + n // 4, seed, directed=True),
        nx.scale_free_graph(n, seed=seed),
        nx.powerlaw_cluster_graph(n, 4, 0.6, seed),
        nx.gnm_random_graph(n, 5 * n, seed, directed=True),
        nx.random_geometric_graph(n, 0.13, seed=seed),
    ][seed % 5]
    ids = [rng.getrandbits(64 if seed % 2 else 20) for _ in range(n)]
    edges = [(ids[u], ids[v], rng.randint(0, 40) / 4) for u, v in shape.edges()]
    edges += [(v, v, rng.randint(0, 40) / 4) for v in rng.sample(ids, n // 8)]
    graph = nx.DiGraph()
    graph.add_nodes_from(sorted({end for edge in edges for end in edge[:2]}))
    graph.add_weighted_edges_from(edges)
    return graph


def real_graph(path: Path) -> Any:
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    rng = random.Random(0)
    pairs = re.findall(rb"^(\d+)\W+(\d+)", text, re.MULTILINE)
    return nx.DiGraph((int(u), int(v), {"weight": rng.randint(0, 40) / 4}) for u, v in pairs)


class Comparison:
    def __init__(self, program: str, path: Path) -> None:
        self.program = program
        self.path = path
        self.count = 0

    def write(self, graph: Any) -> None:
        nx.write_weighted_edgelist(graph, self.path)

    def run(self, words: str) -> "subprocess.CompletedProcess[str]":
        line = [self.program, *words.split(), str(self.path), "-o", "-"]
        return subprocess.run(line, capture_output=True, text=True, check=False)

    def report(self, words: str) -> Any:
        line = [self.program, *words.split(), str(self.path), "--json"]
        return json.loads(subprocess.run(line, capture_output=True, check=True).stdout)

    def require(self, words: str, holds: bool) -> None:
        if not holds:
            sys.exit(f"weft {words}: not as NetworkX has it")
        self.count += 1

    def rows(self, words: str, column: str) -> dict[Any, str]:
        ran = self.run(words)
        if ran.returncode:
            sys.exit(f"weft {words}: {ran.stderr}")
        found = {}
        for row in csv.DictReader(io.StringIO(ran.stdout)):
            key = int(row["id"]) if "id" in row else (int(row["source"]), int(row["target"]))
            found[key] = row[column]
        return found

    def check(
        self, words: str, column: str, expected: Mapping[Any, float], tolerance: float = 1e-10
    ) -> None:
        found = self.rows(words, column)
        if found.keys() != expected.keys():
            sys.exit(f"weft {words}: other rows than NetworkX has")
        for key, value in expected.items():
            exact = isinstance(value, int) and found[key].isdigit()
            near = math.isclose(float(found[key]), value, rel_tol=1e-9, abs_tol=tolerance)
            if not (int(found[key]) == value if exact else near):
                sys.exit(f"weft {words}: {key} has {found[key]}, not {value}")
        self.count += 1


def by_least(groups: Iterable[set[int]]) -> dict[int, int]:
    return {vertex: min(group) for group in groups for vertex in group}


def compare_walks(weft: Comparison, graph: Any, option: str) -> None:
    source, other = sorted(graph, key=graph.degree)[-2:]
    start = f"--source {source} {option}"
    weft.check(f"bfs {start}", "depth", nx.single_source_shortest_path_length(graph, source))
    for words, weight, jumps in [
        ("", None, None),
        (f"--personalize {source},{other}", None, {source: 1, other: 1}),
        ("--weighted", "weight", None),
    ]:
        scores = nx.pagerank(graph, 0.85, jumps, 1000, 1e-15, weight=weight)
        weft.check(f"pagerank --tolerance 1e-12 {words} {option}", "score", scores)
    for words in ("", "--normalize"):
        scores = nx.betweenness_centrality(graph, normalized=bool(words))
        weft.check(f"betweenness {words} {option}", "score", scores)
    scores = nx.betweenness_centrality_subset(graph, [source, other], list(graph))
    weft.check(f"betweenness --sources {source},{other} {option}", "score", scores)


def by_edge(graph: Any, scores: Mapping[Any, float]) -> dict[Any, float]:
    return {edge if graph.is_directed() else tuple(sorted(edge)): x for edge, x in scores.items()}


def compare_distances(weft: Comparison, graph: Any, option: str) -> None:
    """Its weights must be positive. A large graph is searched from a few vertices only."""
    some = list(graph) if len(graph) < 400 else random.Random(0).sample(list(graph), 4)
    ids = ",".join(map(str, some))
    for words, weight in [(option, None), (f"--weighted {option}", "weight")]:
        scores = {v: nx.closeness_centrality(graph, v, weight) for v in some[:30]}
        first = f"--vertices {','.join(map(str, scores))} {words}"
        weft.check(f"closeness {first}", "score", scores)
        inward = graph.reverse(copy=False) if graph.is_directed() else graph
        for v in scores:
            lengths = nx.shortest_path_length(inward, v, weight=weight)
            scores[v] = sum((1 / d for d in lengths.values() if d), 0.0)
        weft.check(f"harmonic {first}", "score", scores)
        if len(some) == len(graph):
            scores = nx.harmonic_centrality(graph, distance=weight)
            weft.check(f"harmonic {words}", "score", scores)
            scores = nx.edge_betweenness_centrality(graph, weight=weight)
            weft.check(f"betweenness --edges --normalize {words}", "score", by_edge(graph, scores))
        scores = nx.betweenness_centrality_subset(graph, some, list(graph), weight=weight)
        weft.check(f"betweenness --sources {ids} {words}", "score", scores)


def compare_searches(weft: Comparison, graph: Any, option: str) -> None:
    sources = sorted(graph, key=graph.degree)[-3:]
    start = f"--source {','.join(map(str, sources))} {option}"
    for words, column, limit, weight in [
        (f"bfs {start}", "depth", "--depth 2", "none"),
        (f"paths {start}", "distance", "--max-distance 2", "weight"),
    ]:
        near = nx.multi_source_dijkstra_path_length(graph, sources, 2, weight)
        weft.check(f"{words} {limit}", column, near)
        target, length = nx.multi_source_dijkstra_path_length(
            graph, sources, None, weight
        ).popitem()
        report = weft.report(f"{words} --target {target}")
        path = report["path"]
        walked = sum(graph[u][v].get(weight, 1) for u, v in nx.utils.pairwise(path))
        ends_fit = path[0] in sources and path[-1] == target
        weft.require(words, ends_fit and report["length"] == length == walked)


def compare_flows(weft: Comparison, graph: Any, option: str) -> None:
    for words, weight in [(option, None), (f"--weighted {option}", "weight")]:
        alpha = weft.report(f"katz {words}")["alpha"]
        scores = nx.katz_centrality(graph, alpha, tol=1e-12, weight=weight)
        weft.check(f"katz {words}", "score", scores, 1e-8)
        try:
            scores = nx.eigenvector_centrality(graph, 2000, 1e-14, weight=weight)
            weft.check(f"eigenvector {words}", "score", scores, 1e-7)
        except nx.PowerIterationFailedConvergence:
            print(f"NetworkX does not converge for eigenvector {words}")
    if graph.is_directed():
        for column, scores in zip(("hub", "authority"), nx.hits(graph, 1000, 0), strict=True):
            weft.check("hits --weighted", column, scores, 1e-8)


def compare_partitions(weft: Comparison, graph: Any) -> None:
    lightest = nx.minimum_spanning_tree(undirected(graph, min))
    weft.require("forest", weft.report("forest")["weight"] == lightest.size("weight"))
    forest = nx.Graph(list(weft.rows("forest", "weight")))
    weft.require("forest", nx.is_forest(forest) and forest.size() == lightest.size())
    simple = undirected(graph, max)
    simple.remove_edges_from(list(nx.selfloop_edges(simple)))
    for words, weight, resolution in [("", None, 1), ("--weighted --resolution 2", "weight", 2)]:
        groups = nx.utils.groups(weft.rows(f"communities {words}", "community")).values()
        modularity = nx.community.modularity(simple, groups, weight, resolution)
        reported = weft.report(f"communities {words}")["modularity"]
        connected = all(nx.is_connected(simple.subgraph(group)) for group in groups)
        weft.require(f"communities {words}", connected and math.isclose(reported, modularity))


def compare_with_positive_weights(weft: Comparison, given: Any) -> None:
    graph = given.copy()
    for _, _, edge in graph.edges(data=True):
        edge["weight"] += 0.25
    weft.write(graph)
    for compare, join in [(compare_distances, min), (compare_searches, min), (compare_flows, max)]:
        compare(weft, graph, "")
        compare(weft, undirected(graph, join), "--undirected")
    compare_partitions(weft, graph)
    weft.check("components", "component", by_least(nx.weakly_connected_components(graph)))
    strong = by_least(nx.strongly_connected_components(graph))
    weft.check("components --strong", "component", strong)


def undirected(graph: Any, join: Callable[[float, float], float]) -> Any:
    """An edge that is given both ways gets its two weights, joined."""
    result = nx.Graph(graph)
    for u, v, weight in graph.edges(data="weight"):
        result[u][v]["weight"] = join(result[u][v]["weight"], weight)
    return result


def compare_structure(weft: Comparison, graph: Any) -> None:
    weft.check("triangles", "triangles", nx.triangles(graph))
    weft.check("triangles", "clustering", nx.clustering(graph))
    simple = graph.copy()
    simple.remove_edges_from(list(nx.selfloop_edges(simple)))
    communities = nx.community.label_propagation_communities(simple)
    weft.check("communities --method label-propagation", "community", by_least(communities))
    weft.check("cores", "core", nx.core_number(simple))
    for k in (3, 4, 6):
        truss = nx.k_truss(simple, k)
        support = {tuple(sorted(e)): len(set(truss[e[0]]) & set(truss[e[1]])) for e in truss.edges}
        weft.check(f"truss -k {k}", "triangles", support)
    pairs = nx.jaccard_coefficient(simple, simple.edges)
    weft.check("jaccard", "jaccard", {(min(u, v), max(u, v)): score for u, v, score in pairs})
    hub = max(simple, key=simple.degree)
    pairs = nx.jaccard_coefficient(simple, [(hub, v) for v in simple if v != hub])
    weft.check(f"jaccard --source {hub}", "jaccard", {v: score for _, v, score in pairs})


def compare_paths(weft: Comparison, graph: Any) -> None:
    source = max(graph, key=graph.out_degree)
    words = f"paths --source {source}"
    lengths = nx.single_source_dijkstra_path_length(undirected(graph, min), source)
    weft.check(f"{words} --undirected", "distance", {v: float(d) for v, d in lengths.items()})
    for shift in (0, 0.25, 2):
        for _, _, edge in graph.edges(data=True):
            edge["weight"] -= shift
        weft.write(graph)
        try:
            lengths = nx.single_source_bellman_ford_path_length(graph, source)
        except nx.NetworkXUnbounded:
            if "cycle of negative length" not in weft.run(words).stderr:
                sys.exit(f"weft {words}: a negative cycle was missed")
        else:
            weft.check(words, "distance", {v: float(d) for v, d in lengths.items()})


def main() -> None:
    graphs = int(sys.argv[2]) if len(sys.argv) > 2 else 20
    with tempfile.TemporaryDirectory() as folder:
        weft = Comparison(sys.argv[1], Path(folder) / "graph.txt")
        for seed in range(graphs):
            graph = random_graph(seed)
            compare_with_positive_weights(weft, graph)
            weft.write(graph)
            compare_walks(weft, graph, "")
            compare_walks(weft, undirected(graph, max), "--undirected")
            compare_structure(weft, nx.Graph(graph))
            compare_paths(weft, graph)
        for name in sys.argv[3:]:
            compare_with_positive_weights(weft, real_graph(Path(name)))
            graphs += 1
    print(f"{weft.count} results on {graphs} graphs agree with NetworkX {nx.__version__}")


if __name__ == "__main__":
    main()
