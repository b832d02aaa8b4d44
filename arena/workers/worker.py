"""A process of the local pool: it plays the games that it is sent, one after another."""

import os
import pickle
import signal
import sys
from contextlib import suppress
from typing import Any

from arena.errors import HostError
from arena.records import Outcome
from arena.referee.runner import GameRunner
from arena.sandbox.sandbox import Host, Sandbox


def work(line: Any, host: Host, core: int | None) -> None:
    """Serve the coordinator at the other end of `line`. Our bots end however we do."""
    # Ctrl-C reaches the whole foreground group, and is the coordinator's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
    if core is not None:
        settle_on(core)
    with suppress(EOFError, ConnectionError), Sandbox(host) as sandbox:
        table = GameRunner(sandbox)
        while True:
            spec, commands = pickle.loads(line.recv_bytes())
            result: Outcome | HostError
            try:
                result = table.play(spec, commands)
            except HostError as error:
                result = error
            line.send_bytes(pickle.dumps(result))
    os._exit(0)


def settle_on(core: int) -> None:
    """Keep this process, and the bots that it starts, to one core. Linux only."""
    with suppress(OSError):
        os.sched_setaffinity(0, {core})
        # Now a reply does not interrupt the next bot, which halves the switches between them.
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
