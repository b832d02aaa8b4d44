"""Start a process of our own, such as a worker. It ends when we do, however we die."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import multiprocess
from multiprocess import resource_tracker

# `python -c` would import, unconfined, any entry's `copy.py` in the working folder.
_SAFE_PATH = {"PYTHONSAFEPATH": "1"}
_environment = threading.Lock()


def prepare() -> None:
    """Call before blocking signals, which multiprocess's helper unblocks as it starts."""
    with _variables(_SAFE_PATH):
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


def spawn(
    target: Callable[..., object],
    *arguments: object,
    daemon: bool,
    env: Mapping[str, str] | None = None,
) -> Any:
    """Spawned, not forked, so that it holds no database, socket, lock or thread of ours."""
    context = multiprocess.get_context("spawn")
    process = context.Process(target=_run, args=(target, *arguments), daemon=daemon)
    with _variables({**(env or {}), **_SAFE_PATH}):
        process.start()
    return process


def _run(target: Callable[..., object], *arguments: object) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    target(*arguments)


def _end_with_parent() -> None:
    multiprocess.parent_process().join()
    os._exit(1)


@contextmanager
def _variables(values: Mapping[str, str]) -> Iterator[None]:
    with _environment:
        before = {key: os.environ[key] for key in values if key in os.environ}
        os.environ.update(values)
        try:
            yield
        finally:
            for key in values.keys() - before.keys():
                del os.environ[key]
            os.environ.update(before)
