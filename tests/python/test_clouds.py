import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

import weft


@pytest.fixture
def points(rng):
    return rng.random((200, 3))


def test_sampling(kind, points):
    picks = [5]
    for _ in range(19):
        picks.append(cdist(points, points[picks]).min(1).argmax())
    assert_array_equal(kind.back(weft.sample_farthest_points(kind(points), 20, start=5)), picks)
    batch = kind(np.stack([points, points]))
    both = kind.back(weft.sample_farthest_points(batch, 20, lengths=[7, 200], start=[5, 5]))
    assert_array_equal(both[1], picks)
    assert sorted(both[0]) == [-1] * 13 + list(range(7))


@pytest.mark.parametrize("metric, p", [("euclidean", 2), ("manhattan", 1)])
def test_nearest_neighbours(kind, points, rng, metric, p):
    queries = rng.random((30, 3))
    distances, indices = KDTree(points).query(queries, 4, p=p)
    found = weft.knn(kind(points), 4, kind(queries), metric=metric)
    assert_array_equal(kind.back(found.indices), indices)
    assert_allclose(kind.back(found.distances), distances)
    graph = kind.back(weft.knn(kind(points), 4, kind(queries), metric=metric, sparse=True))
    assert_allclose(np.take_along_axis(graph.toarray(), indices, 1), distances)


def test_rows_with_too_few_neighbours_are_padded(kind, points):
    distances, indices = map(kind.back, weft.knn(kind(points[:3]), 3, exclude_self=True))
    assert_array_equal(indices[:, 2], -1)
    assert_array_equal(distances[:, 2], np.inf)


def test_ball_query(kind, points):
    distances = cdist(points[:30], points)
    found = kind.back(weft.ball_query(kind(points), kind(points[:30]), 0.2))
    assert found.nnz == (distances < 0.2).sum()
    assert_allclose(found.toarray(), distances * (distances < 0.2))
    first = weft.ball_query(kind(points), kind(points[:30]), 0.2, cap=1, keep="first", sparse=False)
    assert_array_equal(kind.back(first.indices)[:, 0], (distances < 0.2).argmax(1))


def test_clusters_and_voxels(kind, points):
    for least in (1, 4):
        expected = DBSCAN(0.12, min_samples=least).fit_predict(points)
        assert_array_equal(kind.back(weft.dbscan(kind(points), 0.12, least)), expected)
    expected = DBSCAN(0.12, min_samples=1).fit_predict(points)
    assert_array_equal(kind.back(weft.cluster(kind(points), 0.12)), expected)
    centroids, members = map(kind.back, weft.voxels(kind(points), 0.5))
    assert members.shape == (8, 200)
    assert_allclose(centroids, members @ points / members.sum(1)[:, None])


def test_normals_take_padded_neighbours(kind, points):
    P = kind(points)
    padded, sparse = (weft.ball_query(P, P, 0.4, sparse=form) for form in (False, True))
    assert_array_equal(*(kind.back(weft.normals(P, near)[0]) for near in (padded, sparse)))


def test_normals(kind, points):
    plane = kind(points * [1, 1, 0])
    normals, curvature = weft.normals(plane, weft.knn(plane, 6, sparse=True), viewpoint=[0, 0, -1])
    assert_allclose(kind.back(normals), np.tile([0, 0, -1], (200, 1)), atol=1e-9)
    assert_allclose(kind.back(curvature), 0, atol=1e-9)


@pytest.mark.parametrize(
    "call, error",
    [
        (lambda points: weft.knn(points.astype(int), 2), TypeError),
        (lambda points: weft.knn(points, 2, points.astype("f4")), TypeError),
        (lambda points: weft.knn(points[0], 2), ValueError),
        (lambda points: weft.knn(points, -1), ValueError),
        (lambda points: weft.knn(points, 2.5), TypeError),
        (lambda points: weft.knn(points, 2, points[:, :2]), ValueError),
        (lambda points: weft.knn(points, 2, metric="cosine"), ValueError),
        (lambda points: weft.knn(points[None], 2, lengths=[201]), ValueError),
        (lambda points: weft.knn(points[None], 2, lengths=[1, 2]), ValueError),
        (lambda points: weft.ball_query(points, points, -1), ValueError),
        (lambda points: weft.ball_query(points, points, np.nan), ValueError),
        (
            lambda points: weft.sample_farthest_points(points, 2, start=200),
            (ValueError, IndexError),
        ),
    ],
)
def test_mistakes(points, call, error):
    with pytest.raises(error):
        call(points)
