"""Following a call as it runs: progress, and Ctrl-C.

Python runs a signal's handler only between its own instructions. So a long call comes back to an
empty Python function now and then, and whatever is raised there stops it.
"""

import inspect
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from weft._library import NULL, Handle, ffi, lib

ProgressHandler = Callable[[str, int, int], object]

SECONDS_BETWEEN_LOOKS = 0.05
SECONDS_BETWEEN_LINES = 0.2
_CALLBACKS = ("_must_stop", "_on_progress", "_on_umap_progress")
_UMAP_STAGES = ("finding neighbours", "making the graph", "finding a start", "laying out")


class _Watch(threading.local):
    in_call = False
    handler: ProgressHandler | None = None
    has_reports = False
    raised: BaseException | None = None


_watch = _Watch()


def _keep_raised(_type: Any, error: BaseException, trace: Any) -> None:
    _watch.raised = _watch.raised or error.with_traceback(trace)


def _report(task: str, done: int, total: int) -> None:
    _watch.has_reports = True
    if _watch.handler and not _watch.raised:
        _watch.handler(task, done, total)


@ffi.callback("weft_interrupt_handler *", error=True, onerror=_keep_raised)
def _must_stop(_context: Handle) -> bool:
    if _watch.handler and not _watch.has_reports:
        _watch.handler("working", 0, 0)
    return _watch.raised is not None


@ffi.callback("weft_progress_handler *", onerror=_keep_raised)
def _on_progress(_context: Handle, task: Handle, done: int, total: int) -> None:
    _report(ffi.string(task).decode(), done, total)


@ffi.callback("weft_embed_progress *", error=False, onerror=_keep_raised)
def _on_umap_progress(_context: Handle, stage: int, done: float) -> bool:
    _report(_UMAP_STAGES[stage], round(100 * done), 100)
    return True


def umap_progress() -> Handle:
    return _on_umap_progress if _watch.handler else NULL


def _clean_up_after_last_call() -> None:
    """Unless that is still running, a Ctrl-C came just as it began or ended."""
    frames = traceback.walk_stack(inspect.currentframe())
    if any(
        frame.f_code.co_name in _CALLBACKS and frame.f_globals is globals() for frame, _ in frames
    ):
        raise RuntimeError("a handler of progress or of a signal must not call Weft")
    _watch.raised = None
    lib.GxB_Context_disengage(NULL)


def begin_watching() -> None:
    if _watch.in_call:
        _clean_up_after_last_call()
    _watch.in_call = True
    if _watch.handler:
        _watch.has_reports = False
        lib.weft_set_progress_handler(_on_progress, NULL)
    if _watch.handler or threading.current_thread() is threading.main_thread():
        lib.weft_set_interrupt_handler(_must_stop, NULL, SECONDS_BETWEEN_LOOKS)


def end_watching() -> None:
    """Raises what a handler raised."""
    raised, _watch.raised, _watch.in_call = _watch.raised, None, False
    lib.weft_set_interrupt_handler(NULL, NULL, 0)
    if _watch.handler:
        lib.weft_set_progress_handler(NULL, NULL)
    if raised:
        raise raised from None


class _StatusLine:
    def __init__(self) -> None:
        self.started = time.monotonic()
        self.last_shown = 0.0

    def __call__(self, task: str, done: int, total: int) -> None:
        now = time.monotonic()
        if now - self.last_shown >= SECONDS_BETWEEN_LINES:
            self.last_shown = now
            amount = f" {100 * done // total}%" if total else f" {done}" if done else ""
            line = f"weft: {task}{amount}, {now - self.started:.1f} s"
            print(f"\r{line:60}", end="", file=sys.stderr, flush=True)

    def end(self) -> None:
        if self.last_shown:
            print(file=sys.stderr)


@contextmanager
def progress(handler: ProgressHandler | None = None) -> Iterator[None]:
    """Shows the progress of this thread's calls on the standard error, or else passes it to
    `handler(task, done, total)`. A total of 0 is unknown. If the handler raises, the call stops."""
    line = _StatusLine()
    outer, _watch.handler = _watch.handler, handler or line
    try:
        yield
    finally:
        _watch.handler = outer
        line.end()
