"""Start a process of our own, such as a worker. It ends when we do, however we die."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import multiprocess
from multiprocess import resource_tracker

_SAFE_PATH = "PYTHONSAFEPATH"
_environment = threading.Lock()


def prepare() -> None:
    """Call before blocking signals, which multiprocess's helper unblocks as it starts."""
    with _safe_path():
        resource_tracker.ensure_running()


@contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    """What starts meanwhile inherits this, so Ctrl-C cannot catch it while it imports."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        prepare()
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def spawn(target: Callable[..., object], *arguments: object, daemon: bool) -> Any:
    """Spawned, not forked, so that it holds no database, socket, lock or thread of ours."""
    context = multiprocess.get_context("spawn")
    process = context.Process(target=_run, args=(target, *arguments), daemon=daemon)
    with _safe_path():
        process.start()
    return process


def _run(target: Callable[..., object], *arguments: object) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    target(*arguments)


def _end_with_parent() -> None:
    multiprocess.parent_process().join()
    os._exit(1)


@contextmanager
def _safe_path() -> Iterator[None]:
    """`python -c` would import, unconfined, any entry's `copy.py` in the working folder."""
    with _environment:
        before = os.environ.get(_SAFE_PATH)
        os.environ[_SAFE_PATH] = "1"
        try:
            yield
        finally:
            if before is None:
                del os.environ[_SAFE_PATH]
            else:
                os.environ[_SAFE_PATH] = before
