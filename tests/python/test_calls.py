"""What every call promises: Ctrl-C, progress, threads and forks."""

import itertools
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import torch
from numpy.testing import assert_array_equal
from support import random_sparse, run_script

import weft


@pytest.mark.parametrize(
    "endless",
    [
        "weft.pagerank(ring, personalization=one, damping=1 - 1e-12, max_iterations=2**60)",
        "weft.mxm(np.ones((1000, 10**5), 'i1'), np.ones((10**5, 9000), 'i1'), 'plus.pow')",
        "weft.UMAP(n_epochs=10**6).fit(np.random.rand(5000, 3))",
    ],
)
def test_ctrl_c_stops_a_call_that_would_not_end(endless):
    """The timer is a Python thread, so this also needs the GIL to be free."""
    script = f"""
        import os, signal, threading, numpy as np, scipy.sparse, weft
        signal.signal(signal.SIGINT, signal.default_int_handler)
        weft.UMAP if "UMAP" in {endless!r} else None  # which takes a while to import
        one = np.eye(9)[0]
        ring = scipy.sparse.csr_array(np.roll(np.eye(9), 1, 1))
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {endless}
        except KeyboardInterrupt:
            print(weft.bfs(ring, 0).max())
    """
    assert run_script(script) == "8"


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_ctrl_c_may_come_at_any_line_of_a_short_call(kind):
    A = kind(scipy.sparse.csr_array(np.eye(3)))
    assert weft.mxm(A, A).shape == (3, 3)
    stops = 0

    def stop_at_zero(_frame, event, _argument):
        if event == "line" and next(countdown) == 0:
            raise KeyboardInterrupt
        return stop_at_zero

    for lines in range(600):
        countdown = itertools.count(lines, -1)
        try:
            sys.settrace(stop_at_zero)
            weft.mxm(A, A)
        except KeyboardInterrupt:
            stops += 1
        finally:
            sys.settrace(None)
        assert kind.back(weft.mxm(A, A)).sum() == 3
    assert stops > 100


def test_progress_goes_to_a_handler_or_the_standard_error(rng, capsys):
    A, reports = random_sparse(rng, 30, 30), []
    with weft.progress(lambda *report: reports.append(report)):
        weft.pagerank(A)
        weft.UMAP(n_epochs=3).fit(rng.random((30, 3)))
    assert ("ranking, iteration", 2, 0) in reports
    assert reports[-1] == ("laying out", 100, 100)
    count = len(reports)
    weft.pagerank(A)
    assert (len(reports), capsys.readouterr().err) == (count, "")
    with weft.progress():
        weft.pagerank(A)
    assert "weft: ranking" in capsys.readouterr().err


def test_what_a_handler_raises_reaches_the_caller(rng):
    A = random_sparse(rng, 30, 30)
    with pytest.raises(ZeroDivisionError), weft.progress(lambda *_: 1 / 0):
        weft.pagerank(A)
    with (
        pytest.raises(RuntimeError, match="must not call"),
        weft.progress(lambda *_: weft.bfs(A, 0)),
    ):
        weft.pagerank(A)
    assert weft.pagerank(A).sum() == pytest.approx(1)


def test_threads_share_a_matrix(kind, rng):
    A, X = random_sparse(rng, 200, 200), rng.integers(0, 9, (200, 8)) * 1.0
    held, barrier = weft.Matrix(kind(A)), threading.Barrier(4)

    def work(scale):
        barrier.wait()
        return [kind.back(weft.mxm(held, kind(scale * X))) for _ in range(20)][-1]

    with ThreadPoolExecutor(4) as threads:
        for scale, product in enumerate(threads.map(work, range(4))):
            assert_array_equal(product, A @ (scale * X))


@pytest.mark.filterwarnings("ignore:.*(fork|worker processes)")
def test_forked_workers_of_a_data_loader(kind, rng):
    clouds = torch.as_tensor(rng.random((4, 50_000, 3), np.float32))
    # The parent has used its threads, and the GPU if this kind is there.
    expected = [kind.back(weft.knn(kind(cloud.numpy()), 2).indices) for cloud in clouds]
    loader = torch.utils.data.DataLoader(
        clouds,
        num_workers=2,
        multiprocessing_context="fork",
        collate_fn=lambda batch: weft.knn(batch[0], 2).indices,
        timeout=60,
    )
    assert_array_equal(torch.stack(list(loader)), expected)


def test_every_fixed_name_needs_only_numpy_and_scipy():
    script = Path(__file__).with_name("fixed_names.py").read_text()
    hide = (
        "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'pandas', 'torch', 'networkx']))"
    )
    assert run_script(f"{hide}\n{script}") == "ran without networkx, torch"


def test_the_command():
    start = [sys.executable, "-c", "from _weft_entry_points import run_command; run_command()"]
    printed = subprocess.run([*start, "--version"], capture_output=True, text=True, check=True)
    assert weft.__version__ in printed.stdout
    assert (
        subprocess.run([*start, "no-such-command"], capture_output=True, check=False).returncode
        == 2
    )


def test_a_product_that_cannot_fit_raises():
    with pytest.raises(MemoryError):
        weft.mxm(np.ones((1, 1)), scipy.sparse.csr_array((1, 2**59)))
