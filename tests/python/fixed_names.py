"""Runs each of the package's main names. It needs no test runner, so it suits a fresh install."""

import pickle

import numpy as np
import scipy.sparse

import weft

roads = scipy.sparse.csr_array(([4.0, 2, 3, 9], ([0, 0, 1, 2], [1, 2, 3, 3])), (4, 4))
assert weft.mxm(roads, roads, semiring="min.plus", mask=None)[0, 3] == 7
assert weft.bfs(roads, 1).tolist() == [-1, 0, -1, 1]
assert weft.pagerank(roads).argmax() == 3
assert weft.leiden(np.kron(np.eye(2), np.ones((2, 2)))).tolist() == [0, 0, 1, 1]

line = np.array([[0.0, 0], [1, 0], [3, 0], [9, 0]])
assert weft.sample_farthest_points(line, 3).tolist() == [0, 3, 2]
assert weft.knn(line, 2).distances[:, 1].tolist() == [1, 1, 2, 6]
assert weft.ball_query(line, line[:1], 2.0).indices.tolist() == [0, 1]

table = np.random.default_rng(0).random((40, 5))
umap = pickle.loads(pickle.dumps(weft.UMAP(n_epochs=5).fit(table)))
assert umap.transform(table[:3]).shape == (3, 2)

missing = []
try:
    import networkx as nx
except ImportError:
    missing.append("networkx")
else:
    assert nx.triangles(nx.complete_graph(4), 0, backend="weft") == 3
try:
    import torch
except ImportError:
    missing.append("torch")
else:
    assert weft.torch.spmm(torch.eye(3).to_sparse(), torch.ones(3, 2)).sum() == 6
print("ran without " + ", ".join(missing) if missing else "ran")
