import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import weft

X, LABELS = make_blobs(240, 8, centers=4, random_state=0)


def quick(**options):
    return weft.UMAP(**{"n_epochs": 40, "random_state": 0, **options})


def separation(embedding, labels=LABELS):
    return (
        KNeighborsClassifier().fit(embedding[::2], labels[::2]).score(embedding[1::2], labels[1::2])
    )


@parametrize_with_checks([weft.UMAP(n_epochs=5)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_fit_pickle_and_transform(kind):
    table = kind(X[:200].copy())
    umap = quick().fit(table)
    embedding = kind.back(umap.embedding_)
    assert separation(embedding, LABELS[:200]) == 1
    assert umap.graph_.shape == (200, 200)
    table[:] = 0
    placed = kind.back(pickle.loads(pickle.dumps(umap)).transform(kind(X[200:])))
    assert_array_equal(placed, kind.back(umap.transform(kind(X[200:]))))
    assert KNeighborsClassifier().fit(embedding, LABELS[:200]).score(placed, LABELS[200:]) == 1
    assert_array_equal(kind.back(umap.transform(kind(X[:200]))), embedding)
    assert_array_equal(kind.back(umap.transform(kind(X[190:]))), [*embedding[190:], *placed])


def test_a_seed_repeats_and_none_does_not():
    assert_array_equal(quick().fit_transform(X), quick().fit_transform(X))
    assert (quick(random_state=None).fit_transform(X) != quick().fit_transform(X)).any()
    assert (quick(min_dist=0).fit_transform(X) != quick().fit_transform(X)).any()


def test_starts_metrics_and_given_neighbours():
    distances = cdist(X, X)
    nearest = distances.argsort(1)[:, :15]
    given = nearest, np.take_along_axis(distances, nearest, 1)
    for options in [
        {"init": "pca"},
        {"init": X[:, :2]},
        {"metric": "cosine"},
        {"precomputed_knn": given},
    ]:
        assert separation(quick(**options).fit_transform(X)) > 0.95
    precomputed = quick(metric="precomputed").fit(distances)
    assert abs(precomputed.graph_ - quick().fit(X).graph_).max() < 1e-3


def test_a_sparse_table(kind):
    table = np.maximum(X, 0)
    umap = quick().fit(kind(scipy.sparse.csr_array(table)))
    assert abs(kind.back(umap.graph_) - quick().fit(table).graph_).max() < 1e-3
    placed = pickle.loads(pickle.dumps(umap)).transform(kind(scipy.sparse.csr_array(table[:99])))
    assert separation(kind.back(placed), LABELS[:99]) > 0.95


def test_a_table_of_halves_and_neighbours_with_padding(rng):
    X = rng.random((9, 3)).astype("f2")
    umap = weft.UMAP(n_neighbors=4, n_epochs=3, random_state=0)
    expected = umap.fit_transform(X.astype("f4"))
    assert_array_equal(umap.fit_transform(X), expected)
    umap.precomputed_knn = weft.knn(X.astype("f4"), 12)[::-1]
    assert_array_equal(umap.fit_transform(X), expected)


def test_labels_draw_points_together(rng):
    noise = rng.random(X.shape)
    assert separation(quick().fit_transform(noise)) < 0.5
    assert separation(quick().fit_transform(noise, LABELS)) > 0.9
    numbers = np.where(LABELS == 3, -1, LABELS)
    for names in (
        pd.Series(numbers).map({0: "a", 1: "b", 2: "c"}),
        pd.Series(numbers, dtype=object),
    ):
        assert_array_equal(
            quick().fit_transform(noise, names), quick().fit_transform(noise, numbers)
        )


def test_in_a_pipeline_of_frames():
    frame = pd.DataFrame(X, columns=list("abcdefgh"))
    pipeline = make_pipeline(StandardScaler(), quick()).set_output(transform="pandas")
    assert list(pipeline.fit_transform(frame).columns) == ["umap0", "umap1"]
    with pytest.raises(ValueError, match="feature names"):
        quick().fit(frame).transform(frame.iloc[:, ::-1])


@pytest.mark.parametrize(
    "options, error",
    [
        ({"densmap": True}, NotImplementedError),
        ({"metric": "haversine"}, ValueError),
        ({"n_neighbors": 1}, ValueError),
        ({"n_neighbors": 2.5}, ValueError),
        ({"min_dist": -1}, ValueError),
        ({"init": X[:5, :2]}, ValueError),
    ],
)
def test_what_it_cannot_do_is_refused(options, error):
    with pytest.raises(error):
        quick(**options).fit(X)
